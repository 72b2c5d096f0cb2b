from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.text.money import find_figures, find_money, named_currency


def read(text, domain=""):
    return [f"{money.amount} {money.currency}" for money in find_money(text, domain)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.234,56 €", ["1234.56 EUR"]),
        ("EUR 48,90", ["48.90 EUR"]),
        ("CHF 2’450.00", ["2450.00 CHF"]),
        ("$1,234", ["1234 USD"]),
        ("1\u00a0234,56\u00a0€", ["1234.56 EUR"]),
        ("1 234,56 €", ["1234.56 EUR"]),
        ("€1.234", ["1234 EUR"]),
        ("1.234.567,89EUR", ["1234567.89 EUR"]),
        ("₹1,23,456.50", ["123456.50 INR"]),
        ("Rs. 500/-", ["500 INR"]),
        ("€ 45,-", ["45 EUR"]),
        ("45,- €", ["45 EUR"]),
        ("KWD 12.500", ["12.500 KWD"]),
        ("€0,125", ["0.125 EUR"]),
        ("R$ 99,90 or A$20 or US$5.", ["99.90 BRL", "20 AUD", "5 USD"]),
        ("$40 CAD", ["40 CAD"]),
        ("AUD $40", ["40 AUD"]),
        ("forty or 40 dollars", ["40 USD"]),
        ("$1.5 million and $20k", ["1500000.0 USD", "20000 USD"]),
        ("-$8.10, $-2 and €−3", ["-8.10 USD", "-2 USD", "-3 EUR"]),
        ("$10-$20", ["10 USD", "20 USD"]),
        ("Total - $50", ["50 USD"]),
        ("2 $50", ["50 USD"]),
        ("2 € 50 €", ["2 EUR", "50 EUR"]),
        ("$5 100 times", ["5 USD"]),
        ("48,90 € 14 Tage", ["48.90 EUR"]),
        ("PHP 8, release 3.4.1, 19.50 and hours 12", []),
    ],
)
def test_sums(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "domain", "expected"),
    [
        ("$5", "shop.com.au", "5 AUD"),
        ("US$5", "shop.ca", "5 USD"),
        ("$5 (prices in NZD)", "shop.example", "5 NZD"),
        ("$5, billed in USD", "shop.ca", "5 USD"),
        ("5 kr", "butikk.no", "5 NOK"),
        ("5 kr, DKK", "shop.example", "5 DKK"),
    ],
)
def test_shared_signs(text, domain, expected):
    assert read(text, domain) == [expected]


def test_offsets_take_in_the_sign():
    text = "Pay EUR 48,90 or 5 £."
    assert [text[money.at : money.end] for money in find_money(text)] == ["EUR 48,90", "5 £"]


def test_bare_figures_have_cents_and_are_no_dates_or_rates():
    assert [money.amount for money in find_figures("12  319.00 14.50% 21.05.14 v1.20")] == [Decimal("319.00")]


def test_named_currency():
    assert named_currency("Betrag in EUR, Summe EUR, oder $") == "EUR"
    assert named_currency("no currency") is None


@given(st.integers(0, 10**11), st.sampled_from([",.", ".,", "'.", "\u00a0,"]), st.sampled_from(["€{}", "{} EUR"]))
def test_every_grouping_reads_back(cents, marks, form):
    amount = Decimal(cents).scaleb(-2)
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert read(f"Pay {form.format(written)}, please.") == [f"{amount} EUR"]


@given(st.text("0123456789.,' -$€EURkr\n"))
def test_sums_never_overlap(text):
    edges = [edge for money in find_figures(text) for edge in (money.at, money.end)]
    assert edges == sorted(edges)
