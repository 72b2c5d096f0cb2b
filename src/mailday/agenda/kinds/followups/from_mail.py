"""What the user waits for: opened by their own asks and invoices, closed by an answer or a payment."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from mailday.agenda.kinds.events.meetings import has_settled
from mailday.agenda.kinds.followups import TrackedFollowup
from mailday.agenda.kinds.tasks.bearing.signals import backdrop_of
from mailday.agenda.kinds.tasks.bearing.verdicts import leaves_open
from mailday.agenda.kinds.tasks.matching import BARE_REPLY, SAME_MATTER, likeness
from mailday.agenda.kinds.tasks.opening import lapses_at
from mailday.agenda.ledger import Ledger
from mailday.agenda.payees import invoice_keys, same_number
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.threads import quotes
from mailday.agenda.tracked import PENDING
from mailday.core.phrasing import money, shorten
from mailday.core.records import Contact, Task, When
from mailday.core.times import full_words, span
from mailday.mail.addresses import organisation
from mailday.mail.attribution import quotes_from
from mailday.reader import titles
from mailday.reader.bills import claims_money
from mailday.text.cues import cue_names, key_words, words
from mailday.text.facts import MEANT, Billing, Intent, Mention
from mailday.text.names import first_name, full_name
from mailday.triage.asks import OWED

_ANNOUNCEMENT = 8  # recipients: beyond this the user informs, and waits for nobody in particular
_WORTH_CHASING = 0.6
_ANSWERS = 0.5
_THANKED = 0.5
_SHARED_WORDS = 3
_TICKET_DIGITS = 4
_AUTOMATIC_DELAY = timedelta(minutes=30)
_BOUNCE_DELAY = timedelta(days=7)


def _awaited(ledger: Ledger, mail: ThreadedMail, address: str | None = None) -> list[TrackedFollowup]:
    """The open follow-ups of the mail's thread or, given an address, those with that person."""
    found = ledger.find(TrackedFollowup, [mail.thread if address is None else ("person", address)])
    return [tracked for tracked in found if tracked.is_pending(mail.at)]


def hear_user(ledger: Ledger, mail: ThreadedMail) -> None:
    reading = mail.reading
    others = mail.me.others(mail.message.to) or mail.me.others(reading.recipients)
    if not others or reading.entries or mail.message.origin not in ("person", "list"):
        return
    _withdraw_invoices(ledger, mail)
    _answered_unseen(ledger, mail, others[0])
    _forwards_answer(ledger, mail)
    # With no subject, a thread is only a guess, and must not join what is asked of different people.
    waiting = [tracked for tracked in _awaited(ledger, mail) if reading.topic or mail.reaches(tracked.people)]
    # Telling a colleague to pay someone is an ask, not an invoice.
    is_in_house = all(map(mail.me.is_colleague, others)) and not (reading.billing and reading.billing.number)
    if reading.billing and _is_invoice(mail, reading.billing) and not mail.message.forward and not is_in_house:
        for billing in reading.billing.each:
            if billing.kind in OWED:
                _await_payment(ledger, mail, others, billing)
        return
    # A mail that agrees to a meeting asks nothing by its talk of times.
    kinds = (
        ("ask", "question", "delegate") if has_settled(ledger, mail) else ("ask", "question", "delegate", "proposal")
    )
    asks = [intent for intent in mail.own.of_kind(*kinds) if _is_worth_chasing(intent) and not mail.own.cue("no_reply")]
    ask = max(asks, key=_weight, default=None)
    withdrawn = None if ask else mail.own.cue("withdraw", "cancel")
    for tracked in waiting:
        if withdrawn and tracked.role == "followup":
            ledger.change(mail, tracked, "you withdrew it", withdrawn.sentence, status="dropped")
        elif mail.reaches(tracked.people) or ask:
            _nudge(ledger, mail, tracked, ask)
    if not ask or waiting or len(others) > _ANNOUNCEMENT:
        return
    if earlier := _asked_before(ledger, mail, others[0], ask):
        _nudge(ledger, mail, earlier, ask)
    elif ledger.may_open(mail, _due(ask)):
        _await_answer(ledger, mail, others, ask)


