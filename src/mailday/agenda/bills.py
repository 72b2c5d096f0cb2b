"""The life of a bill: sent, chased, paid in part or whole, or taken automatically."""

from datetime import timedelta
from typing import Any

from mailday.actions.extract import Found, anchor_of
from mailday.agenda.fraud import warnings_for
from mailday.agenda.index import invoice_keys
from mailday.agenda.ledger import Ledger, Turn
from mailday.agenda.payees import payee_keys, same_number, same_payee
from mailday.agenda.tracked import Tracked
from mailday.language.facts import Billing
from mailday.mail.addresses import organisation
from mailday.phrasing import money
from mailday.records import Bill, When
from mailday.times import full_words

OLDEST_OVERDUE = timedelta(days=30)
_CROSSED_IN_THE_POST = timedelta(days=7)
_BILLING_CYCLE = timedelta(days=20)


def _of_payee(ledger: Ledger, turn: Turn, notice: Billing) -> list[Tracked[Bill]]:
    sender = turn.reading.original_sender.email

    def matches(tracked: Tracked[Bill]) -> bool:
        if tracked.thread == turn.thread or same_payee(
            tracked.invoice.payee if tracked.invoice else tracked.record.payee, notice.payee
        ):
            return True
        same_house = (organisation(sender) or sender) == (organisation(tracked.who.email) or tracked.who.email)
        # One payment service writes for many payees, so a shared domain alone is not enough.
        same_sum = notice.amount is not None and notice.amount == tracked.record.amount
        same_invoice = same_number(notice.number, tracked.record.number)
        return (same_house and (same_sum or same_invoice)) or (same_sum and same_invoice)

    keys = [turn.thread, *payee_keys(notice.payee), *invoice_keys(sender, notice.number, notice.amount)]
    return list(filter(matches, ledger.find(Bill, keys)))


def _meant(ledger: Ledger, turn: Turn, notice: Billing) -> Tracked[Bill] | None:
    """The earlier bill that a notice speaks of."""
    bills = _of_payee(ledger, turn, notice)
    if numbered := [tracked for tracked in bills if same_number(tracked.record.number, notice.number)]:
        return numbered[-1]
    bills = [tracked for tracked in bills if not (tracked.record.number and notice.number)]
    if notice.kind in ("bill", "autopay"):
        return next((tracked for tracked in reversed(bills) if _same_period(ledger, turn, tracked, notice)), None)
    unsettled = [tracked for tracked in bills if tracked.record.status == "open"]
    unsettled += [tracked for tracked in reversed(bills) if tracked.record.status == "autopay"]
    same_sum = [
        tracked for tracked in unsettled if notice.amount is not None and tracked.record.amount == notice.amount
    ]
    if same_sum:
        return same_sum[0]
    if notice.kind != "receipt":
        chased = (tracked for tracked in reversed(bills) if _same_period(ledger, turn, tracked, notice))
        return next(chased, None) or (unsettled[0] if len(unsettled) == 1 else None)
    # A receipt for another sum is for something else, unless it answers the bill or one of the two gives no sum.
    return next((t for t in unsettled if t.thread == turn.thread or None in (notice.amount, t.record.amount)), None)


def _same_period(ledger: Ledger, turn: Turn, tracked: Tracked[Bill], notice: Billing) -> bool:
    """Next month's bill for the same sum is a new bill."""
    bill = tracked.record
    if None not in (notice.amount, bill.amount) and notice.amount != bill.amount:
        return False
    if notice.due and not bill.due_inferred:
        return abs(ledger.day(notice.due.start) - ledger.day(bill.due)) < _BILLING_CYCLE
    return turn.at - tracked.trail[0].at < _BILLING_CYCLE


def take_bill(ledger: Ledger, turn: Turn, found: Found, due: When) -> None:
    notice = turn.reading.billing
    assert notice
    warning = "; ".join(warnings_for(ledger, turn, notice))
    earlier = _meant(ledger, turn, notice)
    if earlier and earlier.record.status in ("open", "autopay"):
        _remind(ledger, turn, earlier, found, warning)
    elif earlier and not _is_owed_again(turn, earlier, notice):
        ledger.join(turn, earlier, found.anchor)
        ledger.change(turn, earlier, "sent again, after it was settled", notice.sentence)
    elif turn.opens and not (turn.archived and ledger.day(turn.first_import) - ledger.day(due) >= OLDEST_OVERDUE):
        tracked = _open(ledger, turn, notice, found.anchor, due, "billed")
        tracked.set(warning=warning, note=_note(notice, earlier))


