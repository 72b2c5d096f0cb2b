"""The grammar of asking and promising: which clauses of a sentence have the form of one."""

from typing import Literal, NamedTuple

from mailday.language.intents.lexicon import END, FUNCTION_WORDS, WORDS, Hit
from mailday.language.intents.tokens import PAUSES, Sentence

Form = Literal[
    "request",  # please send, could you send
    "suggestion",  # you might want to send
    "imperative",  # send
    "need",  # I need the report
    "due",  # the report is due
    "joint",  # let's send
    "proposal",  # let's meet, are you free
    "question",
    "chase",  # any update
    "promise",
    "foreign",  # an ask in another language, which is found but not parsed
    "statement",
]


class Clause(NamedTuple):
    """words[start:end] of a sentence. `body` is where the verb, or the thing wanted, begins."""

    form: Form
    start: int
    body: int
    end: int


_BEFORE_VERB = WORDS["fillers"] - {"go", "ahead"} | {","}
_JOINTS = PAUSES | {"and", "but", "so", "then", ")"}
_LEAD_INS = WORDS["lead_ins"] | {"*", '"', "_"}
_OBJECT_STARTS = (
    WORDS["determiners"] | WORDS["particles"] | WORDS["question_words"] | WORDS["pronouns"] - {"i", "we", "he", "she"}
) | {"with", "to", "at", "into", "about", "and", "if", "whether", "sure", "here"}
_NOT_VERBS = FUNCTION_WORDS - {"do", "have", "go", "not", "back"}
_SUBJECT_STARTS = WORDS["subjects"] | {"the", "this", "that", "these", "your", "our", "my"}
_MEETING_REACH = 6
_OPENERS = frozenset(
    {"request", "suggestion", "need", "bare_need", "joint", "availability", "promise", "bare_promise", "wondering"}
    | {"chase", "due"}
)


def find_clauses(sentence: Sentence) -> list[Clause]:
    """The clauses that have a form of their own, in order; one `statement` if there are none."""
    if foreign := _foreign(sentence):
        return [foreign]
    starts = _clause_starts(sentence)
    found = [clause for at in starts if (clause := _imperative(sentence, at))]
    if not _OPENERS.isdisjoint(sentence.labels):
        openers = [hit for hit in sentence.hits if hit.label in _OPENERS]
        found += [clause for hit in openers if (clause := _opened(sentence, hit, starts))]
    clauses = _separate(sentence, sorted(found, key=lambda clause: (clause.start, -clause.body)), starts)
    question = _question(sentence, starts)
    if question and not any(_covers(clause, question, sentence) for clause in clauses):
        before = [clause for clause in clauses if clause.start < question.start and clause.form == "promise"]
        clauses = [*(clause._replace(end=question.start) for clause in before[:1]), question]
    return clauses or [Clause("statement", 0, 0, len(sentence))]


def _foreign(sentence: Sentence) -> Clause | None:
    if "foreign_proposal" in sentence.labels:
        return Clause("foreign", 0, 0, len(sentence))
    if "foreign_request" in sentence.labels or (sentence.is_question and "foreign" in sentence.labels):
        return Clause("foreign", 0, 0, len(sentence))
    return None


def _clause_starts(sentence: Sentence) -> list[int]:
    starts = [0, *(at + 1 for at, word in enumerate(sentence.words) if word in _JOINTS)]
    if sentence.words[0][0] == "@":
        starts.insert(1, 1)
    return list(dict.fromkeys(sentence.skip(at, _LEAD_INS) for at in starts))


def _imperative(sentence: Sentence, at: int) -> Clause | None:
    words = sentence.words
    if words[at] not in WORDS["verbs"] and words[at] != "lmk":
        return None
    following = words[at + 1]
    if words[at] in WORDS["auxiliaries"] and following in WORDS["subjects"]:
        return None
    # "We met and set the date" goes on with its subject.
    if at and words[at - 1] in ("and", "or", "then") and not WORDS["subjects"].isdisjoint(words[:at]):
        return None
    takes_object = following in _OBJECT_STARTS or "please" in words[at:] or words[at] == "lmk"
    if not takes_object and not (sentence.is_capitalised(at + 1) and following not in WORDS["times"]):
        return None
    return _with_verb(sentence, "request" if "please" in words[-4:] else "imperative", at, at)


