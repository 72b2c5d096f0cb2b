"""What a bullet can ask about a message. A test gives the words that matched, or None; `str` gives its reading."""

import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import NamedTuple

from msgspec import Struct

from mailday.triage.rules.loose_conditions import Sender, Topic
from mailday.triage.verdict import MailFacts, Verdict

NEAR_THE_TOP = 500
_FIELDS = {"subject": "the subject", "body": "the body", "any": "the subject or body"}
_PLACES = {
    "anywhere": "contains {}",
    "start": "starts with {}",
    "prefix": "has the prefix {}",
    "end": "ends with {}",
    "whole": "is {}",
    "top": f"has {{}} in its first {NEAR_THE_TOP} characters",
}
_OTHER_PREFIXES = r"(?:\s*+(?:\w{2,4}:|\[[^\]]{0,40}\])){0,8}?"
_FIRST_UNSPACED_SCRIPT = "\u2e80"  # Chinese and Japanese have no spaces between words


class PreparedMail:
    """One message, prepared once for all tests."""

    __slots__ = ("facts", "own", "searched", "texts", "vip")

    def __init__(self, facts: MailFacts, own: Verdict) -> None:
        self.facts, self.own, self.vip = facts, own, False
        subjects = [subject.lower() for subject in (facts.subject, facts.outer_subject) if subject]
        body = facts.text.lower()
        self.texts = {"subject": subjects, "body": [body], "any": [*subjects, body]}
        self.searched = {"subject": "\n".join(subjects), "sender": facts.sender}  # where clues are looked for


class Words(Struct, frozen=True):
    """Whole words in the subject or body, in any case."""

    field: str
    place: str
    value: str

    def test(self, mail: PreparedMail) -> str | None:
        clue = _clue(self.value)
        for text in mail.texts[self.field]:
            if clue in text and _found(self.value, self.place, text):
                return self.value
        return None

    def __str__(self) -> str:
        return f"{_FIELDS[self.field]} " + _PLACES[self.place].format(f'"{self.value}"')


class Address(Struct, frozen=True):
    """A sender or recipient: a domain with its subdomains, or an address in which `*` is anything."""

    role: str
    pattern: str

    def test(self, mail: PreparedMail) -> str | None:
        for address in (mail.facts.sender,) if self.role == "sender" else mail.facts.recipients:
            if self._fits(address):
                return address
        return None

    def _fits(self, address: str) -> bool:
        if "*" in self.pattern:
            return address.startswith(_fixed_start(self.pattern)) and fnmatchcase(address, self.pattern)
        if "@" in self.pattern:
            return address == self.pattern
        return self.pattern in address and f".{address.rpartition('@')[2]}".endswith(f".{self.pattern}")

    def __str__(self) -> str:
        verb = "matches" if "*" in self.pattern else "is" if "@" in self.pattern else "is at"
        return f"{'the sender' if self.role == 'sender' else 'a recipient'} {verb} {self.pattern}"


class Name(Struct, frozen=True):
    """Whole words in the sender's display name or, unless `shown_only`, before the @ of the address."""

    value: str
    place: str = "anywhere"
    shown_only: bool = False

    def test(self, mail: PreparedMail) -> str | None:
        clue, facts = _clue(self.value), mail.facts
        for name in (facts.sender_name,) if self.shown_only else (facts.sender_name, facts.sender.partition("@")[0]):
            if clue in name.lower() and _found(self.value, self.place, name.lower()):
                return name
        return None

    def __str__(self) -> str:
        return "the sender's name " + _PLACES[self.place].format(f'"{self.value}"')


class Loose(Struct, frozen=True):
    """A sender or a topic as people name it."""

    named: Sender | Topic

    def test(self, mail: PreparedMail) -> str | None:
        return self.named.value if self.named.holds(mail.facts) else None

    def __str__(self) -> str:
        return str(self.named)


class _Meaning(NamedTuple):
    reading: str
    holds: Callable[[PreparedMail], bool]


