"""Reading typed rules once. What was read as a rule keeps that meaning, whatever becomes of the models."""

from collections.abc import Callable
from pathlib import Path

from mailday.core.codec import decode, encode
from mailday.reader.sentences.wish import Wish
from mailday.store import wishes
from mailday.store.database import Database

_VERSION = 1  # of the taggers. Raise it to give what they did not understand another try


class StoredWishes:
    def __init__(self, database: Database, base_model: Callable[[], Path | None]) -> None:
        self._database, self._base_model = database, base_model
        self._fresh: dict[str, tuple[str, Wish]] = {}

    def read(self, sentence: str) -> Wish:
        if sentence in self._fresh:
            return self._fresh[sentence][1]
        reader, data = wishes.reading(self._database, sentence) or ("", b"{}")
        if (wish := decode(data, Wish)).effects or reader == f"encoder {_VERSION}":
            return wish
        base = self._base_model()
        if reader != (best := f"{'encoder' if base else 'built-in'} {_VERSION}"):
            from mailday.reader.sentences.wish_tagger import wish_tagger

            wish = wish_tagger(base).read(sentence)
            self._fresh[sentence] = best, wish
        return wish

    def keep(self) -> list[str]:
        """Stores what was newly read, if the store is there and free. Returns those sentences."""
        if not self._fresh or self._database.path is None:
            return []
        with self._database.if_free():
            with self._database.writing():
                for sentence, (reader, wish) in self._fresh.items():
                    wishes.keep(self._database, sentence, reader, encode(wish))
            return list(self._fresh)
        return []