def _opened(sentence: Sentence, opener: Hit, starts: list[int]) -> Clause | None:
    label, start, end = opener
    body = sentence.skip(end, _BEFORE_VERB)
    if label in ("request", "suggestion"):
        return _request(sentence, "request" if label == "request" else "suggestion", start, body)
    if label == "joint":
        return _joint(sentence, opener, body, starts)
    if label == "promise" or (label == "bare_promise" and start in starts):
        is_verb = sentence.words[body] in WORDS["verbs"] and not sentence.phrase_at("tell", start)
        return Clause("promise", start, body, len(sentence)) if is_verb else None
    if label == "need" or (label == "bare_need" and start in starts):
        is_thing = sentence.words[end] not in ("to", "you", "if", END) and sentence.words[end] not in PAUSES
        return Clause("need", start, end, len(sentence)) if is_thing else None
    if label == "due":
        subject = max((at for at in starts if at < start), default=None)
        return None if subject is None else Clause("due", subject, subject, len(sentence))
    forms: dict[str, Form] = {"availability": "proposal", "wondering": "question", "chase": "chase"}
    return Clause(forms[label], start, end, len(sentence)) if label in forms else None


def _request(sentence: Sentence, form: Form, start: int, body: int) -> Clause | None:
    words = sentence.words
    for padding in (["go", "ahead", "and"], ["try", "to"], ["try", "and"], ["be", "able", "to"]):
        if words[body : body + len(padding)] == padding:
            body += len(padding)
    if inner := sentence.phrase_at("request", body):  # please could you, please make sure to
        return _request(sentence, form, start, sentence.skip(inner.end, _BEFORE_VERB))
    if words[body] in _NOT_VERBS or not words[body][0].isalpha():
        return None
    return _with_verb(sentence, form, start, body)


def _with_verb(sentence: Sentence, form: Form, start: int, body: int) -> Clause:
    """An ask, unless what it asks is to meet the author."""
    words = sentence.words
    with_others = "with" in words[body : body + _MEETING_REACH] and not {"me", "us"} & set(words[body:])
    meets = words[body] in ("meet", "reschedule", "chat", "sync") or _arranges_meeting(sentence, body)
    meets = meets or (words[body] in ("talk", "speak", "come", "stop", "join") and _meets_author(sentence, body))
    return Clause("proposal" if meets and not with_others else form, start, body, len(sentence))


def _meets_author(sentence: Sentence, verb: int) -> bool:
    names_time = not WORDS["days"].isdisjoint(sentence.words[verb:])
    return names_time and bool(sentence.phrase_at("meet", verb)) and sentence.words[verb + 1] != "to"


def _joint(sentence: Sentence, opener: Hit, body: int, starts: list[int]) -> Clause | None:
    words = sentence.words
    has_subject = not WORDS["subjects"].isdisjoint(words[opener.start : opener.end])
    if (not has_subject and opener.start not in starts) or sentence.phrase_at("tell", opener.start):
        return None
    if words[body : body + 2] in (["try", "to"], ["try", "and"], ["plan", "to"]):
        body += 2
    names_meeting = words[body] not in WORDS["verbs"] - WORDS["meetings"] and _meeting_follows(sentence, body - 1, 4)
    if sentence.phrase_at("meet", body) or _arranges_meeting(sentence, body) or names_meeting:
        return Clause("proposal", opener.start, body, len(sentence))
    is_ours = words[opener.start] in ("let", "lets", "we") and words[body] in WORDS["verbs"]
    return Clause("joint", opener.start, body, len(sentence)) if is_ours else None


def _arranges_meeting(sentence: Sentence, verb: int) -> bool:
    word = sentence.words[verb]
    if word in WORDS["moving_verbs"]:
        near = sentence.words[verb + 1 : verb + _MEETING_REACH]
        return _meeting_follows(sentence, verb, _MEETING_REACH) or (near[:1] in (["our"], ["to"]) and names_time(near))
    return word in WORDS["arranging_verbs"] and _meeting_follows(sentence, verb, _MEETING_REACH)


