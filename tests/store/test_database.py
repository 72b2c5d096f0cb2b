import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from mailday.core.errors import MaildayError
from mailday.store import database
from mailday.store.database import Database
from tests.world import ASK, World


def sql(world, statement):
    with closing(sqlite3.connect(world.home / "mailday.db")) as connection, connection:
        return connection.execute(statement).fetchall()


def start(world, *args):
    env = os.environ | world.env | {"MAILDAY_HOME": str(world.home), "MAILDAY_NOW": world.now}
    return subprocess.Popen([sys.executable, "-m", "mailday", *map(str, args)], env=env, stdout=subprocess.DEVNULL)


def test_reading_commands_make_no_file(world):
    for command in (["plan"], ["brief"], ["tasks", "list"], ["triage", world.write(world.message(ASK))], ["history"]):
        world.run(*command)
    assert not world.home.exists()


def test_commands_at_once_on_a_new_store_lose_nothing(world):
    running = [start(world, "tasks", "add", f"job {letter}") for letter in "abcd"]
    running.append(start(world, "import", world.write(world.message(ASK))))
    assert [process.wait() for process in running] == [0] * 5
    assert len(world.listed("tasks")) == 5


def test_a_write_that_dies_half_way_leaves_nothing_behind(world):
    world.run("tasks", "add", "keep me")
    script = (
        "import os, pathlib, sys; from mailday.store.database import Database\n"
        "with Database(pathlib.Path(sys.argv[1])).writing() as c: c.execute('DELETE FROM decisions'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, world.home / "mailday.db"], check=False).returncode == 9
    assert len(world.listed("tasks")) == 1


def test_all_that_is_derived_can_be_thrown_away(world):
    world.receive(ASK)
    before = world.plan()
    sql(world, "UPDATE readings SET reader = 'an older one', data = x'00'")
    sql(world, "UPDATE records SET data = x'00'")
    assert world.plan() == before
    sql(world, "UPDATE versions SET data = x'00'")
    world.run("snooze", before[0]["id"], "friday")
    world.run("undo")
    world.run("tasks", "start", before[0]["id"])
    assert [item["id"] for item in world.plan()] == [before[0]["id"]]


def test_a_newer_store_is_refused_untouched(world):
    world.receive(ASK)
    sql(world, "PRAGMA user_version = 999")
    assert "Upgrade Mailday" in world.text("plan", status=1)
    assert sql(world, "PRAGMA user_version") == [(999,)]


def test_a_migration_is_backed_up_and_all_or_nothing(world, tmp_path, monkeypatch):
    world.receive(ASK)
    version = database.VERSION
    monkeypatch.setattr(database, "MIGRATIONS", tmp_path)
    monkeypatch.setattr(database, "VERSION", version + 1)
    step = tmp_path / f"{version + 1:03}.sql"
    step.write_text("DELETE FROM messages;\nNOT SQL")
    with pytest.raises(sqlite3.Error):
        Database(world.home / "mailday.db")
    assert sql(world, "SELECT count(*), (SELECT * FROM pragma_user_version) FROM messages") == [(1, version)]
    step.write_text("CREATE TABLE more (x)")
    assert len(world.plan()) == 1
    assert (world.home / f"mailday-format-{version}.backup").exists()


def test_a_full_disk_is_explained_and_keeps_what_was_there(world):
    world.run("tasks", "add", "keep me")
    with closing(Database(world.home / "mailday.db")) as store:
        store.rows("PRAGMA max_page_count = 1")
        with pytest.raises(MaildayError, match="is full"), store.writing():
            store.rows("DELETE FROM decisions")
            store.set_meta("large", bytes(1_000_000))
    assert len(world.listed("tasks")) == 1


def test_a_backup_restores_mail_decisions_settings_and_rules_elsewhere(world, tmp_path):
    world.receive(ASK)
    world.run("tasks", "add", "call the bank today")
    world.run("rules", "add", "--yes", "Mail from `client.example` is `urgent_customer`.")
    (world.home / "config.toml").write_text("bill_horizon_days = 3")
    world.run("backup", tmp_path / "saved")
    other = World(tmp_path / "other")
    other.run("restore", tmp_path / "saved")
    assert other.rows("brief") == world.rows("brief")
    assert (other.home / "config.toml").read_text() == "bill_horizon_days = 3"


def test_a_damaged_store_is_explained_and_restore_keeps_it(world, tmp_path):
    world.receive(ASK)
    world.run("backup", tmp_path / "saved")
    (world.home / "mailday.db").write_bytes(b"rubbish" * 1000)
    assert "mailday restore" in world.text("plan", status=1)
    (kept,) = world.rows("restore", tmp_path / "saved")[0]["kept"]
    assert len(world.plan()) == 1 and (world.home / kept).read_bytes() == b"rubbish" * 1000


def test_backup_and_restore_refuse_other_files(world):
    world.receive(ASK)
    letter = world.write("Dear diary")
    assert "not a backup" in world.text("backup", letter, status=1)
    assert "not a whole Mailday backup" in world.text("restore", letter, status=1)
    assert letter.read_text() == "Dear diary" and len(world.plan()) == 1


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_the_store_and_its_backups_are_private(world, tmp_path):
    world.receive(ASK)
    world.run("backup", tmp_path / "saved")
    assert not any(path.stat().st_mode & 0o077 for path in (world.home, *world.home.iterdir(), tmp_path / "saved"))


def test_a_backup_replaces_only_a_backup_and_restore_sets_newer_rules_aside(world, tmp_path):
    other = World(tmp_path / "other")
    other.run("tasks", "add", "keep me")
    world.receive(ASK)
    world.run("backup", other.home / "mailday.db", status=1)
    for _ in range(2):
        world.run("backup", tmp_path / "saved")
    world.run("rules", "add", "--yes", "Mail from `client.example` is `spam`.")
    assert len(world.rows("restore", tmp_path / "saved")[0]["kept"]) == 2
    assert len(world.plan()) == len(other.listed("tasks")) == 1
