"""Something that the user waits for: a task with `wait_for`. It shares its ids with tasks."""

from collections.abc import Hashable, Iterator
from typing import ClassVar

from msgspec.structs import asdict

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.payees import invoice_keys
from mailday.agenda.tracked import Stakes
from mailday.agenda.worksheet import Worksheet
from mailday.core.records import Contact, Record, Task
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
    def hear_decision(cls, sheet: Worksheet, decision: Decision, target: Target) -> None:
        """A task that is handed over becomes a follow-up, with its ids and its history."""
        known = (sheet.get(TrackedTask, anchor) for anchor in target.anchors if target.kind == "handover")
        if task := next(filter(None, known), None):
            followup, who = cls(**asdict(task)), Contact(target.values["name"], target.values["email"])
            followup.role, followup.who, followup.people, followup.heard = "followup", who, (who.email,), decision.at
            followup.handed_over = followup.wants_work = True
            followup.opened_at, followup.in_reply_to = decision.at, tuple(target.values["references"])
            followup.quote, followup.matter = task.quote or task.record.title, task.matter or task.record.title
            followup.stakes, followup.to_group, followup.asker = Stakes(), False, task.who.email
            # A holding answer may give it a new day.
            followup.pinned = tuple(name for name in task.pinned if name not in ("due", "note"))
            sheet.put(task.anchor, followup)

    @classmethod
    def fits(cls, record: Record) -> bool:
        return isinstance(record, Task) and bool(record.wait_for)

    def keys(self, settings: Settings) -> Iterator[Hashable]:
        yield from super().keys(settings)
        if self.invoice:
            yield from ("invoice", *invoice_keys(self.invoice.number, self.invoice.amount))

    def days_to_live(self, settings: Settings) -> int | None:
        return None if self.invoice else settings.followup_expiry_days
