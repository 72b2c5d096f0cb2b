"""Who the user is, and whether a sentence speaks to them."""

import re
from collections.abc import Iterable
from typing import Literal

from mailday.core.records import Contact
from mailday.mail.addresses import organisation
from mailday.mail.message import Flag, Message
from mailday.reader.reading import Mail, Reading
from mailday.text.cues import cue_names
from mailday.text.facts import Intent

# `group`: any one of a few people may answer. `crowd`: an announcement to many.
Audience = Literal["user", "group", "crowd", "other"]
Place = Literal["to", "cc", "neither"]

SMALL_GROUP = 5
_NO_NAMES = frozenset({"me", "mail", "email", "info", "hello", "hi", "contact"})  # nobody is called by these
_NAME = re.compile(r"[^\W\d_]{2,}")


def _names(contact: Contact) -> set[str]:
    return set(_NAME.findall(f"{contact.name} {contact.email.partition('@')[0]}".lower())) - _NO_NAMES


def _is_called(spoken: str, names: set[str]) -> bool:
    """`Phil` calls Phillip, and `Samuel` calls Sam."""
    return any(
        word == name or (min(len(word), len(name)) >= 3 and (name.startswith(word) or word.startswith(name)))
        for word in _NAME.findall(spoken.lower())[:1]
        for name in names
    )


class Me:
    def __init__(self, addresses: Iterable[str]) -> None:
        self.addresses = tuple(addresses)
        self._organisations = {organisation(address) for address in self.addresses} - {""}
        self._names = {name for address in self.addresses for name in _names(Contact(email=address))}
        calls = (call for name in self._names for call in (name[:3].title(), name[:3].upper(), rf"{name}\b"))
        self._called = re.compile("|".join(calls) or "(?!)")

    def __contains__(self, contact: Contact) -> bool:
        if "+" not in contact.email:
            return contact.email in self.addresses
        mailbox, _, host = contact.email.partition("@")
        return contact.email in self.addresses or f"{mailbox.partition('+')[0]}@{host}" in self.addresses

    def wrote(self, mail: Mail) -> bool:
        message = mail.message
        # Spam often forges the user's own address.
        forged = message.failed_dmarc or message.marked_spam or Flag.JUNK in mail.flags
        return Flag.SENT in mail.flags or (message.author in self and not forged)

    def overhears(self, message: Message) -> bool:
        """Strangers talk on a list, and neither write to the user nor name them: `audience` is always `other`."""
        if message.origin != "list" or not self.addresses:
            return False
        for one in {message.author, message.sender, *message.to, *message.cc}:
            if one in self or self.is_colleague(one):
                return False
        return not self._called.search(message.text)

    def is_colleague(self, contact: Contact) -> bool:
        return organisation(contact.email) in self._organisations

    def others(self, contacts: Iterable[Contact]) -> tuple[Contact, ...]:
        return tuple({contact.email: contact for contact in contacts if contact not in self}.values())

    def place(self, reading: Reading) -> Place:
        message = reading.message
        if not self.addresses or any(map(self.__contains__, message.to)):
            return "to"
        return "cc" if any(map(self.__contains__, message.cc)) else "neither"

    def is_alone(self, reading: Reading) -> bool:
        return self.place(reading) == "to" and len(self.others(reading.recipients)) <= (not self.addresses)

    def audience(self, reading: Reading, intent: Intent) -> Audience:
        message, place = reading.message, self.place(reading)
        on_list = message.origin == "list"
        if intent.addressees and not self.is_alone(reading):
            mine = self._names.union(*(_names(contact) for contact in reading.recipients if contact in self))
            if any(_is_called(name, mine) for name in intent.addressees):
                return "user" if len(intent.addressees) == 1 else "group"
            theirs = set().union(*map(_names, self.others(reading.recipients)))
            # A name that fits nobody, in mail to the user alone, is the user's nickname.
            if place != "to" or len(message.to) > 1 or any(_is_called(name, theirs) for name in intent.addressees):
                return "other"
        if place == "to":
            if len(message.to) > SMALL_GROUP:
                return "crowd"
            is_personal = len(message.to) == 1 or "each" in cue_names(intent.sentence)
            return "user" if is_personal and not intent.to_anyone else "group"
        if place == "cc":
            return "other"
        to_team = len(message.to) == 1 and self.is_colleague(message.to[0])
        if to_team and not self.is_colleague(message.author):
            return "group"
        # An outsider's circular may set a deadline, but its invitations are advertisements.
        is_circular = not on_list and intent.kind != "proposal"
        return "crowd" if self.is_colleague(message.author) or is_circular else "other"
