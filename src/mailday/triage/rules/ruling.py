"""Precedence: how the rules that match a message change Mailday's own verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from mailday.core.records import URGENT, Category
from mailday.triage.priority_bands import NEEDS_NO_REPLY, band
from mailday.triage.rules.bullets import RuleClause
from mailday.triage.rules.conditions import Condition, PreparedMail, Words, any_of, evidence
from mailday.triage.rules.effects import (
    MUTED,
    TOP,
    BarCategory,
    Bounds,
    Effect,
    Exempt,
    Mute,
    Reply,
    SetCategory,
    Shift,
)
from mailday.triage.verdict import MailFacts, Signal, Verdict

_SECURITY = any_of(Words("subject", "anywhere", word) for word in ("security", "incident"))


class Rule(NamedTuple):
    line: int
    clauses: tuple[RuleClause, ...]


class Ruling(Struct, frozen=True):
    """A verdict, and what the rules fixed in it: whatever adjusts it later must keep to that."""

    verdict: Verdict
    matched: tuple[int, ...] = ()  # lines of bullets
    applied: tuple[int, ...] = ()
    decided_category: bool = False
    decided_reply: bool = False
    floor: int = 0
    ceiling: int = TOP
    muted: bool = False


class _Match(Struct):
    """All that one bullet says about one message."""

    line: int
    condition: Condition
    quote: str
    category: Category | None = None
    barred: tuple[Category, ...] = ()
    bounds: tuple[Bounds, ...] = ()  # the strongest first
    shift: int = 0
    least: int = 0
    reply: bool | None = None
    mutes: bool = False
    points: int = 0

    def add(self, effect: Effect) -> None:
        match effect:
            case SetCategory(category):
                if self.category not in (None, category):
                    self.bounds, self.shift, self.reply = (), 0, None
                self.category = category
            case BarCategory(category):
                self.barred += (category,)
            case Bounds():
                self.bounds = (effect, *self.bounds)
            case Shift(points):
                self.shift += points
            case Exempt(cap):
                self.least = cap + 1
            case Reply(needed):
                self.reply = needed
            case Mute():
                self.mutes, self.reply = True, False


def rule_on(rules: Sequence[Rule], vips: Condition, facts: MailFacts, own: Verdict) -> Ruling:
    """`rules` come strongest first."""
    mail = PreparedMail(facts, own)
    mail.vip = not facts.failed_dmarc and vips.test(mail) is not None
    unproven = PreparedMail(replace(facts, sender="", sender_name=""), own) if facts.failed_dmarc else None
    matches = _matches(rules, mail, unproven)
    if not matches:
        return Ruling(own)
    category, decider = _category(matches, mail)
    applied = [one for one in matches if _stands(one, category)]
    matched = tuple(sorted(one.line for one in matches))
    if not applied:
        return Ruling(own, matched)
    priority, floor, ceiling = _priority(applied, category, decider, mail)
    replier = next((one for one in applied if one.reply is not None and (ceiling <= MUTED or not one.mutes)), None)
    needs_reply = bool(replier.reply) if replier else _usual_reply(category, mail)
    lead = decider or next((one for one in applied if one.points), replier)
    reason = f"Your rule on line {lead.line} applies: {evidence(lead.condition, mail)}." if lead else own.reason
    signals = tuple(Signal(signal_name(one.line), one.points, one.quote) for one in applied)
    return Ruling(
        Verdict(category, needs_reply, priority, reason, own.signals + signals),
        matched,
        tuple(sorted(one.line for one in applied)),
        decided_category=decider is not None,
        decided_reply=replier is not None,
        floor=floor,
        ceiling=ceiling,
        # A stronger bullet that lifts the mail also unmutes it.
        muted=ceiling <= MUTED and any(one.mutes for one in applied),
    )


def signal_name(line: int) -> str:
    return f"rule on line {line}"


def _matches(rules: Sequence[Rule], mail: PreparedMail, unproven: PreparedMail | None) -> list[_Match]:
    matches: list[_Match] = []
    for rule in rules:
        found = None
        for condition, effects in rule.clauses:
            quote = condition.test(mail)
            if quote is None:
                continue
            # A sender that may be forged earns nothing by its name.
            if unproven and any(map(_promotes, effects)) and condition.test(unproven) is None:
                continue
            if found is None:
                matches.append(found := _Match(rule.line, condition, quote))
            for effect in effects:
                found.add(effect)
    return matches


def _promotes(effect: Effect) -> bool:
    return (
        effect in (SetCategory("urgent_customer"), BarCategory("spam"))
        or (isinstance(effect, Bounds) and effect.floor > 0 and (effect.ceiling == TOP or effect.floor >= URGENT))
        or (isinstance(effect, Shift) and effect.points > 0)
    )


def _category(matches: list[_Match], mail: PreparedMail) -> tuple[Category, _Match | None]:
    barred: dict[Category, _Match] = {}
    for one in matches:
        if one.category and one.category not in barred:
            return one.category, one
        if not one.category:
            barred = dict.fromkeys(one.barred, one) | barred
    own = mail.own.category
    if own not in barred:
        return own, None
    plain: tuple[Category, ...] = ("internal", "other") if mail.facts.internal else ("other", "notification")
    return next((category for category in plain if category not in barred), plain[-1]), barred[own]


def _stands(match: _Match, category: Category) -> bool:
    return match.category in (None, category) and category not in match.barred


def _priority(
    applied: list[_Match], category: Category, decider: _Match | None, mail: PreparedMail
) -> tuple[int, int, int]:
    """The priority and its bounds. Each match is credited with the points that it moved."""
    priority = mail.own.priority
    if decider and category != mail.own.category:
        low, high = _usual_range(category, mail)
        decider.points = min(max(priority, low), high) - priority
        priority += decider.points
    for one in applied:
        moved = min(max(max(priority, one.least) + one.shift, 0), TOP) - priority
        one.points += moved
        priority += moved
    floor, ceiling = 0, TOP
    for one in applied:
        for bounds in one.bounds:
            floor, ceiling = min(max(bounds.floor, floor), ceiling), max(min(bounds.ceiling, ceiling), floor)
            moved = min(max(priority, floor), ceiling) - priority
            one.points += moved
            priority += moved
    return priority, floor, ceiling


def _usual_range(category: Category, mail: PreparedMail) -> tuple[int, int]:
    facts = mail.facts
    if category == "notification" and _SECURITY.test(mail) is not None:
        return 31, 79
    if category == "other" and facts.auto_reply:
        return 0, 0
    return band(category, is_bill=facts.bill, asks=facts.action_required)


def _usual_reply(category: Category, mail: PreparedMail) -> bool:
    own, facts = mail.own, mail.facts
    if category == own.category:
        return own.needs_reply
    if category in NEEDS_NO_REPLY:
        return False
    # A person's ask was given no reply only because it was taken for bulk mail.
    rescued = own.category in NEEDS_NO_REPLY and facts.action_required and not (facts.automatic or facts.auto_reply)
    return own.needs_reply or rescued
