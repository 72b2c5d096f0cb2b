"""The life of a bill: sent, chased, paid in part or whole, or taken automatically."""

from datetime import timedelta
from typing import Any

from msgspec.structs import replace

from mailday.agenda.identity import Claim
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.bills.fraud import warnings_for
from mailday.agenda.ledger import Ledger
from mailday.agenda.payees import invoice_keys, payee_keys, same_number, same_payee
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.core.phrasing import money
from mailday.core.records import Bill, When
from mailday.core.times import full_words
from mailday.mail.addresses import firm_or_address
from mailday.planner.extract import Found
from mailday.reader.reading import anchor_of
from mailday.text.facts import Billing

_OLDEST_OVERDUE = timedelta(days=30)
_UNSETTLED = ("open", "autopay")
_CROSSED_IN_THE_POST = timedelta(days=7)
_BILLING_CYCLE = timedelta(days=20)


def _same_house(sender: str, tracked: TrackedBill) -> bool:
    return firm_or_address(sender) == firm_or_address(tracked.who.email)


def _of_payee(ledger: Ledger, mail: ThreadedMail, notice: Billing) -> list[TrackedBill]:
    sender = mail.reading.original_sender.email

    def matches(tracked: TrackedBill) -> bool:
        if tracked.thread == mail.thread or same_payee(
            tracked.invoice.payee if tracked.invoice else tracked.record.payee, notice.payee
        ):
            return True
        # One payment service writes for many payees, so a shared domain alone is not enough.
        same_sum = notice.amount is not None and notice.amount == tracked.record.amount
        same_invoice = same_number(notice.number, tracked.record.number)
        return (_same_house(sender, tracked) and (same_sum or same_invoice)) or (same_sum and same_invoice)

    keys = [mail.thread, *payee_keys(notice.payee), *invoice_keys(notice.number, notice.amount)]
    return list(filter(matches, ledger.find(TrackedBill, keys)))


def _is_listed(mail: ThreadedMail) -> bool:
    """Whether the mail lists several invoices, each with a sum of its own."""
    return bool(mail.reading.billing and mail.reading.billing.others)


def _meant(ledger: Ledger, mail: ThreadedMail, notice: Billing) -> TrackedBill | None:
    """The earlier bill that a notice speaks of."""
    bills = _of_payee(ledger, mail, notice)
    is_listed = _is_listed(mail)
    if is_listed:
        bills = [tracked for tracked in bills if mail.key != tracked.changed_by]
    if numbered := [tracked for tracked in bills if same_number(tracked.record.number, notice.number)]:
        return numbered[-1]
    joint = [t for t in bills if t.invoice and any(same_number(one, notice.number) for one in t.invoice.covers)]
    if joint or (is_listed and notice.kind != "autopay"):
        # One row of a list is not for a bill without a number, unless their sums agree.
        alike = (t for t in bills if not t.record.number and t.record.amount == notice.amount)
        return joint[-1] if joint else next((t for t in alike if t.record.status == "open"), None)
    bills = [tracked for tracked in bills if not (tracked.record.number and notice.number)]
    if notice.kind in ("bill", "autopay"):
        return next((tracked for tracked in reversed(bills) if _same_period(ledger, mail, tracked, notice)), None)
    unsettled = [tracked for tracked in bills if tracked.record.status == "open"]
    unsettled += [tracked for tracked in reversed(bills) if tracked.record.status == "autopay"]
    same_sum = [
        tracked for tracked in unsettled if notice.amount is not None and tracked.record.amount == notice.amount
    ]
    if same_sum:
        return same_sum[0]
    if notice.kind != "receipt":
        chased = (tracked for tracked in reversed(bills) if _same_period(ledger, mail, tracked, notice))
        return next(chased, None) or (unsettled[0] if len(unsettled) == 1 else None)
    # A receipt for another sum is for something else, unless it answers the bill or one of the two gives no sum.
    return next((t for t in unsettled if t.thread == mail.thread or None in (notice.amount, t.record.amount)), None)


def _same_period(ledger: Ledger, mail: ThreadedMail, tracked: TrackedBill, notice: Billing) -> bool:
    """Next month's bill for the same sum is a new bill."""
    bill = tracked.record
    if None not in (notice.amount, bill.amount) and notice.amount != bill.amount:
        return False
    if notice.due and not bill.due_inferred:
        return abs(ledger.day(notice.due.start) - ledger.day(bill.due)) < _BILLING_CYCLE
    return tracked.opened_at is not None and mail.at - tracked.opened_at < _BILLING_CYCLE


