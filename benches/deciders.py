"""Decides one DLX matrix with Kissat or CP-SAT on one thread, and prints the result as JSON.

Both get a variable for each option and for each colour that several options give. Only the solve
call is timed, and the process ends itself with SIGALRM if that call passes the cap.
"""

import json
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from structured import Matrix

# A longer at-most-one goes to Kissat as a sequential counter.
LONGEST_PAIRWISE = 40


@dataclass
class Formula:
    """Variable N, counted from 1, is option N."""

    variables: int
    exactly_one: list[list[int]] = field(default_factory=list)
    at_most_one: list[list[int]] = field(default_factory=list)
    implications: list[tuple[int, int]] = field(default_factory=list)

    def fresh(self) -> int:
        self.variables += 1
        return self.variables


# A solve call, which gives the true variables, or None if there is no solution.
Solve = Callable[[], list[int] | None]


def encode(matrix: Matrix) -> Formula:
    formula = Formula(len(matrix.options))
    primary = set(matrix.primary)
    for item, uses in matrix.uses().items():
        givers = defaultdict[str, list[int]](list)
        for option, colour in uses:
            givers[colour].append(option + 1)
        rivals = givers.pop("", [])
        for alike in givers.values():
            rivals.append(formula.fresh() if len(alike) > 1 else alike[0])
            formula.implications += [(option, rivals[-1]) for option in alike if len(alike) > 1]
        (formula.exactly_one if item in primary else formula.at_most_one).append(rivals)
    return formula


def kissat(formula: Formula) -> Solve:
    from pysat.card import CardEnc, EncType
    from pysat.solvers import Kissat404

    clauses = formula.exactly_one + [[-cause, effect] for cause, effect in formula.implications]
    pairs: set[tuple[int, int]] = set()
    for group in formula.exactly_one + formula.at_most_one:
        if len(group) <= LONGEST_PAIRWISE:
            pairs.update(combinations(sorted(group), 2))
        else:
            counter = CardEnc.atmost(group, 1, formula.variables, encoding=EncType.seqcounter)
            formula.variables = counter.nv
            clauses += counter.clauses
    solver = Kissat404(bootstrap_with=clauses + [[-one, -other] for one, other in sorted(pairs)])
    return lambda: [lit for lit in solver.get_model() if lit > 0] if solver.solve() else None


def cp_sat(formula: Formula) -> Solve:
    from ortools.sat.python import cp_model

    problem = cp_model.CpModel()
    variables = {number + 1: problem.new_bool_var("") for number in range(formula.variables)}
    for group in formula.exactly_one:
        problem.add_exactly_one(variables[number] for number in group)
    for group in formula.at_most_one:
        problem.add_at_most_one(variables[number] for number in group)
    for cause, effect in formula.implications:
        problem.add_implication(variables[cause], variables[effect])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1

    def solve() -> list[int] | None:
        if solver.solve(problem) == cp_model.INFEASIBLE:
            return None
        return [at + 1 for at, value in enumerate(solver.response_proto.solution) if value]

    return solve


def main() -> None:
    name, path, cap = sys.argv[1:]
    matrix = Matrix.read(Path(path))
    solve = {"kissat": kissat, "cp-sat": cp_sat}[name](encode(matrix))
    signal.setitimer(signal.ITIMER_REAL, float(cap))
    start = time.process_time()
    true = solve()
    seconds = time.process_time() - start
    signal.setitimer(signal.ITIMER_REAL, 0)
    cover = None if true is None else [n - 1 for n in true if n <= len(matrix.options)]
    print(json.dumps({"cover": cover, "seconds": seconds}))


if __name__ == "__main__":
    main()
