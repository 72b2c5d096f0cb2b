"""Meetings that are arranged in words."""

import pytest

from tests.agenda.scenes import EVENING, LATER, NOON, THURSDAY, meeting, starts
from tests.reader.misread import misread

PROPOSAL = "Could we meet on Thursday at 10am to go over the launch?"


def agree(world):
    return world.send("Works for me.", answers=world.receive(PROPOSAL, "Launch"), at=NOON)


def test_a_free_exact_time_is_pencilled_in_and_a_reply_is_owed(world):
    world.receive(PROPOSAL, "Launch")
    [event] = world.listed("events")
    assert (event["start"], event["end"]) == ("2026-03-12T10:00:00+01:00", "2026-03-12T10:30:00+01:00")
    assert event["status"] == "tentative"
    assert world.outline() == [("task", "2026-03-10")]


def test_a_time_that_conflicts_makes_only_a_reply_with_other_times(world):
    world.add(meeting("20260312T094500", answer="ACCEPTED"))
    world.receive(PROPOSAL, "Launch")
    assert starts(world) == ["03-12T09:45"]
    assert len(world.listed("tasks")) == 1
    [reply] = world.listed("suggestions")
    assert reply["slots"]
    assert not any("2026-03-12T09:15" < slot["start"] < "2026-03-12T10:45" for slot in reply["slots"])


def test_a_vague_time_gets_slots_inside_it(world):
    world.receive("Do you have time for a call on Thursday afternoon?")
    assert starts(world) == []
    [reply] = world.listed("suggestions")
    assert all("2026-03-12T12" <= slot["start"] < "2026-03-12T17" for slot in reply["slots"])


@pytest.mark.parametrize(
    "answer",
    [
        "Yes, see you then.",
        "Thursday at 10 is perfect.",
        "Sounds like a plan.",
        "I'm free then. Looking forward to it!",
        "Good for me.",
        "It's in my calendar.",
        "Happy to. I'll book a room.",
        "10 on Thursday it is.",
        "Can't wait!",
    ],
)
def test_accepting_confirms_it(world, answer):
    world.send(answer, answers=world.receive(PROPOSAL), at=NOON)
    assert [(event["start"][5:16], event["status"]) for event in world.listed("events")] == [
        ("03-12T10:00", "confirmed")
    ]
    assert world.plan() == []


@pytest.mark.parametrize(
    "answer",
    [
        "Sorry, I can't make Thursday.",
        "Thursday is no good for me, I'm afraid.",
        "I'm out of the office that day.",
        "Unfortunately I have another meeting then.",
        "I'll have to sit this one out.",
    ],
)
@pytest.mark.encoder
def test_declining_removes_it(world, answer):
    world.send(answer, answers=world.receive(PROPOSAL), at=NOON)
    assert starts(world) == []
    assert world.listed("tasks") == []


def test_the_user_picks_one_of_two_times(world):
    asked = world.receive("Could we meet on Wednesday at 2pm or Thursday at 11am?")
    world.send("Thursday works for me.", answers=asked, at=NOON)
    assert starts(world) == ["03-12T11:00"]


def test_declining_one_time_and_taking_the_other(world):
    asked = world.receive("Could we meet on Wednesday at 2pm or Thursday at 11am?")
    world.send("I can't do Wednesday. Thursday works.", answers=asked, at=NOON)
    assert starts(world) == ["03-12T11:00"]


def test_the_users_proposal_is_awaited_and_named_for_the_other_person(world):
    proposed = world.send("Can we meet on Thursday at 10am?", "Launch")
    assert world.outline() == [("followup", None)]
    assert "Dana" in world.listed("events")[0]["title"]
    world.receive("Great, see you there.", answers=proposed, at=NOON)
    assert world.outline(THURSDAY) == [("event", "2026-03-12T10:00:00+01:00")]


