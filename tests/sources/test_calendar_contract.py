"""What every kind of calendar source must do. A kind joins with a fixture called `KIND_server`, which gives:

account          An account with one empty calendar.
put(uid, title)  Adds or renames an event.
delete(uid)
broken()         The account, in a state in which its calendar cannot be read.
"""

from datetime import date
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from mailday.core.accounts import KINDS, Account, RemoteError
from mailday.sources import writes
from mailday.sources.calendar_source import calendar_source
from tests.sources.radicale_server import ical, occurrences
from tests.sources.test_graph import event, page

CALENDAR_KINDS = [name for name, kind in KINDS.items() if kind.holds == "calendar"]
TODAY = date(2026, 3, 16)


@pytest.fixture
def caldav_server(radicale):
    return SimpleNamespace(
        account=radicale.account(),
        put=lambda uid, title: radicale.put(f"main/{uid}.ics", ical(uid, title)),
        delete=lambda uid: radicale.delete(f"main/{uid}.ics"),
        broken=lambda: radicale.account(password_env="", password_command="echo wrong"),
    )


@pytest.fixture
def vdir_server(tmp_path):
    return SimpleNamespace(
        account=(account := Account("cal", "vdir", str(tmp_path))),
        put=lambda uid, title: (tmp_path / f"{uid}.ics").write_bytes(ical(uid, title).encode()),
        delete=lambda uid: (tmp_path / f"{uid}.ics").unlink(),
        broken=lambda: replace(account, url=str(tmp_path / "unmounted")),
    )


def _stand_in(serve, kind, answer, **fields):
    titles = {}
    url = serve(lambda request: answer(request, titles) if request.path.startswith("/s3cret") else (500, {}, "")).url
    account = Account("cal", kind, f"{url}/s3cret", **fields)
    return SimpleNamespace(
        account=account, put=titles.__setitem__, delete=titles.pop, broken=lambda: replace(account, url=f"{url}/down")
    )


@pytest.fixture
def ics_server(serve):
    def answer(request, titles):
        text = "".join(ical(*pair) for pair in titles.items()) or "BEGIN:VCALENDAR\r\nEND:VCALENDAR\r\n"
        tag = f'"{hash(text)}"'
        return (304, {}, "") if request.headers["If-None-Match"] == tag else (200, {"ETag": tag}, text)

    return _stand_in(serve, "ics", answer)


@pytest.fixture
def graph_server(serve):
    def answer(_request, titles):
        return page(*(event(uid, subject=title) for uid, title in titles.items()))

    return _stand_in(serve, "graph", answer, token_command="echo s3cret")


@pytest.fixture(params=CALENDAR_KINDS)
def server(request):
    return request.getfixturevalue(f"{request.param}_server")


@pytest.mark.parametrize("kind", CALENDAR_KINDS)
def test_each_kind_has_a_fixture(kind):
    assert f"{kind}_server" in globals()


class Follower:
    """Keeps a copy of the calendar as a sync does."""

    def __init__(self, server):
        self.account, self.state, self.items = server.account, "", {}

    def peek(self):
        return calendar_source(self.account).read(self.account, self.state, TODAY)

    def titles(self):
        changes = self.peek()
        assert changes.skipped == () and "s3cret" not in changes.state + "".join(changes.updated)
        kept = {} if changes.whole else {name: text for name, text in self.items.items() if name not in changes.removed}
        self.state, self.items = changes.state, kept | changes.updated
        return sorted(one.details.title for one in occurrences(self.items.values()))


def test_a_copy_follows_events_as_they_come_change_and_go(server):
    copy = Follower(server)
    assert calendar_source(server.account).check(server.account, TODAY) and copy.titles() == []
    for uid in "abc":
        server.put(uid, f"Café {uid}")
    assert copy.titles() == ["Café a", "Café b", "Café c"]
    server.put("a", "Renamed")
    server.delete("b")
    server.put("d", "New")
    assert copy.peek() == copy.peek()  # a sync that is killed asks again with the same state
    assert copy.titles() == ["Café c", "New", "Renamed"]
    for uid in "acd":
        server.delete(uid)
    assert copy.titles() == []


def test_an_unchanged_calendar_reports_nothing(server):
    server.put("a", "Review")
    copy = Follower(server)
    assert copy.peek().whole and copy.titles() == ["Review"]
    changes = copy.peek()
    assert (changes.updated, changes.removed, changes.whole) == ({}, (), False)


@pytest.mark.parametrize("state", ["", "rubbish", "[1]", '{"a": 1}'])
def test_a_lost_or_damaged_state_reads_everything_again(server, state):
    server.put("a", "Kept")
    server.put("b", "Deleted")
    copy = Follower(server)
    copy.titles()
    server.delete("b")
    copy.state = state
    assert copy.titles() == ["Kept"]


def test_a_calendar_that_cannot_be_read_is_a_fault_and_never_an_empty_calendar(server):
    server.put("a", "Review")
    copy = Follower(server)
    copy.titles()
    copy.account = server.broken()
    with pytest.raises(RemoteError):
        copy.peek()
    with pytest.raises(RemoteError):
        calendar_source(copy.account).check(copy.account, TODAY)


@pytest.mark.parametrize("server", [name for name in CALENDAR_KINDS if "event" in KINDS[name].writes], indirect=True)
def test_an_event_can_be_written_twice_replaced_and_taken_back_unless_it_was_changed(server):
    copy, (calendar,) = Follower(server), writes.writable_calendars(server.account).users
    name, first, second = f"{calendar}a.ics", ical("a", "First").encode(), ical("a", "Second").encode()
    with writes.writer(server.account, "event") as writer:
        assert writer.find(name, first) is None
        receipt = writer.put(name, first, None)
        assert writer.put(name, first, None) == writer.find(name, first) == receipt and copy.titles() == ["First"]
        receipt = writer.put(name, second, receipt)
        assert copy.titles() == ["Second"]
        writer.remove(name, second, receipt)
        assert copy.titles() == []
        receipt = writer.put(name, first, None)
        server.put("a", "Theirs")
        with pytest.raises(writes.ChangedElsewhere):
            writer.put(name, second, receipt)
        with pytest.raises(writes.ChangedElsewhere):
            writer.remove(name, first, receipt)
    assert copy.titles() == ["Theirs"]


@pytest.mark.parametrize("server", [name for name in CALENDAR_KINDS if "mirror" in KINDS[name].writes], indirect=True)
def test_mirrors_live_in_a_calendar_that_is_never_offered_as_the_users(server):
    account, data = server.account, ical("a", "Pay rent").encode()
    calendars = writes.writable_calendars(account)
    with writes.writer(account, "calendar") as own, writes.writer(account, "mirror") as mirrors:
        made = own.put(calendars.own, b"", None)
        receipt = mirrors.put(f"{calendars.own}a.ics", data, None)
        assert own.put(calendars.own, b"", None) == made and writes.writable_calendars(account) == calendars
        with pytest.raises(writes.ChangedElsewhere):
            own.remove(calendars.own, b"", made)
        mirrors.remove(f"{calendars.own}a.ics", data, receipt)
        own.remove(calendars.own, b"", made)
        assert own.find(calendars.own, b"") is None
