"""How a bullet was read, in plain words."""

from mailday.triage.rules.bullets import Meaning
from mailday.triage.rules.conditions import AllOf, Condition, Not, all_of
from mailday.triage.rules.predicates import NotUnderstoodError

_MAX_QUOTE = 80


def enforced_reading(meaning: Meaning, edge_case: bool) -> str:
    strength = "Edge case" if edge_case else "Hedged" if meaning.hedged else "Firm"
    sentences = (f"{_when(condition)}: {', '.join(map(str, said))}." for condition, said in meaning.clauses)
    return f"{strength}. {' '.join(sentences)}"


def advice_reading(text: str, error: NotUnderstoodError) -> str:
    """It offers no rewording: one made from the parts that were understood would mean something else."""
    why = error.why
    if not why:
        words = text[error.tokens[0].start : error.tokens[-1].end] if error.tokens else text
        why = f"Not understood: “{words[:_MAX_QUOTE]}{'…' if len(words) > _MAX_QUOTE else ''}”"
    return f"{why}. It changes nothing; only a language model gets it."


def _when(condition: Condition) -> str:
    parts = condition.parts if isinstance(condition, AllOf) else (condition,)
    wanted = [part for part in parts if not isinstance(part, Not)]
    exceptions = " or ".join(str(part.part) for part in parts if isinstance(part, Not))
    if not wanted:
        return f"Unless {exceptions}"
    return f"If {all_of(wanted)}" + (f", unless {exceptions}" if exceptions else "")
