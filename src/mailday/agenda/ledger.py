"""Opening and changing records within one step of the fold."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from mailday.agenda.identity import Claim
from mailday.agenda.tracked import Change, T, Tracked
from mailday.agenda.versions import Step, Versions
from mailday.agenda.worksheet import Worksheet
from mailday.core.codec import short_id
from mailday.core.phrasing import shorten
from mailday.core.records import When
from mailday.core.settings import Settings
from mailday.core.times import day_of

if TYPE_CHECKING:  # a decision's step needs no reader
    from mailday.agenda.threaded_mail import ThreadedMail


class Ledger(Worksheet):
    def __init__(
        self,
        versions: Versions,
        step: Step,
        settings: Settings,
        inherited: Mapping[tuple[str, Claim], int],
        stood_alone: Callable[[str, Claim], bool],
    ) -> None:
        """`stood_alone` says whether a claim of some kind has ever opened a record of its own."""
        super().__init__(versions, step, settings)
        self._inherited, self.stood_alone = inherited, stood_alone
        self.claims: dict[tuple[str, Claim], Tracked[Any]] = {}  # by kind, each with its record
        self.settling: list[tuple[Any, float]] = []  # open tasks, with the chance that the step's mail settles each

    def add(self, tracked: T, claim: Claim | None = None) -> T:
        """Returns the record that has its anchor: this one, unless there is one already."""
        name = _name_of(tracked, claim) if claim else None
        if name and claim:
            tracked.anchor = self._inherited.get(name, claim.read_as)
        tracked.record = replace(tracked.record, id=tracked.ids[0])
        existing: T | None = self.named(tracked.kind, tracked.anchor)
        if existing and not existing.stands_in:
            tracked = existing
        else:
            if existing:
                tracked.take_over(existing)
            self.put(tracked.anchor, tracked)
            self.file(tracked, [("id", tracked.record.id)])
        if name:
            self.claims[name] = tracked
        return tracked

    def alias(self, tracked: Tracked[Any], anchor: int) -> None:
        """The record is now known by this anchor too, unless another is."""
        if not self.named(tracked.kind, anchor):
            tracked.aliases += (anchor,)
            self.file(tracked, [("name", anchor), ("id", short_id(tracked.kind[0], anchor))])

    def open(self, mail: "ThreadedMail", tracked: T, claim: Claim, what: str) -> T:
        tracked.thread, tracked.topic, tracked.mine = mail.thread, mail.reading.topic, mail.mine
        tracked.set(email_id=mail.message.id)
        tracked = self.add(tracked, claim)
        self.change(mail, tracked, what, tracked.quote, heard=True)
        return tracked

    def join(self, mail: "ThreadedMail", tracked: Tracked[Any], claim: Claim) -> None:
        """The record now stands for this part of a later message too."""
        name = _name_of(tracked, claim)
        self.alias(tracked, self._inherited.get(name, claim.read_as))
        self.claims[name] = tracked
        if not any(tracked is other for other in self.find(type(tracked), [mail.thread])):
            self.file(tracked, [mail.thread])

    def change(
        self,
        mail: "ThreadedMail",
        tracked: Tracked[Any],
        what: str,
        quote: str = "",
        *,
        heard: bool = False,
        **values: Any,
    ) -> None:
        """Apply what a message says, and keep the reason. `heard` restarts the count of silent days."""
        tracked.set(**values)
        if values:
            self.refile(tracked)
        tracked.tell(Change(mail.at, what, shorten(quote, 300), mail.message.id, mail.writer), mail.key)
        if heard:
            tracked.heard = mail.at
        tracked.after_mail(self.settings)

    def day(self, when: When) -> date:
        return day_of(when, self.zone)

    def may_open(self, mail: "ThreadedMail", when: When | None) -> bool:
        """An archive is history, not a to-do list: only what lay ahead at the first import counts."""
        return mail.opens and (
            not mail.archived or (when is not None and self.day(when) >= self.day(mail.first_import))
        )

    def in_thread(self, mail: "ThreadedMail", kind: type[T]) -> list[T]:
        return self.find(kind, [mail.thread])


def _name_of(tracked: Tracked[Any], claim: Claim) -> tuple[str, Claim]:
    return tracked.kind, claim if tracked.group == tracked.kind else replace(claim, group=tracked.group)
