"""Exact cover beside Knuth's SSXCC, SSMCC and DLX6, and Sudoku batches beside tdoku.

Peers come from PATH as `ssxcc`, `ssmcc`, `dlx6` and `tdoku`. The last reads puzzles on stdin and
takes the most solutions to find as its argument. The partridge puzzle runs beside partridge.c,
which `cc` builds. Every answer is checked. matrices.py writes the matrices.
"""

import re
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

from harness import (
    REPOSITORY,
    Run,
    answers,
    duration,
    fastest,
    geometric_mean,
    heading,
    parser,
    peer,
    require,
    row,
    run,
)

LEVELS = {"avx512": "AVX-512", "avx2": "AVX2", "portable": "Portable"}
SUDOKU = REPOSITORY / "specs/sudoku.cover"
QUEENS = REPOSITORY / "specs/queens.cover"
PARTRIDGE = REPOSITORY / "benches/specs/partridge.cover"
BACKTRACKER = REPOSITORY / "benches/partridge.c"


@cache
def levels(coverc: str) -> list[str]:
    """Those that this processor has. `--cpu` is only a cap, so the others would be mislabelled."""
    counting = [coverc, "count", str(QUEENS), "--stats", "--cpu"]
    return [level for level in LEVELS if level in run([*counting, level]).stderr.split()]


def level_columns(coverc: str, second: str) -> list[str]:
    return [title for level in levels(coverc) for title in [LEVELS[level], second]]


def knuths_count(result: Run) -> str:
    found = re.search(r"Altogether (\d+) solution", result.stderr)
    return found[1] if found else "none"


def matrices(coverc: str, data: Path, folder: str) -> None:
    expected, ratios = answers(data), defaultdict[str, list[float]](list)
    heading(folder, ["Matrix", "Peer", "Its time", *level_columns(coverc, "Ratio")])
    for path in sorted((data / folder).glob("*.dlx")):
        answer = expected[f"{folder}/{path.name}"]
        has_bounds = re.search(r"\d\|", path.read_text().partition("\n")[0])
        name = "dlx6" if folder == "count" else "ssmcc" if has_bounds else "ssxcc"
        theirs = fastest([peer(name)], path, cap=20 if folder == "count" else 600)
        note = " (capped)" if theirs.capped else ""
        if not theirs.capped and knuths_count(theirs) != answer:
            require(name == "dlx6", f"{name} on {path.name}")
            note = " (wrong)"
        is_searched = "counting argument" not in run([coverc, "count", path, "--stats"]).stderr
        title = path.stem if is_searched else f"{path.stem} (no search)"
        cells = [title, name.upper(), duration(theirs.seconds) + note]
        for level in levels(coverc):
            ours = fastest([coverc, "count", path, "--threads", "1", "--cpu", level])
            require(ours.stdout.strip() == answer, f"{path.name} at {level}")
            ratio = theirs.seconds / ours.seconds
            ratios[level] += [ratio] if is_searched else []
            cells += [duration(ours.seconds), f"{ratio:.1f}x"]
        row(cells)
    means = [cell for own in ratios.values() for cell in ["", f"{geometric_mean(own):.1f}x"]]
    row(["geometric mean of those searched", "", "", *means])


def partridge(coverc: str) -> None:
    heading("partridge", ["Command", "Backtracker", *level_columns(coverc, "Of its time")])
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "partridge"
        built = run([peer("cc"), "-O3", "-o", program, BACKTRACKER])
        require(built.code == 0, built.stderr)
        theirs = fastest([program, "7"], patience=10)
    require(theirs.stdout == "0\n", "the backtracker")
    for command, code in [("count", 0), ("solve", 1)]:
        cells = [command, duration(theirs.seconds)]
        for level in levels(coverc):
            flags = ["-D", "n=7", "--threads", "1", "--cpu", level]
            ours = fastest([coverc, command, PARTRIDGE, *flags], patience=10)
            require(ours.code == code and (code == 1 or ours.stdout == "0\n"), command)
            cells += [duration(ours.seconds), f"{ours.seconds / theirs.seconds:.2f}x"]
        row(cells)


def is_sudoku(answer: str, puzzle: str) -> bool:
    rows = [answer[start : start + 9] for start in range(0, 81, 9)]
    columns = [answer[start::9] for start in range(9)]
    corners = [(r, c) for r in (0, 3, 6) for c in (0, 3, 6)]
    blocks = ["".join(line[c : c + 3] for line in rows[r : r + 3]) for r, c in corners]
    keeps_clues = all(clue in ".0" or clue == own for clue, own in zip(puzzle, answer, strict=True))
    return keeps_clues and all(set(unit) == set("123456789") for unit in rows + columns + blocks)


def sudoku(coverc: str, data: Path) -> None:
    heading("sudoku", ["Puzzles", "tdoku", *level_columns(coverc, "Of tdoku's")])
    for path in sorted((data / "sudoku").glob("*.txt")):
        puzzles = [line[:81] for line in path.read_text().splitlines() if line and line[0] != "#"]
        theirs = fastest([peer("tdoku"), "1"], path, patience=15)
        require(theirs.code == 0, f"tdoku on {path.name}")
        cells = [f"{path.stem} ({len(puzzles):,})", duration(theirs.seconds)]
        for level in levels(coverc):
            flags = ["--format", "line", "--threads", "1", "--cpu", level]
            ours = fastest(
                [coverc, "solve", SUDOKU, "--each", f"puzzle={path}", *flags], patience=15
            )
            pairs = zip(ours.stdout.split(), puzzles, strict=True)
            require(all(is_sudoku(*pair) for pair in pairs), f"{path.name} at {level}")
            cells += [duration(ours.seconds), f"{ours.seconds / theirs.seconds:.1f}x"]
        row(cells)


def single_runs(coverc: str) -> None:
    heading("single runs", ["Work", "Time"])
    counting = [coverc, "count", str(QUEENS), "-D", "n=16", "--threads"]
    pairs = [[run([*counting, threads]) for threads in "12"] for _ in range(5)]
    require(all(run.stdout == "14772512\n" for pair in pairs for run in pair), "16 queens")
    one, two = (min(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
    row(["16 queens, counted on one thread", duration(one)])
    row(["16 queens, counted on two threads", f"{duration(two)} ({one / two:.2f}x)"])
    with tempfile.NamedTemporaryFile("w") as blank:
        blank.write((". " * 36 + "\n") * 36)
        blank.flush()
        for title, flags in [
            ("The bundled Sudoku", [str(SUDOKU)]),
            ("A blank 36x36 Sudoku", [str(SUDOKU), "-D", f"puzzle=@{blank.name}"]),
            ("1,000 queens, one solution", [str(QUEENS), "-D", "n=1000"]),
        ]:
            result = fastest([coverc, "solve", *flags, "--threads", "1"])
            require(result.code == 0, title)
            row([title, duration(result.seconds)])


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument("data", type=Path, help="the folder that holds answers.tsv")
    command_line.add_argument(
        "--only", choices=["search", "count", "partridge", "sudoku", "single"]
    )
    args = command_line.parse_args()
    for folder in ["search", "count"]:
        if args.only in (None, folder):
            matrices(args.coverc, args.data, folder)
    if args.only in (None, "partridge"):
        partridge(args.coverc)
    if args.only in (None, "sudoku"):
        sudoku(args.coverc, args.data)
    if args.only in (None, "single"):
        single_runs(args.coverc)


if __name__ == "__main__":
    main()
