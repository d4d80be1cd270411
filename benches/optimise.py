"""Least-cost covers beside HiGHS and CP-SAT, all on one thread.

coverc's time is its whole process, and a peer's is its solve call alone. `--highs` and `--cp-sat`
name Pythons that have `highspy` and `ortools`.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import generated
from harness import (
    REPOSITORY,
    answers,
    duration,
    fastest,
    geometric_mean,
    heading,
    parser,
    require,
    row,
    run,
    weighed,
)

BENCHES = REPOSITORY / "benches"


def by_peer(args: argparse.Namespace, name: str, spec: list[str], cap: float) -> dict[str, Any]:
    python = args.highs if name == "highs" else args.cp_sat
    with tempfile.NamedTemporaryFile("w") as model:
        model.write(run([args.coverc, "compile", *spec, "--to", "json"]).stdout)
        model.flush()
        result = run([python, BENCHES / "peers.py", name, model.name, str(cap)])
    require(result.code == 0, f"{name} failed: {result.stderr}")
    return dict(json.loads(result.stdout))


def solving(args: argparse.Namespace, spec: list[str], timeout: float) -> list[str]:
    flags = ["--threads", "1", "--format", "json", "--timeout", str(timeout)]
    return [args.coverc, "solve", *spec, *flags]


def prove(args: argparse.Namespace) -> None:
    expected, ratios = answers(args.data), []
    heading("prove", ["Matrix", "Optimum", "HiGHS", "CP-SAT", "coverc", "Ratio"])
    for path in sorted((args.data / "prove").iterdir()):
        optimum, spec = int(expected[f"prove/{path.name}"]), [str(path), "--from", path.suffix[1:]]
        ours = fastest(solving(args, spec, 60))
        answer = json.loads(ours.stdout)
        require((answer["status"], answer["cost"]) == ("optimal", optimum), path.name)
        peers = [by_peer(args, name, spec, 20) for name in ["highs", "cp-sat"]]
        require(all(p["cost"] == optimum for p in peers if p["proved"]), f"a peer on {path.name}")
        ratios.append(min(p["seconds"] if p["proved"] else 20 for p in peers) / ours.seconds)
        times = [duration(p["seconds"]) if p["proved"] else "capped" for p in peers]
        row([path.stem, optimum, *times, duration(ours.seconds), f"{ratios[-1]:.0f}x"])
    row(["geometric mean", "", "", "", "", f"{geometric_mean(ratios):.0f}x"])


def anytime(args: argparse.Namespace) -> None:
    expected = answers(args.data)
    heading("anytime", ["Matrix", "Best known", "Cost after 5 s", "Bound"])
    for path in sorted((args.data / "anytime").iterdir()):
        best, spec = int(expected[f"anytime/{path.name}"]), [str(path), "--from", path.suffix[1:]]
        answer = json.loads(run(solving(args, spec, 5)).stdout)
        require(answer["bound"] <= best, f"the bound of {path.name}")
        row([path.stem, best, answer["cost"], answer["bound"]])


def tangled(folder: Path, seed: int) -> list[str]:
    return generated.test_suite(folder, seed, is_tangled=True)


def specs(args: argparse.Namespace) -> None:
    heading("specs", ["Spec", "Seed", "Timeout", "Cost", "Bound", "Gap", "Memory", "CP-SAT"])
    for title, path, generate, timeouts in [
        ("test selection", BENCHES / "specs/tests.cover", generated.test_suite, [19]),
        ("tangled test selection", BENCHES / "specs/tests.cover", tangled, [19]),
        ("rota", BENCHES / "specs/rota.cover", generated.rota, [1, 10]),
        ("pairwise", REPOSITORY / "specs/pairwise.cover", generated.pairwise, [5]),
    ]:
        for seed in range(1, args.seeds + 1):
            with tempfile.TemporaryDirectory() as folder:
                spec = [str(path), *generate(Path(folder), seed)]
                for timeout in timeouts:
                    result, megabytes = weighed(solving(args, spec, timeout))
                    answer = json.loads(result.stdout)
                    cost, bound = answer.get("cost"), answer.get("bound")
                    gap = f"{100 * (cost - bound) / cost:.2f}%" if cost else ""
                    rival = by_peer(args, "cp-sat", spec, 10)["cost"] if timeout == 10 else ""
                    memory = f"{megabytes:.0f} MB"
                    row([title, seed, f"{timeout} s", cost, bound, gap, memory, rival])


def structure(args: argparse.Namespace) -> None:
    heading("structure", ["Spec", "Seed", "Cost", "Bound", "coverc", "HiGHS", "Its cost"])
    problems: list[tuple[str, str, Callable[[Path, int], list[str]]]] = [
        ("1,000 papers", "reviews", generated.reviews),
        ("30 jobs on 4 shards", "balance", partial(generated.balance, jobs=30, shards=4)),
        ("200 jobs on 8 shards", "balance", partial(generated.balance, jobs=200, shards=8)),
    ]
    for title, name, generate in problems:
        for seed in range(1, args.seeds + 1):
            with tempfile.TemporaryDirectory() as folder:
                spec = [str(BENCHES / f"specs/{name}.cover"), *generate(Path(folder), seed)]
                ours = fastest(solving(args, spec, 10))
                answer = json.loads(ours.stdout)
                rival = by_peer(args, "highs", spec, 60 if name == "reviews" else 10)
                theirs = duration(rival["seconds"]) if rival["proved"] else "capped"
                cells = [answer["cost"], answer["bound"], duration(ours.seconds), theirs]
                row([title, seed, *cells, rival["cost"]])


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument("data", type=Path, help="the folder that holds answers.tsv")
    command_line.add_argument("--highs", default=sys.executable)
    command_line.add_argument("--cp-sat", default=sys.executable)
    command_line.add_argument("--seeds", type=int, default=2)
    command_line.add_argument("--only", choices=["prove", "anytime", "specs", "structure"])
    args = command_line.parse_args()
    for part in [prove, anytime, specs, structure]:
        if args.only in (None, part.__name__):
            part(args)


if __name__ == "__main__":
    main()
