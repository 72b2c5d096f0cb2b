"""The agents with their tools, and the running of a task graph."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from inspect import signature

from mailday.assistant.agents import calendar, email, finance, planner
from mailday.assistant.agents.findings import AgentFinding
from mailday.assistant.agents.graph import TaskPlan, ToolStep
from mailday.assistant.agents.sources import AgentSources

# A tool takes the sources, then typed keywords. A keyword of type `AgentFinding` is another step's result.
Tool = Callable[..., AgentFinding]

AGENTS: dict[str, tuple[Tool, ...]] = {
    "email": (
        email.awaited,
        email.owed_to_user,
        email.replies_owed,
        email.asks,
        email.promises,
        email.search_mail,
        email.new_mail,
        email.worth_reading,
        email.background,
        email.read_mail,
    ),
    "finance": (finance.bills, finance.payments),
    "calendar": (calendar.meetings, calendar.next_meeting, calendar.clashes, calendar.free_time),
    "planner": (planner.tasks, planner.priorities, planner.preparation, planner.fit),
}
TOOLS = {f"{agent}.{tool.__name__}": tool for agent, tools in AGENTS.items() for tool in tools}


def keywords_of(tool: str) -> list[str]:
    return list(signature(TOOLS[tool]).parameters)[1:]


def execute(plan: TaskPlan, sources: AgentSources) -> dict[int, AgentFinding]:
    """Each step's finding, by its number. The steps of one group run at the same time."""
    findings: dict[int, AgentFinding] = {}

    def run(step: ToolStep) -> AgentFinding:
        return TOOLS[step.tool](
            sources, **step.arguments, **{name: findings[need] for name, need in step.needs.items()}
        )

    with ThreadPoolExecutor(len(AGENTS)) as pool:
        for group in plan.execution_groups():
            findings.update(zip([step.number for step in group], list(pool.map(run, group)), strict=True))
    return findings
