"""The pieces from which one finding's title and matter are put together."""

from mailday.reader.intents.judge import Finding
from mailday.reader.intents.lexicon import FUNCTION_WORDS, WORDS
from mailday.reader.intents.nouns import antecedent, best_noun, definite, list_under, noun_phrases
from mailday.reader.intents.people import person_before
from mailday.reader.intents.quoting import quoted
from mailday.reader.intents.tokens import Sentence
from mailday.reader.intents.wording import is_pointer, names_thing, phrase_end, reword, timing_words
from mailday.text.facts import Mention

_LONGEST_PLACED = 80
_LONGEST_ASKED = 50
_OPENING = 3  # sentences
_OTHER_PEOPLE = WORDS["others"] - {"their", "them"}
_OWNERLESS = dict.fromkeys(("my", "our", "your", "this", "these"), "the")


class Phrasing:
    """`topic` is the subject, and `other` the person whom the title's reader deals with."""

    def __init__(
        self, finding: Finding, sentences: list[Sentence], mentions: list[Mention], topic: str, other: str
    ) -> None:
        self.finding = finding
        self.sentence = sentence = finding.sentence
        self.words = sentence.words
        self.topic = topic
        self.other = other
        self._sentences = sentences
        is_proposal = finding.kind == "proposal"
        self._dropped = timing_words(sentence, (m for m in mentions if is_proposal or not names_thing(sentence, m)))
        if finding.kind == "promise":
            self._swaps = {"you": other, "your": f"{other}'s", "my": "your", "me": "you", "i": "you"}
        else:
            self._swaps = {"me": other, "us": other, "my": f"{other}'s", "mine": f"{other}'s"}
        self._swaps |= {"this": "the", "these": "the"}

    def text(self, start: int, end: int, referent: str = "") -> str:
        """A stretch as the one who must act would say it."""
        return reword(self.sentence, start, end, self._swaps, self._dropped, referent)

    def neutral_text(self, start: int, end: int) -> str:
        """A stretch as either side would say it."""
        return reword(self.sentence, start, end, _OWNERLESS, self._dropped)

    def content(self, start: int, end: int) -> list[str]:
        kept = (at for at in range(start, end) if at not in self._dropped)
        return [word for at in kept for word in self.sentence.content(at, at + 1)]

    def referent(self) -> str:
        return antecedent(self._sentences, self.finding.index, self.finding.clause.start, self.topic)

    def with_person(self, title: str) -> str:
        """Names "him" or "her" if one person is in sight; else says where to look."""
        words = title.split()
        at = next((at for at, word in enumerate(words) if word in WORDS["one_person"]), None)
        if at is None or any(word[0].isupper() and not word.startswith(self.other) for word in words[1:at]):
            return title
        name = person_before(self._sentences, self.finding.index, self.finding.clause.body)
        if name and name != self.other and words[at] in ("him", "his", "he", "she"):
            return " ".join([*words[:at], name + "'s" * (words[at] == "his"), *words[at + 1 :]])
        if name and name != self.other:
            return f"{title} ({name})"  # "her" may be either
        if self.topic or self.other in title:
            return self.placed(title)
        return f"{title}, as {'you told ' + self.other if self.finding.kind == 'promise' else self.other + ' asked'}"

    def own_noun(self, start: int, end: int) -> str:
        phrase = next(noun_phrases(self.sentence, start, end), None)
        return definite(self.sentence, phrase) if phrase else ""

    def items(self) -> list[Sentence]:
        return list_under(self._sentences, self.finding.index)

    def listed(self) -> str:
        """The items under the sentence, as one phrase."""
        phrases = [_uncapitalise(item) for item in self.items()]
        return f"{', '.join(phrases[:-1])} and {phrases[-1]}" if len(phrases) > 1 else "".join(phrases)

    def subject_matter(self) -> str:
        """What the mail is about: its subject, else the most telling noun here, just above, or at the top."""
        clause, index = self.finding.clause, self.finding.index
        around = [*self._sentences[max(0, index - 1) : index], *self._sentences[:_OPENING]]
        nouns = (best_noun(sentence, 0, len(sentence)) for sentence in around)
        matter = self.topic or best_noun(self.sentence, clause.body, clause.end) or next(filter(None, nouns), "")
        asked = (sentence for sentence in self._sentences[max(0, index - 1) : index] if sentence.is_question)
        return matter or next((f"“{each.text}”" for each in asked if len(each.text) <= _LONGEST_ASKED), "")

    def about(self, action: str) -> tuple[str, str]:
        """For a clause that has no object of its own."""
        matter = self.subject_matter()
        return f"{action} about {matter}" if matter else action, matter

    def reply(self) -> tuple[str, str]:
        title, matter = self.about(f"{'Get back' if self.finding.kind == 'promise' else 'Reply'} to {self.other}")
        text = "\n\n".join(sentence.text for sentence in self._sentences)
        return title if matter else f"{title}: {quoted(self.sentence.text, text, '')}", matter

    def placed(self, action: str) -> str:
        """With the subject after it, if there is room and the action does not name it."""
        titled = f"{action} ({self.topic})"
        is_new = self.topic and self.topic.lower() not in action.lower()
        return titled if is_new and len(titled) <= _LONGEST_PLACED else action

    def leans_on_context(self, start: int, end: int) -> bool:
        names = {name.lower() for name in self.finding.addressees}
        if names.issuperset(self.content(start, end)) or self.names_third_person(start, end):
            return True
        return any(is_pointer(self.sentence, at) for at in range(start, end))

    def names_third_person(self, start: int, end: int) -> bool:
        return not _OTHER_PEOPLE.isdisjoint(self.words[start:end])


def _uncapitalise(item: Sentence) -> str:
    text = item.written(0, phrase_end(item, 0, len(item)))
    is_common = item.words[0] in FUNCTION_WORDS or item.words[0] in WORDS["verbs"]
    return text[:1].lower() + text[1:] if is_common else text
