"""The phrases find bills by their words. The network knows whether the user is really asked to pay."""

import re

from msgspec.structs import replace

from mailday.reader.reading import Passage, Reading
from mailday.text.facts import FAINT, Billing
from mailday.text.money import find_money
from mailday.text.names import full_name

_PERSONAL = 0.8
_SURE, _RATHER = 0.6, 0.5
_LOWEST_PRICE = re.compile(r"\b(?:from|ab|dès|desde|vanaf) [$€£]\s?\d")
_OPENING = 1000
_FEW = 3  # recipients


def billing_as_meant(reading: Reading, own: Passage) -> Billing | None:
    """A person who names a sum for the user to pay them, with no invoice and no day, wants it now."""
    billing, message = reading.billing, reading.message
    if billing and billing.kind == "receipt" and billing.amount is None and own.is_by_a_tool:
        return None if any(one.confidence >= _RATHER for one in own.of_kind("ask")) else billing
    asked = next((one for one in own.intents if one.bills and one.confidence >= _SURE), None)
    if not asked or message.origin != "person" or own.chance_of("person", "chat") < _PERSONAL:
        return None if _is_talk_of_money(reading, own) else billing
    if not billing and (sums := find_money(asked.sentence)):
        due, payee = next(iter(asked.dates), None), full_name(message.author)
        billing = Billing("bill", asked.sentence, payee, None, sums[-1].amount, sums[-1].currency, due)
    is_informal = billing and billing.kind == "bill" and not (billing.number or message.attachments or message.forward)
    return replace(billing, terms_days=billing.terms_days or 0) if billing and is_informal else billing


def _is_talk_of_money(reading: Reading, own: Passage) -> bool:
    """There is no invoice, and nobody asks the user to pay: people discuss a sum, or a booking states its price."""
    billing, message = reading.billing, reading.message
    if not billing or billing.kind not in ("bill", "reminder") or message.attachments:
        return False
    if any(one.pays and one.confidence >= FAINT for one in own.candidates):
        return False
    sure = {one.kind for one in own.intents if one.confidence >= _SURE}
    if message.origin != "person" or own.chance_of("person", "chat", "broadcast") < _PERSONAL:
        is_offer = not (billing.due or billing.number) and _LOWEST_PRICE.search(message.text[:_OPENING]) is not None
        is_other_work = "ask" in sure and not (billing.due or billing.number or own.cue("pay", "subject pay"))
        return (
            is_offer
            or is_other_work
            or (any(one.booked for one in own.intents) and not (billing.due and billing.number))
        )
    if billing.amount is not None and billing.terms_days is not None and len(reading.recipients) <= _FEW:
        return False
    is_formal = billing.amount is not None and (billing.number or billing.due)
    return len(reading.recipients) > _FEW or not (message.forward or (is_formal and not sure))
