"""How a bullet was read, in plain words."""

from mailday.triage.rules.bullets import MAX_LENGTH, Meaning
from mailday.triage.rules.conditions import AllOf, Condition, Not, all_of
from mailday.triage.rules.effects import Bounds, Effect, Reply, SetCategory, Shift, effects
from mailday.triage.rules.predicates import NotUnderstoodError
from mailday.triage.rules.tokens import Cursor, RuleToken, mentions, tokenize
from mailday.triage.rules.values import SearchedField, category_of, is_address, tests

_MAX_QUOTE = 80


def enforced_reading(meaning: Meaning, edge_case: bool) -> str:
    strength = "Edge case" if edge_case else "Hedged" if meaning.hedged else "Firm"
    sentences = (f"{_when(condition)}: {', '.join(map(str, said))}." for condition, said in meaning.clauses)
    return f"{strength}. {' '.join(sentences)}"


def advice_reading(text: str, heading: str | None, error: NotUnderstoodError) -> str:
    """What was not understood, and an enforced bullet made from the parts that were."""
    why = error.why
    if not why:
        words = text[error.tokens[0].start : error.tokens[-1].end] if error.tokens else text
        why = f"Not understood: “{words[:_MAX_QUOTE]}{'…' if len(words) > _MAX_QUOTE else ''}”"
    tokens = tokenize(text[:MAX_LENGTH])
    return (
        f"{why}. Only a language model gets it. This would be enforced: {_subject(tokens, heading)} → {_does(tokens)}."
    )


def _when(condition: Condition) -> str:
    parts = condition.parts if isinstance(condition, AllOf) else (condition,)
    wanted = [part for part in parts if not isinstance(part, Not)]
    exceptions = " or ".join(str(part.part) for part in parts if isinstance(part, Not))
    if not wanted:
        return f"Unless {exceptions}"
    return f"If {all_of(wanted)}" + (f", unless {exceptions}" if exceptions else "")


def _subject(tokens: list[RuleToken], heading: str | None) -> str:
    values = [one.text for one in tokens if one.kind == "value" and not category_of(one.text) and "`" not in one.text]
    addresses = [f"`{value}`" for value in values if is_address(value) and tests([[value]], SearchedField("sender"))]
    words = [
        f"`{value}`" for value in values if value.replace(" ", "").isalnum() and not value.lower().startswith("pri")
    ]
    if addresses:
        return f"Mail from {' or '.join(addresses[:3])}"
    if not words and (heading == "sender" or mentions(tokens, "heading", "sender")):
        return "Mail from `name@example.com`"
    field = "Subject" if heading == "subject" or mentions(tokens, "heading", "subject") else "Body"
    return f"{field} contains {' or '.join(words[:3]) or '`a telling word`'}"


def _does(tokens: list[RuleToken]) -> str:
    cursor = Cursor(tokens)
    found: dict[type[Effect], str] = {}
    negative = False
    while not cursor.done:
        is_bare_number = cursor.peek("number") or cursor.sees_in("priority") not in (None, "noun", "raise", "lower")
        new = [] if is_bare_number else effects(cursor, negative)
        if not new:
            negative = cursor.sees("negation") or (negative and not cursor.peek("mark"))
            cursor.at += 1
        for effect in new:
            if isinstance(effect, SetCategory | Bounds | Shift | Reply):
                found[type(effect)] = f"`{effect.category}`" if isinstance(effect, SetCategory) else str(effect)
    return ", ".join(found.values()) or "priority at least 60"