def _meeting_follows(sentence: Sentence, verb: int, reach: int) -> bool:
    """Whether the verb's object is a meeting, and not "the notes from the meeting" or "the meeting notes"."""
    words = sentence.words
    for at in range(verb + 1, min(verb + 1 + reach, len(sentence))):
        word = words[at]
        if (
            word in PAUSES
            or word in WORDS["things"] - WORDS["spans"]
            or word in ("from", "of", "before", "after", "look")
        ):
            return False
        if word in WORDS["meetings"]:
            return words[at + 1] not in WORDS["things"] and words[at + 1] not in ("room", "rooms")
        if word in WORDS["spans"] and words[verb] in (
            "find",
            "grab",
            "book",
            "schedule",
            "set",
            "spare",
            "block",
            "put",
        ):
            return True
    return False


def names_time(words: list[str]) -> bool:
    """A cheap guess, for telling forms apart; the date grammar reads the time itself."""
    return any(word in WORDS["days"] or word in ("week", "noon") or word[0].isdigit() for word in words)


def _question(sentence: Sentence, starts: list[int]) -> Clause | None:
    words = sentence.words
    start = next((at for at in starts if _opens_question(sentence, at)), None)
    if start is None and not sentence.is_question:
        return None
    start = starts[0] if start is None else start
    is_short = len(sentence) - start < 12 and words[start] not in WORDS["question_words"] | WORDS["auxiliaries"]
    offers_time = "suits" in sentence.labels and names_time(words) and len(sentence.content(start, len(sentence))) < 4
    offers_meeting = is_short and not WORDS["meetings"].isdisjoint(words[start : start + 2])
    return Clause("proposal" if offers_time or offers_meeting else "question", start, start, len(sentence))


def _opens_question(sentence: Sentence, at: int) -> bool:
    first, second = sentence.words[at], sentence.words[min(at + 1, len(sentence))]
    if sentence.is_question:
        is_inverted = second in _SUBJECT_STARTS or sentence.is_capitalised(at + 1) or at == 0
        return first in WORDS["question_words"] or (first in WORDS["auxiliaries"] and is_inverted)
    # People leave the question mark out.
    if first in WORDS["question_words"]:
        third = sentence.words[min(at + 2, len(sentence))]
        return at == 0 and second in WORDS["auxiliaries"] and third in ("you", "we", "i")
    is_condition = first in ("should", "had", "were")
    return first in WORDS["auxiliaries"] and second in ("you", "we", "anyone") and not is_condition and at < 4


def _covers(clause: Clause, question: Clause, sentence: Sentence) -> bool:
    """Whether a clause already tells what a question asks: "Could you send it?", but not "What do we need?"."""
    if clause.form in ("proposal", "request", "chase"):
        return True
    if clause.form == "imperative":
        return clause.start < question.start and not sentence.is_question
    return clause.form in ("need", "suggestion") and clause.start == question.start


def _separate(sentence: Sentence, found: list[Clause], starts: list[int]) -> list[Clause]:
    """Keeps the clauses that stand beside each other, not inside each other, and ends each at the next."""
    clauses: list[Clause] = []
    for clause in found:
        if not clauses:
            clauses.append(clause)
            continue
        last = clauses[-1]
        if clause.start == last.start and clause.form == "proposal":
            clauses[-1] = clause
        elif clause.start <= last.body and last.form != "due":
            continue
        elif last.form in ("due", "joint") and clause.form in ("request", "proposal"):
            clauses[-1] = clause
        elif clause.start in starts or clause.form == "request" and last.form not in ("request", "proposal"):
            if clause.form != "imperative" or _stands_alone(sentence, clause, last):
                clauses[-1] = last._replace(end=clause.start)
                clauses.append(clause)
    return clauses


def _stands_alone(sentence: Sentence, imperative: Clause, last: Clause) -> bool:
    """A bare verb after "and" goes on with the clause before it, unless that one asked for nothing."""
    return bool(sentence.phrase_at("idle", last.body)) or sentence.words[imperative.start - 1] in (";", "-")
