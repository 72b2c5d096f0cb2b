"""Why a record exists, and what came of a message."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.threaded_mail import ARCHIVE_AGE
from mailday.agenda.tracked import Change, Tracked
from mailday.app.queries.lookup import find_any, mail_id
from mailday.app.queries.suggesting import as_of_now
from mailday.app.workspace import Workspace
from mailday.core.phrasing import shorten
from mailday.core.records import Contact, Record, Triage
from mailday.core.times import DAY, full_words, local
from mailday.mail.message import Flag
from mailday.reader.reading import Mail
from mailday.text.facts import MEANT
from mailday.triage.judge import NOISE, Assessment, Judge
from mailday.triage.rules.rulebook import Bullet
from mailday.triage.verdict import Signal


class MailReasons(Struct, frozen=True):
    id: str
    short_id: str
    sender: Contact
    subject: str
    date: datetime
    triage: Triage | None  # None for mail that is not triaged
    signals: tuple[Signal, ...]
    rules: tuple[Bullet, ...]
    records: tuple[Record, ...]  # those that it made or changed
    why_not: str | None


class RecordReasons(Struct, frozen=True):
    kind: str
    record: Record
    quote: str
    changes: tuple[Change, ...]
    outlook: str  # what time will do, or has done, to it
    mail: MailReasons | None
    confidence: float | None = None  # how sure the reader was of `quote`


def current(tracked: Tracked[Any], agenda: Agenda, workspace: Workspace) -> Record:
    if isinstance(tracked, TrackedTask):
        return tracked.as_of(workspace.settings.clock())
    if isinstance(tracked, TrackedSuggestion):
        return as_of_now(tracked, agenda, workspace.settings)
    record: Record = tracked.record
    return record


def explain(workspace: Workspace, typed: str, *, whole: bool = True) -> RecordReasons | MailReasons:
    """Unless it is `whole`, a record's mail comes without its closed records, which are slow to find."""
    found = find_any(workspace, typed)
    return explain_mail(workspace, found) if isinstance(found, int) else explain_record(workspace, found, whole=whole)


def explain_record(workspace: Workspace, tracked: Tracked[Any], *, whole: bool = True) -> RecordReasons:
    record, zone = current(tracked, workspace.agenda(), workspace), workspace.settings.tz
    changes = tuple(Change(local(c.at, zone), c.what, c.quote, c.email_id, c.sender) for c in tracked.trail)
    mails = workspace.messages().mails(tracked.messages[:1])
    mail = _explain(workspace, mails[0], whole) if mails else None
    sure = _confidence(tracked, mails[0], sent=workspace.judge().me.wrote(mails[0])) if mails else None
    return RecordReasons(tracked.group, record, tracked.quote, changes, _outlook(tracked, record), mail, sure)


def _confidence(tracked: Tracked[Any], mail: Mail, *, sent: bool) -> float | None:
    passages = filter(None, (mail.reading.own, mail.reading.forwarded))
    found = [one for passage in passages for one in passage.candidates if one.sentence == tracked.quote]
    alike = [one for one in found if (one.kind == "event") == (tracked.kind == "event")] or found
    return max((one.to_writer if sent else one.confidence for one in alike), default=None)


def _outlook(tracked: Tracked[Any], record: Record) -> str:
    if not tracked.trail:
        return "It is in your calendar."
    if not isinstance(tracked, TrackedTask):
        return ""
    limit = min(filter(None, (tracked.ends, tracked.expires)), default=None)
    if limit is None or record.status not in ("open", "doing", "expired"):
        return ""
    if tracked.overtaken and record.status == "expired":
        command = f"mailday {tracked.group}s reopen {record.id}"
        return f"It may be {tracked.overtaken}. If not, `{command}` brings it back."
    if limit == tracked.ends:
        ends = "ended" if record.status == "expired" else "ends"
        return f"It {ends} with the moment that it is tied to, {full_words(limit)}."
    last = full_words(limit.date() - DAY)
    if record.status == "expired":
        return f"Nothing happened to it, so it expired after {last}."
    return f"If nothing happens to it, it expires after {last}."


def explain_mail(workspace: Workspace, key: int) -> MailReasons:
    return _explain(workspace, workspace.messages().mails([key])[0])


def _explain(workspace: Workspace, mail: Mail, whole: bool = True) -> MailReasons:
    # Whatever a message changed was closed no earlier than its day.
    agenda = workspace.agenda(closed_since=mail.reading.at.date() - DAY if whole else None)
    judge, message = workspace.judge(), mail.message
    triaged = not judge.me.wrote(mail) and not mail.flags & (Flag.DRAFT | Flag.DELETED)
    assessment = judge.assess(mail) if triaged else None
    records = tuple(current(t, agenda, workspace) for t in agenda.everything() if mail.key in t.messages)
    return MailReasons(
        message.id,
        mail_id(mail.key),
        message.author,
        message.subject,
        local(mail.reading.at, workspace.settings.tz),
        assessment.triage(mail) if assessment else None,
        assessment.verdict.signals if assessment else (),
        tuple(bullet for bullet in judge.rules.bullets if assessment and bullet.line in assessment.applied),
        records,
        None if records else _why_not(workspace, judge, mail, assessment),
    )


def _why_not(workspace: Workspace, judge: Judge, mail: Mail, assessment: Assessment | None) -> str:
    reading = mail.reading
    if Flag.DRAFT in mail.flags:
        return "It is a draft."
    if Flag.DELETED in mail.flags:
        return "It is deleted, and deleted mail opens nothing."
    if reading.at > workspace.settings.clock():
        return "It is dated after the clock."
    if assessment and assessment.verdict.category in NOISE:
        return f"It is {assessment.verdict.category}, in which nothing is taken for an ask."
    if nothing := _received_nothing(judge, mail, assessment) if assessment else _sent_nothing(mail):
        return nothing
    if mail.first_import and reading.at < mail.first_import - ARCHIVE_AGE:
        days = ARCHIVE_AGE.days
        return f"It was over {days} days old at the first import, and its dates had passed: an archive is history."
    return "What it asks was too vague to act on, or was already settled in its thread."


def _sent_nothing(mail: Mail) -> str:
    if any(intent.to_writer >= MEANT for intent in mail.reading.own.intents) or mail.reading.billing:
        return ""
    return "You wrote it, and it holds no firm ask, promise or proposal."


def _received_nothing(judge: Judge, mail: Mail, assessment: Assessment) -> str:
    reading = mail.reading
    if reading.billing and reading.billing.kind in ("receipt", "refund", "remittance"):
        return f"It is a {reading.billing.kind}: it opens no bill, and no open bill matches it."
    if reading.billing or reading.entries or assessment.verdict.needs_reply or assessment.asks or assessment.events:
        return ""
    if any(one.dropped or one.needs_reply is False for one in judge.lessons.of_sender(reading)) and reading.own.intents:
        return f"{assessment.verdict.reason} No task is left to make."
    if judge.me.overhears(reading.message):
        return "It is talk on a list that neither writes to you nor names you."
    if reading.message.origin not in ("person", "list"):
        return "It is automatic mail with no bill, invitation or deadline."
    if doubt := assessment.doubt:
        chance = f"“{shorten(doubt.sentence, 120)}” may be for you, but Mailday is only {doubt.confidence:.0%} sure"
        return f"{chance}. `mailday tasks add --mail {mail_id(mail.key)}` makes it a task."
    for intent in reading.own.of_kind("ask", "question", "delegate", "proposal"):
        return f"“{shorten(intent.sentence, 120)}” is addressed to someone else."
    return "No ask, question, bill or meeting was found in its own words (quoted history does not count)."
