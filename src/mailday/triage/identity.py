"""Who the user is, and whether a sentence speaks to them."""

import re
from collections.abc import Collection, Iterable
from typing import Literal

from mailday.core.records import Contact
from mailday.mail.addresses import organisation
from mailday.mail.message import Flag, Message
from mailday.mail.wordlists import any_of
from mailday.reader.acts.seat import SHORTEST_NICKNAME, names_in
from mailday.reader.reading import Mail, Reading
from mailday.text.cues import cue_names
from mailday.text.facts import Intent
from mailday.text.names import first_name

# `group`: any one of a few people may answer. `crowd`: an announcement to many.
Audience = Literal["user", "group", "crowd"]
Place = Literal["to", "cc", "neither"]

SMALL_GROUP = 5
_SURE = 0.6


class Me:
    def __init__(self, addresses: Iterable[str], private: Collection[str] = ()) -> None:
        """Those who share the domain of a `private` address are no colleagues."""
        self.addresses = tuple(addresses)
        self._organisations = {organisation(address) for address in self.addresses if address not in private} - {""}
        self._names = names_in(Contact(email=address) for address in self.addresses)
        # A start of the name calls its bearer too, as in `is_called`.
        starts = {name[:end] for name in self._names for end in range(SHORTEST_NICKNAME, len(name))} | self._names
        calls = {*self._names, *map(str.title, starts), *map(str.upper, starts)}
        self._called = re.compile(rf"{any_of(calls)}\b" if calls else "(?!)")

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
        """Strangers talk on a list, and neither write to the user nor name them."""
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
        """For an intent that concerns the user: whom else it does."""
        message = reading.message
        if self.is_alone(reading):
            return "user"
        mine = {first_name(contact) for contact in reading.recipients if contact in self}
        if not mine.isdisjoint(intent.addressees):
            return "group" if intent.addressees[1:] and "each" not in cue_names(intent.sentence) else "user"
        if not 0 < len(message.to) <= SMALL_GROUP or reading.own.chance_of("broadcast") > _SURE:
            return "crowd"
        is_personal = (len(message.to) == 1 and self.place(reading) == "to") or "each" in cue_names(intent.sentence)
        return "user" if is_personal and not intent.to_anyone else "group"
