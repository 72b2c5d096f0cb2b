"""The stored mail as `ask` looks into it: by words everywhere, and by meaning among the latest."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from mailday.app.queries import lookup
from mailday.app.workspace import Workspace
from mailday.reader.reading import Mail, Reading
from mailday.reader.sentences.encoder import WIDTH, Floats, pretrained
from mailday.store import messages, vectors
from mailday.text.facts import Context
from mailday.text.names import full_name
from mailday.text.word_forms import forms, spellings
from mailday.triage.identity import Me

RECENT = 400  # messages
_OPENING = 400  # characters
_LATELY = 60 * 86400  # seconds
_LONGEST_THREAD = 200


def _gist(mail: Mail) -> str:
    message = mail.message
    text = f"{message.text[:_OPENING]} {message.forward.text[:_OPENING] if message.forward else ''}"
    return " ".join(f"{full_name(message.author)}: {mail.reading.topic}. {text}".split())


class StoredIndex:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._database = workspace, workspace.database()
        self._until, self._messages = workspace.settings.clock().timestamp(), workspace.messages()
        self._reader, self.me = workspace.reader(model=False), Me(workspace.addresses())

    def size(self) -> int:
        return messages.last_key(self._database)

    def holders(self, word: str) -> set[int]:
        return messages.holding(self._database, forms(word, starts=len(word) > 4))

    def latest_from(self, word: str, limit: int) -> list[int]:
        return messages.search(self._database, [("sender", spellings(word))], self._until - _LATELY, self._until, limit)

    def times(self, keys: Iterable[int]) -> dict[int, float]:
        return messages.times(self._database, keys, self._until)

    def thread(self, key: int) -> set[int]:
        return set(sorted(messages.whole_threads(self._database, {key}))[-_LONGEST_THREAD:]) | {key}

    def mails(self, keys: Iterable[int]) -> list[Mail]:
        return self._messages.mails(keys)

    def context_of(self, reading: Reading) -> Context:
        return self._reader.context_of(reading)

    def mail_id(self, key: int) -> str:
        return lookup.mail_id(key)

    @cached_property
    def _base(self) -> Path | None:
        return self._workspace.base_model()

    def vectors(self, texts: Sequence[str]) -> Floats:
        assert self._base
        return pretrained(self._base).vectors(texts)

    def likeness(self, question: str, texts: Sequence[str]) -> Sequence[float]:
        if not self._base:
            return [0.0] * len(texts)
        found = self.vectors([question, *texts])
        return list(map(float, found[1:] @ found[0]))

    def nearness(self, question: str) -> dict[int, float]:
        """A message gets its vector when the first question after it is asked."""
        if not self._base:
            return {}
        stored = dict(vectors.latest(self._database, self._until, RECENT))
        if mails := self.mails(key for key, data in stored.items() if data is None):
            made = self.vectors(list(map(_gist, mails))).astype(np.float16)
            fresh = {mail.key: vector.tobytes() for mail, vector in zip(mails, made, strict=True)}
            stored |= fresh
            with self._database.if_free():
                vectors.keep(self._database, fresh, list(stored))
        table = np.frombuffer(b"".join(filter(None, stored.values())), np.float16).reshape(-1, WIDTH)
        return dict(zip(stored, map(float, table.astype(np.float32) @ self.vectors([question])[0]), strict=True))
