"""Exceptions and warnings."""

import pickle
from pathlib import Path
from typing import Any

import pytest

import coverc


def test_an_error_carries_its_diagnostic(tmp_path: Path) -> None:
    path = tmp_path / "bad.cover"
    path.write_text("let digits = 1..9\nitem row[digts]\nitem col[other]\n")
    with pytest.raises(coverc.Error) as raised:
        coverc.load(path)
    for error in raised.value, pickle.loads(pickle.dumps(raised.value)):
        assert (error.code, error.file) == ("unknown-name", str(path))
        assert (error.line, error.column, error.diagnostic.labels[0].end_column) == (2, 10, 15)
        assert "digits" in str(error.help)
        assert [other.labels[0].line for other in error.diagnostic.related] == [3]
        assert "item row[digts]" in str(error)
        assert "`other`" in str(error)


def test_an_unknown_param_gets_a_suggestion() -> None:
    with pytest.raises(coverc.Error, match="did you mean `size`") as raised:
        coverc.compile("param size = 1", sise=2)
    assert raised.value.code == "unknown-param"


def test_help_names_keywords_and_not_flags(queens: coverc.Model) -> None:
    with pytest.raises(coverc.Stopped, match=r"with `timeout=\.\.\.`"):
        queens.count(timeout=0)
    with pytest.raises(coverc.Error) as raised:
        coverc.compile("item a\noption o { a } cost 2").export("cnf")
    assert '`goal="any"`' in str(raised.value.help)


def test_a_missing_file_is_named(tmp_path: Path) -> None:
    with pytest.raises(coverc.Error, match=r"absent\.cover") as raised:
        coverc.load(tmp_path / "absent.cover")
    assert raised.value.line is None


def test_text_and_paths_are_not_confused() -> None:
    with pytest.raises(ValueError, match="use `compile`"):
        coverc.load("item a\nitem b")
    with pytest.raises(ValueError, match="use `load`"):
        coverc.compile("specs/queens.cover")
    with pytest.raises(TypeError, match="use `load`"):
        coverc.compile(Path("a.cover"))


def test_no_entry_of_a_map_is_lost() -> None:
    with pytest.raises(ValueError, match="two keys"):
        coverc.Spec.from_text("").eval("{true: 1, 1: 2}")


def test_a_warning_is_issued_at_the_callers_line() -> None:
    with pytest.warns(coverc.SpecWarning) as issued:
        model = coverc.compile("item a\nsecondary item b\noption o { a }\noption p { b }")
    assert {warning.filename for warning in issued} == {__file__}
    copies = [pickle.loads(pickle.dumps(warning.message)) for warning in issued]
    assert tuple(copy.diagnostic for copy in copies) == model.warnings


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"timeout": -1}, ValueError, "timeout"),
        ({"timeout": float("nan")}, ValueError, "timeout"),
        ({"timeout": "10s"}, TypeError, "timeout"),
        ({"threads": 0}, ValueError, "threads"),
        ({"seed": 1.5}, TypeError, "seed"),
        ({"engine": "fast"}, ValueError, "'auto', 'dlx', 'learn'"),
        ({"timeuot": 1}, TypeError, "timeuot"),
    ],
)
def test_a_bad_setting_is_named(
    queens: coverc.Model, settings: Any, kind: type, message: str
) -> None:
    with pytest.raises(kind, match=message):
        queens.solutions(**settings)
