import json
import lzma
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mailday.app.setup.demo import USER
from mailday.store.database import VERSION, Database
from mailday.store.migrations import format_1_anchors
from tests.compatibility.surface import PINNED, surface
from tests.reader.other_reader import other_reader


def unpack(world, version):
    world.env["MAILDAY_ME"] = USER
    data = lzma.decompress(Path(__file__).with_name(f"format-{version}.db.xz").read_bytes())
    return world.write(data, "home/mailday.db")


def test_the_public_surface_only_grows_and_on_purpose():
    pinned, now = set(PINNED.read_text(encoding="utf-8").splitlines()), surface()
    assert sorted(pinned - now) == [], "programs may rely on these"
    assert sorted(now - pinned) == [], "if these are meant to be public: uv run -m tests.compatibility.surface"


@pytest.mark.parametrize("version", range(1, VERSION + 1))
@pytest.mark.parametrize("read_again", [False, True])
def test_a_store_of_each_format_opens_whole(world, version, read_again):
    """Each file was written by `write_store.py` at its format, and is never written again."""
    unpack(world, version)
    if read_again:
        world.run("reprocess")
    tasks = {task["email_id"]: task for task in world.listed("tasks", "--all")}
    assert tasks[None]["title"] == "Call the bank"
    assert [t["status"] for t in tasks.values() if "Noemi" in t["title"]] == ["done"]
    assert [(t["due"], t["snoozed_until"]) for t in tasks.values() if t["title"] == "Windows"] == [
        ("2026-03-20", "2026-03-12")
    ]
    assert [bill["status"] for bill in world.listed("bills", "--all") if bill["number"] == "7714"] == ["autopay"]
    assert [one["status"] for one in world.listed("suggestions", "--all") if "Callum" in one["title"]] == ["approved"]
    assert [row["priority"] for row in world.rows("triage")].count(7) == 1
    assert [entry["undone"] for entry in world.rows("history")].count(True) == 1
    assert "Studio stand-up" in [item["title"] for item in world.plan()]
    assert [account["name"] for account in world.listed("accounts")] == ["local"]
    assert len(world.rows("search", "after:2026-01-01")) == (14 if version < 3 else 17) and world.rows(
        "search", "invoice"
    )


def recut(text):
    """Every sentence loses its last word."""
    return re.sub(r" \w+([.?])(?=\s|$)", r"\1", text)


@pytest.mark.parametrize("recovers", [True, False])
@pytest.mark.encoder
def test_every_id_of_format_1_outlasts_a_reader_that_cuts_sentences_elsewhere(world, monkeypatch, recovers):
    with closing(sqlite3.connect(unpack(world, 1))) as store:
        shown = json.loads(store.execute("SELECT data FROM cache WHERE name = 'agenda'").fetchone()[0])
        journal = store.execute("SELECT * FROM decisions").fetchall()
    if not recovers:  # to show that this reader does change the digests
        monkeypatch.setattr(format_1_anchors, "recover", lambda connection: [])
    other_reader(monkeypatch, recut)
    world.run("reprocess")
    now = json.loads(world.run("export", "json").stdout)
    now = {one["id"] for group in ("tasks", "followups", "bills", "events", "suggestions") for one in now[group]}
    old = {one["record"]["id"] for group in ("tasks", "bills", "suggestions") for one in shown[group]}
    assert len(old) > 8 and (old <= now) == recovers
    with closing(sqlite3.connect(world.home / "mailday.db")) as store:
        assert store.execute("SELECT * FROM decisions").fetchall() == journal


@pytest.mark.parametrize("fault", [KeyboardInterrupt, MemoryError])
def test_a_migration_that_fails_late_leaves_format_1_as_it_was(world, monkeypatch, fault):
    class Failing(list):
        def __iter__(self):
            raise fault

    before = (path := unpack(world, 1)).read_bytes()
    with monkeypatch.context() as patch, pytest.raises(fault):
        patch.setattr(format_1_anchors, "recover", lambda connection: Failing([0]))  # after all the SQL has run
        Database(path)
    assert path.read_bytes() == before and world.plan()


def test_format_1_opens_with_a_damaged_cache_and_readings(world):
    with closing(sqlite3.connect(unpack(world, 1))) as store, store:
        store.executescript("UPDATE cache SET data = x'00'; UPDATE readings SET data = x'ff'")
    assert [task["status"] for task in world.listed("tasks", "--all") if "Noemi" in task["title"]] == ["done"]
