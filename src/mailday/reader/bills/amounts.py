"""Chooses, among the sums on a sheet, the one that the bill or receipt is for."""

import re
from decimal import Decimal

from mailday.reader.bills.sheet import Field, Sheet
from mailday.text.money import Money

OWED = ("remaining", "owed")
TOTALS = ("grand_total", "total")
_WHOLE_FIGURE = re.compile(r"[\s:=]*([0-9]{1,3}(?:[,.][0-9]{3})+|[0-9]{1,7})\s*\Z")
_WORD = re.compile(r"[^\W\d_]+")
_MOST_WORDS_BETWEEN = 6
_MOST_SHARES = 12
_ROUNDING = Decimal("0.1")


def labelled_sum(sheet: Sheet, *groups: str) -> Money | None:
    """The largest sum under the first of these labels that has one."""
    for group in groups:
        if sums := [money for field in sheet.labelled(group) if (money := _value(sheet, field))]:
            return max(sums, key=lambda money: abs(money.amount))
    return None


def sum_owed(sheet: Sheet, sentences: str) -> Money | None:
    """What is left to pay. `sentences` are those that speak of paying."""
    if owed := labelled_sum(sheet, *OWED):
        return owed
    whole, share = labelled_sum(sheet, *TOTALS) or _unlabelled(sheet, sentences), labelled_sum(sheet, "share")
    return share if whole and share and _is_split(whole, share) else whole


def _is_split(whole: Money, share: Money) -> bool:
    """Whether a sum is divided among a few: "$90, so $30 each", but not "$30 each, so $90"."""
    if share.at <= whole.at or share.amount <= 0:
        return False
    people = whole.amount / share.amount
    return 2 <= round(people) <= _MOST_SHARES and abs(people - round(people)) < _ROUNDING


def sum_settled(sheet: Sheet, sentences: str = "") -> Money | None:
    """What was paid or paid back."""
    sums = (labelled_sum(sheet, group) for group in ("total_paid", "paid", *TOTALS, *OWED))
    return next((money for money in sums if money and money.amount), None) or _unlabelled(sheet, sentences)


def _value(sheet: Sheet, field: Field) -> Money | None:
    if sums := sheet.figures_in(field.label):
        return sums[0]
    if sums := sheet.figures_in(field.beside):
        between = sheet.text[field.beside.start : sums[0].at]
        if len(_WORD.findall(between)) > _MOST_WORDS_BETWEEN:
            return None
        # A row of totals has one for each column, and the last is the whole.
        in_row = not _WORD.search(sheet.masked, sums[0].end, sums[-1].at) and sums[0].currency == sums[-1].currency
        return sums[-1] if in_row else sums[0]
    sums = sheet.figures_in(field.below)
    if sums and len(_WORD.findall(sheet.masked, field.below.start, sums[0].at)) <= 1:
        return sums[0]
    if field.group in (*OWED, "grand_total") and (whole := _WHOLE_FIGURE.match(sheet.text[field.beside])):
        digits = whole[1].replace(",", "").replace(".", "")
        return Money(Decimal(digits), "", field.beside.start, field.beside.stop)
    return None


def _unlabelled(sheet: Sheet, sentences: str) -> Money | None:
    """The likeliest sum where none is marked as the total. A part comes last, but a tax can be the whole bill."""
    plain = {_value(sheet, field) for field in sheet.labelled("sum")}
    parts = {_value(sheet, field) for field in sheet.labelled("part")}
    sums = [money for money in sheet.figures if money.currency or money in plain]
    others = {_value(sheet, field) for field in sheet.labelled("other_sum")}
    rates = {field.label.start - gap for field in sheet.labelled("rate") for gap in (1, 2, 3)}
    wholes = [money for money in sums if money.amount and money not in others and money.end not in rates]

    def likelihood(money: Money) -> tuple[bool, bool, bool, Decimal]:
        spoken_of = " ".join(sheet.text[money.at : money.end].split()) in sentences
        return spoken_of, money not in parts, money in plain, abs(money.amount)

    return max(wholes, key=likelihood, default=None)
