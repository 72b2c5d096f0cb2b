"""Chooses which attachments to open, and whose word counts where they and the mail differ."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from mailday.invoices.einvoice import read_einvoice
from mailday.invoices.markup import read_jsonld, read_microdata
from mailday.invoices.pdf import UnreadablePdf, read_pdf
from mailday.language.billing.document import read_document
from mailday.language.billing.payee import prefer_name, sender_name, tidy_name
from mailday.language.billing.reader import disowns_bill, invoice_numbers, names_bill
from mailday.language.billing.vocabulary import mentions_billing
from mailday.language.facts import Billing, Context
from mailday.mail.message import Attachment, Message

MOST_PDFS = 5
_NEXT_TO_NO_TEXT = 80
_OPENING = 2_000

T = TypeVar("T")


class _Document(Struct, frozen=True):
    billing: Billing
    structured: bool


def merge_attachments(
    found: Billing | None, message: Message, attachments: list[Attachment], context: Context
) -> Billing | None:
    documents = [
        _Document(billing, structured=True)
        for attachment in attachments
        if (billing := _read_structured(attachment, context))
    ]
    pdfs = _pdfs_worth_opening(found, message, attachments)
    if pdfs and found is None:
        found = _bill_by_subject(message)
    unread = ""
    for attachment in pdfs:
        try:
            documents.extend(_read_pdf(attachment, message, context, announced=found is not None))
        except UnreadablePdf as error:
            unread = unread or f"{_name(attachment)} {error}"
    if not documents:
        if found and pdfs and found.amount is None and not unread:
            unread = f"{_name(pdfs[0])} shows no total"
        return found and replace(found, unread=unread)
    if found is None and disowns_bill(message.subject, message.text):
        return None
    number = found.number if found else None
    best = max(
        documents,
        key=lambda one: (bool(number) and one.billing.number == number, one.structured, bool(one.billing.number)),
    )
    own_name = found.payee if found else sender_name(message.author)
    payee = prefer_name(tidy_name(best.billing.payee), own_name)
    return replace(_combine(found, best) if found else best.billing, payee=payee)


def _name(pdf: Attachment) -> str:
    return pdf.name or "the PDF"


def _is_bare(message: Message) -> bool:
    return len(message.text) <= _NEXT_TO_NO_TEXT


def _bill_by_subject(message: Message) -> Billing | None:
    """A PDF under the subject "Invoice 12" is a bill even if it cannot be read."""
    if not _is_bare(message) or not names_bill(message.subject) or disowns_bill(message.subject, message.text):
        return None
    number = min(invoice_numbers(message.subject), default=None)
    return Billing("bill", message.subject, sender_name(message.author), number)


def _read_structured(attachment: Attachment, context: Context) -> Billing | None:
    if attachment.kind == "jsonld":
        return read_jsonld(attachment.data)
    if attachment.kind == "microdata":
        return read_microdata(attachment.data)
    return read_einvoice(attachment.data, context) if attachment.kind == "xml" else None


def _pdfs_worth_opening(found: Billing | None, message: Message, attachments: list[Attachment]) -> list[Attachment]:
    pdfs = [attachment for attachment in attachments if attachment.kind == "pdf"]
    named = [pdf for pdf in pdfs if mentions_billing(pdf.name)]
    if found or _is_bare(message) or mentions_billing(f"{message.subject}\n{message.text[:_OPENING]}"):
        return sorted(pdfs, key=lambda pdf: pdf not in named)[:MOST_PDFS]
    return named[:MOST_PDFS]


def _read_pdf(attachment: Attachment, message: Message, context: Context, announced: bool) -> Iterator[_Document]:
    with read_pdf(attachment.data) as pdf:
        if embedded := next(filter(None, (read_einvoice(xml, context) for xml in pdf.embedded_xml())), None):
            yield _Document(embedded, structured=True)
            return
        text = pdf.text()
    if billing := read_document(text, message.sender.email.rpartition("@")[2], context, announced):
        yield _Document(billing, structured=False)


def _combine(mail: Billing, document: _Document) -> Billing:
    attached = document.billing
    # A reminder or a receipt is newer than the invoice that it carries along.
    is_plain = mail.kind == "bill"
    first, second = (attached, mail) if is_plain and document.structured else (mail, attached)
    priced = first if first.amount is not None else second
    return replace(
        mail,
        kind=attached.kind if is_plain else mail.kind,
        number=_either(first.number, second.number),
        amount=priced.amount,
        currency=priced.currency or first.currency or second.currency,
        due=_either(first.due, second.due),
        terms_days=_either(first.terms_days, second.terms_days),
        accounts=tuple(dict.fromkeys(mail.accounts + attached.accounts)),
    )


def _either(first: T | None, second: T | None) -> T | None:
    return second if first is None else first
