"""Proposals to meet that no one clause spells out: the time, the meeting and the question each stand somewhere."""

from datetime import datetime

from msgspec.structs import replace

from mailday.core.phrasing import shorten
from mailday.core.records import Contact
from mailday.text.cues import cue_names, key_words, words
from mailday.text.dates import find_mentions
from mailday.text.facts import Context, Intent, Mention
from mailday.text.names import first_name
from mailday.text.signs import weigh

_MOST_SENTENCES = 12
_LEAD_UP = 3  # sentences before the question that may hold its time
_ENOUGH = 5
_LEAST_IN_WORDS = 2
_SUGGESTING = ("let's", "lets ", "i'd like to", "i would like to", "i want to", "we'd like to", "we would like to")
_TRYING = frozenset({"would", "how's", "is", "does", "maybe", "perhaps", "or"})
_TITLE_LENGTH = 50
_CONFIDENCE = 0.75


def with_proposal(
    intents: list[Intent], sentences: list[str], subject: str, writer: Contact, context: Context
) -> list[Intent]:
    """The intents, with the question that proposes a meeting read as a proposal."""
    if len(sentences) > _MOST_SENTENCES:
        return intents
    intents = [replace(intent, kind="question", dates=()) if _asks_leave(intent) else intent for intent in intents]
    if not any(intent.kind == "proposal" and intent.firm for intent in intents):
        intents = _gathered(intents, sentences, subject, writer, context)
    return [_with_hour(intent, sentences, context) if intent.kind == "proposal" else intent for intent in intents]


def _asks_leave(intent: Intent) -> bool:
    """ "Would it be OK if I took Friday off?" has the form of a proposal."""
    if intent.kind != "proposal":
        return False
    names = cue_names(intent.sentence)
    return "absence" in names and "meeting" not in names


def _with_hour(proposal: Intent, sentences: list[str], context: Context) -> Intent:
    """The day may stand in one sentence and the hour in the next."""
    if proposal.sentence not in sentences or any(date.exact and date.has_day for date in proposal.dates):
        return proposal
    index = sentences.index(proposal.sentence)
    near = sentences[max(0, index - 1) : index + 2]
    dates = [date for sentence in near for date in find_mentions(sentence, context) if date.role != "past"]
    if len(dates) != 2:
        return proposal
    day, hour = dates
    if isinstance(day.start, datetime) or day.end or day.role != "plain":
        return proposal
    if hour.has_day or not hour.exact or hour.role != "plain" or hour.end:
        return proposal
    found = find_mentions(f"{day.text} at {hour.text.removeprefix('at ')}", context)
    return replace(proposal, dates=tuple(found)) if len(found) == 1 and found[0].exact else proposal


def _gathered(
    intents: list[Intent], sentences: list[str], subject: str, writer: Contact, context: Context
) -> list[Intent]:
    asking = {intent.sentence: intent for intent in intents if intent.kind in ("ask", "question", "proposal")}
    for index, sentence in enumerate(sentences):
        suggests = sentence.lower().replace("’", "'").startswith(_SUGGESTING) and any(map(str.isdigit, sentence))
        if sentence not in asking and not sentence.endswith("?") and not suggests:
            continue
        lead_up = [before for before in sentences[max(0, index - _LEAD_UP) : index] if before not in asking]
        if (times := _proposed_times(sentence, lead_up, subject, context)) is not None:
            asked = asking.get(sentence) or Intent("proposal", sentence, "", "", _CONFIDENCE)
            title, matter = _title(subject, writer), "a time for the meeting"
            proposal = replace(asked, kind="proposal", title=title, matter=matter, dates=times, confidence=_CONFIDENCE)
            others = [intent for intent in intents if intent is not asked]
            return [replace(proposal, firm=True, wants_reply=True), *others]
    return intents


def _proposed_times(question: str, lead_up: list[str], subject: str, context: Context) -> tuple[Mention, ...] | None:
    """None if the evidence is too little. A proposal may name no time."""
    alone = weigh([question])["proposal"]
    if alone < 0 or "absence" in cue_names(question):
        return None
    dates = find_mentions(question, context) if alone or any(map(str.isdigit, question)) else []
    if len(dates) == 1 and _is_all_it_asks(dates[0], question):
        return tuple(dates)
    if alone < _LEAST_IN_WORDS:
        return None
    if any(date.role in ("deadline", "past") for date in dates):
        return None
    setting = [before for before in lead_up if weigh([before])["proposal"] >= 0]
    weight = max(alone, weigh([question, *setting])["proposal"])
    # Without a time of its own, only "does that suit?" takes one from the sentences before it.
    asks_if_it_suits = "does_it_suit" in cue_names(question)
    if not dates and asks_if_it_suits:
        dates = [date for before in setting for date in find_mentions(before, context)]
        dates = [date for date in dates if date.exact or not date.end]
    dates = [date for date in dates if date.role == "plain"]
    exact = [date for date in dates if date.exact]
    weight = (weight if dates else alone) + bool(dates) + bool(exact)
    weight += asks_if_it_suits and any(date.has_day for date in exact)
    return tuple(exact or dates) if weight + ("meeting" in cue_names(subject)) >= _ENOUGH else None


def _is_all_it_asks(date: Mention, question: str) -> bool:
    """ "Is Thursday at 10 an option?" asks about nothing but a day and an hour."""
    rest = question.replace(date.text, " ")
    is_open = not _TRYING.isdisjoint(words(question)[:1]) or question.startswith(date.text)
    return is_open and date.exact and date.has_day and date.role == "plain" and len(key_words(rest)) <= 1


def _title(subject: str, writer: Contact) -> str:
    name, about = first_name(writer) or "the sender", shorten(subject.strip(" ?!."), _TITLE_LENGTH)
    if "meeting" in cue_names(about) and len(words(about)) > 1:
        return f"{about[:1].upper()}{about[1:]} with {name}"
    return f"Meeting with {name} about “{about}”" if about else f"Meeting with {name}"
