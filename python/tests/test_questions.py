"""Each question that a model answers."""

import json
from fractions import Fraction
from itertools import islice
from pathlib import Path

import pytest

import coverc

QUEENS = coverc.example("queens")
WISHES = """item day
option work[p] for p in ["Ann", "Bob"] { day } cost 1 / 3
penalty len(p) / 2 for p in ["Ann", "Bob"] where not work[p]
goal min cost then max count([work["Bob"]])"""


def test_a_solution_names_its_options() -> None:
    solution = coverc.compile(QUEENS, n=4).solve()
    assert solution is not None
    assert (solution.status, solution.bound, len(solution)) == ("solved", None, 4)
    first = solution.options[0]
    assert (str(first), first.name, first.index) == ("queen[1,2]", "queen", (1, 2))
    assert first.vars == {"r": 1, "c": 2}
    assert first.items == ("row[1]", "col[2]", "up[3]", "down[-1]")
    assert solution.positions == [option.position for option in solution]
    assert solution.render("grid") == ".Q..\n...Q\nQ...\n..Q.\n"
    assert solution.render("xlsx").startswith(b"PK")


def test_costs_are_exact() -> None:
    solution = coverc.compile(WISHES).solve()
    assert solution is not None
    assert (solution.status, solution.cost) == ("optimal", Fraction(11, 6))
    assert solution.bound == solution.cost
    assert [goal.value for goal in solution.goals] == [Fraction(11, 6), 1]
    assert all(type(goal.value) is Fraction for goal in solution.goals)
    (penalty,) = solution.penalties
    assert (penalty.line, penalty.vars, penalty.amount) == (3, {"p": "Ann"}, Fraction(3, 2))


def test_a_count_is_an_int_of_any_size() -> None:
    model = coverc.compile("item a[1..200]\noption o[k, j] for k in 1..200, j in 1..3 { a[k] }")
    assert model.count() == 3**200


def test_a_solution_that_chooses_nothing_is_still_true() -> None:
    solution = coverc.compile("item a at most 1").solve()
    assert solution
    assert solution.records() == []


def test_each_question_says_when_there_is_no_solution() -> None:
    model = coverc.compile(QUEENS, n=3)
    assert (model.solve(), model.clues(), model.count()) == (None, None, 0)
    assert list(model.solutions()) == model.sample(3) == []
    assert model.possible().status == "unsolvable"
    assert "conclusion UNSAT" in str(model.proof())


def test_solutions_are_lazy(endless: coverc.Model) -> None:
    assert len(set(islice(endless.solutions(), 3))) == 3


def test_lists_take_a_limit_and_a_symmetry(queens: coverc.Model) -> None:
    everything = list(queens.solutions())
    assert len(set(everything)) == 92
    assert list(queens.solutions(5)) == everything[:5]
    assert list(queens.solutions(0)) == queens.sample(0) == []
    assert set(queens.solutions(random=True)) == set(everything)
    assert len(list(queens.solutions(distinct=True))) == queens.count(distinct=True) == 12
    assert queens.symmetries() == 8


def test_a_finished_list_stays_finished(queens: coverc.Model) -> None:
    solutions = queens.solutions()
    assert (len(list(solutions)), list(solutions)) == (92, [])


def test_the_seed_fixes_what_is_random(queens: coverc.Model) -> None:
    assert queens.sample(9, seed=1) == queens.sample(9, seed=1, threads=1) != queens.sample(9)
    assert len({queens.solve(random=True, seed=seed) for seed in range(9)}) > 1


@pytest.mark.parametrize("engine", ["auto", "dlx", "learn"])
def test_every_engine_counts_alike(queens: coverc.Model, engine: str) -> None:
    assert queens.count(engine=engine, threads=2, memory=1 << 24) == 92


def test_a_check_is_true_only_if_every_claim_holds() -> None:
    text = "item a\noption only { a }\nexpect solvable\n"
    assert coverc.compile(text).check()
    claims = coverc.compile(text + "expect solutions == 2").check()
    assert not claims
    assert [(claim.text, claim.status) for claim in claims] == [
        ("solvable", "passed"),
        ("solutions == 2", "failed"),
    ]
    assert "is 1" in str(claims[1].failure)


def test_explain_gives_the_reason(queens: coverc.Model) -> None:
    assert (queens.explain(), queens.proof()) == (None, None)
    assert "no option covers friday" in str(coverc.compile("item friday").explain())


def test_possible_and_clues_agree_with_the_list() -> None:
    model = coverc.compile(QUEENS, n=6)
    solutions = [set(solution) for solution in model.solutions()]
    possible = model.possible()
    assert set(possible.sometimes) == set.union(*solutions)
    assert set(possible.never) == set(model.options) - set(possible.sometimes)
    clues = model.clues(seed=3)
    assert clues is not None
    assert clues.is_minimal
    assert [each for each in solutions if each >= set(clues.options)] == [set(clues.solution)]


def test_least_and_greatest_search_a_param(queens: coverc.Model) -> None:
    least = queens.least("n", range(2, 9))
    assert least is not None
    assert (least.value, least.undecided, len(least.solution)) == (4, (), 4)
    assert least.model.eval("n") == 4
    greatest = queens.greatest("n", (n for n in [3, 5, 2]))
    assert greatest is not None
    assert greatest.value == 5
    assert queens.least("n", [2, 3]) is None


def test_a_sweep_keeps_text_as_text() -> None:
    names = ['a"]\\', "b\n\t{1}", "1..3"]
    model = coverc.compile('param s = ""\nitem a\noption o[s] { a }')
    for name in names:
        least = model.least("s", [name])
        assert least is not None
        assert least.value == name


def test_a_start_changes_no_optimum() -> None:
    model = coverc.compile(coverc.example("rota"))
    first = model.solve()
    again = model.solve(start=first)
    assert first is not None
    assert again is not None
    assert again.cost == first.cost


def test_a_model_shows_what_it_holds(queens: coverc.Model) -> None:
    assert (queens.size, queens.goal) == ((46, 64, 256), "any")
    assert (str(queens.items[0]), queens.items[0].max, queens.items[-1].min) == ("row[1]", 1, None)
    assert [(param.name, param.default) for param in queens.spec.params()] == [("n", "8")]
    assert queens.eval("{[n]: (n / 3, none)}") == {(8,): (Fraction(8, 3), None)}
    assert len(json.loads(queens.export("json"))["options"]) == 64
    assert coverc.compile(coverc.example("sudoku")).blank("line").startswith("53..7")


def test_a_plain_matrix_is_known_by_its_ending(queens: coverc.Model, tmp_path: Path) -> None:
    (tmp_path / "queens.dlx").write_text(queens.export("dlx"))
    assert coverc.load(tmp_path / "queens.dlx").count() == 92
    assert coverc.Spec.from_text("1 0\n0 1\n1 1", matrix="matrix").compile().count() == 2


def test_a_spec_takes_what_load_cannot(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(Path(__file__).parent)
    text = "item a\noption o[k] for k in 1..2 { a } cost k"
    assert coverc.Spec.from_text(text, goal="any", mode="repeat").compile().count() == 3
    data = tmp_path / "n.json"
    data.write_text("7")
    text = f"let n = load({json.dumps(str(data))})"
    assert coverc.Spec.from_text(text, allow_read=tmp_path).eval("n") == 7
    with pytest.raises(coverc.Error):
        coverc.Spec.from_text(text).eval("n")
