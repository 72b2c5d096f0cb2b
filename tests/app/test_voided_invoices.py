import pytest

from tests.world import DANA

PRINTER = "Harbor Print <billing@harbor.example>"
INVOICE = "Invoice 2041: EUR 100.00, due 20 March."
LATER = "2026-03-09T15:00"


def statuses(world):
    return {row["number"]: row["status"] for row in world.listed("bills", "--all")}


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Your account", "We have cancelled invoice 2041. Nothing is owed."),
        ("Your account", "Invoice 2041 has been voided."),
        ("Your account", "Invoice #2041 for EUR 100.00 was cancelled."),
        ("Sorry", "Invoice 2041 was sent to you in error. You need not do anything."),
        ("Sorry", "Please disregard invoice 2041."),
        ("Invoice 2041 cancelled", "Sorry for the trouble."),
        ("Invoice 2041", "This invoice is now void."),
        ("Re: Invoice 2041", "You are right. I've cancelled the invoice."),
        ("Ihr Konto", "Die Rechnung Nr. 2041 über 100,00 € wurde storniert."),
        ("Votre compte", "La facture 2041 a été annulée."),
        ("Su cuenta", "Hemos anulado la factura 2041."),
        ("Uw account", "Factuur 2041 is komen te vervallen."),
    ],
)
def test_a_voided_invoice_is_dismissed(world, subject, text):
    world.receive(INVOICE, "Invoice 2041", sender=PRINTER)
    world.receive(text, subject, sender=PRINTER, at=LATER)
    assert statuses(world) == {"2041": "dismissed"}
    assert world.outline("2026-03-20") == []


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Your account", "Invoice 2041 has not been cancelled."),
        ("Your account", "If invoice 2041 was sent in error, let us know."),
        ("Your account", "Has invoice 2041 been cancelled on your side?"),
        ("Your account", "Invoice 2041 will be cancelled once the goods are back."),
        ("Your account", "Your payment for invoice 2041 was cancelled."),
        ("Your account", "The direct debit for invoice 2041 has been cancelled."),
        ("Your account", "Your order was cancelled, but invoice 2041 stands."),
        ("Your account", "Please do not ignore invoice 2041."),
        ("Your account", "If you have already paid, please disregard invoice 2041."),
        ("Your account", "Invoice 2040 has been voided."),
        ("Re: Invoice 2041 cancelled", "That was our mistake, it still stands."),
        ("Invoice 2041", "Invoice 2041 was cancelled and issued anew. Please pay EUR 100.00 by 20 March."),
    ],
)
def test_other_talk_of_cancelling_leaves_the_bill(world, subject, text):
    world.receive(INVOICE, "Invoice 2041", sender=PRINTER)
    world.receive(text, subject, sender=PRINTER, at=LATER)
    assert statuses(world) == {"2041": "open"}


@pytest.mark.parametrize(
    "options",
    [
        {"sender": "Harbor Print <billing@elsewhere.example>"},
        {"sender": PRINTER, "headers": {"Authentication-Results": "mx.acme.example; dmarc=fail"}},
    ],
)
def test_only_its_sender_can_void_an_invoice(world, options):
    world.receive(INVOICE, "Invoice 2041", sender=PRINTER)
    world.receive("Invoice 2041 has been voided.", "Your account", at=LATER, **options)
    assert statuses(world) == {"2041": "open"}


@pytest.mark.parametrize(
    "text",
    [
        "Invoice 2041 has been cancelled. Attached is invoice 2042 for EUR 90.00, due 25 March.",
        "Please disregard invoice 2041. Invoice 2042: EUR 90.00, due 25 March.",
        "We have voided invoice 2041. Please pay invoice 2042 for EUR 90.00 by 25 March instead.",
    ],
)
def test_the_invoice_that_replaces_it_is_the_bill(world, text):
    world.receive(INVOICE, "Invoice 2041", sender=PRINTER)
    world.receive(text, "Corrected invoice", sender=PRINTER, at=LATER)
    assert statuses(world) == {"2041": "dismissed", "2042": "open"}


def test_the_users_own_voided_invoice_is_no_longer_awaited(world):
    world.send(f"Here is my invoice. {INVOICE}", "Invoice 2041", to=DANA)
    assert world.outline("2026-03-20") == [("followup", "2026-03-20")]
    world.send("I have cancelled invoice 2041.", "Our project", to=DANA, at=LATER)
    assert world.outline("2026-03-20") == []
