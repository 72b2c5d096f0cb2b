"""Chooses which attachments to open, and whose word counts where they and the mail differ."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from mailday.mail.message import Attachment, Message
from mailday.reader.bills.document import read_document
from mailday.reader.bills.itemising import together
from mailday.reader.bills.payee import prefer_name, sender_name, tidy_name
from mailday.reader.bills.reader import disowns_bill, invoice_numbers, names_bill
from mailday.reader.bills.vocabulary import mentions_billing
from mailday.reader.invoices.einvoice import read_einvoice
from mailday.reader.invoices.markup import read_markup
from mailday.reader.invoices.pdf import UnreadablePdf, embedded_xml, page_text
from mailday.text.facts import Billing, Context
from mailday.text.invoice_numbers import bare_number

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
    own_name = found.payee if found else sender_name(message.author)
    invoices = _distinct(documents)
    if (found and (found.others or found.covers)) or (invoices[1:] and (not found or _speaks_of_all(found))):
        return _several(found, invoices, own_name)
    number = found.number if found else None
    best = max(
        documents,
        key=lambda one: (bool(number) and one.billing.number == number, one.structured, bool(one.billing.number)),
    )
    return _completed(found, best, own_name)


def _completed(mail: Billing | None, document: _Document, own_name: str) -> Billing:
    payee = prefer_name(tidy_name(document.billing.payee), own_name)
    return replace(_combine(mail, document) if mail else document.billing, payee=payee)


def _speaks_of_all(mail: Billing) -> bool:
    """A reminder or receipt that names one invoice is for that one alone."""
    return mail.kind == "bill" or not mail.number


def _distinct(documents: list[_Document]) -> list[_Document]:
    """One for each invoice. The same one often comes in two formats, and a statement only adds the others up."""
    invoices: dict[str, _Document] = {}
    exact = {one.billing.amount for one in documents if one.structured}
    for one in sorted(documents, key=lambda one: not one.structured):
        billing = one.billing
        if billing.number and billing.amount is not None and (one.structured or billing.amount not in exact):
            invoices.setdefault(bare_number(billing.number), one)
    total = sum(one.billing.amount or 0 for one in invoices.values())
    return [one for one in invoices.values() if len(invoices) < 3 or 2 * (one.billing.amount or 0) != total]


def _several(found: Billing | None, invoices: list[_Document], own_name: str) -> Billing:
    """The mail's sum and day go only to the invoice that it gives them for."""
    if found is None:
        return together(invoices[0].billing, [_completed(None, one, own_name) for one in invoices])
    attached = {bare_number(one.billing.number): one for one in invoices}
    if found.covers and not attached.keys() >= set(map(bare_number, found.covers)):
        return found
    parts = {bare_number(part.number): part for part in found.each if part.number}
    for number, one in attached.items():
        said = parts.get(number) if found.others else None
        due = None if one.billing.due or found.others else found.due
        general = replace(found.each[0], number=None, amount=None, currency=None, due=due, covers=())
        parts[number] = _completed(said or general, one, own_name)
    listed = [part for number, part in parts.items() if found.others or number in attached]
    return together(found, [replace(part, known_as=None) for part in listed])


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
    if attachment.kind in ("jsonld", "microdata"):
        return read_markup(attachment)
    return read_einvoice(attachment.data, context) if attachment.kind == "xml" else None


def _pdfs_worth_opening(found: Billing | None, message: Message, attachments: list[Attachment]) -> list[Attachment]:
    pdfs = [attachment for attachment in attachments if attachment.kind == "pdf"]
    if found or _is_bare(message) or mentions_billing(f"{message.subject}\n{message.text[:_OPENING]}"):
        return sorted(pdfs, key=lambda pdf: not mentions_billing(pdf.name))[:MOST_PDFS]
    return [pdf for pdf in pdfs if mentions_billing(pdf.name)][:MOST_PDFS]


def _read_pdf(attachment: Attachment, message: Message, context: Context, announced: bool) -> Iterator[_Document]:
    if embedded := next(filter(None, (read_einvoice(xml, context) for xml in embedded_xml(attachment.data))), None):
        yield _Document(embedded, structured=True)
        return
    text = page_text(attachment.data)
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
