"""Reads a message's sentences together: who is spoken to, which dates belong to which ask, and what is one ask."""

from mailday.language.dates import find_mentions
from mailday.language.facts import Context, Intent, Mention
from mailday.language.intents.judge import Finding, judge
from mailday.language.intents.lexicon import WORDS
from mailday.language.intents.merge import merge
from mailday.language.intents.nouns import topic_of
from mailday.language.intents.people import People
from mailday.language.intents.titles import Titler
from mailday.language.intents.tokens import Sentence
from mailday.language.names import first_name
from mailday.language.sentences import split_paragraphs
from mailday.records import Contact

# What a long text asks, it asks near the top.
_LONGEST_TEXT = 3000
_MOST_SENTENCES = 50
_MOST_LIST_LINES = 8
_SHORT_LINE = 12  # tokens
_SUBJECT_FORMS = frozenset({"request", "need", "proposal", "question", "due"})


def gather(text: str, context: Context, subject: str, author: Contact, recipients: tuple[Contact, ...]) -> list[Intent]:
    paragraphs = split_paragraphs(text[:_LONGEST_TEXT])
    numbered = [(written, number) for number, paragraph in enumerate(paragraphs) for written in paragraph]
    sentences = [Sentence(written, number) for written, number in numbered[:_MOST_SENTENCES]]
    findings = _find(sentences)
    if not any(finding.kind != "promise" for finding in findings) and (heading := _subject_ask(subject, sentences)):
        heading.index = len(sentences)
        sentences.append(heading.sentence)
        findings.append(heading)
        subject = ""
    if not findings:
        return []
    people = People(recipients)
    dates = _Dates(sentences, findings, context)
    for finding in findings:
        _place(finding, sentences, people)
        finding.dates = dates.of(finding)
    waives_reply = any("no_reply" in sentence.labels for sentence in sentences)
    writer = first_name(author) or "the sender"
    intents = []
    for finding in merge(findings):
        reader = next(iter(finding.addressees), "") or next(map(first_name, recipients), "") or "them"
        title, matter = Titler(sentences, topic_of(subject), writer, reader).describe(
            finding, dates.within(finding.index)
        )
        words = finding.sentence.words[finding.clause.start : finding.clause.body + 3]
        intents.append(
            Intent(
                kind=finding.kind,
                sentence=finding.sentence.text,
                title=title,
                matter=matter,
                confidence=round(0.5 + finding.confidence * (0.45 if finding.firm else 0.2), 2),
                dates=tuple(finding.dates),
                addressees=finding.addressees,
                to_anyone=not WORDS["anyone"].isdisjoint(words[:3]),
                delegate_to=finding.delegate_to,
                wants_reply=finding.wants_reply and not waives_reply,
                firm=finding.firm,
            )
        )
    return intents


def _find(sentences: list[Sentence]) -> list[Finding]:
    findings: list[Finding] = []
    for index, sentence in enumerate(sentences):
        if (
            "withdrawn" in sentence.labels
            and findings
            and findings[-1].index == index - 1
            and len(sentence) < _SHORT_LINE
            and "no_reply" not in sentence.labels
        ):
            findings.pop()
        for finding in judge(sentence, alone=len(sentences) == 1):
            finding.index = index
            findings.append(finding)
    return findings


def _subject_ask(subject: str, sentences: list[Sentence]) -> Finding | None:
    """An ask in the subject of a mail that says next to nothing. A longer text under it is its answer or its story."""
    if sum(map(len, sentences)) > _SHORT_LINE or not subject.strip():
        return None
    if any(sentence.words[0] in WORDS["answers"] for sentence in sentences):
        return None
    findings = judge(Sentence(" ".join(subject[:200].split()), paragraph=-1), alone=False)
    forms = _SUBJECT_FORMS if sentences else _SUBJECT_FORMS | {"imperative"}
    return next((finding for finding in findings if finding.clause.form in forms and finding.firm), None)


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
        is_heading = len(sentence) < 5 and sentence.words[-2] in (",", ":", "-")
        if at == 0 or is_heading or sentence.paragraph == sentences[index].paragraph:
            if (names := people.greeted(sentence)) is not None:
                return names
    return ()


class _Dates:
    """Gives each finding its dates, reading each sentence's at most once."""

    def __init__(self, sentences: list[Sentence], findings: list[Finding], context: Context) -> None:
        self._sentences = sentences
        self._taken = [finding.index for finding in findings]
        self._context = context
        self._read: dict[int, list[Mention]] = {}

    def within(self, index: int) -> list[Mention]:
        if index not in self._read:
            self._read[index] = find_mentions(self._sentences[index].text, self._context)
        return self._read[index]

    def of(self, finding: Finding) -> list[Mention]:
        own = self._ahead(finding.index)
        if self._taken.count(finding.index) > 1:
            start = finding.clause.start if self._taken.index(finding.index) else 0
            own = [
                date
                for date in own
                if min(start, finding.clause.start) <= finding.sentence.span(date).start < finding.clause.end
            ]
        return self._times(finding, own) if finding.kind == "proposal" else self._deadline(finding, own)

    def _ahead(self, index: int) -> list[Mention]:
        return [date for date in self.within(index) if date.role in ("deadline", "plain")]

    def _neighbours(self, index: int, steps: tuple[int, ...]) -> list[int]:
        return [at for step in steps if 0 <= (at := index + step) < len(self._sentences) and at not in self._taken]

    def _deadline(self, finding: Finding, own: list[Mention]) -> list[Mention]:
        if stated := [date for date in own if date.role == "deadline"]:
            return stated[:1]
        sentence = finding.sentence
        if finding.kind != "question":
            for date in own:
                span = sentence.span(date)
                if (
                    sentence.words[span.start - 1] not in WORDS["naming_a_date"]
                    and "'s" not in sentence.words[span.stop : span.stop + 1]
                ):
                    return [date]
        for at in self._neighbours(finding.index, (1, 2, -1)):
            if "deadline" in self._sentences[at].labels:
                dates = self._ahead(at)
                return ([date for date in dates if date.role == "deadline"] or dates)[:1]
        return []

    def _times(self, finding: Finding, own: list[Mention]) -> list[Mention]:
        offered: list[Mention] = []
        for at in self._neighbours(finding.index, tuple(range(1, _MOST_LIST_LINES))):
            sentence = self._sentences[at]
            if sentence.is_item or "offered_times" in sentence.labels or not sentence.content(0, len(sentence)):
                offered += self._ahead(at)
        times = own + offered
        if not times:
            times = [date for at in self._neighbours(finding.index, (-1,)) for date in self._ahead(at)]
        return [date for date in times if date.exact] or times
