"""Reads e-invoices: Cross Industry Invoice (Factur-X, ZUGFeRD 1 and 2, XRechnung) and UBL."""

from decimal import Decimal
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring
from msgspec import Struct

from mailday.reader.bills import payment_terms
from mailday.reader.bills.deadlines import labelled_day
from mailday.reader.bills.kinds import BillingKind
from mailday.reader.bills.sheet import Sheet
from mailday.reader.invoices.values import amount_of, currency_of, day_of, describe
from mailday.text.facts import Billing, Context

LARGEST_XML = 20_000_000
_LONGEST_VALUE = 500
# UNTDID 1001: credit notes, and the self-billed invoice, whose reader is the one who gets paid.
_CREDIT_TYPES = frozenset({"81", "83", "261", "262", "296", "308", "381", "389", "396", "420", "458", "532"})
# UNTDID 4461: direct debits.
_DEBIT_MEANS = frozenset({"49", "59"})


class _Syntax(Struct, frozen=True):
    """Where each value is. A path has no namespaces; `|` parts the paths to try in turn."""

    number: str
    type_code: str
    currency: str
    payable: str
    total: str
    prepaid: str
    due: str
    terms: str
    payee: str
    means: str
    accounts: str


_CII = _Syntax(
    number="ExchangedDocument/ID|HeaderExchangedDocument/ID",
    type_code="ExchangedDocument/TypeCode|HeaderExchangedDocument/TypeCode",
    currency="*/*/InvoiceCurrencyCode",
    payable="*/*/*/DuePayableAmount",
    total="*/*/*/GrandTotalAmount",
    prepaid="*/*/*/TotalPrepaidAmount",
    due="*/*/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",
    terms="*/*/SpecifiedTradePaymentTerms/Description",
    payee="*/*/PayeeTradeParty/Name|*/*/SellerTradeParty/Name",
    means="*/*/SpecifiedTradeSettlementPaymentMeans/TypeCode",
    accounts="*/*/*/PayeePartyCreditorFinancialAccount/IBANID",
)
_UBL = _Syntax(
    number="ID",
    type_code="InvoiceTypeCode",
    currency="DocumentCurrencyCode",
    payable="LegalMonetaryTotal/PayableAmount",
    total="LegalMonetaryTotal/TaxInclusiveAmount",
    prepaid="LegalMonetaryTotal/PrepaidAmount",
    due="DueDate|PaymentMeans/PaymentDueDate",
    terms="PaymentTerms/Note",
    payee="PayeeParty/PartyName/Name|AccountingSupplierParty/Party/PartyName/Name"
    "|AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName",
    means="PaymentMeans/PaymentMeansCode",
    accounts="PaymentMeans/PayeeFinancialAccount/ID",
)
_SYNTAX_BY_ROOT = {"CrossIndustryInvoice": _CII, "CrossIndustryDocument": _CII, "Invoice": _UBL, "CreditNote": _UBL}


def read_einvoice(data: bytes, context: Context) -> Billing | None:
    """None for any other XML, and for XML that is broken, huge or declares entities."""
    root = _parse(data)
    if root is None or (syntax := _SYNTAX_BY_ROOT.get(root.tag)) is None:
        return None
    total, payable = amount_of(_first(root, syntax.total)), amount_of(_first(root, syntax.payable))
    if payable is None:
        if total is None:
            return None
        payable = total - (amount_of(_first(root, syntax.prepaid)) or 0)
    number, currency = _first(root, syntax.number), currency_of(_first(root, syntax.currency))
    amount = payable or total or payable
    terms = "\n".join(_all(root, syntax.terms))[:_LONGEST_VALUE]
    return Billing(
        kind=_kind(root, syntax, payable),
        sentence=describe(number, amount, currency),
        payee=_first(root, syntax.payee),
        number=number or None,
        amount=amount,
        currency=currency,
        # With several dates, the earlier ones earn a discount.
        due=day_of(max(_all(root, syntax.due), default="")) or labelled_day(Sheet(terms), context, "due"),
        terms_days=payment_terms(terms),
        accounts=tuple(dict.fromkeys(account.replace(" ", "") for account in _all(root, syntax.accounts))),
    )


def _kind(root: Element, syntax: _Syntax, payable: Decimal) -> BillingKind:
    if root.tag == "CreditNote" or _first(root, syntax.type_code) in _CREDIT_TYPES or payable < 0:
        return "refund"
    if not payable:
        return "receipt"
    return "autopay" if _first(root, syntax.means) in _DEBIT_MEANS else "bill"


def _parse(data: bytes) -> Element | None:
    if len(data) > LARGEST_XML:
        return None
    try:
        root: Element = fromstring(data.lstrip())
    except (ParseError, ValueError, LookupError):  # defusedxml's refusals are ValueErrors; LookupError: no such charset
        return None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    # Peppol wraps the invoice in an envelope.
    return root[-1] if root.tag == "StandardBusinessDocument" and len(root) else root


def _all(root: Element, paths: str) -> list[str]:
    texts = ((element.text or "")[:_LONGEST_VALUE] for path in paths.split("|") for element in root.iterfind(path))
    return [" ".join(text.split()) for text in texts if text.strip()]


def _first(root: Element, paths: str) -> str:
    return next(iter(_all(root, paths)), "")
