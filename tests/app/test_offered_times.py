from itertools import combinations

import pytest

from tests.agenda.scenes import LIV, NOON, meeting, starts
from tests.calendars.ics import calendar, event

VAGUE = "Do you have time for a call on Thursday afternoon?"


@pytest.fixture
def replies(world):
    world.receive(VAGUE, "Launch")
    world.receive(VAGUE, "Budget", sender=LIV, at=NOON)
    return world.listed("suggestions")


def test_two_replies_offer_different_times_inside_the_asked_range(replies):
    slots = [slot for reply in replies for slot in reply["slots"]]
    assert len(slots) == 6 and all("2026-03-12T12" <= slot["start"] < "2026-03-12T17" for slot in slots)
    assert all(one["end"] <= other["start"] or other["end"] <= one["start"] for one, other in combinations(slots, 2))


@pytest.mark.parametrize("place", [0, 1])
def test_approving_one_keeps_the_times_of_both(world, replies, place):
    world.run("suggestions", "approve", replies[place]["id"])
    assert [one["slots"] for one in world.listed("suggestions", "--all")] == [one["slots"] for one in replies]


def test_dismissing_one_frees_its_times(world, replies):
    world.run("suggestions", "dismiss", replies[0]["id"])
    assert [one["slots"] for one in world.listed("suggestions")] == [replies[0]["slots"]]


def test_a_time_is_offered_twice_rather_than_one_outside_the_asked_range(world):
    world.write('work_hours = "09:00-12:30"', "home/config.toml")
    world.receive(VAGUE, "Launch")
    world.receive(VAGUE, "Budget", sender=LIV, at=NOON)
    starts = [slot["start"][:16] for reply in world.listed("suggestions") for slot in reply["slots"]]
    assert starts == ["2026-03-12T12:00"] * 2


@pytest.mark.parametrize("words", ["meeting on Thursday to 10:30", "launch review on Thursday from 10am to 10:30am"])
def test_a_request_to_move_a_meeting_does_not_clash_with_that_meeting(world, words):
    world.add(meeting(answer="ACCEPTED"))
    world.receive(f"Could we move our {words}?", "Thursday")
    assert world.listed("suggestions") == [] and "03-12T10:30" in starts(world)


def test_another_meeting_still_stands_in_the_way_of_a_move(world):
    other = calendar(event("DTSTART;TZID=Europe/Berlin:20260312T110000|DURATION:PT1H|SUMMARY:Dentist", "two"))
    world.add(meeting(answer="ACCEPTED"), other)
    world.receive("Could we move our meeting on Thursday to 11:00?", "Thursday")
    (reply,) = world.listed("suggestions")
    assert "I am not free on Thursday 12 March at 11:00." in reply["body"]


@pytest.mark.encoder
@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("Could we meet on Thursday afternoon to go through the plan?", "Hi Dana,\n\nI am free at these times."),
        ("Could we meet on Friday to go through the plan?", "Hi Dana,\n\nI have no free time then."),
        ("Können wir uns am Donnerstag treffen, um den Plan zu besprechen?", "Hallo Dana,\n\nZu diesen Zeiten"),
        ("Could we meet on Saturday to go through the plan?", None),
        ("lol that party was wild. we should totally grab beers sometime, you up for it?", None),
    ],
)
def test_a_reply_fits_what_was_asked(world, text, opening):
    world.run("add", "workshop friday 9am-5pm")
    world.receive(text, "Plan")
    assert [one["body"][: len(opening or "")] for one in world.listed("suggestions")] == [opening] * bool(opening)
