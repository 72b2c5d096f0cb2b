"""How cost grows with the mailbox: `uv run -m bench.scale [SIZE...] [--mailbox PATH]`. Linux only, for the memory."""

import argparse
import json
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from bench import made_up
from bench.timing import MAILDAY, environment, print_table, seconds
from tests.web.browsing import served


def family_megabytes(pid: int) -> float:
    """Proportional set size, so that pages shared with the workers count once."""
    with suppress(OSError):
        own = next(
            line for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines() if line.startswith("Pss:")
        )
        children = (
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        )
        return int(own.split()[1]) / 1024 + sum(family_megabytes(int(child)) for child in children)
    return 0


def imported(home: Path, mailbox: Path) -> dict[str, float]:
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(
        [MAILDAY, "import", mailbox, "--json"], env=environment(home), stdout=subprocess.PIPE
    ) as process:
        while process.poll() is None:
            with suppress(StopIteration):
                peak = max(peak, family_megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)  # each look costs tens of milliseconds
        took, count = time.perf_counter() - start, json.loads(process.stdout.read())["messages"]
    disk = sum(path.stat().st_size for path in home.glob("mailday.db*"))
    return {
        "import, s": took,
        "import, µs a message": 1e6 * took / count,
        "peak, MB": peak,
        "disk, bytes a message": disk / count,
    }


def page_milliseconds(env: dict[str, str], *command: str) -> float:
    opener, times = build_opener(ProxyHandler({})), []
    with served(env, *command) as address:
        for _ in range(20):
            start = time.perf_counter()
            opener.open(address).read()
            times.append(time.perf_counter() - start)
    return 1000 * min(times)


def measure(mailbox: Path, home: Path) -> dict[str, float]:
    figures = imported(home, mailbox)
    for name, command in {"plan today": ["plan"], "brief": ["brief"], "search": ["search", "budget", "team"]}.items():
        figures[f"{name}, s"] = seconds(home, *command, runs=5)
    decide_and_look = (seconds(home, "tasks", "add", "call the bank") + seconds(home, "plan") for _ in range(3))
    figures["a decision and the next plan, s"] = min(decide_and_look)
    figures["Today on the web, ms"] = page_milliseconds(environment(home))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 100_000])
    parser.add_argument("--mailbox", type=Path, help="measure this one, in place of made-up ones")
    options, columns = parser.parse_args(), {}
    for size in [0] if options.mailbox else options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            if size:
                made_up.write_mbox(Path(scratch, "mail"), size)
            columns[f"{size:,}" if size else "yours"] = measure(
                options.mailbox or Path(scratch, "mail"), Path(scratch, "home")
            )
    print_table(columns)
    print(f"Today in the demo: {page_milliseconds({}, 'demo', '--web'):.2f} ms")


if __name__ == "__main__":
    main()
