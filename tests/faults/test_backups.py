"""A restore is whole or leaves all as it was, and a backup holds the rules wherever they are."""

import lzma
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from mailday.app.setup import backing_up
from mailday.core import config_text
from mailday.store import backups, database
from tests.world import ASK, World

posix = pytest.mark.skipif(os.name != "posix", reason="POSIX limits and signals")
RULES = "email-triage-rules/SKILL.md"
SPAM, URGENT = (f"- Mail from `client.example` is `{category}`.\n" for category in ("spam", "urgent_customer"))
FORMAT_1 = Path(__file__).parents[1] / "compatibility/format-1.db.xz"


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [connection.execute(statement).fetchall() for statement in statements]


def pad(path, kilobytes):
    sql(path, f"INSERT OR REPLACE INTO meta VALUES ('padding', randomblob({kilobytes} * 1024))")


def state(world):
    """Every file and folder of the home, and for a sound store what it holds."""
    paths = (path for path in world.home.rglob("*") if not path.name.endswith((".lock", "-wal", "-shm")))
    found = {str(path.relative_to(world.home)): path.is_file() and path.read_bytes() for path in paths}
    if found.get("mailday.db", b"").startswith(b"SQLite"):
        tables = (f"SELECT * FROM {name}" for name in ("decisions", "messages", "sources", "pragma_user_version"))
        found["mailday.db"] = sql(world.home / "mailday.db", *tables, "PRAGMA quick_check")
    return found


def category(world):
    return world.rows("triage")[0]["category"]


def is_restored(world):
    files = [(world.home / name).read_text() for name in ("config.toml", RULES)]
    return (files, category(world), world.listed("tasks")[0]["email_id"] is None) == (
        ["bill_horizon_days = 3", URGENT],
        "urgent_customer",
        False,
    )


@pytest.fixture
def saved(tmp_path):
    earlier = World(tmp_path / "earlier")
    earlier.receive(ASK)
    earlier.write("bill_horizon_days = 3", "home/config.toml")
    earlier.write(URGENT, f"home/{RULES}")
    earlier.run("backup", tmp_path / "saved")
    return tmp_path / "saved"


def furnish(world, store="sound"):
    """A home in which each part differs from the backup's."""
    if store != "none":
        world.run("tasks", "add", "keep me")
        world.write("bill_horizon_days = 9", "home/config.toml")
        world.write(SPAM, f"home/{RULES}")
    if store == "damaged":
        world.write(b"rubbish" * 1000, "home/mailday.db")
    return state(world)


def restore_in_a_process(world, backup, setup="", prefix=()):
    script = f"import os, sys\nfrom mailday.cli import main\n{setup}\nmain()"
    env = os.environ | world.env | {"MAILDAY_HOME": str(world.home), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [*prefix, sys.executable, "-c", script, "restore", backup]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def limit(kilobytes):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({kilobytes} * 1024,) * 2)"


def assert_refused(result):
    assert result.returncode == 1 and "space" in result.stderr and "Traceback" not in result.stderr, result.stderr


@posix
@pytest.mark.parametrize(
    ("store", "large"), [("sound", "backup"), ("sound", "store"), ("damaged", "backup"), ("none", "backup")]
)
def test_with_too_little_disk_all_stays_as_it_was(world, saved, store, large):
    before = furnish(world, store)
    pad(saved if large == "backup" else world.home / "mailday.db", 600)
    for kilobytes in (0, 16, 100, 500):
        assert_refused(restore_in_a_process(world, saved, limit(kilobytes)))
        assert state(world) == before
    assert restore_in_a_process(world, saved, limit(2000)).returncode == 0 and is_restored(world)


@posix
@pytest.mark.parametrize("kilobytes_short", [0, 2, 4])
def test_a_disk_that_fills_in_the_last_pages_leaves_all_as_it_was(world, saved, kilobytes_short):
    """The store's log is a little larger than either copy, so only the last step meets this limit."""
    before = furnish(world)
    pad(saved, 3000)
    ((pages,),) = sql(saved, "PRAGMA page_count")[0]
    ((size,),) = sql(saved, "PRAGMA page_size")[0]
    log_kilobytes = pages * (size + 24) // 1024
    assert_refused(result := restore_in_a_process(world, saved, limit(log_kilobytes - kilobytes_short)))
    assert "mailday.db" in result.stderr and state(world) == before


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: path.write_bytes(b""), "not a whole"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096]), "not a whole"),
        (lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"\xff")), "not a whole"),
        (lambda path: sql(path, "DROP TABLE meta"), "not a whole"),
        (lambda path: sql(path, "PRAGMA user_version = 999"), "Upgrade Mailday"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "another program"),
    ],
    ids=["empty", "cut short", "overwritten", "a table lost", "newer", "foreign"],
)
@pytest.mark.parametrize("store", ["sound", "none"])
def test_a_backup_that_will_not_do_changes_nothing(world, saved, store, spoil, said):
    before = furnish(world, store)
    spoil(saved)
    assert said in world.text("restore", saved, status=1) and state(world) == before


