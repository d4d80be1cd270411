"""Specs, their params, and the ways from a spec to a model."""

from __future__ import annotations

import math
import os
import re
import sys
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native
from .errors import Error, SpecWarning
from .model import Model
from .settings import Settings, begin, require_known
from .solution import Solution
from .values import Converter

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Reading(TypedDict, total=False):
    """How a spec is read. Each is as the command's flag of that name."""

    mode: Literal["exact", "repeat"] | None
    goal: Literal["any", "min", "max", "irredundant"] | None
    matrix: Literal["dlx", "scp", "rail", "spp", "steiner", "hgr", "matrix"] | None
    """As `--from`: it is a plain matrix in this format. By default a file's ending says so."""
    encoding: str | None
    allow_read: Iterable[str | os.PathLike[str]]
    limit_scale: float
    start: str | os.PathLike[str] | None


@dataclass(frozen=True)
class Param:
    """A `param` as it is written."""

    name: str
    default: str
    comment: str


@dataclass(frozen=True)
class Extreme:
    """The least or greatest value of a param that was solved."""

    value: Any
    solution: Solution
    model: Model
    undecided: tuple[Any, ...]
    """The better values that a limit left undecided. If there are none, `value` is proved best."""


class Spec:
    """A spec that is not compiled yet, from `Spec.from_path` or `Spec.from_text`.

    It is for what `load` and `compile` cannot say, since all their keywords are params:
    `Spec.from_path(path, goal="any").with_params(n=9).compile(timeout=10)`.
    """

    def __init__(self, native: _native.Spec, limit_scale: float, params: Mapping[str, Any]) -> None:
        self._bare = native
        self._limit_scale = limit_scale
        self._params = params

    @classmethod
    def from_path(cls, path: str | os.PathLike[str], **reading: Unpack[Reading]) -> Spec:
        """The file is read each time that the spec is compiled or evaluated."""
        if "\n" in os.fsdecode(path):
            raise ValueError("this is text and not a path; use `compile` or `Spec.from_text`")
        full = _in_full(reading)
        return cls(_native.Spec.from_path(path, full), full["limit_scale"], {})

    @classmethod
    def from_text(cls, text: str, **reading: Unpack[Reading]) -> Spec:
        """Paths in the text are relative to the working directory."""
        if not isinstance(text, str):
            kind = type(text).__name__
            raise TypeError(f"a spec's text is a str, not {kind}; for a file use `load`")
        if re.fullmatch(r"\S+\.cover", text):
            raise ValueError("this is a path and not text; use `load` or `Spec.from_path`")
        full = _in_full(reading)
        return cls(_native.Spec.from_text(text, full), full["limit_scale"], {})

    def with_params(self, /, **params: Any) -> Spec:
        """The same spec with these params replaced. Their values are copied now."""
        plain = {
            name: value if isinstance(value, os.PathLike) else self._plain(name, value)
            for name, value in params.items()
        }
        return Spec(self._bare, self._limit_scale, {**self._params, **plain})

    def compile(self, **settings: Unpack[Settings]) -> Model:
        """Compiles it, or raises an `Error` with all the mistakes that it finds."""
        native, notes = self._native().compile(begin(settings))
        return _warn_of(Model(native, self, notes))

    def params(self) -> list[Param]:
        """The params that it declares, in order."""
        return [Param(*fields) for fields in self._bare.params(begin({}))]

    def eval(self, expression: str, **settings: Unpack[Settings]) -> Any:
        """The value of an expression, as if it stood after the last statement."""
        return self._native().eval(expression, begin(settings))

    def least(
        self, param: str, values: Iterable[Any], **settings: Unpack[Settings]
    ) -> Extreme | None:
        """The least of the values for which there is a solution, or `None` if none has one.

        Under a timeout the values share the time, and it gives the least that it has solved.
        """
        return self._extreme(param, values, settings, is_greatest=False)

    def greatest(
        self, param: str, values: Iterable[Any], **settings: Unpack[Settings]
    ) -> Extreme | None:
        """As `least`, for the greatest."""
        return self._extreme(param, values, settings, is_greatest=True)

    def _extreme(
        self, param: str, values: Iterable[Any], settings: Settings, is_greatest: bool
    ) -> Extreme | None:
        if isinstance(values, str):
            raise TypeError("values must be a list or a range, not a str")
        plain = self._plain(param, values if isinstance(values, range) else list(values))
        if not plain:
            raise ValueError(f"there are no values to try for {param}")
        found = self._native().extreme(param, plain, is_greatest, begin(settings))
        if found is None:
            return None
        value, solution, native, undecided = found
        model = Model(native, self.with_params(**{param: value}), native.notes())
        return Extreme(value, Solution(solution), _warn_of(model), tuple(undecided))

    def _native(self) -> _native.Spec:
        params = self._params.items()
        values = [(name, value) for name, value in params if not isinstance(value, os.PathLike)]
        files = [(name, value) for name, value in params if isinstance(value, os.PathLike)]
        return self._bare.with_params(values, files)

    def _plain(self, name: str, value: Any) -> Any:
        counts_days = cache(lambda: self._counts_days(name))
        return Converter(name, counts_days, self._limit_scale).plain(value)

    def _counts_days(self, name: str) -> bool:
        """Whether a param's default is a whole number or a list of them, as `date(text)` gives."""
        try:
            default = self._bare.eval(name, begin({}))
        except Error:
            return False  # Compiling reports it, if it matters once the param is replaced.
        parts = default if isinstance(default, (list, tuple)) else [default]
        return {type(part) for part in parts} == {int}


def load(path: str | os.PathLike[str], /, **params: Any) -> Model:
    """Compiles a `.cover` file or a plain matrix, with these params replaced.

    A param is a plain Python value. A str is always text, and a `Path` is a data file to read.
    """
    return Spec.from_path(path).with_params(**params).compile()


def compile(text: str, /, **params: Any) -> Model:
    """As `load`, for the text of a spec."""
    return Spec.from_text(text).with_params(**params).compile()


def example(name: str) -> str:
    """The text of one of the bundled specs that `coverc example` lists."""
    return _native.example(name)


def _in_full(reading: Reading) -> dict[str, Any]:
    require_known(reading, Reading)
    folders = reading.get("allow_read", ())
    scale = reading.get("limit_scale", 1)
    if not 0 < scale < math.inf:
        raise ValueError(f"limit_scale must be a number above 0, not {scale}")
    return {
        **dict.fromkeys(Reading.__annotations__),
        **reading,
        "allow_read": [folders] if isinstance(folders, (str, os.PathLike)) else list(folders),
        "limit_scale": scale,
    }


def _warn_of(model: Model) -> Model:
    """Issues its warnings, at the first line outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for warning in model.warnings:
        warnings.warn(SpecWarning(warning), stacklevel=level)
    return model
