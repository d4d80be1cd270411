"""Generated Hitori and Slitherlink puzzles, proved unique by coverc and by clingo.

Each is asked for two solutions on one thread, and its whole process is timed. Both must give just
the solution that was planted. clingo comes from PATH, and also tells the generators when a puzzle
still has a second solution.

A second table times the setter's commands, which need no peer.
"""

import json
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from harness import (
    REPOSITORY,
    Run,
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
from structured import Cell, latin_square

PROGRAMS = Path(__file__).with_name("specs")

# Each choice is a shaded cell, or the two dots of a line.
Solution = frozenset[tuple[int, ...]]


@dataclass
class Puzzle:
    kind: str
    size: int
    numbers: dict[Cell, int]
    planted: Solution

    def grid(self, folder: Path) -> Path:
        places = range(self.size)
        lines = [" ".join(str(self.numbers.get((r, c), ".")) for c in places) for r in places]
        (folder / "grid.txt").write_text("\n".join(lines) + "\n")
        return folder / "grid.txt"

    def clingo(self, folder: Path) -> list[str | Path]:
        facts = [f"number({r},{c},{number})." for (r, c), number in self.numbers.items()]
        (folder / "facts.lp").write_text("\n".join([f"#const n={self.size}.", *facts]))
        return [peer("clingo"), PROGRAMS / f"{self.kind}.lp", folder / "facts.lp", "2", "-V0"]

    def rival(self, folder: Path) -> Solution | None:
        """A solution other than the planted one."""
        return next(iter(set(clingos(run(self.clingo(folder)))) - {self.planted}), None)


def clingos(result: Run) -> list[Solution]:
    *models, verdict = result.stdout.splitlines()
    require(verdict == "SATISFIABLE", f"clingo says {verdict}")
    return [
        frozenset(tuple(map(int, re.findall(r"\d+", atom))) for atom in model.split())
        for model in models
    ]


def covercs(result: Run) -> list[Solution]:
    solutions = json.loads(result.stdout)["solutions"]
    return [frozenset(tuple(o["index"]) for o in each["options"]) for each in solutions]


def around(cell: Cell) -> list[Cell]:
    r, c = cell
    return [(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)]


def hangs_together(cells: set[Cell]) -> bool:
    waiting = [min(cells)]
    unreached = cells - set(waiting)
    while waiting:
        found = unreached.intersection(around(waiting.pop()))
        unreached -= found
        waiting += found
    return not unreached


def hitori(rng: random.Random, size: int, folder: Path) -> Puzzle:
    """Shades all that can be, and gives each shaded cell a number from its row or column."""
    board = list(product(range(size), range(size)))
    shaded: set[Cell] = set()
    for cell in rng.sample(board, len(board)):
        if shaded.isdisjoint(around(cell)) and hangs_together(set(board) - shaded - {cell}):
            shaded.add(cell)
    square = latin_square(rng, size)
    numbers = {(r, c): square[r][c] + 1 for r, c in board}
    puzzle = Puzzle("hitori", size, numbers, frozenset(shaded))
    rival: Solution | None = frozenset()
    while rival is not None:
        for r, c in sorted(cell for cell in shaded if cell not in rival):
            in_line = [p for p in board if (p[0] == r or p[1] == c) and p not in shaded]
            numbers[r, c] = numbers[rng.choice(in_line)]
        rival = puzzle.rival(folder)
    return puzzle


def sides(cell: Cell) -> set[tuple[int, ...]]:
    r, c = cell
    return {(r, c, r, c + 1), (r, c, r + 1, c), (r + 1, c, r + 1, c + 1), (r, c + 1, r + 1, c + 1)}


def winding_region(rng: random.Random, size: int) -> set[Cell]:
    """Grows by cells that keep its outline one loop, and mostly by those that lengthen it."""
    ring = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
    region = {(size // 2, size // 2)}
    for _ in range(40 * size * size):
        r = rng.randrange(size)
        c = rng.randrange(size)
        inside = [(r + down, c + across) in region for down, across in ring]
        changes = sum(inside[at] != inside[at - 1] for at in range(len(ring)))
        touching = sum(inside[1::2])
        if changes == 2 and (touching == 1 or (touching > 1 and rng.random() < 0.005)):
            region.add((r, c))
    return region


def slitherlink(rng: random.Random, size: int, folder: Path) -> Puzzle:
    """Shows two fifths of the clues, and then more of those that a second solution breaks."""
    loop: set[tuple[int, ...]] = set()
    for cell in winding_region(rng, size):
        loop ^= sides(cell)
    clues = {(r, c): len(sides((r, c)) & loop) for r, c in product(range(size), range(size))}
    shown = {cell: clue for cell, clue in clues.items() if rng.random() < 0.4}
    puzzle = Puzzle("slitherlink", size, shown, frozenset(loop))
    while (rival := puzzle.rival(folder)) is not None:
        broken = [cell for cell, clue in clues.items() if len(sides(cell) & rival) != clue]
        if not broken:
            return slitherlink(rng, size, folder)
        shown |= {cell: clues[cell] for cell in rng.sample(broken, 1 + len(broken) // 10)}
    return puzzle


GENERATORS: list[tuple[Callable[[random.Random, int, Path], Puzzle], int]] = [
    (hitori, 25),
    (slitherlink, 20),
]


def uniqueness(coverc: str, seeds: int) -> None:
    heading("Proved unique", ["Puzzle", "Seed", "clingo", "coverc", "Ratio"])
    ratios = defaultdict[str, list[float]](list)
    for (generate, size), seed in product(GENERATORS, range(seeds)):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            puzzle = generate(random.Random(seed), size, folder)
            theirs = fastest(puzzle.clingo(folder))
            spec = str(REPOSITORY / f"specs/{puzzle.kind}.cover")
            flags = [f"-Dpuzzle=@{puzzle.grid(folder)}", "-n2", "--threads=1", "--format=json"]
            ours = fastest([coverc, "solve", spec, *flags])
        title = f"{puzzle.kind.title()} {size}x{size}"
        require(clingos(theirs) == covercs(ours) == [puzzle.planted], f"{title}, seed {seed}")
        ratio = theirs.seconds / ours.seconds
        ratios[title].append(ratio)
        row([title, seed, duration(theirs.seconds), duration(ours.seconds), f"{ratio:.1f}x"])
    for title, own in ratios.items():
        row([title, "geometric mean", "", "", f"{geometric_mean(own):.1f}x"])


def bundled(coverc: str, command: str, spec: str, *flags: str) -> list[str]:
    return [coverc, command, str(REPOSITORY / f"specs/{spec}.cover"), "--threads=1", *flags]


def blank(size: int) -> str:
    return "-Dpuzzle=" + ("." * size + "\n") * size


def is_minimal(coverc: str, puzzle: str) -> bool:
    """Whether the Sudoku has one solution, and several without any one of its clues."""
    fewer = [puzzle[:at] + "." + puzzle[at + 1 :] for at, clue in enumerate(puzzle) if clue != "."]
    with tempfile.TemporaryDirectory() as folder:
        records = Path(folder, "puzzles.txt")
        records.write_text("\n".join([puzzle, *fewer]) + "\n")
        counts = run(bundled(coverc, "count", "sudoku", f"--each=puzzle={records}")).stdout.split()
    return counts[:1] == ["1"] and len(counts) == 1 + len(fewer) and "1" not in counts[1:]


def setting(coverc: str, seeds: int) -> None:
    heading("Setting", ["Command", "Puzzle", "Result", "coverc", "Bar"])
    for seed in range(seeds):
        ours = fastest(
            bundled(coverc, "clues", "sudoku", blank(9), f"--seed={seed}", "--format=line")
        )
        puzzle = ours.stdout.strip()
        require(is_minimal(coverc, puzzle), f"the clues of seed {seed}")
        clues = f"{81 - puzzle.count('.')} clues"
        row([f"clues --seed {seed}", "Blank Sudoku", clues, duration(ours.seconds), "50 ms"])
    for title, spec, flags in [
        ("Blank Sudoku 25x25", "sudoku", [blank(25)]),
        ("Ward rota", "ward-rota", []),
        ("Slitherlink 10x10", "slitherlink", []),
        ("Blank Slitherlink 20x20", "slitherlink", [blank(20)]),
        ("Pentominoes 6x10", "pentominoes", []),
    ]:
        ours = fastest(bundled(coverc, "possible", spec, *flags, "--format=json"))
        require(ours.code == 0, f"{title}: {ours.stderr}")
        answer = json.loads(ours.stdout)
        sizes = ", ".join(f"{len(answer[key])} {key}" for key in ["always", "sometimes", "never"])
        row(["possible", title, sizes, duration(ours.seconds), ""])


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument("--seeds", type=int, default=5, help="how many of each puzzle")
    command_line.add_argument("--setting", action="store_true", help="only the second table")
    args = command_line.parse_args()
    if not args.setting:
        uniqueness(args.coverc, args.seeds)
    setting(args.coverc, args.seeds)


if __name__ == "__main__":
    main()
