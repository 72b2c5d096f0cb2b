"""Reads a message's sentences together, from clauses to intents."""

from mailday.core.records import Contact
from mailday.reader.intents.chat import is_chat, is_small_talk
from mailday.reader.intents.forms import Clause
from mailday.reader.intents.judge import Finding, judge
from mailday.reader.intents.lexicon import WORDS
from mailday.reader.intents.meetings import names_hour_of_meeting
from mailday.reader.intents.merge import merge
from mailday.reader.intents.nouns import list_under
from mailday.reader.intents.people import People
from mailday.reader.intents.phrasing import Phrasing
from mailday.reader.intents.timing import Timing
from mailday.reader.intents.titles import describe
from mailday.reader.intents.tokens import Sentence
from mailday.reader.intents.topics import topic_of
from mailday.text.facts import Context, Intent
from mailday.text.names import first_name, full_name
from mailday.text.sentences import split_paragraphs

# What a long text asks, it asks near the top.
_LONGEST_TEXT = 3000
_MOST_SENTENCES = 50
_LONGEST_SUBJECT = 200
_GREETING = 4  # tokens
_RETRACTION = 12
_NOTE_UNDER_SUBJECT = 40
_IMPLIED_CONFIDENCE = 0.6
_SUBJECT_FORMS = frozenset({"request", "need", "due"})


def gather(
    text: str, context: Context, subject: str, author: Contact, recipients: tuple[Contact, ...], *, is_reply: bool
) -> list[Intent]:
    paragraphs = split_paragraphs(text[:_LONGEST_TEXT])
    numbered = [(written, number) for number, paragraph in enumerate(paragraphs) for written in paragraph]
    sentences = [Sentence(written, number) for written, number in numbered[:_MOST_SENTENCES]]
    findings = _find(sentences)
    asks = any(finding.firm and finding.kind != "promise" for finding in findings)
    if not asks and not is_reply and (heading := _subject_ask(subject, sentences)):
        sentences.append(heading.sentence)
        findings.append(heading)
        subject = ""
    if not findings:
        return []
    people = People(recipients)
    timing = Timing(sentences, findings, context)
    in_chat = is_chat(subject[:_LONGEST_SUBJECT], sentences, is_reply=is_reply)
    for finding in findings:
        finding.firm &= not is_small_talk(finding, in_chat=in_chat)
        _place(finding, sentences, people)
        finding.dates = timing.dates_of(finding)
    waives_reply = any("no_reply" in sentence.labels for sentence in sentences)
    names = frozenset(word for each in (author, *recipients[:1]) for word in full_name(each).lower().split())
    topic = topic_of(subject[:_LONGEST_SUBJECT], names)
    intents = []
    for finding in merge(findings):
        finding.wants_reply &= not waives_reply
        other = _other_party(finding, author, recipients)
        title, matter = describe(Phrasing(finding, sentences, timing.mentions(finding.index), topic, other))
        intents.append(_intent(finding, title, matter))
    return intents


def _find(sentences: list[Sentence]) -> list[Finding]:
    findings: list[Finding] = []
    listed_until = 0  # the items under an ask are parts of it
    for index, sentence in enumerate(sentences):
        if index <= listed_until and sentence.is_item and findings:
            continue
        if "retraction" in sentence.labels and len(sentence) <= _RETRACTION:
            findings = [finding for finding in findings if finding.index != index - 1]
        for finding in judge(sentence, among=len(sentences)):
            finding.index = index
            if offer := _offer_before(sentences, index, findings):
                findings.append(offer)
            findings.append(finding)
            listed_until = index + len(list_under(sentences, index))
    return findings


def _offer_before(sentences: list[Sentence], index: int, findings: list[Finding]) -> Finding | None:
    """ "Does that suit?" makes a proposal of the day and hour in the sentence before it."""
    if not index or "does_it_suit" not in sentences[index].labels or (findings and findings[-1].index >= index - 1):
        return None
    sentence = sentences[index - 1]
    if not names_hour_of_meeting(sentence):
        return None
    clause = Clause("proposal", 0, 0, len(sentence))
    return Finding(sentence, clause, "proposal", _IMPLIED_CONFIDENCE, firm=True, wants_reply=True, index=index - 1)


def _subject_ask(subject: str, sentences: list[Sentence]) -> Finding | None:
    """An ask in the subject of a mail that says little else. A longer text under it is its story."""
    length = sum(map(len, sentences))
    heading = " ".join(subject[:_LONGEST_SUBJECT].split())
    if length > _NOTE_UNDER_SUBJECT or not heading:
        return None
    for finding in judge(Sentence(heading, paragraph=-1), among=len(sentences) + 1):
        is_plain = finding.clause.form in _SUBJECT_FORMS
        is_asked = finding.sentence.is_question and length <= _RETRACTION
        if finding.firm and finding.kind != "promise" and (is_plain or is_asked or not sentences):
            finding.index = len(sentences)
            return finding
    return None


def _place(finding: Finding, sentences: list[Sentence], people: People) -> None:
    """Fills in whom a finding speaks to, and whom it names."""
    sentence, clause = finding.sentence, finding.clause
    finding.addressees = people.addressed(sentence, clause) or _greeted(sentences, finding.index, people)
    names, verb = people.third_person(sentence, clause)
    if names:
        finding.kind, finding.clause = "ask", clause._replace(form="request", body=verb)
    elif finding.kind == "ask" and clause.form in ("request", "imperative", "suggestion"):
        finding.delegate_to = people.delegate(sentence, clause)
        if finding.delegate_to:
            finding.kind = "delegate"


def _greeted(sentences: list[Sentence], index: int, people: People) -> tuple[str, ...]:
    """The nearest names that open a sentence of this paragraph, or stand as a line above it; else the greeting's."""
    for at in range(index, -1, -1):
        sentence = sentences[at]
        is_heading = len(sentence) <= _GREETING and sentence.text.endswith((",", ":", "-"))
        is_in_reach = at == 0 or is_heading or sentence.paragraph == sentences[index].paragraph
        if is_in_reach and (names := people.greeted(sentence)) is not None:
            return names
    return ()


def _other_party(finding: Finding, author: Contact, recipients: tuple[Contact, ...]) -> str:
    if finding.kind != "promise":
        return first_name(author) or "the sender"
    return next(iter(finding.addressees), "") or next(map(first_name, recipients), "") or "the recipient"


def _intent(finding: Finding, title: str, matter: str) -> Intent:
    opening = finding.sentence.words[finding.clause.start : finding.clause.start + 3]
    return Intent(
        kind=finding.kind,
        sentence=finding.sentence.text,
        title=title,
        matter=matter,
        # Whatever is returned is more likely than not, and what is not firm stays under 0.7.
        confidence=round(0.5 + finding.confidence * (0.45 if finding.firm else 0.19), 2),
        dates=tuple(finding.dates),
        addressees=finding.addressees,
        to_anyone=not WORDS["anyone"].isdisjoint(opening),
        delegate_to=finding.delegate_to,
        wants_reply=finding.wants_reply,
        firm=finding.firm,
        verb=_verb(finding),
    )


def _verb(finding: Finding) -> str:
    """ "I need the report" and "the report is due" ask for it to be sent."""
    if finding.kind == "proposal" or finding.clause.form in ("question", "foreign", "chase", "statement"):
        return ""
    return "send" if finding.clause.form in ("need", "due") else finding.sentence.words[finding.clause.body]
