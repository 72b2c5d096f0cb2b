"""Decides whether a clause asks or promises anything, and how firmly."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from mailday.core.records import Contact
from mailday.reader.intents.forms import Clause, Form, find_clauses, opens_question
from mailday.reader.intents.manner import asks_nothing, is_aside, is_firm, wants_reply
from mailday.reader.intents.meetings import names_day
from mailday.reader.intents.model import Head, probability
from mailday.reader.intents.tokens import Sentence
from mailday.text.facts import Mention

Kind = Literal["ask", "question", "delegate", "proposal", "promise"]
Scorer = Callable[[Head, Sentence, list[Clause]], float]

# The probability from which a form is firm: the plainer the form, the less it needs. Other forms never are.
_FIRM_FROM: dict[Form, float] = {
    "foreign": 0.0,
    "request": 0.3,
    "proposal": 0.3,
    "chase": 0.3,
    "question": 0.4,
    "due": 0.35,
    "need": 0.35,
    "promise": 0.55,
    "imperative": 0.6,
}
_WHOLE_QUESTION = 0.12  # its word order and its question mark say enough
_FRAGMENT = 0.6
# Each further sentence is one more chance of a false alarm, so the longer the message, the surer the model must
# be of what is not firm. Pairs of the most sentences and the probability needed.
_SOFT_FROM = ((1, 0.42), (3, 0.6), (12, 0.8))
_LONG_TEXT = 18  # sentences
_FEW_SENTENCES = 3
_FOREIGN_CONFIDENCE = 0.7
_KINDS: dict[Form, Kind] = {"question": "question", "chase": "question", "proposal": "proposal", "promise": "promise"}


@dataclass(slots=True)
class Finding:
    """A clause that counts. The fields with defaults are filled in from the sentences around it."""

    sentence: Sentence
    clause: Clause
    kind: Kind
    confidence: float
    firm: bool
    wants_reply: bool
    index: int = 0
    dates: list[Mention] = field(default_factory=list)
    addressees: tuple[str, ...] = ()
    delegate_to: Contact | None = None


def judge(sentence: Sentence, among: int, scorer: Scorer = probability) -> list[Finding]:
    """What a sentence asks or promises, in a message of `among` sentences."""
    clauses = find_clauses(sentence)
    if among > _FEW_SENTENCES and clauses[0].form == "statement":
        return []
    findings: list[Finding] = []
    for clause in clauses:
        if asks_nothing(sentence, clause) or (among > 1 and is_aside(sentence, clause)):
            continue
        if clause.form != "promise":
            findings += _weigh(sentence, clause, clauses, among, scorer)
        elif not findings and (confidence := scorer("promises", sentence, [clause])) >= _FIRM_FROM["promise"]:
            firm = is_firm(sentence, clause)
            findings.append(Finding(sentence, clause, "promise", confidence, firm, wants_reply=False))
    if among == 1 and all(clause.form == "promise" for clause in clauses):
        # "I'll call you on Friday" promises a call, and expects the reader to take it.
        whole = Clause("statement", 0, 0, len(sentence))
        if not asks_nothing(sentence, whole):
            findings += _weigh(sentence, whole, clauses, among, scorer)
    return findings


def _weigh(sentence: Sentence, clause: Clause, clauses: list[Clause], among: int, scorer: Scorer) -> list[Finding]:
    firm_from = _firm_from(sentence, clause)
    if firm_from > 1 or (among > _LONG_TEXT and _is_style(sentence, clause)) or not is_firm(sentence, clause):
        firm_from = math.inf
    soft_from = next((needed for most, needed in _SOFT_FROM if among <= most), math.inf)
    if (least := min(firm_from, soft_from)) > 1:  # the model is the dearest step, and could change nothing
        return []
    confidence = _FOREIGN_CONFIDENCE if clause.form == "foreign" else scorer("asks", sentence, clauses)
    if confidence < least:
        return []
    firm = confidence >= firm_from
    return [Finding(sentence, clause, _kind(sentence, clause), confidence, firm, wants_reply(sentence, clause))]


def _is_style(sentence: Sentence, clause: Clause) -> bool:
    """In a long text, bare imperatives and impersonal questions are not put to the reader."""
    words = sentence.words
    if clause.form in ("imperative", "question"):
        return {"me", "i", "we", "us"}.isdisjoint(words) and words[clause.start + 1 : clause.start + 2] != ["you"]
    return clause.form == "need" and not ("you" in words or "your" in words or names_day(words))


def _firm_from(sentence: Sentence, clause: Clause) -> float:
    if clause.form == "question" and sentence.is_question:
        if opens_question(sentence, clause.start):
            return _WHOLE_QUESTION
        if "you" not in sentence.words and "wondering" not in sentence.labels:
            return _FRAGMENT
    return _FIRM_FROM.get(clause.form, math.inf)


def _kind(sentence: Sentence, clause: Clause) -> Kind:
    if "foreign_proposal" in sentence.labels:
        return "proposal"
    if clause.form == "foreign" and "foreign_request" not in sentence.labels:
        return "question"
    return "question" if sentence.phrase_at("tell", clause.body) else _KINDS.get(clause.form, "ask")
