"""A solution, and the options and items that it speaks of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from . import _native
from .formats import Rendered, html_table
from .settings import exact


@dataclass(frozen=True, repr=False)
class Option:
    """One of a model's options. It prints as its label."""

    label: str
    """As the spec would name it, such as `queen[1,2]`."""
    name: str
    """The name of its family, such as `queen`."""
    index: tuple[Any, ...] = field(compare=False)
    vars: dict[str, Any] = field(compare=False)
    """Its loop variables, with their values."""
    cost: Fraction
    """1 unless the spec writes costs."""
    items: tuple[str, ...]
    """The labels of the items that it uses."""
    position: int = field(compare=False)
    """Its place among the model's options, from 0."""

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        return f"<Option {self.label}>"


@dataclass(frozen=True)
class Item:
    """One of a model's items. It prints as its label."""

    label: str
    name: str
    index: tuple[Any, ...] = field(compare=False)
    min: int | Fraction | None
    """The least that its weights add up to. `None` for a secondary item."""
    max: int | Fraction | None
    """The most, if there is a limit."""

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True)
class Penalty:
    """One binding of a `penalty` statement that does not come to 0."""

    line: int
    statement: str
    vars: dict[str, Any] = field(hash=False)
    amount: Fraction


@dataclass(frozen=True)
class Score:
    """How one `min` or `max` of the goal stands."""

    text: str
    value: Fraction
    bound: Fraction | None
    """The best solutions do not beat this."""


class Solution(Rendered):
    """The chosen options of one cover, which has been verified. Iterating gives them in order."""

    def __init__(self, native: _native.Solution) -> None:
        self._native = native

    @property
    def status(self) -> Literal["solved", "optimal", "feasible"]:
        """`optimal` if proved best, `feasible` if a limit cut in, `solved` with no cost goal."""
        return self._native.status()

    @property
    def cost(self) -> Fraction:
        """Its options' costs and its penalties added up, whatever the goal."""
        return Fraction(self._native.cost())

    @property
    def bound(self) -> Fraction | None:
        """No cover does better than this on the first goal. `None` with no cost goal."""
        return next((goal.bound for goal in self.goals), None)

    @property
    def goals(self) -> tuple[Score, ...]:
        """Each of the ranked goals."""
        goals = self._native.goals()
        return tuple(Score(text, Fraction(value), exact(bound)) for text, value, bound in goals)

    @property
    def penalties(self) -> tuple[Penalty, ...]:
        """The penalties that it pays, largest first."""
        return tuple(
            Penalty(line, statement, variables, Fraction(amount))
            for line, statement, variables, amount in self._native.penalties()
        )

    @cached_property
    def options(self) -> tuple[Option, ...]:
        """In the order of their declaration."""
        return options_of(self._native.options())

    @property
    def positions(self) -> list[int]:
        """The places of those options in the model, from 0: for a matrix, its chosen rows."""
        return self._native.positions()

    def records(self) -> list[dict[str, Any]]:
        """The rows of its CSV as dicts, which `pandas.DataFrame` takes as they are.

        A row has an option's label, its loop variables and its cost. Where the spec draws `as
        field`, it has the fields instead. Whole numbers are ints, and others are `Fraction`s.
        """
        return self._native.records()

    def __iter__(self) -> Iterator[Option]:
        return iter(self.options)

    def __contains__(self, option: object) -> bool:
        """A label equals no `Option`, so it would always seem not to be chosen."""
        if not isinstance(option, Option):
            raise TypeError("a solution holds `Option`s; look for a label in `map(str, solution)`")
        return option in self.options

    def __len__(self) -> int:
        return len(self.positions)

    def __bool__(self) -> bool:
        """Always true, since a solution that chooses nothing is still one."""
        return True

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        return self.positions == other.positions and self.options == other.options

    def __hash__(self) -> int:
        return hash(tuple(self.positions))

    def _summary(self) -> str:
        cost = f", cost {self.cost}" if self.goals else ""
        return f"{self.status}{cost}, options: {len(self)}"

    def _render(self, format: str) -> bytes:
        return self._native.render(format)

    def _repr_svg_(self) -> str | None:
        return super()._repr_svg_() if self._native.has_picture() else None

    def _repr_html_(self) -> str | None:
        """A table, unless there is a picture, which a notebook would then pass over."""
        if self._native.has_picture():
            return None
        remarks = [f"{goal.text}: {goal.value}" for goal in self.goals]
        if self.goals:
            remarks.append("proved best" if self.status == "optimal" else "not proved best")
        if penalties := self.penalties:
            remarks.append(f"penalties: {sum(penalty.amount for penalty in penalties)}")
        return html_table(self.records(), remarks)


def options_of(rows: Iterable[_native._Choice]) -> tuple[Option, ...]:
    """Options from the native module's fields."""
    return tuple(
        Option(label, name, index, variables, Fraction(cost), tuple(items), position)
        for label, name, index, variables, cost, items, position in rows
    )
