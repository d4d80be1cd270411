"""Problems with no spec: a 0/1 matrix, or lists of items in Knuth's style.

The functions that solve them are called as those of the packages exact-cover and xcover are.
"""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import chain, compress, count
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from .errors import Diagnostic, NoSolution
from .model import Model
from .settings import Settings, begin, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

Items = Iterable[Hashable]
_T = TypeVar("_T")

_UNSOLVABLE = "no choice of rows has exactly one 1 in every column"


def from_matrix(matrix: Any) -> Model:
    """A model whose options are the rows of an array or of a list of lists, all 0 or 1.

    Each column is an item to cover exactly once. A row of zeros is never chosen.
    """
    read = _ones_of_array if hasattr(matrix, "__array__") else _ones_of_lists
    return Model(_native.from_ones(*read(matrix), begin({})))


def from_options(
    options: Iterable[Items],
    primary: Items | None = None,
    secondary: Items | None = None,
    colored: bool = False,
) -> Model:
    """A model whose options are lists of items, which may be any hashable values.

    A primary item is covered exactly once, and a secondary one at most once. With `colored`,
    `"x:red"` uses the secondary item `"x"` with a colour, and options that agree may share it.
    Of `primary` and `secondary`, one that is left out has all the other items. With neither, only
    items that have a colour are secondary. An option with no primary item is never chosen.
    """
    rows = [list(_not_keyed(option, "an option")) for option in _in_places(options, "the options")]
    entries = {
        entry: _item_and_colour(entry) if colored else (entry, None)
        for entry in dict.fromkeys(chain.from_iterable(rows))
    }
    primary, secondary = _declared(entries.values(), primary, secondary)
    names = _names([*primary, *secondary])
    for entry, (item, _) in entries.items():
        if item not in names:
            position = next(at for at, row in enumerate(rows) if entry in row)
            raise ValueError(f"option {position} has {item!r}, which is not primary or secondary")
    place_of = {entry: place for place, entry in enumerate(entries)}.__getitem__
    native = _native.from_options(
        [names[item] for item in primary],
        [names[item] for item in secondary],
        [(names[item], colour) for item, colour in entries.values()],
        [list(map(place_of, row)) for row in rows],
        begin({}),
    )
    return Model(native)


def covers(
    options: Iterable[Items],
    primary: Items | None = None,
    secondary: Items | None = None,
    colored: bool = False,
    **settings: Unpack[Settings],
) -> Iterator[list[int]]:
    """Each solution of `from_options` as the places of its options, like `xcover.covers`.

    A 2-dimensional array of 0s and 1s, with no items declared, is read as by `covers_bool`.
    """
    if primary is None and secondary is None and _is_array_of_bits(options):
        return covers_bool(options, **settings)
    return _rows(from_options(options, primary, secondary, colored), None, settings)


def covers_bool(matrix: Any, **settings: Unpack[Settings]) -> Iterator[list[int]]:
    """Each solution of `from_matrix` as a list of rows, like `xcover.covers_bool`."""
    return _rows(from_matrix(matrix), None, settings)


def get_exact_cover(matrix: Any, **settings: Unpack[Settings]) -> Any:
    """The rows of one solution, like `exact_cover.get_exact_cover`. Raises `NoSolution` if none.

    They are a NumPy array if the matrix is an array, and otherwise a list.
    """
    solution = from_matrix(matrix).solve(**settings)
    if solution is None:
        raise _no_solution()
    if hasattr(matrix, "__array__"):
        return sys.modules["numpy"].array(solution.positions, dtype="int32")
    return solution.positions


def get_solution_count(matrix: Any, **settings: Unpack[Settings]) -> int:
    """The number of solutions, like `exact_cover.get_solution_count`."""
    return from_matrix(matrix).count(**settings)


def get_all_solutions(
    matrix: Any, max_count: int | None = None, **settings: Unpack[Settings]
) -> set[tuple[int, ...]]:
    """Each solution's rows, like `exact_cover.get_all_solutions`. Raises `NoSolution` if none."""
    limit = None if max_count is None else whole("max_count", max_count, least=1)
    solutions = set(map(tuple, _rows(from_matrix(matrix), limit, settings)))
    if not solutions:
        raise _no_solution()
    return solutions


