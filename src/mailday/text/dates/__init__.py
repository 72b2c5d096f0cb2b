"""Dates in text. docs/dates.md says what is read and how it resolves."""

from datetime import datetime

from mailday.core.records import DateMention
from mailday.text.date_words import languages
from mailday.text.dates.lexicon import lexicon_for
from mailday.text.dates.reader import read_mentions
from mailday.text.facts import Context, Mention
from mailday.text.locale import day_first, guess_language, zone_is_day_first

LONGEST_TEXT = 50_000  # characters; what follows is not read


def find_mentions(text: str, context: Context) -> list[Mention]:
    """The dates of a text, in text order. English is read beside the context's language."""
    text = text[:LONGEST_TEXT]
    english = _in_language(text, "en", context)
    if context.language == "en" or context.language not in languages():
        return english
    return _longest(_in_language(text, context.language, context) + english)


def find_dates(text: str, now: datetime) -> list[DateMention]:
    """The dates of a text that was written at `now`, in `now`'s zone."""
    if now.tzinfo is None or now.utcoffset() is None:
        raise ValueError("`now` has no time zone. Pass an aware datetime, such as datetime.now().astimezone().")
    language = guess_language(text)
    usual = zone_is_day_first(getattr(now.tzinfo, "key", None) or "")
    context = Context(now, now.tzinfo, day_first(language, "", text, None, usual), language)
    return [mention.public() for mention in find_mentions(text, context)]


def _in_language(text: str, language: str, context: Context) -> list[Mention]:
    lexicon = lexicon_for(language)
    return read_mentions(text, lexicon, context) if lexicon.may_hold_date(text) else []


def _longest(mentions: list[Mention]) -> list[Mention]:
    """Where two languages read the same place, the longer reading stands, else the earlier in the list."""
    covered: set[int] = set()
    kept = []
    for mention in sorted(mentions, key=lambda mention: -len(mention.text)):
        place = range(mention.at, mention.at + len(mention.text))
        if covered.isdisjoint(place):
            covered.update(place)
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.at)
