"""What the user sees of the reader's doubt, and how they teach it. The reader's certainty is set by the test."""

import pytest
from msgspec.structs import replace

from mailday.reader.acts import intents
from mailday.text.facts import LIKELY
from tests.agenda.scenes import FRIDAY, OMAR, starts
from tests.world import ASK, TUESDAY

NEXT_DAY = {"at": "2026-03-10T12:00"}


@pytest.fixture
def sure(monkeypatch):
    read = intents.intents_of

    def set_to(chance):
        monkeypatch.setattr(
            intents, "intents_of", lambda *given: [replace(one, confidence=chance) for one in read(*given)]
        )

    return set_to


def brief(world):
    return world.rows("brief")[0]


def test_doubtful_mail_is_listed_and_never_said_to_need_nothing(world, sure):
    sure(LIKELY - 0.05)
    for number in range(7):
        world.receive(ASK, f"Report {number}")
    assert world.listed("tasks") == []
    assert (len(brief(world)["unsure"]), brief(world)["needs_nothing"]) == (5, 0)
    assert ASK in brief(world)["unsure"][0]["reason"] and "Not sure" in world.text("brief")
    assert "tasks add --mail" in world.text("why", brief(world)["unsure"][0]["short_id"])


def test_a_task_is_made_of_it_and_it_leaves_the_list(world, sure):
    sure(LIKELY - 0.05)
    message = world.receive(ASK)
    world.run("tasks", "add", "--mail", brief(world)["unsure"][0]["short_id"])
    (task,) = world.listed("tasks")
    assert (task["due"], task["email_id"]) == (FRIDAY, message["Message-ID"].strip("<>"))
    assert "report" in task["title"] and brief(world)["unsure"] == []
    world.run("undo")
    assert world.listed("tasks") == [] and len(brief(world)["unsure"]) == 1


def test_a_correction_takes_it_off_the_list(world, sure):
    sure(LIKELY - 0.05)
    world.receive(ASK)
    world.run("correct", brief(world)["unsure"][0]["short_id"], "--no-reply")
    assert brief(world)["unsure"] == []


def test_making_a_task_teaches_it_about_that_sender_alone(world, sure):
    sure(LIKELY - 0.05)
    world.receive(ASK)
    world.run("tasks", "add", "--mail", brief(world)["unsure"][0]["short_id"])
    world.now = "2026-03-11T08:00"
    world.receive("Please send the budget by Friday.", "Budget", **NEXT_DAY)
    world.receive("Please send the slides by Friday.", "Slides", sender=OMAR, **NEXT_DAY)
    assert [mail["subject"] for mail in brief(world)["unsure"]] == ["Slides"]
    assert len(world.listed("tasks")) == 2


def test_dropping_a_task_makes_it_warier(world, sure):
    sure(LIKELY + 0.05)
    world.receive(ASK)
    world.run("drop", world.listed("tasks")[0]["id"])
    world.now = "2026-03-11T08:00"
    world.receive("Please send the budget by Friday.", "Budget", **NEXT_DAY)
    assert world.listed("tasks") == []
    assert [mail["subject"] for mail in brief(world)["unsure"]] == ["Budget"]


def test_why_says_how_sure_it_was(world, sure):
    sure(0.77)
    world.receive(ASK)
    name = world.listed("tasks")[0]["id"]
    assert (world.rows("why", name)[0]["quote"], world.rows("why", name)[0]["confidence"]) == (ASK, 0.77)
    assert "77% sure" in world.text("why", name)


def test_a_message_from_the_archive_becomes_a_task_for_today(world):
    message = world.receive("The boiler is twelve years old.", "Boiler", at="2024-01-08T09:00")
    world.run("tasks", "add", "--mail", message["Message-ID"].strip("<>"))
    assert [(item["when"], "boiler" in item["title"].lower()) for item in world.plan()] == [(TUESDAY[:10], True)]


def test_typed_words_give_the_title_and_the_date(world):
    name = world.receive("The boiler is twelve years old.", "Boiler")["Message-ID"].strip("<>")
    world.run("tasks", "add", "--mail", name, "get a quote friday")
    assert [(task["title"], task["due"], task["email_id"]) for task in world.listed("tasks")] == [
        ("Get a quote", FRIDAY, name)
    ]


def test_an_event_takes_the_mails_time_or_asks_for_one(world):
    bulk = {"List-Unsubscribe": "<mailto:off@client.example>", "Precedence": "bulk"}
    dated = world.receive("Doors open on 20 March at 7pm.", "Spring concert", headers=bulk)
    world.run("events", "add", "--mail", dated["Message-ID"].strip("<>"))
    assert starts(world) == ["03-20T19:00"] and world.listed("events")[0]["title"] == "Spring concert"
    undated = world.receive("More soon.", "Summer concert", headers=bulk)["Message-ID"].strip("<>")
    assert "names no day" in world.text("events", "add", "--mail", undated, status=1)
    assert "give --mail" in world.text("events", "add", status=2)
