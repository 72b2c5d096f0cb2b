from decimal import Decimal

import pytest

from tests.reader.invoices.test_attachments import lines, pdf

PRINTER = "Harbor Print <billing@harbor.example>"
TWO = "Invoice 501: EUR 100.00, due 20 March.\nInvoice 502: EUR 250.00, due 25 March."
BOTH = [("501", 100, "2026-03-20"), ("502", 250, "2026-03-25")]
LATER = "2026-03-09T15:00"


def bills(world):
    rows = [row for row in world.listed("bills") if row["status"] == "open"]
    return sorted((row["number"] or "", Decimal(row["amount"]), row["due"]) for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        TWO,
        f"Hello,\n\n{TWO}\nTotal due: EUR 350.00\n\nThank you",
        "Invoice 501 for EUR 100.00 is due 20 March and invoice 502 for EUR 250.00 is due 25 March.",
        "Invoice 501 (EUR 100.00, due 20 March) and invoice 502 (EUR 250.00, due 25 March), total EUR 350.00.",
        "Please pay EUR 100.00 for invoice 501 by 20 March and EUR 250.00 for invoice 502 by 25 March.",
        "Please pay invoices 501 (EUR 100.00, due 20 March) and 502 (EUR 250.00, due 25 March).",
        "Invoice 501 is for EUR 100.00. It is due 20 March. Invoice 502 is for EUR 250.00. It is due 25 March.",
        "Invoice no: 501\nAmount: EUR 100.00\nDue date: 20 March\n\n"
        "Invoice no: 502\nAmount: EUR 250.00\nDue date: 25 March\n\nTotal due: EUR 350.00",
        "These invoices are still open:\n- 501: EUR 100.00, due 20 March\n- 502: EUR 250.00, due 25 March",
        f"Invoice 500: EUR 70.00, paid.\n{TWO}",
        f"Thank you for your payment of EUR 70.00 for invoice 500.\n\nThese invoices are open:\n{TWO}",
        "Invoice   Date        Due date    Amount       Status\n"
        "500       2026-01-20  2026-02-20  EUR 70.00    Paid\n"
        "501       2026-02-20  2026-03-20  EUR 100.00   Open\n"
        "502       2026-02-25  2026-03-25  EUR 250.00   Open\n"
        "Total due                         EUR 350.00",
        "Reference\tDue\tAmount\nInvoice 501\t20 March\t€100.00\nInvoice 502\t25 March\t€250.00\nTotal due €350.00",
        "Please pay:\n#501 €100.00 due 20 March\n#502 €250.00 due 25 March",
        "Invoice | Due | Amount\n501 | 20 March | EUR 100.00\n502 | 25 March | EUR 250.00",
        "Date\tInvoice no.\tDue date\tAmount\tPaid\tBalance\n"
        "20 Jan 2026\t500\t20 Feb 2026\t€70.00\t€70.00\t€0.00\n"
        "20 Feb 2026\t501\t20 Mar 2026\t€130.00\t€30.00\t€100.00\n"
        "25 Feb 2026\t502\t25 Mar 2026\t€250.00\t€0.00\t€250.00",
        "Invoice  Due date  Amount  Balance\n501  20 March  €100.00  €100.00\n502  25 March  €250.00  €350.00",
        "Rechnung 501: 100,00 €, fällig am 20.03.2026\nRechnung 502: 250,00 €, fällig am 25.03.2026",
    ],
)
@pytest.mark.parametrize("subject", ["Invoices", "Statement of account"])
def test_each_invoice_is_a_bill(world, text, subject):
    world.receive(text, subject, sender=PRINTER)
    assert bills(world) == BOTH
    assert [kind for kind, _ in world.outline("2026-03-25")] == ["bill", "bill"]


@pytest.mark.parametrize(
    "text",
    [
        "Invoice 501: EUR 100.00\nInvoice 502: EUR 250.00\n\nPlease pay by 20 March.",
        "Invoice 501 (EUR 100.00) and invoice 502 (EUR 250.00) are due on 20 March.",
        "Please pay invoice #501 - €100 and invoice #502 - €250 by 20 March.",
        "Invoices 501 and 502, for EUR 100.00 and EUR 250.00 respectively, are due on 20 March.",
    ],
)
def test_one_day_for_all(world, text):
    world.receive(text, "Invoices", sender=PRINTER)
    assert bills(world) == [("501", 100, "2026-03-20"), ("502", 250, "2026-03-20")]


