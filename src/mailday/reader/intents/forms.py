"""The grammar of asking and promising: which clauses of a sentence have the form of one."""

from itertools import compress, count, pairwise
from typing import Literal, NamedTuple

from mailday.reader.intents.lexicon import END, FUNCTION_WORDS, WORDS, Hit
from mailday.reader.intents.meetings import asks_to_meet, names_day, names_time, offers_meeting, suggests_meeting
from mailday.reader.intents.tokens import PAUSES, Sentence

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
_FIRST_WORDS = WORDS["verbs"] | WORDS["question_openers"]  # of an imperative or a question
_LONGEST_SUBJECT = 10
_BEFORE_OFFERED = frozenset({"you", "either", "this", "next", "any", "time", "anytime", "on", "at", "after", "early"})
_REMINDS_THAT = (["reminder", "that"], ["remember", "that"], ["note", "that"])
_LONGEST_SPAN = 5  # "about half an hour"
_WHOLE_FORMS: dict[str, Form] = {"availability": "proposal", "wondering": "question", "chase": "chase"}
_OPENERS = frozenset(
    {"request", "bare_request", "reminder", "suggestion", "need", "bare_need", "due", "joint", "offer", "invitation"}
    | {"promise", "bare_promise", "will_have", "under_way", *_WHOLE_FORMS}
)


def find_clauses(sentence: Sentence) -> list[Clause]:
    """The clauses that have a form of their own, in order; one `statement` if there are none."""
    labels = sentence.labels
    if len(sentence) < 3 and not any(word[0].isalpha() for word in sentence.words):
        return [Clause("statement", 0, 0, len(sentence))]
    if "foreign_request" in labels or "foreign_proposal" in labels or (sentence.is_question and "foreign" in labels):
        return [Clause("foreign", 0, 0, len(sentence))]
    starts = clause_starts(sentence)
    has_opener = not _OPENERS.isdisjoint(labels)
    if not (has_opener or sentence.is_question) and _FIRST_WORDS.isdisjoint(map(sentence.words.__getitem__, starts)):
        return [Clause("statement", 0, 0, len(sentence))]  # as most sentences are
    found = [clause for at in starts if (clause := _imperative(sentence, at))]
    if has_opener:
        found += [clause for hit in sentence.hits if (clause := _opened(sentence, hit, starts))]
    clauses = _separate(sentence, sorted(found, key=lambda clause: (clause.start, -clause.body)), starts)
    question = _question(sentence, starts)
    if question and not any(_covers(clause, question, sentence) for clause in clauses):
        before = [clause for clause in clauses if clause.start < question.start and clause.form == "promise"]
        clauses = [*(clause._replace(end=question.start) for clause in before[:1]), question]
    return clauses or [Clause("statement", 0, 0, len(sentence))]


def clause_starts(sentence: Sentence) -> list[int]:
    words = sentence.words
    starts = [0, *compress(count(1), map(_JOINTS.__contains__, words))]
    if words[0][0] == "@":
        starts.insert(1, 1)
    return list({sentence.skip(at, _LEAD_INS) if words[at] in _LEAD_INS else at: None for at in starts})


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
        return _request(sentence, "request" if is_polite else "imperative", at, at)
    return None


def _opened(sentence: Sentence, opener: Hit, starts: list[int]) -> Clause | None:
    label, start, end = opener
    if label not in _OPENERS or (label.startswith("bare_") and start not in starts):
        return None
    body = sentence.skip(end, _BEFORE_VERB)
    if label == "request" and _is_relative(sentence, start):
        return None
    if label == "chase" and _only_follows_on(sentence, opener):
        return None
    match label:
        case "request" | "suggestion":
            return _request(sentence, label, start, body)
        case "bare_request":
            return _request(sentence, "request", start, body) if sentence.words[body].endswith("ing") else None
        case "reminder":
            is_thing = sentence.words[end] in WORDS["determiners"] - {"that"} or sentence.is_capitalised(end)
            return Clause("request", start, end - 1, len(sentence)) if is_thing and sentence.words[end] != "i" else None
        case "offer" | "invitation":
            return Clause("proposal", start, end - 1, len(sentence)) if _offers_time(sentence, opener) else None
        case "joint":
            return _joint(sentence, opener, _past_padding(sentence, body), starts)
        case "promise" | "bare_promise" | "will_have" | "under_way":
            return _promise(sentence, opener, _past_padding(sentence, body))
        case "need" | "bare_need":
            if sentence.has("your_time", end, end + _LONGEST_SPAN):
                return Clause("proposal", start, end, len(sentence))
            is_thing = sentence.words[end] not in WORDS["not_needed"] and sentence.words[end] not in PAUSES
            return Clause("need", start, end, len(sentence)) if is_thing and sentence.words[end] != END else None
        case "due":
            return _due(sentence, opener, starts)
    return Clause(_WHOLE_FORMS[label], start, end, len(sentence))


def _only_follows_on(sentence: Sentence, opener: Hit) -> bool:
    """ "Following up on our call" leads in to something else; "following up on my note" chases."""
    is_after_meeting = not WORDS["meetings"].isdisjoint(sentence.words[opener.end : opener.end + 2])
    is_lead_in = is_after_meeting or sentence.has("delivery", opener.end, len(sentence))
    return is_lead_in and sentence.words[opener.start].startswith("follow")


