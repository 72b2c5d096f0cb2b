"""Later mail that changes a meeting or a task in few words."""

import pytest

from tests.agenda.scenes import EVENING, LATER, NOON, starts, statuses


@pytest.fixture
def agreed(world):
    offer = world.receive("Can we talk on Thursday at 2pm?", "Pilot")
    return world.send("Yes, see you then.", answers=offer, at=NOON)


@pytest.mark.parametrize(
    ("ask", "answer", "expected"),
    [
        ("Can we make it 3?", "No problem.", ["03-12T15:00"]),
        ("Could we start half an hour later?", "Fine.", ["03-12T14:30"]),
        ("Could we start 15 minutes earlier?", "Sure.", ["03-12T13:45"]),
        ("I have a clash at 2. Would 4:30 be all right?", "That's fine.", ["03-12T16:30"]),
        ("Could we do 5pm instead?", "Let's keep it at 2.", ["03-12T14:00"]),
        ("I have to push this to next week.", "Understood.", []),
        ("We settled it, so there is no point meeting.", "Good.", []),
    ],
)
def test_a_meeting_follows_a_short_exchange(world, agreed, ask, answer, expected):
    world.send(answer, answers=world.receive(ask, answers=agreed, at=LATER), at=EVENING)
    assert starts(world) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The second one, please.", ["03-12T10:00"]),
        ("The first works.", ["03-11T15:00"]),
        ("Can't this week. Next time!", []),
        ("Thursday please.", ["03-12T10:00"]),
        ("Wish I could, but I'm in Oslo.", []),
    ],
)
@pytest.mark.encoder
def test_an_answer_picks_among_offered_times(world, answer, expected):
    offer = world.receive("I could do Wednesday at 3pm or Thursday at 10am for the review. Which is better?")
    world.send(answer, answers=offer, at=NOON)
    assert starts(world) == expected


@pytest.mark.parametrize(
    ("later", "status"),
    [("That part was cut, so you can forget the slides.", "dropped"), ("We won't need the big room.", "open")],
)
def test_work_is_withdrawn_only_if_it_is_named(world, later, status):
    world.receive(later, answers=world.receive("Could you make the slides by Friday?"), at=NOON)
    assert statuses(world, "tasks") == [status]


@pytest.mark.parametrize(
    ("reply", "status"),
    [("The budget: https://docs.example/b", "done"), ("OK. Starting from this: https://docs.example/t", "open")],
)
def test_a_link_delivers_the_work_that_it_names(world, reply, status):
    world.send(reply, answers=world.receive("Can you send me the budget by Friday?"), at=NOON)
    assert statuses(world, "tasks") == [status]


@pytest.mark.parametrize(
    ("reply", "status"), [("The keys are rotated.", "done"), ("The keys haven't been rotated.", "open")]
)
def test_the_verb_of_a_task_in_the_past_ends_it(world, reply, status):
    world.send(reply, answers=world.receive("Please rotate the keys by Friday."), at=NOON)
    assert statuses(world, "tasks") == [status]


def test_the_user_moves_their_own_promise(world):
    promise = world.send("I'll send you the price list by Tuesday.")
    world.send("Running late. You'll have it Thursday.", answers=promise, at=NOON)
    assert [task["due"] for task in world.listed("tasks")] == ["2026-03-12"]


@pytest.mark.encoder
def test_an_outage_that_is_over_needs_no_reply(world):
    report = world.receive("Our whole team is locked out of the app. Can you help?")
    world.receive("It's working again.", answers=report, at=NOON)
    assert statuses(world, "tasks") == ["dropped"]


def test_the_same_work_for_the_same_day_is_one_task_in_any_thread(world):
    world.receive("Could you send a network diagram by Thursday?", "Diagram")
    world.receive("We need the network diagram by Thursday.", "Still to come", at=NOON)
    assert statuses(world, "tasks") == ["open"]
