"""A stand-in for a later version of the reader."""

from msgspec.structs import replace

from mailday.reader import passages
from mailday.reader.acts.letter import letter_of


def other_reader(monkeypatch, cut):
    """A reader that has `cut` change each text first, so that its sentences begin and end elsewhere."""

    def letter(message, *more):
        text = cut(message.text)
        return letter_of(replace(message, text=text, subject=message.subject if text else ""), *more)

    monkeypatch.setattr(passages, "letter_of", letter)


def blind_to(monkeypatch, sentence):
    """A reader that finds nothing in this sentence."""
    other_reader(monkeypatch, lambda text: text.replace(sentence, ""))
