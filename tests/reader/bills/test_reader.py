from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.core.records import Contact
from mailday.reader.bills import asks_payment, invoice_numbers, payment_terms, read_billing
from mailday.reader.bills.payee import sender_name
from mailday.reader.bills.phrases import Phrasebook
from mailday.text.facts import Context

CONTEXT = Context(datetime(2026, 3, 9, 9, tzinfo=UTC), UTC)
SENDER = Contact("Corvid Print", "billing@corvidprint.example")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Please process the invoice.", True),
        ("Remember the payment for the hall.", True),
        ("$80 is due on the 1st.", True),
        ("Please transfer the amount this week.", True),
        ("Your payment page fails at the last step.", False),
        ("Could you resend your invoice?", False),
        ("We got your payment, thank you.", False),
        ("Your refund for invoice 12 is on its way.", False),
        ("The payment will be charged automatically.", False),
        ("Send your first invoice with a free trial.", False),
        ("The essay is due Monday.", False),
        ("Closed due to the $2 fare strike.", False),
        ("That is a fair amount of paint.", False),
        ("You owe me $40.", False),
    ],
)
def test_asks_payment(text, expected):
    assert asks_payment(text) is expected


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Terms: Net30", 30),
        ("2% 10, net 45", 45),
        ("Payable within fourteen days.", 14),
        ("Please pay within two weeks.", 14),
        ("Due upon receipt", 0),
        ("Zahlbar innerhalb von 10 Tagen.", 10),
        ("Paiement à 30 jours.", 30),
        ("Net 1.080,00 €", None),
        ("Net: 300 EUR", None),
        ("We ship within 5 days.", None),
    ],
)
def test_payment_terms(text, days):
    assert payment_terms(text) == days


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Invoice no. 12 and invoice #A-7/3.", {"12", "A-7/3"}),
        ("See INV-0042.pdf", {"INV-0042"}),
        ("My invoice for June (#0151)", {"0151"}),
        ("Your invoice for order #5512", set()),
        ("Invoice $40, invoice 5 March, invoice 03/09/2026", set()),
        ("Rechnungsnummer: RE-9", {"RE-9"}),
        ("Please bill 40 hours, and tell Bill 3 times.", set()),
    ],
)
def test_invoice_numbers(text, numbers):
    assert invoice_numbers(text) == numbers


@pytest.mark.parametrize(
    ("name", "email", "payee"),
    [
        ("Fern Lawn Care", "a@fern.example", "Fern Lawn Care"),
        ("Fern Customer Care", "a@fern.example", "Fern"),
        ("The Fern Billing Team", "a@fern.example", "Fern"),
        ("Accounts | Fern, Inc.", "a@fern.example", "Fern"),
        ("Ruiz, Ana", "a@fern.example", "Ana Ruiz"),
        ("Billing", "billing@mail.fern-hill.co.uk", "Fern Hill"),
        ("", "ana.ruiz@fern.example", "Ana Ruiz"),
    ],
)
def test_sender_name(name, email, payee):
    assert sender_name(Contact(name, email)) == payee


def test_a_mistyped_iban_and_a_customer_number_are_no_bank_details():
    text = "Amount due: $5.00\nAccount number: 12345678\nIBAN DE89 3704 0044 0532 0130 01"
    assert read_billing("Invoice 1", text, SENDER, CONTEXT).accounts == ()


def test_phrase_notation():
    book = Phrasebook({"pls": "please"}, ["rechnung"])
    book.add("ask", "please @verb the? ... rechnung #", {"verb": "pay settle"})
    assert [hit.places for hit in book.find("So PLS settle my old Stromrechnung 12")] == [(1, 2, 5, 6)]
    assert book.find("please, pay rechnung 12") == []


@pytest.mark.parametrize("token", ["invoice ", "1", "$1 ", "total\t", "A ", "\n", "due 1.", "DE12 "])
def test_long_runs_leave_the_bill_readable(token):
    billing = read_billing("Invoice 7", "Balance due: $950.00.\n\n" + token * 100_000, SENDER, CONTEXT)
    assert (billing.number, str(billing.amount)) == ("7", "950.00")


PIECES = "invoice|your|not|paid|due|total|from|if|net|30|$4.50|1.234,56|€|¤|#|(|)|:|,|.|\n|\t| |A|²|March|IBAN"


@given(*[st.lists(st.sampled_from(PIECES.split("|")), max_size=40).map(" ".join)] * 2)
def test_any_jumble_is_read_without_error(subject, text):
    billing = read_billing(subject, text, SENDER, CONTEXT)
    assert billing is None or (billing.payee and billing.sentence and (billing.amount or 0) >= 0)
    assert asks_payment(text) in (True, False)
