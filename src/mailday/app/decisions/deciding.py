"""The user's verbs. Each is one entry in the journal, so each can be undone."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.kinds import kind_of
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.payees import same_payee
from mailday.agenda.repeating import anchor_of_next
from mailday.agenda.tracked import Tracked
from mailday.app.workspace import Workspace
from mailday.core.codec import convert, digest, short_id
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, series, shorten
from mailday.core.records import Bill, Event, Record, Task, When
from mailday.core.times import day_of, full_words, instant, span
from mailday.store import journal

_PAST = {
    "add": "added",
    "approve": "approved",
    "attend": "attended",
    "delegate": "handed over",
    "dismiss": "dismissed",
    "done": "finished",
    "drop": "dropped",
    "edit": "edited",
    "let go": "let go of",
    "paid": "paid",
    "pin": "pinned",
    "push": "pushed",
    "reopen": "reopened",
    "snooze": "snoozed",
    "start": "started",
    "unpin": "unpinned",
}

Changes = Sequence[tuple[Tracked[Any], dict[str, Any]]]
Outcome = tuple[Decision, list[Record]]


def _listed(records: Sequence[Record]) -> str:
    if len(records) > 3:
        nouns = {kind_of(record).noun for record in records}
        return count(len(records), "record" if len(nouns) > 1 else nouns.pop())
    return series([f"“{shorten(kind_of(record).name_of(record), 60)}”" for record in records])


def prepare(
    workspace: Workspace, verb: str, changes: Changes, remark: str = "", more: Sequence[Target] = ()
) -> Outcome:
    """The decision that gives the records new values, and the records as they will then stand."""
    now, targets, records = workspace.settings.fixed_clock(), [], []
    for tracked, values in changes:
        targets.append(target := tracked.target(values))
        records.append(convert(target.snapshot | target.values, tracked.record_type))
    summary = f"{_PAST[verb]} {_listed(records)}{remark}"
    return Decision(now, verb, summary, (*targets, *more)), records


def retold(decision: Decision, summary: str) -> Decision:
    return replace(decision, summary=summary)


def _has_draft(decision: Decision) -> bool:
    return any(target.kind == "draft" for target in decision.targets)


def commit(workspace: Workspace, outcome: Outcome) -> Outcome:
    decision = journal.append(workspace.database(create=True), outcome[0])
    if _has_draft(decision):
        from mailday.app.decisions.drafts import save

        save(workspace, decision)
    return decision, outcome[1]


def record(workspace: Workspace, verb: str, changes: Changes, remark: str = "", more: Sequence[Target] = ()) -> Outcome:
    return commit(workspace, prepare(workspace, verb, changes, remark, more))


def _after(verb: str, tracked: Tracked[Any]) -> dict[str, Any]:
    """The values that the verb changes."""
    old = tracked.record
    if isinstance(old, Event) and verb == "done":
        return {} if old.attended else {"attended": True}
    if isinstance(old, Event) and verb == "reopen":
        return {"attended": False} | ({"status": "confirmed"} if old.status == "cancelled" else {})
    if verb not in tracked.statuses:
        raise MaildayError(f"`{verb}` does not fit the {tracked.kind} {old.id}", "Check the id")
    values: dict[str, Any] = {"status": tracked.statuses[verb]}
    if verb in ("start", "reopen") and old.snoozed_until:
        values["snoozed_until"] = None
    return values if values["status"] != old.status or verb == "reopen" or len(values) > 1 else {}


def set_status(workspace: Workspace, verb: str, found: Sequence[Tracked[Any]]) -> Outcome:
    changes = [(tracked, values) for tracked in found if (values := _after(verb, tracked))]
    if not changes:
        first = found[0].record
        state = "attended" if isinstance(first, Event) and verb == "done" else first.status
        raise MaildayError(f"{first.id} is {state} already", "Nothing was changed")
    if verb == "done" and all(isinstance(tracked, TrackedEvent) for tracked in found):
        verb = "attend"
    lessons: list[Target] = []
    if verb == "drop":
        from mailday.app.decisions.correcting import lessons_of_drop

        booked = {anchor for target in journal.targets(workspace.database(), "booking") for anchor in target.anchors}
        if any(isinstance(tracked, TrackedEvent) and not booked.isdisjoint(tracked.anchors) for tracked in found):
            workspace.warn("Its copy in your calendar stays. To remove that, undo its approval: see `mailday history`.")
        lessons = lessons_of_drop(workspace, found)
    repeating = [tracked for tracked, _ in changes if getattr(tracked.record, "repeat", "")]
    ends = ", which repeats no more" * (len(changes) == len(repeating) == 1 and verb in ("drop", "dismiss"))
    return record(workspace, verb, changes, ends, lessons)


def following(workspace: Workspace, records: Sequence[Record]) -> list[Task | Bill]:
    """What finishing these has brought, if they repeat."""
    finished = {one.id for one in records if getattr(one, "repeat", "") and one.status in ("done", "paid")}
    if not finished:
        return []
    agenda = workspace.agenda()
    everything: list[TrackedTask | TrackedBill] = [*agenda.tasks, *agenda.bills]
    anchors = {anchor_of_next(one) for one in everything if one.record.id in finished}
    return [one.record for one in everything if one.anchor in anchors and one.record.status == "open"]


def check_open(workspace: Workspace, tracked: Tracked[Any], done_to: str) -> None:
    """That it is an unfinished task, follow-up or bill."""
    if not isinstance(tracked.record, Task | Bill):
        raise MaildayError(f"{tracked.record.id} cannot be {done_to}", "That is for tasks, follow-ups and bills")
    now = workspace.settings.clock()
    status = tracked.as_of(now).status if isinstance(tracked, TrackedTask) else tracked.record.status
    if status not in ("open", "doing"):
        raise MaildayError(f"{tracked.record.id} is {status}", f"`mailday {tracked.group}s reopen` brings it back")


def snooze(workspace: Workspace, found: Sequence[Tracked[Any]], until: When) -> Outcome:
    if instant(until, workspace.settings.tz) <= workspace.settings.clock():
        raise MaildayError(f"{full_words(until)} is not in the future", "Give a later day or time")
    for tracked in found:
        check_open(workspace, tracked, "snoozed")
    today, zone = workspace.settings.clock().date(), workspace.settings.tz
    for one in (tracked.record for tracked in found):
        if one.due and today <= day_of(one.due, zone) < day_of(until, zone):
            workspace.warn(f"Note that {_listed([one])} is due before then, on {full_words(one.due)}.")
    changes = [(tracked, {"snoozed_until": until}) for tracked in found]
    return record(workspace, "snooze", changes, f" until {full_words(until)}")


def edit(workspace: Workspace, tracked: Tracked[Any], values: dict[str, Any]) -> Outcome:
    if not values:
        raise MaildayError("Nothing was given to change", f"See `mailday {tracked.group}s edit --help`")
    if tracked.record.status == "approved":
        raise MaildayError(
            f"{tracked.record.id} is already a draft", "Edit the draft itself, or undo its approval first"
        )
    old, named = tracked.record, series(list(values)).replace("_", " ")
    if isinstance(old, Event):
        values = values | _times(old, values, workspace)
    elif isinstance(old, Bill) and "due" in values:
        values = values | {"due_inferred": False}
    elif (
        isinstance(tracked, TrackedTask)
        and values.get("due")
        and old.reply_by
        and not old.due
        and tracked.role != "ask"
    ):
        # A bare reply has no other work, so its new date is the date of the reply.
        values = {"reply_by": day_of(values["due"], workspace.settings.tz)} | values
    return record(workspace, "edit", [(tracked, values)], f" ({named})")


def _times(old: Event, values: dict[str, Any], workspace: Workspace) -> dict[str, Any]:
    """A moved event keeps its length."""
    if values.keys().isdisjoint(("start", "end")):
        return {}
    zone, start = workspace.settings.tz, values.get("start", old.start)
    same_form = isinstance(start, datetime) == isinstance(old.start, datetime) == isinstance(old.end, datetime)
    end = values.get("end", start + (old.end - old.start) if old.end and same_form else None)
    if end and (isinstance(end, datetime) != isinstance(start, datetime) or instant(end, zone) < instant(start, zone)):
        raise MaildayError("The end does not fit the start", "Give two days or two times, the end after the start")
    return {"start": start, "end": span(start, end, zone)[1] if isinstance(start, datetime) else end}


def add(
    workspace: Workspace,
    new: Task | Bill | Event,
    messages: tuple[int, ...] = (),
    more: Sequence[Target] = (),
    area: str = "",
    remark: str = "",
) -> Outcome:
    """`messages` are those that it was made of."""
    database = workspace.database(create=True)
    with database.writing():
        kind = kind_of(new)
        anchor = digest("own", journal.length(database), kind.title_of(new), workspace.settings.clock().timestamp())
        tracked = kind(replace(new, id=short_id(kind.kind[0], anchor)), anchor, messages=messages)
        return record(workspace, "add", [(tracked, {"area": area} if area else {})], remark, more)


def open_bills(workspace: Workspace, payee: str | None, before: When | None) -> list[TrackedBill]:
    zone = workspace.settings.tz
    found = [
        tracked
        for tracked in workspace.agenda().bills
        if tracked.record.status == "open"
        and (payee is None or same_payee(payee, tracked.record.payee))
        and (before is None or instant(tracked.record.due, zone) < instant(before, zone))
    ]
    if not found:
        raise MaildayError("No open bill fits", "`mailday bills list` shows their payees and dates")
    return found


def mark_autopay(workspace: Workspace, payee: str, *, autopay: bool) -> Decision:
    """Holds for the payee's open bills and for all later ones."""
    bills = [tracked.record for tracked in workspace.agenda().bills]
    payee = next((bill.payee for bill in bills if bill.id == payee), payee)
    if not (names := sorted({bill.payee for bill in bills if same_payee(bill.payee, payee)}, key=len)):
        known = series(sorted({bill.payee for bill in bills})[:8])
        raise MaildayError(f"No bill is from `{payee}`", f"The payees are {known}" if known else "Import a bill first")
    if not all(same_payee(names[0], name) for name in names):
        raise MaildayError(f"`{payee}` could be {series(names, 'or')}", "Give the whole name")
    target = Target("payee", (), {"payee": names[0], "autopay": autopay})
    summary = f"marked {names[0]} as {'paid automatically' if autopay else 'paid by hand'}"
    now = workspace.settings.fixed_clock()
    return journal.append(workspace.database(), Decision(now, "autopay", summary, (target,)))


