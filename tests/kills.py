"""Kills a count with SIGKILL at 100 random moments, and checks that every run ends exactly.

Usage: kills.py PATH-TO-COVERC
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

SPEC = Path(__file__).resolve().parent.parent / "specs/queens.cover"


def main() -> None:
    rng, kills, counts = random.Random(1), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        while kills < 100 or Path(folder, str(counts)).exists():
            threads, cpu = rng.choice("123"), rng.choice(["portable", "avx2", "avx512"])
            flags = ["--checkpoint", f"{folder}/{counts}", "--threads", threads, "--cpu", cpu]
            command = [sys.argv[1], "count", str(SPEC), "-Dn=16", *flags]
            patience = rng.uniform(0, 0.5) if kills < 100 else None
            try:
                result = subprocess.run(
                    command, check=False, capture_output=True, text=True, timeout=patience
                )
            except subprocess.TimeoutExpired:
                kills += 1
                continue
            assert result.stdout == "14772512\n", result
            counts += 1
    print(f"{kills} kills over {counts} counts, each of them exact")


if __name__ == "__main__":
    main()
