"""Seeded data for the specs in benches/specs."""

import json
import random
from pathlib import Path


def test_suite(folder: Path, seed: int, is_tangled: bool = False) -> list[str]:
    """20,000 tests, each of which calls into its own module and that module's imports.

    A test runs all of the function that it is about. Of any other it runs the first lines, and
    goes on into each deeper branch with a falling chance. In a tangled suite it takes each branch
    by a toss of its own, and no line is rare, which leaves the relaxation far from any cover.
    """
    rng = random.Random(seed)
    tests, modules, functions, length = 20_000, 400, 50, 10
    imports = [[rng.randrange(m + 1) for _ in range(4)] for m in range(modules)]
    hits: list[list[list[str]]] = [[[] for _ in range(functions * length)] for _ in range(modules)]
    durations = ["test,seconds"]
    for test in range(tests):
        name, home = f"tests/test_m{test % modules}.py::test_{test}", test % modules
        subject = (home, test // modules if is_tangled else rng.randrange(functions))
        calls = {subject}
        for _ in range(int(rng.lognormvariate(3.55 if is_tangled else 4.15, 0.6))):
            module = home if rng.random() < 0.6 else rng.choice(imports[home])
            calls.add((module, int(functions * rng.random() ** (1.3 if is_tangled else 2))))
        for module, function in sorted(calls):
            is_subject = (module, function) == subject
            depth = length if is_subject else 4 + int(rng.expovariate(0.6))
            taken = [pair < 2 or rng.random() < 0.9 - 0.1 * pair for pair in range(5)]
            for line in range(length):
                if (is_subject or taken[line // 2]) if is_tangled else line < depth:
                    hits[module][function * length + line].append(name)
        durations.append(f"{name},{0.01 + len(calls) * rng.lognormvariate(-4, 0.8):.3f}")
    files = {
        f"src/m{module}.py": {"contexts": {str(n + 1): by for n, by in enumerate(lines) if by}}
        for module, lines in enumerate(hits)
    }
    (folder / "report.json").write_text(json.dumps({"files": files}))
    (folder / "durations.csv").write_text("\n".join(durations) + "\n")
    return ["-D", f"report=@{folder}/report.json", "-D", f"durations=@{folder}/durations.csv"]


def rota(folder: Path, seed: int) -> list[str]:
    """Forty people, a third of them part time, and shifts that need about 85% of their hours."""
    rng = random.Random(seed)
    staff = ["name,skills,rate,least,most,leave"]
    for person in range(40):
        skills = ["senior"] * (person % 3 == 0) + ["aid"] * (rng.random() < 0.4)
        rate = rng.uniform(18, 26) + 8 * ("senior" in skills) + 1.5 * ("aid" in skills)
        least, most = (60, 100) if rng.random() < 0.33 else (100, 168)
        start = rng.randrange(28)
        leave = set(range(start, min(28, start + rng.choice([0, 2, 3, 7])))) | {rng.randrange(28)}
        days = " ".join(map(str, sorted(leave)))
        staff.append(f"P{person},{' '.join(skills)},{rate:.2f},{least},{most},{days}")
    demand = ["day,shift,people"]
    for day in range(28):
        for shift, people in [("early", 9), ("late", 8), ("night", 5)]:
            demand.append(f"{day},{shift},{people - (day % 7 >= 5) - (rng.random() < 0.2)}")
    (folder / "staff.csv").write_text("\n".join(staff) + "\n")
    (folder / "demand.csv").write_text("\n".join(demand) + "\n")
    return ["-D", f"staff=@{folder}/staff.csv", "-D", f"demand=@{folder}/demand.csv"]


def pairwise(folder: Path, seed: int) -> list[str]:
    """Six settings with three values each, in an order that the seed picks."""
    rng = random.Random(seed)
    axes = {f"s{axis}": rng.sample([f"{axis}{v}" for v in "abc"], 3) for axis in range(6)}
    (folder / "axes.json").write_text(json.dumps(axes))
    return ["-D", f"axes=@{folder}/axes.json", "-D", "excluded=[]"]


def reviews(folder: Path, seed: int) -> list[str]:
    """1,000 papers and 400 reviewers, some of whom are better liked, with 97% of the pairs scored."""
    rng = random.Random(seed)
    liking = [rng.randrange(20) for _ in range(400)]
    rows = ["paper,reviewer,score"]
    for paper in range(1000):
        for reviewer, bonus in enumerate(liking):
            if rng.random() < 0.97:
                rows.append(f"p{paper},r{reviewer},{rng.randint(1, 80) + bonus}")
    (folder / "scores.csv").write_text("\n".join(rows) + "\n")
    return ["-D", f"scores=@{folder}/scores.csv"]


def balance(folder: Path, seed: int, jobs: int, shards: int) -> list[str]:
    """Jobs of a few seconds to a few minutes, timed to a tenth of a second."""
    rng = random.Random(seed)
    rows = [f"j{job},{0.1 + rng.lognormvariate(3, 1):.1f}\n" for job in range(jobs)]
    (folder / "jobs.csv").write_text("".join(["job,seconds\n", *rows]))
    return ["-D", f"jobs=@{folder}/jobs.csv", "-D", f"shards={shards}"]
