from datetime import UTC, datetime
from email.utils import parseaddr
from pathlib import Path

import pytest

from mailday.core.records import Contact
from mailday.reader.bills import read_billing
from mailday.text.facts import Context

NOW = datetime(2026, 3, 9, 9, tzinfo=UTC)
LANGUAGES = {"de": "de", "fr": "fr", "es": "es", "nl": "nl"}
FILES = sorted(Path(__file__).parent.glob("*examples.txt"))
EXAMPLES = [example for path in FILES for example in path.read_text(encoding="utf-8").split("\n== ")[1:]]


def fields_of(billing):
    return {
        "amount": "None" if billing.amount is None else f"{billing.amount} {billing.currency}",
        "number": str(billing.number),
        "due": str(billing.due and billing.due.start),
        "terms": str(billing.terms_days),
        "payee": billing.payee,
        "accounts": ",".join(billing.accounts),
    }


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.partition("\n")[0].partition(" | ")[2])
def test_example(example):
    head, expected, text = example.replace("\\t", "\t").split("\n", 2)
    sender, subject = head.split(" | ")
    kind, *pairs = expected.removeprefix("-> ").split("; ")
    wanted = dict(pair.split("=") for pair in pairs)
    contact = Contact(*parseaddr(sender))
    language = LANGUAGES.get(contact.email.rpartition(".")[2], "en")

    billing = read_billing(subject, text, contact, Context(NOW, UTC, day_first=language != "en", language=language))

    assert (billing.kind if billing else "none") == kind
    assert {name: fields_of(billing)[name] for name in wanted} == wanted
