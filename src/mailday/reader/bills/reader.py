"""Puts the parts together: first the kind of a message, then its figures."""

import re

from msgspec.structs import replace

from mailday.core.records import Contact
from mailday.reader.bills.amounts import OWED, sum_owed, sum_settled
from mailday.reader.bills.cues import PaymentCues
from mailday.reader.bills.deadlines import day_ahead, day_in, labelled_day
from mailday.reader.bills.itemising import itemised
from mailday.reader.bills.kinds import GROUNDS, TO_PAY, BillingEvidence, BillingKind, kind_of
from mailday.reader.bills.model import weighed_kind
from mailday.reader.bills.numbers import accounts_on, numbers_on
from mailday.reader.bills.opening import LONGEST_SUBJECT, OPENING, is_reply
from mailday.reader.bills.payee import is_billing_sender, payee_of
from mailday.reader.bills.sheet import Sheet
from mailday.reader.bills.vocabulary import listing_cues, mentions_billing
from mailday.reader.bills.voiding import voided_invoices
from mailday.text.facts import Billing, Context, Mention
from mailday.text.money import find_money, named_currency
from mailday.text.sentences import split_sentences

_LONGEST_PROSE = 4_000
_LONGEST_TEXT = 20_000
_MOST_SENTENCES_FOR_DATES = 8
_ALL_GROUNDS = sorted({group for groups in GROUNDS.values() for group in groups} - {"terse_paid", "reader_is_paid"})
_SOLID_KEYWORD = re.compile(r"\b(?:invoice|payment)s?\b", re.IGNORECASE)
_LOOSE_KEYWORD = re.compile(r"\b(?:due|amounts?)\b", re.IGNORECASE)


def read_billing(subject: str, text: str, sender: Contact, context: Context) -> Billing | None:
    """None unless the message is about money between its sender and its reader."""
    subject = subject[:LONGEST_SUBJECT]
    opening = f"{subject}\n{text[:OPENING]}"
    has_words = mentions_billing(opening)
    if not has_words and not any(sign in opening for sign in "$€£"):
        return None
    # A long mail that names a sum is mostly news or talk, unless it comes as a billing matter.
    is_candidate = len(text) <= OPENING or mentions_billing(subject) or is_billing_sender(sender)
    is_priced = is_candidate and bool(find_money(opening))
    if not is_priced and not (has_words and _speaks_of_paying(subject, text[:OPENING])):
        return None
    evidence = evidence_of(subject, text, sender, context)
    sheet, domain = evidence.sheet, sender.email.rpartition("@")[2]
    numbers = numbers_on(Sheet(subject)) or numbers_on(sheet)
    kind = weighed_kind(evidence) if is_priced else kind_of(evidence)
    if kind is None:
        return None
    is_open = kind in TO_PAY or kind == "autopay"
    grounds = evidence.says(*GROUNDS[kind]) or evidence.body.of("charge")
    telling = [cue.sentence for cue in grounds] or evidence.body.with_sum[:1]
    money = (sum_owed if is_open else sum_settled)(sheet, "\n".join({cue.sentence for cue in grounds}))
    money = money or (next(iter(find_money(telling[0], domain)), None) if kind == "failed" and telling else None)
    due = _due(evidence, kind, context) if is_open else None
    whole = Billing(
        kind=kind,
        sentence=telling[0] if telling else subject or split_sentences(text[:OPENING])[0][:LONGEST_SUBJECT],
        payee=payee_of(sender, evidence.subject, evidence.body),
        number=numbers[0] if numbers else None,
        amount=abs(money.amount) if money else None,
        currency=(money.currency or named_currency(sheet.text, domain)) if money else None,
        due=due,
        terms_days=_terms(evidence, kind),
        accounts=accounts_on(sheet) if kind in TO_PAY else (),
    )
    billing = itemised(whole, Sheet(text[:_LONGEST_TEXT], domain), context)
    return _replacement(billing, subject, text, numbers_on(sheet)) if evidence.says("voided") else billing


def _replacement(billing: Billing, subject: str, text: str, numbers: list[str]) -> Billing:
    """The sum to pay belongs to the invoice that takes a voided one's place."""
    voided = {one.number for one in voided_invoices(subject, text)}
    standing = [number for number in numbers if number not in voided]
    if billing.kind in TO_PAY and billing.number in voided and standing:
        return replace(billing, number=standing[0], known_as=billing.key)
    return billing


