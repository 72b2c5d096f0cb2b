"""Mail that was history at the first import is read by a network only once something judges it."""

import json

from mailday.reader.reader import Reader
from tests.world import ASK, DANA

JANUARY = "2026-01-12T09:00"


def readers(world):
    with world.database() as database:
        return [json.loads(data)["read_by"] for (data,) in database.execute("SELECT data FROM readings ORDER BY 1")]


def test_it_is_read_at_its_first_triage_and_not_by_an_import_or_a_search(world):
    world.receive("Could you send me the report?", at=JANUARY)
    assert len(world.rows("search", "report")) == 1 and readers(world) == ["passed over"]
    assert [row["needs_reply"] for row in world.rows("triage")] == [True]
    assert readers(world) == ["built-in"] and world.listed("tasks") == []


def test_a_fault_in_that_reading_costs_only_its_asks(world, monkeypatch):
    world.receive("Could you send me the report?", at=JANUARY)
    monkeypatch.setattr(Reader, "finished", lambda *_: 1 / 0)
    assert [row["needs_reply"] for row in world.rows("triage")] == [False]


def test_it_still_ends_an_old_ask_whose_day_is_ahead(world):
    asked = world.message(ASK.replace("Friday", "20 March"), at=JANUARY)
    world.add(asked)
    assert len(world.listed("tasks")) == 1
    world.send("The report is attached.", answers=asked, to=DANA, at="2026-01-13T09:00")
    assert world.listed("tasks") == [] and readers(world) == ["built-in"] * 2
