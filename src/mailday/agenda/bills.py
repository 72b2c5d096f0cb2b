"""The life of a bill: sent, chased, paid in part or whole, or taken automatically."""

from datetime import timedelta
from typing import Any

from msgspec.structs import replace

from mailday.agenda.fraud import warnings_for
from mailday.agenda.index import invoice_keys
from mailday.agenda.ledger import Ledger, Turn
from mailday.agenda.payees import payee_keys, same_number, same_payee
from mailday.agenda.tracked import Tracked
from mailday.core.phrasing import money
from mailday.core.records import Bill, When
from mailday.core.times import full_words
from mailday.mail.addresses import organisation
from mailday.planner.extract import Found, anchor_of
from mailday.text.facts import Billing

_OLDEST_OVERDUE = timedelta(days=30)
_UNSETTLED = ("open", "autopay")
_CROSSED_IN_THE_POST = timedelta(days=7)
_BILLING_CYCLE = timedelta(days=20)


def _same_house(sender: str, tracked: Tracked[Bill]) -> bool:
    return (organisation(sender) or sender) == (organisation(tracked.who.email) or tracked.who.email)


def _of_payee(ledger: Ledger, turn: Turn, notice: Billing) -> list[Tracked[Bill]]:
    sender = turn.reading.original_sender.email

    def matches(tracked: Tracked[Bill]) -> bool:
        if tracked.thread == turn.thread or same_payee(
            tracked.invoice.payee if tracked.invoice else tracked.record.payee, notice.payee
        ):
            return True
        # One payment service writes for many payees, so a shared domain alone is not enough.
        same_sum = notice.amount is not None and notice.amount == tracked.record.amount
        same_invoice = same_number(notice.number, tracked.record.number)
        return (_same_house(sender, tracked) and (same_sum or same_invoice)) or (same_sum and same_invoice)

    keys = [turn.thread, *payee_keys(notice.payee), *invoice_keys(sender, notice.number, notice.amount)]
    return list(filter(matches, ledger.find(Bill, keys)))


def _is_listed(turn: Turn) -> bool:
    """Whether the mail lists several invoices, each with a sum of its own."""
    return bool(turn.reading.billing and turn.reading.billing.others)


def _meant(ledger: Ledger, turn: Turn, notice: Billing) -> Tracked[Bill] | None:
    """The earlier bill that a notice speaks of."""
    bills = _of_payee(ledger, turn, notice)
    is_listed = _is_listed(turn)
    if is_listed:
        bills = [tracked for tracked in bills if turn.mail.key not in tracked.messages]
    if numbered := [tracked for tracked in bills if same_number(tracked.record.number, notice.number)]:
        return numbered[-1]
    joint = [t for t in bills if t.invoice and any(same_number(one, notice.number) for one in t.invoice.covers)]
    if joint or (is_listed and notice.kind != "autopay"):
        # One row of a list is not for a bill without a number, unless their sums agree.
        alike = (t for t in bills if not t.record.number and t.record.amount == notice.amount)
        return joint[-1] if joint else next((t for t in alike if t.record.status == "open"), None)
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


def _covered(ledger: Ledger, turn: Turn, notice: Billing) -> list[Tracked[Bill]]:
    """The known bills among those that a notice names under one sum."""
    bills = _of_payee(ledger, turn, notice) if notice.covers else []
    return [tracked for tracked in bills if any(same_number(tracked.record.number, one) for one in notice.covers)]


def _share(notice: Billing, tracked: Tracked[Bill]) -> Billing:
    return replace(notice, number=tracked.record.number, amount=None, covers=())


def _rest(notice: Billing, covered: list[Tracked[Bill]]) -> Billing | None:
    """What a notice asks for beyond the known bills."""
    new = tuple(one for one in notice.covers if not any(same_number(t.record.number, one) for t in covered))
    known = [tracked.record.amount for tracked in covered]
    left = notice.amount - sum(filter(None, known)) if notice.amount and all(known) else 0
    rest = replace(notice, amount=left if left > 0 else None, covers=new)
    if len(new) == 1:
        return replace(rest, number=new[0], covers=())
    return rest if new else None


