"""Talk that has the form of an ask, and that nobody would put on a list."""

from mailday.reader.intents.judge import Finding
from mailday.reader.intents.lexicon import WORDS
from mailday.reader.intents.meetings import names_time
from mailday.reader.intents.tokens import Sentence

_PERSONAL_LETTER = 3  # signs: each word of private life, and any catching up
_MATTERS = WORDS["things"] | WORDS["meetings"] | WORDS["verdicts"]


def is_chat(subject: str, sentences: list[Sentence], *, is_reply: bool) -> bool:
    """A thread that runs on under "Hi", or a letter full of family and leisure."""
    heading = [word for word in Sentence(subject).words if word[0].isalpha()]
    if is_reply and heading and WORDS["greeting_subjects"].issuperset(heading):
        return True
    private = {word for sentence in sentences for word in sentence.words if word in WORDS["private_life"]}
    catches_up = any(not sentence.labels.isdisjoint(("social", "own_news")) for sentence in sentences)
    return len(private) + catches_up >= _PERSONAL_LETTER


def is_small_talk(finding: Finding, *, in_chat: bool) -> bool:
    """Even in a chat, a question is in earnest if it names a thing or a time, or if its writer has a part in it."""
    sentence, clause = finding.sentence, finding.clause
    if finding.kind in ("promise", "proposal"):
        return False
    words = sentence.words[clause.start : clause.end]
    if not WORDS["things"].isdisjoint(words):
        return False
    if sentence.has("banter", clause.start, clause.end):
        return clause.form != "request" or "and" not in words
    is_idle = _MATTERS.isdisjoint(words) and not names_time(words) and {"i", "we", "me", "us"}.isdisjoint(words)
    return in_chat and clause.form == "question" and is_idle
