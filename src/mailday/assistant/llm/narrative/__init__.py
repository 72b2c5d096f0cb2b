"""A model's few sentences on the day: how they are asked for, and whether the plan bears them out."""

from mailday.assistant.llm.narrative.checking import faults
from mailday.assistant.llm.narrative.prompting import prompt

__all__ = ["faults", "prompt"]
