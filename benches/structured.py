"""Seeded matrices of the kinds on which learning pays, and the DLX text that holds them."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby, permutations, product
from pathlib import Path

Cell = tuple[int, int]


@dataclass
class Matrix:
    """Every primary item is covered exactly once. An entry is `item` or `item:colour`."""

    primary: list[str]
    options: list[list[str]]

    @classmethod
    def read(cls, path: Path) -> "Matrix":
        lines = [line for line in path.read_text().splitlines() if line and line[0] != "|"]
        return cls(lines[0].partition("|")[0].split(), [line.split() for line in lines[1:]])

    def uses(self) -> dict[str, list[tuple[int, str]]]:
        """For each item, its options and the colour of each, which may be empty."""
        uses = defaultdict[str, list[tuple[int, str]]](list, {item: [] for item in self.primary})
        for number, option in enumerate(self.options):
            for entry in option:
                item, _, colour = entry.partition(":")
                uses[item].append((number, colour))
        return uses

    def write(self, path: Path) -> None:
        secondary = list(self.uses())[len(self.primary) :]
        header = self.primary + (["|", *secondary] if secondary else [])
        path.write_text("".join(" ".join(line) + "\n" for line in [header, *self.options]))

    def is_cover(self, chosen: list[int]) -> bool:
        uses = Matrix(self.primary, [self.options[number] for number in chosen]).uses()
        colours = [[colour for _, colour in own] for own in uses.values()]
        return all(len(own) == 1 or (len(set(own)) == 1 and own[0] != "") for own in colours)


def latin_square(rng: random.Random, n: int) -> list[list[int]]:
    """Each row is a random matching of columns to the symbols that they lack."""

    def place(column: int, holder: dict[int, int], tried: set[int]) -> bool:
        for symbol in rng.sample(lacking[column], len(lacking[column])):
            if symbol not in tried:
                tried.add(symbol)
                if symbol not in holder or place(holder[symbol], holder, tried):
                    holder[symbol] = column
                    return True
        return False

    lacking = [list(range(n)) for _ in range(n)]
    square = []
    for _ in range(n):
        holder: dict[int, int] = {}
        for column in rng.sample(range(n), n):
            place(column, holder, set())
        square.append(sorted(holder, key=holder.__getitem__))
        for symbol, column in holder.items():
            lacking[column].remove(symbol)
    return square


def completion(
    square: list[list[int]], holes: list[Cell], units: Callable[[int, int], list[str]]
) -> Matrix:
    """Refill the holes, so that each unit has each symbol once."""
    wanted = {f"{unit}_{square[r][c]}" for r, c in holes for unit in units(r, c)}
    options = []
    for (r, c), symbol in product(sorted(holes), range(len(square))):
        items = [f"{unit}_{symbol}" for unit in units(r, c)]
        if wanted.issuperset(items):
            options.append([f"p{r}_{c}", *items])
    return Matrix([f"p{r}_{c}" for r, c in sorted(holes)] + sorted(wanted), options)


def quasigroup(rng: random.Random, n: int, holes_a_line: int) -> Matrix:
    pattern = latin_square(rng, n)
    holes = [(r, c) for r, c in product(range(n), range(n)) if pattern[r][c] < holes_a_line]
    return completion(latin_square(rng, n), holes, lambda r, c: [f"r{r}", f"c{c}"])


def sudoku_grid(rng: random.Random, box: int) -> list[list[int]]:
    """A regular grid, stirred by swapping two symbols along one of their chains."""
    n = box * box
    grid = [[(r * box + r // box + c) % n for c in range(n)] for r in range(n)]
    for _ in range(40 * n):
        band = rng.randrange(box) * box
        upper, lower = (grid[band + r] for r in rng.sample(range(box), 2))
        chain = [rng.randrange(n)]
        while (column := upper.index(lower[chain[-1]])) != chain[0]:
            chain.append(column)
        for column in chain:
            upper[column], lower[column] = lower[column], upper[column]
        grid = [list(line) for line in zip(*grid, strict=True)]
    return grid


def sudoku(rng: random.Random, box: int, holes: int) -> Matrix:
    cells = list(product(range(box * box), repeat=2))
    return completion(
        sudoku_grid(rng, box),
        [(r, c) for r, c in rng.sample(cells, holes)],
        lambda r, c: [f"r{r}", f"c{c}", f"b{r // box * box + c // box}"],
    )


def sandwich(rng: random.Random, givens: int) -> Matrix:
    """Sudoku with, for each line, the sum of the digits between its 1 and its 9."""
    grid = [[digit + 1 for digit in line] for line in sudoku_grid(rng, 3)]
    cells = list(product(range(9), range(9)))
    given = rng.sample(cells, givens)
    options = []
    for (r, c), d in product(cells, range(1, 10)):
        if (r, c) not in given or grid[r][c] == d:
            block = r // 3 * 3 + c // 3
            options.append(
                [f"p{r}_{c}", f"r{r}_{d}", f"c{c}_{d}", f"b{block}_{d}", f"v{r}_{c}:{d}"]
            )
    primary = list(dict.fromkeys(item for option in options for item in option[:4]))
    rows = [[(r, c) for c in range(9)] for r in range(9)]
    for number, line in enumerate(rows + [[(r, c) for c, r in row] for row in rows]):
        first, last = (at for at, (r, c) in enumerate(line) if grid[r][c] in (1, 9))
        total = sum(grid[r][c] for r, c in line[first + 1 : last])
        primary.append(f"s{number}")
        fillings = (each for size in range(8) for each in permutations(range(2, 9), size))
        for filling in (each for each in fillings if sum(each) == total):
            for start, (left, right) in product(range(8 - len(filling)), [(1, 9), (9, 1)]):
                placed = zip(line[start:], [left, *filling, right], strict=False)
                options.append([f"s{number}", *(f"v{r}_{c}:{d}" for (r, c), d in placed)])
    return Matrix(primary, options)


def colouring(rng: random.Random, colours: int, vertices: int, edges: int) -> Matrix:
    incident: list[list[int]] = [[] for _ in range(vertices)]
    for edge, ends in enumerate(rng.sample(list(combinations(range(vertices), 2)), edges)):
        for end in ends:
            incident[end].append(edge)
    options = [
        [f"v{vertex}", *(f"e{edge}_{colour}" for edge in incident[vertex])]
        for vertex, colour in product(range(vertices), range(colours))
    ]
    return Matrix([f"v{vertex}" for vertex in range(vertices)], options)


def nonogram_line(name: str, cells: list[str], clue: list[int]) -> Iterator[list[str]]:
    """Tiles a line with blanks and runs. The colour of a joint is how many runs lie before it."""
    for done in range(len(clue) + 1):
        earliest = sum(clue[:done]) + done
        latest = len(cells) - sum(clue[done:]) - len(clue[done:]) + 1
        for start in range(earliest, min(latest + 1, len(cells))):
            pieces = [([0], done)] if start < latest else []
            if done < len(clue):
                pieces.append((([1] * clue[done] + [0])[: len(cells) - start], done + 1))
            for piece, after in pieces:
                yield [
                    *(f"{name}_{start + at}" for at in range(len(piece))),
                    *(f"{cells[start + at]}:{value}" for at, value in enumerate(piece)),
                    f"{name}j{start}:{chr(ord('A') + done)}",
                    f"{name}j{start + len(piece)}:{chr(ord('A') + after)}",
                ]


def nonogram(rng: random.Random, n: int, density: float) -> Matrix:
    is_black = {f"x{r}_{c}": rng.random() < density for r, c in product(range(n), range(n))}
    lines = {f"r{r}": [f"x{r}_{c}" for c in range(n)] for r in range(n)}
    lines |= {f"c{c}": [f"x{r}_{c}" for r in range(n)] for c in range(n)}
    options: list[list[str]] = []
    for name, cells in lines.items():
        clue = [len(list(run)) for black, run in groupby(cells, is_black.get) if black]
        options += nonogram_line(name, cells, clue)
    return Matrix([f"{name}_{at}" for name, at in product(lines, range(n))], options)


def jobshop(rng: random.Random, n: int, horizon: int) -> Matrix:
    """Each of n jobs visits each of n machines, and all must end by the horizon."""
    options = []
    for job in range(n):
        lengths = [rng.randint(1, 9) for _ in range(n)]
        for step, machine in enumerate(rng.sample(range(n), n)):
            earliest = sum(lengths[:step])
            latest = horizon - sum(lengths[step:])
            for start in range(earliest, latest + 1):
                end = start + lengths[step]
                option = [f"s{job}_{step}", *(f"m{machine}_{t}" for t in range(start, end))]
                # A step and the next cannot both claim a moment: one until it ends, one from its start.
                option += [f"o{job}_{step}_{t}" for t in range(earliest + lengths[step], end)]
                option += [f"o{job}_{step - 1}_{t}" for t in range(start, latest) if step > 0]
                options.append(option)
    return Matrix([f"s{job}_{step}" for job, step in product(range(n), range(n))], options)


def numberlink(rng: random.Random, n: int, paths: int) -> Matrix:
    """Cuts a random tour of the board into paths. Their ends are to be joined, using every cell."""

    def around(cell: Cell) -> list[Cell]:
        r, c = cell
        sides = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        return [side for side in sides if min(side) >= 0 and max(side) < n]

    tour = [(r, c if r % 2 == 0 else n - 1 - c) for r, c in product(range(n), range(n))]
    for _ in range(20 * n * n):
        if rng.random() < 0.5:
            tour.reverse()
        joint = tour.index(rng.choice(around(tour[0])))
        tour[:joint] = reversed(tour[:joint])
    cuts = [0, *sorted(rng.sample(range(2, n * n - 1, 2), paths - 1)), n * n]
    ends = {tour[at]: path for path in range(paths) for at in (cuts[path], cuts[path + 1] - 1)}
    options = []
    for cell in sorted(tour):
        edges = ["e{}_{}_{}_{}".format(*min(cell, side), *max(cell, side)) for side in around(cell)]
        for used in combinations(edges, 1 if cell in ends else 2):
            for path in [ends[cell]] if cell in ends else range(paths):
                colours = [chr(ord("A") + path) if edge in used else "0" for edge in edges]
                options.append(["c{}_{}".format(*cell), *map("{}:{}".format, edges, colours)])
    return Matrix(["c{}_{}".format(*cell) for cell in sorted(tour)], options)


KINDS: dict[str, Callable[[random.Random], Matrix]] = {
    "quasigroup-30": lambda rng: quasigroup(rng, 30, 11),
    "quasigroup-35": lambda rng: quasigroup(rng, 35, 13),
    "sudoku-36": lambda rng: sudoku(rng, 6, 700),
    "sandwich": lambda rng: sandwich(rng, 2),
    "three-colouring-400": lambda rng: colouring(rng, 3, 400, 940),
    "four-colouring-150": lambda rng: colouring(rng, 4, 150, 640),
    "nonogram-25": lambda rng: nonogram(rng, 25, 0.42),
    "jobshop-12": lambda rng: jobshop(rng, 12, 92),
    "numberlink-15": lambda rng: numberlink(rng, 15, 20),
}
