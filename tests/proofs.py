"""Gives coverc's proofs of "no solution" to VeriPB, with the model that `compile` writes.

Usage: proofs.py PATH-TO-COVERC PATH-TO-VERIPB [SEEDS]
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

DOMINOES = 'option for spot in placements(shape("##"), board) { cell[spot] }'

# Each of these is beyond any search, and must get a proof of a few lines for each item.
COUNTING = {
    "pigeons": """
        item guest[1..61]
        secondary item seat[1..60]
        option sit[g, s] for g in 1..61, s in 1..60 { guest[g], seat[s] }""",
    "a Hall set among givens and forbids": """
        item guest[1..40]
        item seat[1..50] at most 1
        option sit[g, s] for g in 1..40, s in 1..50 { guest[g], seat[s] }
        forbid sit[1..20, 22..50]
        given sit[39, 1], sit[40, 2]""",
    "pigeons by rules": """
        option sit[g, s] for g in 1..41, s in 1..40
        require any(sit[g, _]) for g in 1..41
        require count(sit[_, s]) <= 1 for s in 1..40
        goal min count(sit[1, _])""",
    "the mutilated board": f"""
        let board = box(30, 30) - [(0, 0), (29, 29)]
        item cell[board]
        {DOMINOES}""",
    "an odd board": f"""
        let board = box(21, 21)
        item cell[board]
        {DOMINOES}""",
    "Langford's parity": """
        item pair[1..25], slot[1..50]
        option for k in 1..25, at in 1..49 - k { pair[k], slot[at], slot[at + k + 1] }""",
    "L pieces modulo 4": """
        item cell[box(10, 10)]
        option for spot in placements(shape("###/#.."), box(10, 10)) { cell[spot] }""",
    "hours that round down": """
        item duty[1..30] exactly 4
        item hours[1..20] at most 44.5
        option work[p, d] for p in 1..20, d in 1..30 { duty[d], hours[p] * 7.5 } cost p""",
    "bins that hold two": """
        item thing[1..41]
        item bin[1..20] at most 100
        option put[t, b] for t in 1..41, b in 1..20 { thing[t], bin[b] * 34 + t % 7 }""",
}


def colouring(rng: random.Random) -> str:
    """Colours, with none of the counting that would refute a clique."""
    edges = sorted({tuple(sorted(rng.sample(range(90), 2))) for _ in range(225)})
    return f"""
        let edges = {edges}
        item vertex[0..89]
        secondary item paint[0..89]
        option pick[v, k] for v in 0..89, k in 1..3 {{ vertex[v], paint[v] = k }}
        item edge[edges]
        option for (u, v) in edges, j in 1..3, k in 1..3 where j != k {{
            edge[u, v], paint[u] = j, paint[v] = k
        }}"""


def quasigroup(rng: random.Random) -> str:
    """Exactly-once items, givens and forbids."""
    cells = [(r, c, d) for r in range(11) for c in range(11) for d in range(11)]
    banned = [cell for cell in cells[1:] if rng.random() < 0.53]
    return f"""
        item cell[0..10, 0..10], row[0..10, 0..10], column[0..10, 0..10]
        option put[r, c, d] for r in 0..10, c in 0..10, d in 0..10 {{
            cell[r, c], row[r, d], column[c, d]
        }}
        given put[0, 0, 0]
        forbid put[{banned}]"""


def market_split(rng: random.Random) -> str:
    """Weights and exact totals, under a cost goal."""
    weights = [[rng.randint(1, 60) for _ in range(18)] for _ in range(3)]
    lines = [f"item total[{at}] exactly {sum(row) // 2} / 4" for at, row in enumerate(weights)]
    return (
        "\n".join(lines)
        + f"""
        let weights = {weights}
        goal {rng.choice(["min", "max"])} cost
        option take[k] for k in 0..17 {{ total[t] * weights[t][k] / 4 for t in 0..2 }} cost k - 5"""
    )


def budgeted_cover(rng: random.Random) -> str:
    """Repeat mode, and a ceiling that every option shares."""
    sets = [rng.sample(range(30), 6) for _ in range(34)]
    return f"""
        mode repeat
        let sets = {sets}
        item point[0..29]
        item budget at most 6
        option use[k] for k in 0..33 {{ point[sets[k]], budget }}"""


def coloured_choices(rng: random.Random) -> str:
    """Weights, bounds and colours together, with too much slack for a count to see a fault."""
    bounds = ["", "at least 1", "at least 1 at most 2", "at least 1.5 at most 3"]
    lines = [f"item p[{item}] {rng.choice(bounds)}" for item in range(30)]
    lines += ["item load[0..3] at most 17.5", "secondary item s[0..24]"]
    for option in range(330):
        entries = [f"p[{option % 30}] * {rng.choice([1, 1, 1, 1.5]) if option else 1}"]
        entries.append(f"load[{rng.randrange(4)}] * {rng.choice([1, 1.5, 2.5])}")
        for item in rng.sample(range(25), 3):
            entries.append(f"s[{item}] {rng.choice([''] + ['= 1', '= 2', '= 3'] * 6)}")
        lines.append(f"option o[{option}] {{ {', '.join(entries)} }}")
    return "\n".join([*lines, "given o[0]", "forbid o[9]"])


def nested_rules(rng: random.Random) -> str:
    """Switches, and rules that need helpers."""
    rules = [
        "o[{0}] or o[{1}] or o[{2}]",
        "not all(o[[{0}, {1}, {2}]])",
        "o[{0}] != o[{1}] where o[{2}] and not o[{3}]",
        "(o[{0}] and o[{1}]) or (o[{2}] and not o[{3}]) or not o[{4}]",
        "abs(count(o[[{0}, {1}, {2}]]) - count(o[[{3}, {4}]])) <= 1",
        "max(count(o[[{0}, {1}]]), 2 * count(o[[{2}, {3}, {4}]])) != 4",
    ]
    lines = [f"require {rng.choice(rules).format(*rng.sample(range(70), 5))}" for _ in range(220)]
    return "\n".join(["option o[k] for k in 0..69", *lines, "penalty 3 where o[0]"])


def mixture(rng: random.Random) -> str:
    """Every feature at once, and small, so that the odd cases of counting come up."""
    items = 4
    options = 16
    bounds = ["", "", "at least 1", "at most 1", "exactly 2", "at least 1.5 at most 3", "exactly 5"]
    lines = [f"item p[{item}] {rng.choice(bounds)}" for item in range(items)]
    lines.append(f"secondary item s[0..{items}]")
    palettes: list[list[float]] = [[1], [1, 1, 1, 2], [0.5, 1, 1], [2, 2, 2, 3], [2, 3, 5]]
    weights = rng.choice(palettes)
    for option in range(options):
        primary = rng.sample(range(items), rng.choice([0, 1, 2, 2, 2, 3, 3]))
        entries = [f"p[{item}] * {rng.choice(weights)}" for item in primary]
        for item in rng.sample(range(items), rng.randint(0, 2)):
            entries.append(f"s[{item}] {rng.choice(['', '= 1', '= 1', '= 2', '= 3'])}")
        lines.append(f"option o[{option}] {{ {', '.join(entries)} }}")
    for verb in ["given", "forbid", "forbid"]:
        if rng.random() < 0.5:
            lines.append(f"{verb} o[{rng.randrange(options)}]")
    return "\n".join(lines)


RANDOM: dict[str, Callable[[random.Random], str]] = {
    "colouring": colouring,
    "quasigroup": quasigroup,
    "market split": market_split,
    "budgeted cover": budgeted_cover,
    "coloured choices": coloured_choices,
    "nested rules": nested_rules,
    "mixture": mixture,
}


class Checker:
    def __init__(self, folder: Path) -> None:
        self.model = folder / "model.opb"
        self.proof = folder / "proof.pbp"

    def coverc(self, spec: str, *args: str | Path) -> int:
        command = [sys.argv[1], *args, "-"]
        result = subprocess.run(command, input=spec, check=False, capture_output=True, text=True)
        assert result.returncode in (0, 1), result.stderr + spec
        return result.returncode

    def accepts(self) -> bool:
        command: list[str | Path] = [sys.argv[2], self.model, self.proof]
        output = subprocess.run(command, check=False, capture_output=True, text=True).stdout
        return "s VERIFIED UNSATISFIABLE" in output or "s VERIFIED BOUNDS INF <=" in output

    def prove(self, spec: str) -> list[str] | None:
        """The lines of a proof that was accepted, or None if the spec has a solution."""
        self.proof.unlink(missing_ok=True)
        if self.coverc(spec, "solve", "--proof", self.proof) == 0:
            assert not self.proof.exists(), spec
            return None
        self.coverc(spec, "compile", "--to", "opb", "-o", self.model)
        assert self.accepts(), spec
        return self.proof.read_text().splitlines()

    def refuses(self, lines: list[str]) -> bool:
        self.proof.write_text("\n".join(lines) + "\n")
        return not self.accepts()


def check_counting(checker: Checker) -> None:
    for name, spec in COUNTING.items():
        lines = checker.prove(spec)
        assert lines is not None and len(lines) < 1000, name
        # The line before the contradiction is the sum.
        assert checker.refuses([*lines[:-5], "pol 1;", *lines[-4:]]), name


def check_random(checker: Checker, seeds: int) -> None:
    for name, generate in RANDOM.items():
        tries = 10 * seeds if generate is mixture else seeds
        proofs = [checker.prove(generate(random.Random(seed))) for seed in range(tries)]
        lengths = [len(lines) for lines in proofs if lines is not None]
        assert lengths, f"every {name} has a solution"
        print(f"{name}: {len(lengths)} proofs of up to {max(lengths)} lines")


def check_damaged_search(checker: Checker) -> None:
    lines = next(filter(None, (checker.prove(colouring(random.Random(n))) for n in range(20))))
    # The ids stay as they were, so it is the reasoning that is refused.
    emptied = ["rup >= 0;" if line.startswith("rup") else line for line in lines[:-4]]
    assert checker.refuses(emptied + lines[-4:])
    assert checker.refuses([*lines[:2], "rup 1 x1 >= 1;", *lines[3:]])
    assert checker.refuses(lines[:-3])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        checker = Checker(Path(folder))
        check_counting(checker)
        check_random(checker, int(sys.argv[3]) if len(sys.argv) > 3 else 30)
        check_damaged_search(checker)
    print("VeriPB accepts every proof, and refuses the damaged ones")


if __name__ == "__main__":
    main()