def evidence_of(subject: str, text: str, sender: Contact, context: Context) -> BillingEvidence:
    # The subject goes last, so that the body's own labels win.
    sheet = Sheet(f"{text[:_LONGEST_TEXT]}\n\n{subject}", sender.email.rpartition("@")[2])
    body = PaymentCues(split_sentences(text[:_LONGEST_PROSE]))
    deadline, replies = _deadline(sheet, body, context), is_reply(subject)
    last_day = day_in(body.sentences[body.around_sum], context, ("deadline",)) if sheet.figures else None
    return BillingEvidence(
        PaymentCues([subject]),
        body,
        sheet,
        bool(numbers_on(sheet)),
        is_billing_sender(sender),
        replies,
        deadline,
        last_day,
    )


def _speaks_of_paying(subject: str, text: str) -> bool:
    if PaymentCues([subject]).of("named", "topic", *_ALL_GROUNDS):
        return True
    return bool(PaymentCues(filter(mentions_billing, split_sentences(text))).of("numbered", *_ALL_GROUNDS))


def _deadline(sheet: Sheet, body: PaymentCues, context: Context) -> Mention | None:
    """The last day for paying. In a long mail, a deadline need have nothing to do with the sum."""
    if len(sheet.text) > OPENING or not any(figure.currency for figure in sheet.figures):
        return None
    of_paying = dict.fromkeys(cue.sentence for cue in body.of("charge", "handover", "demands", "owing"))
    statements = [sentence for sentence in of_paying if not sentence.endswith("?")]
    return labelled_day(sheet, context, "new_due", "due") or day_in(statements, context, ("deadline",))


def _terms(evidence: BillingEvidence, kind: BillingKind) -> int | None:
    """A reminder's own terms are those that it demands now: the invoice's ran from an earlier day."""
    if kind == "reminder":
        return PaymentCues(cue.sentence for cue in evidence.says("demands")).terms() or 0
    if kind == "failed":
        return 0
    return evidence.body.terms() if kind in TO_PAY else None


def _due(evidence: BillingEvidence, kind: BillingKind, context: Context) -> Mention | None:
    sheet, body = evidence.sheet, evidence.body
    sentences = list(dict.fromkeys(cue.sentence for cue in evidence.says(*GROUNDS[kind])))[:_MOST_SENTENCES_FOR_DATES]
    if kind == "autopay":
        charged = day_ahead(sentences, context) or day_in(sentences, context, ("deadline", "plain", "passing"))
        day = charged or labelled_day(sheet, context, "charge_day", "due")
        day = day or day_in([cue.sentence for cue in evidence.body.of("trial_ends")], context, ("deadline",))
        return day or day_ahead([*body.with_sum[:1], *body.sentences[body.around_sum]], context)
    if kind == "failed":
        sentences = [cue.sentence for cue in evidence.says("demands", "mend")][:_MOST_SENTENCES_FOR_DATES]
    stated = labelled_day(sheet, context, "new_due", "due", *OWED) or day_in(sentences, context, ("deadline",))
    return stated or evidence.deadline or evidence.last_day


def asks_payment(text: str) -> bool:
    """Whether "invoice", "payment", "due" or "amount" occurs in its billing sense, with the reader as the payer."""
    text = text[:_LONGEST_PROSE]
    if not (_SOLID_KEYWORD.search(text) or _LOOSE_KEYWORD.search(text)):
        return False
    cues, sheet = PaymentCues(split_sentences(text)), Sheet(text)
    kind = kind_of(BillingEvidence(PaymentCues([]), cues, sheet, bool(numbers_on(sheet))))
    if kind:
        return kind in TO_PAY
    if cues.of("paid", "refund", "autopay", "remittance", "promotion", "elsewhere", "denial", "quote"):
        return False
    for cue in cues.of("neutral"):
        text = text.replace(cue.words, " ")
    return bool(_SOLID_KEYWORD.search(text) or cues.of("demands", "owing", "overdue"))


def disowns_bill(subject: str, text: str) -> bool:
    """Whether a mail says that what it carries is not for the reader to pay."""
    cues = PaymentCues([subject[:LONGEST_SUBJECT], *split_sentences(text[:OPENING])])
    return bool(cues.of("denial", "elsewhere", "handling", "quote"))


def claims_money(text: str) -> bool:
    """Whether the writer bills the reader, as opposed to quoting a sum or ordering a transfer."""
    return "claim" in listing_cues(text[:OPENING])


def names_bill(subject: str) -> bool:
    """Whether a subject says that here is a bill."""
    return not is_reply(subject) and bool(PaymentCues([subject]).of("named"))


def payment_terms(text: str) -> int | None:
    """The days allowed for paying: 30 for "net 30", 0 for "due on receipt"."""
    return PaymentCues(split_sentences(text[:_LONGEST_PROSE])).terms()


def invoice_numbers(text: str) -> set[str]:
    return set(numbers_on(Sheet(text[:_LONGEST_TEXT])))
