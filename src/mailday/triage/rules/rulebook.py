"""A rules file: finding it, reading each bullet, and saying how it was read."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from mailday.core.errors import MaildayError
from mailday.core.settings import rules_file_at
from mailday.core.textfiles import decode
from mailday.triage.rules.bullets import Meaning, read_bullet
from mailday.triage.rules.conditions import Address, AnyOf, Condition, Loose, Name, Trait, any_of, leaves
from mailday.triage.rules.effects import SetCategory
from mailday.triage.rules.loose_conditions import Sender
from mailday.triage.rules.markdown import Item, read_items, undashed_lines
from mailday.triage.rules.paraphrase import advice_reading, enforced_reading
from mailday.triage.rules.predicates import NotUnderstoodError
from mailday.triage.rules.remarks import is_explanation
from mailday.triage.rules.ruling import Rule, Ruling, rule_on, signal_name
from mailday.triage.rules.tokens import mentions, tokenize
from mailday.triage.rules.wishes import ReadWish, meaning_of, parts_of
from mailday.triage.verdict import MailFacts, Verdict

MAX_BYTES = 256 * 1024
_MOST_LINES_TRIED = 200
_DEFAULT = Path(__file__).with_name("default")
_MARKUP = re.compile(r"\*\*|\\(?=[\[\]*_<>])|\[([^\[\]]++)\]\((?:mailto|https?):[^()\s]*+\)")


class Bullet(Struct, frozen=True):
    line: int
    text: str
    status: Literal["enforced", "advice"]
    reading: str

    @property
    def signal_name(self) -> str:
        return signal_name(self.line)


class _Read(NamedTuple):
    item: Item
    meaning: Meaning | None
    reading: str


class Rules:
    """A rules file as it was read."""

    def __init__(self, text: str, bullets: tuple[Bullet, ...], rules: tuple[Rule, ...]) -> None:
        self.text = text
        self.bullets = bullets
        self._rules = rules
        self._vips = any_of(_vips(rules))

    def names_in(self, line: int) -> list[str]:
        """The senders that a bullet names with no address."""
        tests = (
            leaf for rule in self._rules if rule.line == line for one in rule.clauses for leaf in leaves(one.condition)
        )
        return list(dict.fromkeys(t.named.value for t in tests if isinstance(t, Loose) and isinstance(t.named, Sender)))

    def apply(self, facts: MailFacts, own: Verdict) -> Ruling:
        """Mailday's own verdict on a message, as the rules change it."""
        return rule_on(self._rules, self._vips, facts, own)


def load_rules(path: Path | None, read_wish: ReadWish | None = None) -> Rules:
    """Read a `SKILL.md`, or the one in a folder. None gives the default rules."""
    path = path or _DEFAULT
    try:
        path = rules_file_at(path)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        cause = f"Cannot read the rules file {path}: {error.strerror}"
        raise MaildayError(cause, "Point --rules or MAILDAY_RULES at a SKILL.md or its folder") from error
    if len(data) > MAX_BYTES:
        raise MaildayError(f"The rules file {path} is over {MAX_BYTES // 1024} KB", "Check the path, or shorten it")
    text = decode(data)
    if "\0" in text or text.startswith(("{\\rtf", "%PDF-")):
        raise MaildayError(f"The rules file {path} is not plain text", "Save it as plain text or Markdown")
    return parse_rules(text, read_wish)


@cache
def stock_bullets() -> frozenset[str]:
    """The texts of those that come with Mailday."""
    return frozenset(item.text for item in read_items(decode((_DEFAULT / "SKILL.md").read_bytes())))


