"""Checks what is said of the plan as a whole: counts, totals and free time."""

from datetime import date

from mailday.assistant.llm.narrative.claims import hours_of, untruths
from mailday.assistant.llm.narrative.clauses import NarrativeClause
from mailday.assistant.llm.narrative.facts import MIDNIGHT, ItemFacts
from mailday.assistant.llm.narrative.reference import matching, refers

_EARLIEST = 7 * 60  # "free until 2" is not about the night


def counted(
    clause: NarrativeClause, sentence: list[NarrativeClause], known: list[ItemFacts], named: set[ItemFacts], today: date
) -> list[ItemFacts] | None:
    """The items that a count stands for, or None if it is wrong."""
    counts, at = clause.all("count"), sentence.index(clause)
    if len(counts) > 1 or clause.all("negation"):
        return None
    number = int(counts[0].meaning)
    if number == 0 and not _can_be_denied(clause, today):
        return None
    test = NarrativeClause("", [token for token in clause.tokens if token.role != "money"])
    pools = [known]
    if not clause.all("kind") and (whole := [c for c in sentence[:at] if c.all("count") and c.about]):
        pools.insert(0, whole[-1].about)
    for pool in pools:
        found = [facts for facts in matching(clause, pool) if not untruths(test, facts, today)]
        readings = [found]
        if clause.all("glue", "other"):
            readings = [[facts for facts in found if facts not in named]]
        elif clause.all("claim", "wanted"):
            readings.append([facts for facts in found if "urgent" in facts.claims])
        elif clause.all("name") and sentence[at + 1 :] and sentence[at + 1].link == "and":
            readings.append(found + [facts for facts in sentence[at + 1].about if facts not in found])
        for reading in readings:
            if len(reading) == number and adds_up(clause, reading):
                return reading
    return None


def _can_be_denied(clause: NarrativeClause, today: date) -> bool:
    """A test that no item could meet would make any "no" true."""
    is_of_today = all(day.days == {today} for day in clause.all("day"))
    is_open_ended = clause.all("link") or clause.all("glue", "until") or clause.all("claim", "free", "total")
    return is_of_today and not (is_open_ended or clause.all("name") or clause.all("time") or clause.all("money"))


def calls_free(clause: NarrativeClause) -> bool:
    """Whether it is about time without meetings, as "no meetings until 2" is."""
    is_timed = clause.all("count", "0") and clause.all("kind", "event") and clause.all("time")
    return bool(is_timed or not clause.all("count"))


def adds_up(clause: NarrativeClause, items: list[ItemFacts]) -> bool:
    """Whether each sum in the clause is the items' total in its currency."""
    sums = [money for facts in items for money in facts.sums]
    return all(
        said.amount == sum(money.amount or 0 for money in sums if money.meaning == said.meaning)
        for said in clause.all("money")
    )


def strays(clause: NarrativeClause, sentence: list[NarrativeClause]) -> list[NarrativeClause]:
    """What is listed after "two are overdue:" and is not one of them."""
    rest = sentence[sentence.index(clause) + 1 :]
    if not rest or rest[0].link != "listing" or not clause.about:
        return []
    items = {facts for other in sentence if other.all("count") for facts in other.about}
    listed: list[NarrativeClause] = []
    for other in filter(refers, rest):
        if other.all("count") or other.link not in ("listing", "comma", "and", "comma and"):
            break
        listed.append(other)
        if other.link.endswith("and") or len(listed) == len(items):
            break
    return [other for other in listed if items.isdisjoint(other.about)]


def is_free(clause: NarrativeClause, following: NarrativeClause | None, known: list[ItemFacts], today: date) -> bool:
    """Whether no meeting falls in the time that the clause calls free."""
    if clause.all("negation") or clause.all("money") or any(today not in day.days for day in clause.all("day")):
        return False
    if len(clause.all("claim") + clause.all("kind")) > 1 or clause.all("name"):
        return False
    opens, closes = hours_of(parts[0]) if (parts := clause.all("part")) else (0, MIDNIGHT)
    for at, token in enumerate(clause.tokens):
        if token.role == "time":
            minute = min(token.minutes, key=lambda minute: (minute < _EARLIEST, minute), default=None)
            if minute is None:
                return False
            lead = clause.tokens[at - 1]
            is_end = lead.means("glue", "to", "until") or lead.means("link", "before", "and")
            opens, closes = (opens, minute) if is_end else (minute, closes)
    if (
        following
        and following.link in ("before", "until", "after")
        and len(following.about) == 1
        and following.about[0].is_meeting
    ):
        start, end = following.about[0].span
        opens, closes = (max(opens, end), closes) if following.link == "after" else (opens, min(closes, start))
    if (opens, closes) == (0, MIDNIGHT):
        only_meetings = "calendar" in clause.text or "schedule" in clause.text
        return not any(facts.item.kind == "event" or not only_meetings for facts in known)
    return opens < closes and not any(f.is_meeting and f.span[0] < closes and opens < f.span[1] for f in known)