@posix
@pytest.mark.parametrize("folder", ["", "email-triage-rules"])
@pytest.mark.parametrize("backup_has_files", [True, False])
def test_a_folder_that_cannot_be_written_leaves_all_as_it_was(world, saved, folder, backup_has_files):
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] * (os.getuid() == 0)
    if as_a_user and not shutil.which("setpriv"):
        pytest.skip("root may write anywhere")
    if not backup_has_files:
        sql(saved, "DELETE FROM meta WHERE name LIKE 'file %'")
    before = furnish(world)
    (world.home / folder).chmod(0o500)
    result = restore_in_a_process(world, saved, prefix=as_a_user)
    (world.home / folder).chmod(0o700)
    assert result.returncode == 1 and "Traceback" not in result.stderr and state(world) == before


def test_a_file_in_the_place_of_the_rules_folder_leaves_all_as_it_was(world, saved):
    furnish(world)
    shutil.rmtree(world.home / "email-triage-rules")
    world.write("notes", "home/email-triage-rules")
    before = state(world)
    assert "Nothing was restored" in world.text("restore", saved, status=1) and state(world) == before


def test_a_store_that_another_program_is_writing_stays_as_it_was(world, saved, monkeypatch):
    monkeypatch.setattr(backups, "_PATIENCE_SECONDS", 0.01)
    before = furnish(world)
    with closing(database.Database(world.home / "mailday.db")) as other:
        with other.writing():
            assert "locked" in world.text("restore", saved, status=1)
        assert state(world) == before
        world.run("restore", saved)
        assert other.value("SELECT count(*) FROM messages") == 1


@pytest.mark.parametrize("store", ["sound", "damaged", "none"])
def test_ctrl_c_at_any_line_leaves_the_old_or_the_new(world, saved, store):
    def interrupted_at(step):
        lines = count()

        def trace(frame, event, _argument):
            if frame.f_code.co_filename != backups.__file__:
                return None
            if event == "line" and next(lines) == step:
                raise KeyboardInterrupt
            return trace

        sys.settrace(trace)
        try:
            backing_up.restore(saved, world.home, None, print)
        except KeyboardInterrupt:
            return True
        finally:
            sys.settrace(None)
        return False

    def without_scratch(found):
        return {name: data for name, data in found.items() if not name.startswith("restore.partial")}

    before, outcomes = furnish(world, store), []
    world.home.mkdir(exist_ok=True)
    shutil.copytree(world.home, world.folder / "original")
    while interrupted_at(len(outcomes)):
        outcomes.append(without_scratch(state(world)) == before)
        assert outcomes[-1] or is_restored(world), len(outcomes)
        shutil.rmtree(world.home)
        shutil.copytree(world.folder / "original", world.home)
    assert outcomes.count(True) > 20 and is_restored(world)


@posix
@pytest.mark.parametrize("stage", ["_prepare", "_carry_writes", "_rename"])
def test_a_kill_leaves_all_as_it_was_and_the_next_restore_clears_up(world, saved, stage):
    before = furnish(world)
    pad(saved, 5000)  # more than SQLite keeps in memory, so the store's log is written to
    setup = f"from mailday.store import backups; backups.{stage} = lambda *_: os.kill(os.getpid(), 9)"
    assert restore_in_a_process(world, saved, setup).returncode == -signal.SIGKILL
    assert before.items() <= state(world).items()
    world.run("restore", saved)
    assert is_restored(world) and not [name for name in state(world) if "partial" in name or "restoring" in name]


def test_what_a_restore_replaced_can_be_restored(world, saved):
    furnish(world)
    store, config, rules = map(Path, world.rows("restore", saved)[0]["kept"])
    assert (config.read_text(), rules.read_text()) == ("bill_horizon_days = 9", SPAM)
    world.run("restore", store)
    assert [task["title"] for task in world.listed("tasks")] == ["Keep me"]


@pytest.fixture
def format_1(world):
    """A backup as the first release wrote it."""
    path = world.write(lzma.decompress(FORMAT_1.read_bytes()))
    sql(path, "PRAGMA journal_mode = DELETE", f"INSERT INTO meta VALUES ('file {RULES}', CAST('{URGENT}' AS BLOB))")
    return path


def test_an_older_backup_is_migrated_or_else_all_stays_as_it_was(world, format_1, tmp_path, monkeypatch):
    before, original = furnish(world), format_1.read_bytes()
    steps = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(database, "MIGRATIONS", steps)
    monkeypatch.setattr(database, "VERSION", version := database.VERSION + 1)
    (steps / f"{version:03}.sql").write_text("DELETE FROM messages;\nNOT SQL")
    assert "present format" in world.text("restore", format_1, status=1) and state(world) == before
    (steps / f"{version:03}.sql").write_text("CREATE TABLE more (x)")
    world.run("restore", format_1)
    assert sql(world.home / "mailday.db", "PRAGMA user_version", "PRAGMA journal_mode") == [[(version,)], [("wal",)]]
    assert "Call the bank" in [task["title"] for task in world.listed("tasks")]
    assert (world.home / RULES).read_text() == URGENT and format_1.read_bytes() == original


