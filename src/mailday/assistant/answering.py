"""Choosing between the two answers that need no model: the records' and the mail's own."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from mailday.assistant.agents import pipeline
from mailday.assistant.agents.curator import Answer, AnswerPart, StepReport, curate, plain
from mailday.assistant.agents.findings import AgentFinding
from mailday.assistant.agents.sources import AgentSources
from mailday.assistant.agents.vocabulary import vocabulary
from mailday.assistant.recall.asked import Asked, read_asked
from mailday.assistant.recall.finding import has_term, roots_of
from mailday.core.phrasing import shorten
from mailday.text.names import plain_words
from mailday.text.stems import stem

_OF_PEOPLE = {"asked", "promised", "waiting", "replies", "prepare"}
_PARTICULARS = {"reference", "place", "count", "reason", "their_words", "answer", "sum"}
_PARTICULAR = re.compile(r"\b(?:when|where|how|which|what time|the|my|our)\b", re.IGNORECASE)
_SEVERAL = re.compile(r"(?:\band|,) (?:wh\w+|how)\b", re.IGNORECASE)
_SURVEYS = re.compile(
    r"\b(?:open|outstanding|pending|status|news|where (?:are|do) we (?:with|on|at|stand)|things stand)\b", re.IGNORECASE
)


def answer(question: str, sources: AgentSources, recall: Callable[[Asked], AgentFinding | None]) -> Answer:
    """The records answer for the day and for lists. The mail answers for one thing."""
    own, asked = pipeline.answer(question, sources), read_asked(question, sources.settings)
    if _is_for_records(own, asked):
        return own
    if finding := recall(asked):
        found = curate([finding], ())
        step = StepReport(1, 1, "email.recall", {"words": _words(asked)}, (), shorten(finding.text, 80), found.ids)
        return replace(found, steps=(step,))
    if _is_general(own, asked) or (own.is_on_topic and _covers(own, asked)):
        return own
    part = AnswerPart(f"I found nothing on “{shorten(_words(asked), 80)}” in your mail or your records.")
    hint = () if own.requests else own.parts
    return Answer("\n\n".join(map(plain, (part, *hint))), (), (part, *hint), own.requests, understood=False)


def _covers(own: Answer, asked: Asked) -> bool:
    listed = roots_of(" ".join(f"{line.title} {line.detail}" for part in own.parts for line in part.lines))
    return all(has_term(listed, term) or stem(term.word.lower()) in vocabulary().words for term in asked.terms)


def _words(asked: Asked) -> str:
    return " ".join(term.word for term in asked.terms)


def _is_for_records(own: Answer, asked: Asked) -> bool:
    intents, particulars = {request.intent for request in own.requests}, asked.wants & _PARTICULARS
    if not asked.terms or "fit" in intents or ("change" in intents and "yes_or_no" not in asked.wants):
        return True
    if not own.understood:
        return bool(intents) and (not _has_subject(own, asked) or bool(own.ids and _SEVERAL.search(asked.text)))
    has_person = any(request.person for request in own.requests)
    # A day alone is a weak reason to answer with that day's plan.
    is_clear = all(request.evidence[0].points > 2 for request in own.requests)
    if not has_person and not _has_subject(own, asked):
        return is_clear or not asked.wants & {"time", "place"}
    if not own.is_on_topic:
        return _is_general(own, asked) and not has_person and bool(own.ids) and not asked.wants - {"sum"}
    if _SURVEYS.search(asked.text) or ("mail" in intents and not particulars | asked.wants & {"person", "time"}):
        return True
    return intents <= _OF_PEOPLE and not _has_subject(own, asked) and not particulars - {"their_words", "sum"}


def _has_subject(own: Answer, asked: Asked) -> bool:
    """Whether it is about a thing, beyond the router's own words, people and times."""
    words = vocabulary()
    routed = {word for request in own.requests for word in plain_words(request.words)}
    about = {word for request in own.requests for word in plain_words(request.about)}
    typed = ("".join(plain_words(term.word)) for term in asked.terms)
    return any(
        (word in about or word not in routed) and (stem(word) not in words.words or stem(word) in words.topics)
        for word in typed
    )


def _is_general(own: Answer, asked: Asked) -> bool:
    """It asks for nothing in particular: "what do I owe, dammit", "what did Dana ask for"."""
    return own.understood and not _PARTICULAR.search(asked.text)
