"""Reads schema.org Invoice markup, as JSON-LD or as microdata."""

from decimal import Decimal

from mailday.mail.message import Attachment
from mailday.reader.bills.kinds import BillingKind
from mailday.reader.invoices.values import amount_of, currency_of, day_of, describe
from mailday.reader.schema_org import Item, items_in, text_of
from mailday.text.facts import Billing
from mailday.text.money import find_figures

_KIND_BY_STATUS: dict[str, BillingKind] = {
    "PaymentAutomaticallyApplied": "autopay",
    "PaymentComplete": "receipt",
    "PaymentDeclined": "failed",
    "PaymentPastDue": "reminder",
}


def read_markup(markup: Attachment) -> Billing | None:
    return next(filter(None, map(_billing, items_in(markup, "Invoice"))), None)


def _billing(invoice: Item) -> Billing | None:
    amount, currency = _price(invoice.get("totalPaymentDue"))
    kind = _KIND_BY_STATUS.get(text_of(invoice.get("paymentStatus"), "@id", "name").rpartition("/")[2], "bill")
    due = day_of(text_of(invoice, "paymentDueDate", "paymentDue"))
    if amount is None and due is None:
        return None
    if amount is not None and amount <= 0:
        kind = "refund" if amount else "receipt"
    number = text_of(invoice, "identifier", "confirmationNumber")
    return Billing(
        kind=kind,
        sentence=describe(number, amount, currency),
        payee=text_of(invoice.get("provider") or invoice.get("broker"), "name"),
        number=number or None,
        amount=None if amount is None else abs(amount),
        currency=currency,
        due=(day_of(text_of(invoice, "scheduledPaymentDate")) if kind == "autopay" else None) or due,
    )


def _price(value: object) -> tuple[Decimal | None, str | None]:
    written = text_of(value, "price", "value")
    currency = currency_of(text_of(value, "priceCurrency", "currency"))
    if (amount := amount_of(written)) is not None:
        return amount, currency
    figures = find_figures(written)
    return (figures[0].amount, currency or figures[0].currency or None) if figures else (None, None)
