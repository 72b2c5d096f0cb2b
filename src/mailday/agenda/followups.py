"""What the user waits for: opened by their own asks and invoices, closed by an answer or a payment."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from mailday.agenda.index import invoice_keys
from mailday.agenda.ledger import BARE_REPLY, SAME_MATTER, Ledger, Turn, likeness
from mailday.agenda.payees import same_number
from mailday.agenda.threads import quotes
from mailday.agenda.tracked import PENDING, Tracked
from mailday.core.phrasing import money, shorten
from mailday.core.records import Contact, Task, When
from mailday.core.times import full_words, span
from mailday.mail.addresses import organisation
from mailday.planner.extract import anchor_of
from mailday.reader.bills import claims_money
from mailday.reader.intents.awaiting import awaited, is_awaited
from mailday.text.cues import cue_names, key_words, words
from mailday.text.facts import Billing, Intent
from mailday.text.names import first_name, full_name
from mailday.triage.asks import OWED

_ANNOUNCEMENT = 8  # recipients: beyond this the user informs, and waits for nobody in particular
_TELLING_WORDS = 4
_SHARED_WORDS = 3
_BOUNCE_DELAY = timedelta(days=7)


def hear_user(ledger: Ledger, turn: Turn, *, settled: bool) -> None:
    """`settled`: this mail agreed to a meeting, so its talk of times asks nothing."""
    reading, waiting = turn.reading, ledger.pending(turn, waiting=True)
    others = ledger.me.others(turn.message.to) or ledger.me.others(reading.recipients)
    if not others or reading.entries or turn.message.origin not in ("person", "list"):
        return
    _withdraw_invoices(ledger, turn)
    # Telling a colleague to pay someone is an ask, not an invoice.
    is_in_house = all(map(ledger.me.is_colleague, others)) and not (reading.billing and reading.billing.number)
    if reading.billing and _is_invoice(turn, reading.billing) and not turn.message.forward and not is_in_house:
        for billing in reading.billing.each:
            if billing.kind in OWED:
                _await_payment(ledger, turn, others, billing)
        return
    kinds = ("ask", "question", "delegate") if settled else ("ask", "question", "delegate", "proposal")
    asks = [intent for intent in turn.own.of_kind(*kinds) if _is_awaited(intent) and not turn.own.cue("no_reply")]
    ask = max(asks, key=_weight, default=None)
    withdrawn = None if ask else turn.own.cue("withdraw", "cancel")
    for tracked in waiting:
        if withdrawn and tracked.role == "followup":
            ledger.change(turn, tracked, "you withdrew it", withdrawn.sentence, status="dropped")
        elif turn.reaches(tracked.people) or ask:
            _nudge(ledger, turn, tracked, ask)
    if not ask or waiting or len(others) > _ANNOUNCEMENT:
        return
    if earlier := _asked_before(ledger, turn, others[0], ask):
        _nudge(ledger, turn, earlier, ask)
    elif ledger.may_open(turn, _due(ask)):
        _await_answer(ledger, turn, others, ask)


def _withdraw_invoices(ledger: Ledger, turn: Turn) -> None:
    for voided in turn.reading.voided:
        for tracked in ledger.find(Task, invoice_keys(turn.message.author.email, voided.number, None)):
            is_meant = tracked.invoice and same_number(tracked.invoice.number, voided.number)
            if is_meant and tracked.record.status in PENDING and turn.reaches(tracked.people):
                ledger.change(turn, tracked, "you withdrew the invoice", voided.sentence, status="dropped")


def _is_invoice(turn: Turn, billing: Billing) -> bool:
    """A loan's payoff figure, or an order to wire money to a third party, bills nobody."""
    message = turn.message
    if billing.kind not in OWED:
        return False
    names = (file.name for file in message.attachments)
    is_formal = billing.number or billing.covers or billing.terms_days is not None
    return bool(is_formal) or claims_money("\n".join([message.subject, *names, message.text]))


def _asked_before(ledger: Ledger, turn: Turn, who: Contact, ask: Intent) -> Tracked[Task] | None:
    """A nudge is often a fresh mail. It repeats the ask, or chases its matter."""
    for tracked in ledger.pending_with(turn, who.email, waiting=True):
        repeats = len(key_words(ask.sentence)) > 1 and key_words(ask.sentence) == key_words(tracked.quote)
        chases = turn.own.cue("chase", "subject chase") and likeness(tracked, turn.message.text) >= SAME_MATTER
        # With no subject there is no thread, so only the words show that a mail goes on with an earlier one.
        shared = key_words(ask.sentence) & key_words(tracked.quote)
        goes_on = not (turn.reading.topic or tracked.topic) and len(shared) >= _SHARED_WORDS
        if tracked.role == "followup" and (repeats or chases or goes_on):
            return tracked
    return None


def _is_awaited(ask: Intent) -> bool:
    return ask.firm and "one_way" not in cue_names(ask.sentence) and is_awaited(ask)


