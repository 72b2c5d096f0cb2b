"""What every kind of mail source must do. A kind joins with a fixture called `KIND_server`, shaped like ImapServer."""

import threading
from contextlib import closing
from datetime import date
from email import message_from_bytes

import pytest
from msgspec.structs import replace

from mailday.app.setup import accounts
from mailday.app.workspace import Workspace
from mailday.core.accounts import KINDS, Account, SignInError
from mailday.core.settings import load_settings
from mailday.mail.message import Flag
from mailday.sources import writes
from mailday.sources.imap import idle
from mailday.sources.mail_source import Folder, Listed, listening_source, mail_source
from mailday.sources.source import source_of
from tests.sources.fake_graph import GraphMailbox
from tests.world import ASK

MAIL_KINDS = [name for name, kind in KINDS.items() if kind.holds == "mail"]
TODAY, RECENT_FROM = date(2026, 3, 10), date(2026, 1, 7)


class ImapServer:
    """An empty account with the five usual folders, and another mail program that works in its inbox."""

    def __init__(self, dovecot):
        self._dovecot = dovecot
        self.account = Account(
            "mail", "imap", dovecot.url, dovecot.user, password_env="IMAP_PASSWORD", ca_file=str(dovecot.ca_file)
        )

    def stranger(self):
        """The account, with a secret that the server refuses."""
        return replace(self.account, password_env="", password_command="echo wrong")

    def deliver(self, message, folder="INBOX"):
        self._dovecot.deliver(message, folder=folder)

    def answer(self, uid):
        with self._dovecot.client("INBOX") as client:
            client.add_flags([int(uid)], [b"\\Answered"])

    def move(self, uid, folder):
        with self._dovecot.client("INBOX") as client:
            client.move([int(uid)], folder)

    def destroy(self, uid):
        with self._dovecot.client("INBOX") as client:
            client.delete_messages([int(uid)])
            client.expunge()

    def contents(self, folder):
        """For each copy, a value that changes with its text, flags or labels."""
        return list(self._dovecot.contents(folder).values())


@pytest.fixture
def imap_server(dovecot, monkeypatch):
    monkeypatch.setattr(idle, "RENEW_SECONDS", 0.2)
    return ImapServer(dovecot)


@pytest.fixture
def graph_mail_server(serve):
    return GraphMailbox(serve)


@pytest.fixture(params=[*MAIL_KINDS, "delta"])
def server(request):
    return request.getfixturevalue(f"{request.param.replace('-', '_')}_server")


@pytest.mark.parametrize("kind", MAIL_KINDS)
def test_each_kind_has_a_fixture(kind):
    assert f"{kind.replace('-', '_')}_server" in globals()


class Follower:
    """Follows one folder as a sync does, on a new connection each time."""

    def __init__(self, server, role=None):
        self.account, self.uids, self.listed = server.account, set(), None
        with self.session() as session:
            self.folder = next(folder for folder in session.folders() if role in (None, folder.role))

    def session(self):
        return mail_source(self.account).connect(self.account)

    def peek(self):
        with self.session() as session:
            return session.changes(self.folder, self.listed, RECENT_FROM)

    def look(self):
        changes = self.peek()
        self.uids = (self.uids | changes.new) - changes.gone
        self.listed = Listed(changes.validity, changes.cursor, len(self.uids), self.uids.copy)
        return changes

    def fetch(self, most_bytes=10**6):
        with self.session() as session:
            found = session.fetch(self.folder, self.listed.validity, sorted(self.uids), most_bytes)
            return {one.uid: one for one in found}

    def by_subject(self):
        return {message_from_bytes(one.data)["Subject"]: uid for uid, one in self.fetch().items() if one.data}


def filled(server, world, *subjects):
    for subject in subjects:
        server.deliver(world.message(ASK, subject))
    inbox = Follower(server)
    inbox.look()
    return inbox, inbox.by_subject()


def test_the_inbox_comes_first_and_the_usual_folders_have_their_roles(server):
    with mail_source(server.account).connect(server.account) as session:
        inbox, *others = session.folders()
    assert inbox == Folder(inbox.name)
    assert sorted(folder.role for folder in others) == [Flag.DRAFT, Flag.DELETED, Flag.JUNK, Flag.SENT]


def test_a_first_look_lists_all_and_reading_changes_nothing(server, world):
    old, new = world.message("Grüße", "old", at="2024-01-05T09:00"), world.message(ASK, "new")
    server.deliver(old)
    server.deliver(new)
    before, inbox = server.contents("INBOX"), Follower(server)
    assert source_of(server.account).check(server.account, TODAY)
    changes, uids = inbox.look(), inbox.by_subject()
    assert (changes.new, changes.recent, changes.gone) == ({uids["old"], uids["new"]}, {uids["new"]}, set())
    assert all(uid.split() == [uid] for uid in changes.new)
    assert inbox.fetch()[uids["old"]].data.splitlines() == bytes(old).splitlines()
    with inbox.session() as session:
        ids = [*session.message_ids(inbox.folder, changes.validity, [uids["new"]])]
    assert ids == [{uids["new"]: new["Message-ID"].strip("<>")}]
    assert server.contents("INBOX") == before


