"""Running and timing the installed command."""

import os
import subprocess
import sys
import time
from pathlib import Path

from bench.made_up import ME, NOW

MAILDAY = str(Path(sys.executable).with_name("mailday"))


def environment(home: Path) -> dict[str, str]:
    return os.environ | {
        "MAILDAY_HOME": str(home),
        "MAILDAY_NOW": NOW.isoformat(),
        "MAILDAY_TZ": "UTC",
        "MAILDAY_ME": ME,
    }


def seconds(home: Path, *args: object, runs: int = 1, program: str = MAILDAY) -> float:
    """The best of the runs."""

    def once() -> float:
        start = time.perf_counter()
        subprocess.run([program, *map(str, args)], env=environment(home), check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def print_table(columns: dict[str, dict[str, float]]) -> None:
    print(f"{'':34}" + "".join(f"{name:>12}" for name in columns))
    for row in next(iter(columns.values())):
        print(f"{row:34}" + "".join(f"{figures[row]:12,.2f}" for figures in columns.values()))
