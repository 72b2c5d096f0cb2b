"""A model's few sentences on the day: how they are asked for, and whether the plan bears them out."""

from mailday.assistant.llm.narrative.asking import prompt
from mailday.assistant.llm.narrative.checking import faults

__all__ = ["faults", "prompt"]
