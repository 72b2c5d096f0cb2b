"""How pressing a text says that it is."""

from mailday.language.cues import cue_names
from mailday.language.sentences import split_sentences
from mailday.records import Priority


def priority_of(text: str) -> Priority:
    cues = {name for sentence in split_sentences(text) for name in cue_names(sentence)}
    return "high" if "high_priority" in cues else "low" if "low_priority" in cues else "medium"
