"""Decides whether a message is about money between its sender and its reader, and of which kind it is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mailday.reader.bills.amounts import OWED, TOTALS, labelled_sum, sum_owed
from mailday.reader.bills.cues import PaymentCue, PaymentCues
from mailday.reader.bills.numbers import numbers_on
from mailday.reader.bills.sheet import Sheet
from mailday.text.facts import Mention
from mailday.text.money import Money

BillingKind = Literal["bill", "reminder", "failed", "autopay", "receipt", "refund", "remittance"]
TO_PAY: tuple[BillingKind, ...] = ("bill", "reminder", "failed")
# The groups of cues that speak for each kind, the most telling first.
GROUNDS: dict[BillingKind, tuple[str, ...]] = {
    "bill": ("demands", "presents", "owing", "statement"),
    "reminder": ("overdue", "demands", "owing", "presents"),
    "failed": ("failed",),
    "autopay": ("autopay",),
    "receipt": ("paid", "ordered"),
    "refund": ("refund",),
    "remittance": ("remittance", "reader_is_paid", "terse_paid"),
}
_ENOUGH = 4
_FORTUNE = 1_000_000  # such sums are in news, deals and scams
_SHORT = 700  # characters
_NEARBY = 3  # sentences
_OPENING = 12  # sentences


@dataclass(frozen=True)
class BillingEvidence:
    subject: PaymentCues
    body: PaymentCues
    sheet: Sheet
    has_number: bool
    billing_sender: bool = False
    is_reply: bool = False  # then the subject tells of the earlier mail, not of this one
    deadline: Mention | None = None  # of a brief mail that names a sum
    last_day: Mention | None = None  # any deadline near the sum, whatever it is for

    def says(self, *groups: str) -> list[PaymentCue]:
        return self.body.of(*groups) + self.headlines(*groups)

    def headlines(self, *groups: str) -> list[PaymentCue]:
        return [] if self.is_reply else self.subject.of(*groups)

    def says_apart(self, groups: tuple[str, ...], apart_from: tuple[str, ...]) -> list[PaymentCue]:
        """The cues of `groups` in the sentences that have none of the others."""
        taken = {cue.sentence for cue in self.says(*apart_from)}
        return [cue for cue in self.says(*groups) if cue.sentence not in taken]

    @cached_property
    def owed(self) -> Money | None:
        return labelled_sum(self.sheet, *OWED)

    @cached_property
    def is_formal(self) -> bool:
        """A real bill can carry an advertisement, but an advertisement has no invoice number or stated debt."""
        return bool(self.has_number or self.owed or labelled_sum(self.sheet, "grand_total", "total_paid"))


def kind_of(evidence: BillingEvidence) -> BillingKind | None:
    kind = _likeliest(evidence)
    if kind in TO_PAY and _is_denied(evidence):
        return None
    if kind and _support(evidence, kind) - _doubt(evidence, kind) >= _ENOUGH:
        return kind
    return "bill" if kind in (None, "bill") and _is_charge_with_deadline(evidence) else None


def _is_charge_with_deadline(evidence: BillingEvidence) -> bool:
    """However it is worded: a sum, a word for a charge and a last day, with nothing that speaks against a bill."""
    says = evidence.says
    if not evidence.deadline or evidence.is_reply or not says("charge"):
        return False
    if says("promotion", "offer", "news", "deal", "elsewhere", "handling", "quote", "denial") or _is_fortune(evidence):
        return False
    is_for_reader = evidence.owed or says("reader", "request") or evidence.headlines("named", "topic", "charge")
    return bool(is_for_reader and sum_owed(evidence.sheet, ""))


def _is_fortune(evidence: BillingEvidence) -> bool:
    return any(money.amount >= _FORTUNE and money.currency in ("USD", "EUR", "GBP") for money in evidence.sheet.figures)


def _likeliest(evidence: BillingEvidence) -> BillingKind | None:
    says, owed = evidence.says, evidence.owed
    if says("failed"):
        return "failed"
    if _reader_was_paid(evidence):
        return "remittance"
    if owed and owed.amount <= 0:
        return "refund" if owed.amount < 0 or says("refund") else "receipt"
    if says("paid", "refund") and not _still_asks(evidence):
        return (
            "receipt"
            if evidence.headlines("paid") or not evidence.says_apart(("refund",), ("reader_paid",))
            else "refund"
        )
    if says("autopay"):
        return "autopay"
    if says("overdue"):
        return "reminder"
    if says("demands", "presents", "owing") or (says("statement") and owed) or _is_bare_invoice(evidence):
        return "bill"
    return "receipt" if says("ordered") and evidence.sheet.figures else None


def _is_denied(evidence: BillingEvidence) -> bool:
    """A mail that withdraws one invoice may hand over another."""
    denials = {cue.sentence for cue in evidence.says("denial")}
    if not (denials and evidence.has_number):
        return bool(denials)
    prices_another = len(numbers_on(evidence.sheet)) > 1 and not denials.issuperset(evidence.body.with_sum)
    return not (evidence.says_apart(("presents",), ("denial",)) or (evidence.says("voided") and prices_another))


def _reader_was_paid(evidence: BillingEvidence) -> bool:
    says = evidence.says
    if says("demands", "refund") or (says("presents", "owing") and evidence.owed):
        return False
    if evidence.is_reply and evidence.subject.of("named") and any(map(_opens_text, evidence.body.of("terse_paid"))):
        return True
    return bool(evidence.says_apart(("remittance",), ("reader_paid",)) or (says("paid") and says("reader_is_paid")))


def _opens_text(cue: PaymentCue) -> bool:
    return cue.place <= 1 and cue.at == 0 and "?" not in cue.sentence


def _still_asks(evidence: BillingEvidence) -> bool:
    """Whether a mail that tells of a payment goes on to ask for another, or for the rest."""
    says = evidence.says
    if says("demands"):
        return True
    if says("cleared"):
        return False
    if evidence.owed and (evidence.has_number or evidence.says_apart(("owing", "overdue"), ("later",))):
        return True
    claims = evidence.says_apart(("owing", "overdue", "terms", "terms_now"), ("later", "paid", "refund"))
    return not evidence.headlines("paid", "refund") and bool(claims or evidence.headlines("autopay"))


def _is_bare_invoice(evidence: BillingEvidence) -> bool:
    """No sentence, only the form of an invoice: its name in the subject or its number, and a sum."""
    sheet, named = evidence.sheet, evidence.subject.of("named")
    if evidence.is_reply or not (evidence.has_number or named):
        return False
    is_filled_in = labelled_sum(sheet, *OWED, *TOTALS, "sum") or evidence.says("terms", "terms_now")
    if "?" in sheet.text and not evidence.billing_sender:
        return bool(is_filled_in and evidence.has_number)
    return bool(is_filled_in or (sheet.figures and (evidence.has_number or len(sheet.text) < _SHORT)))


def _support(evidence: BillingEvidence, kind: BillingKind) -> int:
    says, sheet = evidence.says, evidence.sheet
    groups = [group for group in GROUNDS[kind] if says(group)]
    is_announced = evidence.subject.of("named", "topic", *GROUNDS[kind])
    signs = (
        (2, groups or (evidence.owed and (evidence.has_number or is_announced))),
        (1, len(groups) > 1),
        (1, {"presents", "demands", "remittance", "failed"}.intersection(groups)),
        (1, is_announced),
        (1, evidence.subject.of("named") and not evidence.is_reply and not groups),
        (1, evidence.has_number),
        (1, any(figure.currency for figure in sheet.figures)),
        (1, evidence.owed or labelled_sum(sheet, *TOTALS, "total_paid", "paid")),
        (1, says("terms", "terms_now") or (kind in TO_PAY and evidence.deadline)),
        (1, evidence.billing_sender),
        (1, len(sheet.text) < _SHORT),
    )
    return sum(points for points, holds in signs if holds)


def _doubt(evidence: BillingEvidence, kind: BillingKind) -> int:
    says, subject, sheet = evidence.says, evidence.subject, evidence.sheet
    grounds, handed_over = says(*GROUNDS[kind]), says("presents", "demands")
    is_addressed = len(evidence.says_apart(GROUNDS[kind], ("reader",))) < len(grounds)
    is_topical = subject.of("topic") and sheet.figures
    is_announced = evidence.billing_sender or subject.of("named", *GROUNDS[kind]) or is_topical
    is_dated = is_addressed and subject.of("named") and sheet.figures and any(sheet.labelled("due"))
    is_loose = not (evidence.is_formal or is_dated)
    first = min((cue.place for cue in grounds), default=0)
    # Far below the point of the mail, such words are small print.
    is_elsewhere = any(cue.place <= first + _NEARBY for cue in says("elsewhere"))
    is_plainly_owed = (handed_over and evidence.is_formal) or (evidence.owed and evidence.has_number)
    pitches = len({cue.words.lower() for cue in says("promotion", "news")})
    signs = (
        (min(pitches, 3) * 2 - 1, pitches and is_loose),
        (2, subject.of("promotion")),
        (2, is_loose and any("?" in cue.sentence for cue in evidence.headlines("named", "topic"))),
        (4, says("deal") and is_loose and not (is_announced or is_addressed or handed_over)),
        (4, _is_fortune(evidence) and not (evidence.has_number or evidence.owed)),
        (2, is_loose and not (is_announced or is_addressed or handed_over or evidence.deadline)),
        (2, first > _OPENING and not is_announced),
        (5, kind != "remittance" and is_elsewhere and not is_plainly_owed),
        (4, kind in TO_PAY and says("handling") and not says("demands", "own") and not evidence.billing_sender),
        (4, says("quote") and not evidence.has_number and not handed_over),
        (4, kind in TO_PAY and subject.of("quote") and not evidence.has_number),
    )
    return sum(points for points, holds in signs if holds)
