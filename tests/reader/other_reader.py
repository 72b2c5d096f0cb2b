"""A stand-in for a later version of the reader."""

from mailday.reader import passages
from mailday.reader.intents import find_intents


def other_reader(monkeypatch, cut):
    """A reader that has `cut` change each text first, so that its sentences begin and end elsewhere."""
    monkeypatch.setattr(
        passages, "find_intents", lambda text, *more, **options: find_intents(cut(text), *more, **options)
    )
