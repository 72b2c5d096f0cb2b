import pytest

from mailday.mail.addresses import domain, organisation
from mailday.mail.folders import role_of
from mailday.mail.message import Flag
from mailday.mail.subjects import is_forward, reply_depth, topic


@pytest.mark.parametrize(
    ("role", "names"),
    [
        (
            Flag.SENT,
            ["Sent Items", "_sent_mail", "INBOX.Sent", "[Gmail]/Sent Mail", "Envoye\u0301s", "sent-mail-mar-2026"],
        ),
        (Flag.DELETED, ["deleted_items", "Trash.mbox", "Trash.sbd", ".Trash.2025", "Corbeille"]),
        (Flag.JUNK, ["Junk E-mail", "SPAM", "Bulk"]),
        (Flag.DRAFT, ["Drafts", ".Entw&APw-rfe"]),
        (Flag.NONE, [".Projects.Concept", "INBOX.Quotes.Sent", "Orders/Bulk", "[Gmail]/Old/Trash", "Contracts.Drafts"]),
        (Flag.NONE, ["INBOX", "Consent", "Sent to legal", "spam.eml", "R&-D", "&x-", ""]),
    ],
)
def test_folder_roles(role, names):
    assert [role_of(name) for name in names] == [role] * len(names)


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("Budget", ("Budget", 0, False)),
        ("Re: [ops] RE: AW: Budget: Q3", ("Budget: Q3", 3, False)),
        ("[ops] Fwd: Re: Budget", ("Budget", 1, True)),
        ("Re: Fwd: Budget", ("Budget", 1, False)),
        ("Re[3]: Budget", ("Budget", 3, False)),
        ("TR : Budget", ("Budget", 0, True)),
        ("İLT: Budget", ("Budget", 0, True)),
        ("回复：Budget", ("Budget", 1, False)),
        ("[Fwd: Budget]", ("Budget", 0, True)),
        ("Budget (fwd)", ("Budget", 0, True)),
        ("Reminder: Budget", ("Reminder: Budget", 0, False)),
        ("[ops] Budget", ("Budget", 0, False)),
        ("Re: [ops] Budget", ("Budget", 1, False)),
        ("[Action needed]", ("[Action needed]", 0, False)),
    ],
)
def test_subjects(subject, expected):
    assert (topic(subject), reply_depth(subject), is_forward(subject)) == expected


@pytest.mark.parametrize(
    ("email", "expected"),
    [
        ("kim@mail.acme.example", "acme.example"),
        ("kim@eu.acme.co.uk", "acme.co.uk"),
        ("kim@acme.onmicrosoft.com", "acme.onmicrosoft.com"),
        ("kim@live.acme.com", "acme.com"),
        ("kim@localhost", "localhost"),
        ("kim@example", "example"),
        ("kim@office.north.k12.ca.us", "north.k12.ca.us"),
        ("kim@mail.acme.gov.br", "acme.gov.br"),
        ("kim@mail.acme.co.za.", "acme.co.za"),
        ("kim@mail.ad.nl", "ad.nl"),
        ("kim@a.acme.xn--55qx5d.cn", "acme.xn--55qx5d.cn"),
        ("kim@acme.github.io", "acme.github.io"),
        ("kim@help.acme.zendesk.com", "acme.zendesk.com"),
        ("kim@zendesk.com", "zendesk.com"),
        ("kim@gov.uk", "gov.uk"),
        ("kim@acme..example", "acme..example"),
        *[(f"kim@{host}", "") for host in ("GMAIL.com", "hotmail.co.uk", "gmx.de", "yahoo.com.br", "web.de")],
        ("kim", ""),
    ],
)
def test_organisation(email, expected):
    assert organisation(email) == expected


def test_domain():
    assert domain('"a@b"@Mail.Acme.example') == "mail.acme.example"
