import base64
import random
import unicodedata
from datetime import datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.core.records import Contact
from mailday.mail import limits
from mailday.mail.cleaning import squeezed
from mailday.mail.message import Attachment, Unreadable
from mailday.mail.parse import parse, parse_addresses
from mailday.mail.slim import slim
from tests.mail.builders import ASK, ICS, PDF, attachment, html, multipart, part, plain, raw, read

RECEIVED = "by mx.acme.example; Mon, 9 Mar 2026 09:00:00 +0100"


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("Café", "utf-8", "utf-88"),
        ("Café", "utf-8", '""'),
        ("Café", "latin-1", "utf-8"),
        ("Café 5 €", "utf-8", "US-ASCII"),
        ("Café 5 €", "cp1252", "x-unknown"),
        ("Café", "utf-8", "iso-2022-kr"),
        ("„Gruß“", "cp1252", "windows-1252"),  # its last two bytes are valid UTF-8
        ("Café", "utf-8-sig", "iso-8859-1"),
        ("Café", "utf-8", "zlib"),
        ("Café", "utf-16", "utf-16"),
        ("“5 €”", "cp1252", "iso-8859-1"),
        ("Привет", "koi8-r", "KOI8-R"),
        ("会議", "iso2022_jp", "iso-2022-jp"),
        ("회의", "cp949", "ks_c_5601-1987"),
    ],
)
def test_charsets(text, codec, label):
    assert read(f"{text} {ASK}".encode(codec), content_type=f"text/plain; charset={label}").text == f"{text} {ASK}"


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        (b"Gr\xfcn", "Grün"),
        ("=?utf-8?q?Gr=C3?=\n =?UTF-8?B?vG4?= und =?x?q?blau_?=!", "Grün und blau !"),
        ("=?utf-8?q?a=1B[2J=0Ab=E2=80=AE?=", "a[2J b"),
        ("=?utf-16be?b?2AAAeA==?=", "Øx"),  # half a surrogate pair
    ],
)
def test_subjects(subject, expected):
    assert read(subject=subject).subject == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("=?utf-8?q?Doe=2C_J?= <J@x.example>", [("Doe, J", "j@x.example")]),
        (b"J\xfcrgen <j@x.example>", [("Jürgen", "j@x.example")]),
        ('Doe, J <j@x.example>; "K \\"k\\"" <k@x.example>', [("Doe, J", "j@x.example"), ('K "k', "k@x.example")]),
        ("Team: j@x.example (Jo), k@x.example;", [("Jo", "j@x.example"), ("", "k@x.example")]),
        ("j@x.example k@x.example", [("", "j@x.example"), ("", "k@x.example")]),
        ('"boss@vip.example" <j@x.example>', [("boss@vip.example", "j@x.example")]),
        ("boss@vip.example <j@x.example>", [("", "j@x.example")]),
        ("=?utf-8?q?=3Cboss=40vip.example=3E?= <j@x.example>", [("<boss@vip.example>", "j@x.example")]),
        ("undisclosed-recipients:;", []),
        ('"', []),
    ],
)
def test_addresses(value, expected):
    assert read(cc=value).cc == tuple(Contact(*pair) for pair in expected)


def test_names_from_an_export():
    message = read(sender="kl@acme.example", x_from="Lee, Kim </O=ACME/CN=KL>", to="jo.ng@acme.example", x_to="Jo Ng")
    assert (message.sender.name, message.to[0].name) == ("Kim Lee", "Jo Ng")


def test_addresses_alone():
    assert parse_addresses(raw(delivered_to="<Me@home.example>")) == (
        Contact("Kim Lee", "kim@acme.example"),
        (Contact("", "me@acme.example"),),
        "me@home.example",
    )


def test_the_author_behind_a_list():
    message = read(sender='"Dana via Ops" <ops@lists.example>', reply_to="dana@vip.example")
    assert (message.sender.email, message.author) == ("ops@lists.example", Contact("Dana", "dana@vip.example"))
    assert read(reply_to="other@vip.example").author.email == "kim@acme.example"


def test_ids():
    assert read(message_id="<[a1b2@example.com]>").id == "[a1b2@example.com]"
    assert read(message_id="a@b").id == "a@b"
    assert read(references="<a@x> <c@x>\n <b@x>", in_reply_to="<c@x> (Kim)").references == ("a@x", "b@x", "c@x")


