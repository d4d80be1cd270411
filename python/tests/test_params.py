"""Python's values as params."""

import enum
import io
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import coverc


class Shift(str, enum.Enum):
    EARLY = "early"


def as_seen(value: object, default: str = "none") -> Any:
    return coverc.Spec.from_text(f"param x = {default}").with_params(x=value).eval("x")


@pytest.mark.parametrize(
    ("value", "seen"),
    [
        (None, None),
        (True, True),
        (-(10**60), -(10**60)),
        (0.1, Fraction(1, 10)),
        (1e22, 10**22),
        (Fraction(1, 3), Fraction(1, 3)),
        (Decimal("2.50"), Fraction(5, 2)),
        ("1 + 1", "1 + 1"),
        ("@secrets.txt", "@secrets.txt"),
        (Shift.EARLY, "early"),
        (date(2027, 3, 4), "2027-03-04"),
        (datetime(2027, 3, 4), "2027-03-04"),
        (datetime(2027, 3, 4, 9, 30, tzinfo=timezone.utc), "2027-03-04 09:30"),
        (time(9, 30, 5), "09:30:05"),
        (timedelta(hours=36), "36:00"),
        (timedelta(seconds=-90), "-00:01:30"),
        ([1, (2, "b")], [1, (2, "b")]),
        ({"b", "c", "a"}, ["a", "b", "c"]),
        (range(1, 7, 2), [1, 3, 5]),
        ({(1, 2): {date(2027, 3, 4): 0.5}}, {(1, 2): {"2027-03-04": Fraction(1, 2)}}),
        ({"b": 1, "a": 2}.keys(), ["b", "a"]),
        (np.uint64(2**63), 2**63),
        (np.bool_(True), True),
        (np.float64(0.1), Fraction(1, 10)),
        (np.array([[0.1]], dtype="float32"), [[Fraction(1, 10)]]),
        (np.array(0.5, dtype="float16"), Fraction(1, 2)),
        (np.array(["2027-03-04"], dtype="datetime64[ns]"), ["2027-03-04"]),
        (np.timedelta64(90, "m"), "01:30"),
        (np.array(["a", "b"]), ["a", "b"]),
        (pd.Series([3, 4], index=[7, 9]), [3, 4]),
        (pd.Series({"Ann": 7.5}), {"Ann": Fraction(15, 2)}),
        (pd.date_range("2027-03-04", periods=2), ["2027-03-04", "2027-03-05"]),
        (pd.DataFrame(np.eye(2)), [[1, 0], [0, 1]]),
        (pd.read_csv(io.StringIO("5,6"), header=None), [[5, 6]]),
        (pd.DataFrame([[5, 6]], index=["Ann"]), [["Ann", 5, 6]]),
        (pd.DataFrame({2026: [5], 2027: [6]}), [{2026: 5, 2027: 6}]),
        (pd.DataFrame({"p": [5], "n": [6]}).set_index(["p", "n"], drop=False), [{"p": 5, "n": 6}]),
        (pd.DataFrame({"n": [1], "x": [0.5]}), [{"n": 1, "x": Fraction(1, 2)}]),
        (pd.DataFrame({"p": ["Ann"], "n": [1]}).set_index("p"), [{"p": "Ann", "n": 1}]),
        (pd.DataFrame({"d": pd.to_datetime(["2027-03-04"])}), [{"d": "2027-03-04"}]),
    ],
    ids=repr,
)
def test_a_value_arrives_as_the_language_has_it(value: object, seen: object) -> None:
    assert repr(as_seen(value)) == repr(seen)


def test_a_date_is_a_days_number_where_the_default_is() -> None:
    day = coverc.Spec.from_text("").eval('date("2027-03-04")')
    assert as_seen(date(2027, 3, 4), 'date("2020-01-01")') == day
    assert as_seen([date(2027, 3, 4)], '[date("2020-01-01")]') == [day]
    assert as_seen(date(2027, 3, 4), '"2020-01-01"') == "2027-03-04"


