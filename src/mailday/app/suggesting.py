"""Suggestions as they stand now."""

from msgspec.structs import replace

from mailday.actions.planner import Planner
from mailday.agenda.carry_out import busy_memory
from mailday.agenda.tracked import PENDING, Agenda, Tracked
from mailday.app.workspace import Workspace
from mailday.records import Suggestion
from mailday.settings import Settings


def as_of_now(tracked: Tracked[Suggestion], agenda: Agenda, settings: Settings) -> Suggestion:
    """Slots are chosen when the reply is read, so that they are still free and still ahead."""
    suggestion, now = tracked.record, settings.clock()
    if suggestion.status != "waiting":
        return suggestion
    if not any(task.id == suggestion.task_id and task.status in PENDING for task in agenda.tasks_as_of(now)):
        return replace(suggestion, status="obsolete")
    if tracked.action is None or "body" in tracked.pinned:
        return suggestion
    memory = busy_memory((event for event in agenda.events if event.thread != tracked.thread), agenda.tasks)
    call = Planner(tracked.action, memory, settings, now).recommend().tool_call
    if call is None or call.name != "compose_reply":
        return replace(suggestion, status="obsolete")
    return replace(suggestion, slots=tuple(call.args["slots"]), body=call.args["body"])


def suggestions(workspace: Workspace, *, everything: bool = False) -> list[Suggestion]:
    agenda = workspace.agenda()
    current = (as_of_now(tracked, agenda, workspace.settings) for tracked in agenda.suggestions)
    return [suggestion for suggestion in current if everything or suggestion.status == "waiting"]
