"""Amounts and days as structured invoices write them."""

import re
from datetime import date
from decimal import Decimal

from mailday.text.facts import Mention

_AMOUNT = re.compile(r"[+-]?[0-9]{1,15}(?:\.[0-9]{1,10})?")
_DAY = re.compile(r"([0-9]{4})-?([0-9]{2})-?([0-9]{2})")
_CURRENCY = re.compile(r"[A-Z]{3}")


def amount_of(text: str) -> Decimal | None:
    return Decimal(text) if _AMOUNT.fullmatch(text) else None


def currency_of(text: str) -> str | None:
    return text.upper() if _CURRENCY.fullmatch(text.upper()) else None


def day_of(text: str) -> Mention | None:
    """The day as it is written, whatever time and zone follow."""
    match = _DAY.match(text)
    if not match:
        return None
    try:
        day = date(*map(int, match.groups()))
    except ValueError:
        return None
    return Mention(day.isoformat(), day, role="deadline")


def describe(number: str, amount: Decimal | None, currency: str | None) -> str:
    """Stands in for the sentence that structured data does not have."""
    return " ".join(part for part in ("Attached invoice", number, f"for {amount}" if amount else "", currency) if part)