def _covered(ledger: Ledger, mail: ThreadedMail, notice: Billing) -> list[TrackedBill]:
    """The known bills among those that a notice names under one sum."""
    bills = _of_payee(ledger, mail, notice) if notice.covers else []
    return [tracked for tracked in bills if any(same_number(tracked.record.number, one) for one in notice.covers)]


def _share(notice: Billing, tracked: TrackedBill) -> Billing:
    return replace(notice, number=tracked.record.number, amount=None, covers=())


def _rest(notice: Billing, covered: list[TrackedBill]) -> Billing | None:
    """What a notice asks for beyond the known bills."""
    new = tuple(one for one in notice.covers if not any(same_number(t.record.number, one) for t in covered))
    known = [tracked.record.amount for tracked in covered]
    left = notice.amount - sum(filter(None, known)) if notice.amount and all(known) else 0
    rest = replace(notice, amount=left if left > 0 else None, covers=new)
    if len(new) == 1:
        return replace(rest, number=new[0], covers=())
    return rest if new else None


def take_bill(ledger: Ledger, mail: ThreadedMail, found: Found, due: When) -> None:
    notice = found.billing
    assert notice
    warning = "; ".join(warnings_for(ledger, mail, notice))
    covered = _covered(ledger, mail, notice)
    for tracked in covered:
        if tracked.record.status in _UNSETTLED:
            share, read_as = _share(notice, tracked), anchor_of(mail.reading, "share", tracked.record.number)
            _remind(ledger, mail, tracked, share, mail.claim_invoice(share, read_as), warning)
    if covered:
        if not (rest := _rest(notice, covered)):
            return
        notice = rest
    earlier, claim = _meant(ledger, mail, notice), mail.claim_invoice(notice, found.anchor)
    if earlier and earlier.record.status in _UNSETTLED:
        _remind(ledger, mail, earlier, notice, claim, warning)
    elif earlier and not _is_owed_again(mail, earlier, notice):
        ledger.join(mail, earlier, claim)
        ledger.change(mail, earlier, "sent again, after it was settled", notice.sentence)
    elif mail.opens and not (mail.archived and ledger.day(mail.first_import) - ledger.day(due) >= _OLDEST_OVERDUE):
        tracked = _open(ledger, mail, notice, claim, due, "billed")
        tracked.set(warning=warning, note=_note(notice, earlier))


def _note(notice: Billing, settled: TrackedBill | None) -> str:
    if settled and settled.changed_at:
        return f"chased again, though it was {settled.record.status} on {full_words(settled.changed_at.date())}"
    return {"failed": "a payment failed", "reminder": "a reminder"}.get(notice.kind, notice.unread)


def _is_owed_again(mail: ThreadedMail, settled: TrackedBill, notice: Billing) -> bool:
    late = settled.changed_at is not None and mail.at - settled.changed_at > _CROSSED_IN_THE_POST
    return notice.kind == "failed" or (notice.kind == "reminder" and late and settled.record.status == "paid")


def _open(ledger: Ledger, mail: ThreadedMail, notice: Billing, claim: Claim, due: When, what: str) -> TrackedBill:
    bill = Bill("", notice.payee, due, notice.number, notice.amount, notice.currency, due_inferred=notice.due is None)
    sender = mail.reading.original_sender
    return ledger.open(mail, TrackedBill(bill, who=sender, quote=notice.sentence, invoice=notice), claim, what)


def _remind(
    ledger: Ledger, mail: ThreadedMail, tracked: TrackedBill, notice: Billing, claim: Claim, warning: str
) -> None:
    bill = tracked.record
    ledger.join(mail, tracked, claim)
    if warning:
        # A doubtful message may not change what is owed.
        ledger.change(
            mail, tracked, "a doubtful notice", notice.sentence, warning=f"a later notice is doubtful: {warning}"
        )
        return
    # Word of one invoice alone says nothing of the sum for several.
    is_part = bool(notice.number and tracked.invoice and tracked.invoice.covers) and not _is_listed(mail)
    values: dict[str, Any] = {} if is_part else {"number": bill.number or notice.number}
    if notice.amount is not None and not is_part:
        values |= {"amount": notice.amount, "currency": notice.currency}
    if notice.due:
        values |= {"due": notice.due.start, "due_inferred": False}
    elif notice.kind != "bill" and notice.terms_days == 0 and bill.due_inferred:
        values |= {"due": min(ledger.day(bill.due), ledger.day(mail.at))}
    if notice.kind != "bill":
        values |= {"status": "open", "note": "a payment failed" if notice.kind == "failed" else "reminder received"}
    if not is_part and (notice.kind != "bill" or (tracked.invoice and tracked.invoice.covers)):
        tracked.invoice = notice
    ledger.change(
        mail, tracked, "a payment failed" if notice.kind == "failed" else "reminded", notice.sentence, **values
    )


