import io
import os
import plistlib
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.core.errors import MaildayError
from mailday.core.records import Contact, Skipped
from mailday.mail import limits
from mailday.mail.files import find, total_size
from mailday.mail.mbox import messages
from mailday.mail.message import Attachment, CalendarFile, Copy, Flag
from mailday.mail.parse import parse
from tests.mail.builders import ASK, ICS, PDF, compound_file, mbox, multipart, outlook_file, part, plain, raw


@pytest.fixture
def found(tmp_path):
    def write_and_find(files, path=""):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        return list(find([tmp_path / path]))

    return write_and_find


def emlx(message, **properties):
    return b"%d   \n" % len(message) + message + plistlib.dumps(properties)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_from_in_a_body_is_no_separator(found, line_end):
    body = f"Hello\n\nFrom our side all is ready.\nNote: all of it.\n>From Monday I am away.\n{ASK}"
    first, second = found({"box": mbox(raw(body), raw("Second")).replace(b"\n", line_end)})
    assert parse(first.data).text == body.replace(">From", "From")
    assert parse(second.data).text == "Second"
    assert second.name.endswith("box, message 2")
    assert second.filed == datetime(2026, 3, 9, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    "envelope", [b"From - Mon Mar 09 08:00:00 2026", b"From 1826@xxx Mon Mar 09 08:00:00 +0000 2026", b"From - "]
)
def test_envelopes(found, envelope):
    assert [copy.data for copy in found({"box": (envelope + b"\n" + raw() + b"\n\n") * 3})] == [raw() + b"\n"] * 3


def test_envelope_of_an_attached_message_is_no_separator(found):
    inner = part(mbox(raw("Inner")), content_type="message/rfc822")
    assert len(found({"one.eml": mbox(raw(**multipart("mixed", plain("Note"), inner)))})) == 1


@given(
    st.lists(
        st.lists(st.sampled_from(["From me", ">From me", "", "To: x", "y" * 90_000]), max_size=5),
        min_size=1,
        max_size=4,
    )
)
def test_mboxrd_round_trip(bodies):
    originals = [raw("\n".join([*lines, "end"])) for lines in bodies]
    stream = io.BytesIO(
        mbox(*(one.replace(b">From ", b">>From ").replace(b"\nFrom ", b"\n>From ") for one in originals))
    )
    assert [data for _, data, _ in messages(stream.read(100), stream)] == [one + b"\n" for one in originals]


def test_an_oversized_message_is_skipped_alone(found, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 100_000)
    results = found({"box": mbox(raw(), raw("x" * 900_000), raw("Last")), "huge.eml": raw("x" * 900_000)})
    assert [type(result) for result in results] == [Copy, Skipped, Copy, Skipped]
    assert parse(results[2].data).text == "Last"


@pytest.mark.parametrize(
    ("fields", "flags"),
    [
        ({"x_mozilla_status": "0001"}, Flag.SEEN),
        ({"x_mozilla_status": "0009"}, Flag.SEEN | Flag.DELETED),
        ({"x_mozilla_status": "0019"}, Flag.SEEN | Flag.DELETED),
        ({"x_mozilla_status": "0006", "x_mozilla_status2": "00200000"}, Flag.ANSWERED | Flag.FLAGGED | Flag.DELETED),
        ({"status": "RO", "x_status": "AF"}, Flag.SEEN | Flag.ANSWERED | Flag.FLAGGED),
        ({"status": "DRAFT FOR REVIEW", "x_mozilla_status": "soon"}, Flag.NONE),
        ({"x_gmail_labels": "Spam,Unread"}, Flag.JUNK),
        ({"x_gmail_labels": "Papierkorb"}, Flag.DELETED),
        ({"x_gmail_labels": "=?UTF-8?Q?Entw=C3=BCrfe,Wichtig?="}, Flag.DRAFT),
        ({"x_gmail_labels": "Opened,\n Sent,Starred"}, Flag.SEEN | Flag.SENT | Flag.FLAGGED),
        ({"x_gmail_labels": 'Inbox,Novel/Drafts,"Eggs,Spam"'}, Flag.NONE),
        ({"x_unsent": "1"}, Flag.DRAFT),
    ],
)
def test_flags_in_headers(found, fields, flags):
    assert [copy.flags for copy in found({"all.mbox": mbox(raw("X-Status: D", **fields))})] == [flags]


def test_maildir(found, tmp_path):
    results = found(
        {
            "cur/1773043200.a.host!2,RSa": raw(),
            "new/1773043201.b.host": raw(),
            "tmp/1773043202.c.host": raw(),
            ".Sent/cur/1773043203.d.host;2,S": raw(),
            "dovecot.index.cache": b"\0\1",
            "dovecot-uidlist": b"3 V1 N1",
        }
    )
    assert [copy.flags for copy in results] == [Flag.SENT | Flag.SEEN, Flag.SEEN | Flag.ANSWERED, Flag.NONE]
    assert [copy.place for copy in results[1:]] == [str(tmp_path.resolve())] * 2
    assert results[1].filed == datetime(2026, 3, 9, 8, tzinfo=UTC)


def test_only_folders_at_or_below_the_path_give_a_role(found):
    files = {"Trash/old/1.eml": raw(), "Sent": mbox(raw()), "spam": raw(), "junk.eml": mbox(raw())}
    assert [copy.flags for copy in found(files)] == [Flag.SENT, Flag.NONE, Flag.NONE, Flag.DELETED]
    assert [found({}, path)[0].flags for path in ("Trash", "Trash/old", "Trash/old/1.eml")] == [Flag.DELETED, 0, 0]