def _is_worth_chasing(ask: Intent) -> bool:
    """Instructions and advice read much like asks, and a question does not."""
    return ask.to_writer >= (MEANT if ask.kind == "question" else _WORTH_CHASING)


def _answered_unseen(ledger: Ledger, mail: ThreadedMail, who: Contact) -> None:
    """Their answer may be gone, or in another thread. The user's reply to it, or thanks for it, shows that it came."""
    is_reply = quotes_from(mail.message, who) and not mail.own.cue("chase")
    for tracked in (
        one for one in _awaited(ledger, mail, who.email) if one.role == "followup" and not leaves_open(ledger, one)
    ):
        text = f"{mail.reading.topic} {mail.message.text}"
        is_meant = tracked.thread == mail.thread or likeness(tracked, text) >= SAME_MATTER
        if is_reply and is_meant and not tracked.put_off and tracked.stands_on != mail.stands_on:
            ledger.change(mail, tracked, "you replied to their answer", mail.message.text, status="done")
        elif thanks := [one for one in mail.own.said("thanks") if likeness(tracked, one.sentence) >= _THANKED]:
            ledger.change(mail, tracked, "you thanked them for it", thanks[0].sentence, status="done")


def _forwards_answer(ledger: Ledger, mail: ThreadedMail) -> None:
    if (forward := mail.message.forward) and forward.date:
        for tracked in (one for one in _awaited(ledger, mail) if not one.put_off and not leaves_open(ledger, one)):
            is_theirs = key_words(full_name(forward.sender)) & key_words(full_name(tracked.who))
            if tracked.role == "followup" and is_theirs and tracked.opened_at and forward.date > tracked.opened_at:
                ledger.change(mail, tracked, "you forwarded their answer", forward.text, status="done")


def _withdraw_invoices(ledger: Ledger, mail: ThreadedMail) -> None:
    for voided in mail.reading.voided:
        for tracked in ledger.find(TrackedFollowup, invoice_keys(voided.number, None)):
            is_meant = tracked.invoice and same_number(tracked.invoice.number, voided.number)
            if is_meant and tracked.record.status in PENDING and mail.reaches(tracked.people):
                ledger.change(mail, tracked, "you withdrew the invoice", voided.sentence, status="dropped")


def _is_invoice(mail: ThreadedMail, billing: Billing) -> bool:
    """A loan's payoff figure, or an order to wire money to a third party, bills nobody."""
    message = mail.message
    if billing.kind not in OWED:
        return False
    names = (file.name for file in message.attachments)
    is_formal = billing.number or billing.covers or billing.terms_days is not None
    return bool(is_formal) or claims_money("\n".join([message.subject, *names, message.text]))


def _asked_before(ledger: Ledger, mail: ThreadedMail, who: Contact, ask: Intent) -> TrackedFollowup | None:
    """A nudge is often a fresh mail. It repeats the ask, or chases its matter."""
    for tracked in _awaited(ledger, mail, who.email):
        repeats = len(key_words(ask.sentence)) > 1 and key_words(ask.sentence) == key_words(tracked.quote)
        chases = mail.own.cue("chase", "subject chase") and likeness(tracked, mail.message.text) >= SAME_MATTER
        # With no subject there is no thread, so only the words show that a mail goes on with an earlier one.
        shared = key_words(ask.sentence) & key_words(tracked.quote)
        goes_on = not (mail.reading.topic or tracked.topic) and len(shared) >= _SHARED_WORDS
        is_handed = (
            tracked.handed_over and likeness(tracked, f"{mail.reading.topic} {mail.message.text}") >= SAME_MATTER
        )
        if tracked.role == "followup" and (repeats or chases or goes_on or is_handed):
            return tracked
    return None


def _weight(ask: Intent) -> tuple[bool, float]:
    """One ask stands for its mail: one with a deadline, else the surest."""
    return _due(ask) is not None, ask.to_writer


