"""Money that the user must pay."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, ClassVar

from msgspec.structs import replace

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.payees import invoice_keys, payee_keys, same_payee
from mailday.agenda.repeating import bring_next, next_due
from mailday.agenda.tracked import Change, Present, Tracked
from mailday.agenda.versions import AFTER_ALL, BEFORE_ALL
from mailday.agenda.worksheet import State, Worksheet
from mailday.core.phrasing import money
from mailday.core.records import Bill
from mailday.core.settings import Settings
from mailday.core.times import DAY, day_of, instant
from mailday.text.facts import Billing

_SETTLED_SHOWN = 400 * 24 * 3600  # seconds: questions about what was paid reach back a year


class PayeeMark(State):
    """The user's last word on whether a payee is paid automatically."""

    kind: ClassVar[str] = "payee mark"

    payee: str
    autopay: bool
    number: int  # of the decision
    change: Change

    def at_hand(self, settings: Settings) -> tuple[float, float]:
        return BEFORE_ALL, AFTER_ALL


class TrackedBill(Tracked[Bill]):
    kind: ClassVar[str] = "bill"
    group: ClassVar[str] = "bill"
    noun: ClassVar[str] = "bill"
    record_type: ClassVar[type[Any]] = Bill
    statuses: ClassVar[Mapping[str, str]] = {
        "done": "paid",
        "paid": "paid",
        "drop": "dismissed",
        "dismiss": "dismissed",
        "reopen": "open",
    }

    invoice: Billing | None = None  # the notice behind it

    @classmethod
    def title_of(cls, record: Bill) -> str:
        return f"Pay {cls.name_of(record)}"

    @classmethod
    def name_of(cls, record: Bill) -> str:
        amount = money(record.amount, record.currency)
        return f"{record.payee} " + (f"({amount})" if record.amount is None else amount)

    @classmethod
    def hear_decision(cls, sheet: Worksheet, decision: Decision, target: Target) -> None:
        if target.kind == "payee":
            payee, change = target.values["payee"], Change(decision.at, decision.summary, sender="you")
            if not (last := sheet.get(PayeeMark, payee)) or last.number < decision.number:
                sheet.put(payee, PayeeMark(payee, target.values["autopay"], decision.number, change))

    @classmethod
    def as_read(cls, stored: list["TrackedBill"], present: Present) -> list["TrackedBill"]:
        """A payee marked as paid automatically is so, unless it writes to say that it was not paid."""
        for mark in (mark for mark in present.of(PayeeMark) if mark.autopay):
            for tracked in stored:
                bill, chased = tracked.record, tracked.invoice and tracked.invoice.kind in ("reminder", "failed")
                if bill.status == "open" and same_payee(bill.payee, mark.payee) and not chased and not bill.warning:
                    tracked.set(status="autopay")
                    tracked.tell(mark.change)
                    tracked._move_on(present)
        return stored

    def after_change(self, sheet: Worksheet) -> None:
        bring_next(sheet, self)

    def _move_on(self, present: Present) -> None:
        """Nobody marks an automatic payment as paid, so one that repeats moves on by the clock."""
        bill, zone = self.record, present.settings.tz
        yesterday = day_of(present.now, zone) - DAY
        if bill.repeat and self.repeats_from and day_of(bill.due, zone) <= yesterday:
            self.record = replace(bill, due=next_due(bill.repeat, self.repeats_from, yesterday, zone) or bill.due)

    def keys(self, settings: Settings) -> Iterator[Hashable]:
        yield from super().keys(settings)
        yield from payee_keys((self.invoice or self.record).payee)
        yield from invoice_keys(self.record.number, self.record.amount)

    def at_hand(self, settings: Settings) -> tuple[float, float]:
        if self.record.status == "open":
            return BEFORE_ALL, AFTER_ALL
        last = max(instant(when, settings.tz) for when in (self.record.due, self.changed_at) if when)
        return BEFORE_ALL, last.timestamp() + _SETTLED_SHOWN
