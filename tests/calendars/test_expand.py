from datetime import date, datetime
from itertools import permutations

import pytest

from mailday.calendars.expand import expand
from tests.calendars.ics import BERLIN, event, mail, read

MARCH = date(2026, 3, 1), date(2026, 3, 31)
START = "SUMMARY:Stand-up|DTSTART;TZID=Europe/Berlin:20260309T090000|DURATION:PT30M"
DAILY = f"{START}|RRULE:FREQ=DAILY;COUNT=3"
SECOND = "RECURRENCE-ID:20260310T080000Z"


def occurrences(entries):
    """March's occurrences, which must not depend on the order of the entries."""
    first, *others = (expand(order, *MARCH, BERLIN) for order in permutations(entries))
    assert all(other == first for other in others)
    return first


def starts(entries):
    """`9 09:00` or `9` for each, with an `x` if it is cancelled."""
    return [
        str(one.start.day)
        + (f" {one.start:%H:%M}" if isinstance(one.start, datetime) else "")
        + ("x" if one.details.status == "cancelled" else "")
        for one in occurrences(entries)
    ]


@pytest.mark.parametrize(
    "end",
    [
        "UNTIL=20260330T070000Z",
        "UNTIL=20260330",
        "UNTIL=20260330T090000",
        "COUNT=3",
        "COUNT=9;UNTIL=20260330;",
        "COUNT=-1",
    ],
)
def test_a_series_keeps_its_wall_clock_and_its_last_day(end):
    found = occurrences(read(event(f"DTSTART;TZID=Europe/Berlin:20260316T090000|RRULE:FREQ=WEEKLY;{end}")))
    assert [one.start.isoformat()[8:] for one in found] == [
        "16T09:00:00+01:00",
        "23T09:00:00+01:00",
        "30T09:00:00+02:00",
    ]
    assert found[-1].instance == "2026-03-30T07:00:00+00:00"


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (
            ["X-WR-TIMEZONE:Europe/Berlin", event("DTSTART:20260323T080000Z|RRULE:FREQ=WEEKLY")],
            ["23 09:00", "30 09:00"],
        ),
        ([event("DTSTART:20260323T080000Z|RRULE:FREQ=WEEKLY")], ["23 09:00", "30 10:00"]),
        ([event("DTSTART:20260329T023000")], ["29 03:30"]),
        ([event("DTSTART;VALUE=DATE:16040305|RRULE:FREQ=YEARLY")], ["5"]),
        ([event("DTSTART:20260131|RRULE:FREQ=MONTHLY;COUNT=2")], ["31"]),
        ([event("DTSTART:20260309|RRULE:FREQ=DAILY;UNTIL=20260310T000000Z")], ["9", "10"]),
        ([event("DTSTART:20260309|RRULE:FREQ=DAILY;UNTIL=20260301")], []),
        ([event(f"{START}|RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=999999999999")], ["9 09:00", "23 09:00"]),
        ([event(f"{START}|RRULE:FREQ=MINUTELY;COUNT=2")], ["9 09:00", "9 09:01"]),
        ([event(f"{START}|RRULE:FREQ=WEEKLY;INTERVAL=0;BYDAY=TU, WE;COUNT=1")], ["9 09:00", "10 09:00"]),
        ([event(f"{START}|RDATE:20260312T100000Z,20260309T080000Z")], ["9 09:00", "12 11:00"]),
    ],
)
def test_rules(parts, expected):
    assert starts(read(*parts)) == expected


@pytest.mark.parametrize(
    "form", [":20260310T080000Z", ";TZID=America/New_York:20260310T040000", ":20260310T090000", ";VALUE=DATE:20260310"]
)
def test_an_occurrence_is_named_in_any_form(form):
    assert starts(read(event(f"{DAILY}|EXDATE{form}|EXDATE:20260411T070000Z"))) == ["9 09:00", "11 09:00"]
    moved = event(f"RECURRENCE-ID{form}|DTSTART:20260310T130000Z")
    assert starts(read(event(DAILY), moved)) == ["9 09:00", "10 14:00", "11 09:00"]


def test_whole_days_are_named_by_midnight_in_any_zone():
    series = event("DTSTART:20260309|RRULE:FREQ=DAILY;COUNT=3|EXDATE;TZID=Asia/Tokyo:20260311T000000")
    moved = event("RECURRENCE-ID;TZID=Asia/Tokyo:20260310T000000|DTSTART:20260320")
    assert starts(read(series, moved)) == ["9", "20"]


def test_exceptions_alone_out_of_range_and_onwards():
    assert starts(read(event(f"{SECOND}|DTSTART:20260310T130000Z"))) == ["10 14:00"]
    assert starts(read(event(DAILY), event(f"{SECOND}|DTSTART:20260501T130000Z"))) == ["9 09:00", "11 09:00"]
    onwards = event("RECURRENCE-ID;RANGE=THISANDFUTURE:20260310T080000Z|DTSTART:20260310T130000Z")
    assert starts(read(event(DAILY), onwards)) == ["9 09:00", "10 14:00", "11 14:00"]