_TRAITS = {
    "invitation": _Meaning("it is an invitation", lambda mail: mail.facts.invitation),
    "auto_reply": _Meaning("it is an automatic reply", lambda mail: mail.facts.auto_reply),
    "forward": _Meaning("it is a forward", lambda mail: mail.facts.forward),
    "attachment": _Meaning("it has an attachment", lambda mail: mail.facts.has_attachment),
    "automatic": _Meaning("it is automatic mail", lambda mail: mail.facts.automatic),
    "newsletter": _Meaning("it is marketing", lambda mail: mail.own.category == "marketing"),
    "notification": _Meaning("it is a notification", lambda mail: mail.own.category == "notification"),
    "bill": _Meaning("it is a bill to pay", lambda mail: mail.facts.bill),
    "money": _Meaning("it is a bill or receipt", lambda mail: mail.facts.bill or mail.own.category == "billing"),
    "receipt": _Meaning("it is a receipt", lambda mail: mail.facts.receipt),
    "pitch": _Meaning(
        "it is a sales pitch", lambda mail: mail.own.category == "marketing" and not mail.facts.automatic
    ),
    "stranger": _Meaning("you have never written to the sender", lambda mail: mail.facts.stranger),
    "outage": _Meaning("a person reports an outage", lambda mail: mail.facts.outage),
    "action": _Meaning("it asks you for something", lambda mail: mail.facts.action_required or mail.facts.bill),
    "reply": _Meaning("it needs a reply", lambda mail: mail.own.needs_reply),
    "colleague": _Meaning("the sender is a colleague", lambda mail: mail.facts.internal),
    "outsider": _Meaning("the sender is a third party", lambda mail: not mail.facts.internal),
    "vip": _Meaning("the sender is a VIP", lambda mail: mail.vip),
    "in_to": _Meaning("you are in To", lambda mail: mail.facts.user_in == "to"),
    "in_cc": _Meaning("you are only in Cc", lambda mail: mail.facts.user_in == "cc"),
    "alone": _Meaning("it is to you alone", lambda mail: mail.facts.user_in == "to" and mail.facts.user_alone),
}


class Trait(Struct, frozen=True):
    name: str

    def test(self, mail: PreparedMail) -> str | None:
        return "" if _TRAITS[self.name].holds(mail) else None

    def __str__(self) -> str:
        return _TRAITS[self.name].reading


class Judged(Struct, frozen=True):
    """Mailday's own category, before any rule."""

    category: str

    def test(self, mail: PreparedMail) -> str | None:
        return "" if mail.own.category == self.category else None

    def __str__(self) -> str:
        return f"Mailday judges it {self.category}"


class Not(Struct, frozen=True):
    part: "Condition"

    def test(self, mail: PreparedMail) -> str | None:
        return "" if self.part.test(mail) is None else None

    def __str__(self) -> str:
        return f"not ({self.part})"


class AnyOf(Struct, frozen=True, dict=True):
    parts: tuple["Condition", ...]

    @cached_property
    def _gate(self) -> tuple[str, re.Pattern[str]] | None:
        """For a list of senders or of subjects: one search that rules out most mail."""
        places, clues = zip(*map(_place_and_clue, self.parts), strict=True) if self.parts else ((), ())
        return (places[0], re.compile("|".join(map(re.escape, clues)))) if len(set(places)) == 1 and places[0] else None

    def test(self, mail: PreparedMail) -> str | None:
        if (gate := self._gate) and not gate[1].search(mail.searched[gate[0]]):
            return None
        for part in self.parts:
            if (found := part.test(mail)) is not None:
                return found
        return None

    def __str__(self) -> str:
        return _listed(self.parts, "or")


class AllOf(Struct, frozen=True):
    parts: tuple["Condition", ...]

    def test(self, mail: PreparedMail) -> str | None:
        quotes = []
        for part in self.parts:
            if (found := part.test(mail)) is None:
                return None
            quotes.append(found)
        return ", ".join(filter(None, quotes))

    def __str__(self) -> str:
        return _listed(self.parts, "and")


Condition = Words | Address | Name | Loose | Trait | Judged | Not | AnyOf | AllOf


def any_of(conditions: Iterable[Condition]) -> Condition:
    parts = tuple(dict.fromkeys(p for one in conditions for p in (one.parts if isinstance(one, AnyOf) else [one])))
    return parts[0] if len(parts) == 1 else AnyOf(parts)


