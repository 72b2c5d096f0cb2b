"""A bullet's sentences as one rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from mailday.triage.rules.condition_grammar import ConditionGrammar
from mailday.triage.rules.conditions import Address, Condition, Name, Not, Trait, Words, all_of, leaves
from mailday.triage.rules.effects import TOP, Bounds, Effect, Exempt, ReadOriginal, SetCategory, effects
from mailday.triage.rules.predicates import NotUnderstoodError, Predicate, PredicateGrammar, Said
from mailday.triage.rules.remarks import is_explanation
from mailday.triage.rules.sentences import sentences
from mailday.triage.rules.tokens import Cursor, RuleToken, mentions

MAX_LENGTH = 10_000
_JOINS = ("but", "and", "while", ",")
_SUBJECT_WITHIN = 30  # tokens from the start of its sentence


class RuleClause(NamedTuple):
    condition: Condition
    effects: tuple[Effect, ...]


class Meaning(NamedTuple):
    """Where two clauses disagree, the later one is the exception and wins."""

    clauses: tuple[RuleClause, ...]
    hedged: bool


@dataclass
class _Statement:
    subject: list[Condition]
    said: list[Said]
    latest: Predicate


def read_bullet(text: str, heading: str | None) -> Meaning:
    """Raises NotUnderstoodError unless every word is understood or only explains."""
    if len(text) > MAX_LENGTH:
        raise NotUnderstoodError([], f"It is longer than {MAX_LENGTH:,} characters")
    if text.endswith("?"):
        raise NotUnderstoodError([], "It is a question")
    conditions = ConditionGrammar(heading)
    statements: list[_Statement] = []
    for sentence in sentences(text):
        _read_sentence(sentence, conditions, statements)
    if not statements:
        raise NotUnderstoodError([], "It does not say which mail it is about")
    if not all(statement.said for statement in statements):
        raise NotUnderstoodError([], "It sets no category, priority or reply")
    said = [one for statement in statements for one in statement.said]
    leading = next((one for one in said if isinstance(one.effect, SetCategory)), said[0])
    return Meaning(tuple(clause for statement in statements for clause in _clauses(statement)), leading.hedged)


def _read_sentence(tokens: list[RuleToken], conditions: ConditionGrammar, statements: list[_Statement]) -> None:
    """A sentence starts a statement, adds to the last one, or explains. `but` or `and` may join two sentences."""
    try:
        _read_whole(tokens, conditions, statements)
    except NotUnderstoodError as error:
        stuck = error.tokens[0].start if error.tokens else 0
        joins = [at for at, token in enumerate(tokens) if token.word in _JOINS and token.start <= stuck]
        if not joins or _opening(tokens[joins[-1] + 1 :], conditions, later=True) is None:
            raise
        first = _opening(tokens[: joins[-1]], conditions, later=bool(statements))
        if first is None or not first.said:
            raise
        statements.append(first)
        _read_whole(tokens[joins[-1] + 1 :], conditions, statements)


def _read_whole(tokens: list[RuleToken], conditions: ConditionGrammar, statements: list[_Statement]) -> None:
    last = statements[-1] if statements else None
    failures: list[NotUnderstoodError] = []
    new = _opening(tokens, conditions, bool(last), failures)
    if new and last and not any(isinstance(leaf, Words | Address | Name) for leaf in leaves(all_of(new.subject))):
        new.subject = last.subject + new.subject  # `Its invoices are ...` is still about the same mail
    if new:
        statements.append(new)
        return
    try:
        found = PredicateGrammar(tokens, conditions, last.latest if last else None).read()
    except NotUnderstoodError as error:
        if not last and len(tokens) > 1 and not failures and _is_preamble(tokens):
            return
        raise max([*failures, error], key=lambda one: one.tokens[0].start if one.tokens else 0) from None
    if last:
        _extend(last, found)
    elif any(not isinstance(guard, Not) for guard in found.guards):
        statements.append(_Statement(found.guards, found.said, found))
    elif guarded := [said for said in found.said if said.guards and leaves(all_of(said.guards))]:
        if len(guarded) < len(found.said):
            raise NotUnderstoodError([], "Part of it does not say which mail it is about")
        statements.append(_Statement([], found.said, found))
    elif found.said or found.guards:
        raise NotUnderstoodError([], "It does not say which mail it is about")


def _is_preamble(tokens: list[RuleToken]) -> bool:
    """An explanation may come first: `Dana is our biggest customer.`"""
    return is_explanation(tokens) and not mentions(tokens, "words", "restriction") and not mentions(tokens, "category")


def _opening(
    tokens: list[RuleToken], conditions: ConditionGrammar, later: bool, failures: list[NotUnderstoodError] | None = None
) -> _Statement | None:
    """A sentence with a subject of its own, which may stand inside an effect: `Never treat ... as spam`."""
    cursor = Cursor(tokens)
    if later and cursor.word not in ("these", "those") and cursor.sees("speaker"):
        return None
    for start in _subject_starts(tokens, conditions):
        cursor.back(start)
        subject = None if _follows_adjective(tokens[:start]) else conditions.subject(cursor)
        if not subject:
            continue
        marker = RuleToken("subject", "", "", tokens[start].start, tokens[cursor.at - 1].end)
        try:
            found = PredicateGrammar([*tokens[:start], marker, *tokens[cursor.at :]], conditions, None).read()
        except NotUnderstoodError as error:
            if failures is not None:
                failures.append(error)
            continue
        if found.said or not (later or (isinstance(subject, Trait) and start)):
            return _Statement([subject, *found.guards], found.said, found)
    return None


def _subject_starts(tokens: list[RuleToken], conditions: ConditionGrammar) -> Iterator[int]:
    cursor = Cursor(tokens)
    if cursor.take("if", "unless"):
        if conditions.clause(cursor) and cursor.literal(",") and cursor.sees("mail"):
            yield cursor.at
        return
    if cursor.word == "only" or cursor.sees("partly"):
        return  # these say something about all other mail too
    for start in range(min(len(tokens), _SUBJECT_WITHIN)):
        cursor.back(start)
        if cursor.sees("if", "unless", "concession") and not cursor.sees("mail"):
            return
        yield start


def _follows_adjective(before: list[RuleToken]) -> bool:
    """In `Urgent mail from ...`, `urgent` picks out mail and is no effect."""
    words = [token.word for token in before]
    if "as" in words or "prioritize" in words:
        return False
    while words and words[-1] in ("mail", "priority", "from"):
        words.pop()
    cursor = Cursor(before[max(0, len(words) - 1) : len(words)])
    return bool(cursor.peek("word") and not cursor.sees_in("priority") and effects(cursor, False))


def _extend(statement: _Statement, found: Predicate) -> None:
    if not found.said:  # `Unless ...` as a sentence of its own
        for said in statement.said:
            said.guards += found.guards
        statement.subject += [] if statement.said else found.guards
        return
    # `... is spam unless X. Priority 0.`: a sentence with no clause of its own is about the mail that got the category.
    inherited = next((said.guards for said in statement.said[::-1] if isinstance(said.effect, SetCategory)), [])
    statement.said += [Said(one.effect, found.guards + one.guards or [*inherited], one.hedged) for one in found.said]
    statement.latest = found


def _clauses(statement: _Statement) -> Iterator[RuleClause]:
    for guards, group in groupby(statement.said, key=lambda said: said.guards):
        found = _one_category([said.effect for said in group])
        condition = all_of(statement.subject + guards)
        if ReadOriginal() in found and Trait("forward") not in leaves(condition):
            raise NotUnderstoodError([], "Only a forward has an original sender")
        bounds = [effect for effect in found if isinstance(effect, Bounds)]
        if bounds and max(one.floor for one in bounds) > min(one.ceiling for one in bounds):
            raise NotUnderstoodError([], "It gives the same mail two priorities")
        yield RuleClause(condition, found)
        caps = [effect.ceiling for effect in found if isinstance(effect, Bounds) and not effect.floor]
        lifted = guards[-1].part if guards and isinstance(guards[-1], Not) else None
        only_bounds = not any(isinstance(effect, SetCategory) for effect in found)
        if caps and caps[0] < TOP and lifted and only_bounds and any(isinstance(one, Words) for one in leaves(lifted)):
            yield RuleClause(all_of([*statement.subject, *guards[:-1], lifted]), (Exempt(caps[0]),))


def _one_category(found: list[Effect]) -> tuple[Effect, ...]:
    named = [effect for effect in found if isinstance(effect, SetCategory)]
    meant = [effect for effect in named if effect.quoted] or [e for e in named if e.category != "urgent_customer"]
    categories = {effect.category for effect in meant or named}
    if len(categories) > 1:
        raise NotUnderstoodError([], f"It names two categories for the same mail, {' and '.join(sorted(categories))}")
    others = (effect for effect in found if not isinstance(effect, SetCategory))
    return (*map(SetCategory, categories), *dict.fromkeys(others))
