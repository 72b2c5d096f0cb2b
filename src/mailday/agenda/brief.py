"""The morning brief: the plan, and what else is worth a glance. Nothing is in it twice."""

from collections.abc import Iterable, Iterator, Sequence, Set
from datetime import date, datetime, timedelta, tzinfo
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.agenda import Agenda, MailNote
from mailday.agenda.kinds import kind_of
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.tasks import EXPIRY_MENTIONED, TrackedTask, is_snoozed
from mailday.agenda.plan import when_of
from mailday.agenda.tracked import PENDING, Tracked
from mailday.core.records import Bill, DailyPlan, Suggestion, Task
from mailday.core.settings import Settings
from mailday.core.times import DAY, day_of, day_words, instant, local, when_words

_WORTH_READING = 50
_LAPSE_MENTIONED = timedelta(days=3)
_MOST_UNSURE = 5
_NOTABLE_ALERT = 40  # routine notifications stay at or under 30


class BriefMail(Struct, frozen=True):
    email_id: str
    short_id: str
    date: datetime
    sender: str
    subject: str
    priority: int
    reason: str


class LeftOut(Struct, frozen=True):
    id: str
    title: str
    cause: Literal["expired", "snoozed", "later"]
    why: str
    is_guess: bool = False  # later mail may have settled it


class Brief(Struct, frozen=True):
    date: date
    headline: str
    plan: DailyPlan
    worth_reading: tuple[BriefMail, ...]
    replies_owed: tuple[Task, ...]
    replies_arrived: tuple[BriefMail, ...]
    undated_tasks: tuple[Task, ...]
    suggestions: tuple[Suggestion, ...]
    autopay: tuple[Bill, ...]
    needs_nothing: int  # recent messages
    left_out: tuple[LeftOut, ...]
    warnings: tuple[str, ...] = ()  # sources that are stale or failing
    unsure: tuple[BriefMail, ...] = ()


def with_guesses_only(brief: Brief) -> Brief:
    """For a view with no room for all that is left out. What went on a guess must still be seen."""
    return replace(brief, left_out=tuple(one for one in brief.left_out if one.is_guess))


def recent_mail(agenda: Agenda, settings: Settings, today: date) -> list[MailNote]:
    """Since the last working day began, so that Monday's brief covers Friday."""
    day = today - DAY
    while day.weekday() not in settings.work_days:
        day -= DAY
    return [note for note in agenda.recent if note.at >= instant(day, settings.tz)]


def is_worth_reading(note: MailNote) -> bool:
    least = _NOTABLE_ALERT if note.category == "notification" else _WORTH_READING
    return note.priority >= least and not note.acted


def _mails(notes: Iterable[MailNote], short_ids: dict[int, str], settings: Settings) -> tuple[BriefMail, ...]:
    return tuple(
        BriefMail(
            note.id,
            short_ids[note.key],
            local(note.at, settings.tz),
            note.sender,
            note.subject,
            note.priority,
            f"Closes “{note.answers}”." if note.answers else note.reason,
        )
        for note in sorted(notes, key=lambda note: (-note.priority, -note.at.timestamp(), note.id))
    )


