"""What the writer of an ask waits for, if anything."""

from mailday.reader.intents.forms import find_clauses
from mailday.reader.intents.lexicon import WORDS
from mailday.reader.intents.quoting import points_away, quoted, telling_words
from mailday.reader.intents.tokens import Sentence
from mailday.reader.intents.topics import topic_of
from mailday.text.facts import Intent

_SAYING_VERBS = WORDS["talking_verbs"] - {"update", "email", "text"} | {"read", "drop", "take", "help", "write"}
_DELIVERING_VERBS = WORDS["handing_verbs"] - {"bring"} | WORDS["supplying_verbs"] - {"text", "write"}
_CLEAR = 4  # telling words, with which a title may drop a "this"
_THIRD_PERSONS = WORDS["others"] | {"everyone", "everybody"}
_TELLING_NOUNS = WORDS["things"] | WORDS["incomplete_nouns"]


def is_awaited(ask: Intent) -> bool:
    """Advice, errands and undated instructions ("Call Ted about it") bring no mail back to close them."""
    sentence = Sentence(ask.sentence)
    if _is_errand(sentence, ask):
        return False
    if ask.dates or sentence.is_question or ask.kind in ("question", "proposal"):
        return True
    is_delivery = not _DELIVERING_VERBS.isdisjoint(sentence.words) and not _is_for_another(sentence)
    return ask.kind == "ask" and (is_delivery or not WORDS["wanting"].isdisjoint(sentence.words))


def _is_errand(sentence: Sentence, ask: Intent) -> bool:
    form, _, verb, _ = find_clauses(sentence)[0]
    if form not in ("request", "imperative") or any(date.role == "deadline" for date in ask.dates):
        return False
    words = sentence.words
    if errand := next((hit for hit in sentence.hits if hit.label == "errand"), None):
        is_wanted = words[verb] in _DELIVERING_VERBS and errand.start > verb  # "send me the mailing list"
        return not is_wanted and not sentence.has("in_touch", errand.end, len(sentence))
    is_to_another = sentence.is_capitalised(verb + 1) or words[verb + 1] in _THIRD_PERSONS
    return words[verb] in WORDS["relaying_verbs"] and is_to_another and not ask.dates and not sentence.is_question


def _is_for_another(sentence: Sentence, writer: str = "") -> bool:
    words = sentence.words
    return any(
        words[at - 1] == "to" and sentence.is_capitalised(at) and words[at] != writer.lower()
        for at in range(1, len(sentence))
    )


def awaited(ask: Intent, writer: str, text: str, subject: str) -> str:
    """The words after "Waiting for Dana": the thing, the deed, or the ask as `writer` put it in `text`."""
    topic = topic_of(subject)
    if ask.kind in ("ask", "delegate") and ask.matter != topic and (work := _work(ask, writer, topic)):
        return work
    if said := quoted(ask.sentence, text, subject):
        is_bare_time = ask.kind == "proposal" and not topic and WORDS["meeting_words"].isdisjoint(Sentence(said).words)
        return f": a time to meet, {said}" if is_bare_time else f": {said}"
    return f": {'a time for' if ask.kind == 'proposal' else 'an answer about'} “{topic.strip('“”')}”"


def _work(ask: Intent, writer: str, topic: str) -> str:
    """Empty unless the ask's title or matter names the work well."""
    title = Sentence(ask.title.removesuffix(f" ({topic})"))
    verb = title.words[0]
    is_work = verb in WORDS["deeds"] | {"meet", "have"} and verb not in _SAYING_VERBS
    if not is_work or "“" in title.text or title.words[1] in ("that", "if", "whether"):
        return ""
    is_handed = verb in WORDS["handing_verbs"] or (verb in ("get", "give") and title.words[1] == writer.lower())
    is_thing = is_handed and not _is_for_another(title, writer)
    said = Sentence(ask.matter) if is_thing else title
    named = [word for word in telling_words(said) if word not in (verb, writer.lower())]
    is_clear = len(named) > 1 and not WORDS["incomplete_nouns"].issuperset(named)
    sentence = Sentence(ask.sentence)
    if is_thing and {*named}.isdisjoint(sentence.words) and not points_away(sentence):
        return ""  # the matter is only the mail's most telling noun
    is_clear &= not points_away(sentence) or len(named) > _CLEAR
    is_placed = bool(topic) and (len(named) > 1 or not _TELLING_NOUNS.isdisjoint(named))
    if said.text.endswith("…") or points_away(said) or not (is_clear or is_placed):
        return ""
    words = f": {said.text}" if is_thing else f" to {_for_writer(said, writer)}"
    return words if is_clear or set(topic.lower().split()) <= {*said.words} else f"{words} ({topic.strip('“”')})"


def _for_writer(title: Sentence, writer: str) -> str:
    """A title for the one who is asked, turned for the one who asks: "Call Sam's bank" is "call your bank"."""
    swaps = {"your": "their", "you": "them", "yourself": "themselves", writer.lower(): "you"}
    pieces = [title.words[0]]
    for at in range(1, len(title)):
        word = title.words[at]
        if word == "'s" and title.words[at - 1] == writer.lower():
            pieces[-1] = " your"
        else:
            pieces.append(f" {swaps[word]}" if word in swaps else title.tokens[at])
    return "".join(pieces)
