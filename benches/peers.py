"""Solves one LP-like model with HiGHS or CP-SAT on one thread, and prints the result as JSON.

The model is what `coverc compile --to json` writes, without colours. Each solver runs in its own
process, since their Python packages cannot share one.
"""

import json
import sys
import time
from dataclasses import dataclass
from fractions import Fraction
from math import lcm


@dataclass
class Row:
    least: int
    most: int | None
    terms: list[tuple[int, int]]


@dataclass
class Model:
    costs: list[int]
    unit: int
    fixed: dict[int, int]
    rows: list[Row]


def read(path: str) -> Model:
    with open(path) as file:
        data = json.load(file, parse_float=Fraction)
    uses: list[list[tuple[int, Fraction]]] = [[] for _ in data["items"]]
    for number, option in enumerate(data["options"]):
        for entry in option["entries"]:
            uses[entry["item"]].append((number, entry.get("weight", 1)))
    rows = []
    for item, terms in zip(data["items"], uses, strict=True):
        least, most = item.get("min", 0), item.get("max", 1)
        scale = lcm(*(value.denominator for value in [least, most or 0, *(w for _, w in terms)]))
        scaled = [(option, int(weight * scale)) for option, weight in terms]
        rows.append(Row(int(least * scale), None if most is None else int(most * scale), scaled))
    sign = -1 if data["goal"] == "max cost" else 1
    unit = sign * lcm(*(option["cost"].denominator for option in data["options"]))
    options = list(enumerate(data["options"]))
    fixed = {n: int(o["given"]) for n, o in options if o["given"] or o["forbidden"]}
    return Model([int(option["cost"] * unit) for _, option in options], unit, fixed, rows)


def highs(model: Model, cap: float) -> tuple[float | None, bool, float]:
    import highspy

    solver = highspy.Highs()
    settings = {"output_flag": False, "threads": 1, "time_limit": cap, "mip_rel_gap": 0.0}
    for name, value in settings.items():
        solver.setOptionValue(name, value)
    for number, cost in enumerate(model.costs):
        solver.addCol(cost, model.fixed.get(number, 0), model.fixed.get(number, 1), 0, [], [])
        solver.changeColIntegrality(number, highspy.HighsVarType.kInteger)
    for row in model.rows:
        most = highspy.kHighsInf if row.most is None else row.most
        options, weights = [o for o, _ in row.terms], [float(w) for _, w in row.terms]
        solver.addRow(row.least, most, len(options), options, weights)
    start = time.perf_counter()
    solver.run()
    seconds = time.perf_counter() - start
    is_proved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    best = solver.getObjectiveValue()
    return (round(best) if best < highspy.kHighsInf else None), is_proved, seconds


def cp_sat(model: Model, cap: float) -> tuple[float | None, bool, float]:
    from ortools.sat.python import cp_model

    problem = cp_model.CpModel()
    chosen = [problem.new_bool_var("") for _ in model.costs]
    for number, value in model.fixed.items():
        problem.add(chosen[number] == value)
    for row in model.rows:
        options, weights = [chosen[o] for o, _ in row.terms], [w for _, w in row.terms]
        most = sum(weights) if row.most is None else row.most
        total = cp_model.LinearExpr.weighted_sum(options, weights)
        problem.add_linear_constraint(total, row.least, most)
    problem.minimize(cp_model.LinearExpr.weighted_sum(chosen, model.costs))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.max_time_in_seconds = cap
    start = time.perf_counter()
    status = solver.solve(problem)
    seconds = time.perf_counter() - start
    has_cover = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    cost = round(solver.objective_value) if has_cover else None
    return cost, status == cp_model.OPTIMAL, seconds


def main() -> None:
    name, path, cap = sys.argv[1:]
    model = read(path)
    cost, is_proved, seconds = {"highs": highs, "cp-sat": cp_sat}[name](model, float(cap))
    cost = None if cost is None else cost / model.unit
    print(json.dumps({"cost": cost, "proved": is_proved, "seconds": seconds}))


if __name__ == "__main__":
    main()
