"""Matrices and lists of items, against brute force."""

import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import pytest

import coverc

KNUTH = np.array(
    [
        [0, 0, 1, 0, 1, 0, 0],
        [1, 0, 0, 1, 0, 0, 1],
        [0, 1, 1, 0, 0, 1, 0],
        [1, 0, 0, 1, 0, 1, 0],
        [0, 1, 0, 0, 0, 0, 1],
        [0, 0, 0, 1, 1, 0, 1],
    ]
)


def subsets(places: list[int]) -> Iterator[tuple[int, ...]]:
    for size in range(len(places) + 1):
        yield from combinations(places, size)


def is_cover(options: list[list[str]], primary: list[str]) -> bool:
    colours = defaultdict(list)
    for option in options:
        for entry in option:
            item, _, colour = entry.partition(":")
            colours[item].append(colour)
    agree = (len(used) == 1 or (len(set(used)) == 1 and used[0]) for used in colours.values())
    return all(agree) and all(item in colours for item in primary)


@pytest.mark.parametrize("seed", range(60))
def test_a_matrix_has_the_covers_that_brute_force_finds(seed: int) -> None:
    chance = np.random.default_rng(seed)
    matrix = chance.random((chance.integers(0, 11), chance.integers(1, 6))) < 0.35
    rows = [place for place, row in enumerate(matrix) if row.any()]
    expected = {some for some in subsets(rows) if (matrix[list(some)].sum(axis=0) == 1).all()}
    assert sorted(map(tuple, coverc.covers_bool(matrix))) == sorted(expected)
    assert coverc.get_solution_count(matrix) == len(expected)
    if expected:
        assert coverc.get_all_solutions(matrix) == expected
        assert tuple(coverc.get_exact_cover(matrix)) in expected


@pytest.mark.parametrize("seed", range(60))
def test_colours_give_the_covers_that_brute_force_finds(seed: int) -> None:
    chance = random.Random(seed)
    primary, secondary = list("pqrs"), list("xyz")
    options = [
        chance.sample(primary, chance.randint(0, 2))
        + [item + chance.choice(["", ":A", ":A", ":B"]) for item in chance.sample(secondary, 1)]
        for _ in range(11)
    ]
    useful = [place for place, option in enumerate(options) if len(option) > 1]
    expected = [
        list(some) for some in subsets(useful) if is_cover([options[at] for at in some], primary)
    ]
    for declared in secondary, None:
        assert sorted(coverc.covers(options, primary, declared, colored=True)) == sorted(expected)


@pytest.mark.parametrize("seed", range(30))
def test_the_least_cost_is_that_of_brute_force(seed: int) -> None:
    chance = random.Random(seed)
    sets = [chance.sample(range(5), 2) for _ in range(8)] + [list(range(5))]
    costs = [Fraction(chance.randint(1, 4), chance.randint(1, 3)) for _ in range(8)] + [Fraction(6)]
    text = """mode repeat\nparam sets = []\nparam costs = []\nitem a[0..4]
    option o[k] for k in 0..<len(sets) { a[sets[k]] } cost costs[k]"""
    model = coverc.compile(text, sets=sets, costs=costs)
    totals = [
        sum(costs[at] for at in some)
        for some in subsets(list(range(9)))
        if len({item for at in some for item in sets[at]}) == 5
    ]
    solution = model.solve()
    assert solution is not None
    assert (solution.cost, model.count()) == (min(totals), totals.count(min(totals)))


@pytest.mark.parametrize(
    "matrix",
    [
        KNUTH,
        KNUTH.astype(bool),
        (KNUTH * 255).astype("uint8").view(bool),
        KNUTH.astype(float),
        np.asfortranarray(KNUTH),
        KNUTH[:, ::-1],
    ],
)
def test_any_layout_of_array_gives_an_array(matrix: Any) -> None:
    rows = coverc.get_exact_cover(matrix)
    assert (rows.tolist(), rows.dtype) == ([0, 3, 4], np.int32)


def test_covers_takes_a_matrix_or_rows_of_items() -> None:
    assert list(coverc.covers(KNUTH)) == [[0, 3, 4]]
    assert list(coverc.covers(np.array([[0, 1], [1, 2], [2, 3]]))) == [[0, 2]]


def test_no_cover_is_an_exception_where_exact_cover_raises_one() -> None:
    for function in coverc.get_exact_cover, coverc.get_all_solutions:
        with pytest.raises(coverc.NoSolution):
            function([[1, 0]])
        with pytest.raises(coverc.Stopped):
            function(KNUTH, timeout=0)


def test_max_count_limits_the_set() -> None:
    assert len(coverc.get_all_solutions(np.ones((5, 1)), max_count=3)) == 3


def test_items_are_inferred_and_may_be_any_hashable_value() -> None:
    options = [[1, "1"], [(0, 0)], [1], ["1", (0, 0)], {"a:b"}]
    assert sorted(coverc.covers(options)) == [[0, 1, 4], [2, 3, 4]]
    assert sorted(coverc.covers(options, secondary=["a:b", 1])) == [[0, 1], [3]]
    assert list(coverc.covers([["p", "x:A"], ["q", "x:A"]], colored=True)) == [[0, 1]]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.array([[1, 2]]), "row 0, column 1 is 2,"),
        (np.array([[0], [np.nan]]), "row 1, column 0 is nan"),
        (np.array([1, 0]), "2 dimensions"),
        ([[1, 0], [1]], "row 1 has 1 cells"),
        (["01"], "row 0, column 0 is '0'"),
    ],
)
def test_a_bad_matrix_is_refused(matrix: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        coverc.from_matrix(matrix)


@pytest.mark.parametrize(
    ("function", "argument"),
    [
        (coverc.covers, {"A": [1, 2], "B": [2]}),
        (coverc.covers, {(1, 2), (2,)}),
        (coverc.covers, [{"x": "red"}]),
        (coverc.covers, pd.DataFrame({"one": ["a"], "two": ["b"]})),
        (coverc.covers, [1, 2]),
        (coverc.get_exact_cover, {(1, 0): "A", (0, 1): "B"}),
        (coverc.get_exact_cover, [{0: 1, 1: 1}]),
        (coverc.get_exact_cover, [{0, 1}]),
        (coverc.get_exact_cover, [1, 0]),
    ],
)
def test_what_would_be_read_as_another_problem_is_refused(function: Any, argument: Any) -> None:
    with pytest.raises(TypeError, match="must be a list"):
        function(argument)


def test_a_bad_option_is_named() -> None:
    with pytest.raises(ValueError, match="option 1 has 'c'"):
        coverc.covers([["a"], ["c"]], primary=["a"], secondary=[])
    with pytest.raises(coverc.Error, match="`option 0` uses `a` twice"):
        coverc.covers([["a", "a"]])
    with pytest.raises(coverc.Error, match="only a secondary item"):
        coverc.covers([["a:red"]], primary=["a"], colored=True)


def test_numpy_is_optional() -> None:
    program = """import sys; sys.modules["numpy"] = sys.modules["pandas"] = None
import coverc
print(coverc.get_exact_cover([[1, 0], [0, 1]]), coverc.compile("param x = 0", x=[0.5]).count())"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert run.stdout == b"[0, 1] 1\n"
