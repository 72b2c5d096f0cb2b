import pytest

from tests.agenda.scenes import LATER, NOON, THURSDAY, meeting, starts, statuses
from tests.calendars.ics import calendar, event


def invite(world, text="", start="20260312T100000", more="", **options):
    return world.receive(text, "Invitation: Launch review", ics=meeting(start, more, method="REQUEST"), **options)


def answer(world, response):
    world.send("", f"{response.title()}: Launch review", ics=meeting(method="REPLY", answer=response), at=NOON)


def test_an_invitation_is_a_tentative_event_and_a_reply_to_give(world):
    invite(world)
    assert statuses(world, "events") == ["tentative"]
    assert world.outline() == [("task", "2026-03-10")]


@pytest.mark.parametrize(("response", "left"), [("ACCEPTED", ["03-12T10:00"]), ("DECLINED", [])])
def test_an_rsvp_closes_the_reply(world, response, left):
    invite(world)
    answer(world, response)
    assert starts(world) == left
    assert statuses(world, "tasks") == ["done"]


def test_an_answer_in_the_calendar_closes_it_and_the_event_shows_once(world):
    invite(world)
    world.add(meeting(answer="ACCEPTED"))
    assert world.outline(THURSDAY) == [("event", "2026-03-12T10:00:00+01:00")]


def test_no_reply_is_owed_once_the_meeting_is_over(world):
    invite(world)
    world.now = "2026-03-12T11:01"
    assert [item["kind"] for item in world.plan()] == ["event"]


def test_the_highest_sequence_wins_whenever_it_arrives(world):
    invite(world, start="20260313T150000", more="SEQUENCE:2")
    invite(world, more="SEQUENCE:1", at=LATER)
    assert starts(world) == ["03-13T15:00"]
    assert len(world.listed("tasks")) == 1


def test_a_cancellation_takes_the_event_the_reply_and_the_preparation(world):
    invite(world, more="DESCRIPTION:Please read the launch plan beforehand.")
    assert len(world.listed("tasks")) == 2
    world.receive("", "Cancelled: Launch review", ics=meeting(more="SEQUENCE:1", method="CANCEL"), at=LATER)
    assert starts(world) == world.listed("tasks") == []


def test_an_invitation_can_be_called_off_in_words(world):
    world.receive("Sorry, I have to cancel this one.", answers=invite(world), at=LATER)
    assert starts(world) == world.listed("tasks") == []


@pytest.mark.parametrize(
    "description",
    [
        "Please read the attached brief.",
        "Bring your laptop.",
        "Pre-read: https://docs.acme.example/plan",
        "Have a look at the draft before we start.",
        "Everyone should come with two ideas.",
        "Make sure you have gone through the figures.",
        "Prep: list your three biggest risks.",
        "Don't forget to bring the signed forms.",
        "Review the agenda before joining.",
    ],
)
def test_a_meeting_that_asks_for_preparation_gets_one_task_that_ends_with_it(world, description):
    world.add(meeting(more=f"DESCRIPTION:{description}", answer="ACCEPTED"))
    assert world.outline(THURSDAY) == [("event", "2026-03-12T10:00:00+01:00"), ("task", "2026-03-12T10:00:00+01:00")]
    world.now = "2026-03-12T11:01"
    assert world.listed("tasks") == []


@pytest.mark.parametrize(
    "description",
    [
        "Weekly catch-up.",
        "No need to prepare anything.",
        "We will review the roadmap and read out the results.",
        "Please join five minutes before the call.",
        "Omar will bring cake.",
        "Agenda: 1. Review of last week 2. Hiring",
    ],
)
def test_other_meetings_get_none(world, description):
    world.add(meeting(more=f"DESCRIPTION:{description}", answer="ACCEPTED"))
    assert world.listed("tasks") == []


def test_the_setting_prepares_for_every_meeting_but_not_for_time_alone(world):
    world.write('meeting_prep = "always"', "home/config.toml")
    world.add(meeting(answer="ACCEPTED"), calendar(event("DTSTART:20260312T150000Z|SUMMARY:Gym", "two")))
    assert [task["title"] for task in world.listed("tasks")] == ["Prepare for Launch review"]