def undo(workspace: Workspace, number: int | None = None) -> Decision:
    """The latest decision that stands, or the one with this number."""
    database = workspace.database()
    with database.writing():
        standing = journal.standing(database)
        decision = next((d for d in reversed(standing) if number in (None, d.number)), None)
        if decision is None:
            cause = "There is nothing to undo" if number is None else f"No decision {number} stands"
            raise MaildayError(cause, "`mailday history` lists your decisions")
        now = workspace.settings.fixed_clock()
        if decision.verb == "rules":
            from mailday.app.decisions.rule_edits import take_back

            take_back(workspace, decision)
        for voided in [decision, *_resting_on(decision, standing)]:
            journal.append(database, Decision(now, "undo", voided.summary), voids=voided.number)
    if _has_draft(decision):
        from mailday.app.decisions.drafts import withdraw

        withdraw(workspace, decision)
    return replace(decision, undone=True)


def redo(workspace: Workspace, number: int) -> Decision:
    """Makes a decision that was undone again, as a new entry."""
    database = workspace.database()
    with database.writing():
        history = journal.history(database)
        old = next((one for one in history if one.number == number and one.undone), None)
        if old is None or any(one.redoes == number for one in history):
            raise MaildayError(f"Decision {number} is not undone, or was made again already", "Nothing was changed")
        if old.verb == "rules":
            from mailday.app.decisions.rule_edits import put_back

            put_back(workspace, old)
        again = replace(old, at=workspace.settings.fixed_clock(), number=0, undone=False, redoes=number)
        return commit(workspace, (again, []))[0]


def clear_mail(workspace: Workspace, keys: Sequence[int]) -> Decision:
    """Takes messages off the brief's lists. It teaches nothing."""
    named = series([f"“{shorten(mail.message.subject, 60)}”" for mail in workspace.messages().mails(keys[:3])])
    summary = f"cleared {named if len(keys) <= 3 else count(len(keys), 'message')}"
    target = Target("cleared", (), {"keys": list(keys)})
    return journal.append(workspace.database(), Decision(workspace.settings.fixed_clock(), "clear", summary, (target,)))


def _resting_on(decision: Decision, standing: list[Decision]) -> list[Decision]:
    """When an add is taken back, what was later decided about that record alone goes with it."""
    added = {target.anchors for target in decision.targets if decision.verb == "add" and target.anchors}
    return [d for d in standing if d.number > decision.number and all(t.anchors in added for t in d.targets)]