def all_of(conditions: Iterable[Condition]) -> Condition:
    parts = tuple(dict.fromkeys(p for one in conditions for p in (one.parts if isinstance(one, AllOf) else [one])))
    return parts[0] if len(parts) == 1 else AllOf(parts)


def negated(condition: Condition) -> Condition:
    return condition.part if isinstance(condition, Not) else Not(condition)


def widened(condition: Condition, other: Condition) -> Condition | None:
    """In `from X with A in the subject or B in the body`, B stands in for A alone. None if that is not the shape."""
    if not isinstance(condition, AllOf):
        return None
    *rest, last = condition.parts
    if _only_words(other) and _only_words(last) and not _only_words(all_of(rest)):
        return all_of([*rest, any_of([last, other])])
    return None


def _only_words(condition: Condition) -> bool:
    return {type(leaf) for leaf in leaves(condition)} == {Words}


def leaves(condition: Condition) -> list[Condition]:
    """The plain tests of a condition, leaving out the negated ones."""
    if isinstance(condition, AnyOf | AllOf):
        return [leaf for part in condition.parts for leaf in leaves(part)]
    return [] if isinstance(condition, Not) else [condition]


def evidence(condition: Condition, mail: PreparedMail) -> str:
    """The reading of those parts of a true condition that made it true."""
    if isinstance(condition, AnyOf):
        return evidence(next(part for part in condition.parts if part.test(mail) is not None), mail)
    if isinstance(condition, AllOf):
        return " and ".join(evidence(p, mail) for p in condition.parts if not isinstance(p, Not)) or str(condition)
    return str(condition)


def _listed(parts: tuple[Condition, ...], conjunction: str) -> str:
    """Says `the sender is at a or b`, not `the sender is at a or the sender is at b`."""
    readings, last_opening = [], ""
    for part in parts:
        reading = f"({part})" if isinstance(part, AnyOf | AllOf) else str(part)
        if isinstance(part, Loose) or (isinstance(part, Words) and part.place != "top"):
            opening = reading[: reading.index('"')]
        else:
            opening = reading[: reading.rindex(" ") + 1] if isinstance(part, Address | Judged) else ""
        readings.append(reading.removeprefix(opening) if opening == last_opening else reading)
        last_opening = opening
    return f" {conjunction} ".join(readings)


def _found(value: str, place: str, text: str) -> bool:
    if place == "top":
        # The margin lets a phrase that starts in time finish, and keeps a cut word from looking whole.
        match = _pattern(value, place).search(text, 0, NEAR_THE_TOP + 2 * len(value) + 1)
        return match is not None and match.start() < NEAR_THE_TOP
    return _pattern(value, place).search(text) is not None


def _place_and_clue(condition: Condition) -> tuple[str, str]:
    if isinstance(condition, Words) and condition.field == "subject":
        return "subject", _clue(condition.value)
    if isinstance(condition, Address) and condition.role == "sender":
        return "sender", _fixed_start(condition.pattern)
    return "", ""


@cache
def _fixed_start(pattern: str) -> str:
    return re.split(r"[*?\[]", pattern)[0]


@cache
def _clue(value: str) -> str:
    """A piece of the value that any match contains as it is."""
    return str(max(re.split(r"[\s'’*]", value.lower()), key=len))


@cache
def _pattern(value: str, place: str) -> re.Pattern[str]:
    words = value.lower().rstrip("*").replace("’", "'").split()
    pieces = [
        re.escape(word).replace("'", "['’]") + (r"\s++" if word[-1].isalnum() else r"\s*+") for word in words[:-1]
    ]
    body = "".join(pieces) + re.escape(words[-1]).replace("'", "['’]")
    before = r"(?<!\w)" if _is_spaced(words[0][0]) else ""
    after = r"\w*+" if value.endswith("*") else r"(?!\w)" if _is_spaced(words[-1][-1]) else ""
    if place in ("start", "whole", "prefix"):
        before = rf"\A{_OTHER_PREFIXES if place == 'prefix' else ''}\s*+"
    return re.compile(before + body + after + (r"[\s.!?]{0,20}\Z" if place in ("end", "whole") else ""))


def _is_spaced(letter: str) -> bool:
    return letter.isalnum() and letter < _FIRST_UNSPACED_SCRIPT
