"""What must hold for any input to each of our parsers. `bench/fuzz.py` drives the same checks with a fuzzer."""

import io
from contextlib import suppress
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.calendars.expand import expand
from mailday.calendars.read import read_calendar
from mailday.mail import mbox
from mailday.mail.html import read_html
from mailday.mail.message import Unreadable
from mailday.mail.parse import parse
from mailday.mail.quoting import split_layers
from mailday.mail.signatures import split_signature
from mailday.reader.reader import Reader, time_of
from mailday.text.date_words import languages
from mailday.text.dates import find_mentions
from mailday.text.facts import Context
from mailday.text.money import find_figures, find_money
from mailday.triage.rules import parse_rules

ZONE = ZoneInfo("Europe/Berlin")
NOW = datetime(2026, 3, 9, 9, tzinfo=UTC)
HEAD = "From: Kim Vo <kim@x.example>\nTo: me@acme.example\nDate: Mon, 9 Mar 2026 09:00:00 +0100\nMessage-ID: <1@x>\n"
ENVELOPE = "From kim@x.example Mon Mar  9 09:00:00 2026\n"
EVENT = (
    "BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VEVENT\nUID:1\nSUMMARY:Review\nDTSTART;TZID=Europe/Paris:20260310T090000\n"
    "DURATION:PT1H\nRRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;COUNT=5\nEXDATE:20260324T080000Z\n"
    "ATTENDEE;CN=Kim;PARTSTAT=ACCEPTED:mailto:kim@x.example\nEND:VEVENT\nEND:VCALENDAR\n"
)


def text_of(data):
    return data.decode(errors="ignore")


def check_rules(data):
    for bullet in parse_rules(text_of(data)).bullets:
        assert bullet.line > 0 and bullet.reading


def check_dates(data):
    text, language = text_of(data), sorted(languages())[len(data) % len(languages())]
    for mention in find_mentions(text, Context(NOW.astimezone(ZONE), ZONE, len(data) % 2 == 0, language)):
        assert mention.text and text.startswith(mention.text, mention.at)
        assert mention.end is None or mention.end >= mention.start


def check_money(data):
    text = text_of(data)
    for sums in (find_money(text), find_figures(text)):
        edges = [0, *(edge for found in sums for edge in (found.at, found.end)), len(text)]
        assert edges == sorted(edges) and all(found.amount.is_finite() for found in sums)


def check_mbox(data):
    """Where the file is cut into reads makes no difference, and only `>` and white space are dropped."""
    data = ENVELOPE.encode() + data
    whole, cut = (list(mbox.messages(data[:at], io.BytesIO(data[at:]))) for at in (len(data), len(data) // 2))
    assert whole == cut
    kept = b"".join(envelope + message for envelope, message, _ in whole)
    assert kept.translate(None, b">\r\n") == data.translate(None, b">\r\n")


def check_history(data):
    subject, _, text = text_of(data).partition("\n")
    layers = split_layers(f"Zebras need feeding.\n\n{text}", subject, NOW, is_reply=len(data) % 2 == 0)
    assert "Zebras need feeding." in "".join(split_signature(layers.own, True, "Kim Vo"))


def check_html(data):
    text, *_ = read_html(text_of(data))
    assert not set(text) & set("\x01\x02\x03\x04\x05\x06")


def check_calendar(data):
    entries, _ = read_calendar(data, "a file", ZONE)
    assert msgspec.msgpack.encode(entries)
    assert all(one.start for one in expand(entries, date(2026, 3, 1), date(2026, 4, 1), ZONE))


def check_message(data):
    with suppress(Unreadable):
        message = parse(data)
        reading = Reader(ZONE, day_first=True).read(message, time_of(message, None, NOW, replay=True))
        assert message.id and msgspec.msgpack.encode(reading)


SEEDS = {
    check_rules: [
        "---\nname: mine\n---\n## Senders\n- Mail from `shop.example` is `marketing`, priority at most 5, unless the"
        ' subject contains "order".\n  - `@a.example`, `b.example` → usually `urgent_customer` (priority ≥ 80)\n',
        '## Edge cases\n1. "refund" + "today" / "now" near the top: boost priority by 10 and needs_reply = true\n'
        '* If the subject starts with "Re:" more than 3 times, it is `followup`; low priority. <!-- why -->\n',
    ],
    check_dates: [
        "by EOD Friday, Tue or Wed at 2-3:30pm PT, in 3 business days, the 2nd Monday of next month, 2026-03-13T14:00Z",
        "from 29 Feb to 3/4/27, end of Q4, two weeks after Easter, week 53, 15:00 UTC+2, the day before Christmas 2030",
        "bis Freitag, 13.03.2026 um 14 Uhr; le 1er mai à 9h30; el lunes que viene a las 5; morgen om half drie",
    ],
    check_money: ["1.234,56 €, EUR 48,90, CHF 2’450.00, -$1,234 (USD 5.00) 1 234,56 kr ¥500 12,- € $3.5k ₹1,00,000"],
    check_mbox: [
        f"{HEAD}\nHi\n\nFrom our side\n>From Monday\n\n{ENVELOPE}{HEAD}\n--b\nContent-Type: message/rfc822\n\n"
        f"{ENVELOPE}{HEAD}\r\n\r\nFrom - \r\nSubject: x\r\n\r\n"
    ],
    check_history: [
        "Re: x\nOn Mon, 9 Mar 2026 09:00, Kim <kim@x.example>\nwrote:\n> Old\n>> Older\nNew\n-- \nKim Vo\nTel 555 01",
        "Fwd: x\n---------- Forwarded message ---------\nFrom: Kim <kim@x.example>\nDate: 9 March 2026 09:00\n"
        "Subject: x\n\nHi\n-----Original Message-----\nVon: Kim\nGesendet: Montag\nAn: me\nBetreff: x\n\nAlt",
    ],
    check_html: [
        "<style>.a{display:none}</style><p class=a>x</p><table><tr><td>Total<td>&euro;5</table><pre>a\nb</pre><br>"
        "<div class=gmail_quote><blockquote style='font-size:0'><b hidden>q</b>&#9;</blockquote></div>"
        "<div id=divRplyFwdMsg>From</div><script type='application/ld+json'>\"schema.org\"</script>"
    ],
    check_calendar: [EVENT],
    check_message: [
        f"{HEAD}Subject: =?utf-8?q?Caf=C3=A9?=\n\nHi Mia,\n\nCould you send me the Q3 report by Friday? I'll call you"
        " tomorrow. Can we move our meeting to 3pm? Please forward this to Sam.\n\nThanks,\nKim\n",
        f"{HEAD}Subject: Invoice INV-42\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html;"
        " charset=latin-1\nContent-Transfer-Encoding: quoted-printable\n\n<p>Total due: EUR 40.00, net 30. Pay by"
        f" 03/04/2026=2E\n--b\nContent-Type: text/calendar; name*=utf-8''a.ics\n\n{EVENT}--b--\n",
    ],
}


@pytest.mark.parametrize("check", SEEDS, ids=lambda check: check.__name__)
@given(data=st.data())
def test_good_input_with_any_splices_is_read(check, data):
    seed = data.draw(st.sampled_from(SEEDS[check])).encode()
    own_pieces = st.slices(len(seed)).map(lambda part: seed[part.start : part.stop])
    splices = st.tuples(
        st.integers(0, len(seed)), st.integers(0, 8), own_pieces | st.binary() | st.text().map(str.encode)
    )
    spliced = seed
    for at, dropped, piece in data.draw(st.lists(splices, max_size=5)):
        spliced = spliced[:at] + piece + spliced[at + dropped :]
    check(spliced)