def test_apple_mail(found):
    hollow = part("", content_type='application/pdf; name="bill.pdf"', x_apple_content_length="40")
    whole, partial = found(
        {
            "Drafts.mbox/Info.plist": plistlib.dumps({}),
            "Drafts.mbox/Data/Messages/6.emlx": emlx(raw(), flags=2**33 + 5, **{"date-received": 1773043200}),
            "Drafts.mbox/Data/Messages/7.partial.emlx": emlx(raw(**multipart("mixed", plain(ASK), hollow))),
            "Drafts.mbox/Data/Attachments/7/2/bill.pdf": PDF,
        }
    )
    assert (whole.data, whole.flags) == (raw(), Flag.DRAFT | Flag.SEEN | Flag.ANSWERED)
    assert whole.filed == datetime(2026, 3, 9, 8, tzinfo=UTC)
    assert whole.place.endswith("Drafts.mbox")
    assert parse(partial.data).attachments == (Attachment("bill.pdf", "pdf", PDF),)


def test_outlook_message_from_its_properties(found):
    data = outlook_file(
        {0x0037: "Café", 0x1000: ASK, 0x0C1A: "Lee, Kim", 0x0C1F: "/O=ACME/CN=KIM", 0x5D01: "Kim@acme.example"}
        | {0x1035: "<7@acme.example>", 0x0039: (1773043200 + 11644473600) * 10**7, 0x0E07: 1, 0x1081: 102},
        recipients=[{0x3001: "Me", 0x39FE: "me@acme.example", 0x0C15: 1}, {0x3003: "jo@acme.example", 0x0C15: 2}],
        attachments=[{0x3707: "bill.pdf", 0x3701: PDF, 0x3705: 1}],
    )
    [copy] = found({"saved": data})
    message = parse(copy.data)
    assert copy.flags == Flag.SEEN | Flag.ANSWERED
    assert (message.id, message.subject, message.text) == ("7@acme.example", "Café", ASK)
    assert message.date == datetime(2026, 3, 9, 8, tzinfo=UTC)
    assert message.sender == Contact("Lee, Kim", "kim@acme.example")
    assert (message.to, message.cc) == ((Contact("Me", "me@acme.example"),), (Contact("", "jo@acme.example"),))
    assert message.attachments == (Attachment("bill.pdf", "pdf", PDF),)


def test_outlook_message_keeps_the_headers_it_came_with(found):
    headers = "From: a@shop.example\r\nList-Unsubscribe:\r\n <mailto:u@shop.example>\r\nContent-Type: image/png\r\n\r\n"
    [copy] = found({"a.msg": outlook_file({0x007D: headers, 0x1013: b"<p>Sale</p>", 0x3FDE: 65001})})
    message = parse(copy.data)
    assert (message.sender.email, message.origin, message.text) == ("a@shop.example", "bulk", "Sale")


@pytest.mark.parametrize("data", [ICS, b"\xef\xbb\xbf" + ICS, b"\r\n\r\n" + ICS.lower(), ICS.decode().encode("utf-16")])
def test_calendars(found, data):
    [calendar] = found({"export.txt": data})
    assert isinstance(calendar, CalendarFile)
    assert calendar.data.upper().endswith(ICS)


@pytest.mark.parametrize(
    "data",
    [
        b"Content-Type: text/plain\n\nHello",
        b"\xef\xbb\xbf\nSubject: x\n\nHello",
        b"From  : kim@acme.example\n\nHello",
        b"X-Odd: 1\nbroken line\nTo: me@acme.example\n\nHello",
        b"Subject: x\r\rHello",
        raw("Hello").decode().encode("utf-16"),
    ],
)
def test_a_message_is_known_by_its_headers(found, data):
    assert [parse(copy.data).text for copy in found({"picture.png": data})] == ["Hello"]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"!BDN....", "readpst"),
        (b"PK\x03\x04....", "damaged"),
        (b"\x1f\x8b\x08", "cut short"),
        (b"From the desk of Kim\nDear all", "not mail"),
        (b"name: demo\nversion: 2\n", "not mail"),
        (b"", "empty"),
        (compound_file({"WordDocument": b"text"}), "Office file"),
        (outlook_file({0x0037: "Cut"})[:700], "damaged"),
    ],
    ids=range(8),
)
def test_other_files_are_named_with_a_remedy(found, data, why):
    [skipped] = found({"mail.eml": data}, "mail.eml")
    assert skipped.name.endswith("mail.eml")
    assert why in skipped.why


def test_housekeeping_is_silent_only_inside_a_folder(found):
    assert found({"Inbox.msf": b"// <!-- <mdb", ".DS_Store": b"\0", "Trash": b"", ".git/HEAD": b"ref: x"}) == []
    assert [type(result) for result in found({}, "Inbox.msf")] == [Skipped]


def test_a_missing_path_fails_before_anything_is_read(tmp_path):
    with pytest.raises(MaildayError, match="gone does not exist"):
        find([tmp_path, tmp_path / "gone"])


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_link_loops(found, tmp_path):
    (tmp_path / "again").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to(tmp_path / "self")
    assert len(found({"a.eml": raw()})) == 1


def test_order_and_size(found, tmp_path):
    results = found({"b/2.eml": raw("4"), "b/1.eml": raw("3"), "a/9.eml": raw("2"), "z.eml": raw("1"), "x.msf": b"x"})
    assert [parse(copy.data).text for copy in results] == ["1", "2", "3", "4"]
    assert total_size([tmp_path]) == 4 * len(raw("1"))
