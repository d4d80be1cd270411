"""The manual's examples, and the names that the package exports."""

import doctest
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import coverc

REPOSITORY = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_examples_in_the_docs_are_true(page: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(REPOSITORY)
    blocks = re.findall(r"```pycon\n(.*?)```", Path(page).read_text("utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0
    assert attempted >= len(blocks)


def test_the_packages_own_example_is_true() -> None:
    failed, attempted = doctest.testmod(coverc)
    assert (failed, attempted) == (0, 3)


def test_every_name_is_listed_and_documented() -> None:
    assert set(coverc.__all__) <= set(dir(coverc))
    assert all(getattr(coverc, name).__doc__ for name in coverc.__all__)
    assert not hasattr(coverc, "absent")


def test_a_new_process_can_unpickle_options(queens: coverc.Model) -> None:
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer), end='')"
    option = pickle.dumps(queens.options[0])
    assert subprocess.check_output([sys.executable, "-c", program], input=option) == b"queen[1,1]"
