"""The reader's speed and memory on personal mail: python -m bench.reader FOLDER --me ADDRESS [--beside PROGRAM]."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from bench.timing import MAILDAY, print_table
from mailday.mail.parse import parse


def _megabytes(pid: int) -> float:
    """Of a process and its children, with shared pages counted once. Linux only."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
    except OSError:
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
    return own + sum(_megabytes(int(child)) for child in children)


def measure(program: str, folder: Path, settings: dict[str, str]) -> dict[str, float]:
    start, most = time.perf_counter(), 0.0
    process = subprocess.Popen(
        [program, "extract", folder, "--json"], env=os.environ | settings, stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        most = max(most, _megabytes(process.pid))
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{program} failed")
    messages = len(list(folder.iterdir()))
    return {f"messages a second, of {messages}": messages / (time.perf_counter() - start), "peak memory, MB": most}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with .eml files at any depth; only those that people wrote are used")
    parser.add_argument("--me", required=True)
    parser.add_argument("--beside", help="another installation's `mailday`")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "mail")).mkdir()
        for number, path in enumerate(arguments.folder.rglob("*.eml")):
            if parse(data := path.read_bytes()).origin == "person":
                (folder / f"{number}.eml").write_bytes(data)
        settings = {"MAILDAY_HOME": str(Path(scratch, "home")), "MAILDAY_ME": arguments.me}
        columns = {
            "encoder": measure(MAILDAY, folder, settings),
            "built-in": measure(MAILDAY, folder, settings | {"MAILDAY_ENCODER": "off"}),
        }
        print_table(columns | ({"beside": measure(arguments.beside, folder, settings)} if arguments.beside else {}))


if __name__ == "__main__":
    main()
