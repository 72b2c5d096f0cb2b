"""Writes the sample store for a new format: `uv run -m tests.compatibility.write_store`."""

import lzma
import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from mailday.app.setup.demo import USER, write_week
from mailday.store.database import VERSION
from tests.world import World


def fill(world):
    def named(group, word):
        return next(record["id"] for record in world.listed(group) if word in record["title"])

    world.env["MAILDAY_ME"] = USER
    write_week(world.folder / "mail", datetime(2026, 3, 10, 8, tzinfo=ZoneInfo("Europe/Berlin")))
    world.run("import", world.folder / "mail")
    world.run("accounts", "add", "local", "--vdir", world.folder / "mail")
    windows = named("tasks", "Ingrid")
    world.run("tasks", "add", "call the bank friday 3pm")
    world.run("done", named("tasks", "Noemi"))
    world.run("tasks", "edit", windows, "--title", "Windows", "--due", "20 March")
    world.run("snooze", windows, "thursday")
    world.run("bills", "autopay", "Inkwell Plotting")
    world.run("suggestions", "approve", named("suggestions", "Callum"))
    world.run("correct", "plotter-invoice@demo.example", "--priority", 7)
    world.run("drop", windows)
    world.run("undo")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        fill(world := World(Path(folder)))
        with closing(sqlite3.connect(world.home / "mailday.db", isolation_level=None)) as store:
            # The scratch folder's name is of no use to anyone.
            for table, column in (("places", "name"), ("calendar_entries", "calendar"), ("accounts", "data")):
                store.execute(f"UPDATE {table} SET {column} = replace({column}, ?, '')", (os.path.realpath(folder),))
            store.execute("VACUUM")
        with Path(__file__).with_name(f"format-{VERSION}.db.xz").open("xb") as file:
            file.write(lzma.compress((world.home / "mailday.db").read_bytes()))
