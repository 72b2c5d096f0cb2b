"""Titles and matters that stand alone, away from the mail."""

from mailday.language.facts import Mention
from mailday.language.intents.judge import Finding
from mailday.language.intents.lexicon import FUNCTION_WORDS, WORDS
from mailday.language.intents.nouns import antecedent, definite, list_under, noun_phrases
from mailday.language.intents.tokens import Sentence
from mailday.language.intents.wording import (
    LONGEST_TITLE,
    is_pointer,
    names_thing,
    phrase_end,
    reword,
    shorten,
    timing_words,
)

_LONGEST_MATTER = 48
_MEETING_NAMES = {"talk": "Call", "speak": "Call", "zoom": "Call", "chat": "Chat", "catch": "Catch-up", "sync": "Sync"}
_VERBS_FOR = {"approval": "approve", "sign-off": "approve", "signature": "sign", "sent": "send", "paid": "pay"}
_OTHER_PEOPLE = WORDS["others"] - {"their", "them"}


class Titler:
    """Words one finding. `topic` is the subject, and `other` the person whom the title's reader deals with."""

    def __init__(
        self, finding: Finding, sentences: list[Sentence], mentions: list[Mention], topic: str, other: str
    ) -> None:
        self._finding = finding
        self._sentence = sentence = finding.sentence
        self._words = sentence.words
        self._sentences = sentences
        self._topic = topic
        self._other = other
        is_proposal = finding.kind == "proposal"
        self._dropped = timing_words(sentence, (m for m in mentions if is_proposal or not names_thing(sentence, m)))
        if finding.kind == "promise":
            self._swaps = {"you": other, "your": f"{other}'s", "my": "your", "me": "you", "i": "you"}
        else:
            self._swaps = {"me": other, "us": other, "my": f"{other}'s", "mine": f"{other}'s"}

    def describe(self) -> tuple[str, str]:
        """The title and the matter."""
        form = self._finding.clause.form
        if self._finding.kind == "proposal":
            title, matter = self._meeting()
        elif form in ("question", "foreign"):
            title, matter = self._answer()
        elif form == "chase":
            title, matter = self._update()
        elif form == "statement":
            title, matter = self._about(f"Read {self._other}'s mail")
        elif form in ("need", "due"):
            title, matter = self._deliverable()
        else:
            title, matter = self._action()
        return _capitalise(shorten(title)), shorten(matter or self._topic or "an answer", _LONGEST_MATTER)

    def _text(self, start: int, end: int, referent: str = "") -> str:
        return reword(self._sentence, start, end, self._swaps, self._dropped, referent)

    def _content(self, start: int, end: int) -> list[str]:
        kept = (at for at in range(start, end) if at not in self._dropped)
        return [word for at in kept for word in self._sentence.content(at, at + 1)]

    def _referent(self) -> str:
        return antecedent(self._sentences, self._finding.index, self._finding.clause.start, self._topic)

    def _own_noun(self, start: int, end: int) -> str:
        phrase = next(noun_phrases(self._sentence, start, end), None)
        return definite(self._sentence, phrase) if phrase else ""

    def _about(self, action: str) -> tuple[str, str]:
        """For a clause that has no object of its own."""
        clause = self._finding.clause
        matter = self._topic or self._own_noun(clause.body, clause.end) or self._referent()
        return f"{action} about {matter}" if matter else action, matter

    def _reply(self) -> tuple[str, str]:
        return self._about(f"{'Get back' if self._finding.kind == 'promise' else 'Reply'} to {self._other}")

    def _leans_on_context(self, start: int, end: int) -> bool:
        names = {name.lower() for name in self._finding.addressees}
        if names.issuperset(self._content(start, end)) or not _OTHER_PEOPLE.isdisjoint(self._words[start:end]):
            return True
        return any(is_pointer(self._sentence, at) for at in range(start, end))

    def _answer(self) -> tuple[str, str]:
        _, start, body, end = self._finding.clause
        title = f"Answer {self._other}: {_capitalise(self._sentence.written(start, end))}"
        reply, matter = self._reply()
        stands_alone = len(title) <= LONGEST_TITLE and not self._leans_on_context(body, end)
        return title if stands_alone or not matter else reply, matter

    def _update(self) -> tuple[str, str]:
        matter = self._own_noun(self._finding.clause.body - 1, self._finding.clause.end)
        if matter and matter.rpartition(" ")[2] not in WORDS["messages"]:
            return f"Update {self._other} on {matter}", matter
        return self._reply()

    def _action(self) -> tuple[str, str]:
        sentence, words = self._sentence, self._words
        verb = self._finding.clause.body
        end = phrase_end(sentence, verb, self._finding.clause.end)
        if telling := sentence.phrase_at("tell", verb) or sentence.phrase_at("inform", verb):
            return self._telling(telling.end)
        if sentence.phrase_at("calling", verb) and "about" not in words[verb:end]:
            return self._about(f"Call {self._other}")
        first = verb + 1  # of the object, after "review and sign"
        while first + 1 < end and words[first] in ("and", "or", ",") and words[first + 1] in WORDS["deeds"] | {"and"}:
            first += 1 if words[first + 1] == "and" else 2
        head = _base_form(words[verb]) + "".join(sentence.tokens[verb + 1 : first])
        if not self._has_object(first, end):
            return self._with_referent(head, first, end)
        action = f"{head} {self._text(first, end)}"
        return self._with_topic(action, first, end), self._own_noun(first, end)

    def _has_object(self, first: int, end: int) -> bool:
        near = range(first, min(first + 5, end))
        pointer = next((at for at in near if is_pointer(self._sentence, at)), None)
        if pointer is not None:
            return bool(self._own_noun(first, pointer))
        if self._sentence.has("placeholder", first, first + 3):
            return False
        is_passed_on = self._words[first] == "to" and self._words[first - 1] in WORDS["passing_verbs"]
        return not is_passed_on and bool(self._content(first, end) or WORDS["verdicts"] & {*self._words[first:end]})

    def _with_referent(self, head: str, first: int, end: int) -> tuple[str, str]:
        """Finds the object of "please review", "send it back" or "do the following:" elsewhere."""
        items = list_under(self._sentences, self._finding.index)
        if items and (head == "do" or items[0].words[0] in WORDS["deeds"] - WORDS["things"]):
            return _join([_uncapitalise(item) for item in items]), self._topic
        referent = _join([_uncapitalise(item) for item in items]) or self._referent()
        if not referent or head in WORDS["vague_verbs"]:
            return self._reply()
        if any(is_pointer(self._sentence, at) for at in range(first, end)):
            rest = self._text(first, end, referent)
            return f"{'handle' if head == 'take' and rest == referent else head} {rest}", referent
        placeholder = next((hit.start for hit in self._sentence.hits if hit.label == "placeholder"), end)
        rest = self._text(first, max(first, min(end, placeholder)))
        if head in WORDS["talking_verbs"]:
            return f"{head} {rest} about {referent}" if rest else self._reply()[0], referent
        if rest.startswith(("to ", "with ")):
            return f"{head} {referent} {rest}", referent
        return " ".join(filter(None, (head, rest, "at" * rest.endswith("look"), referent))), referent

    def _with_topic(self, action: str, first: int, end: int) -> str:
        """Adds the subject where the object could be any mail's: "Send the details", "Confirm this request"."""
        content = self._content(first, end)
        is_generic = WORDS["generic"].issuperset(content) or not {"this", *_OTHER_PEOPLE}.isdisjoint(action.split())
        is_new = self._topic and {*self._topic.lower().split()}.isdisjoint(content)
        titled = f"{action} ({self._topic})"
        return titled if is_generic and is_new and len(titled) <= LONGEST_TITLE else action

    def _telling(self, start: int) -> tuple[str, str]:
        """Turns "let me know which size you want" into "Tell Dana which size you want"."""
        end = phrase_end(self._sentence, start, self._finding.clause.end)
        title = f"Tell {self._other} {self._text(start, end)}"
        reply, matter = self._reply()
        is_swapped = ("you" if self._finding.kind == "promise" else "i") in self._words[start:end]
        opens_well = self._words[start] in WORDS["question_words"] | WORDS["determiners"] | {"if", "whether", "about"}
        fits = opens_well and not is_swapped and len(title) <= LONGEST_TITLE
        return title if fits and not self._leans_on_context(start, end) else reply, matter

    def _deliverable(self) -> tuple[str, str]:
        sentence, words = self._sentence, self._words
        form, _, start, end = self._finding.clause
        due = next((hit for hit in sentence.hits if form == hit.label == "due" and hit.start > start), None)
        end = phrase_end(sentence, start, due.start if due else end)
        if is_pointer(sentence, start) or sentence.has("placeholder", start, start + 1):
            items = list_under(self._sentences, self._finding.index)
            thing = _join([_uncapitalise(item) for item in items]) or self._referent()
        else:
            thing = self._text(start, end).removesuffix(" from you")
            thing = thing[:1].lower() + thing[1:] if words[start] in FUNCTION_WORDS else thing
        if verdicts := WORDS["verdicts"].intersection(words[start : min(end, start + 3)]):
            if verdicts.issuperset(self._content(start, end)) and (referent := self._referent()):
                thing += f" on {referent}"
            return f"Give {self._other} {thing}", thing.removeprefix("your ")
        if not thing:
            return self._reply()
        if not due:
            return self._with_topic(f"Send {self._other} {thing}", start, end), thing.replace("your ", "the ", 1)
        wanted = words[sentence.skip(due.end, WORDS["fillers"])] if words[due.end - 1] in ("be", "your") else ""
        verb = _VERBS_FOR.get(wanted) or _base_form(wanted)
        return self._with_topic(f"{verb if verb in WORDS['deeds'] else 'submit'} {thing}", start, end), thing

    def _meeting(self) -> tuple[str, str]:
        _, start, body, end = self._finding.clause
        noun = next((word for word in self._words[start:end] if word in WORDS["meetings"]), self._words[body])
        name = _MEETING_NAMES.get(noun) or (noun.capitalize() if noun in WORDS["meetings"] else "Meeting")
        about = self._meeting_topic(body, end)
        topic_words = self._topic.lower().split()
        if not about and WORDS["meeting_words"].isdisjoint(topic_words):
            about = self._topic
        elif not about and len(topic_words) > 1 and WORDS["moments"].isdisjoint(topic_words):
            is_named = self._other in self._topic or "with" in topic_words
            return self._topic if is_named else f"{self._topic} with {self._other}", self._topic
        title = f"{name} with {self._other}"
        return f"{title} about {about}" if about else title, f"a time for the {name.lower()}"

    def _meeting_topic(self, start: int, end: int) -> str:
        words = self._words
        for mark in range(start, end - 1):
            is_mark = words[mark] in WORDS["topic_marks"] and words[mark - 1] not in ("how", "what", "the", "our")
            if not is_mark or words[mark + 1] in WORDS["conjunctions"] | WORDS["prepositions"]:
                continue
            stop = phrase_end(self._sentence, mark + 1, end)
            stop = next((at for at in range(mark + 1, stop) if words[at : at + 2] == ["with", "you"]), stop)
            if self._content(mark + 1, stop) and not is_pointer(self._sentence, mark + 1):
                return self._text(mark + 1, stop)
        return ""


def _base_form(verb: str) -> str:
    """The verb of "sending" or "signed"."""
    if verb == "rsvp":
        return "RSVP"
    stem = verb.removesuffix("ing") if verb.endswith("ing") else verb.removesuffix("ed")
    return next((base for base in (verb, stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y") if base in WORDS["verbs"]), verb)


def _capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def _uncapitalise(item: Sentence) -> str:
    text = item.written(0, phrase_end(item, 0, len(item)))
    is_common = item.words[0] in FUNCTION_WORDS or item.words[0] in WORDS["verbs"]
    return text[:1].lower() + text[1:] if is_common else text


def _join(phrases: list[str]) -> str:
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}" if len(phrases) > 1 else "".join(phrases)
