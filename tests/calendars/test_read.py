import codecs
from datetime import UTC, date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.calendars.entries import Attendee
from mailday.calendars.expand import expand
from mailday.calendars.read import read_calendar
from mailday.core.records import Contact
from mailday.core.textfiles import decode
from tests.calendars.ics import BERLIN, calendar, event, read

NINE = "DTSTART;TZID=Europe/Berlin:20260310T090000"


def fixed_zone(name, offset):
    standard = f"BEGIN:STANDARD|DTSTART:16010101T000000|TZOFFSETFROM:{offset}|TZOFFSETTO:{offset}|END:STANDARD"
    return f"BEGIN:VTIMEZONE|TZID:{name}|X-NOTE:any|{standard}|END:VTIMEZONE"


OUTLOOK_ZONE = (
    "BEGIN:VTIMEZONE|TZID:Office|"
    "BEGIN:STANDARD|DTSTART:16010101T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|"
    "RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=1SU;BYMONTH=11|END:STANDARD|"
    "BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|"
    "RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=2SU;BYMONTH=3|END:DAYLIGHT|END:VTIMEZONE"
)


@pytest.mark.parametrize(
    ("head", "start", "expected"),
    [
        ("", ";TZID=Pacific Standard Time:20260310T090000", "17:00"),
        ("", ';TZID="W. Europe Standard Time":20260310T090000', "09:00"),
        ("", ";TZID=america/new_york:20260310T090000", "14:00"),
        ("", ";TZID=/mozilla.org/20050126_1/America/New_York:20260310T090000", "14:00"),
        ("", ';TZID="(UTC+09:00) Osaka, Sapporo, Tokyo":20260310T090000', "01:00"),
        ("", ";TZID=Nowhere:20260310T090000", "09:00"),
        ("", ";TZID=../../Europe:20260310T090000", "09:00"),
        ("", ":20260310T090000", "09:00"),
        ("", ":20260310T090000Z", "10:00"),
        ("X-WR-TIMEZONE:Asia/Tokyo", ":20260310T090000", "01:00"),
        (fixed_zone("Customized Time Zone", "+0530"), ";TZID=Customized Time Zone:20260310T143000", "10:00"),
        (fixed_zone("Customized Time Zone", "-0300"), ";TZID=Customized Time Zone:20260310T143000", "18:30"),
        (fixed_zone("Pacific Standard Time", "+0000"), ";TZID=Pacific Standard Time:20260310T090000", "10:00"),
        (fixed_zone("Pacific Standard Time", "west"), ";TZID=Pacific Standard Time:20260310T090000", "17:00"),
        (fixed_zone("Europe/Berlin", "+0900"), ";TZID=Europe/Berlin:20260310T090000", "09:00"),
        (OUTLOOK_ZONE, ";TZID=Office:20260310T090000", "14:00"),
    ],
)
def test_zones_and_the_stored_form(head, start, expected):
    parts = "METHOD:request", event(f"DTSTART{start}"), head
    [entry] = read(*parts)
    assert (entry.start.isoformat(), entry.method) == (f"2026-03-10T{expected}:00+01:00", "REQUEST")
    assert read_calendar(entry.ical.encode(), "stored", BERLIN) == ([entry], [])
    assert read(*parts, zone=ZoneInfo("Asia/Tokyo"))[0].ical == entry.ical


