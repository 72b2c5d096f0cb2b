"""Suggesting a reply or a notice for a message, and taking it back."""

import re
from datetime import datetime, tzinfo

from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.core.records import Suggestion
from mailday.core.settings import Settings
from mailday.core.times import DAY, local, span
from mailday.planner.calls import ComposeReply, NotifyUser
from mailday.planner.extract import Found
from mailday.text.names import first_name

_TITLES = {
    "confirm_time": "Offer {} some times",
    "propose_alternatives": "Offer {} other times",
    "delegate": "Pass it on to {}",
}
_PITCH = _PROPOSED = 0.5
_EXCLUDES = re.compile(r"\b(?:except|apart from|other than|any ?\w+ but) (?:on )?\w+day", re.IGNORECASE)


def reply(
    ledger: Ledger,
    mail: ThreadedMail,
    found: Found,
    call: ComposeReply,
    task: TrackedTask | None = None,
    moves: tuple[str, ...] = (),
) -> None:
    if mail.archived or not mail.opens or not (task or _is_for_working_hours(ledger, mail, found)):
        return
    message, delegating = mail.message, call.intent == "delegate"
    redirected = message.reply_to if message.origin == "person" and not message.forward and not delegating else None
    topic = mail.reading.topic
    suggestion = Suggestion(
        "",
        "compose_reply",
        _TITLES[call.intent].format(first_name(found.who)) + (f": {topic}" if topic else ""),
        call.body,
        to=mail.me.others([redirected or found.who]) or mail.me.others([found.who]),
        subject=f"{'Fwd' if delegating else 'Re'}: {topic}",
        slots=tuple(call.slots),
        task_id=task.record.id if task else None,
    )
    tracked = TrackedSuggestion(suggestion, quote=found.action.description)
    tracked.in_reply_to = mail.reply_chain
    if not delegating:
        tracked.action, tracked.moves = found.action, moves
        for earlier in ledger.in_thread(mail, TrackedSuggestion):
            if earlier.action and earlier.record.status == "waiting":
                ledger.change(mail, earlier, "a later proposal replaced it", status="obsolete")
    if suggestion.to:
        ledger.open(mail, tracked, mail.claim_action(found), "suggested")


def _is_for_working_hours(ledger: Ledger, mail: ThreadedMail, found: Found) -> bool:
    """Free working hours answer no chat and no pitch, nor somebody who only mentions meeting or asks for an evening."""
    if mail.is_chat or mail.own.chance_of("pitch") >= _PITCH or (found.intent and found.intent.confidence < _PROPOSED):
        return False
    if _EXCLUDES.search(mail.message.text):
        return False  # the days that it names may be the ones to avoid
    asked = [span(date.start, date.end, ledger.zone) for date in found.action.dates if date.start and not date.exact]
    # The writer's afternoon may be the user's evening, and still deserves other times.
    written = mail.message.date
    zones = [ledger.zone, written.tzinfo if written and written.tzinfo else ledger.zone]
    return not asked or any(_has_working_hours(*times, zone, ledger.settings) for times in asked for zone in zones)


def _has_working_hours(start: datetime, end: datetime, zone: tzinfo, settings: Settings) -> bool:
    for day in (local(start, zone).date() + offset * DAY for offset in range(7)):
        opens, closes = (local(datetime.combine(day, hour), zone) for hour in settings.work_hours)
        if day.weekday() in settings.work_days and max(opens, start) < min(closes, end):
            return True
    return False


def notify(ledger: Ledger, mail: ThreadedMail, found: Found, call: NotifyUser) -> None:
    if mail.opens and not mail.archived and not mail.sent:
        title = f"{first_name(found.who)} asked again: {found.action.title}"
        notice = Suggestion("", "notify_user", title, call.message, task_id=call.task_id)
        ledger.open(
            mail, TrackedSuggestion(notice, quote=found.action.description), mail.claim_action(found), "suggested"
        )


def attach(ledger: Ledger, mail: ThreadedMail, task: TrackedTask) -> None:
    """The replies suggested for this message last as long as the task of replying to it."""
    for tracked in ledger.in_thread(mail, TrackedSuggestion):
        if tracked.record.task_id is None:
            tracked.set(task_id=task.record.id)


def hear_other(ledger: Ledger, mail: ThreadedMail) -> None:
    """Received mail changes a suggestion only by what it asks for."""


def hear_user(ledger: Ledger, mail: ThreadedMail) -> None:
    for tracked in ledger.in_thread(mail, TrackedSuggestion):
        if tracked.action and tracked.record.status == "waiting":
            ledger.change(mail, tracked, "you replied", status="obsolete")
