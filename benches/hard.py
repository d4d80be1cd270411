"""Structured matrices beside Kissat and CP-SAT, and a crossword.

coverc's whole process is set against the faster peer's solve call, each on one thread and capped.
The Python that runs this needs python-sat and ortools. Every cover is checked, and every "no
solution" is checked against the known answer and the other solvers.
"""

import json
import random
import signal
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import (
    answers,
    duration,
    fastest,
    geometric_mean,
    heading,
    parser,
    require,
    row,
    run,
    weighed,
)
from structured import KINDS, Matrix

CAP = 10.0
PEERS = {"kissat": "Kissat", "cp-sat": "CP-SAT"}
DECIDERS = Path(__file__).with_name("deciders.py")


@dataclass(frozen=True)
class Verdict:
    seconds: float
    cover: list[int] | None

    def __str__(self) -> str:
        return "capped" if self is CAPPED else duration(self.seconds)


CAPPED = Verdict(CAP, None)


def by_peer(name: str, path: Path) -> Verdict:
    result = run([sys.executable, DECIDERS, name, path, str(CAP)])
    if result.code == -signal.SIGALRM:
        return CAPPED
    require(result.code == 0, f"{name} failed: {result.stderr}")
    return Verdict(**json.loads(result.stdout))


def by_coverc(coverc: str, path: Path, flags: list[str]) -> Verdict:
    result = fastest([coverc, "solve", path, "--threads", "1", "--format", "json", *flags], cap=CAP)
    if result.capped:
        return CAPPED
    answer = json.loads(result.stdout)
    if answer["status"] == "unsolvable":
        return Verdict(result.seconds, None)
    return Verdict(result.seconds, [o["index"][0] - 1 for o in answer["solutions"][0]["options"]])


def matrices(coverc: str, flags: list[str], title: str, known: dict[Path, bool | None]) -> None:
    """`known` says whether each matrix has a cover, or None if nobody knows."""
    heading(title, ["Matrix", "Cover", *PEERS.values(), "coverc", "Ratio"])
    ratios = []
    for path, has_cover in known.items():
        matrix = Matrix.read(path)
        theirs = [by_peer(name, path) for name in PEERS]
        ours = by_coverc(coverc, path, flags)
        covers = [verdict.cover for verdict in [*theirs, ours] if verdict is not CAPPED]
        require(all(cover is None or matrix.is_cover(cover) for cover in covers), path.name)
        said = {cover is not None for cover in covers} | ({has_cover} - {None})
        require(len(said) <= 1, f"the verdicts on {path.name} differ")
        ratios.append(min(verdict.seconds for verdict in theirs) / ours.seconds)
        word = "yes" if True in said else "no" if said else "unknown"
        row([path.stem, word, *theirs, ours, f"{ratios[-1]:.1f}x"])
    row(["geometric mean", "", "", "", "", f"{geometric_mean(ratios):.1f}x"])


def fresh(folder: Path, seed: int) -> list[Path]:
    paths = [folder / f"{kind}.dlx" for kind in KINDS]
    for path, generate in zip(paths, KINDS.values(), strict=True):
        generate(random.Random(seed)).write(path)
    return paths


def crossword(coverc: str, spec: Path, words: Path) -> None:
    flags = [f"-Ddictionary=@{words}", "--threads=1", "--format=json"]
    result, megabytes = weighed([coverc, "solve", spec, *flags])
    require(result.code == 0, f"the crossword: {result.stderr}")
    options = json.loads(result.stdout)["solutions"][0]["options"]
    fill = {option["index"][1] for option in options}
    require(len(fill) == len(options) and fill <= set(words.read_text().split()), "the words")
    letters: dict[str, str] = {}
    for option in options:
        cells = [item for item in option["items"] if item.startswith("letter")]
        for cell, letter in zip(cells, option["index"][1], strict=True):
            require(letters.setdefault(cell, letter) == letter, f"the crossword at {cell}")
    heading("Crossword", ["Words", "Time", "Memory"])
    row([words.name, duration(result.seconds), f"{megabytes:.0f} MB"])


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument("data", type=Path, nargs="?", help="the folder with answers.tsv")
    command_line.add_argument("--seed", type=int, nargs="+", default=[], help="of fresh matrices")
    command_line.add_argument("--words", type=Path, help="a word list, such as wamerican's")
    command_line.add_argument("--engine", default="auto")
    args = command_line.parse_args()
    flags = ["--engine", args.engine]
    if args.data:
        expected = answers(args.data)
        paths = sorted((args.data / "hard").glob("*.dlx"))
        matrices(args.coverc, flags, "hard", {p: expected[f"hard/{p.name}"] != "0" for p in paths})
        if args.words:
            crossword(args.coverc, args.data / "hard/crossword.cover", args.words)
    for seed in args.seed:
        with tempfile.TemporaryDirectory() as folder:
            known = dict.fromkeys(fresh(Path(folder), seed))
            matrices(args.coverc, flags, f"Fresh, seed {seed}", known)


if __name__ == "__main__":
    main()