@pytest.mark.parametrize(
    ("properties", "why"),
    [
        ("DTSTART:20261340T090000", "its DTSTART is not a date"),
        ("DTSTART:", "it has no start"),
        (f"{NINE}|DTEND:later", "its DTEND is not a date"),
        (f"{NINE}|DURATION:long", "not a duration"),
        ("DTSTART:99991231", "out of range"),
        (f"{NINE}|RRULE:FREQ=FORTNIGHTLY", "cannot be read"),
        (f"{NINE}|RRULE:FREQ=DAILY;COUNT=many", "cannot be read"),
        (f"{NINE}|RRULE:FREQ=DAILY;UNTIL=soon", "cannot be read"),
        (f"{NINE}|RRULE:FREQ=DAILY;INTERVAL=99999999999", "cannot be read"),
        (f"{NINE}|RRULE:FREQ=SECONDLY", "by the second"),
        (f"{NINE}|RRULE:FREQ=MINUTELY", "100 times a day"),
        (f"{NINE}|RRULE:FREQ=MINUTELY;BYSETPOS=2", "on chosen dates"),
        (f"{NINE}|RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "never falls"),
        ("DTSTART:16010101T090000|RRULE:FREQ=DAILY", "100,000 times"),
    ],
)
def test_a_bad_event_is_named_and_the_rest_kept(properties, why):
    todo = "BEGIN:VTODO|DTSTART:|COMPLETED:|END:VTODO"
    data = calendar(event(NINE, "a"), event(f"SUMMARY:Odd|{properties}"), todo, event(f"{NINE}|DTEND:|RRULE:", "b"))
    entries, [skipped] = read_calendar(codecs.BOM_UTF8 + data, "work.ics", BERLIN)
    assert [entry.uid for entry in entries] == ["a", "b"]
    assert skipped.name == 'work.ics, event "Odd"'
    assert why in skipped.why


def test_broken_files():
    assert read_calendar(b"<html>", "page", BERLIN)[1][0].why == "it is not an iCalendar file"
    assert read() == []
    assert [entry.uid for entry in read(f"BEGIN:VEVENT|UID:a|{NINE}|stray words", event(NINE, "b"))] == ["a", "b"]
    entries, [skipped] = read_calendar(calendar(event(NINE, "a"), event(NINE, "b"))[:-35], "cut", BERLIN)
    assert (len(entries), skipped.why) == (1, "the file ends in the middle of it")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(encoding, newline):
    assert decode(f"Café{newline}€5".encode(encoding)) == "Café\n€5"
    text = calendar(event(f"{NINE}|summary:Café\\, then| \tlunch")).decode().replace("\r\n", newline)
    assert read_calendar(text.encode(encoding), "x", BERLIN)[0][0].details.title == "Café, then lunch"


def test_a_fold_inside_a_character():
    data = calendar(event(f"{NINE}|SUMMARY:Café")).replace(b"\xc3", b"\xc3\r\n ")
    assert read_calendar(data, "x", BERLIN)[0][0].details.title == "Café"


def test_people_but_not_rooms_or_alarms():
    [entry] = read(
        event(
            f'{NINE}|ORGANIZER;CN="Roe: Ada":MAILTO:Ada@Acme.example|'
            "ATTENDEE;PARTSTAT=accepted;EMAIL=bo@acme.example:/123/principal/|"
            "ATTENDEE;CUTYPE=ROOM:mailto:attic@acme.example|"
            "BEGIN:VALARM|DESCRIPTION:Ring|ATTENDEE:mailto:bell@acme.example|END:VALARM"
        )
    )
    assert entry.details.organizer == Contact("Roe: Ada", "ada@acme.example")
    assert entry.details.attendees == (Attendee(Contact("", "bo@acme.example"), "accepted"),)
    assert entry.details.description == ""


@pytest.mark.parametrize(
    ("properties", "busy"),
    [
        ("", True),
        ("TRANSP:TRANSPARENT", False),
        ("TRANSP:OPAQUE|X-MICROSOFT-CDO-BUSYSTATUS:FREE", False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:OOF", True),
        ("X-MICROSOFT-CDO-BUSYSTATUS:TENTATIVE|X-MICROSOFT-CDO-INTENDEDSTATUS:FREE", False),
    ],
)
def test_busy(properties, busy):
    assert read("METHOD:REQUEST", event(f"{NINE}|{properties}"))[0].details.busy is busy


def test_mirrors_are_known_by_their_uid():
    uids = ["7@task.mailday.invalid", "7@bill.mailday.invalid", "7@acme.example"]
    assert [entry.details.mirror for entry in read(*(event(NINE, uid) for uid in uids))] == ["task", "bill", None]


def test_a_missing_uid_comes_from_the_content():
    def uid(properties):
        return read(event(f"{NINE}|{properties}", ""))[0].uid

    assert uid("SUMMARY:A|DTSTAMP:20260101T000000Z") == uid("DTSTAMP:20260202T000000Z|SUMMARY:A") != uid("SUMMARY:B")


@pytest.mark.parametrize(
    ("properties", "day"),
    [
        ("DTSTART:20260310|DTEND:20260313", date(2026, 3, 12)),
        (f"{NINE}|DURATION:PT15H", date(2026, 3, 10)),
        (f"{NINE}|RRULE:FREQ=WEEKLY;COUNT=3", date(2026, 3, 24)),
        ("DTSTART:20260310|DURATION:P2D|RRULE:FREQ=DAILY;UNTIL=20260320", date(2026, 3, 21)),
        (f"{NINE}|RDATE;VALUE=PERIOD:20260501T080000Z/P2D", date(2026, 5, 3)),
        (f"{NINE}|RECURRENCE-ID:20260401T070000Z", date(2026, 4, 1)),
        (f"{NINE}|RRULE:FREQ=DAILY", None),
    ],
)
def test_last_day(properties, day):
    assert read(event(properties))[0].last_day == day


NAMES = ["DTSTART", "DTEND", "DURATION", "RECURRENCE-ID", "RECURRENCE-ID;RANGE=THISANDFUTURE", "RDATE", "EXDATE"]
VALUES = ["20260310", "20260311T090000", "20260309T230000Z", "00010101T000000Z", "99991230T230000", "P1D", "-PT1H"]
VALUES += ["20260312T090000Z/PT1H", "20260312/20260311T090000", "20260312T090000/20260313", "P3000000D", "?"]
RULES = ["FREQ=DAILY", "FREQ=WEEKLY;COUNT=0", "FREQ=MONTHLY;BYDAY=9MO", "FREQ=DAILY;UNTIL=00010101", "BYDAY=MO"]
lines = st.one_of(
    st.builds("{}{}:{}".format, *map(st.sampled_from, [NAMES, ["", ";TZID=Asia/Tokyo"], VALUES])),
    st.sampled_from(RULES).map("RRULE:{}".format),
    st.sampled_from(["STATUS:CANCELLED", "SEQUENCE:2", "END:VEVENT", 'ATTENDEE;CN=":x', "BEGIN:VALARM"]),
    st.text(max_size=12),
)


@given(st.lists(st.lists(lines, max_size=4), max_size=4), st.sampled_from(["", "CANCEL", "REPLY", "ADD"]))
def test_whatever_is_read_can_be_stored_and_expanded(events, method):
    data = calendar(f"METHOD:{method}", *(event("|".join([*found, NINE])) for found in events))
    entries, _ = read_calendar(data, "x", BERLIN)
    for entry in entries:
        assert read_calendar(entry.ical.encode(), "x", BERLIN) == ([entry], [])
    days = date(2026, 3, 9), date(2026, 3, 13)
    assert expand(entries, *days, UTC) == expand(reversed(entries), *days, UTC)
