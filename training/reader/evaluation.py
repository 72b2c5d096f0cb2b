"""Scores the reader, as it is shipped, on labelled mail that it was not trained on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC
from pathlib import Path

from mailday.reader.reader import Reader
from mailday.text.facts import MEANT
from mailday.triage.asks import asks_of, events_of
from mailday.triage.identity import Me
from training.reader.corpus import Labelled


def _verdicts(mail: Labelled, base: Path | None) -> Iterator[tuple[str, bool, set[str]]]:
    """For each question: whether the reader says yes, and the needs that the labels give."""
    message, me = mail.message, Me(mail.addresses)
    assert message.date
    reading = Reader(message.date.tzinfo or UTC, False, mail.addresses, base).read(message, message.date)
    duties = [item for item in mail.label["items"] if item["act"] not in ("event", "bill")]
    events = [item for item in mail.label["items"] if item["act"] == "event"]
    if mail.knows_owner and message.author not in me:
        yield "owed", bool(asks_of(reading, me)), {item["owner"] for item in duties}
        yield "event", bool(events_of(reading, me)), {item["owner"] for item in events}
    is_kept = any(one.kind != "event" and one.to_writer >= MEANT for one in reading.own.intents)
    yield "writer's", is_kept, {item["writer"] for item in duties}


def report(mails: Iterable[Labelled], base: Path | None) -> None:
    """By message. `belong`: of those that it marks, the share with an item. `caught`: of those with a `must`."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for mail in mails:
        is_written = "language" in mail.label
        groups = (f"written {mail.source}", "all written") if is_written else (mail.source, "all real")
        for question, says, needs in _verdicts(mail, base):
            for group in groups:
                counts[group, question].update(
                    marked=says,
                    belong=says and bool(needs - {"no"}),
                    must="must" in needs,
                    caught=says and "must" in needs,
                )
    for (group, question), count in sorted(counts.items()):
        belong, caught = (
            f"{name} {count[name]:3} of {count[whole]:3} ({count[name] / max(1, count[whole]):.2f})"
            for name, whole in (("belong", "marked"), ("caught", "must"))
        )
        print(f"{group:14}{question:10}{belong}   {caught}")
