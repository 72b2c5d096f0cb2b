"""Finds the invoices that a mail withdraws. A bill closed in error is a missed bill, so each needs its number."""

from mailday.reader.bills.cues import PaymentCues
from mailday.reader.bills.numbers import numbers_on
from mailday.reader.bills.opening import LONGEST_SUBJECT, OPENING, is_reply
from mailday.reader.bills.sheet import Sheet
from mailday.reader.bills.vocabulary import mentions_voiding
from mailday.text.facts import Voided
from mailday.text.sentences import split_sentences


def voided_invoices(subject: str, text: str) -> tuple[Voided, ...]:
    subject, text = subject[:LONGEST_SUBJECT], text[:OPENING]
    if not mentions_voiding(f"{subject}\n{text}"):
        return ()
    # A reply repeats its subject, and may well take it back.
    cues = PaymentCues([*split_sentences(text), *[subject] * (not is_reply(subject))])
    named = numbers_on(Sheet(f"{text}\n\n{subject}"))
    if len(named) == 1 and cues.of("demands", "reissued"):
        return ()  # it is owed again, under the same number
    found: dict[str, Voided] = {}
    for cue in cues.of("voided"):
        # "The payment for invoice 7 was cancelled" is said of the payment.
        is_of_other = any(one.place == cue.place and one.at < cue.at < one.end for one in cues.of("about_invoice"))
        numbers = numbers_on(Sheet(cue.words)) or named
        if len(numbers) == 1 and not is_of_other:
            found.setdefault(numbers[0], Voided(numbers[0], cue.sentence))
    return tuple(found.values())
