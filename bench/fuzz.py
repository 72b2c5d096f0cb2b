"""Fuzz one of our parsers: `uv run --with atheris -m bench.fuzz TARGET [SECONDS]`.

The checks and seeds are those of `tests/test_any_text.py`. An input that fails one, or takes over five seconds, ends
the run and is saved in the corpus folder, which a later run goes on from.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mailday"]):
    from tests.test_any_text import SEEDS

TARGETS = {check.__name__.removeprefix("check_"): check for check in SEEDS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("seconds", nargs="?", type=int, default=60)
    parser.add_argument("--corpus", type=Path, default=Path(tempfile.gettempdir(), "mailday-fuzz"))
    options = parser.parse_args()
    check, folder = TARGETS[options.target], options.corpus / options.target
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[check]):
        check(seed.encode())  # loads the word lists before any input is timed
        (folder / f"seed-{number}").write_bytes(seed.encode())
    flags = [f"-max_total_time={options.seconds}", "-timeout=5", "-max_len=2000", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], str(folder), *flags, "-print_final_stats=1"], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
