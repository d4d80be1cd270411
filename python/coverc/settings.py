"""The keywords that every question takes."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from typing import Any, Literal, TypedDict

from . import _native


@dataclass(frozen=True)
class Progress:
    """How far a call has got."""

    engine: str
    nodes: int
    found: float
    """The solutions so far. A large number is rounded."""
    fraction: float | None
    """An estimate of the share of the work that is done, from 0 to 1."""
    best: Fraction | None
    """Under a cost goal, what the best cover so far costs."""
    bound: Fraction | None
    """No cover is better than this."""


class Settings(TypedDict, total=False):
    """How a question is answered. None of these changes which covers are solutions."""

    timeout: float | timedelta | None
    """Seconds from the call. By default there is no limit."""
    threads: int | None
    """By default, one for each core."""
    seed: int
    """Where random choices start. The default is 0."""
    engine: Literal["auto", "dlx", "learn"]
    memory: int | None
    """The bytes that a search may spend on what it remembers."""
    on_progress: Callable[[Progress], object] | None
    """Called on the caller's thread as a search goes. If it raises, the search ends."""


def begin(settings: Settings) -> _native.Call:
    """Checks the settings, and starts the clock."""
    require_known(settings, Settings)
    threads, memory = settings.get("threads"), settings.get("memory")
    listen = settings.get("on_progress")
    return _native.Call(
        timeout=_seconds(settings.get("timeout")),
        threads=None if threads is None else whole("threads", threads, least=1),
        seed=whole("seed", settings.get("seed", 0)),
        engine=settings.get("engine", "auto"),
        memory=None if memory is None else whole("memory", memory),
        on_progress=None if listen is None else lambda *fields: listen(_progress(*fields)),
    )


def require_known(keywords: Any, known: type) -> None:
    """Refuses any keyword that is not a key of the `TypedDict`."""
    for name in keywords:
        if name not in known.__annotations__:
            names = ", ".join(known.__annotations__)
            raise TypeError(f"unexpected keyword argument {name!r}; the settings are {names}")


def whole(name: str, number: int, least: int = 0) -> int:
    """An argument that must be an integer which fits in 64 bits."""
    if not hasattr(number, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(number).__name__}")
    if not least <= number < 2**64:
        raise ValueError(f"{name} must be from {least} to 2**64 - 1, not {number}")
    return operator.index(number)


def exact(amount: int | Fraction | None) -> Fraction | None:
    """A cost or a bound, which is a `Fraction` even when it is whole."""
    return None if amount is None else Fraction(amount)


def _seconds(timeout: float | timedelta | None) -> float | None:
    if timeout is None:
        return None
    if isinstance(timeout, timedelta):
        timeout = timeout.total_seconds()
    if not hasattr(timeout, "__float__"):
        raise TypeError(f"timeout must be seconds or a timedelta, not {type(timeout).__name__}")
    if not timeout >= 0:
        raise ValueError(f"timeout must be 0 seconds or more, not {timeout}")
    return float(timeout)


def _progress(
    engine: str,
    nodes: int,
    found: float,
    fraction: float | None,
    best: int | Fraction | None,
    bound: int | Fraction | None,
) -> Progress:
    return Progress(engine, nodes, found, fraction, exact(best), exact(bound))
