"""Python's values as the language has them.

A plain value is `None`, a bool, an int, a `Fraction`, a str, or a tuple, list or dict of these.
"""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, ValuesView
from collections.abc import Set as AbstractSet
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

# The limits on a data file hold for a param too.
DEEPEST = 100
MOST_VALUES = 30_000_000
# Beyond what the language can work with, and still quick to write out in full.
LARGEST_EXPONENT = 10_000

EPOCH = date(1970, 1, 1)
ALREADY_PLAIN = frozenset({type(None), bool, int, str})


class Converter:
    """Makes a plain copy of one param's value."""

    def __init__(self, name: str, counts_days: Callable[[], bool], limit_scale: float) -> None:
        self._name = name
        self._counts_days = counts_days
        self._room = MOST_VALUES * limit_scale
        # The containers that hold the value in hand, and its key in each.
        self._holders: list[object] = []
        self._keys: list[object] = []

    def plain(self, value: Any) -> Any:
        """Raises `TypeError` or `ValueError`, naming the part that has no such copy."""
        if type(value) in ALREADY_PLAIN:
            return value
        if (unwrapped := self._unwrap(value)) is not value:
            return self.plain(unwrapped)
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, (Real, Decimal)):
            return self._number(value)
        if isinstance(value, (date, time, timedelta)):
            return self._moment(value)
        if isinstance(value, (bytes, bytearray, memoryview)):
            raise TypeError(self._complaint("is bytes", "decode it to a str"))
        if isinstance(value, (Mapping, Sequence, AbstractSet, ValuesView)):
            return self._container(value)
        if isinstance(value, os.PathLike):
            raise TypeError(self._complaint("is a path", "only a whole param can be a file"))
        raise TypeError(
            self._complaint(
                f"is of type {type(value).__name__}, which a spec has no value for",
                "give a number, a str, a date, or a list, tuple or dict of them",
            )
        )

    def _unwrap(self, value: Any) -> Any:
        """Takes off one layer of NumPy or pandas. A value of theirs means that they are loaded."""
        if pandas := sys.modules.get("pandas"):
            if value is pandas.NA or value is pandas.NaT:
                raise self._missing(value)
            if isinstance(value, pandas.DataFrame):
                return self._table(value)
            if isinstance(value, pandas.Series) and _has_labels(value):
                return self._distinct(zip(value.index, value.array, strict=True))
            if isinstance(
                value, (pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)
            ):
                return list(getattr(value, "array", value))
        numpy = sys.modules.get("numpy")
        if not numpy or not isinstance(value, (numpy.ndarray, numpy.generic)):
            return value
        if value.dtype.kind == "c":
            raise TypeError(self._complaint("is complex", "give real numbers"))
        # `tolist` would widen a float32's digits, and give nanoseconds as a bare int.
        if value.dtype.kind not in "fmM" or value.dtype == float:
            return value.tolist()
        if numpy.ma.is_masked(value):
            raise self._missing("masked")
        if value.ndim > 0:
            return list(numpy.asarray(value))
        if value.dtype.kind == "f":
            return Decimal(str(value))
        if numpy.isnat(value):
            raise self._missing(value)
        return value.astype(f"{value.dtype.kind}8[us]").item()

    def _table(self, frame: Any) -> list[Any]:
        """A map for each row, as `load` gives for a CSV file. With no headings it is a list."""
        # pandas numbers from 0 the columns that have no headings. Other numbers are headings.
        has_headings = list(frame.columns) != list(range(len(frame.columns)))
        if _has_labels(frame):
            levels = [at for at, name in enumerate(frame.index.names) if name not in frame.columns]
            frame = frame.reset_index(levels) if levels else frame
        columns = self._distinct((name, column.array) for name, column in frame.items())
        rows = zip(*columns.values(), strict=True)
        if not has_headings:
            return list(map(list, rows))
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def _number(self, number: Real | Decimal) -> int | Fraction:
        if isinstance(number, Integral):
            return int(number)
        if isinstance(number, Rational):
            return Fraction(int(number.numerator), int(number.denominator))
        decimal = number if isinstance(number, Decimal) else Decimal(repr(float(number)))
        if decimal.is_nan():
            raise self._missing("NaN")
        if decimal.is_infinite() or abs(decimal.adjusted()) > LARGEST_EXPONENT:
            raise ValueError(self._complaint(f"is {number}", "give a number of a finite size"))
        return Fraction(decimal)

    def _moment(self, moment: date | time | timedelta) -> str | int:
        """The text that a workbook's cell gives, or the number that `date(text)` does."""
        if isinstance(moment, timedelta):
            return _duration(moment)
        if isinstance(moment, time):
            return _clock(moment)
        if self._counts_days():
            return moment.toordinal() - EPOCH.toordinal()
        day = date.isoformat(moment)
        if isinstance(moment, datetime) and moment.time() != time.min:
            return f"{day} {_clock(moment.time())}"
        return day

    def _container(self, container: Collection[Any]) -> Any:
        if any(container is holder for holder in self._holders):
            raise ValueError(self._complaint("contains itself", "give a value that has an end"))
        if len(self._holders) == DEEPEST:
            raise ValueError(f"param {self._name} is nested more than {DEEPEST} deep")
        self._room -= _length(container)
        if self._room < 0:
            raise ValueError(f"param {self._name} has too many values; `limit_scale` allows more")
        self._holders.append(container)
        if isinstance(container, Mapping):
            entries = container.items()
            copy: Any = self._distinct(
                (self._key(key), self._part(key, part)) for key, part in entries
            )
        elif ALREADY_PLAIN.issuperset(map(type, container)):
            copy = list(container)
        else:
            copy = [self._part(place, part) for place, part in enumerate(container)]
        self._holders.pop()
        if isinstance(container, (set, frozenset)):
            return _in_order(copy)
        return tuple(copy) if isinstance(container, tuple) else copy

    def _part(self, key: object, part: object) -> Any:
        self._keys.append(key)
        copy = self.plain(part)
        self._keys.pop()
        return copy

    def _key(self, key: object) -> Any:
        copy = self._part(key, key)
        try:
            hash(copy)
        except TypeError:
            raise TypeError(self._complaint(f"has the key {key!r}", "use a tuple")) from None
        return copy

    def _distinct(self, entries: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
        distinct: dict[Any, Any] = {}
        for key, value in entries:
            if key in distinct:
                raise ValueError(self._complaint(f"has the key {key!r} twice", "rename one"))
            distinct[key] = value
        return distinct

    def _missing(self, value: object) -> ValueError:
        fix = 'give None or a value for what is missing, as in `frame.astype(object).fillna("")`'
        return ValueError(self._complaint(f"is {value}", fix))

    def _complaint(self, fault: str, fix: str) -> str:
        place = "".join(f"[{key!r}]" for key in self._keys)
        return f"param {self._name}{place} {fault}; {fix}"


def _has_labels(table: Any) -> bool:
    """Whether a pandas index is data, and not just the numbers that the rows once had."""
    return table.index.name is not None or table.index.dtype.kind not in "iu"


def _length(container: Collection[Any]) -> float:
    try:
        return len(container)
    except OverflowError:
        return math.inf


def _in_order(values: list[Any]) -> list[Any]:
    """A set's own order changes from run to run, and answers should not."""
    try:
        return sorted(values)
    except TypeError:
        return sorted(values, key=repr)


def _clock(moment: time) -> str:
    is_on_the_minute = moment.second == moment.microsecond == 0
    return moment.replace(tzinfo=None).isoformat("minutes" if is_on_the_minute else "auto")


def _duration(length: timedelta) -> str:
    hours, rest = divmod(abs(length), timedelta(hours=1))
    past_the_hour = _clock((datetime.min + rest).time()).removeprefix("00")
    return f"{'-' if length < timedelta() else ''}{hours:02}{past_the_hour}"
