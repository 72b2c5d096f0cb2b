"""The billing words of every language in data/billing. They apply together: many invoices are in two languages."""

import tomllib
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from mailday.language.billing.phrases import Phrasebook, fold


class Vocabulary:
    def __init__(self) -> None:
        paths = sorted((files("mailday.language") / "data/billing").iterdir(), key=lambda path: path.name)
        self._languages: list[dict[str, Any]] = [
            tomllib.loads(path.read_text(encoding="utf-8")) for path in paths if len(path.name) == len("en.toml")
        ]
        self.stems = self._words("stems")
        self.roles = frozenset(map(fold, self._words("roles")))
        self.billing_roles = frozenset(map(fold, self._words("billing_roles")))
        self.legal_forms = frozenset(map(fold, self._words("legal_forms")))
        self.platforms = frozenset(self._words("platforms"))
        self.months = frozenset(map(fold, self._words("months")))
        self.counts: dict[str, int] = self._table("counts")
        self.periods: dict[str, int] = self._table("periods")

    @cached_property
    def cues(self) -> Phrasebook:
        """What a sentence says about paying."""
        return self._phrasebook("cues")

    @cached_property
    def labels(self) -> Phrasebook:
        """What stands before a value."""
        return self._phrasebook("labels")

    def _words(self, key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for language in self._languages for word in language.get(key, "").split()))

    def _table(self, key: str) -> dict[str, Any]:
        return {fold(word): value for language in self._languages for word, value in language.get(key, {}).items()}

    def _phrasebook(self, section: str) -> Phrasebook:
        book = Phrasebook(self._table("same") | dict.fromkeys(self.counts, "#"), self._words("compound_heads"))
        for language in self._languages:
            for group, phrases in language[section].items():
                for phrase in phrases:
                    book.add(group, phrase, language["classes"])
        return book


vocabulary = cache(Vocabulary)


def mentions_billing(text: str) -> bool:
    """The cheap gate: whether the text has the stem of any billing word."""
    return any(map(text.lower().__contains__, vocabulary().stems))
