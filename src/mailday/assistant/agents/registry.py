"""The agents with their tools, and the running of a task graph."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from inspect import signature

from mailday.assistant.agents import calendar_agent, email_agent, finance_agent, planner_agent
from mailday.assistant.agents.findings import AgentFinding
from mailday.assistant.agents.sources import AgentSources
from mailday.assistant.agents.step_graph import TaskPlan, ToolStep

# A tool takes the sources, then typed keywords. A keyword of type `AgentFinding` is another step's result.
Tool = Callable[..., AgentFinding]

AGENTS: dict[str, tuple[Tool, ...]] = {
    "email": (
        email_agent.awaited,
        email_agent.owed_to_user,
        email_agent.replies_owed,
        email_agent.asks,
        email_agent.promises,
        email_agent.search_mail,
        email_agent.new_mail,
        email_agent.worth_reading,
        email_agent.background,
        email_agent.read_mail,
    ),
    "finance": (finance_agent.bills, finance_agent.payments),
    "calendar": (
        calendar_agent.meetings,
        calendar_agent.next_meeting,
        calendar_agent.clashes,
        calendar_agent.free_time,
    ),
    "planner": (
        planner_agent.tasks,
        planner_agent.priorities,
        planner_agent.finished,
        planner_agent.preparation,
        planner_agent.fit,
    ),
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