@pytest.mark.parametrize(
    ("text", "number", "amount"),
    [
        ("Invoices 501 and 502 are due on 20 March. Total due: EUR 350.00.", "", 350),
        ("Please pay invoices 501 and 502 (EUR 100.00, EUR 250.00) by 20 March.", "", 350),
        ("Invoice 502 replaces invoice 501 and is for EUR 250.00. Please pay by 20 March.", "502", 250),
        ("Invoice 501 for €100.00 was wrong. Please pay invoice 502 for €250.00 by 20 March.", "502", 250),
        ("Invoice 502: €250.00, due 20 March. Credit note CN-77: €50.00. Balance due: €200.00.", "502", 200),
        ("Invoice INV-042: €250.00, due 20 March.\nView invoice #42 (€250.00) online.", "INV-042", 250),
        ("Invoice 502\nInvoice item\tAmount\n100 flyers\t€250.00\nTotal due €250.00\nDue 20 March", "502", 250),
        ("Invoice 501 is paid. Invoice 502 for EUR 250.00 is due on 20 March.", "502", 250),
        (
            "Invoice 502\n\nInvoice item  Amount\n100 flyers  €50.00\n200 cards  €200.00\nTotal €250.00\nDue 20 March",
            "502",
            250,
        ),
    ],
)
def test_no_number_gets_the_sum_of_another(world, text, number, amount):
    world.receive(text, "Invoices", sender=PRINTER)
    assert bills(world) == [(number, amount, "2026-03-20")]


def test_a_reminder_updates_each(world):
    world.receive(TWO, "Invoices", sender=PRINTER)
    text = "These invoices are unpaid:\nInvoice 501: EUR 105.00, due 27 March\nInvoice 502: EUR 255.00, due 30 March"
    world.receive(text, "Payment reminder", sender=PRINTER, at=LATER)
    assert bills(world) == [("501", 105, "2026-03-27"), ("502", 255, "2026-03-30")]


def test_a_reminder_with_one_sum_adds_only_what_is_new(world):
    world.receive(TWO, "Invoices", sender=PRINTER)
    text = "Invoices 501, 502 and 503 are unpaid. Please pay EUR 400.00 by 30 March."
    world.receive(text, "Payment reminder", sender=PRINTER, at=LATER)
    assert [bill[:2] for bill in bills(world)] == [("501", 100), ("502", 250), ("503", 50)]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("We received your payment of EUR 350.00 for invoices 501 and 502.", []),
        ("We received your payment for invoice 501 and invoice 502.", []),
        ("Thank you for your payment.\nInvoice 501: EUR 100.00\nInvoice 502: EUR 250.00\nTotal paid: EUR 350.00", []),
        ("We received your payment of EUR 150.00 for invoices 501 and 502.", [("502", 200)]),
        ("We received your payment of EUR 250.00 for invoice 502.", [("501", 100)]),
        ("We received EUR 100.00 for invoice 501. Invoice 502 (EUR 250.00) is still outstanding.", [("502", 250)]),
    ],
)
def test_a_receipt_closes_what_it_names(world, text, left):
    world.receive(TWO, "Invoices", sender=PRINTER)
    world.receive(text, "Payment received", sender=PRINTER, at=LATER)
    assert [bill[:2] for bill in bills(world)] == left


@pytest.mark.parametrize(
    "text",
    [
        "Please find our invoices attached.",
        "Please find invoices 501 and 502 attached. Total due: EUR 350.00.",
        "Please find invoice 501 attached, with one more. Total due: EUR 350.00.",
        TWO,
    ],
)
def test_each_attached_invoice_is_a_bill(world, text):
    message = world.message(text, "Invoices", sender=PRINTER)
    for number, amount, due in BOTH:
        page = lines(f"Invoice no: {number}", f"Due date: {due}", f"Total due: EUR {amount}.00")
        message.add_attachment(pdf(page).data, "application", "pdf", filename=f"invoice-{number}.pdf")
    world.add(message)
    assert bills(world) == BOTH


def test_each_sent_invoice_is_awaited_until_it_is_paid(world):
    sent = world.send(f"Please find my invoices below.\n{TWO}", "Invoices")
    assert len(world.listed("followups")) == 2
    world.receive("We have paid invoices 501 and 502 today.", answers=sent, at=LATER)
    assert world.listed("followups") == []
