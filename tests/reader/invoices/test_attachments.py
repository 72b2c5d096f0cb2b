import io
import json
import zlib
from datetime import UTC, date, datetime
from decimal import Decimal

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.core.records import Contact
from mailday.mail.message import Attachment, Message
from mailday.reader.bills import read_billing
from mailday.reader.invoices import pdf as pdf_module
from mailday.reader.invoices import with_attachments
from mailday.text.facts import Context

NOW = datetime(2026, 3, 9, 9, tzinfo=UTC)
SENDER = Contact("Ana Ruiz", "ana@ruiz.example")
CHAT = "Here are the notes from the walk on Saturday, with a map of where we went and where we stopped for lunch."


def read(*attachments, subject="February", text="Please find the February invoice attached."):
    context = Context(NOW, UTC, day_first=True)
    message = Message("id", NOW, SENDER, SENDER, subject, text, attachments=attachments)
    return with_attachments(read_billing(subject, text, SENDER, context), message, context)


def facts(billing):
    return billing.kind, billing.number, str(billing.amount), billing.currency


def pdf(*pages, name="scan.pdf", trailer=""):
    """Each page is a list of (x, y, text), drawn in that order."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        drawn = "\n".join(f"BT /F 10 Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET" for x, y, text in page)
        resources = "/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return Attachment(name, "pdf", f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode())


def nested_forms(*drawings):
    """One page with the first drawing. In each, `/X Do` draws the next."""
    head = pdf([]).data.partition(b"4 0 obj")[0]
    page = b"4 0 obj\n<</Type/Page/Parent 2 0 R/Contents 5 0 R/Resources<</XObject<</X 6 0 R>>>>>>\nendobj\n"
    form = b"%d 0 obj\n<</Subtype/Form/Resources<</XObject<</X %d 0 R>>>>/Filter/FlateDecode/Length %d>>\n"
    forms = b"".join(
        form % (number, number + 1, len(packed)) + b"stream\n" + packed + b"\nendstream\nendobj\n"
        for number, packed in enumerate(map(zlib.compress, drawings), 5)
    )
    return Attachment("scan.pdf", "pdf", head + page + forms + b"trailer\n<</Root 1 0 R>>\n%%EOF")


# A few kilobytes each: billions of steps that draw nothing, and a billion letters.
ENDLESS = nested_forms(b"/X Do " * 5_000, b"q Q " * 1_000_000)
GREEDY = nested_forms(*[b"/X Do " * 1_000] * 2, b"BT /F 9 Tf (a) Tj ET " * 1_000)


def lines(*texts):
    """One line of the page for each text; `|` moves to the next column."""
    return [
        (40 + 130 * x, 800 - 16 * y, cell) for y, text in enumerate(texts) for x, cell in enumerate(text.split("|"))
    ]


def embed(attachment, xml):
    with pypdfium2.PdfDocument(attachment.data) as document:
        document.new_attachment("factur-x.xml").set_data(xml.data)
        document.save(saved := io.BytesIO())
    return Attachment(attachment.name, "pdf", saved.getvalue())


def cii(payable="<DuePayableAmount>70.00</DuePayableAmount>", code=380, means=58, first_version=False):
    root, header = ("CrossIndustryDocument", "Header") if first_version else ("CrossIndustryInvoice", "")
    xml = f"""<{root} xmlns="urn:any">
      <{header}ExchangedDocument><ID>R-9</ID><TypeCode>{code}</TypeCode></{header}ExchangedDocument>
      <Transaction>
        <Agreement><SellerTradeParty><Name>Kiefer Holz GmbH</Name></SellerTradeParty></Agreement>
        <Settlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
          <SpecifiedTradeSettlementPaymentMeans><TypeCode>{means}</TypeCode><PayeePartyCreditorFinancialAccount>
            <IBANID>DE89 3704 0044 0532 0130 00</IBANID>
          </PayeePartyCreditorFinancialAccount></SpecifiedTradeSettlementPaymentMeans>
          <SpecifiedTradePaymentTerms><DueDateDateTime><DateTimeString>20260401</DateTimeString></DueDateDateTime>
          </SpecifiedTradePaymentTerms>
          <Sums><GrandTotalAmount>100.00</GrandTotalAmount><TotalPrepaidAmount>30.00</TotalPrepaidAmount>{payable}</Sums>
        </Settlement>
      </Transaction></{root}>"""
    return Attachment("invoice.xml", "xml", xml.encode())


def ubl(root="Invoice"):
    xml = f"""<{root} xmlns="urn:ubl" xmlns:b="urn:basic"><b:ID>U-1</b:ID><b:DueDate>2026-04-02</b:DueDate>
      <b:DocumentCurrencyCode>SEK</b:DocumentCurrencyCode>
      <LegalMonetaryTotal><b:PayableAmount>1250.50</b:PayableAmount></LegalMonetaryTotal></{root}>"""
    return Attachment("u.xml", "xml", xml.encode())


SIMPLE = lines("INVOICE", "Invoice number:|77-A", "Subtotal|$100.00", "Tax|$8.00", "Total|$108.00")


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (SIMPLE, ("bill", "77-A", "108.00", "USD")),
        (SIMPLE[::-1], ("bill", "77-A", "108.00", "USD")),
        (lines("INVOICE", "# 31", "Total|£90.00", "Paid|£40.00", "Balance Due|£50.00"), ("bill", "31", "50.00", "GBP")),
        (
            [
                *lines("|Klantnummer|Factuurnummer|Datum", "Postbus 1|4410|VF2291|1-3-2026", "Totaal excl. btw|41,31"),
                (40, 600, "Totaal"),
                (300, 600, "EUR"),
                (480, 600, "49,99"),
            ],
            ("bill", "VF2291", "49.99", "EUR"),
        ),
        (
            lines("Facture n°5620 du 2 mars 2026", "Total HT|TVA|Total TTC", "1 000,00 €|200,00 €|1 200,00 €"),
            ("bill", "5620", "1200.00", "EUR"),
        ),
        (
            lines("Rechnung Nr. 88", "Alle Beträge in EUR", "Summe netto|100,00", "Summe brutto|119,00"),
            ("bill", "88", "119.00", "EUR"),
        ),
        (lines("Tax Invoice", "Booking ID|HZ20", "Grand Total|Rs 1939"), ("bill", "HZ20", "1939", "INR")),
        (lines("Invoice 5", "Total|$20.00", "Amount due|$0.00"), ("receipt", "5", "20.00", "USD")),
        (lines("Credit note", "Credit note no. C-2", "Total|$20.00"), ("refund", "C-2", "20.00", "USD")),
    ],
)
def test_layouts(page, expected):
    assert facts(read(pdf(page))) == expected


def test_small_print_does_not_change_the_kind():
    page = [*SIMPLE, (40, 99, "Overdue invoices bear interest. Your refund is issued when goods come back.")]
    assert read(pdf(page)).kind == "bill"


def test_due_date_below_its_heading():
    page = lines("Invoice no.|Invoice date|Due date", "12|02/03/2026|01/04/2026", "Total|€5.00")
    assert read(pdf(page)).due.start == date(2026, 4, 1)


def test_total_on_the_last_of_many_pages():
    pages = [lines("Invoice 12"), *[lines("Calls|1.00")] * 30, lines("Total due|$30.00")]
    assert facts(read(pdf(*pages))) == ("bill", "12", "30.00", "USD")


def test_the_invoice_is_chosen_among_other_files():
    terms = pdf(lines("Terms of business", "Our liability is limited to a total of $5,000.00."))
    assert facts(read(terms, pdf(SIMPLE))) == ("bill", "77-A", "108.00", "USD")


@pytest.mark.parametrize(
    ("name", "text", "is_bill"),
    [
        ("scan.pdf", "", True),
        ("Invoice_77.pdf", CHAT, True),
        ("scan.pdf", CHAT, False),
        ("scan.pdf", "Could you resend your invoice? This copy has the wrong address.", False),
    ],
)
def test_a_pdf_alone_makes_a_bill_only_on_a_hint(name, text, is_bill):
    assert (read(pdf(SIMPLE, name=name), text=text) is not None) is is_bill


def test_a_quote_is_no_bill():
    assert read(pdf(lines("Quotation", "Garden wall, as discussed", "Total due|$900.00")), text="") is None


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<33><33>]"


@pytest.mark.parametrize(
    ("attachment", "why"),
    [
        (pdf(SIMPLE, trailer=LOCK), "scan.pdf is encrypted"),
        (pdf([]), "scan.pdf has no text: it may be a scan"),
        (Attachment("a.pdf", "pdf", b"%PDF-1.4 and no more"), "a.pdf is damaged"),
        (Attachment("a.pdf", "pdf", b""), "a.pdf is damaged"),
        (pdf(lines("A page about something else altogether")), "scan.pdf shows no total"),
    ],
)
def test_an_unreadable_pdf_still_gives_the_bill(attachment, why):
    billing = read(attachment)
    assert (billing.kind, billing.amount, billing.unread) == ("bill", None, why)


@pytest.mark.parametrize(("limit", "why"), [("LARGEST_PDF", "is larger than"), ("MOST_SECONDS", "takes more than")])
def test_limits(monkeypatch, limit, why):
    monkeypatch.setattr(pdf_module, limit, -1)
    assert why in read(pdf(SIMPLE)).unread


@pytest.mark.parametrize(
    ("attachment", "limit", "value", "why"),
    [(ENDLESS, "MOST_SECONDS", 0.5, "0.5 seconds"), (GREEDY, "MOST_MEMORY", 100_000_000, "100 MB of memory")],
    ids=["time", "memory"],
)
def test_a_page_is_stopped_at_a_limit_and_the_next_pdf_is_read(monkeypatch, attachment, limit, value, why):
    monkeypatch.setattr(pdf_module, limit, value)
    assert read(attachment).unread == f"scan.pdf takes more than {why} to read"
    assert facts(read(attachment, pdf(SIMPLE))) == ("bill", "77-A", "108.00", "USD")


def test_embedded_data_beats_the_printed_page():
    billing = read(embed(pdf(SIMPLE), cii()))
    assert facts(billing) == ("bill", "R-9", "70.00", "EUR")
    assert (billing.payee, billing.due.start) == ("Kiefer Holz", date(2026, 4, 1))
    assert billing.accounts == ("DE89370400440532013000",)


@pytest.mark.parametrize(
    ("attachment", "expected"),
    [
        (cii(payable="", first_version=True), ("bill", "R-9", "70.00", "EUR")),
        (cii(payable="<DuePayableAmount>0</DuePayableAmount>"), ("receipt", "R-9", "100.00", "EUR")),
        (cii(code=381), ("refund", "R-9", "70.00", "EUR")),
        (cii(means=59), ("autopay", "R-9", "70.00", "EUR")),
        (ubl(), ("bill", "U-1", "1250.50", "SEK")),
        (ubl("CreditNote"), ("refund", "U-1", "1250.50", "SEK")),
    ],
)
def test_einvoices(attachment, expected):
    assert facts(read(attachment)) == expected


def test_the_mail_decides_the_kind_and_a_reminder_its_figures():
    assert facts(read(cii(), text="Thank you for your payment, invoice R-9 is paid.")) == (
        "receipt",
        "R-9",
        "70.00",
        "EUR",
    )
    assert facts(read(cii(), text="Your invoice is overdue. Total due: €75.00")) == ("reminder", "R-9", "75.00", "EUR")


@pytest.mark.parametrize(
    "xml", [b'<!DOCTYPE a [<!ENTITY e "U">]>' + ubl().data, b"<Invoice>", b'<?xml version="1.0" encoding="x"?><a/>']
)
def test_bad_xml_is_passed_over(xml):
    assert read(Attachment("a.xml", "xml", xml)).amount is None


def test_jsonld():
    invoice = {
        "@type": "Invoice",
        "provider": {"@type": "Organization", "name": "Volt Energy"},
        "totalPaymentDue": {"price": 70.10, "priceCurrency": "USD"},
        "paymentDueDate": "2026-03-30T08:00:00-07:00",
        "paymentStatus": "https://schema.org/PaymentAutomaticallyApplied",
    }
    billing = read(Attachment("", "jsonld", json.dumps({"@graph": [invoice]}).encode()), text=CHAT)
    assert (billing.kind, billing.payee, billing.amount) == ("autopay", "Volt Energy", Decimal("70.1"))
    assert billing.due.start == date(2026, 3, 30)


def test_microdata():
    html = """<div itemscope itemtype="http://schema.org/Invoice">
      <p itemprop="minimumPaymentDue" itemscope><span itemprop="price">$10.00</span></p>
      <div><p itemprop="totalPaymentDue" itemscope><span itemprop="price">$70.00</span></p></div>
      <meta itemprop="confirmationNumber" content="M-4"></div>"""
    assert facts(read(Attachment("", "microdata", html.encode()), text=CHAT)) == ("bill", "M-4", "70.00", "USD")


KEYS = st.sampled_from(["@type", "totalPaymentDue", "price", "paymentDue", "provider", "name", "paymentStatus"])
LEAVES = st.sampled_from(["Invoice", "NaN", "2026-13-45", "1e999", None, True, 5, -2.5])


@given(
    st.dictionaries(
        KEYS, st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=6)
    )
)
def test_any_jsonld_leaves_a_finite_amount(tree):
    billing = read(Attachment("", "jsonld", json.dumps(tree | {"@type": "Invoice"}).encode()))
    assert billing.amount is None or billing.amount.is_finite()


@given(st.sampled_from([pdf(SIMPLE), cii()]), st.integers(0, 900), st.binary(max_size=8))
def test_damage_never_loses_the_bill(attachment, at, junk):
    data = attachment.data[:at] + junk + attachment.data[at + 8 :]
    assert read(Attachment(attachment.name, attachment.kind, data)) is not None


def test_a_subject_is_enough_when_the_pdf_is_a_scan():
    billing = read(pdf([]), subject="Invoice 12", text="")
    assert (billing.kind, billing.number, billing.unread) == ("bill", "12", "scan.pdf has no text: it may be a scan")
    assert read(pdf([]), subject="Re: Invoice 12", text="") is None


def test_an_address_beside_the_title_is_no_number():
    billing = read(pdf(lines("INVOICE|12 High Street", "Amount due on 3 April 2026|$9.00")))
    assert (billing.number, billing.due.start) == (None, date(2026, 4, 3))
