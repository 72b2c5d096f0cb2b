"""Reads what a text says about money between its sender and its reader."""

from mailday.reader.bills.reader import asks_payment, claims_money, invoice_numbers, payment_terms, read_billing
from mailday.reader.bills.voiding import voided_invoices

__all__ = ["asks_payment", "claims_money", "invoice_numbers", "payment_terms", "read_billing", "voided_invoices"]
