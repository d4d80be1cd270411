"""The questions that a compiled problem answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from .errors import Diagnostic, _diagnostic
from .results import Claim, Claims, Clues, Possible
from .settings import Settings, begin, whole
from .solution import Item, Option, Solution, options_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .spec import Extreme, Spec


class Size(NamedTuple):
    """The size of a matrix, with what its rules were lowered to."""

    items: int
    options: int
    entries: int


class Model:
    """A compiled problem, from `load`, `compile`, `from_matrix` or `from_options`.

    It never changes, and threads may share it. Every question takes the keywords of `Settings`:
    `timeout`, `threads`, `seed`, `engine`, `memory` and `on_progress`. Where a limit leaves no
    answer to give, the question raises `Stopped`.
    """

    def __init__(
        self, native: _native.Model, spec: Spec | None = None, notes: Sequence[str] = ()
    ) -> None:
        self._native = native
        self._spec = spec
        self._notes = tuple(notes)

    def solve(
        self, *, random: bool = False, start: Solution | None = None, **settings: Unpack[Settings]
    ) -> Solution | None:
        """A solution, or `None` if it is proved that there is none.

        Under a cost goal it is a best one. At a limit it is the best so far, and its `status` is
        `feasible`. With `random` it varies with the seed, though not uniformly. `start` is an
        earlier solution, of this model or another, that may speed the search.
        """
        model = self._native
        if isinstance(start, Solution):
            model = model.starting_from(start._native)
        elif start is not None:
            raise TypeError("start must be a Solution; for a file, give `start` to a `Spec`")
        found = model.solve(bool(random), begin(settings))
        return None if found is None else Solution(found)

    def count(self, *, distinct: bool = False, **settings: Unpack[Settings]) -> int:
        """The exact number of solutions, or with `distinct` of their classes up to symmetry."""
        return self._native.count(bool(distinct), begin(settings))

    def solutions(
        self,
        limit: int | None = None,
        *,
        distinct: bool = False,
        random: bool = False,
        **settings: Unpack[Settings],
    ) -> Iterator[Solution]:
        """All the solutions or the first `limit`, found a little ahead of their use.

        The search ends when the iterator is dropped. A list that is cut short raises `Stopped`, and
        never just ends. `distinct` gives one of each class, and `random` varies them with the seed.
        """
        limit = None if limit is None else whole("limit", limit)
        stream = self._native.solutions(limit, bool(distinct), bool(random), begin(settings))
        return map(Solution, stream)

    def sample(self, draws: int = 1, **settings: Unpack[Settings]) -> list[Solution]:
        """So many solutions, each drawn uniformly and independently. Empty if there is none."""
        return list(map(Solution, self._native.sample(whole("draws", draws), begin(settings))))

    def check(self, **settings: Unpack[Settings]) -> Claims:
        """Judges each `expect`. One that a limit cuts short is `undecided`, and does not hold."""
        return Claims(
            Claim(text, status, _diagnostic(failure) if failure else None)
            for text, status, failure in self._native.check(begin(settings))
        )

    def explain(self, **settings: Unpack[Settings]) -> Diagnostic | None:
        """Why there is no solution, or `None` if there is one."""
        reason = self._native.explain(begin(settings))
        return None if reason is None else _diagnostic(reason)

    def proof(self, **settings: Unpack[Settings]) -> str | None:
        """A VeriPB proof that `export("opb")` has no solution, or `None` if it has one."""
        proof = self._native.proof(begin(settings))
        return None if proof is None else proof.decode()

    def possible(self, **settings: Unpack[Settings]) -> Possible:
        """Which options are in every solution, in some, and in none."""
        return Possible(self._native.possible(begin(settings)))

    def clues(self, **settings: Unpack[Settings]) -> Clues | None:
        """Givens that leave one solution and vary with the seed, or `None` if there is none."""
        found = self._native.clues(begin(settings))
        return None if found is None else Clues(*found)

    def symmetries(self, **settings: Unpack[Settings]) -> int:
        """The order of the group that `distinct` counts up to."""
        return self._native.symmetries(begin(settings))

    def least(
        self, param: str, values: Iterable[Any], **settings: Unpack[Settings]
    ) -> Extreme | None:
        """As `Spec.least`, with this model's other params."""
        return self.spec.least(param, values, **settings)

    def greatest(
        self, param: str, values: Iterable[Any], **settings: Unpack[Settings]
    ) -> Extreme | None:
        """As `Spec.greatest`, with this model's other params."""
        return self.spec.greatest(param, values, **settings)

    def eval(self, expression: str, **settings: Unpack[Settings]) -> Any:
        """As `Spec.eval`, with this model's params."""
        return self.spec.eval(expression, **settings)

    def export(self, format: Literal["dlx", "lp", "opb", "cnf", "json"]) -> str:
        """The matrix, written for another tool."""
        return self._native.export(format, begin({})).decode()

    def blank(self, format: Literal["text", "grid", "line", "svg"] = "text") -> str:
        """The puzzle's picture without its answer."""
        return self._native.blank(format, begin({})).decode()

    @property
    def spec(self) -> Spec:
        """What it was compiled from. `model.spec.with_params(n=9).compile()` gives a variant."""
        if self._spec is None:
            raise AttributeError("a model that is made from a matrix or from lists has no spec")
        return self._spec

    @property
    def goal(self) -> str:
        """`any`, `min cost`, `max cost` or `irredundant`."""
        return self._native.goal()

    @property
    def size(self) -> Size:
        """How many items, options and entries it has."""
        return Size(*self._native.size())

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """In the order of their declaration."""
        return tuple(Item(*fields) for fields in self._native.items())

    @cached_property
    def options(self) -> tuple[Option, ...]:
        """In the order of their declaration."""
        return options_of(self._native.options())

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What is legal in the spec, but suspect. Compiling issues each as a `SpecWarning`."""
        return tuple(map(_diagnostic, self._native.warnings()))

    @property
    def notes(self) -> tuple[str, ...]:
        """What the readers of its files had to assume, such as an encoding."""
        return self._notes

    def __repr__(self) -> str:
        return f"<Model items: {self.size.items}, options: {self.size.options}, goal: {self.goal}>"
