"""How pressing a text says that it is."""

from mailday.core.records import Priority
from mailday.text.cues import cue_names
from mailday.text.sentences import split_sentences


def priority_of(text: str) -> Priority:
    cues = {name for sentence in split_sentences(text) for name in cue_names(sentence)}
    return "high" if "high_priority" in cues else "low" if "low_priority" in cues else "medium"
