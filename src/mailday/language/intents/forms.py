"""The grammar of asking and promising: which clauses of a sentence have the form of one."""

from typing import Literal, NamedTuple

from mailday.language.intents.lexicon import END, FUNCTION_WORDS, WORDS, Hit
from mailday.language.intents.meetings import asks_to_meet, offers_meeting, suggests_meeting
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


_BEFORE_VERB = WORDS["fillers"] - {"go", "ahead"} | {",", "(", ")"}
_JOINTS = PAUSES | {"and", "but", "so", "then", ")"}
_LEAD_INS = WORDS["lead_ins"] | {"*", '"', "_"}
_OBJECT_STARTS = WORDS["object_starts"] - {"i", "we", "he", "she", "they"}
_NOT_VERBS = FUNCTION_WORDS - {"do", "have", "go", "not", "back"}
_SUBJECT_STARTS = WORDS["subjects"] | WORDS["determiners"]
_LONGEST_SUBJECT = 10
_WHOLE_FORMS: dict[str, Form] = {"availability": "proposal", "wondering": "question", "chase": "chase"}
_OPENERS = frozenset(
    {"request", "suggestion", "need", "bare_need", "joint", "promise", "bare_promise", "due", *_WHOLE_FORMS}
)


def find_clauses(sentence: Sentence) -> list[Clause]:
    """The clauses that have a form of their own, in order; one `statement` if there are none."""
    labels = sentence.labels
    if "foreign_request" in labels or "foreign_proposal" in labels or (sentence.is_question and "foreign" in labels):
        return [Clause("foreign", 0, 0, len(sentence))]
    starts = clause_starts(sentence)
    found = [clause for at in starts if (clause := _imperative(sentence, at))]
    if not _OPENERS.isdisjoint(labels):
        found += [clause for hit in sentence.hits if (clause := _opened(sentence, hit, starts))]
    clauses = _separate(sentence, sorted(found, key=lambda clause: (clause.start, -clause.body)), starts)
    question = _question(sentence, starts)
    if question and not any(_covers(clause, question, sentence) for clause in clauses):
        before = [clause for clause in clauses if clause.start < question.start and clause.form == "promise"]
        clauses = [*(clause._replace(end=question.start) for clause in before[:1]), question]
    return clauses or [Clause("statement", 0, 0, len(sentence))]


def clause_starts(sentence: Sentence) -> list[int]:
    starts = [0, *(at + 1 for at, word in enumerate(sentence.words) if word in _JOINTS)]
    if sentence.words[0][0] == "@":
        starts.insert(1, 1)
    return list(dict.fromkeys(sentence.skip(at, _LEAD_INS) for at in starts))


def _imperative(sentence: Sentence, at: int) -> Clause | None:
    words = sentence.words
    if words[at] not in WORDS["verbs"]:
        return None
    following = words[at + 1]
    if words[at] in WORDS["auxiliaries"] and following in WORDS["subjects"]:
        return None
    # "We met and set the date" goes on with its subject.
    if at > 2 and words[at - 1] in ("and", "or") and "courtesy" not in sentence.labels:
        return None
    is_polite = "please" in words[-4:]
    takes_object = following in _OBJECT_STARTS or is_polite or words[at] == "lmk"
    if takes_object or (sentence.is_capitalised(at + 1) and following not in WORDS["times"]):
        return _with_verb(sentence, "request" if is_polite else "imperative", at, at)
    return None


def _opened(sentence: Sentence, opener: Hit, starts: list[int]) -> Clause | None:
    label, start, end = opener
    if label not in _OPENERS or (label.startswith("bare_") and start not in starts):
        return None
    body = sentence.skip(end, _BEFORE_VERB)
    match label:
        case "request" | "suggestion":
            return _request(sentence, label, start, body)
        case "joint":
            return _joint(sentence, opener, _past_padding(sentence, body), starts)
        case "promise" | "bare_promise":
            body = _past_padding(sentence, body)
            is_verb = sentence.words[body] in WORDS["verbs"] and not sentence.phrase_at("tell", start)
            return Clause("promise", start, body, len(sentence)) if is_verb else None
        case "need" | "bare_need":
            is_thing = sentence.words[end] not in WORDS["not_needed"] and sentence.words[end] not in PAUSES
            return Clause("need", start, end, len(sentence)) if is_thing and sentence.words[end] != END else None
        case "due":
            subject = max((at for at in starts if 0 < start - at <= _LONGEST_SUBJECT), default=None)
            is_cause = sentence.words[end - 1 : end + 1] == ["due", "to"]
            return None if subject is None or is_cause else Clause("due", subject, subject, len(sentence))
    return Clause(_WHOLE_FORMS[label], start, end, len(sentence))


