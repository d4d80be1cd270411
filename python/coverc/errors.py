"""Diagnostics, and the exceptions and warnings that carry them."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from typing import Any

# The command's flags that have a keyword here, each perhaps with its value.
_FLAG = re.compile(
    r"`--(timeout|memory|engine|mode|goal|from|encoding|allow-read|limit-scale)(?: (\w+))?`"
)


@dataclass(frozen=True)
class Label:
    """A place that a diagnostic points at. Lines and columns count from 1."""

    text: str
    file: str
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True, repr=False)
class Diagnostic:
    """A mistake, a warning, the evidence against a claim, or a reason.

    It prints as the command shows it, with its source lines and any `related` ones after it.
    """

    code: str
    """A stable name, such as `unknown-name`."""
    severity: str
    message: str
    help: str | None
    notes: tuple[str, ...]
    labels: tuple[Label, ...]
    text: str
    """This one alone, rendered."""
    related: tuple[Diagnostic, ...] = ()
    """The further mistakes that were found with it."""

    def __str__(self) -> str:
        return "\n\n".join(each.text for each in (self, *self.related))

    def __repr__(self) -> str:
        return f"<Diagnostic {self.code}: {self.message}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Error(Exception):
    """What coverc raises for a mistake in a spec or its data, or for a question with no answer.

    `file`, `line` and `column` are the first place that it points at, or `None` if it has none.
    """

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
        self.code = diagnostic.code
        self.message = diagnostic.message
        self.help = diagnostic.help
        place = next(iter(diagnostic.labels), None)
        self.file = place.file if place else None
        self.line = place.line if place else None
        self.column = place.column if place else None


class Stopped(Error):
    """A limit ended the work before the answer was known."""


class NoSolution(Error):
    """A matrix has no exact cover. Only the functions shaped after exact-cover's raise it."""


class SpecWarning(UserWarning):
    """Something in a spec or its data is legal, but suspect."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
        self.code = diagnostic.code


def _diagnostic(report: list[tuple[str, str]]) -> Diagnostic:
    first, *related = [_part(*part) for part in report]
    return replace(first, related=tuple(related))


def _part(as_json: str, text: str) -> Diagnostic:
    fields = json.loads(as_json)
    if fields["help"]:
        fields["help"] = _FLAG.sub(_keyword, fields["help"])
        above, mark, shown = text.rpartition("help:")
        text = above + mark + _FLAG.sub(_keyword, shown)
    return Diagnostic(
        code=fields["code"],
        severity=fields["severity"],
        message=fields["message"],
        help=fields["help"],
        notes=tuple(fields["notes"]),
        labels=tuple(Label(label["text"], **label["location"]) for label in fields["labels"]),
        text=text.rstrip(),
    )


def _keyword(flag: re.Match[str]) -> str:
    """A flag as Python writes it, so that `--goal any` becomes `goal="any"`."""
    name, value = flag.groups("...")
    name = "matrix" if name == "from" else name.replace("-", "_")
    return f'`{name}="{value}"`' if value.islower() else f"`{name}={value}`"


def _exception(report: list[tuple[str, str]], is_stopped: bool) -> Error:
    """What the native module raises."""
    return (Stopped if is_stopped else Error)(_diagnostic(report))