def _is_relative(sentence: Sentence, at: int) -> bool:
    """ "Here is the code you need to enter" describes the code."""
    words = sentence.words
    return words[at] == "you" and at > 2 and words[at - 1] in WORDS["needed_things"] and "here" in words[:at]


def _due(sentence: Sentence, opener: Hit, starts: list[int]) -> Clause | None:
    reminded = (at + 2 for at in range(opener.start) if sentence.words[at : at + 2] in _REMINDS_THAT)
    subject = max((at for at in (*starts, *reminded) if 0 < opener.start - at <= _LONGEST_SUBJECT), default=None)
    is_cause = sentence.words[opener.end - 1 : opener.end + 1] in (
        ["due", "to"],
        ["requested", "to"],
        ["required", "to"],
    )
    is_arrival = subject is not None and not WORDS["arrivals"].isdisjoint(sentence.words[subject : opener.start])
    return None if subject is None or is_cause or is_arrival else Clause("due", subject, subject, len(sentence))


def _offers_time(sentence: Sentence, opener: Hit) -> bool:
    rest = sentence.words[opener.end - 1 :]
    if opener.label == "invitation":
        return names_day(rest) and (sentence.is_question or "would" in sentence.words[: opener.start])
    if rest[0] in ("do", "offer", "say", "try"):  # "I can do Friday", but not "I can do the slides on Friday"
        first = sentence.skip(opener.end, _BEFORE_OFFERED)
        return names_day(rest) and (
            names_time(sentence.words[first : first + 1]) or names_day(sentence.words[first : first + 1])
        )
    return names_day(rest)


def _promise(sentence: Sentence, opener: Hit, body: int) -> Clause | None:
    label, start, end = opener
    rest = sentence.words[end:]
    if label == "will_have":
        is_promise = ("from", "me") in pairwise(rest) or (
            "you" in sentence.words[start:end] and _is_owed(sentence, end)
        )
        body = end - 1
    elif label == "under_way":  # without a day to come, it tells what this very mail does
        is_promise = not (WORDS["days"] - {"today"}).isdisjoint(rest) and rest[0] not in ("this", "these")
        body = end - 1
    else:
        verb = sentence.words[body]
        is_promise = verb in WORDS["verbs"] and not sentence.phrase_at("tell", start)
    return Clause("promise", start, body, len(sentence)) if is_promise else None


def _is_owed(sentence: Sentence, at: int) -> bool:
    """ "You'll have the report by Friday", but not "a week to decide", nor "the keys from the agent"."""
    rest = sentence.words[at:]
    first = sentence.words[sentence.skip(at, WORDS["determiners"] - {"no"})]
    if first in WORDS["times"] | WORDS["prepositions"] - {"by"} | {"no", "been"} or "from" in rest:
        return False
    return "deadline" in sentence.labels or (names_day(rest) and not WORDS["things"].isdisjoint(rest))


def _past_padding(sentence: Sentence, at: int) -> int:
    """Where the verb is in "please go ahead and sign" or "could you please make sure to sign"."""
    while padding := sentence.phrase_at("padding", at) or sentence.phrase_at("request", at):
        at = sentence.skip(padding.end, _BEFORE_VERB)
    return at


def _request(sentence: Sentence, form: Form, start: int, body: int) -> Clause | None:
    body = _past_padding(sentence, body)
    verb = sentence.words[body]
    asks_state = verb == "be" and sentence.words[start] in ("will", "would")  # "Will you be in?" is a question
    if verb in _NOT_VERBS or not verb[0].isalpha() or asks_state:
        return None
    is_proposal = form == "request" and asks_to_meet(sentence, body)
    return Clause("proposal" if is_proposal else form, start, body, len(sentence))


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
        lead = sentence.words[question.start : clause.start]
        is_inside = len(lead) == 1 or (bool(lead) and lead[0] in WORDS["question_words"] and PAUSES.isdisjoint(lead))
        return not is_inside or sentence.words[clause.start] in ("please", "kindly")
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
        is_plainer |= clause.form == "request" and last.form == "need" and clause.start < last.body
        if is_plainer or (clause.form == "proposal" and clause.start in (last.start, last.body)):
            clauses[-1] = clause
        elif clause.start > last.body and _stands_beside(sentence, clause, last, starts):
            clauses[-1] = last._replace(end=clause.start)
            clauses.append(clause)
    return clauses


def _stands_beside(sentence: Sentence, clause: Clause, last: Clause, starts: list[int]) -> bool:
    if clause.form == "imperative":  # a bare verb goes on with the clause before it, unless that asked for nothing
        is_after_nothing = any(
            sentence.has(label, last.body, last.body + 1) for label in ("idle", "prohibition")
        ) or sentence.has("courtesy", last.start, clause.start)
        return is_after_nothing or sentence.words[clause.start - 1] in (";", "-")
    return clause.start in starts or (clause.form == "request" and last.form not in ("request", "proposal"))
