"""Replies and notices that wait for the user."""

from datetime import date

from mailday.agenda.ledger import Ledger, Turn
from mailday.agenda.tracked import Change, Tracked, is_pending, is_snoozed
from mailday.core.codec import digest
from mailday.core.records import Suggestion, Task, ToolCall
from mailday.core.times import full_words
from mailday.planner.extract import Found
from mailday.planner.replies import letter
from mailday.text.names import first_name

_TITLES = {
    "confirm_time": "Offer {} some times",
    "propose_alternatives": "Offer {} other times",
    "delegate": "Pass it on to {}",
}


def reply(ledger: Ledger, turn: Turn, found: Found, call: ToolCall, task: Tracked[Task] | None = None) -> None:
    if turn.archived or not turn.opens:
        return
    message, delegating = turn.message, call.args["intent"] == "delegate"
    redirected = message.reply_to if message.origin == "person" and not message.forward and not delegating else None
    topic = turn.reading.topic
    suggestion = Suggestion(
        "",
        "compose_reply",
        _TITLES[call.args["intent"]].format(first_name(found.who)) + (f": {topic}" if topic else ""),
        call.args["body"],
        to=ledger.me.others([redirected or found.who]) or ledger.me.others([found.who]),
        subject=f"{'Fwd' if delegating else 'Re'}: {topic}",
        slots=tuple(call.args["slots"]),
        task_id=task.record.id if task else None,
    )
    tracked = Tracked(suggestion, [found.anchor], quote=found.action.description)
    tracked.in_reply_to = turn.reply_chain
    if not delegating:
        tracked.action = found.action
        for earlier in ledger.in_thread(turn, Suggestion):
            if earlier.action and earlier.record.status == "waiting":
                ledger.change(turn, earlier, "a later proposal replaced it", status="obsolete")
    if suggestion.to:
        ledger.open(turn, tracked, "suggested")


def notify(ledger: Ledger, turn: Turn, found: Found, call: ToolCall) -> None:
    if turn.opens and not turn.archived and not turn.sent:
        title = f"{first_name(found.who)} asked again: {found.action.title}"
        notice = Suggestion("", "notify_user", title, call.args["message"], task_id=call.args["task_id"])
        ledger.open(turn, Tracked(notice, [found.anchor], quote=found.action.description), "suggested")


def attach(ledger: Ledger, turn: Turn, task: Tracked[Task]) -> None:
    """The replies suggested for this message last as long as the task of replying to it."""
    for tracked in ledger.in_thread(turn, Suggestion):
        if tracked.record.task_id is None:
            tracked.set(task_id=task.record.id)


def hear_user(ledger: Ledger, turn: Turn) -> None:
    for tracked in ledger.in_thread(turn, Suggestion):
        if tracked.action and tracked.record.status == "waiting":
            ledger.change(turn, tracked, "you replied", status="obsolete")


def retire(ledger: Ledger) -> None:
    """A suggestion for a finished task, or for none, has nothing left to say."""
    pending = {task.record.id for task in ledger.agenda.tasks if is_pending(task, ledger.now)}
    for tracked in ledger.agenda.suggestions:
        if tracked.record.status == "waiting" and tracked.record.task_id not in pending:
            tracked.set(status="obsolete")


def suggest_nudges(ledger: Ledger) -> None:
    for followup in ledger.agenda.tasks:
        task = followup.record
        if not (task.wait_for and is_pending(followup, ledger.now) and followup.heard and followup.in_reply_to):
            continue
        snoozed = is_snoozed(task, ledger.now, ledger.zone)
        if snoozed or ledger.day(ledger.now) < _quiet_from(ledger, task, ledger.day(followup.heard)):
            continue
        asked = full_words(ledger.day(followup.trail[0].at))
        body = letter(
            [followup.who], f"I am following up on my mail of {asked}:", f"> {followup.quote}", "Is there any news?"
        )
        title = f"Nudge {first_name(followup.who)} about {followup.matter}"
        nudge = Suggestion(
            "",
            "compose_reply",
            title,
            body,
            to=(followup.who,),
            subject=f"Re: {followup.topic}",
            task_id=task.id,
            email_id=task.email_id,
        )
        anchors = [digest(anchor, "nudge", int(followup.heard.timestamp())) for anchor in followup.anchors]
        trail = [Change(followup.heard, "the last word in this thread", followup.quote, task.email_id)]
        ledger.add(
            Tracked(nudge, anchors, in_reply_to=followup.in_reply_to, messages=followup.messages[:], trail=trail)
        )


def _quiet_from(ledger: Ledger, task: Task, heard: date) -> date:
    day = heard
    for _ in range(ledger.settings.nudge_after_days):
        day = ledger.settings.next_working_day(day)
    due = ledger.day(task.due) if task.due else None
    return ledger.settings.next_working_day(due) if due and due >= heard else day
