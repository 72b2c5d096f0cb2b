"""The billing words of every language in data/billing. They apply together: many invoices are in two languages."""

from functools import cache, cached_property
from typing import Any

from mailday.reader.bills.phrases import Phrasebook, fold
from mailday.text.byte_tables import ONLY_LETTERS
from mailday.text.datafiles import languages_in, read_toml


class BillingVocabulary:
    def __init__(self) -> None:
        self._languages = [read_toml(f"billing/{language}.toml") for language in languages_in("billing")]
        self.keywords = frozenset(word.encode("latin-1") for word in self._words("keywords"))
        self.stems = self._words("stems")
        self.voiding_stems = self._words("voiding_stems")
        self.roles = frozenset(map(fold, self._words("roles")))
        self.billing_roles = frozenset(map(fold, self._words("billing_roles")))
        self.departments = frozenset(map(fold, self._words("departments")))
        self.mailboxes = frozenset(self._words("mailboxes"))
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

    @cached_property
    def listing(self) -> Phrasebook:
        """What tells the invoices of one mail apart."""
        return self._filled(Phrasebook({"'t": "not"}, ()), "listing")

    def _words(self, key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for language in self._languages for word in language.get(key, "").split()))

    def _table(self, key: str) -> dict[str, Any]:
        return {fold(word): value for language in self._languages for word, value in language.get(key, {}).items()}

    def _phrasebook(self, section: str) -> Phrasebook:
        book = Phrasebook(
            {word: fold(same) for word, same in self._table("same").items()} | dict.fromkeys(self.counts, "#"),
            self._words("compound_heads"),
        )
        return self._filled(book, section)

    def _filled(self, book: Phrasebook, section: str) -> Phrasebook:
        for language in self._languages:
            for group, phrases in language.get(section, {}).items():
                for phrase in phrases:
                    book.add(group, phrase, language["classes"])
        return book


vocabulary = cache(BillingVocabulary)


def listing_cues(text: str) -> set[str]:
    return {hit.group for hit in vocabulary().listing.find(text)}


def mentions_billing(text: str) -> bool:
    """The cheap gate: whether the text has any billing word. Bytes split several times faster than a pattern."""
    table, text = vocabulary(), text.lower()
    words = text.encode("latin-1", "replace").translate(ONLY_LETTERS).split()
    return not table.keywords.isdisjoint(words) or any(map(text.__contains__, table.stems))


def mentions_voiding(text: str) -> bool:
    return any(map(text.lower().__contains__, vocabulary().voiding_stems)) and mentions_billing(text)
