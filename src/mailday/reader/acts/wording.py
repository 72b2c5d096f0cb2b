"""A span's matter and title, from the words that the network points to."""

import re

from mailday.reader import titles
from mailday.reader.acts.letter import Letter
from mailday.reader.acts.spans import Span, Words
from mailday.reader.acts.windows import SUBJECT
from mailday.text.cues import cue_names, key_words
from mailday.text.money import find_money

_TELLING = 2  # words, with which a matter needs no help from the subject
_SURE = 0.6
_LONGEST_TOPIC = 7  # words
_LONGEST_CLAUSE = 14
_WORD_END = re.compile(r"(?:[\w%]|[-'’/.&](?=\w))*")
_WORD_START = re.compile(r"[$€£#]?(?:\w|(?<=\w)[-'’/.&])*$")
_MARKS = re.compile(r'["“”«»?!*<>\[\]]|\(|\)')
_ARTICLE = re.compile(
    r"\b(?:(?P<the>the|this|that|these|those|our|attached|following)|(?P<same>an?|my|your|his|her|their))"
    r"(?: (?!(?:of|to|for|on|in|with|and|is|are|you|we|i)\b)[a-z]+)? $",
    re.IGNORECASE,
)
_OWN_ARTICLE = re.compile(r"(?:the|an?|my|your|our|this|his|her|their) ", re.IGNORECASE)
_STAND_IN = re.compile(
    r"\b(?:it|them|(?:the )?(?:this|that|these|attached|following|below)(?= (?:to|for|with|and|by|out|up|in|on)\b|$))"
)
_CLAUSE_END = re.compile(
    r"[;:?!(]|\.(?: |$)| [-–—]+ |,? (?:so|because|since|but|when|once|if you|as soon|asap|please|pls|thanks)\b", re.I
)
_LOOSE_END = re.compile(
    r"(?:[ ,.]+(?:by|on|at|before|until|for|to|of|and|or|the|an?|in|with|is|that|from|about)\b)*[ ,.]*$"
)
_BEFORE_A_VERB = re.compile(
    r"(?:\b(?:you|u|we|i|please|pls|can|could|will|would|should|rather|let's"
    r"|(?:needs?|have|has|like|wants?|able|ability|going|me|us|you) to)|'ll) $",
    re.IGNORECASE,
)
_ASKING = re.compile(r"(?:what|which|when|where|who|why|how|is|are|do|does|did|should|can) ", re.IGNORECASE)
_SUBJECT_PARTS = re.compile(r": | [-–—|] ")
_NO_IMPERATIVE = re.compile(r"\S*$|\w{4,}(?:ing|ed|al) ")
_FIRST_PERSON = re.compile(r"\b(?:I|we|i)\b")
_OBJECT = re.compile(r"\b(?:me|us)\b")
_DIRECT_QUESTION = re.compile(
    r"\b(?P<asking>(?:what|which|when|where|who|why|how)(?: \w+)?? )?"
    r"(?P<verb>do|are|can|will|would|have|were) you (?P<rest>.+)",
    re.IGNORECASE,
)
_INDIRECT_QUESTION = re.compile(
    r"\b(?:know|tell (?:me|us)|advise|confirm|wondering),? "
    r"(?P<rest>(?:if|whether|what|which|when|where|who|whom|why|how) .+)",
    re.IGNORECASE,
)
_INFINITIVE = {"fr": re.compile(r"\w+(?:er|ir|re) "), "es": re.compile(r"\w+[aei]r ")}
_SPEAKERS = re.compile(
    r"\b(?:je|j|moi|me|m|mon|ma|mes|nous|notre|nos|mi|mis|yo|nuestr\w+|te|vous|ton|ta|tu|votre)\b", re.I
)
_TAGS = re.compile(r"\[[^\]]*\]|^(?:\W*(?:urgent|reminder|important|action required|fyi|re|fwd?)\b\s*[-:!]+)+", re.I)


