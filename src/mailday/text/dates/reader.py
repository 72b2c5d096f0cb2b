"""From a text to its mentions, in one language: tokens, parse, choice, links, resolution."""

from datetime import datetime
from typing import Literal

from mailday.core.records import When
from mailday.text.dates.grammar import grammar
from mailday.text.dates.lexicon import Lexicon
from mailday.text.dates.linking import add_bare_alternatives, join_days_and_times, share_among_alternatives
from mailday.text.dates.phrases import Phrase, choose
from mailday.text.dates.resolve import resolve
from mailday.text.dates.roles import hinted_part, offers_room, tense_of, worded_role
from mailday.text.dates.tokens import DateTokens
from mailday.text.facts import Context, Mention

_PREPOSITIONS = frozenset({"at", "by", "before", "offer", "hedge"})


def read_mentions(text: str, lexicon: Lexicon, context: Context) -> list[Mention]:
    tokens = DateTokens(text, lexicon, context.day_first)
    chart = grammar().parse(tokens.items)
    today = context.now.date()
    phrases = choose(tokens, chart, today)
    if not phrases:
        return []
    phrases = add_bare_alternatives(tokens, chart, phrases)
    for phrase in phrases:
        phrase.role = worded_role(tokens, phrase)
    share_among_alternatives(tokens, phrases, today)
    mentions = []
    for phrase in join_days_and_times(tokens, phrases):
        try:
            mentions.append(_mention(tokens, phrase, context))
        except (ValueError, OverflowError):
            continue
    return mentions


def _mention(tokens: DateTokens, phrase: Phrase, context: Context) -> Mention:
    moment, tense = phrase.moment, tense_of(tokens, phrase)
    if hours := moment.hours:
        window = hours.window or (hours.end is not None and offers_room(tokens, phrase))
        moment = moment._replace(hours=hours._replace(part=hours.part or hinted_part(tokens, phrase), window=window))
    when = resolve(moment, context, tense, deadline=phrase.role == "deadline")
    role: Literal["deadline", "plain", "past", "passing"] = "plain"
    if phrase.role == "passing":
        role = "passing"
    elif when.over or (tense == "past" and not _is_ahead(when.start, context)):
        role = "past"
    elif phrase.role == "deadline":
        role = "deadline"
    start, end = _trimmed(tokens, phrase)
    has_day = moment.period is not None or moment.hours is None
    if not has_day and tense == "past" and role != "passing":
        role = "past"
    return Mention(tokens.written(start, end), when.start, when.end, when.exact, tokens.offset(start), role, has_day)


def _is_ahead(start: When, context: Context) -> bool:
    return start > (context.now if isinstance(start, datetime) else context.now.date())


def _trimmed(tokens: DateTokens, phrase: Phrase) -> tuple[int, int]:
    """Without the preposition before it, or the sentence's full stop."""
    start, end = phrase.start, phrase.end
    while start < end - 1 and tokens.tags[start] & _PREPOSITIONS and "after" not in tokens.tags[start]:
        start += 1
    if end - start > 1 and tokens.words[end - 1] == "." and len(tokens.words[end - 2]) > 2:
        end -= 1
    return start, end
