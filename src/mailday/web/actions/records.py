"""Deciding on records, and taking that back."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from mailday.agenda.decisions import Decision
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.agenda.tracked import Tracked
from mailday.app.decisions import approving, deciding, steering, typed_kinds, typed_records
from mailday.app.queries import approved, focusing, lookup, typed_dates
from mailday.app.sync import writing
from mailday.app.sync.steps import Step
from mailday.core.errors import MaildayError
from mailday.core.phrasing import sentence
from mailday.core.times import full_words
from mailday.web.visit import Notice, Visit, told

_FIELDS = {
    "task": ("title", "due", "reply_by", "priority", "minutes", "repeat", "note"),
    "bill": ("payee", "amount", "number", "due", "repeat", "note"),
    "event": ("title", "start", "end", "location", "note"),
    "suggestion": ("subject", "body"),
}
_MOST_DECISIONS = 10**9


def _found(visit: Visit) -> list[Tracked[Any]]:
    if not visit.text("id"):
        raise MaildayError("Nothing is selected", "Select a row first")
    return lookup.find_records(visit.workspace, visit.text("id").split())


def _save_typed(visit: Visit) -> Decision | None:
    """As a decision of its own, so that undoing what follows leaves it. A field left as it was stays open to mail."""
    tracked = _found(visit)[0]
    typed = {name: visit.text(name) for name in _FIELDS[tracked.kind] if name in visit.fields}
    if "priority" in typed:
        visit.one_of("priority", ("high", "medium", "low"))
    if changed := {name: text for name, text in typed.items() if text != visit.text(f"was_{name}")}:
        values = typed_records.read_fields(tracked.record, changed, visit.workspace.settings)
        return deciding.edit(visit.workspace, tracked, values)[0]
    return None


def edit(visit: Visit) -> Notice:
    return told(decision) if (decision := _save_typed(visit)) else Notice("Nothing was changed.")


def set_status(visit: Visit) -> Notice:
    with suppress(*[MaildayError] * (visit.text("verb") == "drop")):  # a slip in a field must not stop that
        _save_typed(visit)
    decision, records = deciding.set_status(visit.workspace, visit.text("verb"), _found(visit))
    following = deciding.following(visit.workspace, records)[:3]
    return told(decision, *(f"The next is due {full_words(one.due)}." for one in following if one.due))


def snooze(visit: Visit) -> Notice:
    until = typed_dates.read_when(visit.text("until") or "tomorrow", visit.workspace.settings)
    found = _found(visit)
    movable = [one for one in found if not isinstance(one, TrackedEvent)] or found
    return told(deciding.snooze(visit.workspace, movable, until)[0], "Meetings stay." * (len(movable) < len(found)))


def pin(visit: Visit) -> Notice:
    is_off, settings = visit.text("verb") == "unpin", visit.workspace.settings
    when = None if is_off else typed_dates.read_plan_time(visit.text("when") or "today", settings)
    decision, records = steering.pin(visit.workspace, _found(visit), when)
    blocks = focusing.focus(visit.workspace).blocks if isinstance(when, datetime) else ()
    start = next((block.start for block in blocks if records[0].id in block.ids), when)
    moved = f"That time is taken, so its block is at {start:%H:%M}." if len(records) == 1 and start != when else ""
    return with_writes(told(decision, moved), writing.keep_blocks_current(visit.workspace))


def push(visit: Visit) -> Notice:
    decision, _ = steering.push(visit.workspace, None)
    return with_writes(told(decision), writing.keep_blocks_current(visit.workspace))


def add(visit: Visit) -> Notice:
    kind: Any = visit.one_of("kind", ("", *typed_records.READERS)) if "kind" in visit.fields else "task"
    typed = typed_kinds.read_any(visit.text("words"), visit.workspace.settings, kind or None)
    return told(deciding.add(visit.workspace, typed.record)[0], typed.reading)


def autopay(visit: Visit) -> Notice:
    _save_typed(visit)
    return told(deciding.mark_autopay(visit.workspace, _found(visit)[0].record.id, autopay="off" not in visit.fields))


def with_writes(notice: Notice, steps: list[Step]) -> Notice:
    if fault := next((step.fault for step in steps if step.fault), None):
        text = f"{notice.text} The server has not been changed yet; the next sync tries again. {fault}"
        return replace(notice, text=text, fault=True)
    left = "was changed or removed elsewhere, and was left alone on"
    said = {("put", "done"): "is now on", ("remove", "done"): "was removed from"}
    lines = (
        f"The {step.kind} {said.get((step.action, step.outcome), left)} {step.account}."
        for step in steps
        if step.kind in ("draft", "event")
    )
    return replace(notice, text=" ".join([notice.text, *lines]))


def approve(visit: Visit) -> Notice:
    workspace, tracked = visit.workspace, _found(visit)[0]
    if isinstance(tracked, TrackedEvent):
        decision, _ = deciding.commit(workspace, approving.events(workspace, [tracked], None))
        return with_writes(told(decision), writing.reconcile(workspace))
    if "body" in visit.fields and not visit.text("body"):
        raise MaildayError("The draft has no text", "Write some, or dismiss it")
    if tracked.record.status == "waiting":
        _save_typed(visit)
    # What is approved is the text on the screen, though its free slots may have moved on since.
    found = lookup.find_of_kind(workspace, [tracked.record.id], TrackedSuggestion)
    shown = {name: visit.text(name) for name in _FIELDS["suggestion"] if name in visit.fields}
    decision, _ = deciding.commit(workspace, approving.replies(workspace, found, shown))
    writing.reconcile(workspace)
    drafts = [one for one in approved.drafts(workspace, 1) if one.name == tracked.record.id]
    return replace(told(decision, *(one.where for one in drafts)), fault=any(one.waits for one in drafts))


def undo(visit: Visit) -> Notice:
    number = visit.number("number", _MOST_DECISIONS) if "number" in visit.fields else None
    decision = deciding.undo(visit.workspace, number)
    return with_writes(Notice(sentence(f"undone: {decision.summary}")), writing.after_undo(visit.workspace, decision))


def redo(visit: Visit) -> Notice:
    decision = deciding.redo(visit.workspace, visit.number("number", _MOST_DECISIONS))
    return with_writes(told(decision), writing.after_undo(visit.workspace, decision))
