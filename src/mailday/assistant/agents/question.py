"""A question as tokens, in which dates, people and the user's own records each stand as one."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

from msgspec import Struct

from mailday.agenda.agenda import Agenda
from mailday.agenda.tracked import Tracked
from mailday.assistant.agents.periods import mentions_in
from mailday.assistant.agents.vocabulary import vocabulary
from mailday.core.records import Contact
from mailday.core.settings import Settings
from mailday.text.facts import Mention
from mailday.text.names import full_name, plain_words
from mailday.text.stems import stem

PERSON, PAYEE, OTHER, BREAK, LENGTH = "<person>", "<payee>", "<other>", "<break>", "<length>"
PEOPLE_APART = ", "
THINGS = ("<event>", "<task>", PAYEE, OTHER)

_TOKEN = re.compile(r"[\w.+-]{1,64}@[\w.-]{0,200}\w|[^\W_]+(?:['’][a-z]+)?|[,;?!]|\.(?!\w)", re.IGNORECASE)
_LENGTH = re.compile(
    r"\b(?<!in )(?<!next )(?<!last )(?<!past )"
    r"(?P<number>\d{1,3}(?:\.\d)?|half(?: an?)?|an?|one|two|three|four|a couple of|(?<=free )(?=hour))[ -]?"
    r"(?P<unit>h(?:ou)?rs?|min(?:ute)?s?|(?<=\d)h)\b(?P<half> and a half)?",
    re.IGNORECASE,
)
_NUMBERS = {"half": 0.5, "half a": 0.5, "half an": 0.5, "two": 2, "three": 3, "four": 4, "a couple of": 2}


class QuestionToken(Struct, frozen=True):
    key: str  # a word's stem, or its kind in angle brackets
    text: str
    mention: Mention | None = None
    minutes: int = 0
    known: bool = False  # the word is in the user's records


class _Known:
    """The names and title words in the user's records."""

    def __init__(self, agenda: Agenda) -> None:
        self.kinds: dict[str, str] = {}
        self.pairs: dict[str, dict[str, str]] = defaultdict(dict)
        titled: list[Tracked[Any]] = [*agenda.tasks, *agenda.events]
        for tracked in titled:
            stems = list(map(stem, plain_words(tracked.record.title)))
            self.kinds |= dict.fromkeys([*stems, tracked.record.id], f"<{tracked.kind}>")
            for first, second in pairwise(stems):
                self.pairs[first][second] = f"<{tracked.kind}>"
        people = [tracked.who for tracked in titled]
        people += [Contact(email=email) for tracked in agenda.events for email in tracked.people]
        people += [Contact(t.record.wait_for) for t in agenda.tasks if t.record.wait_for]
        names = {full_name(contact) for contact in set(people)}
        self.kinds |= {stem(word): PERSON for name in names for word in plain_words(name) if len(word) > 1}
        for bill in (tracked.record for tracked in agenda.bills):
            self.kinds |= dict.fromkeys(map(stem, plain_words(f"{bill.payee} {bill.number or ''} {bill.id}")), PAYEE)


def read_question(text: str, agenda: Agenda, settings: Settings) -> list[QuestionToken]:
    placed = {
        found.start(): QuestionToken(LENGTH, found[0], minutes=_minutes(found)) for found in _LENGTH.finditer(text)
    }
    for mention in mentions_in(_LENGTH.sub(lambda found: " " * len(found[0]), text), settings):
        placed[mention.at] = QuestionToken("<time>" if mention.exact else "<when>", mention.text, mention)
    known, tokens, done = _Known(agenda), list[QuestionToken](), 0
    for at, token in sorted(placed.items()):
        if at >= done:
            tokens += [*_words(text, done, at, known), token]
            done = at + len(token.text)
            done += 2 * text.startswith(("'s", "’s"), done)
    return _joined(_with_titles(tokens + _words(text, done, len(text), known), known))


def _minutes(found: re.Match[str]) -> int:
    number = found["number"].lower()
    value = float(number) if number[:1].isdigit() else _NUMBERS.get(number, 1)
    return round((value + 0.5 * bool(found["half"])) * (60 if found["unit"][0] in "hH" else 1))


def _words(text: str, start: int, end: int, known: _Known) -> list[QuestionToken]:
    words, tokens = vocabulary(), []
    for found in _TOKEN.finditer(text, start, end):
        typed = found[0].replace("’", "'")
        if typed in ",;?!.":
            tokens.append(QuestionToken(BREAK, typed))
        elif "@" in typed:
            tokens.append(QuestionToken(PERSON, typed))
        elif spelled := words.spellings.get(typed.lower()):
            tokens += [QuestionToken(stem(word), word) for word in spelled.split()]
        else:
            bare, _, ending = typed.partition("'")
            opens = text[: found.start()].rstrip()[-1:] in ".?!"
            tokens.append(
                _word(bare, known, is_name=bare.istitle() and len(bare) > 1 and not opens and not text.istitle())
            )
            tokens += [QuestionToken(stem(word), word) for word in words.spellings.get(f"'{ending}", "").split()]
    return tokens


def _word(typed: str, known: _Known, *, is_name: bool) -> QuestionToken:
    key = stem("".join(plain_words(typed)))
    kind = known.kinds.get(key)
    # Bill and Mark are people when they have a capital, or are known and the word is not otherwise ours.
    if key in vocabulary().words and not (is_name and (kind == PERSON or typed.lower() in vocabulary().also_names)):
        return QuestionToken(key, typed, known=kind is not None)
    return QuestionToken(
        kind if kind and key not in vocabulary().words else PERSON if is_name else OTHER, typed, known=bool(kind)
    )


def _with_titles(tokens: list[QuestionToken], known: _Known) -> list[QuestionToken]:
    """In "the window schedule", `schedule` is part of a task's title and no question about the calendar."""
    tokens, plain = tokens[:], vocabulary().fillers
    for place, pair in enumerate(pairwise(tokens[:])):
        first, second = (stem(token.text.lower()) for token in pair)
        kind = known.pairs.get(first, {}).get(second)
        is_noun = any(t.key in THINGS for t in pair) or (place > 0 and tokens[place - 1].key in ("the", "my"))
        if kind and is_noun and not any((t.key in plain and t.key != "up") or t.key == PERSON for t in pair):
            tokens[place : place + 2] = (QuestionToken(kind, token.text, known=True) for token in pair)
    return tokens


def _joined(tokens: list[QuestionToken]) -> list[QuestionToken]:
    """A name of several words is one token, and so is "Dana and Sam"."""
    joined: list[QuestionToken] = []
    for token in tokens:
        if joined and token.key == joined[-1].key and token.key in (PERSON, *THINGS):
            last = joined.pop()
            token = QuestionToken(token.key, f"{last.text} {token.text}", known=last.known and token.known)
        elif [t.key for t in (*joined[-2:], token)] == [PERSON, "and", PERSON]:
            token = QuestionToken(PERSON, f"{joined[-2].text}{PEOPLE_APART}{token.text}", known=token.known)
            del joined[-2:]
        joined.append(token)
    return joined
