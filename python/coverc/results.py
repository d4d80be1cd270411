"""The answers of `check`, `possible` and `clues`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from . import _native
from .errors import Diagnostic
from .formats import Rendered
from .solution import Solution, options_of


@dataclass(frozen=True)
class Claim:
    """The result of one `expect`. It is true only if the claim is shown to hold."""

    text: str
    status: Literal["passed", "failed", "error", "undecided"]
    failure: Diagnostic | None
    """The evidence against it, or why it is not known to hold."""

    @property
    def holds(self) -> bool:
        """False too if it is undecided or could not be evaluated."""
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        line = f"{self.status}: {self.text}"
        return f"{line}\n{self.failure}" if self.failure else line


class Claims(tuple[Claim, ...]):
    """Each `expect` of a spec. It is true only if all hold, so `assert model.check()` is a test."""

    def __bool__(self) -> bool:
        return all(self)

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self) or "the spec makes no claim")


class Possible(Rendered):
    """Which options are in every solution, in some, and in none. Each is in one of four tuples.

    If a limit cut in, `status` is `unknown` and the options that were left are `undecided`.
    """

    def __init__(self, native: _native.Possible) -> None:
        self._native = native
        self.status = native.status()
        always, sometimes, never, undecided = map(options_of, native.options())
        self.always = always
        self.sometimes = sometimes
        self.never = never
        self.undecided = undecided

    def _summary(self) -> str:
        lists = ("always", "sometimes", "never", "undecided")
        sizes = ", ".join(f"{name}: {len(getattr(self, name))}" for name in lists)
        return f"{self.status}, {sizes}"

    def _render(self, format: str) -> bytes:
        return self._native.render(format)

    def _repr_svg_(self) -> str | None:
        return super()._repr_svg_() if self.always or self.sometimes else None


class Clues(Rendered):
    """Givens, as `options`, that leave exactly one `solution`.

    `is_minimal` is false if a limit cut in before each was shown to be needed.
    """

    def __init__(self, native: _native.Clues, solution: _native.Solution) -> None:
        self._native = native
        self.options = options_of(native.options())
        self.solution = Solution(solution)
        self.is_minimal = native.is_minimal()

    def _summary(self) -> str:
        standing = "minimal" if self.is_minimal else "not shown to be minimal"
        return f"{standing}, options: {len(self.options)}"

    def _render(self, format: str) -> bytes:
        return self._native.render(format)
