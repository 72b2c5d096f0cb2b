"""Reads schema.org Invoice markup, as JSON-LD or as microdata."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from mailday.reader.bills.kinds import BillingKind
from mailday.reader.invoices.values import amount_of, currency_of, day_of, describe
from mailday.text.facts import Billing
from mailday.text.money import find_figures

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

LARGEST_MARKUP = 2_000_000
_DEEPEST = 40
_LONGEST_VALUE = 200
_KIND_BY_STATUS: dict[str, BillingKind] = {
    "PaymentAutomaticallyApplied": "autopay",
    "PaymentComplete": "receipt",
    "PaymentDeclined": "failed",
    "PaymentPastDue": "reminder",
}
Item = dict[str, Any]


def read_jsonld(data: bytes) -> Billing | None:
    if b"Invoice" not in data or len(data) > LARGEST_MARKUP:
        return None
    try:
        tree = json.loads(data, parse_float=str, parse_int=str, strict=False)
    except (ValueError, RecursionError):
        return None
    return next(filter(None, map(_billing, _invoices(tree, 0))), None)


def read_microdata(data: bytes) -> Billing | None:
    if b"schema.org/Invoice" not in data or len(data) > LARGEST_MARKUP:
        return None
    from selectolax.lexbor import LexborHTMLParser

    scope = LexborHTMLParser(data.decode("utf-8", "replace")).css_first('[itemtype$="schema.org/Invoice"]')
    return _billing(_properties(scope, 0)) if scope else None


def _invoices(tree: object, depth: int) -> Iterator[Item]:
    if isinstance(tree, dict) and _text(tree.get("@type")).rpartition("/")[2] == "Invoice":
        yield tree
    elif isinstance(tree, dict | list) and depth < _DEEPEST:
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _invoices(branch, depth + 1)


def _properties(scope: "LexborNode", depth: int) -> Item:
    """A microdata item in the shape that JSON-LD would give it."""
    item: Item = {}
    for node in scope.iter() if depth < _DEEPEST else ():
        attributes = node.attributes
        name = attributes.get("itemprop")
        if "itemscope" in attributes or "itemtype" in attributes:
            item.setdefault(name or "", _properties(node, depth + 1))
        elif name:
            stated = attributes.get("content") or attributes.get("datetime") or attributes.get("href")
            item.setdefault(name, stated or node.text())
        else:
            for inner, value in _properties(node, depth + 1).items():
                item.setdefault(inner, value)
    return item


def _billing(invoice: Item) -> Billing | None:
    amount, currency = _price(invoice.get("totalPaymentDue"))
    kind = _KIND_BY_STATUS.get(_text(invoice.get("paymentStatus"), "@id", "name").rpartition("/")[2], "bill")
    due = day_of(_text(invoice, "paymentDueDate", "paymentDue"))
    if amount is None and due is None:
        return None
    if amount is not None and amount <= 0:
        kind = "refund" if amount else "receipt"
    number = _text(invoice, "identifier", "confirmationNumber")
    return Billing(
        kind=kind,
        sentence=describe(number, amount, currency),
        payee=_text(invoice.get("provider") or invoice.get("broker"), "name"),
        number=number or None,
        amount=None if amount is None else abs(amount),
        currency=currency,
        due=(day_of(_text(invoice, "scheduledPaymentDate")) if kind == "autopay" else None) or due,
    )


def _price(value: object) -> tuple[Decimal | None, str | None]:
    written = _text(value, "price", "value")
    currency = currency_of(_text(value, "priceCurrency", "currency"))
    if (amount := amount_of(written)) is not None:
        return amount, currency
    figures = find_figures(written)
    return (figures[0].amount, currency or figures[0].currency or None) if figures else (None, None)


def _text(value: object, *keys: str) -> str:
    """A value that may be plain text, a list, or an item that has it under one of `keys`."""
    if isinstance(value, list):
        value = value[0] if value else ""
    if isinstance(value, dict):
        value = next((value[key] for key in keys if isinstance(value.get(key), str)), "")
    return " ".join(value[:_LONGEST_VALUE].split()) if isinstance(value, str) else ""
