"""Decides whether a clause asks or promises anything, and how firmly."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from mailday.language.facts import Mention
from mailday.language.intents.forms import Clause, Form, find_clauses, names_time
from mailday.language.intents.lexicon import END, WORDS
from mailday.language.intents.model import Head, probability
from mailday.language.intents.tokens import PAUSES, Sentence
from mailday.records import Contact

Kind = Literal["ask", "question", "delegate", "proposal", "promise"]
Scorer = Callable[[Head, Sentence, list[Clause]], float]

# The probability from which a form counts, and from which it is firm. The plainer the form, the less it needs.
_NEVER = 1.1
_THRESHOLDS: dict[Form, tuple[float, float]] = {
    "request": (0.25, 0.4),
    "proposal": (0.25, 0.35),
    "chase": (0.25, 0.35),
    "question": (0.35, 0.45),
    "need": (0.35, 0.5),
    "due": (0.4, 0.55),
    "imperative": (0.4, 0.6),
    "suggestion": (0.4, _NEVER),
    "joint": (0.4, _NEVER),
    "statement": (0.4, _NEVER),
    "promise": (0.5, 0.6),
    "foreign": (0.0, 0.0),
}
# With no grammar to lean on, every further sentence of a message is one more chance of a false alarm.
_STATEMENT_AMONG_OTHERS = 0.85
_FOREIGN_CONFIDENCE = 0.7
_NO_ASK = frozenset({"legal", "withdrawn"})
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


def judge(sentence: Sentence, *, alone: bool, scorer: Scorer = probability) -> list[Finding]:
    """What one sentence asks or promises. `alone` says that it is all that the message says."""
    if not _NO_ASK.isdisjoint(sentence.labels) and "no_reply" not in sentence.labels:
        return []
    clauses = find_clauses(sentence)
    asks = scorer("asks", sentence, clauses)
    findings: list[Finding] = []
    for clause in clauses:
        if clause.form == "promise":
            if not findings and (promise := _promise(sentence, clause, scorer)):
                findings.append(promise)
            if not alone or len(clauses) > 1:
                continue
            clause = clause._replace(form="statement")  # "I'll call you on Friday" also offers a time
        counts, is_firm = _THRESHOLDS[clause.form]
        if clause.form == "statement" and not alone:
            counts = _STATEMENT_AMONG_OTHERS
        if asks >= counts and not _asks_nothing(sentence, clause, len(clauses)):
            firm = asks >= is_firm and not _is_conditional(sentence, clause) and _is_plain(sentence, clause)
            confidence = _FOREIGN_CONFIDENCE if clause.form == "foreign" else asks
            kind = _kind(sentence, clause)
            findings.append(Finding(sentence, clause, kind, confidence, firm, _wants_reply(sentence, clause)))
    return findings


def _kind(sentence: Sentence, clause: Clause) -> Kind:
    if "foreign_proposal" in sentence.labels:
        return "proposal"
    if clause.form == "foreign" and "foreign_request" not in sentence.labels:
        return "question"
    return "question" if sentence.phrase_at("tell", clause.body) else _KINDS.get(clause.form, "ask")


def _promise(sentence: Sentence, clause: Clause, scorer: Scorer) -> Finding | None:
    if sentence.is_question or _asks_nothing(sentence, clause, 1):
        return None
    counts, is_firm = _THRESHOLDS["promise"]
    promises = scorer("promises", sentence, [clause])
    if promises < counts:
        return None
    is_hedged = sentence.has("hedge", clause.start, clause.body + 1)
    firm = promises >= is_firm and not is_hedged and not _is_conditional(sentence, clause)
    return Finding(sentence, clause, "promise", promises, firm, wants_reply=False)


def _asks_nothing(sentence: Sentence, clause: Clause, clause_count: int) -> bool:
    """Courtesy, small talk, a prohibition, or someone else's ask."""
    form, start, body, end = clause
    if sentence.has("reported", max(0, start - 4), start):
        return True
    if form in ("question", "statement") and "social" in sentence.labels:
        return True
    if form in ("request", "imperative", "suggestion", "promise", "joint") and sentence.phrase_at("idle", body):
        return True
    # "Send the form, and call if you have questions" still asks for the form.
    has_own_matter = form in ("request", "need", "proposal") and not sentence.has("courtesy", 0, body + 6)
    is_mixed = has_own_matter or (clause_count > 1 and not sentence.has("courtesy", start, end) and start == 0)
    return "courtesy" in sentence.labels and not is_mixed


def _is_conditional(sentence: Sentence, clause: Clause) -> bool:
    if "optional" in sentence.labels:
        return True
    if clause.form in ("question", "proposal", "chase"):
        return False
    words = sentence.words
    for at in range(clause.end):
        if words[at] not in WORDS["conditions"] or clause.start <= at < clause.body:
            continue
        if words[at] in ("should", "provided") and words[at + 1] not in ("you", "that"):
            continue
        if words[at] in ("when", "once", "whenever") and at > clause.body:  # says when, not whether
            continue
        if sentence.phrase_at("polite_condition", at):
            continue
        if at <= clause.body or words[at - 1] not in WORDS["knowing_verbs"] or _is_contingency(sentence, at):
            return True
    return False


def _is_contingency(sentence: Sentence, at: int) -> bool:
    """ "Let me know if it breaks" wants no answer otherwise; "let me know if you can come" wants one either way."""
    rest = sentence.words[at + 1 :]
    is_for_author = sentence.words[at - 1] in ("know", "me", "us")
    return (
        is_for_author
        and rest[:1] != [END]
        and (not WORDS["contingent"].isdisjoint(rest) or WORDS["yes_or_no"].isdisjoint(rest))
    )


def _is_plain(sentence: Sentence, clause: Clause) -> bool:
    """Whether the clause is the kind of its form that a person would put on a list."""
    words = sentence.words
    if clause.form == "imperative":
        opens = clause.start < 2 or words[clause.start - 1] in PAUSES and clause.start < 6
        return (words[clause.body] in WORDS["deeds"] or bool(sentence.phrase_at("tell", clause.body))) and opens
    if clause.form == "request":  # "To enrol, please visit ..." is for those who want to
        return (
            not (words[0] in ("to", "for") and clause.start > 2) and words[clause.body] not in WORDS["browsing_verbs"]
        )
    if clause.form == "due":
        return "your" in words or "you" in words or names_time(words)
    return True


def _wants_reply(sentence: Sentence, clause: Clause) -> bool:
    if clause.form in ("statement", "suggestion", "joint"):
        return False
    if clause.form == "due":
        return not WORDS["verdicts"].isdisjoint(sentence.words) or "me" in sentence.words
    if clause.form not in ("request", "imperative") or sentence.is_question or "tell" in sentence.labels:
        return True
    words = sentence.words[clause.body : clause.end]
    is_asked = sentence.words[clause.start] in WORDS["auxiliaries"]
    return is_asked or words[0] in WORDS["answering_verbs"] or not {"me", "us", "back", "return"}.isdisjoint(words)
