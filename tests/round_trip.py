"""Gives exported LP, OPB and CNF files to other solvers, and compares their answers.

Usage: round_trip.py PATH-TO-COVERC. Needs `highspy`, `python-sat`, `glpsol` and `cbc`.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from fractions import Fraction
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


def rules_spec(rng: random.Random) -> str:
    """Rules that need helpers, and penalties with a constant part."""
    rules = [
        "require o[{0}] or not (o[{1}] and o[{2}])",
        "require any(o[[{0}, {1}]]) == o[{2}]",
        "require count(o[_]) != {0} where o[{1}]",
        "require sum(k + 1 for k in 0..7 where o[k]) <= 12 + {0}",
        "penalty 1.5 * abs(count(o[_]) - {0})",
        "penalty 2 where not o[{1}]",
        "penalty 0.25 - max(count(o[0..{0}]), count(o[{1}..7]))",
    ]
    lines = ["item p[0..1] at most 2", "option o[k] for k in 0..5 { p[k % 2] } cost k - 2"]
    lines.append("option o[k] for k in 6..7 cost 1")
    lines += [rule.format(*rng.sample(range(8), 3)) for rule in rng.sample(rules, 4)]
    return "\n".join(lines)


def fine_weights_spec(rng: random.Random) -> str:
    """Totals that some choice of options meets or misses by the last of 15 digits."""
    weights = [rng.randrange(10**13, 10**15) for _ in range(8)]
    total = sum(rng.sample(weights, 3))
    near = f"{total + rng.randint(-1, 1)} / 100000000000000"
    bounds = rng.choice(
        ["at least {0}", "at most {0}", "exactly {0}", "at least {0} at most {0} + 1"]
    )
    lines = [f"item hours {bounds.format(near)}"]
    for option, weight in enumerate(weights):
        cost = weight // 10**12
        lines.append(f"option o[{option}] {{ hours * {weight} / 100000000000000 }} cost {cost}")
    return "\n".join(lines)


def highs(model: Path) -> float | None:
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("mip_rel_gap", 0.0)
    assert solver.readModel(str(model)) == highspy.HighsStatus.kOk
    solver.run()
    if solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        return None
    return float(solver.getObjectiveValue())


def glpk(model: Path) -> float | None:
    answer = model.with_suffix(".glpk")
    subprocess.run(["glpsol", "--lp", model, "-w", answer], check=True, capture_output=True)
    found = re.search(r"^s mip \d+ \d+ o (\S+)", answer.read_text(), re.MULTILINE)
    return float(found[1]) if found else None


def cbc(model: Path) -> float | None:
    # The preprocessing of CBC 2.10 loses the optimum of some small models with ordinary weights.
    command: list[str | Path] = ["cbc", model, "preprocess", "off", "solve"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    found = re.search(r"^Objective value: +(\S+)", output, re.MULTILINE)
    return float(found[1]) if found else None


def opb_as_lp(text: str) -> str:
    """The same model for HiGHS, with its objective in the spec's units."""
    unit = re.search(r"^\* a cover costs (\S+) times", text, re.MULTILINE)
    assert unit is not None
    objective, *rows = [line.removesuffix(";") for line in text.splitlines() if line[0] != "*"]
    variables = [f"x{n + 1}" for n in range(int(text.split()[2]))]
    assert len(rows) == int(text.split()[4])
    scale = Fraction(unit[1])
    costs = dict.fromkeys(variables, 0.0)
    for cost, variable in re.findall(r"(\S+) (x\d+)", objective):
        costs[variable] = float(int(cost) * scale)
    objective = " ".join(f"{cost:+} {variable}" for variable, cost in costs.items())
    sense = "Minimize" if scale > 0 else "Maximize"
    return "\n".join([sense, objective, "Subject To", *rows, "Binary", *variables, "End"])


def check_optimum(spec: str, goal: str, to: str) -> None:
    expected = json.loads(coverc(spec, "solve", "--goal", goal, "--format", "json")).get("cost")
    text = coverc(spec, "compile", "--goal", goal, "--to", to)
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.lp"
        model.write_text(text if to == "lp" else opb_as_lp(text))
        for solve in [highs, glpk, cbc] if to == "lp" else [highs]:
            found = solve(model)
            agrees = expected is None if found is None else abs(found - expected) < 1e-4
            assert agrees, f"{solve.__name__} finds {found} in {to}, not {expected}:\n{spec}"


def check_cnf(spec: str) -> None:
    options = json.loads(coverc(spec, "compile", "--to", "json"))["options"]
    names = [(option["name"], option["index"]) for option in options if "helper" not in option]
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
    fine = [fine_weights_spec(rng) for _ in range(30)]
    for spec in specs + fine:
        check_cnf(spec)
        for goal in ["min", "max"]:
            check_optimum(spec, goal, "lp")
            # OPB is exact, so the solver that stands in for its readers must be spared fine weights.
            if spec not in fine:
                check_optimum(spec, goal, "opb")
    with_rules = [rules_spec(rng) for _ in range(30)]
    for spec in with_rules:
        check_cnf(spec)
        check_optimum(spec, "min", "lp")
        check_optimum(spec, "min", "opb")
    print(f"{len(specs + fine + with_rules)} specs agree with HiGHS, GLPK, CBC and a SAT solver")


if __name__ == "__main__":
    main()
