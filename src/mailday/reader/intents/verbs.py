"""The forms of a verb."""

from mailday.reader.intents.lexicon import WORDS

_VOWELS = "aeiou"
_PAST_FORMS = {"sent": "send", "paid": "pay", "gave": "give", "took": "take", "made": "make", "brought": "bring"}


def base_form(verb: str) -> str:
    """The verb of "sending" or "signed"."""
    if verb == "rsvp":
        return "RSVP"
    if verb in _PAST_FORMS:  # "I'd be glad if you sent it"
        return _PAST_FORMS[verb]
    stem = verb.removesuffix("ing") if verb.endswith("ing") else verb.removesuffix("ed")
    return next((base for base in (verb, stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y") if base in WORDS["verbs"]), verb)


def gerund(verb: str) -> str:
    if verb.endswith("e") and not verb.endswith("ee") and verb != "be":
        return f"{verb[:-1]}ing"
    is_short = sum(letter in _VOWELS for letter in verb) == 1 and verb[-2:-1] in _VOWELS and verb[-1] not in "wxy"
    return f"{verb}{verb[-1]}ing" if is_short or verb in WORDS["doubling_verbs"] else f"{verb}ing"