def parse_rules(text: str, read_wish: ReadWish | None = None) -> Rules:
    """Never fails: a bullet that is not understood whole is advice. `read_wish` gets what the grammar fails on."""
    plain = unicodedata.normalize("NFC", decode(text.encode(errors="replace")))  # mail's accents are composed too
    found = [read for item in read_items(plain) for read in _read_family(item, read_wish)]
    bullets = (Bullet(item.line, item.text, "enforced" if meaning else "advice", how) for item, meaning, how in found)
    ranked = sorted(
        (0 if item.edge_case else 1 + meaning.hedged, item.line, meaning.clauses)
        for item, meaning, _ in found
        if meaning
    )
    return Rules(text, tuple(bullets), tuple(Rule(line, clauses) for _, line, clauses in ranked))


def _read_family(parent: Item, read_wish: ReadWish | None) -> list[_Read]:
    """Nested bullets are rules of their own, or else they finish their parent's sentence."""
    # A child that the grammar cannot read may only finish its parent's sentence, so no model reads it alone.
    children = [_read(child, read_wish if parent.text.endswith(".") else None) for child in parent.children]
    own = _read(parent, None if children else read_wish)
    enforced = [child.meaning is not None for child in children]
    if all(enforced) and (own.meaning or not children):
        return [own, *children]
    tokens = tokenize(parent.text[:200])
    is_label = not (own.meaning or mentions(tokens, "trait") or any(token.kind == "value" for token in tokens))
    if any(enforced) and is_label and is_explanation(tokens):
        return [own, *children]
    text = ", ".join(child.text.rstrip(".,;") for child in parent.children)
    opening = parent.text if parent.text.endswith(":") else parent.text.rstrip(".") + ","
    return [_read(Item(parent.line, f"{opening} {text}", parent.field, parent.edge_case, []), read_wish)]


def _read(item: Item, read_wish: ReadWish | None) -> _Read:
    text = _MARKUP.sub(lambda match: match[1] or "", item.text)
    try:
        meaning = _meaning(text, item, read_wish)
    except NotUnderstoodError as error:
        return _Read(item, None, advice_reading(text, error))
    return _Read(item, meaning, enforced_reading(meaning, item.edge_case))


def _meaning(text: str, item: Item, read_wish: ReadWish | None) -> Meaning:
    try:
        return read_bullet(text, item.field)
    except NotUnderstoodError:
        if lines := [number for number, line in item.undashed if _is_a_rule(line, read_wish)]:
            raise NotUnderstoodError([], f"Line {lines[0]} has no dash, so it is read as part of this one") from None
        if (wish := parts_of(text, read_wish)) is None:
            raise
    if not wish.effects:
        raise NotUnderstoodError(
            [], "It is not clear which mail it means and what should happen, or Mailday cannot do that"
        )
    return meaning_of(text, wish)


def _is_a_rule(line: str, read_wish: ReadWish | None) -> bool:
    return _read(Item(0, line, None, False, []), read_wish).meaning is not None


def lost_rules(rules: Rules, read_wish: ReadWish | None) -> list[tuple[int, str]]:
    """The numbered lines that would be rules if they began with a dash."""
    stock = set(decode((_DEFAULT / "SKILL.md").read_bytes()).splitlines())
    enforced = {bullet.line for bullet in rules.bullets if bullet.status == "enforced"}
    wrapped = {number for item in read_items(rules.text) if item.line in enforced for number, _ in item.undashed}
    lines = (pair for pair in undashed_lines(rules.text) if pair[0] not in wrapped and pair[1] not in stock)
    return [(number, line) for number, line in islice(lines, _MOST_LINES_TRIED) if _is_a_rule(line, read_wish)]


def _vips(rules: tuple[Rule, ...]) -> Iterator[Condition]:
    """The conditions that make mail urgent by its sender alone."""
    for rule in rules:
        for condition, effects in rule.clauses:
            if SetCategory("urgent_customer") in effects:
                parts = condition.parts if isinstance(condition, AnyOf) else [condition]
                yield from (part for part in parts if leaves(part) and all(map(_is_sender, leaves(part))))


def _is_sender(test: Condition) -> bool:
    if isinstance(test, Loose):
        return isinstance(test.named, Sender)
    return isinstance(test, Name) or (isinstance(test, Address) and test.role == "sender") or test == Trait("outsider")
