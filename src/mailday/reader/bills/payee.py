"""Names the company or person that is to be paid."""

import re

from mailday.core.records import Contact
from mailday.reader.bills.cues import PaymentCues
from mailday.reader.bills.phrases import fold
from mailday.reader.bills.vocabulary import vocabulary
from mailday.text.names import full_name

_PROPER_WORD = r"[A-ZÀ-Þ][\w&'’-]{0,30}(?:\.\w{1,5}){0,3}"
_PROPER_NAME = rf"{_PROPER_WORD}(?: (?:(?:&|and|of|de|van|von) )?{_PROPER_WORD}){{0,5}}"
_NAME_AFTER = re.compile(rf"[\s:]*({_PROPER_NAME})")
_OTHER_PAYEE = re.compile(rf" (?:the )?({_PROPER_NAME}|(?:\w+ )?(?:office|council|authority|court|landlord)\b)")
_NAME_BEFORE = re.compile(rf"({_PROPER_NAME})[.,]? \Z")
_VIA = re.compile(r" \(?(?:via|through|über) ", re.IGNORECASE)
_SEPARATOR = re.compile(r"[|:()\[\]]| [-–—] ")
_LETTERS = re.compile(r"[^\W\d_]+")
_SECOND_LEVELS = frozenset({"co", "com", "org", "net", "gov", "ac", "edu", "govt", "or", "ne"})
_LONGEST_NAME = 120


def payee_of(sender: Contact, subject: PaymentCues, body: PaymentCues) -> str:
    if third := next(filter(None, (_OTHER_PAYEE.match(cue.sentence, cue.end) for cue in body.of("payee_is"))), None):
        return third[1][0].upper() + third[1][1:]
    own = sender_name(sender)
    is_platform = fold(own.replace(" ", "")) in vocabulary().platforms
    named = _named(subject) or (_named(body) if is_platform or not _display_name(sender) else "")
    return prefer_name(named, own)


def prefer_name(named: str, own: str) -> str:
    """The name on the bill; but where both are one firm's, the sender's, which its other mail will have too."""
    return own if not named or fold(named).split()[0] == fold(own).partition(" ")[0] else named


def sender_name(sender: Contact) -> str:
    if name := _display_name(sender):
        return name
    box, _, domain = sender.email[:_LONGEST_NAME].partition("@")
    if not domain or not (_is_role(box) or box in vocabulary().mailboxes):
        return full_name(Contact(email=sender.email))
    labels = domain.split(".")[:-1] or [domain]
    label = labels[-2] if len(labels) > 1 and labels[-1] in _SECOND_LEVELS else labels[-1]
    return label.replace("-", " ").title()


def is_billing_sender(sender: Contact) -> bool:
    words = _LETTERS.findall(f"{sender.name} {sender.email.partition('@')[0]}"[:_LONGEST_NAME])
    return not vocabulary().billing_roles.isdisjoint(map(fold, words))


def tidy_name(name: str) -> str:
    """Without the department at either end, or the legal form."""
    words = name[:_LONGEST_NAME].split()
    if len(words) > 1 and fold(words[-1]) in vocabulary().departments and _is_role(words[-2]):
        words.pop()
    while words and (_is_role(words[-1]) or (len(words) > 1 and _is_legal_form(words[-1]))):
        words.pop()
    while words and _is_role(words[0]):
        words.pop(0)
    return " ".join(words).strip(" ,'\"&")


def _display_name(sender: Contact) -> str:
    written = _VIA.split(sender.name[:_LONGEST_NAME])[0].strip(" '\"")
    if "@" in written:
        return ""
    name = next(filter(None, map(tidy_name, _SEPARATOR.split(written))), "")
    return full_name(Contact(name)) if name.count(",") == 1 and name.count(" ") <= 2 else name


def _named(cues: PaymentCues) -> str:
    after = (_NAME_AFTER.match(cue.sentence, cue.end) for cue in cues.of("payee"))
    before = (_NAME_BEFORE.search(cue.sentence, 0, cue.at) for cue in cues.of("payee_before"))
    names = (tidy_name(match[1]) for match in (*after, *before) if match)
    return next((name for name in names if name and fold(name.split()[0]) not in vocabulary().months), "")


def _is_role(word: str) -> bool:
    table = vocabulary()
    return all(fold(part) in table.roles or fold(part) in table.billing_roles for part in _LETTERS.findall(word)) and (
        not any(map(str.isdigit, word))
    )


def _is_legal_form(word: str) -> bool:
    return fold(word).replace(".", "").strip(",") in vocabulary().legal_forms
