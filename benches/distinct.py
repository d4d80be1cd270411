"""What symmetry costs and what it saves, on one thread and for the whole process.

It times `count --distinct` beside `count`, the claims of the published counts, and searches that
are short only because they use the group. DATA holds answers.tsv and the folders that it names.
"""

import json
from pathlib import Path

from harness import REPOSITORY, answers, duration, fastest, heading, parser, require, row

CLAIMS = REPOSITORY / "tests/conformance/puzzles"
# OEIS A002562, and the published number of 6 by 10 pentomino rectangles.
CLASSES = {"search/queens-14.dlx": "45752", "search/pentominoes-6x10.dlx": "2339"}
PROOFS = ["prove/stn27.steiner", "prove/stn45.steiner", "anytime/stn81.steiner"]
CAP = 60


def counts(coverc: str, data: Path) -> None:
    heading("Classes beside all solutions", ["Matrix", "count", "count --distinct", "Ratio"])
    for name, classes in CLASSES.items():
        plain = fastest([coverc, "count", data / name, "--threads=1"])
        distinct = fastest([coverc, "count", data / name, "--threads=1", "--distinct"])
        require(plain.stdout.strip() == answers(data)[name], name)
        require(distinct.stdout.strip() == classes, name)
        ratio = f"{distinct.seconds / plain.seconds:.2f}"
        row([name, duration(plain.seconds), duration(distinct.seconds), ratio])


def claims(coverc: str) -> None:
    heading("Published counts", ["Spec", "check"])
    for path in sorted(CLAIMS.glob("*.cover")):
        if "expect distinct" in path.read_text():
            result = fastest([coverc, "check", path, "--threads=1"])
            require(result.code == 0, path.name)
            row([path.name, duration(result.seconds)])


def searches(coverc: str, data: Path) -> None:
    heading("Refuting and proving", ["Problem", "solve"])
    result = fastest([coverc, "solve", data / "search/golfers.cover", "--threads=1"], cap=CAP)
    require(result.capped or result.code == 1, "golfers")
    row(["search/golfers.cover", "undecided" if result.capped else duration(result.seconds)])
    for name in PROOFS:
        flags = ["--from=steiner", "--format=json", "--threads=1", f"--timeout={CAP}"]
        result = fastest([coverc, "solve", data / name, *flags])
        answer = json.loads(result.stdout)
        is_proved = answer["status"] == "optimal"
        require(not is_proved or str(answer["cost"]) == answers(data)[name], name)
        row([name, duration(result.seconds) if is_proved else "not proved"])


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument("data", type=Path, metavar="DATA")
    args = command_line.parse_args()
    counts(args.coverc, args.data)
    claims(args.coverc)
    searches(args.coverc, args.data)


if __name__ == "__main__":
    main()