def _past_padding(sentence: Sentence, at: int) -> int:
    """Where the verb is in "please go ahead and sign" or "could you please make sure to sign"."""
    while padding := sentence.phrase_at("padding", at) or sentence.phrase_at("request", at):
        at = sentence.skip(padding.end, _BEFORE_VERB)
    return at


def _request(sentence: Sentence, form: Form, start: int, body: int) -> Clause | None:
    body = _past_padding(sentence, body)
    verb = sentence.words[body]
    return _with_verb(sentence, form, start, body) if verb not in _NOT_VERBS and verb[0].isalpha() else None


def _with_verb(sentence: Sentence, form: Form, start: int, verb: int) -> Clause:
    is_proposal = form == "request" and asks_to_meet(sentence, verb)
    return Clause("proposal" if is_proposal else form, start, verb, len(sentence))


def _joint(sentence: Sentence, opener: Hit, body: int, starts: list[int]) -> Clause | None:
    words = sentence.words
    has_subject = not WORDS["subjects"].isdisjoint(words[opener.start : opener.end]) or words[opener.start] == "let"
    if not has_subject and opener.start not in starts and words[opener.start] != "lets":
        return None
    if suggests_meeting(sentence, body):
        return Clause("proposal", opener.start, body, len(sentence))
    is_ours = words[opener.start] in ("let", "lets", "we") and words[body] in WORDS["verbs"]
    if is_ours and not sentence.phrase_at("tell", opener.start):
        return Clause("joint", opener.start, body, len(sentence))
    return None


def _question(sentence: Sentence, starts: list[int]) -> Clause | None:
    start = next((at for at in starts if opens_question(sentence, at)), None)
    if start is None:
        # A question mark that stands apart is most often a character that a mail program could not write.
        if not sentence.is_question or " ?" in sentence.tokens[-2:]:
            return None
        start = starts[0]
    return Clause("proposal" if offers_meeting(sentence, start) else "question", start, start, len(sentence))


def opens_question(sentence: Sentence, at: int) -> bool:
    first = sentence.words[at]
    if first not in WORDS["question_openers"]:
        return False
    second, third = [*sentence.words[at + 1 : at + 3], END][:2]
    if sentence.is_question:
        is_inverted = second in _SUBJECT_STARTS or sentence.is_capitalised(at + 1) or at == 0
        return first in WORDS["question_words"] or is_inverted
    # People leave the question mark out.
    if first in WORDS["question_words"]:
        return at == 0 and second in WORDS["auxiliaries"] and third in ("you", "we", "i")
    is_condition = first in ("should", "had", "were")
    return second in ("you", "we", "anyone", "there") and not is_condition and at < 4


def _covers(clause: Clause, question: Clause, sentence: Sentence) -> bool:
    """Whether a clause already tells what a question asks: "Could you send it?", but not "What do we need?"."""
    if clause.form == "request":
        return clause.start != question.start + 1 or sentence.words[clause.start] in ("please", "kindly")
    if clause.form == "imperative":
        return clause.start < question.start and not sentence.is_question
    if clause.form in ("need", "suggestion"):
        return clause.start == question.start
    return clause.form in ("proposal", "chase")


def _separate(sentence: Sentence, found: list[Clause], starts: list[int]) -> list[Clause]:
    """Keeps the clauses that stand beside each other, not inside each other, and ends each at the next."""
    clauses = found[:1]
    for clause in found[1:]:
        last = clauses[-1]
        is_plainer = clause.form in ("request", "proposal") and last.form in ("due", "joint")
        if is_plainer or (clause.start == last.start and clause.form == "proposal"):
            clauses[-1] = clause
        elif clause.start > last.body and _stands_beside(sentence, clause, last, starts):
            clauses[-1] = last._replace(end=clause.start)
            clauses.append(clause)
    return clauses


def _stands_beside(sentence: Sentence, clause: Clause, last: Clause, starts: list[int]) -> bool:
    if clause.form == "imperative":  # a bare verb goes on with the clause before it, unless that asked for nothing
        is_after_nothing = sentence.phrase_at("idle", last.body) or sentence.has("courtesy", last.start, clause.start)
        return bool(is_after_nothing) or sentence.words[clause.start - 1] in (";", "-")
    return clause.start in starts or (clause.form == "request" and last.form not in ("request", "proposal"))