def take_bill(ledger: Ledger, turn: Turn, found: Found, due: When) -> None:
    notice = found.billing
    assert notice
    warning = "; ".join(warnings_for(ledger, turn, notice))
    covered = _covered(ledger, turn, notice)
    for tracked in covered:
        if tracked.record.status in _UNSETTLED:
            anchor = anchor_of(turn.reading, "share", tracked.record.number)
            _remind(ledger, turn, tracked, _share(notice, tracked), anchor, warning)
    if covered:
        if not (rest := _rest(notice, covered)):
            return
        notice = rest
    earlier = _meant(ledger, turn, notice)
    if earlier and earlier.record.status in _UNSETTLED:
        _remind(ledger, turn, earlier, notice, found.anchor, warning)
    elif earlier and not _is_owed_again(turn, earlier, notice):
        ledger.join(turn, earlier, found.anchor)
        ledger.change(turn, earlier, "sent again, after it was settled", notice.sentence)
    elif turn.opens and not (turn.archived and ledger.day(turn.first_import) - ledger.day(due) >= _OLDEST_OVERDUE):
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


def _remind(ledger: Ledger, turn: Turn, tracked: Tracked[Bill], notice: Billing, anchor: int, warning: str) -> None:
    bill = tracked.record
    ledger.join(turn, tracked, anchor)
    if warning:
        # A doubtful message may not change what is owed.
        ledger.change(
            turn, tracked, "a doubtful notice", notice.sentence, warning=f"a later notice is doubtful: {warning}"
        )
        return
    # Word of one invoice alone says nothing of the sum for several.
    is_part = bool(notice.number and tracked.invoice and tracked.invoice.covers) and not _is_listed(turn)
    values: dict[str, Any] = {} if is_part else {"number": bill.number or notice.number}
    if notice.amount is not None and not is_part:
        values |= {"amount": notice.amount, "currency": notice.currency}
    if notice.due:
        values |= {"due": notice.due.start, "due_inferred": False}
    if notice.kind != "bill":
        values |= {"status": "open", "note": "a payment failed" if notice.kind == "failed" else "reminder received"}
    if not is_part and (notice.kind != "bill" or (tracked.invoice and tracked.invoice.covers)):
        tracked.invoice = notice
    ledger.change(
        turn, tracked, "a payment failed" if notice.kind == "failed" else "reminded", notice.sentence, **values
    )


def hear_other(ledger: Ledger, turn: Turn) -> None:
    """Notices that open no debt: withdrawals, receipts, autopay and credits."""
    _hear_voided(ledger, turn)
    billing = turn.reading.billing
    for notice in billing.each if billing and not turn.message.failed_dmarc else ():
        if notice.kind not in ("receipt", "autopay", "refund"):
            continue
        if covered := _covered(ledger, turn, notice):
            _settle_together(ledger, turn, notice, covered)
        else:
            _settle(ledger, turn, notice, _meant(ledger, turn, notice))


def _hear_voided(ledger: Ledger, turn: Turn) -> None:
    """Only those who sent an invoice can withdraw it."""
    sender = turn.message.author.email
    for voided in () if turn.message.failed_dmarc else turn.reading.voided:
        for tracked in ledger.find(Bill, invoice_keys(sender, voided.number, None)):
            bill = tracked.record
            if bill.status in _UNSETTLED and same_number(bill.number, voided.number) and _same_house(sender, tracked):
                ledger.change(turn, tracked, "withdrawn by its sender", voided.sentence, status="dismissed")


def _settle_together(ledger: Ledger, turn: Turn, notice: Billing, covered: list[Tracked[Bill]]) -> None:
    """A payment that falls short goes to the oldest bill first."""
    left = notice.amount
    for tracked in covered:
        share, bill = _share(notice, tracked), tracked.record
        if left is not None and bill.amount and bill.status in _UNSETTLED and bill.currency == notice.currency:
            if left <= 0:
                return
            share, left = replace(share, amount=min(left, bill.amount)), left - bill.amount
        _settle(ledger, turn, share, tracked)


def _settle(ledger: Ledger, turn: Turn, notice: Billing, tracked: Tracked[Bill] | None) -> None:
    if notice.kind == "autopay":
        _autopay(ledger, turn, notice, tracked)
    elif tracked and tracked.record.status in _UNSETTLED:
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
    anchor, what = anchor_of(turn.reading, "bill", notice.key or turn.reading.topic), "will be paid automatically"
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
