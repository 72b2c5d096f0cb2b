import csv
import io
import json

import icalendar
import pytest

from tests.world import ASK, World

SERIES = "UID:s\nSUMMARY:Yoga\nDTSTART:20260310T170000Z\nDTEND:20260310T180000Z\nRRULE:FREQ=WEEKLY;COUNT=3"


@pytest.fixture(autouse=True)
def records(world):
    world.add(
        f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{SERIES}\nEND:VEVENT\nEND:VCALENDAR\n",
        world.message(ASK),
        world.message("Can we meet on Thursday at 2pm?", "Plans", sender="Bo <bo@other.example>"),
        world.message(
            "Invoice 7 for EUR 40.00 is due on 12 March 2026.", "Invoice 7", sender="Gasworks <billing@gas.example>"
        ),
    )
    world.run("events", "add", "fair 16-18 March")


def test_importing_the_calendar_back_adds_nothing(world):
    before = world.listed("events"), world.rows("plan", "week"), world.listed("suggestions")
    world.add(world.run("export", "calendar").stdout_bytes)
    assert (world.listed("events"), world.rows("plan", "week"), world.listed("suggestions")) == before
    assert {event["source"] for event in before[0]} == {"calendar", "mail", "user", "task", "bill"}


def test_another_store_gets_the_events_and_no_mirrors(world, tmp_path):
    other = World(tmp_path / "other")
    other.add(world.run("export", "calendar").stdout_bytes)
    events = [e for e in world.listed("events") if e["source"] not in ("task", "bill")]
    assert [(e["title"], e["start"], e["end"]) for e in other.listed("events")] == [
        (e["title"], e["start"], e["end"]) for e in events
    ]


def test_a_whole_day_stays_a_whole_day(world):
    world.env["MAILDAY_TZ"] = "America/Los_Angeles"
    assert "DTSTART;VALUE=DATE:20260313" in world.run("export", "calendar").output


def test_tasks_are_todos_whose_text_stays_text(world):
    world.run(
        "tasks", "edit", world.plan()[1]["id"], "--title", "A;b", "--note", "x\nEND:VTODO\nATTENDEE:spy@x.example"
    )
    todos = icalendar.Calendar.from_ical(world.run("export", "tasks").stdout_bytes).walk("VTODO")
    assert len(todos) == 2 and "A;b" in [todo["SUMMARY"] for todo in todos]
    assert not any("ATTENDEE" in todo for todo in todos)


@pytest.mark.parametrize("payee", ["=cmd|' /C calc'!A0", "+1+1", "@SUM(A1)", "x;=1+1"])
def test_no_cell_of_the_bills_is_a_formula(world, payee):
    world.run("bills", "edit", "b", "--payee", payee, "--number", "-2+3")
    text = world.run("export", "bills").stdout_bytes.decode("utf-8-sig")
    for delimiter in ",;":
        assert not any(
            cell.startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row
        )
    assert next(csv.DictReader(io.StringIO(text)))["amount"] == "40.00"


def test_json_holds_every_record_and_decision(world):
    world.run("export", "json", "-o", world.folder / "all.json")
    everything = json.loads((world.folder / "all.json").read_bytes())
    assert everything["tasks"] == world.listed("tasks", "--all")
    assert everything["bills"] == world.listed("bills", "--all")
    assert everything["history"] == world.rows("history") != []


def test_no_file_is_replaced_unasked_and_the_store_never(world):
    path, store = world.write("mine"), world.home / "mailday.db"
    assert "--force" in world.text("export", "json", "-o", path, status=1) and path.read_text() == "mine"
    world.run("export", "json", "-o", path, "--force")
    world.run("export", "json", "-o", store, "--force", status=1)
    assert json.loads(path.read_bytes())["bills"] == world.listed("bills")
