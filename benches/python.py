"""The Python package beside exact-cover and xcover, through the functions that they share.

Run it in an environment that has all three: `pip install . exact-cover xcover`. A time is the CPU
time of one call, from the array or the lists to the whole answer, with coverc on one thread.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import exact_cover
import numpy as np
import xcover
from harness import heading, require, row

import coverc

PATIENCE = 2.0
MOST_RUNS = 200
HARD_SUDOKU = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


@dataclass(frozen=True)
class Problem:
    name: str
    options: list[list[str]]
    primary: list[str]
    secondary: list[str]

    def __str__(self) -> str:
        return f"{self.name}, {len(self.options):,} options"

    def matrix(self) -> Any:
        column = {item: place for place, item in enumerate(self.primary)}
        matrix = np.zeros((len(self.options), len(self.primary)), dtype=bool)
        for place, option in enumerate(self.options):
            matrix[place, [column[item] for item in option]] = True
        return matrix


def bundled(name: str, spec: str, /, **params: Any) -> Problem:
    """A bundled spec's matrix, by way of Knuth's format."""
    text = coverc.compile(coverc.example(spec), **params).export("dlx")
    items, *options = [line for line in text.splitlines() if not line.startswith("|")]
    primary, _, secondary = items.partition(" | ")
    return Problem(name, [line.split() for line in options], primary.split(), secondary.split())


def latin_square(side: int) -> Problem:
    triples = product(range(side), repeat=3)
    options = [[f"p{r},{c}", f"r{r},{d}", f"c{c},{d}"] for r, c, d in triples]
    items = list(dict.fromkeys(item for option in options for item in option))
    return Problem(f"Latin square of side {side}", options, items, [])


def fastest(call: Callable[[], Any]) -> tuple[float, Any]:
    """The least CPU time of as many runs as fit in `PATIENCE` seconds, and the answer."""
    times: list[float] = []
    while sum(times) < PATIENCE and len(times) < MOST_RUNS:
        start = time.process_time()
        answer = call()
        times.append(time.process_time() - start)
    return min(times), answer


def compare(
    name: str, calls: Sequence[Callable[[], Any] | None], meaning: Callable[[Any], Any]
) -> None:
    """Prints a row for coverc's call and the peers', whose answers must mean the same."""
    runs = [call and fastest(call) for call in calls]
    answers = [meaning(run[1]) for run in runs if run]
    require(all(answer and answer == answers[0] for answer in answers), name)
    own, *peers = [run and run[0] for run in runs]
    assert own
    cells = [f"{peer * 1000:.3f} ({peer / own:.2f}×)" if peer else "" for peer in peers]
    row([name, f"{own * 1000:.3f}", *cells])


def as_set(solutions: Any) -> set[frozenset[int]]:
    return {frozenset(map(int, rows)) for rows in solutions}


def first(problem: Problem) -> None:
    matrix = problem.matrix()
    calls = [
        lambda: coverc.get_exact_cover(matrix, threads=1),
        lambda: exact_cover.get_exact_cover(matrix),
        lambda: next(xcover.covers_bool(matrix)),
    ]
    compare(f"{problem}: one solution", calls, lambda rows: (matrix[rows].sum(axis=0) == 1).all())


def count(problem: Problem) -> None:
    matrix = problem.matrix()
    calls = [
        lambda: coverc.get_solution_count(matrix, threads=1),
        lambda: exact_cover.get_solution_count(matrix),
        lambda: sum(1 for _ in xcover.covers_bool(matrix)),
    ]
    compare(f"{problem}: count", calls, int)


def every(problem: Problem) -> None:
    """exact-cover has no secondary items. It is told the count, or it would search twice."""
    colored = any(":" in entry for option in problem.options for entry in option)

    def listed(covers: Callable[..., Iterator[list[int]]]) -> list[list[int]]:
        return list(covers(problem.options, problem.primary, problem.secondary, colored))

    own = partial(listed, partial(coverc.covers, threads=1))
    total = len(own())
    by_matrix = None
    if not problem.secondary:
        by_matrix = partial(exact_cover.get_all_solutions, problem.matrix(), total)
    calls = [own, by_matrix, partial(listed, xcover.covers)]
    compare(f"{problem}: all {total:,} solutions", calls, as_set)


def main() -> None:
    # xcover compiles its search on first use.
    knuth = bundled("Knuth's example", "knuth")
    list(xcover.covers(knuth.options))
    list(xcover.covers_bool(knuth.matrix()))

    heading("Milliseconds, and times coverc's", ["Problem", "coverc", "exact-cover", "xcover"])
    first(knuth)
    first(bundled("A hard Sudoku", "sudoku", puzzle=HARD_SUDOKU))
    first(bundled("Pentominoes in 6 × 10", "pentominoes"))
    first(latin_square(25))
    count(bundled("Langford pairs, n = 11", "langford", n=11))
    count(bundled("The Soma cube", "soma"))
    every(bundled("Dominoes in 6 × 6", "dominoes", n=6))
    every(bundled("12 queens", "queens", n=12))
    words = ["".join(word) for word in product("abcde", repeat=3)][::3]
    every(bundled("Word squares, with colours", "word-square", dictionary=words))
    every(bundled("Pentominoes in 4 × 15", "pentominoes", rows=4, cols=15))


if __name__ == "__main__":
    main()