def _due(ask: Intent) -> When | None:
    return _last_of(ask.dates[0]) if ask.dates and ask.kind != "proposal" else None


def _last_of(date: Mention) -> When:
    if date.exact:
        return date.start
    last = date.end or date.start
    return last.date() if isinstance(last, datetime) else last


def _asked_on(ledger: Ledger, mail: ThreadedMail, verb: str) -> str:
    subject = f", “{shorten(mail.reading.topic, 50)}”" if mail.reading.topic else ""
    return f"{verb} {full_words(ledger.day(mail.at))}{subject}"


def _asked_person(ledger: Ledger, mail: ThreadedMail, others: tuple[Contact, ...], ask: Intent) -> Contact:
    named = {name.lower() for name in ask.addressees}
    if who := next((contact for contact in others if first_name(contact).lower() in named), None):
        return who
    # The greeting knows a name that the bare address does not.
    is_nameless = not others[0].name or "@" in others[0].name
    if is_nameless and named:
        return Contact(ask.addressees[0], others[0].email)
    earlier = (t.who for t in _awaited(ledger, mail, others[0].email) if is_nameless and t.who.name)
    return next((who for who in earlier if who.email == others[0].email), others[0])


def _await_answer(ledger: Ledger, mail: ThreadedMail, others: tuple[Contact, ...], ask: Intent) -> None:
    who = _asked_person(ledger, mail, others, ask)
    matter = ask.matter or mail.reading.topic or shorten(ask.sentence, 50)
    title = titles.duty("waiting", first_name(who), ask.matter, ask.language, ask.topic)
    task = Task("", title, due=_due(ask), wait_for=who.email or who.name)
    tracked = TrackedFollowup(
        task,
        role="followup",
        who=who,
        people=tuple(contact.email for contact in others),
        quote=ask.sentence,
        matter=matter,
        wants_work=ask.kind in ("ask", "delegate"),
        in_reply_to=mail.reply_chain,
        stands_on=mail.stands_on,
        backdrop=backdrop_of(mail),
    )
    tracked.set(note=_asked_on(ledger, mail, "asked"))
    tracked.ends = lapses_at(ledger, mail, ask)
    if ask.kind == "proposal" and ask.dates:
        # An answer is of use until an exact time begins, or until a vague one is over.
        spans = [(date.exact, *span(date.start, date.end, ledger.zone)) for date in ask.dates]
        tracked.ends = max(start if exact else end for exact, start, end in spans)
    ledger.open(mail, tracked, mail.claim(ask.sentence), "you asked")


def _nudge(ledger: Ledger, mail: ThreadedMail, tracked: TrackedFollowup, ask: Intent | None) -> None:
    if ask:
        ledger.join(mail, tracked, mail.claim(ask.sentence))
    tracked.in_reply_to, tracked.stuck = mail.reply_chain, ""
    due = (_due(ask) if ask else None) or tracked.record.due
    note = _asked_on(ledger, mail, "you last wrote")
    ledger.change(mail, tracked, "you wrote again", mail.message.text, heard=True, due=due, note=note)


def _await_payment(ledger: Ledger, mail: ThreadedMail, others: tuple[Contact, ...], billing: Billing) -> None:
    claim, who = mail.claim_invoice(billing), others[0]
    for tracked in _awaited(ledger, mail, who.email):
        numbered = billing.number and tracked.invoice and tracked.invoice.number
        if tracked.invoice and (_is_for(tracked, billing) if numbered else tracked.thread == mail.thread):
            ledger.join(mail, tracked, claim)
            _nudge(ledger, mail, tracked, None)
            return
    terms = None if billing.terms_days is None else ledger.day(mail.at) + timedelta(days=billing.terms_days)
    due = billing.due.start if billing.due else terms
    if ledger.may_open(mail, due):
        matter = f"payment of invoice {billing.number}" if billing.number else "payment of your invoice"
        amount = [] if billing.amount is None else [money(billing.amount, billing.currency)]
        task = Task("", f"Waiting for {first_name(who)}: {matter}", due=due, wait_for=who.email)
        tracked = TrackedFollowup(task, role="invoice", who=who, quote=billing.sentence, invoice=billing)
        tracked.people, tracked.matter = tuple(c.email for c in others), matter.replace("your", "my")
        tracked.in_reply_to = mail.reply_chain
        tracked.set(note=", ".join([*amount, _asked_on(ledger, mail, "sent")]))
        ledger.open(mail, tracked, claim, "you sent an invoice")


