"""A rule as people talk, once its parts are known, as the same conditions and effects that the grammar makes."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, cast

from msgspec.structs import replace

from mailday.core.records import IMPORTANT, LOW, URGENT, Category
from mailday.reader.sentences.wish import Part, Wish
from mailday.text.datafiles import read_toml
from mailday.text.names import plain_words
from mailday.text.stems import stem
from mailday.triage.rules.bullets import Meaning, RuleClause
from mailday.triage.rules.conditions import Address as AddressTest
from mailday.triage.rules.conditions import Condition, Loose, Not, Trait, all_of, any_of
from mailday.triage.rules.effects import MUTED, BarCategory, Bounds, Effect, Mute, Reply, SetCategory, Shift, effects
from mailday.triage.rules.loose_conditions import Sender, Topic, listed
from mailday.triage.rules.predicates import NotUnderstoodError
from mailday.triage.rules.tokens import Cursor, tokenize
from mailday.triage.rules.values import SearchedField, is_address, tests

ReadWish = Callable[[str], Wish]

_EFFECTS: dict[str, tuple[Effect, ...]] = {
    "mute": (Mute(), Bounds(ceiling=MUTED)),
    "low": (Bounds(ceiling=LOW),),
    "important": (Bounds(floor=IMPORTANT),),
    "urgent": (Bounds(floor=URGENT),),
    "reply": (Reply(True),),
    "no-reply": (Reply(False),),
    "not-marketing": (BarCategory("marketing"),),
    "not-spam": (BarCategory("spam"),),
}
_PLAIN_MUTE = re.compile(r"(?i:mute) `([^`]+)`\.?")
# Whoever writes these means the exact language, where a bullet that fails has failed for a reason.
_EXACT = re.compile(r"`|~~|\\")
_DOUBTS = re.compile(
    r"\b(?:sometimes|occasionally|might be|not (?:always|all)\b|used to be)|^(?:is|are|should|do|does|why|what)\b.*\?$",
    re.IGNORECASE,
)
_OTHER_DEEDS = re.compile(
    r"\b(?:and|then|\.) ?(?:should be )?(?:delete|archive|forward|snooze|text me|unsubscribe)", re.IGNORECASE
)
_WARY = re.compile(r"\b(?:careful|caution|cautious|beware|wary|watch|suspicious|alert)\b", re.IGNORECASE)
_ABOUT = re.compile(
    r"\b(?:about|regarding|concerning|re|mentions?|mentioning|to do with):? (?:the |my |our )?$", re.IGNORECASE
)
_EXCEPTS = re.compile(r"\b(?:unless|except|excluding|apart from|other than|but not|but only|save for)\b", re.IGNORECASE)
_HEDGES = re.compile(r"\b(?:usually|typically|generally|almost always)\b", re.IGNORECASE)
_CANNOT_TEST = re.compile(
    r"[$€£]\s?\d+|\b(?:(?:over|under|above|below|than|after|before|within|priority|least|most) \d+|\d+ or \w+|p[0-4]\b"
    r"|(?<!even )(?:on|at) (?:the )?week(?:end|day)s|(?<!even )on \w+days\b"
    r"|(?:sounds?|seems?) (?:angry|rude|upset|worried))",
    re.IGNORECASE,
)
_OR = frozenset({"and", "or", "nor", "plus", "n"})
_LINKS = frozenset(
    {"about", "from", "with", "when", "if", "that", "regarding", "mention", "mentions", "mentioning", "re"}
    | {"marked", "saying", "containing"}
)


def parts_of(text: str, read: ReadWish | None) -> Wish | None:
    """None, if it is not for a model to read."""
    if plain := _PLAIN_MUTE.fullmatch(text):
        return Wish(("mute",), (Part("who", *plain.span(1)),))
    return read(text) if read and not _EXACT.search(text) else None


def meaning_of(text: str, wish: Wish) -> Meaning:
    """Raises NotUnderstoodError unless every condition in the sentence is accounted for."""
    parts = [_in_context(text, part) for part in wish.parts if part.mark != "level"]
    parts = [part for part in parts if text[part.start : part.end].lower() not in listed("fillers")]
    levels = [text[part.start : part.end] for part in wish.parts if part.mark == "level"]
    if any(part.mark == "who" for part in parts):  # "Our lawyers are Pruitt Lowe"
        parts = [part for part in parts if part.mark != "role" or _is_listed(text, part, parts)]
    names = [set(plain_words(text[part.start : part.end])) for part in parts if part.mark == "who"]
    parts = [  # "Gideon, Gideon Marsh that is"
        part
        for part in parts
        if part.mark != "who" or not any(set(plain_words(text[part.start : part.end])) < name for name in names)
    ]
    wanted = [part for part in parts if not part.mark.startswith("not-")]
    excepted = [part for part in parts if part.mark.startswith("not-")]
    if not wanted:
        raise NotUnderstoodError([], "It does not say which mail it is about")
    if (word := _EXCEPTS.search(text)) and not excepted:
        raise NotUnderstoodError([], f"What follows “{word[0]}” is not understood")
    _check_the_rest(text, wish.parts)
    if "mute" in wish.effects and (word := _WARY.search(text)):  # a wrong mute hides duties
        raise NotUnderstoodError([], f"“{word[0]}” does not say whether to raise that mail or to hide it")
    condition = all_of([_joined(text, wanted), *([Not(_joined(text, excepted))] if excepted else [])])
    named = [
        name for name in wish.effects if name != "level" and not (levels and name in ("low", "important", "urgent"))
    ]
    said = [_EFFECTS.get(name) or (SetCategory(cast(Category, name)),) for name in named]
    said += [_level(text, levels)] if levels or "level" in wish.effects else []
    return Meaning((RuleClause(condition, tuple(one for some in said for one in some)),), bool(_HEDGES.search(text)))


def _in_context(text: str, part: Part) -> Part:
    """What follows "about" is a topic, whatever it looks like."""
    if (
        part.mark.endswith("who")
        and _ABOUT.search(text[: part.start])
        and not re.search(r"(?i)\b(?:care|fussed|bothered|hear|worr\w+|forget|know) about", text)
    ):
        return replace(part, mark="what" if part.mark == "who" else "not-what")
    if part.mark == "who" and re.match(r"(?i) (?:e-?)?mails from ", text[part.end :]):
        return replace(part, mark="what")
    if part.mark == "what" and re.search(r"(?i)\bmails? f(?:ro|or)m $", text[: part.start].replace("email", "mail")):
        return (
            part
            if _key(text[part.start : part.end]) in _kinds() or text[part.end - 1] == "s"
            else replace(part, mark="who")
        )
    return part


def _is_listed(text: str, part: Part, parts: Sequence[Part]) -> bool:
    """Whether it stands beside another part, with "and" or "or" between."""
    gaps = (text[one.end : other.start] for one, other in pairwise(parts) if part in (one, other))
    return any(re.fullmatch(r"(?i),? (?:and|or|&) (?:my |the |our )?", gap) for gap in gaps)


def _check_the_rest(text: str, parts: Sequence[Part]) -> None:
    """The words that no part covers must not hold what a model tends to pass over."""
    for part in parts:
        text = text[: part.start] + "_" * (part.end - part.start) + text[part.end :]
    if found := _CANNOT_TEST.search(text) or _DOUBTS.search(text) or _OTHER_DEEDS.search(text):
        raise NotUnderstoodError([], f"Mailday cannot follow “{found[0].strip('. ')}”")


def _level(text: str, levels: Sequence[str]) -> tuple[Effect, ...]:
    """A priority by number is read by the grammar, which must take all of its words."""
    if len(levels) == 1:
        before = text[: text.index(levels[0])].lower()
        words = "priority " * ("priority" not in levels[0].lower()) + levels[0]
        words = "at most " * bool(re.search(r"\bcap", before)) + words
        is_negated = bool(re.search(r"(?:\bnever|\bnot|n't)\b(?: \w+){0,2} $", before))
        cursor = Cursor(tokenize(words))
        found = effects(cursor, is_negated != cursor.take("negation"))
        if cursor.done and len(found) == 1 and isinstance(found[0], Bounds | Shift):
            return tuple(found)
    raise NotUnderstoodError([], "Its priority is not understood: write it like “at least 75”")


def _joined(text: str, parts: Sequence[Part]) -> Condition:
    """ "Invoices or receipts from Acme, and newsletters": lists of like parts bind first, then links, then the rest."""
    starts = {part.start for part in parts}
    first, *rest = (_condition(text, part, is_linked=part.end + len("'s ") in starts) for part in parts)
    choices = [[[first]]]
    for (before, part), condition in zip(pairwise(parts), rest, strict=True):
        gap = text[before.end : part.start]
        words, is_alike = set(plain_words(gap)), _side(before) == _side(part)
        links = not words.isdisjoint({"at", "of", "in"} if is_alike and _side(part) == "who" else _LINKS)
        is_list = not words.isdisjoint(_OR) or re.search(r"[,/&+;]", gap) is not None
        if not is_alike:
            # A firm and, after a remark, a topic are one thing: "Acme sends a lot, and only its invoices matter".
            is_list = is_list and (len(words) <= 1 or (not words.isdisjoint(_OR) and len(words) <= 4))
        if is_alike and (is_list or not links):
            choices[-1][-1].append(condition)
        elif is_list:
            choices.append([[condition]])
        else:
            choices[-1].append([condition])
    return any_of(all_of(map(any_of, choice)) for choice in choices)


def _side(part: Part) -> str:
    return "who" if part.mark.endswith(("who", "role")) else "to" if part.mark == "to" else "what"


def _condition(text: str, part: Part, *, is_linked: bool) -> Condition:
    typed = text[part.start : part.end].strip("\"'“”‘’ ")
    if not plain_words(typed):
        raise NotUnderstoodError([], f"Not understood: “{typed}”")
    field = SearchedField("recipient" if part.mark == "to" else "sender")
    if is_address(typed.lstrip("@")) and part.mark != "subject" and (address := tests([[typed]], field)):
        return address
    if part.mark == "to":
        return AddressTest("recipient", f"{'*'.join(plain_words(typed))}@*")
    if part.mark == "role" and not listed("roles_in_names").issuperset(map(stem, plain_words(typed))):
        raise NotUnderstoodError([], f"Mailday does not know who “{typed}” is: give their name or address")
    if _side(part) == "who":
        # "Milo's allergy" need not come from Milo.
        owns = re.match(r"['’]s (?!(?:e-?)?mail|message|stuff|note|\W)", text[part.end :], re.IGNORECASE) and is_linked
        return any_of([Loose(Sender(typed.lstrip("@"))), *[Loose(Topic(typed))] * bool(owns)])
    topics = [Loose(Topic(words, part.mark == "subject")) for words in dict.fromkeys([part.spelled or typed, typed])]
    # An exception that is too wide changes less mail, so it may also be a sender.
    also = [Loose(Sender(typed))] * (part.mark == "not-what")
    kind = None if part.mark == "subject" else _kinds().get(_key(part.spelled or typed))
    return any_of([*_of_kind(kind), *topics * kind.get("typed", False)] if kind else [*topics, *also])


def _key(words: str) -> str:
    kept = [
        stem(word) for word in plain_words(words.replace("'", "").replace("’", "")) if word not in listed("fillers")
    ]
    kept = kept[:-1] if kept[1:] and kept[-1] in map(stem, listed("words_for_mail")) else kept
    return "".join(kept or plain_words(words))


@cache
def _kinds() -> dict[str, dict[str, Any]]:
    return {_key(name): kind for kind in read_toml("wishes.toml")["kind"] for name in kind["names"].split(", ")}


def _of_kind(kind: dict[str, Any]) -> list[Condition]:
    lists: list[list[str]] = [kind[n].split(", ") if n in kind else [] for n in ("traits", "senders", "mentions")]
    traits, senders, mentions = lists
    found: list[Condition] = [*map(Trait, traits), *(AddressTest("sender", pattern) for pattern in senders)]
    said = any_of(Loose(Topic(words)) for words in mentions)
    return found + [all_of([Trait("automatic"), said]) if kind.get("automatic") else said] * bool(mentions)
