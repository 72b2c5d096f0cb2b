"""A question about the mail: its telling words, the days that it names, and what sort of answer it wants."""

import re
from datetime import date
from functools import cache

from msgspec import Struct

from mailday.assistant.agents.periods import mentions_in, periods_in
from mailday.core.settings import Settings
from mailday.text.datafiles import read_toml
from mailday.text.names import plain_words
from mailday.text.stems import root, stem

_MOST_TERMS = 12
_LOOKS_BACK = re.compile(r"\b(?:last|was|were|did|yesterday|ago)\b", re.IGNORECASE)
# In "when does my flight leave", the verb says nothing of which mail is meant.
_ONLY_TIMES_IT = re.compile(
    r"^((?:when|what time) (?:does|do|will) (?:my|our|the) .*\w) (?:leave|go|depart|start|begin)\W*$", re.IGNORECASE
)


class Term(Struct, frozen=True):
    word: str  # as typed
    alike: tuple[str, ...]

    @property
    def root(self) -> str:
        return root("".join(plain_words(self.word)))


class Asked(Struct, frozen=True):
    text: str
    terms: tuple[Term, ...]
    days: frozenset[date]
    wants: frozenset[str]


@cache
def patterns(table: str) -> dict[str, re.Pattern[str]]:
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in read_toml("questions.toml")[table].items()}


@cache
def _asking() -> frozenset[str]:
    return frozenset(map(stem, read_toml("questions.toml")["asking"].split()))


@cache
def _alike() -> dict[str, list[str]]:
    return {stem(word): line.split() for line in read_toml("questions.toml")["alike"] for word in line.split()}


def read_asked(text: str, settings: Settings) -> Asked:
    text = _ONLY_TIMES_IT.sub(r"\1", text.replace("’", "'"))
    mentions = [one for one in mentions_in(text, settings) if one.has_day and not _is_a_name(one.text)]
    periods = periods_in(text, mentions, settings, past=bool(_LOOKS_BACK.search(text)), bounds=False)
    rest = text
    for mention in mentions:
        rest = rest.replace(mention.text, " ")
    typed = re.findall(r"[^\W_]+", rest)
    # "May" and "Will" may be names.
    telling = [w for n, w in enumerate(typed) if stem(w.lower()) not in _asking() or (n and w[1:] and w.istitle())]
    terms = {word.lower(): Term(word, tuple(_alike().get(stem(word.lower()), ()))) for word in telling}
    return Asked(
        text,
        tuple(term for term in terms.values() if term.root)[:_MOST_TERMS],
        frozenset(day for period in periods for day in period.days[:31]),
        frozenset(name for name, pattern in patterns("wants").items() if pattern.search(text)),
    )


def _is_a_name(words: str) -> bool:
    """ "The April schedule", "the Christmas do" and "Q2" are things, whose words are looked for."""
    return not re.search(
        r"(?i)day\b|\d(?!$)|week|tomorrow|tonight|month|\b(?:mon|tue|wed|thu|fri|sat|sun)|morning|noon", words
    )
