"""An ask in its writer's own words, with as much around it as it needs to be understood away from the mail."""

from mailday.core.phrasing import shorten
from mailday.reader.intents.forms import find_clauses
from mailday.reader.intents.lexicon import WORDS
from mailday.reader.intents.meetings import names_day
from mailday.reader.intents.tokens import PAUSES, Sentence
from mailday.reader.intents.topics import topic_of
from mailday.reader.intents.wording import is_pointer
from mailday.text.sentences import split_sentences

_LONGEST_QUOTE = 110
_LONGEST_WITH_TOPIC = 90
_LONGEST_CONTEXT = 90
_LONGEST_PAIR = 130
_LONGEST_TEXT = 3000
_LONGEST_GREETING = 3  # words
_REACH = 3  # sentences
_CLEAR = 3  # telling words, with which a sentence needs no subject
_POINTING = WORDS["others"] | {"this", "these", "those", "following", "above", "below"}
_BEFORE_ASK = WORDS["lead_ins"] - {"next", "first", "second", "third", "no", "good", "great"} | PAUSES


def telling_words(sentence: Sentence) -> list[str]:
    """The words that say what a sentence is about, beyond that its writer wants to hear back."""
    manners = {at for hit in sentence.hits if hit.label == "in_touch" for at in range(hit.start, hit.end)}
    kept = ((at, word) for at, word in enumerate(sentence.words[:-1]) if at not in manners)
    return [word for at, word in kept if sentence.content(at, at + 1) or word.lstrip("#$")[:2].isdigit()]


def points_away(sentence: Sentence) -> bool:
    """Whether it speaks of "it", "him" or "these items" before it has named anything much."""
    for at, word in enumerate(sentence.words[:-1]):
        if sentence.phrase_at("empty_it", at):
            continue
        following = sentence.words[at + 1]
        is_named = word in ("this", "these") and len(sentence.content(at + 1, at + 3)) > 1  # "this boat trip"
        if (
            word in _POINTING and not (is_named or following in WORDS["times"] or following[0].isdigit())
        ) or is_pointer(sentence, at):
            return len(sentence.content(0, at)) < _CLEAR
    return False


def quoted(written: str, text: str, subject: str) -> str:
    """`written` is a sentence of `text`. Empty if the subject says as much as any quotation would."""
    topic, sentence = topic_of(subject), Sentence(written)
    said, telling = _trimmed(sentence), telling_words(sentence)
    is_clear = len(telling) + (bool(telling) and names_day(sentence.words)) > 1 and not points_away(sentence)
    is_ample = len(said + topic) > _LONGEST_WITH_TOPIC or not {*telling}.isdisjoint(topic.lower().split())
    if is_clear and is_ample and len(telling) > _CLEAR and len(said) <= _LONGEST_QUOTE:
        return f"“{said}”"
    if not telling or not (topic or is_clear):
        before, after = _around(written, text)
        room = min(_LONGEST_CONTEXT, _LONGEST_PAIR - len(said))
        if not telling and not sentence.is_question and before and before.is_question:
            said = _trimmed(before)  # "Did the parcel come? Let me know."
        elif topic and not sentence.is_question:
            return ""
        elif not topic and room >= _LONGEST_CONTEXT // 2 and before:
            return f"“{shorten(_trimmed(before), room)} {said}”"
        elif not topic and room >= _LONGEST_CONTEXT // 2 and after:
            return f"“{said} {shorten(_trimmed(after), room)}”"
    elif topic and any(is_pointer(sentence, at) for at in range(len(sentence))) and points_away(sentence):
        # "It" is more often in the sentence before than in the subject.
        before = _around(written, text)[0]
        if before and len(f"{before.text} {said} {topic}") <= _LONGEST_PAIR:
            return f"“{_trimmed(before)} {said}” ({topic.strip('“”')})"
    if not topic or topic.lower() in said.lower():
        return f"“{shorten(said, _LONGEST_QUOTE)}”"
    return f"“{shorten(said, _LONGEST_WITH_TOPIC)}” ({topic.strip('“”')})"


def _around(written: str, text: str) -> tuple[Sentence | None, Sentence | None]:
    """The nearest sentences on either side that name something."""
    texts = split_sentences(text[:_LONGEST_TEXT])
    index = next((at for at, each in enumerate(texts) if written in each), None)
    if index is None:
        return None, None
    return _first_telling(texts[max(0, index - _REACH) : index][::-1]), _first_telling(texts[index + 1 :][:_REACH])


def _first_telling(texts: list[str]) -> Sentence | None:
    sentences = [each for each in map(Sentence, texts) if len(each) > _LONGEST_GREETING and telling_words(each)]
    clear = (each for each in sentences if len(telling_words(each)) > 1 and not points_away(each))
    return next(clear, None) or next(iter(sentences), None)


def _trimmed(sentence: Sentence) -> str:
    """Without the "Also," or the name that opens it. A long one starts where it asks."""
    start = sentence.skip(0, _BEFORE_ASK)
    if len(sentence.text) > _LONGEST_WITH_TOPIC:
        asking = find_clauses(sentence)[0].start
        start = asking if len(sentence.content(asking, len(sentence))) > _CLEAR else start
    is_name = sentence.is_capitalised(start) and sentence.words[start + 1] in (",", "-", ":")
    if is_name and sentence.content(start, start + 1):
        start = sentence.skip(start + 1, _BEFORE_ASK)
    end = (
        sentence.words.index("?", start) + 1
        if "?" in sentence.words[start:] and '"' not in sentence.words
        else len(sentence)
    )
    said = sentence.written(start, end) or sentence.text
    return said[:1].upper() + said[1:]
