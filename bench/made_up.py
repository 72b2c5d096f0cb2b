"""A made-up mailbox of any size. A larger one reaches further back; its recent months are the same."""

import os
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

NOW = datetime(2026, 3, 10, 8, tzinfo=UTC)
ME = "me@acme.example"
PER_DAY = 60

_NAMES = ["Ada", "Bo", "Cy", "Dana", "Eli", "Fay", "Gus", "Hal", "Ida", "Jo", "Kai", "Lea", "Max", "Nia", "Oz", "Pia"]
THINGS = ["budget", "roadmap", "contract", "forecast", "slides", "invoice list", "test plan", "brochure", "survey"]
_PROSE = (
    "the team looked at our numbers for this quarter and most of them hold up well although shipping costs rose again"
    " while support tickets fell after the new release which customers seem to like more than we expected at first"
)
_WORDS = _PROSE.split()
_ASKS = ["Could you send me the {} by Friday?", "What do you think of the {}?", "Can we meet on Thursday at 2pm?"]


def prose(dice: random.Random, sentences: int) -> str:
    return " ".join(" ".join(dice.choices(_WORDS, k=14)).capitalize() + "." for _ in range(sentences))


def message(number: int) -> bytes:
    """The newest is number 0. Four in a row share a subject: a newsletter, a robot's notices or a conversation."""
    thread, place = divmod(number, 4)
    shared, dice = random.Random(thread), random.Random(f"message {number}")
    name, thing, kind = shared.choice(_NAMES), shared.choice(THINGS), shared.random()
    person = f"{name} Lind <{name.lower()}@firm{shared.randrange(40)}.example>"
    headers = {"From": person, "To": ME, "Subject": f"The {thing}, part {thread}", "Content-Type": "text/plain"}
    if kind < 0.35:
        headers |= {"From": f"news@shop{thread % 30}.example", "List-Unsubscribe": "<mailto:stop@shop.example>"}
        headers["Content-Type"] = "text/html"
        body = "".join(f"<table><tr><td style='padding:8px'>{prose(dice, 3)}</td></tr></table>\n" for _ in range(25))
    elif kind < 0.6:
        headers |= {"From": "noreply@builds.example", "Subject": f"Build {number} passed"}
        body = prose(dice, 4)
    elif kind < 0.61:
        paid = place < 2
        headers |= {"From": f"billing@supplier{thread % 9}.example", "Subject": f"Invoice {thread}"}
        body = (
            "We received your payment of EUR 40.00 for invoice {}." if paid else "Invoice {}: EUR 40.00, net 30."
        ).format(thread)
    else:
        ask = dice.choice(_ASKS).format(thing) if dice.random() < 0.25 else ""
        body = f"Hi,\n\n{prose(dice, 4)} {ask}\n\nBest,\n{name}\n"
        if place < 3:
            headers |= {"Subject": f"Re: {headers['Subject']}", "In-Reply-To": f"<{number + 1}@bench.example>"}
            body += f"\nOn Monday, someone wrote:\n> {prose(dice, 8)}\n"
        if place == 2:
            headers |= {"From": ME, "To": person}
    headers |= {"Message-ID": f"<{number}@bench.example>", "Date": format_datetime(written(number))}
    return ("".join(f"{key}: {value}\n" for key, value in headers.items()) + f"\n{body}\n").encode()


def written(number: int) -> datetime:
    return NOW - timedelta(days=(number + 1) / PER_DAY)


def oldest_first(count: int) -> Iterator[tuple[int, bytes]]:
    return ((number, message(number)) for number in reversed(range(count)))


def write_mbox(path: Path, count: int) -> None:
    with path.open("wb") as file:
        file.writelines(b"From bench Thu Jan  1 00:00:00 2026\n" + data + b"\n" for _, data in oldest_first(count))


def write_maildir(folder: Path, count: int) -> None:
    for name in ("cur", "new", "tmp"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for number, data in oldest_first(count):
        stamp = written(number).timestamp()
        path = folder / "cur" / f"{int(stamp)}.{number}.bench:2,S"
        path.write_bytes(data)
        os.utime(path, (stamp, stamp))
