"""The task planner: from what was asked to the steps that answer it."""

from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from mailday.assistant.agents.periods import coming
from mailday.assistant.agents.registry import keywords_of
from mailday.assistant.agents.router import Request
from mailday.assistant.agents.step_graph import Shown, TaskPlan, ToolStep
from mailday.core.settings import Settings

# By intent, or by intent and facet.
_ONE_STEP = {
    "owe": "finance.bills",
    "waiting": "email.awaited",
    "waiting money": "email.owed_to_user",
    "replies": "email.replies_owed",
    "promised": "email.promises",
    "finished": "planner.finished",
    "free": "calendar.free_time",
    "schedule": "calendar.meetings",
    "schedule next": "calendar.next_meeting",
    "schedule clash": "calendar.clashes",
    "mail": "email.search_mail",
}
_GIVE_TASKS = ("planner.tasks", "planner.preparation", "email.asks", "email.promises", "email.replies_owed")


def plan_for(requests: Sequence[Request], settings: Settings) -> TaskPlan:
    draft = _Draft(settings)
    for request in requests:
        draft.answer(request)
    return TaskPlan(tuple(draft.steps))


class _Draft:
    def __init__(self, settings: Settings) -> None:
        self.steps: list[ToolStep] = []
        self._settings = settings

    def _add(self, tool: str, request: Request, shown: Shown = "always", **needs: int) -> int:
        """Work that two parts of a question share is done once."""
        offered = {name: getattr(request, name) for name in ("period", "person", "about", "minutes")}
        offered["overdue"] = "overdue" in request.facets
        arguments = {name: value for name, value in offered.items() if value and name in keywords_of(tool)}
        for place, step in enumerate(self.steps):
            if (step.tool, step.arguments, step.needs) == (tool, arguments, needs):
                self.steps[place] = replace(step, shown=min(step.shown, shown, key=get_args(Shown).index))
                return step.number
        self.steps.append(ToolStep(len(self.steps) + 1, tool, arguments, needs, shown))
        return len(self.steps)

    def answer(self, request: Request) -> None:
        match request.intent:
            case "focus":
                self._focus(request)
            case "due":
                self._add("planner.tasks", request)
                if "tasks" not in request.facets:
                    self._add("finance.bills", request, "if any")
                if "overdue" in request.facets:
                    self._add("email.awaited", request, "if any")
            case "owe" if "paid" in request.facets:
                self._add("finance.payments", request)
                self._add("finance.bills", request, "if any")
            case "asked":
                self._add("email.asks", request)
                if request.person:
                    self._add("finance.bills", replace(request, period=None), "if any")
            case "prepare":
                meeting = self._add("calendar.next_meeting", request)
                self._add("planner.preparation", request, meeting=meeting)
                self._add("email.background", request, "if any", meeting=meeting)
            case "schedule" if "which" in request.facets and (request.person or request.about):
                self._add("calendar.next_meeting", request)
            case "about":
                for tool in ("planner.tasks", "email.awaited", "finance.bills", "calendar.meetings"):
                    self._add(tool, request, "if any")
                self._add("email.search_mail", request)
            case "fit":
                self._fit(request)
            case "change":
                pass
            case intent:
                special = (_ONE_STEP.get(f"{intent} {facet}") for facet in sorted(request.facets))
                self._add(next(filter(None, special), _ONE_STEP[intent]), request)

    def _focus(self, request: Request) -> None:
        period = request.period or coming(7 if "week" in request.facets else 1, self._settings)
        request = replace(request, period=period, person="", about="")
        self._add("planner.priorities", request)
        if len(period.days) > 1:
            self._add("planner.tasks", request, "if any")
        self._add("calendar.meetings", request, "if any")
        if period.start <= self._settings.clock():
            self._add("email.worth_reading", request, "if any")

    def _fit(self, request: Request) -> None:
        earlier = [] if request.about or request.person else [s.number for s in self.steps if s.tool in _GIVE_TASKS]
        work = earlier[-1] if earlier else self._add("planner.tasks", replace(request, period=None))
        ahead = replace(request, period=request.period or coming(14, self._settings))
        self._add("planner.fit", request, work=work, free=self._add("calendar.free_time", ahead, "never"))
