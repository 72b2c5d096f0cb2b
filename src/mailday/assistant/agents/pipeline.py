"""Route, plan, execute, curate: an answer with no model."""

from msgspec.structs import replace

from mailday.assistant.agents.change_commands import how_to
from mailday.assistant.agents.curator import Answer, curate, report, shown
from mailday.assistant.agents.registry import execute
from mailday.assistant.agents.router import route
from mailday.assistant.agents.sources import AgentSources
from mailday.assistant.agents.step_choice import plan_for


def answer(question: str, sources: AgentSources) -> Answer:
    routed = route(question, sources.agenda(), sources.settings)
    plan = plan_for(routed.requests, sources.settings)
    findings = execute(plan, sources)
    orders = [how_to(request, sources) for request in routed.requests if request.intent == "change"]
    steps = tuple(
        report(step, number, findings[step.number])
        for number, group in enumerate(plan.execution_groups(), 1)
        for step in group
    )
    return replace(curate([*shown(plan, findings), *orders], routed.unrouted), requests=routed.requests, steps=steps)
