"""Writes the matrices of the exact-cover and counting tables, and their answers, for exact.py.

words-1000 is written only with `--words`, which names the Stanford GraphBase's sgb-words.txt.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from pathlib import Path

Cell = tuple[int, ...]
# The primary items, the secondary items, and the options.
Matrix = tuple[list[str], list[str], list[list[str]]]

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
PENTOMINOES = {
    "F": ".## ##. .#.",
    "I": "#####",
    "L": "#### #...",
    "N": "##.. .###",
    "P": "### ##.",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "#.. #.. ###",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": "#### .#..",
    "Z": "##. .#. .##",
}
TETROMINOES = {"I": "####", "O": "## ##", "T": "### .#.", "S": ".## ##.", "L": "### #.."}
# Each tile's colours, clockwise from the top. 0 is the border.
TILES = """
0012 0351 0153 0321 0433 0054 0254 4555 1454 2454 1435 0455 0443 2545 1322 1235 1114 0514
0325 2544 2244 2223 2344 0245 0535 3444 1445 1524 2425 0552 0053 0345 0515 0514 0425 0055
"""


def name(letter: str, *indices: int) -> str:
    return letter + "".join(DIGITS[index] for index in indices)


def orientations(picture: str) -> list[list[Cell]]:
    rows = enumerate(picture.split())
    cells = [(r, c, 0) for r, row in rows for c, mark in enumerate(row) if mark == "#"]
    found = set()
    for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        turned = [[cell[axis] * sign for axis, sign in zip(axes, signs)] for cell in cells]
        corner = [min(values) for values in zip(*turned)]
        found.add(tuple(sorted(tuple(a - b for a, b in zip(cell, corner)) for cell in turned)))
    return [list(shape) for shape in sorted(found)]


def placements(picture: str, box: Cell) -> Iterator[list[str]]:
    for shape, offset in product(orientations(picture), product(*map(range, box))):
        cells = [[a + b for a, b in zip(cell, offset)] for cell in shape]
        if all(at < side for cell in cells for at, side in zip(cell, box)):
            yield [name("c", *cell) for cell in cells]


def tiling(picture: str, box: Cell) -> Matrix:
    """Any number of copies of one piece."""
    cells = [name("c", *cell) for cell in product(*map(range, box))]
    return cells, [], list(placements(picture, box))


def packing(pieces: dict[str, str], box: Cell, copies: int = 1) -> Matrix:
    items = [piece if copies == 1 else f"{copies}|{piece}" for piece in pieces]
    cells = [name("c", *cell) for cell in product(*map(range, box))]
    options = [[piece, *cells] for piece in pieces for cells in placements(pieces[piece], box)]
    return items + cells, [], options


def queens(n: int) -> Matrix:
    outwards = sorted(range(n), key=lambda line: abs(2 * line - n + 1))
    lines = [name(kind, line) for line in outwards for kind in "rc"]
    diagonals = [name(kind, at) for kind in "ab" for at in range(2 * n - 1)]
    options = [
        [name("r", r), name("c", c), name("a", r + c), name("b", r - c + n - 1)]
        for r, c in product(range(n), repeat=2)
    ]
    return lines, diagonals, options


def domination(n: int, count: int) -> Matrix:
    board = list(product(range(n), repeat=2))
    options = []
    for r, c in board:
        seen = [(y, x) for y, x in board if y == r or x == c or abs(y - r) == abs(x - c)]
        options.append(["Q", *(name("c", *cell) for cell in seen)])
    return [f"{count}|Q", *(f"1:{count}|{name('c', *cell)}" for cell in board)], [], options


def langford(n: int) -> Matrix:
    items = [name("d", k) for k in range(1, n + 1)] + [name("s", at) for at in range(2 * n)]
    options = [
        [name("d", k), name("s", at), name("s", at + k + 1)]
        for k in range(1, n + 1)
        for at in range(2 * n - k - 1)
    ]
    return items, [], options


def latin(grid: Sequence[str], block: int | None = None) -> Matrix:
    """Completes a Latin square, or with `block` a Sudoku. A dot is an empty cell."""
    cells = list(product(range(len(grid)), repeat=2))
    items = [name(kind, *cell) for kind in ("prcb" if block else "prc") for cell in cells]
    options = []
    for r, c in cells:
        for value in range(len(grid)) if grid[r][c] == "." else [DIGITS.index(grid[r][c])]:
            blocks = [name("b", r // block * block + c // block, value)] if block else []
            options.append([name("p", r, c), name("r", r, value), name("c", c, value), *blocks])
    return items, [], options


def edges(n: int) -> Matrix:
    board = list(product(range(n), repeat=2))
    inner = [name("h", r, c) for r, c in board if r] + [name("v", r, c) for r, c in board if c]
    options = []
    for (number, tile), turns, (r, c) in product(enumerate(TILES.split()), range(4), board):
        sides = [name("h", r, c), name("v", r, c + 1), name("h", r + 1, c), name("v", r, c)]
        colours = list(zip(sides, tile[-turns:] + tile[:-turns]))
        if all((side in inner) == (colour != "0") for side, colour in colours):
            shown = [f"{side}:{colour}" for side, colour in colours if colour != "0"]
            options.append([f"t{number}", name("c", r, c), *shown])
    tiles = [f"t{number}" for number in range(n * n)]
    return tiles + [name("c", *cell) for cell in board], inner, options


def word_square(words: list[str]) -> Matrix:
    """Five words across and five others down."""
    slots = [(kind, line) for line in range(5) for kind in "ad"]
    options = []
    for (kind, line), word in product(slots, words):
        cells = [(line, at) if kind == "a" else (at, line) for at in range(5)]
        letters = [f"{name('x', *cell)}:{letter}" for cell, letter in zip(cells, word)]
        options.append([name(kind, line), word, *letters])
    cells_and_words = [name("x", *cell) for cell in product(range(5), repeat=2)] + words
    return [name(*slot) for slot in slots], cells_and_words, options


def recipes(words: Path | None) -> Iterator[tuple[str, int, Matrix]]:
    sudoku = (Path(__file__).parent / "specs/sudoku-36.txt").read_text().split()
    yield "search/domination-8", 4860, domination(8, 5)
    yield "search/edges-6x6", 16, edges(6)
    yield "search/langford-13", 0, langford(13)
    yield "search/pentacubes-2x3x10", 96, packing(PENTOMINOES, (2, 3, 10))
    yield "search/pentominoes-6x10", 9356, packing(PENTOMINOES, (6, 10, 1))
    yield "search/queens-14", 365596, queens(14)
    yield "search/sudoku-36", 149760, latin(sudoku, 6)
    yield "search/tetrominoes-3x20", 0, packing(TETROMINOES, (3, 20, 1), 3)
    if words:
        yield "search/words-1000", 0, word_square(words.read_text().split()[:1000])
    yield "search/y-10x15", 8954, tiling(PENTOMINOES["Y"], (10, 15, 1))
    yield "count/dominoes-16x16", 2444888770250892795802079170816, tiling("##", (16, 16, 1))
    yield "count/dominoes-4x4x4", 5051532105, tiling("##", (4, 4, 4))
    yield "count/latin-7", 16942080, latin([DIGITS[:7], *(f"{r}......" for r in range(1, 7))])
    yield "count/trominoes-12x12", 2033502499954, tiling("## #.", (12, 12, 1))
    yield "count/y-10x20", 242820, tiling(PENTOMINOES["Y"], (10, 20, 1))


def main() -> None:
    command_line = argparse.ArgumentParser(description=__doc__)
    command_line.add_argument("data", type=Path, help="the folder to write to")
    command_line.add_argument("--words", type=Path)
    args = command_line.parse_args()
    answers = ["file\tanswer\tis"]
    for stem, count, (primary, secondary, options) in recipes(args.words):
        path = args.data / f"{stem}.dlx"
        path.parent.mkdir(parents=True, exist_ok=True)
        items = [*primary, "|", *secondary] if secondary else primary
        path.write_text("".join(" ".join(line) + "\n" for line in [items, *options]))
        answers.append(f"{stem}.dlx\t{count}\tcount")
    (args.data / "answers.tsv").write_text("\n".join(answers) + "\n")


if __name__ == "__main__":
    main()
