"""What each form does."""

from collections.abc import Callable, Mapping
from typing import Any, get_args

from msgspec import Struct

from mailday.agenda.decisions import Decision
from mailday.agenda.kinds.events import TrackedEvent
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.app.decisions import approving, correcting, deciding, rule_edits, typed_records
from mailday.app.queries import lookup, typed_dates
from mailday.app.sync import writing
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, sentence
from mailday.core.records import Category

Form = Mapping[str, str]

_FIELDS = {
    "task": ("title", "due", "reply_by", "priority", "note"),
    "bill": ("payee", "amount", "number", "due", "note"),
    "event": ("title", "start", "end", "location", "note"),
    "suggestion": ("subject", "body"),
}


class Notice(Struct, frozen=True):
    text: str
    undo: int | None = None
    fault: bool = False


def _told(decision: Decision, more: str = "") -> Notice:
    return Notice(f"{sentence(decision.summary)} {more}".strip(), decision.number)


def _one_of(value: str, choices: tuple[Any, ...]) -> Any:
    if value not in choices:
        raise MaildayError(f"`{value}` is not one of the choices", "Reload the page and try again")
    return value


def _number(text: str, most: int) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 12 and int(text) <= most):
        raise MaildayError(f"`{text}` is not a number from 0 to {most}", "Correct it and try again")
    return int(text)


def _status(workspace: Workspace, form: Form) -> Notice:
    return _told(deciding.set_status(workspace, form["verb"], lookup.find_records(workspace, [form.get("id", "")]))[0])


def _snooze(workspace: Workspace, form: Form) -> Notice:
    until = typed_dates.read_when(form.get("until") or "tomorrow", workspace.settings)
    return _told(deciding.snooze(workspace, lookup.find_records(workspace, [form.get("id", "")]), until)[0])


def _changed(form: Form, kind: str) -> dict[str, str]:
    """A field that was left as it was stays open to later mail."""
    typed = {name: form[name].replace("\r\n", "\n") for name in _FIELDS[kind] if name in form}
    if "priority" in typed:
        _one_of(typed["priority"], ("high", "medium", "low"))
    return {name: text for name, text in typed.items() if text.split() != form.get(f"was_{name}", "").split()}


def _edit(workspace: Workspace, form: Form) -> Notice:
    (tracked,) = lookup.find_records(workspace, [form.get("id", "")])
    if not (typed := _changed(form, tracked.kind)):
        return Notice("Nothing was changed.")
    values = typed_records.read_fields(tracked.record, typed, workspace.settings)
    return _told(deciding.edit(workspace, tracked, values)[0])


def _add(workspace: Workspace, form: Form) -> Notice:
    read = typed_records.READERS[_one_of(form.get("kind", "task"), tuple(typed_records.READERS))]
    return _told(deciding.add(workspace, read(form.get("words", ""), workspace.settings))[0])


def _written(steps: list[writing.Step]) -> str:
    if fault := next((step.fault for step in steps if step.fault), None):
        return f"The server has not been changed yet. {fault}"
    left = "was changed or removed elsewhere, and was left alone on"
    said = {("put", "done"): "is now on", ("remove", "done"): "was removed from"}
    return " ".join(
        f"The {step.kind} {said.get((step.action, step.outcome), left)} {step.account}."
        for step in steps
        if step.kind in ("draft", "event")
    )


def _approve(workspace: Workspace, form: Form) -> Notice:
    from mailday.app.decisions import drafts

    (tracked,) = lookup.find_records(workspace, [form.get("id", "")])
    if isinstance(tracked, TrackedEvent):
        outcome = approving.events(workspace, [tracked], None)
    else:
        # What is approved is the text on the screen, though its free slots may have moved on since.
        found = lookup.find_of_kind(workspace, [tracked.record.id], TrackedSuggestion)
        shown = {name: form[name].replace("\r\n", "\n").strip() for name in _FIELDS["suggestion"] if name in form}
        outcome = approving.replies(workspace, found, shown)
    decision, _ = deciding.commit(workspace, outcome)
    files = [f"The draft is {path}." for path, _ in drafts.files_of(workspace, decision)]
    return _told(decision, " ".join([*files, _written(writing.reconcile(workspace))]))


def _correct(workspace: Workspace, form: Form) -> Notice:
    category = _one_of(form["category"], get_args(Category)) if "category" in form else None
    priority = _number(form["priority"], 100) if "priority" in form else None
    needs_reply = form["reply"] == "yes" if "reply" in form else None
    result = correcting.correct(
        workspace, lookup.find_mail(workspace, form.get("id", "")), category, priority, needs_reply
    )
    rule = f" To make it a rule, add this under Rules: {result.bullet}" * bool(result.bullet)
    return _told(result.decision, result.also + rule)


def _undo(workspace: Workspace, form: Form) -> Notice:
    decision = deciding.undo(workspace, _number(form["number"], 10**9) if "number" in form else None)
    more = _written(writing.after_undo(workspace, decision))
    return Notice(f"{sentence(f'undone: {decision.summary}')} {more}".strip())


def _save_rules(workspace: Workspace, form: Form) -> Notice:
    return _told(rule_edits.save(workspace, rule_edits.parsed(workspace, form.get("text", "")), form.get("base", "")))


def _sync(workspace: Workspace, form: Form) -> Notice:
    from mailday.app.sync.syncing import Sync

    reports = Sync(workspace).run([form["name"]] if "name" in form else [], older_at_most=0)
    faults = [f"{report.account}: {report.fault}" for report in reports if report.fault]
    faults += [f"Skipped {one.name}: {one.why}." for report in reports for one in report.skipped[:1]]
    return Notice(
        " ".join([f"{count(sum(report.messages for report in reports), 'new message')}.", *faults]), fault=bool(faults)
    )


ACTIONS: dict[str, Callable[[Workspace, Form], Notice]] = {
    **dict.fromkeys(("done", "drop", "start", "reopen"), _status),
    "snooze": _snooze,
    "edit": _edit,
    "add": _add,
    "approve": _approve,
    "correct": _correct,
    "undo": _undo,
    "save-rules": _save_rules,
    "sync": _sync,
}