def build_brief(
    agenda: Agenda,
    plan: DailyPlan,
    waiting: Sequence[Suggestion],
    short_ids: dict[int, str],
    settings: Settings,
    now: datetime,
    cleared: Set[int] = frozenset(),
) -> Brief:
    """Without its headline, which is drawn from it. `cleared` are the messages that the user is done with."""
    day, zone = plan.date, settings.tz
    planned = {item.id for item in plan.items}
    rest = [task for task in agenda.tasks_as_of(now) if task.status in PENDING and task.id not in planned]
    awake = sorted(
        (task for task in rest if not is_snoozed(task, now, zone)), key=lambda task: (task.title.casefold(), task.id)
    )
    owed = sorted((task for task in awake if task.reply_by), key=lambda task: task.reply_by or day)
    undated = [task for task in awake if not task.wait_for and when_of(task, zone) is None]
    undated.sort(key=lambda task: ("high", "medium", "low").index(task.priority))
    horizon = day + timedelta(days=settings.bill_horizon_days)
    autopay = [
        t.record for t in agenda.bills if t.record.status == "autopay" and day <= day_of(t.record.due, zone) <= horizon
    ]
    listed = planned | {task.id for task in (*owed, *undated)}
    # The user may have made a record of a message that made none.
    made: list[Tracked[Any]] = [*agenda.tasks, *agenda.events]
    taken = {key for one in made if not one.opened_by for key in one.messages[:1]}
    recent = [
        replace(note, acted=True) if note.key in taken else note
        for note in recent_mail(agenda, settings, day)
        if note.key not in cleared
    ]
    # A reply that asks for something is already here, as its task.
    sources = {item.email_id for item in plan.items if item.kind == "task"}
    sources |= {task.email_id for task in (*owed, *undated)}
    worth = [note for note in recent if is_worth_reading(note)]
    doubted = [note for note in recent if note.doubt and not note.acted and not is_worth_reading(note)]
    unsure = sorted(doubted, key=lambda note: (-note.doubt, note.at, note.id))[:_MOST_UNSURE]
    return Brief(
        date=day,
        headline="",
        plan=plan,
        worth_reading=_mails(worth, short_ids, settings),
        replies_owed=tuple(owed),
        replies_arrived=_mails(
            (note for note in recent if note.answers and note.id not in sources), short_ids, settings
        ),
        undated_tasks=tuple(undated),
        suggestions=tuple(waiting),
        autopay=tuple(sorted(autopay, key=lambda bill: instant(bill.due, zone))),
        needs_nothing=sum(not note.acted for note in recent) - len(worth) - len(doubted),
        left_out=tuple(_left_out(agenda, listed, settings, now)),
        unsure=_mails(
            (replace(note, reason=f"May be for you: “{note.quote}”") for note in unsure), short_ids, settings
        ),
    )


def _why_expired(task: TrackedTask, now: datetime, zone: tzinfo) -> str:
    """Empty once that is no news. That a meeting needs no answer or preparation when it is over never is."""
    if task.expires and task.overtaken:
        return f"may be {task.overtaken}" * (now - EXPIRY_MENTIONED < task.expires)
    if task.ends and not (task.expires and task.expires < task.ends):
        is_news = task.role not in ("rsvp", "preparation") and now - _LAPSE_MENTIONED < task.ends
        return "expired: its moment has passed" * is_news
    last = day_words(day_of(task.heard or now, zone), now.date())
    return f"expired: nothing has happened since {last}" * bool(task.expires and now - EXPIRY_MENTIONED < task.expires)


def _left_out(agenda: Agenda, listed: set[str], settings: Settings, now: datetime) -> Iterator[LeftOut]:
    today, zone = now.date(), settings.tz
    later: list[tuple[datetime, LeftOut]] = []
    everything: list[TrackedBill | TrackedTask] = [*agenda.bills, *agenda.tasks]
    for tracked in everything:
        task = tracked if isinstance(tracked, TrackedTask) else None
        record = task.as_of(now) if task else tracked.record
        title = kind_of(record).title_of(record)
        if record.id in listed:
            continue
        if task and record.status == "expired":
            if why := _why_expired(task, now, zone):
                yield LeftOut(record.id, title, "expired", why, bool(task.overtaken))
        elif record.status in PENDING and record.snoozed_until and is_snoozed(record, now, zone):
            yield LeftOut(record.id, title, "snoozed", f"snoozed until {when_words(record.snoozed_until, today)}")
        elif record.status in PENDING and record.due and not (task and task.role == "preparation"):
            why = f"not due until {when_words(record.due, today)}"
            later.append((instant(record.due, zone), LeftOut(record.id, title, "later", why)))
    yield from (entry for _, entry in sorted(later, key=lambda pair: (pair[0], pair[1].id)))
