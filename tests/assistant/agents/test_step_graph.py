from threading import Barrier

import pytest

from mailday.app.queries.asking import ask
from mailday.assistant.agents import registry
from mailday.assistant.agents.findings import AgentFinding
from mailday.assistant.agents.step_graph import TaskPlan, ToolStep


def test_a_step_is_in_the_first_group_after_all_that_it_needs():
    plan = TaskPlan(
        (ToolStep(1, "a", needs={"x": 2, "y": 4}), ToolStep(2, "b"), ToolStep(3, "c"), ToolStep(4, "d", needs={"x": 2}))
    )
    assert [[step.number for step in group] for group in plan.execution_groups()] == [[2, 3], [4], [1]]


def test_a_cycle_is_refused():
    with pytest.raises(ValueError, match="cycle"):
        TaskPlan((ToolStep(1, "a", needs={"x": 2}), ToolStep(2, "b", needs={"x": 1}))).execution_groups()


def test_independent_steps_run_at_the_same_time(monkeypatch):
    both = Barrier(2, timeout=30)

    def meet(_sources, *, word):
        both.wait()
        return AgentFinding(word)

    monkeypatch.setitem(registry.TOOLS, "meet", meet)
    monkeypatch.setitem(registry.TOOLS, "join", lambda _sources, *, one, other: AgentFinding(one.text + other.text))
    steps = (
        ToolStep(1, "meet", {"word": "a"}),
        ToolStep(2, "meet", {"word": "b"}),
        ToolStep(3, "join", needs={"one": 1, "other": 2}),
    )
    assert registry.execute(TaskPlan(steps), None)[3].text == "ab"


def test_work_that_two_clauses_share_is_done_once(week):
    assert [step.tool for step in ask(week, "what is due, and what do I owe?").steps] == [
        "planner.tasks",
        "finance.bills",
    ]
