"""A model's few sentences on the day: how they are asked for, and whether the plan bears them out."""

from mailday.llm.narrative.asking import prompt
from mailday.llm.narrative.checking import faults

__all__ = ["faults", "prompt"]
