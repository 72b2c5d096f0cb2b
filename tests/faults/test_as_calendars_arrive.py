"""Calendar files as other programs write them."""

import pytest

from tests.agenda.scenes import THURSDAY, meeting, starts
from tests.calendars.ics import calendar, event, read


def test_one_event_in_two_calendars_shows_once_unless_its_places_differ(world):
    world.add(meeting(uid="work"), meeting(uid="home", more="LOCATION:Room 1"))
    assert len(starts(world)) == 1
    world.add(meeting(uid="work", more="LOCATION:Room 2|SEQUENCE:1"))
    assert len(starts(world)) == 2


def test_a_cancellation_that_stands_only_in_the_title(world):
    world.add(meeting(title="Abgesagt: Launch review"))
    assert world.plan(THURSDAY) == []


def test_quoted_printable_text_with_a_soft_line_break():
    (entry,) = read(event("DTSTART:20260312T100000Z|SUMMARY;ENCODING=QUOTED-PRINTABLE;CHARSET=ISO-8859-1:B=FCro=|tag"))
    assert entry.details.title == "Bürotag"


@pytest.mark.parametrize(
    ("start", "rule", "day"),
    [
        ("20240229", "YEARLY;SKIP=FORWARD", "2027-03-01"),
        ("20240229", "YEARLY;SKIP=BACKWARD", "2027-02-28"),
        ("20260131", "MONTHLY;SKIP=BACKWARD", "2026-04-30"),
    ],
)
def test_a_day_that_a_month_lacks(world, start, rule, day):
    world.add(calendar(event(f"DTSTART;VALUE=DATE:{start}|SUMMARY:Due|RRULE:RSCALE=GREGORIAN;FREQ={rule}")))
    assert world.outline(day) == [("event", day)]


def test_a_whole_day_from_another_zone_is_a_whole_day(world):
    world.add(calendar(event("DTSTART;TZID=Asia/Tokyo:20260312T000000|DTEND;TZID=Asia/Tokyo:20260313T000000")))
    assert (world.outline("2026-03-11"), world.outline(THURSDAY)) == ([], [("event", THURSDAY)])


def _todo(properties, uid="todo"):
    return f"BEGIN:VTODO|UID:{uid}|SUMMARY:File the return|{properties}|END:VTODO"


def test_to_dos_are_tasks_however_late_and_not_once_done(world):
    world.add(calendar(_todo("DUE;VALUE=DATE:20251201"), _todo("PRIORITY:1", "b"), _todo("STATUS:COMPLETED", "c")))
    assert [task["due"] for task in world.listed("tasks")] == ["2025-12-01", None]
    assert starts(world) == []


def test_a_repeating_to_do_shows_the_open_one_and_the_next(world):
    world.add(calendar(_todo("DTSTART;VALUE=DATE:20260204|DUE;VALUE=DATE:20260205|RRULE:FREQ=WEEKLY")))
    assert [task["due"] for task in world.listed("tasks")] == ["2026-03-05", THURSDAY]


def test_exported_tasks_do_not_come_back_as_new_ones(world):
    world.run("tasks", "add", "ring Ivo friday")
    world.add(world.run("export", "tasks").stdout)
    assert len(world.listed("tasks")) == 1


def test_a_mailed_to_do_does_not_replace_an_event(world):
    world.add(meeting(answer="ACCEPTED", uid="b"))
    ics = calendar(_todo("PRIORITY:1", "b")).decode()
    world.receive("Hello", sender="x@stranger.example", ics=ics, headers={"References": "<a@b.example>"})
    assert starts(world) == ["03-12T10:00"]
