"""A question's work as a graph of steps."""

from graphlib import TopologicalSorter
from typing import Literal

from msgspec import Struct, field

Shown = Literal["always", "if any", "never"]  # the strongest first


class ToolStep(Struct, frozen=True):
    number: int
    tool: str  # "finance.bills"
    arguments: dict[str, object] = field(default_factory=dict)
    needs: dict[str, int] = field(default_factory=dict)  # the step whose finding fills each of these keywords
    shown: Shown = "always"


class TaskPlan(Struct, frozen=True):
    steps: tuple[ToolStep, ...]

    def execution_groups(self) -> list[list[ToolStep]]:
        """Each step is in the first group that comes after all that it needs. A cycle raises `ValueError`."""
        by_number, groups = {step.number: step for step in self.steps}, []
        sorter = TopologicalSorter({step.number: step.needs.values() for step in self.steps})
        sorter.prepare()
        while ready := sorted(sorter.get_ready()):
            groups.append([by_number[number] for number in ready])
            sorter.done(*ready)
        return groups
