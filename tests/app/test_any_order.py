"""Any order and batching of imports, mixed with decisions, gives the records of a full rebuild."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.world import ASK, ME, World

BO, GAS = "Bo Lind <bo@other.example>", "Gasworks <billing@gas.example>"
GROUPS = ("tasks", "followups", "bills", "events", "suggestions")
CLOCKS = ["2026-03-10T08:00", "2026-03-10T18:00", "2026-03-11T08:00", "2026-03-12T08:00"]
VERBS = {
    "done": (["done"], "status", {"done", "paid"}),
    "drop": (["drop"], "status", {"dropped", "dismissed"}),
    "edit": (["{group}", "edit", "--note", "mine"], "note", {"mine"}),
    "snooze": (["snooze", "{id}", "2026-04-01"], "snoozed_until", {"2026-04-01"}),
}


def story(world):
    write = world.message
    ask = write(ASK, at="2026-03-05T09:00")
    wish = write("Could you send me the contract?", "Contract", sender=ME, to=BO, at="2026-03-04T09:00")
    meet = write("Can we meet on Thursday at 2pm?", "Plans", sender=BO)
    return [
        ask,
        write(f"A reminder. {ASK}", answers=ask),
        write("I'll send the report on Thursday.", answers=ask, sender=ME, to=ask["From"], at="2026-03-10T12:00"),
        wish,
        write("Will look next week.", answers=wish, sender=BO, at="2026-03-06T09:00"),
        write("Here it is, attached.", answers=wish, sender=BO, at="2026-03-11T12:00"),
        meet,
        write("Yes, that works.", answers=meet, sender=ME, to=BO, at="2026-03-09T15:00"),
        write("Could we talk on Thursday at 2pm?", "Talk", sender="Cy <cy@acme.example>", at="2026-03-09T16:00"),
        write("Invoice 7 for EUR 40.00 is due on 12 March 2026.", "Invoice 7", sender=GAS, at="2026-03-02T09:00"),
        write("Reminder: invoice 7 for EUR 40.00 is due on 12 March 2026.", "Reminder", sender=GAS),
        write("Invoice 8 for EUR 12.00 is due on 13 March 2026.", "Invoice 8", sender=GAS, at="2026-03-03T09:00"),
        write("We received your payment of EUR 12.00 for invoice 8.", "Receipt", sender=GAS, at="2026-03-10T09:00"),
    ]


def records(world):
    return {group: world.listed(group, "--all") for group in GROUPS}


def rebuilt(world, mails):
    """A new store with all the mail at once, and a copy of the journal."""
    fresh = World(world.folder / "fresh")
    fresh.add(*mails)
    with closing(sqlite3.connect(fresh.home / "mailday.db")) as database, database:
        database.execute("ATTACH ? AS old", (str(world.home / "mailday.db"),))
        database.execute("INSERT INTO decisions SELECT * FROM old.decisions")
        database.execute("DELETE FROM meta WHERE name = 'fold'")
    fresh.now = world.now
    return fresh


@settings(max_examples=20)
@given(st.data())
def test_any_order_with_decisions_equals_a_rebuild(data):
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder))
        mails = story(world)
        waiting, decided, clocks = data.draw(st.permutations(mails)), {}, CLOCKS[1:]
        while waiting:
            size = data.draw(st.integers(1, 5))
            world.add(*waiting[:size], *data.draw(st.lists(st.sampled_from(mails), max_size=1)))
            waiting = waiting[size:]
            choices = [(g, r["id"]) for g in GROUPS[:3] for r in world.listed(g) if r["id"] not in decided]
            if choices and (verb := data.draw(st.sampled_from([None, *VERBS]))):
                group, name = data.draw(st.sampled_from(choices))
                words = VERBS[verb][0] + ["{id}"] * (verb != "snooze")
                world.run(*(word.format(group=group, id=name) for word in words))
                if data.draw(st.integers(0, 4)):
                    decided[name] = verb
                else:
                    world.run("undo")
            if clocks and data.draw(st.booleans()):
                world.now = clocks.pop(0)

        assert records(world) == records(rebuilt(world, mails))
        for name, verb in decided.items():
            (reasons,), (_, field, values) = world.rows("why", name), VERBS[verb]
            closings = [change for change in reasons["changes"] if change["what"].startswith(("finished", "dropped"))]
            assert reasons["record"][field] in values or (field == "status" and len(closings) > 1)
