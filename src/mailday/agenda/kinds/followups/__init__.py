"""Something that the user waits for: a task with `wait_for`. It shares its ids with tasks."""

from collections.abc import Hashable, Iterator
from typing import ClassVar

from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.payees import invoice_keys
from mailday.core.records import Record, Task
from mailday.core.settings import Settings
from mailday.text.facts import Billing


class TrackedFollowup(TrackedTask):
    group: ClassVar[str] = "followup"
    noun: ClassVar[str] = "follow-up"

    wants_work: bool = False  # a mere promise does not answer it
    put_off: bool = False  # by a holding answer
    invoice: Billing | None = None  # that the user sent
    in_reply_to: tuple[str, ...] = ()  # the References of a nudge

    @classmethod
    def fits(cls, record: Record) -> bool:
        return isinstance(record, Task) and bool(record.wait_for)

    def keys(self, settings: Settings) -> Iterator[Hashable]:
        yield from super().keys(settings)
        if self.invoice:
            yield from ("invoice", *invoice_keys(self.invoice.number, self.invoice.amount))

    def days_to_live(self, settings: Settings) -> int | None:
        return None if self.invoice else settings.followup_expiry_days
