"""Records for pandas, and drawings for a notebook."""

import io
from fractions import Fraction
from xml.etree import ElementTree

import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter

import coverc

MARKUP = "<script>alert('&')</script>"


def solved(text: str, **params: object) -> coverc.Solution:
    solution = coverc.compile(text, **params).solve()
    assert solution is not None
    return solution


@pytest.mark.parametrize("name", ["queens", "rota", "sudoku"])
def test_records_make_the_same_table_as_the_csv(name: str) -> None:
    solution = solved(coverc.example(name))
    from_csv = pd.read_csv(io.StringIO(solution.render("csv")), keep_default_na=False)
    table = pd.DataFrame(solution.records()).astype(from_csv.dtypes)
    pd.testing.assert_frame_equal(table, from_csv)


def test_records_keep_types_and_every_column() -> None:
    text = """item a, b
    option x[cost] for cost in ["=1+1"] { a } cost 1 / 3
    option y[p] for p in [(1, 2)] { b } cost 2"""
    assert solved(text).records() == [
        {"option": 'x["=1+1"]', "cost": "=1+1", "p": None, "cost_": Fraction(1, 3)},
        {"option": "y[1,2]", "cost": None, "p": (1, 2), "cost_": 2},
    ]


def test_fields_are_the_records() -> None:
    text = """item a[1..2]
    option o[k] for k in 1..2 { a[k] } draw k * 10 at (k, "size") as field"""
    assert solved(text).records() == [{"size": 10}, {"size": 20}]


def test_a_picture_is_drawn_with_text_as_text() -> None:
    solution = solved('param s = ""\nitem a\noption o { a } draw s at (0, 0)', s=MARKUP)
    assert solution._repr_html_() is None
    assert MARKUP in ElementTree.fromstring(str(solution._repr_svg_())).itertext()


def test_a_table_is_drawn_where_there_is_no_picture() -> None:
    solution = solved('param s = ""\nitem a\noption o[p] for p in [s] { a }', s=MARKUP)
    assert solution._repr_svg_() is None
    page = ElementTree.fromstring(str(solution._repr_html_()))
    assert MARKUP in [cell.text for cell in page.iter("td")]


def test_a_long_table_says_what_it_leaves_out() -> None:
    solution = solved("item a[1..250]\noption o[k] for k in 1..250 { a[k] }")
    assert "and 50 more rows" in str(solution._repr_html_())


def test_candidates_and_clues_are_drawn(queens: coverc.Model) -> None:
    for result in queens.possible(), queens.clues():
        assert result is not None
        assert "Q" in ElementTree.fromstring(str(result._repr_svg_())).itertext()


def test_ipython_finds_each_form(queens: coverc.Model) -> None:
    forms = DisplayFormatter().format
    board, plain = queens.solve(), solved("item a\noption o { a }")
    assert set(forms(board)[0]) == {"text/plain", "image/svg+xml"}
    assert set(forms(plain)[0]) == {"text/plain", "text/html"}
    assert forms(board)[0]["text/plain"] == str(board)
    assert repr(plain) == "<Solution solved, options: 1>"


def test_ipython_shows_the_evidence_against_a_claim() -> None:
    claims = coverc.compile("item a\noption x { a }\noption y { a }\nexpect unique").check()
    assert "expect unique" in DisplayFormatter().format(claims)[0]["text/plain"]


def test_a_label_is_not_taken_for_an_option_that_is_not_chosen() -> None:
    solution = solved("item a\noption o { a }")
    assert solution.options[0] in solution
    assert "o" in map(str, solution)
    with pytest.raises(TypeError, match="label"):
        assert "o" in solution