def _is_for(tracked: TrackedFollowup, notice: Billing) -> bool:
    return tracked.invoice is not None and same_number(tracked.invoice.number, notice.number)


def hear_other(ledger: Ledger, mail: ThreadedMail) -> None:
    origin, waiting = mail.message.origin, _awaited(ledger, mail)
    if origin == "bounce":
        _flag_bounce(ledger, mail, waiting)
        return
    if _hear_payments(ledger, mail):
        return
    if origin == "auto_reply":
        for tracked in waiting:
            ledger.change(mail, tracked, "an automatic reply", mail.message.text, note="only an automatic reply so far")
    if origin not in ("person", "list"):
        return
    author = mail.message.author.email
    theirs = [one for one in _awaited(ledger, mail, author) if not one.handed_over or author in one.people]
    waiting = [one for one in waiting if not (one.handed_over and _hear_after_handover(ledger, mail, one))]
    waiting = waiting or [tracked for tracked in theirs if quotes(mail.reading, tracked.quote)]
    writer, day = full_name(mail.message.author), full_words(ledger.day(mail.at))
    for tracked in waiting:
        if held := _holding(mail, tracked):
            tracked.put_off = True
            note, due = f"{writer} on {day}: “{shorten(held, 70)}”", _new_day(mail, tracked) or tracked.record.due
            ledger.change(mail, tracked, "a holding answer", held, heard=True, note=note, due=due)
        elif leaves_open(ledger, tracked):
            tracked.put_off = True
            note = f"possibly answered: {writer} on {day}, “{shorten(mail.message.text, 70)}”"
            ledger.change(
                mail, tracked, "a reply that seems to leave it open", mail.message.text, heard=True, note=note
            )
        else:
            ledger.change(mail, tracked, "answered", mail.message.text, status="done")
    heard = {tracked.record.id for tracked in waiting}
    for tracked in theirs:
        if tracked.record.id not in heard and tracked.role == "followup":
            note = f"possibly answered: {writer} wrote on {day}, “{shorten(mail.reading.topic, 40)}”"
            ledger.change(mail, tracked, "possibly answered in another thread", mail.reading.topic, note=note)


def _hear_after_handover(ledger: Ledger, mail: ThreadedMail, tracked: TrackedFollowup) -> bool:
    """False if the mail is an answer like any other. The user still answers for the work, so little else ends it."""
    author, own = mail.message.author, mail.own
    if author.email not in tracked.people:
        if author.email == tracked.asker and (cue := own.cue("withdraw", "unneeded")):
            ledger.change(mail, tracked, "withdrawn", cue.sentence, status="dropped")
    elif not mail.delivers and (cue := own.cue("refuse", "decline", "regret")):
        tracked.stuck = f"{first_name(author)} will not take it over"
        ledger.change(mail, tracked, "refused", cue.sentence, heard=True, note=tracked.stuck)
    elif not mail.delivers and own.of_kind("question"):
        ledger.change(mail, tracked, "a question back", mail.message.text, heard=True)
    else:
        return False
    return True


def _new_day(mail: ThreadedMail, tracked: TrackedFollowup) -> When | None:
    """The one for which a holding answer promises it. An invoice stays due when it was."""
    dates = [date for promise in mail.own.of_kind("promise") for date in promise.dates]
    dates += [date for cue in mail.own.said("holding") for date in cue.dates]
    return _last_of(dates[0]) if dates and tracked.role != "invoice" else None


