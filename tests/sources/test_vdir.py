from datetime import date

import pytest

from mailday.core.accounts import Account, RemoteError
from mailday.sources import vdir
from tests.sources.radicale_server import ical


def read(folder, state="", **fields):
    return vdir.read(Account("local", "vdir", str(folder), **fields), state, date(2026, 3, 16))


@pytest.fixture
def folder(tmp_path):
    for name in ("a.ics", "7f3/b.ICS", "home/c.ics", "home/c.ics.tmp", "home/.d.ics", ".git/e.ics"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(ical(name))
    (tmp_path / "7f3/displayname").write_text("Work\n")
    return tmp_path


def test_only_changed_files_are_read_again(folder):
    first = read(folder)
    assert (sorted(first.updated), first.whole) == (["7f3/b.ICS", "a.ics", "home/c.ics"], True)
    assert read(folder, first.state).updated == {}
    (folder / "a.ics").write_bytes(b"changed")
    (folder / "home").rename(folder / ".home")
    second = read(folder, first.state)
    assert (second.updated, second.removed, second.whole) == ({"a.ics": b"changed"}, ("home/c.ics",), False)


def test_a_damaged_state_reads_everything(folder):
    assert read(folder, '{"a.ics": 3}') == read(folder)


def test_calendars_are_chosen_by_shown_name_or_folder(folder):
    assert sorted(read(folder, calendars=("work", "Home")).updated) == ["7f3/b.ICS", "home/c.ics"]
    with pytest.raises(RemoteError, match="no calendar called Sport"):
        read(folder, calendars=("Sport",))


@pytest.mark.parametrize("name", ["missing", "a.ics"])
def test_a_missing_folder_is_not_an_empty_calendar(folder, name):
    with pytest.raises(RemoteError, match=f"{name} cannot be read"):
        read(folder / name, read(folder).state)


def test_a_file_that_cannot_be_read_is_kept_and_tried_again(folder, monkeypatch):
    state = read(folder).state
    (folder / "a.ics").write_text(ical("a", "x" * 2000))
    with monkeypatch.context() as patch:
        patch.setattr(vdir, "MAX_BYTES", 1000)
        changes = read(folder, state)
    assert (changes.updated, changes.removed) == ({}, ())
    assert [(one.name, one.why) for one in changes.skipped] == [("a.ics", "it is too large")]
    assert list(read(folder, changes.state).updated) == ["a.ics"]
