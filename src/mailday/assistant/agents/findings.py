"""What a tool finds, and the choosing and wording that all agents share."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Any, TypeVar

from msgspec import Struct

from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.plan import when_of
from mailday.agenda.tracked import PENDING, Tracked
from mailday.assistant.agents.periods import AskedPeriod
from mailday.assistant.agents.sources import AgentSources
from mailday.core.records import Bill, ItemKind, Slot, Task, When
from mailday.core.settings import Settings
from mailday.core.times import day_of, instant, localised, span, when_words
from mailday.text.names import plain_words
from mailday.text.stems import stem

T = TypeVar("T", bound=Tracked[Any])


class AnswerLine(Struct, frozen=True):
    id: str  # empty for what is no record, such as free time
    when: When | None
    title: str
    detail: str = ""
    overdue: bool = False
    kind: ItemKind | None = None  # of its record; None for mail, free time and advice


class AgentFinding(Struct, frozen=True):
    text: str  # whole sentences that answer by themselves
    lines: tuple[AnswerLine, ...] = ()
    records: tuple[Tracked[Any], ...] = ()  # for the steps that build on it
    slots: tuple[Slot, ...] = ()
    found: bool = True  # false if its lines are only the next best thing
    advises: bool = False  # on records that an earlier finding lists
    command: str = ""  # for the user to run
    on_topic: bool = True  # false if the words that were asked about matched nothing


def names_of(tracked: Tracked[Any]) -> set[str]:
    record = tracked.record
    payee = record.payee if isinstance(record, Bill) else ""
    awaited = record.wait_for or "" if isinstance(record, Task) else ""
    addresses = (address.rpartition(".")[0] for address in (tracked.who.email, *tracked.people, awaited))
    return set(plain_words(" ".join([tracked.who.name, payee, "" if "@" in awaited else awaited, *addresses])))


def involves(tracked: Tracked[Any], person: str) -> bool:
    """`Phil` calls Phillip. A task that the user typed names its person only in its title."""
    names = names_of(tracked) or set(plain_words(tracked.record.title))
    wanted = plain_words(person.rpartition(".")[0] if "@" in person else person)
    return all(any(name == word or (len(word) > 3 and name.startswith(word)) for name in names) for word in wanted)


def _hits(tracked: Tracked[Any], about: set[str]) -> int:
    record = tracked.record
    title = record.number or "" if isinstance(record, Bill) else record.title
    named = set(map(stem, [*plain_words(f"{record.id} {title}"), *names_of(tracked)]))
    mentioned = set(map(stem, plain_words(f"{record.note} {tracked.topic} {tracked.quote}")))
    return 2 * len(about & named) + len(about & mentioned - named)


class Choice(Struct, frozen=True):
    """How a list was narrowed, for its sentence."""

    about: str = ""  # " about “rent”"
    missed: str = ""  # a sentence, if the words matched nothing

    def finding(self, text: str, lines: Iterable[AnswerLine], records: Iterable[Tracked[Any]] = ()) -> AgentFinding:
        return AgentFinding(self.missed + text, tuple(lines), tuple(records), on_topic=not self.missed)


def narrowed(records: Sequence[T], person: str, about: str) -> tuple[list[T], Choice]:
    """The best matches. Words that match nothing narrow nothing: a stray word must not hide a bill."""
    theirs = [tracked for tracked in records if not person or involves(tracked, person)]
    wanted = set(map(stem, plain_words(about)))
    if not wanted or not theirs:
        return theirs, Choice()
    hits = [_hits(tracked, wanted) for tracked in theirs]
    if not (best := max(hits)):
        return theirs, Choice(missed=f"Nothing matches “{about}”. ")
    return [tracked for tracked, hit in zip(theirs, hits, strict=True) if hit == best], Choice(f" about “{about}”")


def open_tasks(sources: AgentSources, *, waiting: bool = False) -> list[TrackedTask]:
    """Soonest first. With `waiting`, the follow-ups."""
    zone, now = sources.settings.tz, sources.settings.clock()

    def rank(tracked: TrackedTask) -> tuple[bool, date, bool, datetime, str]:
        task, when = tracked.record, when_of(tracked.record, zone)
        day, limit = day_of(when or now, zone), ends(when or now, sources.settings)
        return when is None, day, task.priority != "high", limit, task.title.casefold()

    tasks = (t for t in sources.agenda().tasks if t.as_of(now).status in PENDING)
    return sorted((tracked for tracked in tasks if bool(tracked.record.wait_for) == waiting), key=rank)


def ends(due: When, settings: Settings) -> datetime:
    """The instant from which it is late."""
    return instant(due, settings.tz) if isinstance(due, datetime) else span(due, None, settings.tz)[1]


def is_late(due: When | None, settings: Settings) -> bool:
    return due is not None and ends(due, settings) <= settings.clock()


def falls_in(due: When | None, period: AskedPeriod, settings: Settings) -> bool:
    """What is overdue is still to do, so it belongs to any period that holds today."""
    days = period.days
    if due is None:
        return False
    return day_of(due, settings.tz) in days or (is_late(due, settings) and settings.clock().date() in days)


def due_words(due: When, settings: Settings, verb: str = "due") -> str:
    return f"{'was ' * is_late(due, settings)}{verb} {when_words(localised(due, settings.tz), settings.clock().date())}"


def details(*parts: str | None) -> str:
    return "; ".join(filter(None, parts))


def task_line(tracked: TrackedTask, settings: Settings, *, quoted: bool = False) -> AnswerLine:
    task, when = tracked.record, when_of(tracked.record, settings.tz)
    snoozed = task.snoozed_until and instant(task.snoozed_until, settings.tz) > settings.clock()
    detail = details(
        "high priority" * (task.priority == "high"),
        due_words(task.due, settings, "expected" if task.wait_for else "due") if task.due else None,
        f"reply {due_words(task.reply_by, settings)}" if task.reply_by and task.reply_by != task.due else None,
        "snoozed" if snoozed else None,
        f"“{tracked.quote}”" if quoted and tracked.quote else None,
        task.note if task.wait_for or not (quoted and tracked.quote) else None,
    )
    kind: ItemKind = "followup" if task.wait_for else "task"
    return AnswerLine(task.id, when and localised(when, settings.tz), task.title, detail, is_late(when, settings), kind)


def overdue_words(lines: Sequence[AnswerLine]) -> str:
    late = sum(line.overdue for line in lines)
    return "" if not late else ", overdue" if len(lines) == 1 else f"; {late} overdue"