@pytest.mark.parametrize("rule", ["", "RRULE:FREQ=YEARLY"])
@pytest.mark.parametrize(
    ("times", "days", "end"),
    [
        ("DTSTART;VALUE=DATE:20260310|DTEND;VALUE=DATE:20260311", [10], "None"),
        ("DTSTART;VALUE=DATE:20260310|DTEND;VALUE=DATE:20260310", [10], "None"),
        ("DTSTART:20260310|DURATION:P2D", [10, 11], "2026-03-11"),
        ("DTSTART:20260310T200000|DTEND:20260310T200000", [10], "None"),
        ("DTSTART:20260310T000000", [10], "None"),
        ("DTSTART:20260310T200000|DTEND:20260311T000000", [10], "2026-03-11 00:00:00+01:00"),
        ("DTSTART:20260311T010000|DTEND:20260310T200000", [10, 11], "2026-03-11 01:00:00+01:00"),
        ("DTSTART;TZID=Asia/Tokyo:20260310T000000|DURATION:P1D|X-MICROSOFT-CDO-ALLDAYEVENT:TRUE", [10], "None"),
    ],
)
def test_the_days_that_an_event_covers(times, days, end, rule):
    entries = mail("REQUEST", f"{times}|{rule}")
    assert [day for day in range(8, 14) if expand(entries, date(2026, 3, day), date(2026, 3, day), BERLIN)] == days
    assert str(occurrences(entries)[0].end) == end


def test_the_highest_sequence_wins_then_the_latest_stamp():
    entries = mail("REQUEST", "DTSTART:20260309|SEQUENCE:1|DTSTAMP:20260305T000000Z")
    entries += mail("REQUEST", "DTSTART:20260310|SEQUENCE:2|DTSTAMP:20260301T000000Z")
    entries += mail("REQUEST", "DTSTART:20260311|SEQUENCE:2|DTSTAMP:20260302T000000Z")
    entries += mail("COUNTER", "DTSTART:20260312|SEQUENCE:3") + mail("REPLY", "DTSTART:20260313|SEQUENCE:3")
    assert starts(entries) == ["11"]


@pytest.mark.parametrize(
    ("method", "properties", "expected"),
    [
        ("CANCEL", SECOND, ["9 09:00", "10 09:00x", "11 15:00"]),
        ("CANCEL", f"{SECOND}|DTSTART:20260310T080000Z", ["9 09:00", "10 09:00x", "11 15:00"]),
        ("CANCEL", "RECURRENCE-ID:20260311T080000Z", ["9 09:00", "10 09:00", "11 15:00x"]),
        ("CANCEL", "", ["9 09:00x", "10 09:00x", "11 15:00x"]),
        ("CANCEL", START, ["9 09:00x", "10 09:00x", "11 15:00x"]),
        ("PUBLISH", f"{DAILY}|STATUS:CANCELLED", ["9 09:00x", "10 09:00x", "11 15:00x"]),
        ("ADD", "DTSTART:20260320T080000Z", ["9 09:00", "10 09:00", "11 15:00", "20 09:00"]),
        ("REQUEST", "DTSTART:20260316T080000Z|RRULE:FREQ=DAILY;COUNT=2", ["16 09:00", "17 09:00"]),
    ],
)
def test_later_mail_about_a_series(method, properties, expected):
    entries = mail("REQUEST", DAILY) + mail("REQUEST", "RECURRENCE-ID:20260311T080000Z|DTSTART:20260311T140000Z")
    assert starts(entries + mail(method, f"{properties}|SEQUENCE:1")) == expected


def test_cancellations_onwards_outdated_and_alone():
    onwards = mail("CANCEL", "RECURRENCE-ID;RANGE=THISANDFUTURE:20260310T080000Z|SEQUENCE:1")
    assert starts(mail("REQUEST", DAILY) + onwards) == ["9 09:00", "10 09:00x", "11 09:00x"]
    assert starts(mail("REQUEST", f"{START}|SEQUENCE:2") + mail("CANCEL", "SEQUENCE:1")) == ["9 09:00"]
    assert starts(mail("CANCEL", "SEQUENCE:1")) == []


def me(response, day):
    return f"ATTENDEE;PARTSTAT={response}:mailto:me@acme.example|DTSTAMP:202603{day:02}T000000Z"


def responses(entries):
    return [one.details.attendees[0].response for one in occurrences(entries)]


def test_replies_hold_until_a_higher_sequence_asks_again():
    entries = mail("REQUEST", f"{DAILY}|{me('NEEDS-ACTION', 1)}") + mail("REPLY", me("ACCEPTED", 2))
    assert responses(entries) == ["accepted"] * 3
    entries += mail("REPLY", f"{SECOND}|{me('DECLINED', 3)}")
    assert responses(entries) == ["accepted", "declined", "accepted"]
    assert responses(entries + mail("REQUEST", f"{DAILY}|SEQUENCE:1|{me('NEEDS-ACTION', 4)}")) == ["needs-action"] * 3


@pytest.mark.parametrize("copy_day", [1, 3])
def test_a_response_in_the_calendar_survives_the_mailed_copy(copy_day):
    entries = mail("REQUEST", f"{START}|{me('NEEDS-ACTION', 2)}") + read(event(f"{START}|{me('DECLINED', copy_day)}"))
    assert responses(entries) == ["declined"]


def test_an_export_does_not_undo_the_answer_to_one_occurrence():
    entries = read(event(f"{DAILY}|{me('ACCEPTED', 5)}")) + mail("REPLY", f"{SECOND}|{me('DECLINED', 3)}")
    assert responses(entries) == ["accepted", "declined", "accepted"]
