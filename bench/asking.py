"""An answer from the mail, on the demo and on a large mailbox: `uv run -m bench.asking [SIZE]`.

Both hold the demo's week, and the large one made-up mail beside it. The model is warm and the vectors are stored.
"""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import mean

from bench import made_up
from bench.timing import print_table
from mailday.app.queries.asking import ask
from mailday.app.setup.demo import USER, write_week
from mailday.app.sync.importing import Import
from mailday.app.workspace import Workspace
from mailday.core.settings import load_settings

QUESTIONS = (
    "what is the booking reference for my flight",
    "how much is the Inkwell invoice",
    "what did Mirela say about the budget",
    "when is the dentist",
    "what did the team decide about shipping costs",
)


def milliseconds(workspace: Workspace, question: str) -> float:
    def once() -> float:
        start = time.perf_counter()
        ask(workspace, question)
        return 1000 * (time.perf_counter() - start)

    return min(once() for _ in range(4))


def measure(home: Path, *mail: Path) -> dict[str, float]:
    given = {"home": home, "now": made_up.NOW, "tz": "UTC", "me": [USER, made_up.ME]}
    with closing(Workspace(load_settings(given)[0])) as workspace:
        Import(workspace).paths(mail)
        start = time.perf_counter()
        ask(workspace, QUESTIONS[0])
        first = 1000 * (time.perf_counter() - start)
        figures = {f"{question[:28]}, ms": milliseconds(workspace, question) for question in QUESTIONS}
    return figures | {"mean, ms": mean(figures.values()), "the very first, ms": first}


def main(scratch: Path) -> None:
    size = int(sys.argv[1]) if sys.argv[1:] else 100_000
    write_week(scratch / "week", made_up.NOW)
    made_up.write_mbox(scratch / "mail", size)
    small = measure(scratch / "demo", scratch / "week")
    print_table({"demo": small, f"{size:,}": measure(scratch / "large", scratch / "week", scratch / "mail")})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
