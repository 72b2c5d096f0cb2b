"""Tells an explanation, which a bullet may carry freely, from a condition or an order that was not understood."""

from collections.abc import Sequence

from mailday.triage.rules.tokens import Cursor, RuleToken, mentions
from mailday.triage.rules.values import category_of, is_address


def is_explanation(tokens: Sequence[RuleToken]) -> bool:
    cursor = Cursor(tokens)
    if cursor.sees("unless", "if") and not cursor.sees("concession"):
        return False
    cursor.take("because")
    cursor.skip("lead_in")
    if mentions(tokens, "words", "about_rule") or _gives_an_order(cursor):
        return False
    # `They only write when it matters` is about people; `only when it matters` is about the bullet.
    loose_end = cursor.sees("speaker") or mentions(tokens[-2:], "words", "harmless")
    restricts = mentions(tokens[:-1] if loose_end else tokens, "words", "restriction")
    if cursor.sees("speaker"):
        return not (_names_effect(tokens) and (restricts or mentions(tokens, "words", "obligation")))
    has_values = any(token.kind == "value" and is_address(token.text) for token in tokens)
    orders = _names_effect(tokens) and (has_values or mentions(tokens, "words", "obligation"))
    return not (restricts or orders or cursor.sees("limiting") or _spells_effect(tokens))


def _gives_an_order(cursor: Cursor) -> bool:
    plural = not cursor.done and cursor.tokens[cursor.at].text.lower().endswith("s")  # `Alerts are noise`
    moves = cursor.sees_in("priority") in ("raise", "lower", "ceiling", "floor")
    return ((cursor.sees("action") or moves) and not plural) or _has_priority(cursor.tokens)


def _has_priority(tokens: Sequence[RuleToken]) -> bool:
    return mentions(tokens, "priority", "noun") and any(token.kind == "number" for token in tokens)


def _spells_effect(tokens: Sequence[RuleToken]) -> bool:
    return any(token.kind == "value" and category_of(token.text) for token in tokens)


def _names_effect(tokens: Sequence[RuleToken]) -> bool:
    return _spells_effect(tokens) or mentions(tokens, "category") or mentions(tokens, "priority", "noun")
