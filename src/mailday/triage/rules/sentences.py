"""A bullet's text as sentences that are ready for the grammar."""

from collections.abc import Iterator

from mailday.triage.rules.condition_grammar import ConditionGrammar
from mailday.triage.rules.effects import SetCategory
from mailday.triage.rules.predicates import NotUnderstoodError, PredicateGrammar
from mailday.triage.rules.remarks import is_explanation
from mailday.triage.rules.tokens import Cursor, RuleToken, tokenize
from mailday.triage.rules.values import label, people_list


def sentences(text: str) -> Iterator[list[RuleToken]]:
    return map(_with_list_in_place, _with_senders_named(list(_split(_without_asides(tokenize(text))))))


def _without_asides(tokens: list[RuleToken]) -> list[RuleToken]:
    """Brackets that only explain can stand anywhere, so they are taken out first."""
    kept: list[RuleToken] = []
    opened = None
    for token in tokens:
        kept.append(token)
        if token.word == "(":
            opened = len(kept)
        elif token.word == ")" and opened is not None:
            if _is_aside(kept[opened:-1]):
                del kept[opened - 1 :]
            opened = None
    return kept


def _is_aside(tokens: list[RuleToken]) -> bool:
    cursor = Cursor(tokens)
    if cursor.take("subdomain") and cursor.done:
        return True
    if any(token.kind == "value" for token in tokens) or not is_explanation(tokens):
        return False
    try:
        found = PredicateGrammar(tokens, ConditionGrammar(None), None).read()
    except NotUnderstoodError:
        return True
    return not found.hedged and all(isinstance(said.effect, SetCategory) for said in found.said)


def _split(tokens: list[RuleToken]) -> Iterator[list[RuleToken]]:
    sentence: list[RuleToken] = []
    depth = 0
    for token in tokens:
        depth = max(0, depth + (token.word == "(") - (token.word == ")"))
        if token.word not in (".", ";", "?"):
            sentence.append(token)
        elif depth:
            sentence.append(token._replace(word="—"))
        elif sentence:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _with_senders_named(found: list[list[RuleToken]]) -> list[list[RuleToken]]:
    """`Our clients are a and b. Mail from them is ...` becomes `Mail from a and b is ...`."""
    if len(found) < 2:
        return found
    first, second = Cursor(found[0]), Cursor(found[1])
    if not (first.take("appositive") and label(first) and first.literal("be")):
        return found
    senders = found[0][first.at :]
    second.skip("determiner", "mail")
    if not (people_list(first) and first.done and second.take("from") and second.literal("them", "him", "her")):
        return found
    return [[*found[1][: second.at - 1], *senders, *found[1][second.at :]], *found[2:]]


def _with_list_in_place(tokens: list[RuleToken]) -> list[RuleToken]:
    """`Mail from these domains is spam: a, b` becomes `Mail from these domains a, b is spam`."""
    colon = max((at for at, token in enumerate(tokens) if token.word == ":"), default=0)
    head, values = tokens[:colon], tokens[colon + 1 :]
    if not all(token.kind == "value" or token.word in (",", "and", "or") for token in values):
        return tokens
    cursor = Cursor(head)
    while not cursor.done and not cursor.take("list_ahead"):
        cursor.at += 1
    if cursor.done or cursor.peek("value") or cursor.word in (":", "("):
        return tokens
    return [*head[: cursor.at], *values, *head[cursor.at :]]
