"""Something for the user to do."""

from collections.abc import Hashable, Iterator, Mapping
from datetime import datetime, timedelta, tzinfo
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.repeating import bring_next
from mailday.agenda.tracked import PENDING, Change, Present, Tracked
from mailday.agenda.versions import AFTER_ALL, BEFORE_ALL
from mailday.agenda.worksheet import Worksheet
from mailday.core.records import Bill, Record, Task
from mailday.core.settings import Settings
from mailday.core.times import DAY, day_of, instant

Role = Literal["ask", "reply", "rsvp", "promise", "preparation", "followup", "invoice", "own"]

ANSWERED_BY_WORDS: tuple[Role, ...] = ("reply", "rsvp")
EXPIRY_MENTIONED = timedelta(days=7)


class Backdrop(Struct, frozen=True, array_like=True):
    """The mail that opened a record, as far as later mail is held against it."""

    own: str  # stems
    quoted: str
    length: int
    recipients: tuple[str, ...]


def subject_key(topic: str) -> list[Hashable]:
    """No subject is no key."""
    return [("subject", topic.casefold())] if topic else []


class TrackedTask(Tracked[Task]):
    kind: ClassVar[str] = "task"
    group: ClassVar[str] = "task"
    noun: ClassVar[str] = "task"
    record_type: ClassVar[type[Any]] = Task
    statuses: ClassVar[Mapping[str, str]] = {"start": "doing", "done": "done", "drop": "dropped", "reopen": "open"}

    role: Role = "own"
    verb: str = ""  # what is to be done, in lower case
    matter: str = ""  # what it is about
    to_group: bool = False
    is_listed: bool = False  # it is a to-do of the user's calendars
    due_inferred: bool = False
    stands_on: int = 0  # a digest of the mail that the ask quoted: a second reply to that shows nothing new
    event: str = ""  # of an RSVP, the invitation's UID; of a preparation, the meeting's id
    occurrence: str = ""  # of an RSVP: the one that it is for
    answered_in_calendar: bool = False
    begins: datetime | None = None  # of a to-do that repeats: it is not shown before this
    ends: datetime | None = None  # it has no point after this: its meeting is over
    expires: datetime | None = None
    backdrop: Backdrop | None = None
    overtaken: str = ""  # the mail that may have settled it, at `expires`
    # Of a follow-up. They are here because a task that is handed over becomes one.
    handed_over: bool = False
    asker: str = ""  # of the task that it was
    stuck: str = ""  # why it will not come unless the user acts

    @classmethod
    def fits(cls, record: Record) -> bool:
        return isinstance(record, Task) and not record.wait_for

    @classmethod
    def as_read(cls, stored: list["TrackedTask"], present: Present) -> list["TrackedTask"]:
        return [one for one in stored if one.begins is None or one.begins <= present.now or one.decided]

    def is_pending(self, now: datetime) -> bool:
        """Unfinished, and neither expired nor past its meeting."""
        ends, expires = self.ends, self.expires
        return self.record.status in PENDING and not ((ends and ends <= now) or (expires and expires <= now))

    def as_of(self, now: datetime) -> Task:
        """The task once time has done its work."""
        task = self.record
        return replace(task, status="expired") if task.status in PENDING and not self.is_pending(now) else task

    def keys(self, settings: Settings) -> Iterator[Hashable]:
        yield from super().keys(settings)
        yield from (("person", address) for address in (self.who.email, *self.people) if address)
        yield from subject_key(self.topic) if self.backdrop else ()
        if isinstance(self.record.due, datetime) and self.role != "preparation":
            yield day_of(self.record.due, settings.tz)

    def days_to_live(self, settings: Settings) -> int | None:
        """After its last date or its last mail. None if it never expires."""
        is_dated = self.record.due or self.record.reply_by
        return settings.overdue_expiry_days if is_dated else settings.undated_expiry_days

    def after_mail(self, settings: Settings) -> None:
        if self.overtaken:
            return
        task, days = self.record, self.days_to_live(settings)
        if days is None or self.role == "own" or self.decided or self.heard is None:
            self.expires = None
        else:
            last = max(day_of(when, settings.tz) for when in (self.heard, task.due, task.reply_by) if when)
            self.expires = instant(last + (days + 1) * DAY, settings.tz)

    def decide(self, decision: Decision, target: Target) -> None:
        super().decide(decision, target)
        self.expires, self.overtaken = None, ""
        if "due" in target.values and self.role in ("ask", "promise"):
            self.ends = None
        if decision.verb == "add":
            self.verb = self.record.title.partition(" ")[0].lower()
        if decision.verb in ("start", "reopen"):
            self.answered_in_calendar = False
            self.ends = self.ends if self.ends and self.ends > decision.at else None

    def after_change(self, sheet: Worksheet) -> None:
        bring_next(sheet, self)

    def finished(self, histories: list[bytes]) -> Self:
        super().finished(histories)
        self.backdrop = None  # no view needs it
        if self.answered_in_calendar and self.record.status == "open":
            self.set(status="done", reply_by=None)
            self.tell(Change(self.trail[-1].at, "your calendar shows an answer"))
        return self

    def at_hand(self, settings: Settings) -> tuple[float, float]:
        due = self.record.due
        first = instant(due, settings.tz).timestamp() if due and self.role == "preparation" else BEFORE_ALL
        if self.record.status not in PENDING:
            return first, self.changed_at.timestamp() if self.changed_at else BEFORE_ALL
        limit = min(filter(None, (self.ends, self.expires)), default=None)
        return first, limit.timestamp() + EXPIRY_MENTIONED.total_seconds() if limit else AFTER_ALL


def is_snoozed(record: Task | Bill, now: datetime, zone: tzinfo) -> bool:
    return record.snoozed_until is not None and instant(record.snoozed_until, zone) > now
