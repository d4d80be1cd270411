"""Models that several tests share."""

import pytest

import coverc


@pytest.fixture
def queens() -> coverc.Model:
    return coverc.compile(coverc.example("queens"))


@pytest.fixture
def endless() -> coverc.Model:
    """A model whose solutions cannot be counted or listed in a lifetime."""
    return coverc.compile(coverc.example("queens"), n=40)
