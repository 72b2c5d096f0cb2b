"""Mail that looks as if it asked for something, and does not."""

import pytest

from tests.agenda.scenes import FRIDAY, LIV, NOON
from tests.world import ME

CROWD = ", ".join([ME, *(f"person{n}@acme.example" for n in range(12))])


@pytest.mark.parametrize(
    ("sender", "text"),
    [
        ("Jazz Cellar <cellar@jazz.example>", "[IMAGE] [IMAGE] A legend returns! Will you join us on Friday at 8pm?"),
        ("webmaster@stocks.example", "Shares are up. Could you use an edge? Please review today's upgrades."),
        ("Kim <kim@survey.example>", "This is an automated message. Could you tell us how we did?"),
        ("Kim <kim@bank.example>", "Dear valued customer,\n\nOur site has moved. Please log in again."),
    ],
)
@pytest.mark.encoder
def test_mailings_and_robots_without_their_headers(world, sender, text):
    world.receive(text, "News", sender=sender)
    assert world.listed("tasks") == world.listed("events") == []


def test_a_strangers_circular_asks_nothing(world):
    world.receive("Please try the new portal. Can you join us on Friday at 3pm?", to="undisclosed-recipients:;")
    assert world.listed("tasks") == []


def test_an_announcement_counts_only_if_it_binds_everyone(world):
    world.receive("Does anyone have a spare charger?", "Charger", sender=LIV, to=CROWD)
    assert world.listed("tasks") == []
    world.receive("Please complete the staff survey by Friday.", "Survey", sender=LIV, to=CROWD)
    assert [(task["due"], task["reply_by"]) for task in world.listed("tasks")] == [(FRIDAY, None)]


def test_a_system_that_waits_for_approval_makes_one_task_however_often_it_writes(world):
    for days, at in ((13, "2026-03-09T09:00"), (14, NOON)):
        text = f"This request has been pending your approval for {days} days."
        world.receive(text, "Access request for Omar", sender="arsystem@acme.example", at=at)
    [task] = world.listed("tasks")
    assert "Access request for Omar" in task["title"]
    assert task["reply_by"] is None


@pytest.mark.encoder
def test_a_reply_is_titled_by_its_matter_and_not_by_quoting_it(world):
    world.receive("Did the parcel reach Leeds?", "Update")
    [task] = world.listed("tasks")
    assert task["title"].startswith("Reply to Dana about") and "Leeds" in task["title"] and "?" not in task["title"]