def _only_acknowledges(mail: ThreadedMail, tracked: TrackedFollowup) -> bool:
    """A help desk says that it has opened a ticket, or at once puts a new number into the subject."""
    is_prompt = tracked.heard is not None and mail.at - tracked.heard < _AUTOMATIC_DELAY
    numbers = {word for word in words(mail.message.subject) if len(word) >= _TICKET_DIGITS and word.isdigit()}
    is_numbered = is_prompt and not numbers.issubset(words(tracked.topic)) and not mail.delivers
    is_opened = mail.own.cue("ticket_opened") is not None and (mail.is_notice or is_prompt)
    return (is_numbered or is_opened) and not mail.message.attachments


def _holding(mail: ThreadedMail, tracked: TrackedFollowup) -> str:
    """The words with which a reply puts the user off, if it does."""
    if tracked.role == "invoice":
        return mail.message.text or "a reply"
    if not mail.message.attachments and not words(mail.message.text) and mail.message.text and tracked.wants_work:
        return mail.message.text  # a bare emoji
    if _only_acknowledges(mail, tracked):
        return mail.message.text
    named = any(likeness(tracked, did.sentence) >= SAME_MATTER for did in mail.own.said("did"))
    if (holding := mail.own.cue("holding")) and tracked.wants_work and not (mail.delivers or named):
        return holding.sentence
    if mail.delivers or named or mail.own.cue("refuse", "answer"):
        return ""
    if mail.own.chance_that("answered", "accepted", "declined", "moved") > max(
        _ANSWERS, mail.own.chance_that("holding")
    ):
        return ""
    if holding:
        return holding.sentence
    noted = mail.own.cue("noted") if len(words(mail.message.text)) <= BARE_REPLY else None
    unsent = noted or mail.own.cue("later")
    if unsent and tracked.wants_work and "sending" in cue_names(tracked.quote) and "://" not in mail.message.text:
        return unsent.sentence
    promises = mail.own.of_kind("promise") if tracked.wants_work else []
    about_it = (
        p
        for p in promises
        if p.matter == mail.reading.topic or key_words(f"{p.verb} {p.matter}") & key_words(tracked.quote)
    )
    return next((promise.sentence for promise in about_it), "")


def _flag_bounce(ledger: Ledger, mail: ThreadedMail, waiting: list[TrackedFollowup]) -> None:
    failed = mail.message.failed_recipient
    recent = _awaited(ledger, mail, failed)
    for tracked in waiting or [t for t in recent if t.heard and mail.at - t.heard <= _BOUNCE_DELAY]:
        note = f"your mail bounced: {failed or tracked.record.wait_for} did not get it"
        tracked.stuck = "your mail bounced"
        ledger.change(mail, tracked, "bounced", mail.message.subject, note=note, priority="high")


def _hear_payments(ledger: Ledger, mail: ThreadedMail) -> bool:
    """Returns whether the mail pays any invoice of the user's."""
    billing, pays = mail.reading.billing, False
    notices: list[Billing | None] = list(billing.each) if billing else [None]
    if billing and billing.covers:
        notices += [replace(billing, number=number, amount=None) for number in billing.covers]
    for notice in notices:
        if paid := _paid_invoice(ledger, mail, notice):
            ledger.change(mail, paid, "paid", notice.sentence if notice else "", status="done")
            pays = True
    return pays


def _paid_invoice(ledger: Ledger, mail: ThreadedMail, notice: Billing | None) -> TrackedFollowup | None:
    author = mail.message.author
    if mail.is_unproven:
        return None
    if not (notice and notice.kind in ("remittance", "receipt")):
        says_paid = mail.own.cue("paid")
        return next((t for t in _awaited(ledger, mail) if t.invoice), None) if says_paid else None
    keys = ["invoice", mail.thread, *invoice_keys(notice.number, notice.amount)]
    unpaid = [t for t in ledger.find(TrackedFollowup, keys) if t.invoice and t.record.status in PENDING]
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
        elif tracked.thread == mail.thread or (same_sum and (from_client or notice.kind == "remittance")):
            return tracked
    return None
