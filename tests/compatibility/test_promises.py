import lzma
from pathlib import Path

import pytest

from mailday.app.setup.demo import USER
from mailday.store.database import VERSION
from tests.compatibility.surface import PINNED, surface


def test_the_public_surface_only_grows_and_on_purpose():
    pinned, now = set(PINNED.read_text(encoding="utf-8").splitlines()), surface()
    assert sorted(pinned - now) == [], "programs may rely on these"
    assert sorted(now - pinned) == [], "if these are meant to be public: uv run -m tests.compatibility.surface"


@pytest.mark.parametrize("version", range(1, VERSION + 1))
@pytest.mark.parametrize("read_again", [False, True])
def test_a_store_of_each_format_opens_whole(world, version, read_again):
    """Each file was written by `write_store.py` at its format, and is never written again."""
    world.write(lzma.decompress(Path(__file__).with_name(f"format-{version}.db.xz").read_bytes()), "home/mailday.db")
    world.env["MAILDAY_ME"] = USER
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
    assert len(world.rows("search", "after:2026-01-01")) == 14 and world.rows("search", "invoice")
