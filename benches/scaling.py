"""The compiler beside clingo's grounder, rules and readers at two sizes, and the balance of shards.

`--clingo` is the command that runs clingo, such as "python3 -m clingo".
"""

import json
import random
import shlex
import statistics
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from harness import REPOSITORY, duration, fastest, heading, parser, require, row, run, weighed

SPECS = REPOSITORY / "specs"
DATA_KINDS = ["csv", "json", "jsonl", "yaml", "toml", "xlsx"]
MATRIX_KINDS = ["dlx", "rail", "scp", "steiner", "hgr", "matrix"]
RULE_OPTIONS = """
param n = 1000
item today[0..<n, 0..<1005] at most 1
option work[p, d, s] for p in 0..<n, d in 0..<1005, s in ["early", "late"] { today[p, d] }
"""
RULES = {
    "a clause": 'require not work[p, d + 1, "early"] for {} where work[p, d, "late"]',
    "a sum of twelve": "require count(work[p, d..d + 5, _]) <= 5 for {}",
    "a nested rule": "require on(p, d) or on(p, d + 2) for {} where on(p, d + 1)",
    "a penalty": 'penalty 3 for {} where work[p, d, "late"] and work[p, d + 1, "early"]',
}
SUDOKU_PROGRAM = """
n(0..63).
{ place(R, C, D) } :- n(R), n(C), n(D).
:- n(R), n(C), not 1 { place(R, C, D) : n(D) } 1.
:- n(R), n(D), not 1 { place(R, C, D) : n(C) } 1.
:- n(C), n(D), not 1 { place(R, C, D) : n(R) } 1.
in(R / 8 * 8 + C / 8, R, C) :- n(R), n(C).
:- n(B), n(D), not 1 { place(R, C, D) : in(B, R, C) } 1.
"""


def against_clingo(coverc: str, clingo: list[str], folder: Path) -> None:
    heading("a blank 64x64 Sudoku", ["Program", "Time", "Memory"])
    (folder / "blank").write_text((". " * 64 + "\n") * 64)
    (folder / "sudoku.lp").write_text(SUDOKU_PROGRAM)
    puzzle = f"puzzle=@{folder}/blank"
    compiler = [coverc, "compile", str(SPECS / "sudoku.cover"), "-D", puzzle, "--to", "dlx"]
    grounder = [*clingo, "--mode=gringo", str(folder / "sudoku.lp")]
    ours, theirs = fastest(compiler), fastest(grounder)
    require(ours.stdout.count("\n") == 1 + 64**3, "the number of options")
    require(theirs.stdout.count("place(") == 64**3, "clingo's number of atoms")
    row(["clingo --mode=gringo", duration(theirs.seconds), f"{weighed(grounder)[1]:.0f} MB"])
    time = f"{duration(ours.seconds)} ({theirs.seconds / ours.seconds:.1f}x)"
    row(["coverc compile --to dlx", time, f"{weighed(compiler)[1]:.0f} MB"])


def workbook(path: Path, rows: list[list[str]]) -> None:
    schemas = "http://schemas.openxmlformats.org"
    relation = f"{schemas}/officeDocument/2006/relationships"

    def links(kind: str, target: str) -> str:
        link = f'<Relationship Id="a" Type="{relation}/{kind}" Target="{target}"/>'
        return f"<Relationships>{link}</Relationships>"

    cells = ("".join(f'<c t="inlineStr"><is><t>{c}</t></is></c>' for c in own) for own in rows)
    sheet = "".join(f"<row>{own}</row>" for own in cells)
    sheets = '<sheets><sheet name="S" sheetId="1" r:id="a"/></sheets>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links("officeDocument", "xl/workbook.xml"))
        archive.writestr("xl/_rels/workbook.xml.rels", links("worksheet", "worksheets/s.xml"))
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{relation}">{sheets}</workbook>')
        body = f"<worksheet><sheetData>{sheet}</sheetData></worksheet>"
        archive.writestr("xl/worksheets/s.xml", body)


