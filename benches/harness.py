"""What every benchmark needs: finding programs, timing whole processes, printing tables."""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Run:
    seconds: float
    code: int
    stdout: str
    stderr: str
    capped: bool


def parser(description: str | None) -> argparse.ArgumentParser:
    """A command line with the `--coverc` flag that all benchmarks share."""
    result = argparse.ArgumentParser(description=description)
    result.add_argument("--coverc", default=str(REPOSITORY / "target/release/coverc"))
    return result


def peer(name: str) -> str:
    return shutil.which(name) or sys.exit(f"`{name}` is not on PATH")


def run(command: Sequence[str | Path], stdin: Path | None = None, cap: float = 600) -> Run:
    """Times one whole process by the wall clock, and kills it after `cap` seconds."""
    with (
        open(stdin or os.devnull, "rb") as source,
        tempfile.TemporaryFile("w+", errors="replace") as out,
        tempfile.TemporaryFile("w+", errors="replace") as err,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=out, stderr=err)
        killer = threading.Timer(cap, process.kill)
        killer.start()
        code = process.wait()
        seconds = time.perf_counter() - start
        killer.cancel()
        out.seek(0)
        err.seek(0)
        return Run(seconds, code, out.read(), err.read(), seconds >= cap)


def weighed(command: Sequence[str | Path]) -> tuple[Run, float]:
    """A run and its peak megabytes, by GNU time: a direct child's peak would include Python's."""
    result = run([peer("time"), "--format", "%M", *command])
    return result, int(result.stderr.split()[-1]) / 1024


def fastest(
    command: Sequence[str | Path], stdin: Path | None = None, cap: float = 600, patience: float = 3
) -> Run:
    """The quickest of five runs, or of as many as it takes to pass `patience` seconds."""
    runs = [run(command, stdin, cap)]
    while len(runs) < 5 and sum(each.seconds for each in runs) < patience:
        runs.append(run(command, stdin, cap))
    return min(runs, key=lambda each: each.seconds)


def answers(data: Path) -> dict[str, str]:
    """The answer for each file named in `answers.tsv`, by its path below `data`."""
    with open(data / "answers.tsv", newline="") as table:
        return {row["file"]: row["answer"] for row in csv.DictReader(table, delimiter="\t")}


def require(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"wrong answer: {complaint}")


def geometric_mean(ratios: Iterable[float]) -> float:
    return statistics.geometric_mean(ratios)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def heading(title: str, columns: Sequence[str]) -> None:
    print(f"\n## {title}\n")
    row(columns)
    row(["---"] * len(columns))


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
