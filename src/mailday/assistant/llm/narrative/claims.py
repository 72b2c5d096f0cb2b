"""Whether what a clause says is true of an item."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from mailday.assistant.llm.narrative.clauses import NarrativeClause
from mailday.assistant.llm.narrative.facts import ItemFacts
from mailday.assistant.llm.narrative.reference import refers
from mailday.assistant.llm.narrative.tokens import NarrativeToken

_DENIABLE = ("overdue", "urgent", "high", "tentative", "clash", "flagged", "done", "checked", "started")


def untruths(clause: NarrativeClause, facts: ItemFacts, today: date) -> list[str]:
    """The words of the clause that do not hold for the item."""
    wrong = [*_statuses(clause, facts)]
    for at, token in enumerate(clause.tokens):
        if not _figure_holds(token, clause.tokens[:at], clause, facts, today):
            wrong.append(token)
    return [token.text for token in wrong]


def is_in_prospect(clause: NarrativeClause) -> bool:
    """Advice such as "get it paid" and "once that is done" does not say that anything has been."""
    supposes = clause.text.lower().startswith("with ") and (clause.all("time") or not refers(clause))
    return bool(clause.link in ("once", "until") or clause.all("glue", "be") or supposes)


def hours_of(part: NarrativeToken) -> tuple[int, int]:
    first, last = (int(hour) * 60 for hour in part.meaning.split())
    return first, last


def _statuses(clause: NarrativeClause, facts: ItemFacts) -> Iterator[NarrativeToken]:
    denial = None
    for token in clause.tokens:
        if token.role == "negation":
            if denial:
                yield denial
            denial = token
        elif denial and token.role == "verb" and _may_be_left(token.meaning, facts):
            denial = None
        elif token.role == "verb" and token.meaning not in facts.verbs:
            yield token
        elif token.role == "claim":
            holds = token.meaning in facts.claims
            if denial:
                holds, denial = not holds and token.meaning in _DENIABLE, None
            elif token.meaning in ("done", "checked"):
                holds = is_in_prospect(clause)
            if not holds:
                yield token
    if denial:
        yield denial
    # "The survey is in", "is here" and "is out" all say that it is done.
    for copula, last in pairwise(clause.tokens[-2:]):
        if copula.means("glue", "is", "are") and last.means("glue", "plain") and not is_in_prospect(clause):
            yield last


def _may_be_left(verb: str, facts: ItemFacts) -> bool:
    return (verb == "pay" and "flagged" in facts.claims) or (verb == "chase" and {"awaited", "relaxed"} <= facts.claims)


def _is_ahead(day: NarrativeToken, before: list[NarrativeToken]) -> bool:
    """Whether the wording rules out last Friday: "is due Friday", "by Friday"."""
    words = " ".join(token.text for token in before[-3:]).lower().split()
    is_present = "due" in words and bool({"is", "are"} & set(words))
    return day.meaning == "weekday" and (is_present or bool({"by", "until", "before", "this"} & set(words[-1:])))


def _figure_holds(
    token: NarrativeToken, before: list[NarrativeToken], clause: NarrativeClause, facts: ItemFacts, today: date
) -> bool:
    if token.role == "money":
        return any(token.amount == sum_.amount and token.meaning in ("", sum_.meaning) for sum_ in facts.sums)
    if token.role in ("time", "day") and before and before[-1].means("link", "after"):
        return False
    if token.role == "time":
        follows = len(before) > 1 and before[-2].role == "time"
        closes = any(t.means("glue", "until") for t in before[-1:]) or any(
            t.means("claim", "done") for t in before[-2:]
        )
        is_end = facts.is_meeting and (follows or closes)
        return ((facts.end or None) if is_end else facts.start) in token.minutes
    if token.role == "day":
        days = {day for day in token.days if day >= today or not _is_ahead(token, before)}
        return bool(days & _days_meant(clause, facts, today))
    if token.role == "part" and (facts.is_meeting or clause.all("claim", "due", "was_due")):
        first, last = hours_of(token)
        is_about_day = not refers(clause) and (clause.is_advice or bool(clause.all("prose")))
        return is_about_day or (facts.start is not None and first <= facts.start < last)
    return True


def _days_meant(clause: NarrativeClause, facts: ItemFacts, today: date) -> set[date]:
    days = facts.days
    if clause.all("claim", "asked"):
        roles = ["asked"] if facts.item.kind == "followup" else ["when", "due"]
    elif clause.all("verb", "reply") or "repl" in clause.text.lower():
        roles = ["reply" if "reply" in days else "when"]
    elif clause.all("claim", "due", "expected", "relaxed"):
        roles = ["due" if "due" in days else "when"]
    elif clause.all("claim", "was_due", "overdue"):
        roles = ["when"]
    else:
        roles = ["when", "due", *["asked"] * bool(clause.all("glue", "since"))]
    # To do a thing today is advice, whenever it is due.
    dating = clause.all("claim", "due", "was_due", "expected", "asked") + clause.all("glue", "since")
    is_dated = dating or any(token.text.lower() == "today's" for token in clause.all("day"))
    return {day for role in roles for day in days.get(role, ())} | (set() if is_dated else {today})