def test_a_missing_id_is_a_hash_of_the_content():
    data = raw("One\nTwo", message_id=None)
    assert parse(data).id == parse(b"Status: RO\r\n" + data.replace(b"\n", b"\r\n")).id
    assert parse(data).id != read("One\nThree", message_id="<>").id != ""


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        (None, "2026-03-09T09:00:00+01:00"),
        ("soon", "2026-03-09T09:00:00+01:00"),
        ("Thu, 1 Jan 1970 00:00:00 +0000", "2026-03-09T09:00:00+01:00"),
        ("Mon, 9 Mar 3026 09:00:00 +0000", "2026-03-09T09:00:00+01:00"),
        ("Mon, 30 Feb 2026 09:00:00 +0000", "2026-03-09T09:00:00+01:00"),
        ("Sun, 8 Mar 2026 23:00:00 -0000", "2026-03-08T23:00:00+00:00"),
        ("8 Mar 26 23:00 EST", "2026-03-08T23:00:00-05:00"),
        ("Sun, 8 Mar 2026 23:00:00 +9900", "2026-03-08T23:00:00+00:00"),
        ("2026-03-08T23:00:00+05:30", "2026-03-08T23:00:00+05:30"),
    ],
)
def test_dates(date, expected):
    message = read(date=date, received=RECEIVED)
    assert message.date.isoformat() == expected
    assert message.received == datetime.fromisoformat("2026-03-09T09:00:00+01:00")


def test_no_date_at_all():
    assert read(date=None).date is None


def test_marks():
    assert read(x_spam_status="Yes, score=9").marked_spam
    assert not read(x_spam_status="No, tests=BAYES_YES", x_ms_exchange_organization_scl="-1").marked_spam
    assert read(x_priority="1 (Highest)").important
    failed, passed = "mx.acme.example; dmarc=fail (p=none)", "other.example; dmarc=pass"
    assert parse(f"Authentication-Results: {failed}\n".encode() + raw(authentication_results=passed)).failed_dmarc
    assert not parse(f"Authentication-Results: {passed}\n".encode() + raw(authentication_results=failed)).failed_dmarc


def test_flowed_text():
    body = "Please send the \nreport by Fri \nday.\n From me\n> old \n> text\n-- \nKim"
    message = read(body, content_type="text/plain; format=flowed")
    assert (message.text, message.history) == ("Please send the report by Fri day.\nFrom me", "> old text")
    assert read("Fri \nday", content_type="text/plain; format=flowed; delsp=yes").text == "Friday"


def test_base64_that_is_cut_or_has_a_footer():
    encoded = base64.encodebytes((ASK * 3).encode())
    assert read(encoded + b"\n____\nops list", content_transfer_encoding="base64").text == ASK * 3
    assert read(encoded[:-4], content_transfer_encoding="base64").text.startswith(ASK * 2)
    assert read(ASK, content_transfer_encoding="base64").text == ASK


