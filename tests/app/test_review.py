import pytest

from tests.agenda.scenes import OMAR
from tests.world import ASK


@pytest.fixture
def week(world):
    world.now = "2026-03-02T08:00"
    world.run("add", "tidy the wiki today")
    world.run("add", "pay gas 40 EUR today")
    world.now = "2026-03-10T08:00"
    world.receive(ASK)
    world.run("tasks", "edit", world.listed("tasks")[1]["id"], "--title", "Send Dana the report")
    world.send("Could you send me the floor plan?", "Floor plan", to=OMAR, at="2026-03-05T09:00")
    world.run("done", world.rows("add", "call Bo today")[0]["id"])
    world.now = "2026-03-14T08:00"


def titles(world, *args):
    (made,) = world.rows("review", *args)
    return {name: [one["title"] for one in items] for name, items in made.items() if isinstance(items, list) and items}


def test_the_week_shows_what_was_finished_what_slipped_and_who_waits(world, week):
    assert titles(world, "week") == {
        "finished": ["Call Bo"],
        "slipped": ["Send Dana the report"],
        "waiting_for_you": ["Send Dana the report"],
        "you_wait_for": ["Waiting for Omar: the floor plan"],
        "stale": ["Tidy the wiki"],
    }
    assert "finished" not in titles(world) and "Omar Haddad, for 9 days" in world.text("review", "week")


def test_letting_go_drops_only_what_is_stale_and_is_one_decision(world, week):
    assert [one["title"] for one in world.rows("review", "--let-go")] == ["Tidy the wiki"]
    assert len(world.listed("bills")) == 1 and "Nothing is stale" in world.text("review", "--let-go", status=1)
    world.run("undo")
    assert titles(world)["stale"] == ["Tidy the wiki"]