def _rows(model: Model, limit: int | None, settings: Settings) -> Iterator[list[int]]:
    stream = model._native.solutions(limit, False, False, begin(settings))
    return map(_native.Solution.positions, stream)


def _no_solution() -> NoSolution:
    fix = "`coverc.from_matrix(matrix).explain()` says why"
    text = f"{_UNSOLVABLE}; {fix}"
    return NoSolution(Diagnostic("no-solution", "error", _UNSOLVABLE, fix, (), (), text))


def _is_array_of_bits(options: Any) -> bool:
    if getattr(options, "ndim", None) != 2:
        return False
    array = sys.modules["numpy"].asarray(options)
    return bool(((array == 0) | (array == 1)).all())


def _ones_of_array(matrix: Any) -> tuple[list[int], int, int]:
    import numpy

    array = numpy.asarray(matrix)
    if array.ndim != 2:
        raise ValueError(f"a matrix has 2 dimensions, and this has {array.ndim}")
    # NumPy finds the true cells of a bool array much sooner than those of any other.
    ones = numpy.flatnonzero(array if array.dtype == bool else array != 0)
    if (others := ones[array.flat[ones] != 1]).size:
        row, column = divmod(int(others[0]), array.shape[1])
        raise _not_a_bit(row, column, array.item(row, column))
    return ones.tolist(), array.shape[0], array.shape[1]


def _ones_of_lists(matrix: Iterable[Iterable[Any]]) -> tuple[list[int], int, int]:
    rows = [list(_in_places(row, "a row")) for row in _in_places(matrix, "a matrix")]
    width = len(rows[0]) if rows else 0
    for place, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"row {place} has {len(row)} cells, and row 0 has {width}")
        if row.count(0) + row.count(1) != width:
            column = next(at for at, cell in enumerate(row) if cell not in (0, 1))
            raise _not_a_bit(place, column, row[column])
    return list(compress(count(), chain.from_iterable(rows))), len(rows), width


def _not_keyed(values: Iterable[_T], what: str) -> Iterable[_T]:
    """Iterating over a dict or a `DataFrame` gives its keys, which would be another problem."""
    if isinstance(values, (list, tuple)):
        return values
    kind = type(values).__name__
    if isinstance(values, Mapping):
        raise TypeError(f"{what} must be a list, not {kind}; pass a list of its values or its keys")
    if hasattr(values, "columns"):
        raise TypeError(f"{what} must be a list, not {kind}; pass `frame.to_numpy().tolist()`")
    try:
        return iter(values)
    except TypeError:
        raise TypeError(f"{what} must be a list, not {kind}") from None


def _in_places(values: Iterable[_T], what: str) -> Iterable[_T]:
    """Rows and columns are known by their places, which a set does not keep."""
    if isinstance(values, (set, frozenset)):
        raise TypeError(f"{what} must be a list, since a set has no order")
    return _not_keyed(values, what)


def _not_a_bit(row: int, column: int, cell: object) -> ValueError:
    return ValueError(
        f"row {row}, column {column} is {cell!r}, and a cell must be 0 or 1; "
        "pass `matrix != 0` to count every other number as 1, or use `covers` for lists of items"
    )


def _item_and_colour(entry: Hashable) -> tuple[Hashable, str | None]:
    if not isinstance(entry, str) or ":" not in entry:
        return entry, None
    item, _, colour = entry.partition(":")
    return item, colour


def _declared(
    entries: Iterable[tuple[Hashable, str | None]], primary: Items | None, secondary: Items | None
) -> tuple[list[Hashable], list[Hashable]]:
    """The primary and the secondary items, of which either or both may be left to infer."""

    def all_but(declared: list[Hashable]) -> list[Hashable]:
        taken = set(declared)
        return list(dict.fromkeys(item for item, _ in entries if item not in taken))

    if primary is not None:
        primary = list(primary)
        return primary, all_but(primary) if secondary is None else list(secondary)
    if secondary is None:
        secondary = dict.fromkeys(item for item, colour in entries if colour is not None)
    secondary = list(secondary)
    return all_but(secondary), secondary


def _names(items: list[Hashable]) -> dict[Hashable, str]:
    """What messages call each item. Different items, such as `1` and `"1"`, get different names."""
    names = {item: str(item) for item in items}
    if len(set(names.values())) < len(names):
        return {item: f"{item!r} #{place}" for place, item in enumerate(names)}
    return names
