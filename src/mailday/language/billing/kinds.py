"""Decides whether a message is about money between its sender and its reader, and of which kind it is."""

from typing import Literal

from msgspec import Struct

from mailday.language.billing.amounts import OWED, TOTALS, labelled_sum
from mailday.language.billing.cues import Cue, Cues
from mailday.language.billing.sheet import Sheet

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
    "remittance": ("remittance",),
}
_ENOUGH = 4
_FORTUNE = 1_000_000  # such sums are in news, deals and scams
_SHORT = 700  # characters
_OPENING = 12  # sentences


class Evidence(Struct, frozen=True):
    subject: Cues
    body: Cues
    sheet: Sheet
    has_number: bool
    billing_sender: bool = False
    is_reply: bool = False  # then the subject tells of the earlier mail, not of this one

    def says(self, *groups: str) -> list[Cue]:
        return self.body.of(*groups) + self.headlines(*groups)

    def headlines(self, *groups: str) -> list[Cue]:
        return [] if self.is_reply else self.subject.of(*groups)


def kind_of(evidence: Evidence) -> BillingKind | None:
    kind = _likeliest(evidence)
    if kind is None or (kind in TO_PAY and evidence.says("denial")):
        return None
    return kind if _support(evidence, kind) - _doubt(evidence, kind) >= _ENOUGH else None


def _likeliest(evidence: Evidence) -> BillingKind | None:
    says = evidence.says
    owed = labelled_sum(evidence.sheet, *OWED)
    if says("failed"):
        return "failed"
    if says("remittance") and not says("demands", "presents"):
        return "remittance"
    if owed and owed.amount <= 0:
        return "refund" if owed.amount < 0 or says("refund") else "receipt"
    if settled := _settled(evidence, owed is not None):
        return settled
    if says("autopay"):
        return "autopay"
    if says("overdue"):
        return "reminder"
    if says("demands", "presents", "owing") or (says("statement") and owed) or _is_bare_invoice(evidence):
        return "bill"
    return "receipt" if says("ordered") and evidence.sheet.figures else None


def _settled(evidence: Evidence, states_debt: bool) -> BillingKind | None:
    """A receipt or a refund, unless something is still asked for."""
    says, headlines = evidence.says, evidence.headlines
    if not says("paid", "refund"):
        return None
    upcoming = {cue.sentence for cue in says("later")}
    claims = [cue for cue in says("demands", "owing", "overdue") if cue.sentence not in upcoming]
    cleared = {cue.sentence for cue in says("paid", "refund")}
    open_claims = [cue for cue in claims if cue.sentence not in cleared]
    if says("demands") or (states_debt and (claims or evidence.has_number) and not says("cleared")):
        return None
    if not headlines("paid", "refund") and (open_claims or headlines("autopay")) and not says("cleared"):
        return None
    if headlines("paid") or not says("refund"):
        return "receipt"
    return "refund"


def _is_bare_invoice(evidence: Evidence) -> bool:
    """No sentence, only the form of an invoice: its name in the subject or its number, and a sum."""
    sheet = evidence.sheet
    if not (evidence.has_number or evidence.subject.of("named")) or evidence.is_reply:
        return False
    is_filled_in = labelled_sum(sheet, *OWED, *TOTALS, "sum") or evidence.says("terms", "terms_now")
    return bool(is_filled_in or (evidence.has_number and sheet.figures and "?" not in sheet.text))


def _support(evidence: Evidence, kind: BillingKind) -> int:
    says, sheet = evidence.says, evidence.sheet
    groups = [group for group in GROUNDS[kind] if says(group)]
    owed = labelled_sum(sheet, *OWED) is not None
    return sum(
        points
        for points, holds in (
            (2, groups),
            (1, len(groups) > 1),
            (1, {"presents", "demands", "remittance", "failed"}.intersection(groups)),
            (1, evidence.subject.of("named", "topic", *GROUNDS[kind])),
            (1, evidence.has_number),
            (1, any(figure.currency for figure in sheet.figures)),
            (1, owed or labelled_sum(sheet, "grand_total", "total", "paid")),
            (1, says("terms", "terms_now")),
            (1, evidence.billing_sender),
            (1, len(sheet.text) < _SHORT),
            (2, owed and kind in ("receipt", "refund") and not groups),
        )
        if holds
    )


def _doubt(evidence: Evidence, kind: BillingKind) -> int:
    says = evidence.says
    grounds = says(*GROUNDS[kind])
    pitches = len({cue.words.lower() for cue in says("promotion", "news")})
    # A real bill can carry an advertisement, but an advertisement has no invoice number or stated debt.
    is_formal = evidence.has_number or labelled_sum(evidence.sheet, *OWED, "grand_total") is not None
    handed_over = says("presents", "demands")
    is_announced = evidence.billing_sender or evidence.subject.of("named", "topic", *GROUNDS[kind])
    is_addressed = not {cue.sentence for cue in grounds}.isdisjoint(cue.sentence for cue in says("reader"))
    dollars = (figure for figure in evidence.sheet.figures if figure.currency in ("USD", "EUR", "GBP"))
    return sum(
        points
        for points, holds in (
            (min(pitches, 3) * 2 - 1, pitches and not is_formal),
            (2, evidence.subject.of("promotion")),
            (4, kind != "remittance" and says("elsewhere") and not (handed_over and is_formal)),
            (3, kind in TO_PAY and says("handling") and not says("demands")),
            (4, says("quote") and not evidence.has_number and not handed_over),
            (4, kind in TO_PAY and evidence.subject.of("quote") and not evidence.has_number),
            (2, grounds and min(cue.place for cue in grounds) > _OPENING and not is_announced),
            (2, not (is_formal or is_announced or is_addressed or handed_over)),
            (3, not is_formal and any(figure.amount >= _FORTUNE for figure in dollars)),
        )
        if holds
    )
