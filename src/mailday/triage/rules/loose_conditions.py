"""Senders and topics as people name them: a name with no address, a word in any of its forms."""

from functools import cache, lru_cache

from msgspec import Struct

from mailday.mail.addresses import organisation
from mailday.text.datafiles import read_toml
from mailday.text.names import plain_words
from mailday.text.stems import root
from mailday.triage.verdict import MailFacts

_NEAR = 6  # words
_SEARCHED = 20_000  # characters
_LEAST_TELLING = 5  # letters of a name, for it to count as the start of a domain


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(read_toml("wishes.toml")[name].split())


@lru_cache(maxsize=512)
def roots(text: str) -> tuple[str, ...]:
    words = plain_words(text[:_SEARCHED].replace("'s", "").replace("’s", ""))
    return tuple(map(root, words))


def _has_run(words: tuple[str, ...], wanted: tuple[str, ...]) -> bool:
    """Also with other spacing: "W9" for "W-9", "log in" for "login"."""
    joined = "".join(wanted)
    return any(
        "".join(words[at : at + length]) == joined
        for at, word in enumerate(words)
        if joined.startswith(word)
        for length in range(1, len(wanted) + 2)
    )


class Topic(Struct, frozen=True):
    """Its telling words near each other, in any order and form. With a word such as "back", as they stand."""

    value: str
    subject_only: bool = False

    def holds(self, facts: MailFacts) -> bool:
        subject, wanted = roots(f"{facts.subject} {facts.outer_subject}"), _telling(self.value)
        body = () if self.subject_only else roots(facts.text)
        if not wanted or _has_run(subject, wanted) or _has_run(body, wanted):
            return bool(wanted)
        if not wanted[1:] or not listed("particles").isdisjoint(wanted) or min(map(len, wanted)) < 2:
            return False
        # Of a longer phrase, one word may be missing.
        least = len(set(wanted)) - (len(wanted) > 2)
        for words in (subject, body):
            starts = (at for at, word in enumerate(words) if word in wanted)
            if any(len(set(wanted).intersection(words[at : at + _NEAR])) >= least for at in starts):
                return True
        # A name in the subject holds for the whole message.
        names = {root(word) for typed in self.value.split() if typed.istitle() for word in plain_words(typed)}
        return bool(names & set(subject)) and set(wanted) <= {*names & set(subject), *body}

    def __str__(self) -> str:
        return f'{"the subject" if self.subject_only else "it"} mentions "{self.value}"'


@lru_cache(maxsize=512)
def _telling(value: str) -> tuple[str, ...]:
    words = plain_words(value.replace("'s", "").replace("’s", ""))
    words = [word for word in words if word not in listed("fillers")] or words
    # In "overdue notices" and "shipping updates", the last word says only that it is mail.
    words = words[:-1] if words[1:] and words[-1].removesuffix("s") in listed("words_for_mail") else words
    return tuple(root(word.removesuffix("s") if word[:-1].isdigit() else word) for word in words)


class Sender(Struct, frozen=True):
    """A person by the words of their name, or a firm by its name, which its domain may run together."""

    value: str

    def holds(self, facts: MailFacts) -> bool:
        return self.is_named(facts.sender_name, facts.sender) or self.is_firm(facts.sender, facts.signature)

    def is_named(self, name: str, address: str) -> bool:
        wanted, mailbox = _name_words(self.value), plain_words(address.partition("@")[0])
        known = {*plain_words(name.replace("'s", "").replace("’s", "")), *mailbox}
        joined = "".join(wanted)
        known |= {f"{word}s" for word in plain_words(name)[1:]}  # "the Hendersons"
        return bool(wanted) and (known.issuperset(wanted) or joined in {"".join(mailbox), *known})

    def is_firm(self, address: str, signature: str = "") -> bool:
        """A domain that only begins alike, or is only its first word, needs the whole name in the signature."""
        wanted, label = _name_words(self.value), organisation(address).partition(".")[0].replace("-", "")
        core = [word for word in wanted if word not in listed("firm_words")] or wanted
        names = {"".join(wanted), "".join(core), "".join(plain_words(self.value.replace("&", " and ")))}
        if not label or not wanted:
            return False
        rests = [label.removeprefix("the").removeprefix(name) for name in names if name in label]
        if any(not rest or (rest in listed("firm_words") and len(label) - len(rest) > 2) for rest in rests):
            return True
        is_alike = label.startswith(core[0]) and (len(core[0]) >= _LEAST_TELLING or label == core[0] or bool(core[1:]))
        is_whole = bool(core[1:]) and label.startswith("".join(core))
        return is_whole or (is_alike and _has_run(tuple(_name_words(signature)), tuple(wanted)))

    def __str__(self) -> str:
        return f'the sender or their firm is called "{self.value}"'


@lru_cache(maxsize=512)
def _name_words(value: str) -> list[str]:
    words = plain_words(value.replace("'s", "").replace("’s", ""))
    words = [word for word in words if word not in listed("not_of_a_name")] or words
    return words[1:] if words[1:] and words[0] in listed("titles") else words
