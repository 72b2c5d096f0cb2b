"""A heavy user's day: `uv run -m bench.heavy [--beside MAILDAY]`, where MAILDAY is another version's command.

Sixty days of 300 personal messages, in threads of three, and 3,000 decisions. The sync needs Dovecot, and
the pages Chromium.
"""

import argparse
import os
import random
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime, timedelta
from email.utils import format_datetime
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from bench import made_up, pages
from bench.timing import MAILDAY, print_table, seconds
from mailday.app.decisions import deciding
from mailday.app.workspace import Workspace
from mailday.core.settings import load_settings
from tests.sources.dovecot_server import PASSWORD, Dovecot

DAYS, PER_DAY, DECISIONS, TURNS = 60, 300, 3000, 5
BEGAN = made_up.NOW - timedelta(days=DAYS)

_ASKS = [
    "Could you send me the {} by Friday?",
    "Please check the {} and sign it.",
    "What do you think of the {}?",
    "I will send you the {} tomorrow.",
    "Can we meet on Thursday at 2pm?",
]


def message(number: int, at: datetime) -> bytes:
    (thread, place), dice = divmod(number, 3), random.Random(number)
    person = f"P{thread % 300} Lind <p{thread % 300}@firm{thread % 40}.example>"
    sender, to = (made_up.ME, person) if place == 1 and thread % 2 else (person, made_up.ME)
    ask = dice.choice(_ASKS).format(f"{dice.choice(made_up.THINGS)} {thread}") if dice.random() < 0.5 else ""
    headers = {"From": sender, "To": to, "Subject": f"{'Re: ' * bool(place)}Matter {thread}"}
    headers |= {"Message-ID": f"<{number}@heavy.example>", "Date": format_datetime(at)}
    headers |= {"In-Reply-To": f"<{number - 1}@heavy.example>"} if place else {}
    return ("".join(f"{k}: {v}\n" for k, v in headers.items()) + f"\n{made_up.prose(dice, 3)} {ask}\n").encode()


def decide(home: Path) -> None:
    """Each decision comes two hours after its task's last mail."""
    settings = load_settings({"home": home, "now": made_up.NOW.isoformat(), "tz": "UTC", "me": made_up.ME})[0]
    with closing(Workspace(settings)) as workspace:
        tasks = [one for one in workspace.agenda(closed_since=BEGAN.date()).tasks if one.record.status == "open"]
        chosen = sorted(random.Random(0).sample(tasks, DECISIONS), key=lambda one: one.changed_at)
        with workspace.database().writing():
            for number, tracked in enumerate(chosen):
                verb, values = ("edit", {"priority": "low"}) if number % 10 == 0 else ("done", {"status": "done"})
                decision, records = deciding.prepare(workspace, verb, [(tracked, values)])
                at = min(tracked.changed_at + timedelta(hours=2), made_up.NOW - timedelta(hours=1))
                deciding.commit(workspace, (replace(decision, at=at), records))


def copy_decisions(source: Path, home: Path) -> None:
    with closing(sqlite3.connect(home / "mailday.db")) as database, database:
        database.execute("ATTACH ? AS other", (str(source / "mailday.db"),))
        database.execute("INSERT INTO decisions SELECT * FROM other.decisions")


def measure(program: str, home: Path, scratch: Path) -> dict[str, float]:
    run, account = partial(seconds, home, program=program), Dovecot()
    figures = {"folding everything, s": run("plan"), "plan, s": run("plan", runs=TURNS)}
    figures |= {f"{view}, s": run(view, runs=TURNS) for view in ("brief", "focus")}
    run("accounts", "add", "mail", *account.options())
    for turn in range(TURNS):
        number = DAYS * PER_DAY + 3 * turn
        (scratch / "new").write_bytes(data := message(number, made_up.NOW - timedelta(minutes=TURNS - turn)))
        times = {"a new mail and the plan, s": run("import", scratch / "new") + run("plan")}
        times["a decision and the plan, s"] = run("tasks", "add", "call the bank") + run("plan")
        with account.client("INBOX") as client:
            client.append("INBOX", data)
            run("sync")
            times["an empty sync, s"] = run("sync")
            client.add_flags(client.search("ALL")[-1:], [b"\\Seen"])
        times["a sync of a changed flag, s"] = run("sync")
        times["export calendar, s"] = run("export", "calendar", "--output", scratch / f"{home.name}{turn}.ics")
        figures |= {name: min(took, figures.get(name, took)) for name, took in times.items()}
    return figures | {"store, MB": sum(path.stat().st_size for path in home.glob("mailday.db*")) / 1e6}


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="MAILDAY")
    programs = {"this": MAILDAY} | ({"beside": other} if (other := parser.parse_args().beside) else {})
    os.environ["IMAP_PASSWORD"] = PASSWORD
    with (scratch / "mail").open("wb") as mbox:
        for number in range(DAYS * PER_DAY):
            at = BEGAN + timedelta(days=number / PER_DAY, minutes=-10)
            mbox.write(b"From bench Thu Jan  1 00:00:00 2026\n" + message(number, at) + b"\n")
    for name, program in programs.items():
        seconds(scratch / name, "import", scratch / "mail", "--now", BEGAN.isoformat(), program=program)
    decide(shutil.copytree(scratch / "this", scratch / "decided"))
    for name in programs:
        copy_decisions(scratch / "decided", scratch / name)
    print_table({name: measure(program, scratch / name, scratch) for name, program in programs.items()})
    pages.compare(scratch / "this", scratch / "demo")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
