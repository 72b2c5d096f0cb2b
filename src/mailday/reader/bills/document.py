"""Reads the text of an invoice itself, as opposed to a mail about one."""

from mailday.reader.bills.amounts import OWED, TOTALS, labelled_sum, sum_settled
from mailday.reader.bills.cues import PaymentCues
from mailday.reader.bills.deadlines import labelled_day
from mailday.reader.bills.kinds import BillingKind
from mailday.reader.bills.numbers import accounts_on, numbers_on, reference_on
from mailday.reader.bills.sheet import Sheet
from mailday.text.facts import Billing, Context
from mailday.text.money import Money, named_currency
from mailday.text.sentences import split_sentences

_LONGEST_TEXT = 100_000
_HEAD = 25  # sentences or lines among which the title stands
_LONGEST_TITLE = 50


def read_document(text: str, domain: str, context: Context, announced: bool) -> Billing | None:
    """None unless it has the form of an invoice; a total is enough if the mail has `announced` one. Names no payee."""
    sheet = Sheet(text[:_LONGEST_TEXT], domain)
    # Cells stay apart: a title shares its line with an address.
    cues = PaymentCues(split_sentences("\n\n".join(filter(None, sheet.text.split("  ")))))
    numbers = numbers_on(sheet)
    owed = labelled_sum(sheet, *OWED)
    money = owed or labelled_sum(sheet, *TOTALS, "sum")
    if not numbers and _is_titled(cues, "quote", "quote_title"):
        return None
    if sum(map(bool, (money, numbers, announced or _is_titled(cues, "named")))) < 2:
        return None
    kind = _kind(cues, money)
    if money is None or not money.amount:
        money = sum_settled(sheet)
    return Billing(
        kind=kind,
        sentence=_line_of(sheet, money) if money else numbers[0],
        payee="",
        number=numbers[0] if numbers else reference_on(sheet),
        amount=money.amount if money else None,
        currency=(money.currency or named_currency(sheet.text, domain)) if money else None,
        due=labelled_day(sheet, context, "new_due", "due", *OWED, "charge_day"),
        terms_days=cues.terms(),
        accounts=accounts_on(sheet),
    )


def _kind(cues: PaymentCues, money: Money | None) -> BillingKind:
    """Small print speaks of refunds and late payment, so only a title or a plain statement counts."""
    if _is_titled(cues, "credit_title") or (money and money.amount < 0):
        return "refund"
    if (money and not money.amount) or (cues.of("cleared") and not cues.of("demands")):
        return "receipt"
    if _is_titled(cues, "receipt_title"):
        return "receipt"
    return "autopay" if cues.of("autopay") and not cues.of("demands") else "bill"


def _is_titled(cues: PaymentCues, *groups: str) -> bool:
    return any(cue.place < _HEAD and cue.at == 0 and len(cue.sentence) < _LONGEST_TITLE for cue in cues.of(*groups))


def _line_of(sheet: Sheet, money: Money) -> str:
    before = sheet.text[max(0, money.at - 200) : money.at].rpartition("\n")[2]
    return " ".join(f"{before}{sheet.text[money.at : money.end]}".split())
