"""What the plan says of each item, in the terms in which a narrative is read."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo
from itertools import pairwise

from mailday.agenda.planned import Planned, RankedDay
from mailday.assistant.llm.narrative.days_and_times import with_moments
from mailday.assistant.llm.narrative.required_items import is_urgent
from mailday.assistant.llm.narrative.tokens import NarrativeToken, pieces, with_roles
from mailday.core.records import Bill, Event, PlanItem, Task
from mailday.core.times import DEFAULT_LENGTH, day_of, localised

MIDNIGHT = 24 * 60
_VERBS_OF_KIND = {"bill": {"pay", "check"}, "followup": {"chase"}, "event": {"attend"}, "task": set()}
_READ = 400  # characters of a title, a place or a note


@dataclass(eq=False)
class ItemFacts:
    planned: Planned
    title: set[str] = field(default_factory=set)  # stems
    words: set[str] = field(default_factory=set)  # of all its free text
    pairs: set[tuple[str, str]] = field(default_factory=set)  # neighbours that may be quoted, whatever they mean alone
    verbs: set[str] = field(default_factory=set)
    claims: set[str] = field(default_factory=set)  # those of words.toml that are true
    sums: list[NarrativeToken] = field(default_factory=list)
    days: dict[str, set[date]] = field(default_factory=dict)  # "when", and perhaps "due", "reply" and "asked"
    start: int | None = None  # minutes from midnight
    end: int | None = None  # of an event with a time; 0 if it names none

    @property
    def item(self) -> PlanItem:
        return self.planned.item

    @property
    def is_meeting(self) -> bool:
        return self.item.kind == "event" and self.end is not None

    @property
    def span(self) -> tuple[int, int]:
        """The minutes that a meeting takes of the plan's day."""
        start = self.start or 0
        return start, self.end or start + DEFAULT_LENGTH.seconds // 60


def facts_of(plan: RankedDay, now: datetime) -> list[ItemFacts]:
    known = [_facts(one, plan, now.tzinfo or UTC) for one in plan.planned]
    meetings = sorted((facts for facts in known if facts.is_meeting), key=lambda facts: facts.span)
    passed = _minutes(now) if now.date() == plan.date else 0
    ahead = [facts for facts in meetings if facts.span[0] >= passed]
    for claim, chosen in (("first", meetings[:1]), ("next", ahead[:1]), ("last", meetings[-1:])):
        for facts in chosen:
            facts.claims.add(claim)
    return known


def _facts(one: Planned, plan: RankedDay, zone: tzinfo) -> ItemFacts:
    facts = ItemFacts(one, verbs=set(_VERBS_OF_KIND[one.item.kind]), claims=_claims(one, plan))
    _add_times(facts, plan.date, zone)
    _add_title(facts, plan.date)
    for text in filter(None, _free_text(one.record)):
        _add_quotable(facts, text[:_READ], plan.date)
    return facts


def _add_times(facts: ItemFacts, today: date, zone: tzinfo) -> None:
    when, record = facts.item.when, facts.planned.record
    if when:
        facts.days["when"] = {day_of(when, zone)}
    if isinstance(when, datetime):
        facts.start = _minutes(when)
    if isinstance(record, Event):
        if isinstance(when, datetime):
            end = localised(record.end, zone) if record.end and record.end != record.start else None
            facts.end = (_minutes(end) if end.date() == today else MIDNIGHT) if isinstance(end, datetime) else 0
        if day_of(record.start, zone) < today:
            facts.days["when"], facts.start = {today}, None
    elif isinstance(record, Task) and record.wait_for:
        facts.days["asked"] = set(facts.planned.origin.asked_on)
    elif isinstance(record, Task) and record.reply_by:
        facts.verbs.add("reply")
        facts.days["reply"] = {record.reply_by}
        if record.due:
            facts.days["due"] = {day_of(record.due, zone)}


def _minutes(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def _add_title(facts: ItemFacts, today: date) -> None:
    """The words by which a narrative may call the item."""
    item = facts.item
    title = with_moments(with_roles(words := pieces(item.title[:_READ])), today)
    facts.title = {token.stem for token in title if token.role in ("name", "prose", "do", "number")}
    facts.words = {word.stem for word in words} | {one.stem + other.stem for one, other in pairwise(words)}
    facts.sums = [token for token in title if token.role == "money"]
    facts.verbs |= {token.meaning for token in title if token.role == "verb" and item.kind != "followup"}
    telling = {token.stem for token in title if token.role not in ("glue", "link", "stop", "money", "verb")}
    facts.pairs = {(one.stem, other.stem) for one, other in pairwise(words) if {one.stem, other.stem} <= telling}


def _free_text(record: Task | Bill | Event) -> list[str]:
    if isinstance(record, Bill):
        return [record.warning, f"invoice {record.number}" if record.number else "", record.note]
    return [record.location if isinstance(record, Event) else record.wait_for or "", record.note]


def _add_quotable(facts: ItemFacts, text: str, today: date) -> None:
    """Its words may be repeated. They make no claim true: anyone can write them."""
    words = pieces(text)
    facts.words |= {word.stem for word in words}
    facts.pairs |= {(one.stem, other.stem) for one, other in pairwise(words) if other.text.isdecimal()}
    if facts.item.kind != "bill":
        facts.sums += [token for token in with_moments(with_roles(words), today) if token.role == "money"]


def _claims(one: Planned, plan: RankedDay) -> set[str]:
    item, record = one.item, one.record
    warning = with_roles(pieces(record.warning[:_READ])) if isinstance(record, Bill) else []
    holds = {
        "overdue": item.overdue,
        "was_due": item.overdue,
        "due": item.kind != "event" and item.when is not None,
        "expected": item.kind != "event",
        "urgent": is_urgent(one, plan),
        "relaxed": item.kind != "event" and not is_urgent(one, plan),
        "high": one.priority == "high",
        "medium": one.priority == "medium",
        "low": one.priority == "low",
        "tentative": one.is_tentative,
        "clash": bool(one.clashes),
        "flagged": one.is_doubtful,
        "changed": any(token.means("claim", "changed") for token in warning),
        "awaited": item.kind == "followup",
        "owed": item.kind in ("task", "bill"),
        "wanted": True,
        "oldest": item.overdue and one is next(other for other in plan.planned if other.item.overdue),
        "asked": item.kind == "followup" or bool(one.origin.asked_on),
        "promised": one.origin.promised,
        "started": record.status == "doing",
        "unpaid": item.kind == "bill",
        "all_day": item.kind == "event" and not isinstance(item.when, datetime),
    }
    return {claim for claim, is_true in holds.items() if is_true}