def _note(notice: Billing, settled: Tracked[Bill] | None) -> str:
    if settled:
        return f"chased again, though it was {settled.record.status} on {full_words(settled.trail[-1].at.date())}"
    return {"failed": "a payment failed", "reminder": "a reminder"}.get(notice.kind, notice.unread)


def _is_owed_again(turn: Turn, settled: Tracked[Bill], notice: Billing) -> bool:
    late = turn.at - settled.trail[-1].at > _CROSSED_IN_THE_POST
    return notice.kind == "failed" or (notice.kind == "reminder" and late and settled.record.status == "paid")


def _open(ledger: Ledger, turn: Turn, notice: Billing, anchor: int, due: When, what: str) -> Tracked[Bill]:
    bill = Bill("", notice.payee, due, notice.number, notice.amount, notice.currency, due_inferred=notice.due is None)
    sender = turn.reading.original_sender
    return ledger.open(turn, Tracked(bill, [anchor], who=sender, quote=notice.sentence, invoice=notice), what)


def _remind(ledger: Ledger, turn: Turn, tracked: Tracked[Bill], found: Found, warning: str) -> None:
    notice, bill = turn.reading.billing, tracked.record
    assert notice
    ledger.join(turn, tracked, found.anchor)
    if warning:
        # A doubtful message may not change what is owed.
        ledger.change(
            turn, tracked, "a doubtful notice", notice.sentence, warning=f"a later notice is doubtful: {warning}"
        )
        return
    values: dict[str, Any] = {"number": bill.number or notice.number}
    if notice.amount is not None:
        values |= {"amount": notice.amount, "currency": notice.currency}
    if notice.due:
        values |= {"due": notice.due.start, "due_inferred": False}
    if notice.kind != "bill":
        values |= {"status": "open", "note": "a payment failed" if notice.kind == "failed" else "reminder received"}
        tracked.invoice = notice
    ledger.change(
        turn, tracked, "a payment failed" if notice.kind == "failed" else "reminded", notice.sentence, **values
    )


def hear_other(ledger: Ledger, turn: Turn) -> None:
    """Notices that open no debt: receipts, autopay and credits."""
    notice = turn.reading.billing
    if not notice or notice.kind not in ("receipt", "autopay", "refund") or turn.message.failed_dmarc:
        return
    tracked = _meant(ledger, turn, notice)
    if notice.kind == "autopay":
        _autopay(ledger, turn, notice, tracked)
    elif tracked and tracked.record.status in ("open", "autopay"):
        is_for_it = notice.kind == "receipt" or same_number(notice.number, tracked.record.number)
        if is_for_it:
            _reduce(ledger, turn, tracked, notice)


def _reduce(ledger: Ledger, turn: Turn, tracked: Tracked[Bill], notice: Billing) -> None:
    bill, verb = tracked.record, "paid" if notice.kind == "receipt" else "credited"
    if bill.amount and notice.amount and notice.currency == bill.currency and notice.amount < bill.amount:
        note = f"{money(notice.amount, notice.currency)} already {verb}"
        ledger.change(turn, tracked, f"{verb} in part", notice.sentence, amount=bill.amount - notice.amount, note=note)
    elif notice.kind == "receipt" or notice.amount:
        ledger.change(turn, tracked, verb, notice.sentence, status="paid" if verb == "paid" else "dismissed")


def _autopay(ledger: Ledger, turn: Turn, notice: Billing, tracked: Tracked[Bill] | None) -> None:
    anchor, what = anchor_of(turn.reading, "bill", notice.number or turn.reading.topic), "will be paid automatically"
    due = notice.due.start if notice.due else ledger.day(turn.at)
    if tracked:
        ledger.join(turn, tracked, anchor)
        if tracked.record.status == "open":
            ledger.change(turn, tracked, what, notice.sentence, status="autopay")
    elif ledger.may_open(turn, due) and (notice.due or notice.amount):
        _open(ledger, turn, notice, anchor, due, what).set(status="autopay")


def hear_user(ledger: Ledger, turn: Turn) -> None:
    if said := turn.own.cue("paid"):
        for tracked in ledger.in_thread(turn, Bill):
            if tracked.record.status == "open":
                ledger.change(turn, tracked, "you said that it is paid", said.sentence, status="paid")
