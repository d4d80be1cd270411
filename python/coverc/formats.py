"""Results in the command's formats, and in a notebook."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, Literal, overload

TextFormat = Literal["text", "json", "csv", "grid", "line", "svg"]

MOST_ROWS_SHOWN = 200


class Rendered(ABC):
    """A result that prints as the command prints it, and draws itself in a notebook."""

    @overload
    def render(self, format: TextFormat = "text") -> str: ...
    @overload
    def render(self, format: Literal["xlsx"]) -> bytes: ...
    def render(self, format: str = "text") -> str | bytes:
        """What the command writes with this `--format`. A workbook is bytes."""
        content = self._render(format)
        return content if format.lower() == "xlsx" else content.decode()

    @abstractmethod
    def _render(self, format: str) -> bytes: ...

    @abstractmethod
    def _summary(self) -> str: ...

    # IPython passes over `_repr_pretty_` if a subclass has a `__repr__` of its own.
    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._summary()}>"

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_svg_(self) -> str | None:
        return self.render("svg")


def html_table(records: Sequence[Mapping[str, object]], remarks: Sequence[str]) -> str:
    """A table of the first records, with lines of text below it."""

    def row(tag: str, cells: Iterable[object]) -> str:
        texts = ("" if cell is None else escape(str(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    heading = row("th", records[0] if records else ())
    body = "".join(row("td", record.values()) for record in records[:MOST_ROWS_SHOWN])
    if len(records) > MOST_ROWS_SHOWN:
        remarks = [f"and {len(records) - MOST_ROWS_SHOWN} more rows", *remarks]
    below = "".join(f"<div>{escape(remark)}</div>" for remark in remarks)
    # The classes keep Jupyter from reading text between dollar signs as mathematics.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead>{heading}</thead><tbody>{body}</tbody></table>{below}</div>"
    )