@pytest.mark.parametrize(
    ("words", "start"),
    [
        ("Could we move it to 3pm?", "03-12T15:00"),
        ("Something came up. Would Friday at 9am work instead?", "03-13T09:00"),
        ("Can we push our meeting to Friday at 2pm?", "03-13T14:00"),
        ("I can't make 10 after all. How about 4pm?", "03-12T16:00"),
        ("I've had to move our meeting to Friday at 11am.", "03-13T11:00"),
        ("Any chance we could do Friday, same time?", "03-13T10:00"),
        ("Mind if we start at 11:30 instead?", "03-12T11:30"),
        ("I need to reschedule, sorry. Does Thursday 2pm suit you?", "03-12T14:00"),
        ("Let's make it 1pm rather than 10am.", "03-12T13:00"),
        ("Could we move it from Thursday at 10am to Friday at 3pm?", "03-13T15:00"),
        ("I have to cancel Thursday. Could we do Friday at 10am?", "03-13T10:00"),
        misread("My 10am on Thursday is now double-booked. Is 3pm the same day OK?", "03-12T15:00"),
        ("ugh, school run. can we do 3pm thursday instead?", "03-12T15:00"),
        ("Sorry, 10 no longer works. Would 3pm be ok?", "03-12T15:00"),
        ("Any chance of pushing to 3 in the afternoon?", "03-12T15:00"),
        ("I have a clash at 10. Are you free at 3pm that day?", "03-12T15:00"),
        ("Need to bump us to 3pm Thursday, hope that's all right.", "03-12T15:00"),
        ("Would you mind if we moved to Thursday 15:00?", "03-12T15:00"),
        ("Can we reschedule for Thursday at 3pm?", "03-12T15:00"),
        ("Thursday morning is out now. 3pm?", "03-12T15:00"),
        ("Could you do 3pm instead?", "03-12T15:00"),
    ],
)
def test_an_agreed_move_leaves_one_event(world, words, start):
    moved = world.receive(words, answers=agree(world), at=LATER)
    world.send("Sure, no problem.", answers=moved, at=EVENING)
    assert starts(world) == [start]
    assert world.plan() == []


def test_a_counter_proposal_moves_the_pencilled_time(world):
    countered = world.send("10 is tricky. Could we do 11am?", answers=world.receive(PROPOSAL), at=NOON)
    world.receive("11 is fine, see you then.", answers=countered, at=LATER)
    assert starts(world) == ["03-12T11:00"]
    assert world.plan() == []


def test_a_refused_move_leaves_the_meeting_where_it_was(world):
    moved = world.receive("Could we move it to 3pm?", answers=agree(world), at=LATER)
    world.send("Sorry, 3pm doesn't work for me.", answers=moved, at=EVENING)
    assert starts(world) == ["03-12T10:00"]


@pytest.mark.parametrize(
    "words",
    [
        "I have to cancel, sorry.",
        "Let's skip Thursday, there is nothing to discuss yet.",
        "Thursday's meeting is off.",
        "I'm ill and won't make it on Thursday.",
        "We sorted it out by phone, so no need to meet.",
        "Calling off our chat, the launch has slipped.",
        "I'm going to have to drop our call. I'll be in touch when things calm down.",
        "Please take Thursday off your calendar.",
        "Our meeting is no longer needed.",
        "Can we cancel Thursday? The plan changed.",
        "I need to cancel our meeting about the contract.",
        "The meeting won't be going ahead.",
        "Sorry, my flight was cancelled, so I have to cancel our meeting.",
        "Apologies, something has come up and I won't be able to do Thursday. I'll reach out next month.",
        "We can scratch Thursday's call, Omar answered everything.",
        "Please cancel our chat. No need to reply.",
        "I'm afraid I must withdraw from Thursday's meeting.",
        "Change of plan: no call on Thursday. We went with another vendor.",
        "Let's not meet after all, I got what I needed.",
        "Kid is sick, I need to bow out of Thursday. Sorry!",
        "Consider the meeting cancelled.",
        "I no longer need the call, thanks anyway.",
        "Sorry Mia, gotta cancel thursday. will ping you later",
        "We'll have to put our chat on hold for now.",
        "Thursday's off, sorry.",
    ],
)
def test_a_cancellation_removes_it(world, words):
    world.receive(words, answers=agree(world), at=LATER)
    assert starts(world) == []


@pytest.mark.parametrize(
    "words",
    [
        "I might have to cancel, but for now it stands.",
        "My flight was cancelled, so I'll dial in.",
        "No need to cancel, I found a sitter.",
        "Omar can't make it, but let's go ahead without him.",
        "I can't do the slides before then, sorry.",
        "Could you print the slides at 9am instead of tonight?",
        "We have cancelled the order for the banners.",
    ],
)
def test_other_talk_of_cancelling_leaves_it(world, words):
    world.receive(words, answers=agree(world), at=LATER)
    assert starts(world) == ["03-12T10:00"]


def test_a_cancellation_before_the_user_answers_ends_the_reply_too(world):
    world.receive("Sorry, I have to cancel.", answers=world.receive(PROPOSAL), at=NOON)
    assert starts(world) == world.listed("tasks") == []


def test_a_cancellation_in_a_new_thread_finds_its_meeting(world):
    agree(world)
    world.receive("I'm sorry, I need to cancel our meeting on Thursday.", "Apologies", at=LATER)
    assert starts(world) == []


@pytest.mark.parametrize(
    "text",
    [
        "This is to confirm our meeting on Thursday at 10am.",
        "When: Thursday, March 12, 2026 10:00 AM-11:00 AM\nWhere: Room 4\n\nWe will go through the launch plan.",
    ],
)
def test_a_stated_time_is_an_event_that_needs_no_reply(world, text):
    world.receive(text, "Launch")
    assert starts(world) == ["03-12T10:00"]
    assert world.plan() == []
