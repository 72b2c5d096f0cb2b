from itertools import combinations

import pytest

from tests.agenda.scenes import LIV, NOON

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