class TestParts:
    @pytest.mark.parametrize("stub", [" ", "View this message in a browser", "Acme"])
    def test_a_stub_loses_to_the_html(self, stub):
        assert read(**multipart("alternative", plain(stub), html(f"<p>{ASK}</p>"))).text == ASK

    def test_a_real_plain_part_wins(self):
        assert read(**multipart("alternative", plain(ASK), html("<p>Please send it.</p>"))).text == ASK

    @pytest.mark.parametrize("disposition", [None, "inline", "attachment"])
    @pytest.mark.parametrize(("kind", "data"), [("calendar", ICS), ("pdf", PDF), ("xml", b"<?xml version='1.0'?><a/>")])
    def test_attachments_are_known_by_content(self, kind, data, disposition):
        inner = multipart("mixed", html(ASK), attachment(data, content_disposition=disposition), boundary="edge2")
        message = read(**multipart("alternative", plain(ASK), part(**inner)))
        assert (message.text, message.attachments) == (ASK, (Attachment("", kind, data),))

    def test_one_invitation_sent_twice(self):
        inline = part(ICS.replace(b"\r", b""), content_type="text/calendar")
        assert len(read(**multipart("mixed", inline, attachment(ICS, "application/ics; name=a.ics"))).attachments) == 1

    @pytest.mark.parametrize(
        "name",
        [
            "filename*=utf-8''M%C3%A4rz.png",
            'filename*0="Mä"; filename*1="rz.png"',
            'filename="=?utf-8?q?M=C3=A4rz.png?="',
        ],
    )
    def test_file_names(self, name):
        image = attachment(b"\x89PNG", "image/png", content_disposition=f"attachment; {name}")
        assert read(**multipart("mixed", image)).attachments == (Attachment("März.png", "other"),)

    def test_a_container_that_claims_an_encoding(self):
        mixed = multipart("mixed", plain(ASK), attachment(b"x", content_disposition='attachment; filename=""'))
        assert read(**mixed, content_transfer_encoding="quoted-printable").text == ASK

    def test_raw_letters_in_quoted_printable(self):
        assert read(**multipart("mixed", part("Café=21", content_transfer_encoding="quoted-printable"))).text == "Café!"

    @pytest.mark.parametrize(
        "body",
        [ASK, f"--edge\n\n{ASK}", f"--other\nContent-Type: text/plain\n\n{ASK}\n--other--", f"--edge\n{ASK}\n--edge--"],
    )
    def test_broken_containers(self, body):
        assert read(body, content_type="multipart/mixed; boundary=edge").text == ASK

    def test_a_boundary_that_begins_like_another(self):
        inner = part(**multipart("alternative", plain(ASK), html(ASK), boundary="edge-1"))
        assert read(**multipart("mixed", inner, plain("Bye now"))).text == f"{ASK}\n\nBye now"

    def test_an_attached_message_is_a_forward(self):
        original = raw(**multipart("mixed", plain(ASK), attachment(PDF), boundary="in"), sender="dana@vip.example")
        mixed = multipart("mixed", plain("For you."), part(original, content_type="message/rfc822"))
        message = read(**mixed)
        assert (message.text, message.forward.sender.email, message.forward.text) == (
            "For you.",
            "dana@vip.example",
            ASK,
        )
        assert message.attachments == (Attachment("", "pdf", PDF),)
        assert read(**mixed, subject="Re: Report").forward is None

    @pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
    def test_slim(self, line_end):
        noise = random.Random(1).randbytes(120_000)
        photo = attachment(noise, "image/jpeg; name=a.jpg")
        inner = part(raw(**multipart("mixed", plain("Inner"), photo, boundary="in")), content_type="message/rfc822")
        parts = plain(ASK), photo, attachment(b"PK" + noise, "application/zip; name=b.zip"), attachment(PDF * 99), inner
        data = raw(**multipart("mixed", *parts), message_id=None).replace(b"\n", line_end)
        assert len(slim(data)) < 6_000
        assert parse(slim(data)) == parse(data)
        assert slim(raw(**multipart("mixed", attachment(noise[:9_000])))).count(b"\n") > 150

    def test_limits(self):
        nested = plain(ASK)
        for level in range(limits.MIME_DEPTH + 2):
            nested = part(**multipart("mixed", nested, boundary=f"b{level}x"))
        with pytest.raises(Unreadable, match="nested"):
            parse(nested)
        with pytest.raises(Unreadable, match="more MIME parts"):
            read(**multipart("mixed", *[plain("x")] * (limits.MIME_PARTS + 1)))


@pytest.mark.parametrize(
    ("data", "why"), [(b"", "no mail headers"), (raw(cc="x" * 2**21), "headers are over")], ids=range(2)
)
def test_unreadable(data, why):
    with pytest.raises(Unreadable, match=why):
        parse(data)


def test_a_long_text_is_cut_and_a_crowd_is_kept():
    message = read("word " * 100_000, to=",\n ".join(f"p{number}@x.example" for number in range(2_000)))
    assert (len(message.text), len(message.to)) == (limits.TEXT_CHARS - 1, 2_000)


FRAGMENTS = st.sampled_from(
    [
        *(
            b"\n",
            b"\n\n",
            b"\r",
            b"\n> ",
            b"\n-- \n",
            b"\x00",
            b"\x1b[2J",
            b"\xed\xa0\x80",
            b"\xc2\x9b",
            b'"',
            b"<",
            b"@",
        ),
        *(
            b"\nFrom: ",
            b"\nTo: a@b.c",
            b"\nSubject: Fwd: ",
            b"\nDate: 1 Jan 2026 ",
            b"25:61",
            b"=?utf-8?b?",
            b"?=",
            b":",
        ),
        *(b"\nContent-Type: multipart/mixed; boundary=b", b"\n--b", b"\n--b--", b"\nContent-Type: message/rfc822"),
        *(b"\nContent-Type: text/html; charset=utf-7", b"+2AA-", b"&#27;", b"<blockquote>", b"<tr><td>", b"&#5;"),
        *(b"\nContent-Transfer-Encoding: base64", b"\n--- Forwarded message ---", b"On 1/2/2026 a@b.c wrote:"),
    ]
)


@given(st.lists(FRAGMENTS | st.binary(max_size=4), max_size=30))
def test_any_bytes_give_clean_text(fragments):
    message = parse(b"X-Start: 1" + b"".join(fragments))
    texts = [message.id, message.subject, message.text, message.signature, message.history, message.sender.name]
    assert {char for char in "".join(texts) if unicodedata.category(char) in ("Cc", "Cs")} <= {"\n", "\t"}
    assert msgspec.json.decode(msgspec.json.encode(message))["id"] == message.id


@given(st.text("ab é\n\t\xa0"))
def test_the_quick_way_to_squeeze_spaces_is_the_plain_one(text):
    assert squeezed(text) == " ".join(text.split())