def write_input(kind: str, size: int, folder: Path) -> list[str]:
    """A file of `size` records or options, and the arguments that read it."""
    rng, path, items = random.Random(1), folder / f"input.{kind}", 100
    people = [[f"person {n}", str(n % 97)] for n in range(size)]
    maps = [json.dumps({"name": name, "rate": rate}) for name, rate in people]
    triples = [rng.sample(range(1, items + 1), 3) for _ in range(size)]
    lines = [" ".join(map(str, triple)) for triple in triples]
    writers: dict[str, Callable[[], list[str]]] = {
        "csv": lambda: ["name,rate", *map(",".join, people)],
        "json": lambda: ["[", ",".join(maps), "]"],
        "jsonl": lambda: maps,
        "yaml": lambda: [f"- name: {name}\n  rate: {rate}" for name, rate in people],
        "toml": lambda: [f'[[p]]\nname = "{name}"\nrate = {rate}' for name, rate in people],
        "xlsx": list,
        "dlx": lambda: [" ".join(str(n + 1) for n in range(items)), *lines],
        "rail": lambda: [f"{items} {size}", *(f"1 3 {line}" for line in lines)],
        "scp": lambda: [f"{size} {items}", "1 " * items, *(f"3 {line}" for line in lines)],
        "steiner": lambda: [f"{items} {size}", *lines],
        "hgr": lambda: [f"p hs {items} {size}", *lines],
        "matrix": lambda: ["".join("01"[n in own] for n in range(1, 31)) for own in triples],
    }
    path.write_text("\n".join(writers[kind]()) + "\n")
    if kind == "xlsx":
        workbook(path, [["name", "rate"], *people])
    if kind in MATRIX_KINDS:
        return [str(path), "--from", kind]
    (folder / "load.cover").write_text(f'assert len(load("{path.name}")) > 0, "empty"\n')
    return [str(folder / "load.cover")]


def write_rule(rule: str, bindings: int, folder: Path) -> list[str]:
    """A rota with one rule, which has a binding for each person and each of 1,000 days."""
    path = folder / "rule.cover"
    loops = "p in 0..<n, d in 0..<1000"
    helper = "let on(p, d) = any(work[p, d, _])\n" if "on(" in rule else ""
    path.write_text(RULE_OPTIONS + helper + rule.format(loops) + "\n")
    return [str(path), "-D", f"n={bindings // 1000}"]


def tenfold(coverc: str, folder: Path) -> None:
    heading("ten times the size", ["Input", "Time", "Memory", "10x time", "10x memory"])

    def cost(arguments: list[str]) -> tuple[float, float]:
        result = fastest([coverc, "compile", *arguments], patience=15)
        require(result.code == 0, result.stderr)
        return result.seconds, weighed([coverc, "compile", *arguments])[1]

    def measure(title: str, arguments: Callable[[int], list[str]], size: int) -> None:
        (seconds, peak), (more_seconds, higher_peak) = (cost(arguments(n * size)) for n in (1, 10))
        time = f"{duration(more_seconds)} ({more_seconds / seconds:.1f}x)"
        memory = f"{higher_peak:.0f} MB ({higher_peak / peak:.1f}x)"
        row([title, duration(seconds), f"{peak:.0f} MB", time, memory])

    def queens(options: int) -> list[str]:
        return [str(SPECS / "queens.cover"), "-D", f"n={round(options**0.5)}"]

    measure("queens, 1,000,000 options", queens, 1_000_000)
    for title, rule in RULES.items():

        def bindings(count: int, rule: str = rule) -> list[str]:
            return write_rule(rule, count, folder)

        measure(f"{title}, 100,000 bindings", bindings, 100_000)
    for kind in DATA_KINDS + MATRIX_KINDS:

        def arguments(size: int, kind: str = kind) -> list[str]:
            return write_input(kind, size, folder)

        measure(f"{kind}, 50,000 records", arguments, 50_000)


def shards(coverc: str, folder: Path) -> None:
    heading("64 shards", ["Count", "Mean time", "Largest time", "Largest nodes"])
    for name, flags, answer in [("queens", ["-Dn=17"], "95815104"), ("pentominoes", [], "9356")]:
        files, times, nodes = [folder / f"{name}-{index}" for index in range(1, 65)], [], []
        for index, file in enumerate(files, 1):
            own = ["--shard", f"{index}/64", "-o", str(file), "--threads", "1", "--stats"]
            result = fastest([coverc, "count", SPECS / f"{name}.cover", *flags, *own], patience=1)
            stats = dict(line.split(maxsplit=1) for line in result.stderr.splitlines())
            times.append(result.seconds)
            nodes.append(int(stats["nodes"].replace(",", "")))
        require(run([coverc, "merge", *files]).stdout.strip() == answer, name)
        spreads = [f"{max(work) / statistics.mean(work):.2f}x" for work in (times, nodes)]
        row([" ".join([name, *flags]), duration(statistics.mean(times)), *spreads])


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument("--clingo", default="clingo")
    command_line.add_argument("--only", choices=["clingo", "tenfold", "shards"])
    args = command_line.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if args.only in (None, "clingo"):
            against_clingo(args.coverc, shlex.split(args.clingo), Path(name))
        if args.only in (None, "tenfold"):
            tenfold(args.coverc, Path(name))
        if args.only in (None, "shards"):
            shards(args.coverc, Path(name))


if __name__ == "__main__":
    main()
