"""`ask` changes nothing. For an order, it names the command that would."""

from typing import Any

from mailday.agenda.kinds import kind_of
from mailday.agenda.tracked import Tracked
from mailday.assistant.agents.findings import AgentFinding, AnswerLine, narrowed, open_tasks
from mailday.assistant.agents.router import Request
from mailday.assistant.agents.sources import AgentSources
from mailday.core.records import Event
from mailday.core.times import localised, span

_COMMANDS = {
    "done": "mailday done {id}",
    "snooze": "mailday snooze {id} {when}",
    "drop": "mailday drop {id}",
    "move": "mailday tasks edit {id} --due {when}",
    "move event": "mailday events edit {id} --start {when}",
    "snooze event": "mailday events edit {id} --start {when}",
    "approve": "mailday suggestions approve ID",
    "approve event": "mailday events approve {id}",
    "move bill": "mailday bills edit {id} --due {when}",
    "pay": "mailday bills paid {id}",
    "undo": "mailday undo",
}
_ADVICE = {
    "add": 'To add it, run `mailday tasks add "WHAT AND WHEN"`, or the same with `events`, `bills` or `followups`.',
    "send": "Mailday never sends mail. `mailday suggestions list` shows the replies that it has drafted.",
    "delete": "Mailday never deletes or files mail. `mailday drop ID` drops a record.",
}
_UNCHANGED = "Nothing was changed."


def how_to(request: Request, sources: AgentSources) -> AgentFinding:
    (command,) = request.facets
    if command in _ADVICE:
        return AgentFinding(f"{_UNCHANGED} {_ADVICE[command]}")
    target, kind = _target(request, sources, bills_only=command == "pay")
    period, when = request.period, "WHEN"
    if period and not (kind == "event" and not (request.about or request.person)):
        when = f"{period.start:%Y-%m-%dT%H:%M}" if period.exact else f"{period.start:%Y-%m-%d}"
    text = _COMMANDS.get(f"{command} {kind}", _COMMANDS[command]).format(id=target.id if target else "ID", when=when)
    lead = "Mailday pays nothing; once you have, run:" if command == "pay" else "To do that, run:"
    hint = " `mailday plan --all` shows the ids." * ("ID" in text and command != "approve")
    return AgentFinding(f"{_UNCHANGED}{hint} {lead}", (target,) if target and target.id in text else (), command=text)


def _target(request: Request, sources: AgentSources, *, bills_only: bool) -> tuple[AnswerLine | None, str]:
    """The one record that is meant, if there is no doubt, and its kind."""
    settings, agenda, period = sources.settings, sources.agenda(), request.period
    events = [t for t in agenda.events if span(t.record.start, t.record.end, settings.tz)[1] > settings.clock()]
    bills = [tracked for tracked in agenda.bills if tracked.record.status == "open"]
    tasks = [t for t in (*open_tasks(sources), *open_tasks(sources, waiting=True)) if t.role != "preparation"]
    candidates: list[Tracked[Any]] = [*bills] if bills_only else [*tasks, *bills, *events]
    found, choice = narrowed(candidates, request.person, request.about)
    if not (request.person or choice.about):
        found = [tracked for tracked in events if period and tracked.record.start == period.start]
    if len(found) != 1:
        return None, found[0].kind if len({tracked.kind for tracked in found}) == 1 else ""
    record = found[0].record
    when = record.start if isinstance(record, Event) else record.due
    title = kind_of(record).title_of(record)
    return AnswerLine(record.id, when and localised(when, settings.tz), title), found[0].kind
