"""Whether cost is linear below the limits: `uv run -m bench.limits [WORD...] [--scale 0.5]`. POSIX only.

Each case goes through `import` and `plan` at half its size and at its full size. Growth is the ratio of their processor
times, less that of the smallest input: 2 is linear, 4 is quadratic, and under 2 a limit has cut the work short.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import timedelta
from email.utils import format_datetime
from functools import partial
from itertools import product
from pathlib import Path

from bench.made_up import ME, NOW
from bench.timing import MAILDAY, environment

MOST_GROWTH = 3
NOISE_SECONDS = 0.5
MOST_SECONDS = 60
ASK = "Please pay invoice 7 of EUR 40.00 and send me the report by Friday. Can we meet on Thursday at 2pm?"
RUNS = ["1", "1 ", "1,", ".", ". ", "(", "[", "<", '"', "'a ", "> ", "Re: ", "Fwd: ", " ", "\t", "a", "a@", "a-", "=?"]
RUNS += ["\\", "$1 ", "May ", "http://", "<div>", "<b><table><td>", "<blockquote>", "\n", "\n>", "\nFrom: a", "\n-- \n"]
_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]


def word(number: int) -> str:
    return "".join(_SYLLABLES[number // 70**place % 70] for place in range(3))


def mail(body: str, number: int = 0, **fields: str) -> str:
    """As an entry of an mbox. Numbers rise with time, by the minute, within the last week."""
    headers = {
        "From": "Dana Ruiz <dana@client.example>",
        "To": ME,
        "Subject": "Report",
        "Message-ID": f"<{number}@bench.example>",
        "Date": format_datetime(NOW - timedelta(days=6, minutes=-number)),
    } | {name.replace("_", "-"): value.replace("\n", "\n ") for name, value in fields.items()}
    head = "".join(f"{name}: {value}\n" for name, value in headers.items())
    return f"From bench Thu Jan  1 00:00:00 2026\n{head}\n{body}\n\n"


def event(number: int, *lines: str) -> str:
    start = NOW + timedelta(seconds=20 * number)
    own = [*lines, f"UID:{number}", f"SUMMARY:Talk on {word(number)}", f"DTSTART:{start:%Y%m%dT%H%M%SZ}"]
    return "\n".join(["BEGIN:VEVENT", *own, "DURATION:PT30M", "END:VEVENT\n"])


def calendar(*events: str, method: str = "PUBLISH") -> str:
    return f"BEGIN:VCALENDAR\nVERSION:2.0\nMETHOD:{method}\n{''.join(events)}END:VCALENDAR\n"


def each(make: Callable[[int], str]) -> Callable[[int], str]:
    return lambda size: "".join(map(make, range(size)))


def ask(number: int, **fields: str) -> str:
    return mail(f"Could you send me the {word(number)} list by Friday?", number, **{"Subject": "Re: Report"} | fields)


def reply(number: int, **fields: str) -> str:
    return ask(number, In_Reply_To=f"<{number - 1}@bench.example>", **fields)


def exchange(number: int) -> str:
    return reply(number, From=ME, To="dana@client.example") if number % 2 else reply(number)


def bill(number: int, payee: str = "supplier") -> str:
    text = f"Invoice {10_000 + number}: EUR {40 + number}.00 is due on 20 March."
    return mail(text, number, From=f"billing@{payee}.example", Subject=f"Invoice {10_000 + number}")


def proposal(number: int) -> str:
    day = NOW + timedelta(days=1 + number // 8)
    text = f"Can we meet on {day:%d %B %Y} at {9 + number % 8}:00?"
    return mail(text, number, From=f"{word(number)}@client.example", Subject=f"Talk on {word(number)}")


def invitation(*numbers: int, lines: str = "") -> str:
    people = f"ORGANIZER:mailto:dana@client.example\nATTENDEE:mailto:{ME}"
    events = (event(number, lines, people) for number in numbers)
    return mail(calendar(*events, method="REQUEST"), numbers[0], Content_Type="text/calendar")


def crowd(size: int) -> str:
    return mail(ASK, To=",\n".join([ME, *(f"{word(n).title()} Lind <{word(n)}@acme.example>" for n in range(size))]))


def old_series(days: int) -> str:
    return calendar(event(0, f"DTSTART:{NOW - timedelta(days):%Y%m%dT%H%M%SZ}", "RRULE:FREQ=DAILY"))


def moved_series(size: int) -> str:
    days = (f"{NOW + timedelta(days=number):%Y%m%dT%H%M%SZ}" for number in range(size))
    return calendar(event(0, "RRULE:FREQ=DAILY"), *(event(0, f"RECURRENCE-ID:{day}", f"DTSTART:{day}") for day in days))


def in_calendar(text: str, number: int) -> str:
    text = text.replace("\n", "\\n")
    lines = [f"{name}:{text}" for name in ("SUMMARY", "DESCRIPTION", "LOCATION", f"ATTENDEE;CN={text}")]
    return invitation(number, lines="\n".join(lines))


PLACES: dict[str, Callable[[str, int], str]] = {
    "subject": lambda text, number: mail(ASK, number, Subject=text),
    "body": lambda text, number: mail(f"{ASK} {text} {ASK}", number, Subject="Invoice"),
    "HTML": lambda text, number: mail(f"{ASK} {text}", number, Content_Type="text/html"),
    "names": lambda text, number: mail(ASK, number, From=f"{text} <dana@client.example>", Cc=text),
    "other headers": lambda text, number: mail(
        ASK, number, **dict.fromkeys(["References", "Received", "Content-Type", "Authentication-Results"], text)
    ),
    "calendar fields": in_calendar,
}


def hostile(place: str, size: int) -> str:
    """One message for each kind of run."""
    return "".join(PLACES[place](f"x{run * (size // len(run))}x", number) for number, run in enumerate(RUNS))


CASES: dict[str, tuple[int, Callable[[int], str]]] = {
    "characters in a line": (5_000_000, lambda size: mail(f"{ASK} {'word ' * (size // 5)}")),
    "asks in a thread, by headers": (5_000, each(reply)),
    "asks in a thread, by subject": (5_000, each(ask)),
    "asks in a thread, both ways": (5_000, each(exchange)),
    "asks of strangers, one subject": (5_000, each(lambda n: ask(n, From=f"kim@{word(n)}.example"))),
    "asks of one person, many threads": (5_000, each(lambda n: ask(n, Subject=word(n)))),
    "recipients": (2_000, crowd),
    "days of a series with no end": (36_000, old_series),
    "exceptions to a series": (2_000, moved_series),
    "bills of one payee": (2_000, each(bill)),
    "bills of many payees": (2_000, each(lambda n: bill(n, word(n)))),
    "meeting proposals": (2_000, each(proposal)),
    "invitations": (2_000, each(invitation)),
    "events in one invitation": (2_000, lambda size: invitation(*range(size))),
    "events on one day": (2_000, lambda size: calendar(*map(event, range(size)))),
} | {f"hostile characters in {place}": (80_000, partial(hostile, place)) for place in PLACES}


def processor_seconds(content: str) -> float:
    """Of `import` and `plan`, with their workers. Infinite if one fails or runs past `MOST_SECONDS`."""
    cap = partial(resource.setrlimit, resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "input").write_text(content, encoding="utf-8")
        for args in (["import", f"{scratch}/input"], ["plan"]):
            env = environment(Path(scratch, "home"))
            done = subprocess.run([MAILDAY, *args], env=env, capture_output=True, text=True, preexec_fn=cap)
            if done.returncode:
                print(f"{args[0]} ended with {done.returncode}: {done.stderr[-500:]}", file=sys.stderr)
                return float("inf")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""], help="run only the cases whose name has one of these")
    parser.add_argument("--scale", type=float, default=1, help="multiply every size by this")
    options, linear = parser.parse_args(), True
    print(f"{'':48}{'least, s':>9}{'half, s':>9}{'full, s':>9}{'growth':>9}")
    for name, (size, make) in CASES.items():
        if any(wanted in name for wanted in options.words):
            size = int(size * options.scale)
            least, half, full = (processor_seconds(make(count)) for count in (2, size // 2, size))
            growth = (full - least) / max(half - least, 0.01)
            is_flat = full - least < NOISE_SECONDS
            linear &= is_flat or growth < MOST_GROWTH
            shown = "flat" if is_flat else f"{growth:.1f}"
            print(f"{size:>9,} {name:38}{least:9.2f}{half:9.2f}{full:9.2f}{shown:>9}", flush=True)
    sys.exit(not linear)


if __name__ == "__main__":
    main()