def test_a_store_of_a_newer_format_is_kept_and_replaced(world, saved):
    furnish(world)
    sql(world.home / "mailday.db", "PRAGMA user_version = 999", "ALTER TABLE writes ADD more")
    kept = world.rows("restore", saved)[0]["kept"][0]
    assert is_restored(world) and sql(kept, "PRAGMA user_version") == [[(999,)]]


def name_rules(world, how, path):
    """Returns the options that each command then needs."""
    if how == "config":
        world.write(f"# Mine\nrules = '{path}'\nbill_horizon_days = 3\n", "home/config.toml")
    elif how == "variable":
        world.env["MAILDAY_RULES"] = str(path)
    return ["--rules", path] * (how == "option")


@pytest.mark.parametrize("how", ["config", "variable", "option"])
@pytest.mark.parametrize(
    ("file", "named"),
    [("notes/mail.md", "notes/mail.md"), ("notes/skill.md", "notes"), ("notes/rules.txt", "notes/rules.txt")],
)
def test_rules_kept_elsewhere_work_where_their_path_is_gone(world, tmp_path, how, file, named):
    world.receive(ASK)
    world.write(URGENT, file)
    world.write(SPAM, f"home/{RULES}")
    options = name_rules(world, how, world.folder / named)
    world.run("backup", tmp_path / "saved", *options)
    shutil.rmtree(world.folder / "notes")
    other = World(tmp_path / "other")
    said = other.text("restore", tmp_path / "saved")
    assert category(other) == "urgent_customer" and not (world.folder / "notes").exists()
    assert (other.home / RULES).with_suffix(".unused").read_text() == SPAM
    if how == "config":
        assert "turned off" in said and (other.home / "config.toml").read_text().endswith("'\nbill_horizon_days = 3\n")
    else:  # the user still names the path
        world.run("restore", tmp_path / "saved", *options)
        assert world.rows("triage", *options)[0]["category"] == "urgent_customer"


@pytest.mark.parametrize("how", ["config", "variable"])
@pytest.mark.parametrize("since", [URGENT, SPAM], ids=["unchanged", "changed"])
def test_a_rules_file_elsewhere_is_never_written_over(world, tmp_path, how, since):
    world.receive(ASK)
    name_rules(world, how, rules := world.write(URGENT, "notes/mail.md"))
    world.run("backup", tmp_path / "saved")
    rules.write_text(since)
    said = world.text("restore", tmp_path / "saved")
    assert rules.read_text() == since and list(rules.parent.iterdir()) == [rules]
    assert ("other rules than the backup" in said) == (since == SPAM)
    in_use = next(row["value"] for row in world.rows("config") if row["name"] == "rules")
    assert Path(in_use) == (world.home / RULES if (how, since) == ("config", SPAM) else rules)
    assert category(world) == ("spam" if (how, since) == ("variable", SPAM) else "urgent_customer")


@pytest.mark.parametrize("file", ["mine.md", RULES, "../notes/mail.md"])
def test_rules_named_from_the_config_folder_work_on_another_machine(world, tmp_path, file):
    world.receive(ASK)
    world.write(URGENT, f"home/{file}")
    name_rules(world, "config", file)
    world.run("backup", tmp_path / "saved")
    other = World(tmp_path / "other")
    assert ("turned off" in other.text("restore", tmp_path / "saved")) == (file != RULES)
    assert category(other) == "urgent_customer" and list(other.folder.iterdir()) == [other.home]


def test_a_backup_without_the_rules_that_it_names_says_so_and_still_gives_a_plan(world, tmp_path):
    world.receive(ASK)
    name_rules(world, "config", world.folder / "gone.md")
    assert "lacks your rules" in world.text("backup", tmp_path / "saved")
    assert "default rules" in world.text("restore", tmp_path / "saved") and len(world.plan()) == 1


def test_names_inside_a_backup_are_never_paths(world, saved, tmp_path):
    for name in ("../outside", tmp_path / "outside", "mailday.db"):
        sql(saved, f"INSERT INTO meta VALUES ('file {name}', 'text')")
    world.run("restore", saved)
    assert is_restored(world) and not (tmp_path / "outside").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "line", ['rules = "a"', "  'Rules'='a' # mine", "rules = “a”", 'rules = """\na"""', 'rules = "b"\nRULES = "a"']
)
def test_the_rules_line_is_turned_off_however_it_is_written(line, encoding):
    other = "notice_command = '''\nrules = 1\n'''"
    data = f"{other}\r\n{line}\r\ntz = 'UTC'".encode(encoding)
    assert config_text.rules_path(data) == Path("a")
    changed = config_text.without_rules(data)
    assert config_text.rules_path(changed) is None
    assert changed.startswith(other.encode()) and changed.endswith(b"\ntz = 'UTC'")


def test_a_backup_is_restored_over_a_store_with_pages_of_another_size(world, saved):
    furnish(world)
    assert sql(saved, "PRAGMA page_size = 4096", "VACUUM", "PRAGMA page_size")[-1] == [(4096,)]
    assert sql(world.home / "mailday.db", "PRAGMA page_size") != [[(4096,)]]
    world.run("restore", saved)
    assert is_restored(world)
