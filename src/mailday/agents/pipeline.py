"""Route, plan, execute, curate: an answer with no model."""

from msgspec.structs import replace

from mailday.agents.changes import how_to
from mailday.agents.curator import Answer, curate, report, shown
from mailday.agents.planning import plan_for
from mailday.agents.registry import execute
from mailday.agents.router import route
from mailday.agents.sources import Sources


def answer(question: str, sources: Sources) -> Answer:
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