class Wording:
    def __init__(self, span: Span, letter: Letter) -> None:
        self._span, self._letter, self._mentions = span, letter, letter.mentions
        self._language, self._sentence = letter.context.language, letter.sentences[span.core]
        self._place = self._whole(span.matter) if span.matter else None
        self._named = _plain(self._text(self._place)) if self._place else ""
        self._subject = _plain(_TAGS.sub("", letter.sentences[SUBJECT]))
        if not key_words(self._named) - letter.seat.writers - letter.seat.mine - {span.deed}:
            self._place, self._named = None, self._subject
        elif self._place and self._place.sentence == SUBJECT:
            parts = (_plain(part) for part in _SUBJECT_PARTS.split(self._subject) if self._named in part)
            whole = next((part for part in parts if part.count(" ") < _LONGEST_TOPIC), self._named)
            self._place, self._named = None, whole
        self._is_deed = self._begins_with_verb()

    def _begins_with_verb(self) -> bool:
        """Such a matter fits no frame: "Reply to Ivo about book the van"."""
        if not self._place or self._language != "en" or _OWN_ARTICLE.match(self._named):
            return False
        before = self._letter.sentences[self._place.sentence][: self._place.start]
        return (
            bool(self._named[0].islower() and _BEFORE_A_VERB.search(before)) or _ASKING.match(self._named) is not None
        )

    @property
    def verb(self) -> str:
        """In lower case. Empty if the sentence has none for the deed, and the deed is of no known kind."""
        if self._span.clause:
            return self._text(self._whole(self._span.clause)).partition(" ")[0].lower()
        return "" if self._span.deed == "other" else self._span.deed

    @property
    def names_a_meeting(self) -> bool:
        return "meeting" in cue_names(self._named)

    @property
    def topic(self) -> str:
        """The subject, where the matter alone would leave the user guessing."""
        named, words = key_words(self._named), key_words(self._subject) - self._letter.seat.writers
        is_enough = self._is_deed or (len(named) >= _TELLING and self._span.matter_is_sure >= _SURE)
        return (
            ""
            if is_enough or not words or len(named & words) * 2 >= len(words)
            else " ".join(self._subject.split()[:_LONGEST_TOPIC])
        )

    @property
    def matter(self) -> str:
        """With its article, as a third person would say it."""
        if self._is_deed and key_words(self._subject):
            return self._subject
        if not self._place or self._language != "en" or self._span.act == "event":
            return self._named
        found = _ARTICLE.search(self._letter.sentences[self._place.sentence][: self._place.start])
        if found and not _OWN_ARTICLE.match(self._named):
            return f"{found['same'].lower() if found['same'] in ('a', 'an', 'his', 'her') else 'the'} {self._named}"
        return re.sub(r"(?i)^(?:my|your|our|the) ", "the ", self._named)

    def title(self, other: str) -> str:
        """For whoever is bound. `other` is the one whom they owe it."""
        matter, span = self.matter, self._span
        said = self._deed(other, matter) if span.clause and span.act != "question" else self._answer(other)
        if said and len(said) <= titles.LONGEST:
            return titles.fitted(said, self.topic)
        if self._is_deed and span.act != "question" and not _ASKING.match(self._named):
            deed = titles.for_person(self._turned(self._named, other), other, self._language)
            return titles.fitted(deed, self._subject)
        return titles.duty(self._frame(), other, matter, self._language, self.topic)

    def _frame(self) -> str:
        span = self._span
        if span.act == "question":
            return "tell"
        if span.act == "bill" or span.deed == "pay":
            return "pay" if find_money(self._sentence) or "pay" in cue_names(self._sentence) else "other"
        # "Attached is the lease. Send me your comments" does not ask for the lease.
        is_the_thing = span.act == "promise" or (self._place is not None and self._place.sentence in span.sentences)
        return "tell" if span.deed == "send" and not is_the_thing else span.deed

    def _text(self, words: Words) -> str:
        return self._letter.sentences[words.sentence][words.start : words.end]

    def _whole(self, words: Words) -> Words:
        text = self._letter.sentences[words.sentence]
        before, after = _WORD_START.search(text[: words.start][-40:]), _WORD_END.match(text, words.end)
        assert before and after
        return Words(words.sentence, words.start - len(before[0]), after.end())

    def _clause(self, start: int, end: int) -> str:
        """It reaches to the matter's end, and stops before the deadline, which the plan shows beside it."""
        place = self._place if self._place and self._place.sentence == self._span.core else None
        least = place.end if place and place.start >= start else start
        if stop := _CLAUSE_END.search(self._sentence, start + 1):
            least, end = (least if least <= stop.start() else start), min(end, stop.start())
        dates = (one.at for one in self._mentions[self._span.core] if self._span.day and one == self._span.day[1])
        end = min([max(end, least), *(at for at in dates if at >= least and at > start)])
        return _LOOSE_END.sub("", _plain(self._sentence[start:end]))

    def _deed(self, other: str, matter: str) -> str:
        assert self._span.clause
        _, start, end = self._whole(self._span.clause)
        clause = self._clause(start, end)
        has_matter = not key_words(clause).isdisjoint(key_words(self._named))
        if self._language != "en":
            is_fit = self._language in _INFINITIVE and _INFINITIVE[self._language].match(clause)
            return (
                titles.for_person(clause, other, self._language)
                if is_fit and has_matter and not _SPEAKERS.search(clause)
                else ""
            )
        if _NO_IMPERATIVE.match(clause) or _FIRST_PERSON.search(clause) or clause.count(" ") >= _LONGEST_CLAUSE:
            return ""
        clause = self._turned(clause, other)
        if not has_matter and matter:
            clause, replaced = _STAND_IN.subn(lambda _: matter, clause, count=1)
            if not replaced and self._span.deed != "other":
                return ""
            if not replaced:
                clause += f"{':' if ' ' in clause else ''} {matter}"
        return titles.for_person(clause, other, self._language)

    def _answer(self, other: str) -> str:
        """ "Do you have a survey?" is "Tell Bob whether you have a survey"."""
        if self._language != "en" or self._span.act == "promise" or self._span.deed != "tell":
            return ""
        if not (found := _INDIRECT_QUESTION.search(self._sentence) or _DIRECT_QUESTION.search(self._sentence)):
            return ""
        rest = self._clause(found.start("rest"), len(self._sentence))
        if (
            _FIRST_PERSON.search(rest)
            or "," in rest
            or _OBJECT.search(rest)
            or key_words(rest).isdisjoint(key_words(self._named))
        ):
            return ""
        if "verb" in found.groupdict():
            verb = found["verb"].lower()
            rest = f"{(found['asking'] or 'whether ').lower()}you {'' if verb == 'do' else verb + ' '}{rest}"
        return f"Tell {other} {self._turned(rest, other)}" if other else ""

    def _turned(self, clause: str, other: str) -> str:
        """From the writer's "me" and "you" to the user's."""
        other = other or "them"
        swaps = {"me": other, "us": other, "my": f"{other}'s", "our": "the", "ur": "your", "u": "you"}
        if self._span.act == "promise":
            swaps = {"you": other, "u": other, "your": f"{other}'s", "my": "your", "our": "the", "me": "you"}
        return re.sub(r"\b[a-z]+\b(?!['’@])", lambda word: swaps.get(word[0], word[0]), clause)


def _plain(text: str) -> str:
    text = " ".join(_MARKS.sub("", text).split()).strip(" ,;:.-–—")
    return text.capitalize() if text.isupper() and len(text) > 12 else text
