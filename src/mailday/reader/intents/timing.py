"""Gives each ask its deadline and each proposal its times, from its own sentence or those around it."""

from mailday.reader.intents.judge import Finding
from mailday.reader.intents.lexicon import WORDS
from mailday.reader.intents.tokens import Sentence
from mailday.reader.intents.wording import names_thing
from mailday.text.dates import find_mentions
from mailday.text.facts import Context, Mention

_ARTICLES = frozenset({"the", "a", "an", "my", "our", "your", "their"})
_MOST_LIST_LINES = 8
_LONGEST_DEADLINE = 22  # tokens of a sentence that only says when an answer is needed


def _without_participles(sentence: Sentence) -> str:
    """ "The signed lease" tells of no past. Endings are blanked letter for letter, so dates keep their places."""
    words = sentence.words
    return "".join(
        token[:-2] + "xx"
        if words[at].endswith("ed") and words[at - 1] in _ARTICLES and words[at] not in WORDS["times"]
        else token
        for at, token in enumerate(sentence.tokens)
    )


class Timing:
    """Reads a sentence's dates only when they are wanted, and once."""

    def __init__(self, sentences: list[Sentence], findings: list[Finding], context: Context) -> None:
        self._sentences = sentences
        self._taken = [finding.index for finding in findings]
        self._context = context
        self._read: dict[int, list[Mention]] = {}

    def mentions(self, index: int) -> list[Mention]:
        if index not in self._read:
            self._read[index] = self._find(self._sentences[index])
        return self._read[index]

    def _find(self, sentence: Sentence) -> list[Mention]:
        found = find_mentions(sentence.text, self._context)
        if any(date.role == "past" for date in found) and (plain := _without_participles(sentence)) != sentence.text:
            return find_mentions(plain, self._context)
        return found

    def dates_of(self, finding: Finding) -> list[Mention]:
        own = self._ahead(finding.index)
        if self._taken.count(finding.index) > 1:
            clause = finding.clause
            own = [date for date in own if clause.start <= finding.sentence.span(date).start < clause.end]
        return self._times(finding, own) if finding.kind == "proposal" else self._deadline(finding, own)

    def _ahead(self, index: int) -> list[Mention]:
        return [date for date in self.mentions(index) if date.role in ("deadline", "plain")]

    def _neighbours(self, index: int, *steps: int) -> list[int]:
        """Those that hold no finding of their own."""
        return [at for step in steps if 0 <= (at := index + step) < len(self._sentences) and at not in self._taken]

    def _deadline(self, finding: Finding, own: list[Mention]) -> list[Mention]:
        if stated := [date for date in own if date.role == "deadline"]:
            return stated[:1]
        if finding.kind != "question":  # "Are you in on Friday?" is not due on Friday
            start = 0 if finding.clause.start < 6 else finding.clause.start
            for date in own:
                if finding.sentence.span(date).start >= start and not names_thing(finding.sentence, date):
                    return [date]
        for at in self._neighbours(finding.index, 1, 2, -1):
            sentence = self._sentences[at]
            is_own_matter = finding.kind == "question" and (sentence.is_question or len(sentence) > _LONGEST_DEADLINE)
            if "deadline" in sentence.labels and not is_own_matter and (dates := self._ahead(at)):
                return ([date for date in dates if date.role == "deadline"] or dates)[:1]
        return []

    def _times(self, finding: Finding, own: list[Mention]) -> list[Mention]:
        times = list(own)
        for at in self._neighbours(finding.index, *range(1, _MOST_LIST_LINES)):
            sentence = self._sentences[at]
            is_only_a_time = len(sentence.content(0, len(sentence))) < 2
            if sentence.is_item or is_only_a_time or "offered_times" in sentence.labels:
                times += self._ahead(at)
        if not times:
            times = [date for at in self._neighbours(finding.index, -1) for date in self._ahead(at)]
        return [date for date in times if date.exact] or times
