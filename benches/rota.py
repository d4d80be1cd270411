"""The nurse rostering benchmark and its variants, beside CP-SAT, all on one thread.

coverc's time is its whole process, and CP-SAT's is its solve call alone, on the matrix that coverc
compiles. `--cp-sat` names a Python that has `ortools`.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import REPOSITORY, answers, duration, heading, parser, require, row, run, weighed
from optimise import by_peer, solving

SPECS = REPOSITORY / "benches/specs"
INSTANCES = range(1, 13)
# CP-SAT gets 10 s on each, so the variants keep to a few.
FLOORS = [2, 5, 7, 11]
FAIR = [2, 3, 5, 7]
REPLANNED = 8
LONG = 10
SHORT = 2
# More than any second goal comes to.
PARTS = 100_000


def spec(args: argparse.Namespace, instance: int, variant: str = "", goal: str = "") -> list[str]:
    path = SPECS / "nurses.cover"
    if variant:
        text = path.read_text() + (SPECS / f"nurses/{variant}.part").read_text()
        path = args.scratch / f"{variant}.cover"
        path.write_text(text + goal)
    return [str(path), "-D", f"text=@{args.data}/rota/Instance{instance}.txt"]


def solved(args: argparse.Namespace, model: list[str], timeout: float) -> dict[str, Any]:
    result = run(solving(args, model, timeout))
    require(result.stdout != "", result.stderr)
    return {**json.loads(result.stdout), "seconds": result.seconds}


def rival(args: argparse.Namespace, model: list[str], scale: int | None = None) -> str:
    """CP-SAT's result. Two ranked goals are one cost to it, which `scale` makes whole."""
    if args.no_cp_sat:
        return ""
    answer = by_peer(args, "cp-sat", model, LONG)
    if answer["cost"] is None:
        return "none"
    cost = round(answer["cost"] * (scale or 1))
    value = f"{cost // PARTS} then {cost % PARTS}" if scale else str(cost)
    return value + (", proved" if answer["proved"] else "")


def goals(answer: dict[str, Any]) -> str:
    if not answer.get("solutions"):
        return "no solution" if answer["status"] == "unsolvable" else "none"
    return " then ".join(str(goal["value"]) for goal in answer["goals"])


def outcome(answer: dict[str, Any]) -> str:
    proof = f", proved in {duration(answer['seconds'])}" if answer["status"] == "optimal" else ""
    return goals(answer) + proof


def excess(answer: dict[str, Any], optimum: int) -> str:
    if not answer.get("solutions"):
        return "none"
    require(answer["bound"] <= optimum <= answer["cost"], f"{answer['cost']} for {optimum}")
    return outcome(answer) + f" (+{100 * (answer['cost'] / optimum - 1):.2f}%)"


def plain(args: argparse.Namespace) -> None:
    columns = ["Instance", "Optimum", "2 s", "2 s, day by day", "10 s", "Bound", "Memory", "CP-SAT"]
    heading("plain", columns)
    for instance in INSTANCES:
        optimum = int(answers(args.data)[f"rota/Instance{instance}.txt"])
        model = spec(args, instance)
        short = [solved(args, [*model, *order], SHORT) for order in [[], ["-D", "by_day=true"]]]
        result, megabytes = weighed(solving(args, model, LONG))
        long = {**json.loads(result.stdout), "seconds": result.seconds}
        costs = [excess(answer, optimum) for answer in [*short, long]]
        row([instance, optimum, *costs, long["bound"], f"{megabytes:.0f} MB", rival(args, model)])


def floors(args: argparse.Namespace) -> None:
    heading("floors", ["Instance", "People spared", "coverc", "CP-SAT"])
    for instance in FLOORS:
        # These instances are short of staff, so the floors come down until they can be met.
        for spared in range(4):
            model = [*spec(args, instance, "floors"), "-D", f"spared={spared}"]
            answer = solved(args, model, LONG)
            if answer["status"] != "unsolvable":
                row([instance, spared, outcome(answer), rival(args, model)])
                break


def fair(args: argparse.Namespace) -> None:
    heading("fair", ["Instance", "coverc", "CP-SAT"])
    for instance in FAIR:
        ours = solved(args, spec(args, instance, "fair", "goal min cost then min heaviest"), LONG)
        weighted = spec(args, instance, "fair", f"penalty heaviest / {PARTS}")
        row([instance, outcome(ours), rival(args, weighted, scale=PARTS)])


def replan(args: argparse.Namespace) -> None:
    heading("replan", ["Sick", "Day", "coverc in 2 s: changes then cost", "CP-SAT"])
    first = solved(args, spec(args, REPLANNED), LONG)
    shifts = [option["index"] for option in first["solutions"][0]["options"]]
    start = args.scratch / "start.json"
    start.write_text(json.dumps({key: first[key] for key in first if key != "seconds"}))
    for nurse, day, _ in shifts[5 :: len(shifts) // 3]:
        values = [f"before={json.dumps(shifts)}", f"sick={nurse}", f"sick_day={day}"]
        flags = [f"-D{value}" for value in values]
        ranked = spec(args, REPLANNED, "replan", "goal min changes then min cost")
        answer = solved(args, [*ranked, *flags, "--start", str(start)], SHORT)
        weighted = spec(args, REPLANNED, "replan", f"penalty changes * {PARTS}")
        row([nurse, day, outcome(answer), rival(args, [*weighted, *flags], scale=1)])


def main() -> None:
    parts = [plain, floors, fair, replan]
    command_line = parser(__doc__)
    command_line.add_argument("data", type=Path, help="the folder that holds answers.tsv")
    command_line.add_argument("--cp-sat", default=sys.executable)
    command_line.add_argument("--no-cp-sat", action="store_true", help="leave CP-SAT out")
    command_line.add_argument("--only", choices=[part.__name__ for part in parts])
    args = command_line.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        args.scratch = Path(scratch)
        for part in parts:
            if args.only in (None, part.__name__):
                part(args)


if __name__ == "__main__":
    main()