def _weight(ask: Intent) -> tuple[bool, int]:
    """One ask stands for its mail: the first with a deadline, else the first that says what it is about."""
    return _due(ask) is not None, min(len(key_words(ask.sentence)), _TELLING_WORDS)


def _due(ask: Intent) -> When | None:
    if not ask.dates or ask.kind == "proposal":
        return None
    date = ask.dates[0]
    if date.role != "deadline" and date.text not in ask.sentence:
        return None  # a date nearby, which the user did not ask for
    if date.exact:
        return date.start
    last = date.end or date.start
    return last.date() if isinstance(last, datetime) else last


def _asked_on(ledger: Ledger, turn: Turn, verb: str) -> str:
    subject = f", “{shorten(turn.reading.topic, 50)}”" if turn.reading.topic else ""
    return f"{verb} {full_words(ledger.day(turn.at))}{subject}"


def _asked_person(ledger: Ledger, turn: Turn, others: tuple[Contact, ...], ask: Intent) -> Contact:
    named = {name.lower() for name in ask.addressees}
    if who := next((contact for contact in others if first_name(contact).lower() in named), None):
        return who
    # The greeting knows a name that the bare address does not.
    is_nameless = not others[0].name or "@" in others[0].name
    if is_nameless and named:
        return Contact(ask.addressees[0], others[0].email)
    earlier = (t.who for t in ledger.pending_with(turn, others[0].email, waiting=True) if is_nameless and t.who.name)
    return next((who for who in earlier if who.email == others[0].email), others[0])


def _await_answer(ledger: Ledger, turn: Turn, others: tuple[Contact, ...], ask: Intent) -> None:
    who = _asked_person(ledger, turn, others, ask)
    matter = ask.matter or turn.reading.topic or shorten(ask.sentence, 50)
    what = awaited(ask, first_name(turn.message.author), turn.message.text, turn.reading.topic)
    title = f"Waiting for {first_name(who)}{what}"
    task = Task("", title, due=_due(ask), wait_for=who.email or who.name)
    tracked = Tracked(
        task,
        [anchor_of(turn.reading, ask.sentence)],
        "followup",
        who=who,
        people=tuple(contact.email for contact in others),
        quote=ask.sentence,
        matter=matter,
        wants_work=ask.kind in ("ask", "delegate"),
        in_reply_to=turn.reply_chain,
    )
    tracked.set(note=_asked_on(ledger, turn, "asked"))
    if ask.kind == "proposal" and ask.dates:
        # An answer is of use until an exact time begins, or until a vague one is over.
        spans = [(date.exact, *span(date.start, date.end, ledger.zone)) for date in ask.dates]
        tracked.ends = max(start if exact else end for exact, start, end in spans)
    ledger.open(turn, tracked, "you asked")


def _nudge(ledger: Ledger, turn: Turn, tracked: Tracked[Task], ask: Intent | None) -> None:
    if ask:
        ledger.join(turn, tracked, anchor_of(turn.reading, ask.sentence))
    tracked.in_reply_to = turn.reply_chain
    due = (_due(ask) if ask else None) or tracked.record.due
    note = _asked_on(ledger, turn, "you last wrote")
    ledger.change(turn, tracked, "you wrote again", turn.message.text, heard=True, due=due, note=note)


def _await_payment(ledger: Ledger, turn: Turn, others: tuple[Contact, ...], billing: Billing) -> None:
    anchor, who = anchor_of(turn.reading, "bill", billing.key or turn.reading.topic), others[0]
    for tracked in ledger.pending_with(turn, who.email, waiting=True):
        numbered = billing.number and tracked.invoice and tracked.invoice.number
        if tracked.invoice and (_is_for(tracked, billing) if numbered else tracked.thread == turn.thread):
            ledger.join(turn, tracked, anchor)
            _nudge(ledger, turn, tracked, None)
            return
    terms = None if billing.terms_days is None else ledger.day(turn.at) + timedelta(days=billing.terms_days)
    due = billing.due.start if billing.due else terms
    if ledger.may_open(turn, due):
        matter = f"payment of invoice {billing.number}" if billing.number else "payment of your invoice"
        amount = [] if billing.amount is None else [money(billing.amount, billing.currency)]
        task = Task("", f"Waiting for {first_name(who)}: {matter}", due=due, wait_for=who.email)
        tracked = Tracked(task, [anchor], "invoice", who=who, quote=billing.sentence, invoice=billing)
        tracked.people, tracked.matter = tuple(c.email for c in others), matter.replace("your", "my")
        tracked.in_reply_to = turn.reply_chain
        tracked.set(note=", ".join([*amount, _asked_on(ledger, turn, "sent")]))
        ledger.open(turn, tracked, "you sent an invoice")


def _is_for(tracked: Tracked[Task], notice: Billing) -> bool:
    return tracked.invoice is not None and same_number(tracked.invoice.number, notice.number)