def test_a_rota_takes_dates_and_tables() -> None:
    leave = pd.DataFrame({"name": ["Ada"], "from": [date(2027, 3, 2)], "to": [date(2027, 3, 3)]})
    model = coverc.compile(coverc.example("ward-rota"), last=date(2027, 3, 3), leave=leave)
    solution = model.solve()
    assert solution is not None
    shifts = pd.DataFrame(solution.records())
    assert sorted(set(shifts.day)) == ["2027-03-01", "2027-03-02", "2027-03-03"]
    assert set(shifts[shifts.name == "Ada"].day) <= {"2027-03-01"}


def test_a_grid_may_be_an_array() -> None:
    puzzle = np.array([[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [0, 0, 0, 0]])
    solution = coverc.compile(coverc.example("sudoku"), puzzle=puzzle).solve()
    assert solution is not None
    assert solution.render("line") == "1234341221434321\n"


def test_a_path_is_a_data_file(tmp_path: Path) -> None:
    table = tmp_path / "staff.csv"
    table.write_bytes("name;hours\r\nZoë;7,5\r\n".encode("cp1252"))
    model = coverc.compile("param staff = []\nitem a[p.name] for p in staff", staff=table)
    assert model.eval("staff") == [{"name": "Zoë", "hours": "7,5"}]
    assert "1252" in model.notes[0]


def test_a_param_may_have_any_name(tmp_path: Path) -> None:
    names = ["path", "text", "self", "timeout"]
    text = "".join(f"param {name} = 0\n" for name in names) + f"item a[{', '.join(names)}]"
    (tmp_path / "spec.cover").write_text(text)
    params = dict.fromkeys(names, 1)
    for model in coverc.compile(text, **params), coverc.load(tmp_path / "spec.cover", **params):
        assert model.items[0].index == (1, 1, 1, 1)


def test_a_value_is_copied_and_may_be_replaced() -> None:
    sizes = [1]
    spec = coverc.Spec.from_text("param x = 0\nparam y = 0").with_params(x=sizes, y=1)
    sizes.append(2)
    assert spec.with_params(y=2).eval("(x, y)") == ([1], 2)


def nested(depth: int) -> list[Any]:
    return [nested(depth - 1)] if depth else []


def circular() -> list[Any]:
    value: list[Any] = [1]
    value.append({"again": value})
    return value


@pytest.mark.parametrize(
    ("value", "kind", "message"),
    [
        (object(), TypeError, "param x is of type object"),
        ([1, {"k": 2j}], TypeError, r"param x\[1\]\['k'\] is of type complex"),
        (np.clongdouble(1), TypeError, "complex"),
        (b"bytes", TypeError, "decode it"),
        ([Path("a.csv")], TypeError, "only a whole param"),
        ({frozenset(): 1}, TypeError, "use a tuple"),
        (float("nan"), ValueError, "is NaN"),
        (Decimal("sNaN"), ValueError, "is NaN"),
        (float("inf"), ValueError, "finite"),
        (Decimal("1e999999999"), ValueError, "finite"),
        (pd.DataFrame({"away": ["mon", np.nan]}), ValueError, r"x\[1\]\['away'\].*fillna"),
        (pd.Series([pd.NaT]), ValueError, "is NaT"),
        (np.datetime64("NaT", "s"), ValueError, "is NaT"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), ValueError, "'a' twice"),
        ({date(2027, 3, 4): 1, "2027-03-04": 2}, ValueError, "twice"),
        (circular(), ValueError, r"x\[1\]\['again'\] contains itself"),
        (nested(150), ValueError, "nested"),
        (range(10**30), ValueError, "too many values"),
    ],
)
def test_a_value_that_no_spec_can_hold_is_refused(value: object, kind: type, message: str) -> None:
    with pytest.raises(kind, match=message):
        as_seen(value)


def test_the_advice_on_empty_cells_works_for_every_kind_of_column() -> None:
    frame = pd.read_csv(io.StringIO("name,hours,day\n,,\nBo,2,2027-03-04"), parse_dates=["day"])
    with pytest.raises(ValueError, match=r'frame\.astype\(object\)\.fillna\(""\)'):
        as_seen(frame)
    assert as_seen(frame.astype(object).fillna("")) == [
        {"name": "", "hours": "", "day": ""},
        {"name": "Bo", "hours": 2, "day": "2027-03-04"},
    ]
