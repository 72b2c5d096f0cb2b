"""What the plan says of each item, in the terms in which a narrative is read."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import pairwise

from mailday.agenda.plan import is_doubtful, is_pressing
from mailday.assistant.llm.narrative.duties import is_urgent
from mailday.assistant.llm.narrative.moments import with_moments
from mailday.assistant.llm.narrative.tokens import Token, pieces, with_roles
from mailday.core.records import DailyPlan, PlanItem
from mailday.core.times import DEFAULT_LENGTH

MIDNIGHT = 24 * 60
_VERBS_OF_KIND = {"bill": {"pay", "check"}, "followup": {"chase"}, "event": {"attend"}, "task": set()}
_READ = 400  # characters of a title or a part of a detail


@dataclass(eq=False)
class Facts:
    item: PlanItem
    title: set[str] = field(default_factory=set)  # stems
    words: set[str] = field(default_factory=set)  # of the title and the detail
    pairs: set[tuple[str, str]] = field(default_factory=set)  # neighbours that may be quoted, whatever they mean alone
    verbs: set[str] = field(default_factory=set)
    claims: set[str] = field(default_factory=set)  # those of words.toml that are true
    sums: list[Token] = field(default_factory=list)
    days: dict[str, date] = field(default_factory=dict)  # "when", and perhaps "due", "reply" and "asked"
    start: int | None = None  # minutes from midnight
    end: int | None = None  # of an event with a time; 0 if it names none

    @property
    def is_meeting(self) -> bool:
        return self.item.kind == "event" and self.end is not None

    @property
    def span(self) -> tuple[int, int]:
        """The minutes that a meeting takes of the plan's day."""
        start = self.start or 0
        return start, self.end or start + DEFAULT_LENGTH.seconds // 60


def facts_of(plan: DailyPlan, now: datetime) -> list[Facts]:
    known = [_facts(item, plan) for item in plan.items]
    meetings = sorted((facts for facts in known if facts.is_meeting), key=lambda facts: facts.span)
    passed = now.hour * 60 + now.minute if now.date() == plan.date else 0
    ahead = [facts for facts in meetings if facts.span[0] >= passed]
    for claim, chosen in (("first", meetings[:1]), ("next", ahead[:1]), ("last", meetings[-1:])):
        for facts in chosen:
            facts.claims.add(claim)
    return known


def _facts(item: PlanItem, plan: DailyPlan) -> Facts:
    facts = Facts(item, verbs=set(_VERBS_OF_KIND[item.kind]), claims=_claims(item, plan))
    if item.when:
        facts.days["when"] = item.when.date() if isinstance(item.when, datetime) else item.when
    if isinstance(item.when, datetime):
        facts.start = item.when.hour * 60 + item.when.minute
        facts.end = 0 if item.kind == "event" else None
    title = with_moments(with_roles(words := pieces(item.title[:_READ])), plan.date)
    facts.title = {token.stem for token in title if token.role in ("name", "prose", "do", "number")}
    facts.words = {word.stem for word in words} | {one.stem + other.stem for one, other in pairwise(words)}
    facts.sums = [token for token in title if token.role == "money"]
    facts.verbs |= {token.meaning for token in title if token.role == "verb" and item.kind != "followup"}
    telling = {token.stem for token in title if token.role not in ("glue", "link", "stop", "money", "verb")}
    facts.pairs = {(one.stem, other.stem) for one, other in pairwise(words) if {one.stem, other.stem} <= telling}
    for part in item.detail.split("; "):
        if not part.startswith("clashes with"):
            _read_part(facts, part[:_READ], plan.date)
    if item.kind == "event" and facts.days.get("when", plan.date) < plan.date:
        facts.days["when"], facts.start = plan.date, None
    return facts


def _read_part(facts: Facts, part: str, today: date) -> None:
    words = pieces(part)
    tokens = with_moments(with_roles(words), today)
    days = sorted(next((token.days for token in tokens if token.role == "day"), ()))
    when = facts.days.get("when", today)
    if part.startswith(("reply owed", "the work is due")):
        facts.verbs.add("reply")
        facts.days["reply" if part.startswith("reply") else "due"] = next((d for d in days if d >= when), when)
    elif part.startswith("until ") and facts.end == 0:
        clock = re.fullmatch(r"until (\d\d):(\d\d)", part)
        facts.end = int(clock[1]) * 60 + int(clock[2]) if clock else MIDNIGHT
    elif not part.startswith(("due ", "expected ")):
        facts.words |= {word.stem for word in words}
        facts.pairs |= {(one.stem, other.stem) for one, other in pairwise(words) if other.text.isdecimal()}
        if facts.item.kind != "bill":
            facts.sums += [token for token in tokens if token.role == "money"]
        if any(token.means("claim", "changed") for token in tokens):
            facts.claims.add("changed")
        if facts.item.kind == "followup" and (past := [day for day in days if day <= today]):
            facts.days.setdefault("asked", past[-1])


def _claims(item: PlanItem, plan: DailyPlan) -> set[str]:
    parts = item.detail.split("; ")
    is_work = item.kind in ("task", "bill")
    holds = {
        "overdue": item.overdue,
        "was_due": item.overdue,
        "due": item.kind != "event" and item.when is not None,
        "expected": item.kind != "event",
        "urgent": is_urgent(item, plan),
        "relaxed": item.kind != "event" and not is_urgent(item, plan),
        "high": is_pressing(item),
        "medium": parts[0] == "medium priority",
        "low": parts[0] == "low priority",
        "tentative": "tentative" in parts,
        "clash": any(part.startswith("clashes with") for part in parts),
        "flagged": is_doubtful(item),
        "awaited": item.kind == "followup",
        "owed": is_work,
        "wanted": True,
        "oldest": item.overdue and item == next(other for other in plan.items if other.overdue),
        "asked": item.kind == "followup" or any(part.startswith("from ") for part in parts),
        "promised": any(part.startswith("you promised") for part in parts),
        "started": "started" in parts,
        "unpaid": item.kind == "bill",
        "all_day": parts[0].startswith("all day"),
    }
    return {claim for claim, is_true in holds.items() if is_true}