def hear_other(ledger: Ledger, turn: Turn) -> str:
    """Returns the title of the follow-up that this mail closed, if it closed one."""
    origin, waiting = turn.message.origin, ledger.pending(turn, waiting=True)
    if origin == "bounce":
        _flag_bounce(ledger, turn, waiting)
        return ""
    if settled := _hear_payments(ledger, turn):
        return settled
    if origin == "auto_reply":
        for tracked in waiting:
            ledger.change(turn, tracked, "an automatic reply", turn.message.text, note="only an automatic reply so far")
    if origin not in ("person", "list"):
        return ""
    closed = ""
    theirs = ledger.pending_with(turn, turn.message.author.email, waiting=True)
    waiting = waiting or [tracked for tracked in theirs if quotes(turn.reading, tracked.quote)]
    writer, day = full_name(turn.message.author), full_words(ledger.day(turn.at))
    for tracked in waiting:
        if held := _holding(turn, tracked):
            ledger.change(
                turn, tracked, "a holding answer", held, heard=True, note=f"{writer} on {day}: “{shorten(held, 70)}”"
            )
        else:
            ledger.change(turn, tracked, "answered", turn.message.text, status="done")
            closed = tracked.record.title
    heard = {tracked.record.id for tracked in waiting}
    for tracked in theirs:
        if tracked.record.id not in heard and tracked.role == "followup":
            note = f"possibly answered: {writer} wrote on {day}, “{shorten(turn.reading.topic, 40)}”"
            ledger.change(turn, tracked, "possibly answered in another thread", turn.reading.topic, note=note)
    return closed


def _holding(turn: Turn, tracked: Tracked[Task]) -> str:
    """The words with which a reply puts the user off, if it does."""
    if tracked.role == "invoice":
        return turn.message.text or "a reply"
    named = any(likeness(tracked, did.sentence) >= SAME_MATTER for did in turn.own.said("did"))
    if turn.delivers or named or turn.own.cue("refuse"):
        return ""
    if holding := turn.own.cue("holding"):
        return holding.sentence
    noted = turn.own.cue("noted") if len(words(turn.message.text)) <= BARE_REPLY else None
    unsent = noted or turn.own.cue("later")
    if unsent and tracked.wants_work and "sending" in cue_names(tracked.quote) and "://" not in turn.message.text:
        return unsent.sentence
    promises = turn.own.of_kind("promise") if tracked.wants_work else []
    about_it = (p for p in promises if p.matter == turn.reading.topic or key_words(p.title) & key_words(tracked.quote))
    return next((promise.sentence for promise in about_it), "")


def _flag_bounce(ledger: Ledger, turn: Turn, waiting: list[Tracked[Task]]) -> None:
    failed = turn.message.failed_recipient
    recent = ledger.pending_with(turn, failed, waiting=True)
    for tracked in waiting or [t for t in recent if t.heard and turn.at - t.heard <= _BOUNCE_DELAY]:
        note = f"your mail bounced: {failed or tracked.record.wait_for} did not get it"
        ledger.change(turn, tracked, "bounced", turn.message.subject, note=note, priority="high")


def _hear_payments(ledger: Ledger, turn: Turn) -> str:
    billing, title = turn.reading.billing, ""
    notices: list[Billing | None] = list(billing.each) if billing else [None]
    if billing and billing.covers:
        notices += [replace(billing, number=number, amount=None) for number in billing.covers]
    for notice in notices:
        if paid := _paid_invoice(ledger, turn, notice):
            ledger.change(turn, paid, "paid", notice.sentence if notice else "", status="done")
            title = paid.record.title
    return title


def _paid_invoice(ledger: Ledger, turn: Turn, notice: Billing | None) -> Tracked[Task] | None:
    author = turn.message.author
    if turn.message.failed_dmarc:
        return None
    if not (notice and notice.kind in ("remittance", "receipt")):
        says_paid = turn.own.cue("paid")
        return next((t for t in ledger.pending(turn, waiting=True) if t.invoice), None) if says_paid else None
    keys = ["invoice", turn.thread, *invoice_keys(author.email, notice.number, notice.amount)]
    unpaid = [t for t in ledger.find(Task, keys) if t.invoice and t.record.status in PENDING]
    for tracked in unpaid:
        assert tracked.invoice
        same_sum = notice.amount is not None and notice.amount == tracked.invoice.amount
        client = organisation(tracked.who.email)
        from_client = author.email in tracked.people or (bool(client) and client == organisation(author.email))
        if notice.amount and tracked.invoice.amount and notice.amount < tracked.invoice.amount * 9 / 10:
            continue  # a part payment; a little less is the processor's fee
        if notice.number and tracked.invoice.number:
            if _is_for(tracked, notice) and (notice.kind == "remittance" or from_client or same_sum):
                return tracked
        elif tracked.thread == turn.thread or (same_sum and (from_client or notice.kind == "remittance")):
            return tracked
    return None
