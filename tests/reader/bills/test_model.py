"""None of these mails is among those that the weights are fitted on."""

from datetime import UTC, datetime

import pytest

from mailday.core.records import Contact
from mailday.reader.bills import read_billing
from mailday.reader.bills.kinds import kind_of
from mailday.reader.bills.model import BIAS, KINDS, weighed_kind
from mailday.reader.bills.reader import evidence_of
from mailday.text.facts import Context

CONTEXT = Context(datetime(2026, 3, 9, 9, tzinfo=UTC), UTC)
SENDER = Contact("Ines Holt", "ines@mail.example")


def always(kind):
    return {BIAS: [9.0 * (one == kind) for one in KINDS]}


@pytest.mark.parametrize(
    ("text", "kind", "amount", "due"),
    [
        ("The tuning comes to $130. A check by March 19 would be lovely.", "bill", "130", "2026-03-19"),
        ("The van was $240, so $60 each. Please get that to me by March 12.", "bill", "60", "2026-03-12"),
        ("Three lessons at $40 each, $120 in total. Please pay by March 12.", "bill", "120", "2026-03-12"),
        ("We'll pull $31.00 from your saved card on March 17. No action needed.", "autopay", "31.00", "2026-03-17"),
    ],
)
def test_free_wording(text, kind, amount, due):
    billing = read_billing("March", text, SENDER, CONTEXT)
    assert (billing.kind, str(billing.amount), str(billing.due.start)) == (kind, amount, due)
    assert billing.sentence in text


@pytest.mark.parametrize(
    "text",
    [
        "A new fence would be about $2,100. Let me know by Friday if you are interested.",
        "Please review the $5,000 budget and send me your comments by Thursday.",
        "Your $20 voucher must be used by March 31.",
    ],
)
def test_a_sum_and_a_deadline_are_not_enough(text):
    assert read_billing("March", text, SENDER, CONTEXT) is None


@pytest.mark.parametrize(
    ("subject", "text", "leaning", "kind"),
    [
        ("Hello", "It was $30.", "bill", "bill"),
        ("Hello", "This is not a bill. It was $30.", "bill", None),
        ("Hello", "It costs $30 an hour.", "bill", None),
        ("Invoice 12", "Amount due: $30.00", None, "bill"),
        ("Re: the $30", "Thanks.", "receipt", None),
    ],
)
def test_what_no_weights_can_change(subject, text, leaning, kind):
    assert weighed_kind(evidence_of(subject, text, SENDER, CONTEXT), always(leaning)) == kind


def test_clear_signs_overrule_the_phrases():
    evidence = evidence_of("Invoice 12", "Amount due: $30.00", SENDER, CONTEXT)
    assert (kind_of(evidence), weighed_kind(evidence, always("autopay"))) == ("bill", "autopay")
