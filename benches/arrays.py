"""Covering arrays in the fewest rows, beside the rows that PICT gave for the same models.

Each model gets `--least rows=1..200` on one thread, and its array is checked here.
"""

import itertools
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from harness import REPOSITORY, duration, heading, parser, require, row, weighed

Settings = dict[str, str]


class Model(TypedDict):
    name: str
    strength: int
    axes: dict[str, list[str]]
    excluded: list[Settings]
    rows: int
    pict: int


def is_excluded(settings: Settings, model: Model) -> bool:
    return any(ban.items() <= settings.items() for ban in model["excluded"])


def missing(jobs: list[Settings], model: Model) -> Iterator[Settings]:
    """The combinations that are required and that no job has."""
    for axes in itertools.combinations(model["axes"], model["strength"]):
        seen = {tuple(job[axis] for axis in axes) for job in jobs}
        for values in itertools.product(*(model["axes"][axis] for axis in axes)):
            wanted = dict(zip(axes, values, strict=True))
            if values not in seen and not is_excluded(wanted, model):
                yield wanted


def check(jobs: list[Settings], model: Model) -> None:
    for job in jobs:
        is_whole = all(job.get(axis) in values for axis, values in model["axes"].items())
        require(is_whole and not is_excluded(job, model), f"{model['name']} has the job {job}")
    lack = next(missing(jobs, model), None)
    require(lack is None, f"{model['name']} lacks {lack}")


def measure(coverc: str, spec: Path, model: Model, timeout: float) -> None:
    command = [coverc, "solve", str(spec), "--least", "rows=1..200", "--threads", "1"]
    command += ["--timeout", str(timeout), "--format", "json", f"-Dstrength={model['strength']}"]
    with tempfile.TemporaryDirectory() as folder:
        for param, value in [("axes", model["axes"]), ("excluded", model["excluded"])]:
            path = Path(folder, f"{param}.json")
            path.write_text(json.dumps(value))
            command.append(f"-D{param}=@{path}")
        result, megabytes = weighed(command)
    require(result.code in (0, 3), f"{model['name']}: {result.stderr}")
    ours = "none"
    if result.code == 0:
        answer = json.loads(result.stdout)
        jobs = [Settings() for _ in range(answer["params"]["rows"])]
        for pick in answer["solutions"][0]["options"]:
            number, axis, value = pick["index"]
            jobs[number - 1][axis] = value
        check(jobs, model)
        ours = f"{len(jobs)}" if "undecided" in answer else f"{len(jobs)}, proved least"
    cost = [duration(result.seconds), f"{megabytes:.0f} MB"]
    row([model["name"], model["strength"], model["pict"], model["rows"], ours, *cost])


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument("data", type=Path, help="the folder with arrays/models.jsonl")
    command_line.add_argument("--only", nargs="+", help="the names of the models to run")
    command_line.add_argument("--timeout", type=float, default=10)
    bundled = REPOSITORY / "specs/covering-array.cover"
    command_line.add_argument("--spec", type=Path, default=bundled)
    args = command_line.parse_args()
    heading("Covering arrays", ["Model", "Strength", "PICT", "Aim", "coverc", "Time", "Memory"])
    for line in (args.data / "arrays/models.jsonl").read_text().splitlines():
        model: Model = json.loads(line)
        if not args.only or model["name"] in args.only:
            measure(args.coverc, args.spec, model, args.timeout)


if __name__ == "__main__":
    main()
