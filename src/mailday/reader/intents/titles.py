"""Titles and matters that stand alone, away from the mail. Each function here gives the two as a pair."""

from mailday.reader.intents.deeds import deed, deliverable, telling
from mailday.reader.intents.lexicon import WORDS
from mailday.reader.intents.nouns import best_noun
from mailday.reader.intents.phrasing import Phrasing
from mailday.reader.intents.wording import LONGEST_TITLE, is_pointer, phrase_end, shorten

_LONGEST_MATTER = 52
_LONGEST_QUESTION = 100  # a whole question says more than a part of one
_ASKING_WORDS = WORDS["question_words"] | {"if", "whether"}
_MEETING_NAMES = {
    **dict.fromkeys(("talk", "speak", "zoom"), "Call"),
    "chat": "Chat",
    "catch": "Catch-up",
    "sync": "Sync",
    "bbq": "Barbecue",
}


def describe(phrasing: Phrasing) -> tuple[str, str]:
    form = phrasing.finding.clause.form
    if phrasing.finding.kind == "proposal":
        title, matter = _meeting(phrasing)
    elif form in ("question", "foreign"):
        title, matter = _answer(phrasing)
    elif form == "chase":
        title, matter = _update(phrasing)
    elif form == "statement":
        title, matter = phrasing.about(f"Read {phrasing.other}'s mail")
    elif form in ("need", "due"):
        title, matter = deliverable(phrasing)
    else:
        title, matter = deed(phrasing)
    if not title.endswith(("?", "?”", f"({phrasing.topic})")) and f"{phrasing.other}: “" not in title:
        title = shorten(title)
    if form not in ("question", "foreign") and "“" not in title:
        title = phrasing.with_person(title)
    matter = matter or phrasing.topic or "a reply"
    return _capitalise(title), matter if matter.endswith("”") else shorten(matter, _LONGEST_MATTER)


def _answer(phrasing: Phrasing) -> tuple[str, str]:
    """The question itself if it can be understood alone; else what it is about."""
    _, start, body, end = phrasing.finding.clause
    if wondering := next((hit for hit in phrasing.sentence.hits if hit.label == "wondering"), None):
        return telling(phrasing, wondering.end - (phrasing.words[wondering.end - 1] in _ASKING_WORDS))
    question = _capitalise(phrasing.sentence.written(start, end).rstrip(" .!?")) + "?"
    title = f"Answer {phrasing.other}: {question}"
    reply, matter = phrasing.reply()
    content = phrasing.content(body, end)
    is_telling = len(content) > 1 or not WORDS["things"].isdisjoint(content) or not phrasing.topic
    stands_alone = is_telling and not phrasing.leans_on_context(body, end)
    if len(title) <= (LONGEST_TITLE if phrasing.topic else _LONGEST_QUESTION) and (stands_alone or not matter):
        noun = best_noun(phrasing.sentence, body, end) if len(question) > _LONGEST_MATTER else ""
        return title, phrasing.topic or noun or f"“{question}”"
    return reply, matter


def _update(phrasing: Phrasing) -> tuple[str, str]:
    clause = phrasing.finding.clause
    matter = phrasing.own_noun(clause.body - 1, clause.end)
    if matter and matter.rpartition(" ")[2] not in WORDS["messages"]:
        return f"Update {phrasing.other} on {matter}", matter
    return phrasing.reply()


def _meeting(phrasing: Phrasing) -> tuple[str, str]:
    _, start, body, end = phrasing.finding.clause
    words, topic, other = phrasing.words, phrasing.topic, phrasing.other
    nouns = (
        at for at in range(start, end) if words[at] in WORDS["meetings"] and words[at + 1] not in WORDS["meetings"]
    )
    noun = words[next(nouns, body)]
    name = _MEETING_NAMES.get(noun) or (noun.capitalize() if noun in WORDS["meetings"] else "Meeting")
    about = _meeting_topic(phrasing, body, end)
    topic_words = topic.lower().replace("'s", "").split()
    if not about and WORDS["meeting_words"].isdisjoint(topic_words):
        about = topic
    elif not about and len(topic_words) > 1 and WORDS["moments"].isdisjoint(topic_words):
        return topic if other in topic or "with" in topic_words else f"{topic} with {other}", topic
    title = f"{name} with {other}"
    return f"{title} about {about}" if about else title, f"a time for the {name.lower()}"


def _meeting_topic(phrasing: Phrasing, start: int, end: int) -> str:
    sentence, words = phrasing.sentence, phrasing.words
    for mark in range(start, end - 1):
        is_mark = words[mark] in WORDS["topic_marks"] and words[mark - 1] not in ("how", "what", "the", "our")
        if not is_mark or words[mark + 1] in WORDS["conjunctions"] | WORDS["prepositions"]:
            continue
        stop = phrase_end(sentence, mark + 1, end)
        stop = next((at for at in range(mark + 1, stop) if words[at : at + 2] == ["with", "you"]), stop)
        if phrasing.content(mark + 1, stop) and not is_pointer(sentence, mark + 1):
            return phrasing.text(mark + 1, stop)
    return ""


def _capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]
