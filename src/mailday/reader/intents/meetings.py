"""Tells a wish to meet from other asks."""

from itertools import pairwise

from mailday.reader.intents.lexicon import WORDS
from mailday.reader.intents.tokens import PAUSES, Sentence

_REACH = 6  # words from a verb to the head of its object
_OBJECT_ENDS = PAUSES | WORDS["things"] | {"from", "of", "before", "after", "look", "that"}
_SHORT_QUESTION = 12


def names_time(words: list[str]) -> bool:
    """A cheap guess, for telling forms apart; the date grammar reads the time itself."""
    return any(word in WORDS["moments"] or word[0].isdigit() for word in words)


def names_day(words: list[str]) -> bool:
    return not WORDS["calendar_words"].isdisjoint(words)


def names_hour_of_meeting(sentence: Sentence) -> bool:
    """Whether it has a day and a clock time, and no piece of work whose deadline they could be."""
    words = sentence.words
    has_hour = any(
        before in ("at", "between", "from", "around") and word[0].isdigit() for before, word in pairwise(words)
    )
    return has_hour and names_day(words) and WORDS["things"].isdisjoint(words)


def asks_to_meet(sentence: Sentence, verb: int) -> bool:
    """After "could you": whether the reader is to meet the author, not to meet others or to fix a room."""
    words = sentence.words[verb:]
    if "with" in words[:_REACH] and "me" not in words and "us" not in words and not names_time(words):
        return False
    if sentence.phrase_at("meet", verb):
        if words[1] in WORDS["determiners"] - {"this"} and words[0] == "meet":
            return False
        return words[0] in ("meet", "reschedule", "chat", "sync") or (names_time(words) and words[1] != "to")
    return _arranges_meeting(sentence, verb)


def suggests_meeting(sentence: Sentence, body: int) -> bool:
    """After "let's" or "are you up for"."""
    if meeting := sentence.phrase_at("meet", body):
        moves_thing = sentence.words[body] == "reschedule" and sentence.words[body + 1] in WORDS["others"]
        return not moves_thing and not _is_with_others(sentence, meeting.end)
    if _arranges_meeting(sentence, body):
        return True
    word = sentence.words[body]
    if word == "call" and sentence.words[body - 1] == "to":  # "I was hoping to call"
        return False
    return (word not in WORDS["verbs"] or word in WORDS["meetings"]) and _object_is_meeting(sentence, body - 1)


def _is_with_others(sentence: Sentence, at: int) -> bool:
    """As in "I'd like to speak to Hugo"."""
    words = sentence.words
    if words[at] not in ("to", "with") or "you" in words[at:] or "we" in words[:at] or "let" in words[:at]:
        return False
    return sentence.is_capitalised(at + 1) or words[at + 1] in WORDS["others"]


def offers_meeting(sentence: Sentence, start: int) -> bool:
    """Whether a question with no verb of meeting proposes one: "Lunch on Friday?", "Would 3pm work?"."""
    words = sentence.words[start:]
    if "suits" in sentence.labels and names_time(words):
        content = sentence.content(start, len(sentence))
        return WORDS["things"].isdisjoint(content) and (len(content) < 4 or not WORDS["meetings"].isdisjoint(content))
    is_fragment = len(words) <= _SHORT_QUESTION and words[0] not in WORDS["question_openers"]
    is_plain = names_time(words) or words[0] in WORDS["meetings"] or words[0] in ("a", "quick", "short")
    return is_fragment and is_plain and _object_is_meeting(sentence, start - 1, reach=2)


def _arranges_meeting(sentence: Sentence, verb: int) -> bool:
    word = sentence.words[verb]
    if word in WORDS["moving_verbs"]:
        near = sentence.words[verb + 1 : verb + _REACH]
        return _object_is_meeting(sentence, verb) or (near[0] in ("our", "to") and names_time(near))
    if word == "go" and sentence.words[verb + 1 : verb + 3] in (["to", "this"], ["to", "that"], ["to", "the"]):
        return False
    return word in WORDS["arranging_verbs"] and _object_is_meeting(sentence, verb)


def _object_is_meeting(sentence: Sentence, verb: int, reach: int = _REACH) -> bool:
    """A meeting or time for one, but not "the notes from the meeting" or "a meeting room"."""
    words = sentence.words
    for at in range(verb + 1, min(verb + 1 + reach, len(sentence))):
        if words[at] in WORDS["spans"] and words[verb] in WORDS["reserving_verbs"] and words[at - 1] != "the":
            return True
        if words[at] in _OBJECT_ENDS or words[at] in WORDS["rooms"]:
            return False
        if words[at] in WORDS["meetings"]:
            is_call_me = words[at] == "call" and words[at + 1] in ("me", "you", "him", "her", "them")
            is_modifier = (
                bool(sentence.content(at + 1, at + 2))
                and words[verb] in ("get", "make", "have", "fix")
                and words[at - 1] == "the"
            )
            return (
                not is_call_me
                and not is_modifier
                and words[at + 1] not in WORDS["things"]
                and words[at + 1] not in WORDS["rooms"]
            )
    return False