def test_a_look_at_an_unchanged_folder_lists_nothing(server, world):
    inbox, _ = filled(server, world, "one", "two")
    inbox.listed = replace(inbox.listed, uids=lambda: pytest.fail("the whole folder was compared"))
    changes = inbox.peek()
    assert (changes.validity, changes.new, changes.gone) == (inbox.listed.validity, set(), set())


@pytest.mark.parametrize("cursor", ["as it was given", "damaged"])
def test_changes_made_elsewhere_are_reported_until_a_new_cursor_is_kept(server, world, cursor):
    inbox, uids = filled(server, world, "kept", "answered", "moved", "destroyed")
    trash = Follower(server, Flag.DELETED)
    trash.look()
    server.answer(uids["answered"])
    server.move(uids["moved"], "Trash")
    server.destroy(uids["destroyed"])
    server.deliver(world.message(ASK, "new"))
    if cursor == "damaged":
        inbox.listed = replace(inbox.listed, cursor="rubbish")
    assert inbox.peek() == (changes := inbox.look())
    assert changes.gone == {uids["moved"], uids["destroyed"]} and changes.flags[uids["answered"]] == Flag.ANSWERED
    now = inbox.by_subject()
    assert now.keys() == {"kept", "answered", "new"} and now["kept"] == uids["kept"]
    assert inbox.fetch()[uids["answered"]].flags == Flag.ANSWERED
    assert trash.look().recent == {trash.by_subject()["moved"]}


def test_uids_of_another_validity_are_neither_trusted_nor_fetched(server, world):
    inbox, uids = filled(server, world, "one", "two")
    inbox.listed = replace(inbox.listed, validity=inbox.listed.validity + 1)
    assert inbox.fetch() == {} and inbox.peek().new == set(uids.values())


def test_a_copy_that_is_gone_or_too_large_costs_no_other(server, world):
    server.deliver(world.message("Many words.\n" * 2000, "large"))
    inbox, uids = filled(server, world, "gone", "kept")
    server.destroy(uids["gone"])
    outcomes = {uid: (bool(one.data), bool(one.fault)) for uid, one in inbox.fetch(most_bytes=2000).items()}
    assert outcomes == {uids["large"]: (False, True), uids["gone"]: (False, True), uids["kept"]: (True, False)}


def test_a_refused_secret_needs_the_user(server):
    account = server.stranger()
    with pytest.raises(SignInError):
        source_of(account).check(account, TODAY)
    with pytest.raises(SignInError), mail_source(account).connect(account) as session:
        session.folders()


def test_each_listed_write_can_be_repeated_and_taken_back(server, world):
    inbox, uids = filled(server, world, "one")
    samples = {
        "draft": ("Drafts", "a reply", bytes(world.message("Yes.", "Re: one"))),
        "brief": ("INBOX", "2026-03-10 INBOX", bytes(world.message("All is well.", "Tuesday"))),
        "label": ("INBOX", f"{inbox.listed.validity} {uids['one']} {inbox.folder.name}", b"billing"),
    }
    for kind in server.account.source_kind.writes:
        folder, name, data = samples[kind]
        before = server.contents(folder)
        with writes.writer(server.account, kind) as writer:
            assert writer.find(name, data) is None
            receipt = writer.put(name, data, None)
            written = server.contents(folder)
            assert written != before and writer.put(name, data, None) == receipt and server.contents(folder) == written
            writer.remove(name, data, receipt)
        assert server.contents(folder) == before


@pytest.mark.parametrize("server", [name for name in MAIL_KINDS if KINDS[name].listens], indirect=True)
def test_a_listener_reports_new_mail_and_stops(server, world):
    news, stop = threading.Event(), threading.Event()
    listen = listening_source(server.account).listen
    listener = threading.Thread(target=listen, args=(server.account, news, stop), daemon=True)
    listener.start()
    assert news.wait(60)  # mail may have come before it began
    news.clear()
    server.deliver(world.message(ASK))
    assert news.wait(60)
    stop.set()
    listener.join(60)
    assert not listener.is_alive()


def test_from_mail_to_the_plan_a_draft_and_undo(server, world):
    def synced():
        (report,) = world.rows("sync")
        return report["messages"], report["waiting"], len(world.plan())

    with closing(Workspace(load_settings({"home": world.home, "now": world.now}, world.env)[0])) as workspace:
        accounts.add(workspace, server.account)
    for name in "abcdef":
        server.deliver(world.message("Which font do you prefer?", name, sender=f"{name}@other.example"))
    assert [synced(), synced()] == [(6, 0, 6), (0, 0, 6)]
    _, uids = filled(server, world)
    server.answer(uids["a"])
    server.move(uids["b"], "Trash")
    server.move(uids["e"], "Junk")
    server.destroy(uids["f"])
    assert synced() == (0, 0, 3)
    assert sorted(item["detail"].partition("“")[2][0] for item in world.plan()) == [*"cdf"]

    server.deliver(world.message("Could we meet on Thursday afternoon?", "Roadmap"))
    world.run("sync")
    world.run("suggestions", "approve", "s")
    assert len(server.contents("Drafts")) == ("draft" in server.account.source_kind.writes)
    world.run("undo")
    assert server.contents("Drafts") == []
