"""A digest of what the networks are given and what they answer. Weights fit only code that has the same one."""

import hashlib
from itertools import islice
from pathlib import Path

from mailday.reader.acts import heads
from mailday.reader.acts.vocabularies import hashed_words
from mailday.reader.acts.windows import windows_of
from training.reader.corpus import written_mail
from training.reader.examples import letter_for

FILE = "features.txt"
_PARTS = ("en-1", "de-1", "fr-1", "es-1", "nl-1")
_ONE_IN = 25


def fingerprint() -> str:
    digest = hashlib.sha256(repr((heads.OF_SENTENCE, heads.OF_WINDOW, heads.POINTERS)).encode())
    digest.update(repr((heads.NEEDS, heads.ACTS, heads.DEEDS, heads.GENRES, heads.REPLIES)).encode())
    for mail in (mail for part in _PARTS for mail in islice(written_mail(part), 0, 8 * _ONE_IN, _ONE_IN)):
        for window in windows_of(letter_for(mail), hashed_words):
            digest.update(repr(([piece.word for piece in window.pieces], window.marks, window.rows)).encode())
    return digest.hexdigest()


def save(folder: Path) -> None:
    (folder / FILE).write_text(fingerprint() + "\n", encoding="utf-8")
