"""Calendars as other programs really write them, from the file to the plan."""

import pytest

from tests.agenda.scenes import LATER, meeting, starts
from tests.calendars.ics import calendar, event

DAILY = "DTSTART;TZID=Europe/Berlin:20260309T090000|RRULE:FREQ=DAILY;COUNT=5|SUMMARY:Standup"
FIXED_ZONE = (
    "BEGIN:VTIMEZONE|TZID:Customized Time Zone|BEGIN:STANDARD|DTSTART:16010101T000000"
    "|TZOFFSETFROM:+0530|TZOFFSETTO:+0530|END:STANDARD|END:VTIMEZONE"
)


@pytest.mark.parametrize(
    ("start", "local"),
    [
        ("Pacific Standard Time:20260310T090000", "17:00"),
        ("Tokyo Standard Time:20260310T200000", "12:00"),
        ("Customized Time Zone:20260310T143000", "10:00"),
    ],
)
def test_windows_and_home_made_zones(world, start, local):
    world.add(calendar(FIXED_ZONE, event(f"DTSTART;TZID={start}|SUMMARY:Call")))
    assert world.outline() == [("event", f"2026-03-10T{local}:00+01:00")]


@pytest.mark.parametrize("until", ["20260330T070000Z", "20260330"])
def test_a_series_includes_its_last_day_across_a_clock_change(world, until):
    world.add(calendar(event(f"DTSTART;TZID=Europe/Berlin:20260316T090000|RRULE:FREQ=WEEKLY;UNTIL={until}")))
    assert starts(world) == ["03-16T09:00", "03-23T09:00", "03-30T09:00"]
    assert world.outline("2026-03-30") == [("event", "2026-03-30T09:00:00+02:00")]


def test_an_exception_in_utc_counts_and_an_idle_one_is_no_error(world):
    world.now = "2026-03-09T08:00"
    world.add(calendar(event(f"{DAILY}|EXDATE:20260311T080000Z|EXDATE:20260415T070000Z")))
    assert starts(world) == ["03-09T09:00", "03-10T09:00", "03-12T09:00", "03-13T09:00"]


@pytest.mark.parametrize("instance", [";TZID=America/New_York:20260312T040000", ":20260312T080000Z"])
def test_a_moved_instance_may_be_named_in_another_zone(world, instance):
    moved = event(f"RECURRENCE-ID{instance}|DTSTART;TZID=Europe/Berlin:20260312T140000|SUMMARY:Standup")
    world.add(calendar(event(DAILY), moved))
    assert world.outline("2026-03-12") == [("event", "2026-03-12T14:00:00+01:00")]


def test_cancelling_one_week_leaves_the_series(world):
    world.receive("", "Invitation", ics=meeting(more="RRULE:FREQ=WEEKLY;COUNT=3", method="REQUEST"))
    week_two = "SEQUENCE:1|RECURRENCE-ID;TZID=Europe/Berlin:20260319T100000"
    world.receive("", "Cancelled", ics=meeting("20260319T100000", week_two, method="CANCEL"), at=LATER)
    assert starts(world) == ["03-12T10:00", "03-26T10:00"]
    assert [row["needs_reply"] for row in world.rows("triage")] == [False, True]


@pytest.mark.parametrize(
    "times",
    [
        "DTSTART;VALUE=DATE:20260310|DTEND;VALUE=DATE:20260311",
        "DTSTART;VALUE=DATE:20260310|DTEND;VALUE=DATE:20260310",
        "DTSTART;VALUE=DATE:20260310",
        "DTSTART:20260310T190000Z|DTEND:20260310T190000Z",
    ],
)
def test_whole_days_and_events_of_no_length_are_on_their_day_only(world, times):
    world.add(calendar(event(times)))
    assert (len(world.plan()), len(world.plan("tomorrow"))) == (1, 0)


def test_one_bad_event_is_named_and_the_rest_is_kept(world):
    good = [event(f"DTSTART:20260310T{hour}0000Z|SUMMARY:Call", hour) for hour in ("10", "12")]
    bad = event("DTSTART:20261340T090000|SUMMARY:Never", "bad")
    todo = "BEGIN:VTODO|UID:todo|DTSTART:|COMPLETED:|END:VTODO"
    warnings = world.run(
        "import", world.write(b"\xef\xbb\xbf" + calendar(good[0], bad, todo, good[1])), status=3
    ).stderr
    assert "Never" in warnings
    assert starts(world) == ["03-10T11:00", "03-10T13:00"]
