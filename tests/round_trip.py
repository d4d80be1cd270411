"""Gives exported LP files to HiGHS and CNF files to a SAT solver, and compares their answers.

Usage: round_trip.py PATH-TO-COVERC. Needs `highspy` and `python-sat`.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import highspy
from pysat.formula import CNF
from pysat.solvers import Solver

SPECS = Path(__file__).resolve().parent.parent / "specs"


def coverc(spec: str, *args: str) -> str:
    result = subprocess.run(
        [sys.argv[1], *args, "-"], input=spec, check=False, capture_output=True, text=True
    )
    assert result.returncode in (0, 1), result.stderr + spec
    return result.stdout


def random_spec(rng: random.Random) -> str:
    bounds = ["", "at least 1", "at most 1", "exactly 2", "at least 1.5 at most 3", "at least 2"]
    lines = [f"item p[{item}] {rng.choice(bounds)}" for item in range(3)]
    lines.append("secondary item s[0..1]")
    for option in range(rng.randint(5, 15)):
        weights = ["", "", "", "* 2", "* 0.5", "* 1 / 3"]
        entries = [f"p[{item}] {rng.choice(weights)}" for item in range(3) if rng.random() < 0.4]
        colours = ["", "= 1", "= 1", "= 2"]
        entries += [f"s[{item}] {rng.choice(colours)}" for item in range(2) if rng.random() < 0.3]
        lines.append(
            f"option o[{option}] {{ {', '.join(entries)} }} cost {rng.randint(-5, 20) / 4}"
        )
    lines += [f"{verb} o[{rng.randrange(5)}]" for verb in ["given", "forbid"] if rng.random() < 0.3]
    return "\n".join(lines)


def check_lp(spec: str, goal: str) -> None:
    expected = json.loads(coverc(spec, "solve", "--goal", goal, "--format", "json")).get("cost")
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("mip_rel_gap", 0.0)
    with tempfile.NamedTemporaryFile("w", suffix=".lp") as file:
        file.write(coverc(spec, "compile", "--goal", goal, "--to", "lp"))
        file.flush()
        assert solver.readModel(file.name) == highspy.HighsStatus.kOk, spec
    solver.run()
    if expected is None:
        assert solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible, spec
    else:
        assert abs(solver.getObjectiveValue() - expected) < 1e-4, spec


def check_cnf(spec: str) -> None:
    options = json.loads(coverc(spec, "compile", "--to", "json"))["options"]
    names = [(option["name"], option["index"]) for option in options]
    answer = json.loads(coverc(spec, "solve", "--all", "--goal", "any", "--format", "json"))
    expected = [
        [1 + names.index((option["name"], option["index"])) for option in solution["options"]]
        for solution in answer["solutions"]
    ]
    formula = CNF(from_string=coverc(spec, "compile", "--goal", "any", "--to", "cnf"))
    with Solver(name="glucose4") as solver:
        solver.append_formula(formula.clauses)
        solver.add_clause([len(names), -len(names)])
        found = [[v for v in model if 0 < v <= len(names)] for model in solver.enum_models()]
    assert sorted(found) == sorted(expected), spec


def main() -> None:
    rng = random.Random(1)
    bundled = [(SPECS / f"{name}.cover").read_text() for name in ["rota", "queens", "word-square"]]
    specs = bundled + [random_spec(rng) for _ in range(60)]
    for spec in specs:
        check_lp(spec, "min")
        check_lp(spec, "max")
        check_cnf(spec)
    print(f"{len(specs)} specs agree with HiGHS and with a SAT solver")


if __name__ == "__main__":
    main()
