"""Titles and matters that stand alone, away from the mail."""

from dataclasses import dataclass

from mailday.language.facts import Mention
from mailday.language.intents.judge import Finding
from mailday.language.intents.lexicon import FUNCTION_WORDS, WORDS
from mailday.language.intents.nouns import antecedent, definite, noun_phrases
from mailday.language.intents.tokens import Sentence
from mailday.language.intents.wording import LONGEST_TITLE, is_pointer, phrase_end, reword, shorten, timing_words

_LONGEST_MATTER = 48
_TOPIC_MARKS = frozenset({"about", "discuss", "regarding", "re", "review", "over", "through"})
_MEETING_NAMES = {"talk": "Call", "speak": "Call", "chat": "Chat", "catch": "Catch-up", "sync": "Sync", "zoom": "Call"}
_HANDING_VERBS = frozenset({"send", "give", "forward", "email", "fax", "resend", "get", "provide", "share", "shoot"})


@dataclass(frozen=True, slots=True)
class Titler:
    """Words the findings of one message."""

    sentences: list[Sentence]
    topic: str
    author: str
    reader: str

    def describe(self, finding: Finding, mentions: list[Mention]) -> tuple[str, str]:
        """The title and the matter. `mentions` are the dates of the finding's own sentence."""
        dropped = timing_words(finding.sentence, mentions)
        form = finding.clause.form
        if finding.kind == "proposal":
            title, matter = self._meeting(finding, dropped)
        elif form in ("question", "chase", "foreign"):
            title, matter = self._answer(finding)
        elif form == "statement":
            matter = self._matter(finding)
            title = f"Look at {self.author}'s mail" + (f" about {matter}" if matter else "")
        elif form in ("need", "due"):
            title, matter = self._deliverable(finding, dropped)
        else:
            title, matter = self._action(finding, dropped)
        title = shorten(title)
        return title[0].upper() + title[1:], shorten(matter or self.topic or "an answer", _LONGEST_MATTER)

    def _swaps(self, finding: Finding) -> dict[str, str]:
        if finding.kind == "promise":
            return {"you": self.reader, "your": f"{self.reader}'s", "my": "your", "me": "you", "i": "you"}
        return {"me": self.author, "us": self.author, "my": f"{self.author}'s", "mine": f"{self.author}'s"}

    def _referent(self, finding: Finding) -> str:
        return antecedent(self.sentences, finding.index, finding.clause.start, self.topic)

    def _matter(self, finding: Finding) -> str:
        """What a clause with no object of its own is about."""
        if self.topic:
            return self.topic
        sentence, clause = finding.sentence, finding.clause
        own = next(noun_phrases(sentence, clause.body, clause.end), None)
        return definite(sentence, own) if own else self._referent(finding)

    def _reply(self, finding: Finding, verb: str = "Reply to") -> tuple[str, str]:
        matter = self._matter(finding)
        person = self.reader if finding.kind == "promise" else self.author
        return f"{verb} {person}" + (f" about {matter}" if matter else ""), matter

    def _answer(self, finding: Finding) -> tuple[str, str]:
        sentence, (form, start, body, end) = finding.sentence, finding.clause
        if form == "chase":
            own = next(noun_phrases(sentence, start, end), None)
            if own and sentence.words[own.stop - 1] not in WORDS["messages"]:
                return f"Update {self.author} on {definite(sentence, own)}", definite(sentence, own)
            return self._reply(finding)
        title = f"Answer {self.author}: {sentence.written(start, end)}"
        leans_on_context = any(is_pointer(sentence, at) for at in range(body, end)) or not sentence.content(body, end)
        if len(title) <= LONGEST_TITLE + 8 and not (leans_on_context and self.topic):
            return (title if len(title) <= LONGEST_TITLE or not self.topic else self._reply(finding)[0]), self._matter(
                finding
            )
        return self._reply(finding) if self._matter(finding) else (title, "")

    def _action(self, finding: Finding, dropped: set[int]) -> tuple[str, str]:
        sentence, (_, _, verb, end) = finding.sentence, finding.clause
        words = sentence.words
        end = phrase_end(sentence, verb, end)
        if tell := sentence.phrase_at("tell", verb) or sentence.phrase_at("inform", verb):
            return self._telling(finding, tell.end, dropped)
        kept = [at for at in range(verb + 1, end) if at not in dropped]
        has_pointer = any(is_pointer(sentence, at) for at in kept[:5])
        has_object = any(
            sentence.content(at, at + 1) or words[at] in WORDS["verdicts"] for at in kept
        ) and not sentence.phrase_at("placeholder", verb + 1)
        if sentence.phrase_at("calling", verb) and not (has_object and "about" in words[verb:end]):
            return self._reply(finding, "Call")
        referent = self._referent(finding) if has_pointer or not has_object else ""
        text = reword(sentence, verb + 1, end, self._swaps(finding), dropped, referent if has_pointer else "")
        action = f"{_base_form(words[verb])}{'' if words[verb + 1] == ',' else ' '}{', ' * (words[verb + 1] == ',')}{text}".strip()
        if has_pointer or not has_object:
            if not referent or words[verb] in WORDS["vague_verbs"]:
                return self._reply(finding)
            if not has_pointer:
                action = self._with_object(action, referent, finding)
            return action, referent
        own = next(noun_phrases(sentence, verb, end), None)
        if (
            own
            and all(word in WORDS["verdicts"] or word in WORDS["vague"] for word in sentence.content(verb + 1, end))
            and self.topic
        ):
            return f"{action} on {self.topic}", self.topic
        return action, definite(sentence, own) if own else ""

    def _with_object(self, action: str, referent: str, finding: Finding) -> str:
        verb, _, rest = action.partition(" ")
        if verb in WORDS["talking_verbs"]:
            return f"{action if rest else f'Reply to {self.author}'} about {referent}"
        if action.endswith("look"):
            return f"{action} at {referent}"
        if finding.sentence.phrase_at("placeholder", finding.clause.body + 1):
            return f"{verb} {referent}"
        is_complete = not rest or rest.split()[-1] in WORDS["deeds"] | WORDS["particles"] | {self.author, self.reader}
        return (
            f"{action} {referent}" if is_complete and not rest.startswith(("to ", "with ")) else f"{action}: {referent}"
        )

    def _telling(self, finding: Finding, start: int, dropped: set[int]) -> tuple[str, str]:
        """ "Let me know which size you want" is "Tell Dana which size you want"."""
        sentence = finding.sentence
        end = phrase_end(sentence, start, finding.clause.end)
        person = self.reader if finding.kind == "promise" else self.author
        title = f"Tell {person} {reword(sentence, start, end, self._swaps(finding), dropped, '')}"
        leans_on_context = any(
            is_pointer(sentence, at) or sentence.words[at] in ("i", "you" * (finding.kind == "promise"))
            for at in range(start, end)
        )
        opens_well = sentence.words[start] in WORDS["question_words"] | WORDS["determiners"] | {
            "if",
            "whether",
            "about",
        }
        if opens_well and sentence.content(start, end) and len(title) <= LONGEST_TITLE and not leans_on_context:
            return title, self._matter(finding)
        return self._reply(finding, "Get back to" if finding.kind == "promise" else "Reply to")

    def _deliverable(self, finding: Finding, dropped: set[int]) -> tuple[str, str]:
        sentence, (form, _, start, end) = finding.sentence, finding.clause
        words = sentence.words
        due = next((hit for hit in sentence.hits if hit.label == "due" and hit.start > start), None)
        end = phrase_end(sentence, start, due.start if form == "due" and due else end)
        dropped = dropped | {
            at + step for at in range(start, end) if words[at : at + 2] == ["from", "you"] for step in (0, 1)
        }
        referent = self._referent(finding) if is_pointer(sentence, start) else ""
        thing = reword(sentence, start, end, self._swaps(finding), dropped, referent)
        if words[start] in FUNCTION_WORDS and not referent:
            thing = thing[:1].lower() + thing[1:]
        verdict = next((word for word in words[start : start + 3] if word in WORDS["verdicts"]), None)
        if verdict:
            is_bare = set(sentence.content(start, end)) <= {verdict}
            about = f" on {self._referent(finding)}" if is_bare and self._referent(finding) else ""
            return f"Give {self.author} {thing}{about}", f"{thing.removeprefix('your ')}{about}"
        if not referent and not sentence.content(start, end):
            return self._reply(finding)
        if form == "need" or not due:
            return f"Send {self.author} {thing}", thing.replace("your ", "the ", 1)
        wanted = words[sentence.skip(due.end, WORDS["fillers"])]
        verb = (
            next((verb for verb in _stems(wanted) if verb in WORDS["deeds"]), "")
            if words[due.end - 1] in ("be", "your")
            else ""
        )
        verb = {
            "approval": "approve",
            "signature": "sign",
            "sign-off": "approve",
            "sent": "send",
            "paid": "pay",
            "done": "finish",
        }.get(wanted, verb)
        return f"{verb or 'Submit'} {thing}", thing

    def _meeting(self, finding: Finding, dropped: set[int]) -> tuple[str, str]:
        sentence, (_, start, body, end) = finding.sentence, finding.clause
        words = sentence.words
        noun = next((word for word in words[start:end] if word in WORDS["meetings"]), words[body])
        name = _MEETING_NAMES.get(noun) or (noun.capitalize() if noun in WORDS["meetings"] else "Meeting")
        about = ""
        for at in range(body, end):
            if words[at] in _TOPIC_MARKS and words[at - 1] not in ("how", "what") and at + 1 < end:
                stop = phrase_end(sentence, at + 1, end)
                if any(
                    sentence.content(word, word + 1) for word in range(at + 1, stop) if word not in dropped
                ) and not is_pointer(sentence, at + 1):
                    about = reword(sentence, at + 1, stop, self._swaps(finding), dropped, "")
                    break
        if not about and WORDS["meetings"].isdisjoint(self.topic.lower().split()):
            about = self.topic
        elif not about and " " in self.topic and self.author not in self.topic:
            return f"{self.topic} with {self.author}", self.topic
        return f"{name} with {self.author}" + (f" about {about}" if about else ""), f"a time for the {name.lower()}"


def _stems(word: str) -> tuple[str, ...]:
    """The base forms that an -ed or -ing form may have."""
    stem = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    return word, stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y"


def _base_form(verb: str) -> str:
    return next((stem for stem in _stems(verb) if stem in WORDS["verbs"]), verb)