def hear_other(ledger: Ledger, mail: ThreadedMail) -> None:
    """Notices that open no debt: withdrawals, receipts, autopay and credits."""
    _hear_voided(ledger, mail)
    _hear_paid_for_user(ledger, mail)
    billing = mail.reading.billing
    for notice in billing.each if billing and not mail.is_unproven else ():
        if notice.kind not in ("receipt", "autopay", "refund"):
            continue
        if covered := _covered(ledger, mail, notice):
            _settle_together(ledger, mail, notice, covered)
        else:
            _settle(ledger, mail, notice, _meant(ledger, mail, notice))


def _hear_paid_for_user(ledger: Ledger, mail: ThreadedMail) -> None:
    """By somebody to whom the user forwarded the bill."""
    if mail.is_from_person and (said := mail.own.cue("paid")):
        for tracked in ledger.in_thread(mail, TrackedBill):
            if tracked.record.status == "open" and mail.message.author.email in tracked.people:
                ledger.change(mail, tracked, f"{mail.writer} paid it", said.sentence, status="paid")


def _hear_voided(ledger: Ledger, mail: ThreadedMail) -> None:
    """Only those who sent an invoice can withdraw it."""
    sender = mail.message.author.email
    for voided in () if mail.is_unproven else mail.reading.voided:
        for tracked in ledger.find(TrackedBill, invoice_keys(voided.number, None)):
            bill = tracked.record
            if bill.status in _UNSETTLED and same_number(bill.number, voided.number) and _same_house(sender, tracked):
                ledger.change(mail, tracked, "withdrawn by its sender", voided.sentence, status="dismissed")


def _settle_together(ledger: Ledger, mail: ThreadedMail, notice: Billing, covered: list[TrackedBill]) -> None:
    """A payment that falls short goes to the oldest bill first."""
    left = notice.amount
    for tracked in covered:
        share, bill = _share(notice, tracked), tracked.record
        if left is not None and bill.amount and bill.status in _UNSETTLED and bill.currency == notice.currency:
            if left <= 0:
                return
            share, left = replace(share, amount=min(left, bill.amount)), left - bill.amount
        _settle(ledger, mail, share, tracked)


def _settle(ledger: Ledger, mail: ThreadedMail, notice: Billing, tracked: TrackedBill | None) -> None:
    if notice.kind == "autopay":
        _autopay(ledger, mail, notice, tracked)
    elif tracked and tracked.record.status in _UNSETTLED:
        is_for_it = notice.kind == "receipt" or same_number(notice.number, tracked.record.number)
        if is_for_it:
            _reduce(ledger, mail, tracked, notice)


def _reduce(ledger: Ledger, mail: ThreadedMail, tracked: TrackedBill, notice: Billing) -> None:
    bill, verb = tracked.record, "paid" if notice.kind == "receipt" else "credited"
    if bill.amount and notice.amount and notice.currency == bill.currency and notice.amount < bill.amount:
        note = f"{money(notice.amount, notice.currency)} already {verb}"
        ledger.change(mail, tracked, f"{verb} in part", notice.sentence, amount=bill.amount - notice.amount, note=note)
    elif notice.kind == "receipt" or notice.amount:
        ledger.change(mail, tracked, verb, notice.sentence, status="paid" if verb == "paid" else "dismissed")


def _autopay(ledger: Ledger, mail: ThreadedMail, notice: Billing, tracked: TrackedBill | None) -> None:
    claim, what = mail.claim_invoice(notice), "will be paid automatically"
    due = notice.due.start if notice.due else ledger.day(mail.at)
    if tracked:
        ledger.join(mail, tracked, claim)
        if tracked.record.status == "open":
            ledger.change(mail, tracked, what, notice.sentence, status="autopay")
    elif ledger.may_open(mail, due) and (notice.due or notice.amount):
        _open(ledger, mail, notice, claim, due, what).set(status="autopay")


def hear_user(ledger: Ledger, mail: ThreadedMail) -> None:
    notice = mail.reading.billing
    if mail.message.forward and notice and (passed := _meant(ledger, mail, notice)):
        passed.people += tuple(one.email for one in mail.me.others(mail.reading.recipients))
        ledger.join(mail, passed, mail.claim_invoice(notice))
        ledger.change(mail, passed, "you forwarded it", mail.message.text)
    if said := mail.own.cue("paid"):
        for tracked in ledger.in_thread(mail, TrackedBill):
            if tracked.record.status == "open":
                ledger.change(mail, tracked, "you said that it is paid", said.sentence, status="paid")
