import os
import random
import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from mailday.sources.imap import connection, mailbox
from tests.sources.dovecot_server import Dovecot, Relay
from tests.world import ASK, ME, World

BO = "Bo Lind <bo@other.example>"
QUESTION = "Which font do you prefer?"


def titles(world):
    world.run("sync")
    return [item["title"] for item in world.plan()]


def questions(world, *subjects, **options):
    return [world.message(QUESTION, subject, sender=f"{subject}@other.example", **options) for subject in subjects]


def test_a_sync_changes_nothing_and_a_second_fetches_nothing(world, mail, relay):
    mail.deliver(world.message(ASK))
    assert world.rows("sync")[0]["messages"] == 1 and len(world.plan()) == 1
    assert not relay.sent("SELECT", " STORE", "EXPUNGE", "CLOSE", "BODY[")
    assert len(relay.sent('EXAMINE "INBOX"')) == 1
    relay.commands.clear()
    assert world.rows("sync")[0]["messages"] == 0
    assert not relay.sent("FETCH", "SEARCH")
    assert mail.contents()[1][0] == set()


def test_a_sync_goes_on_from_the_numbers_that_format_1_kept(world, mail, relay):
    mail.deliver(*questions(world, "one", "two"))
    world.run("sync")
    with closing(sqlite3.connect(world.home / "mailday.db")) as store, store:
        number = "json_extract(CAST(modseq AS TEXT), '$[{}]')".format
        store.execute(f"UPDATE folders SET next_uid = {number(0)}, modseq = {number(1)}")
    relay.commands.clear()
    assert len(titles(world)) == 2 and not relay.sent("FETCH", "SEARCH")
    mail.deliver(*questions(world, "three"))
    assert len(titles(world)) == 3 and not relay.sent("SEARCH ALL")


@pytest.mark.parametrize("allowed", [0, 1], ids=["to list", "to fetch"])
def test_a_folder_that_will_not_open_is_named_and_tried_again(world, mail, relay, allowed):
    mail.deliver(*questions(world, "one"))
    mail.deliver(*questions(world, "two"), folder="Work")
    relay.on_command = lambda tag, rest: (
        f"{tag} NO busy".encode() if rest == 'EXAMINE "Work"' and len(relay.sent(rest)) > allowed else None
    )
    assert "mail/Work: the server would not open it" in world.text("sync", status=3) and len(world.plan()) == 1
    relay.on_command = lambda _tag, _rest: None
    assert len(titles(world)) == 2


def test_a_new_uidvalidity_finds_new_mail_under_old_uids(world, mail):
    old = questions(world, "one", "two", "three")
    mail.deliver(*old, folder="Work")
    world.run("sync")
    with mail.client() as client:
        client.delete_folder("Work")
    mail.deliver(world.message(ASK), old[0], folder="Work")
    assert world.rows("sync")[0]["messages"] == 1
    assert len(world.rows("triage")) == len(world.plan()) == 4


def without_condstore(relay):
    relay.on_answer = lambda line: re.sub(rb" (CONDSTORE|QRESYNC|UIDPLUS|SPECIAL-USE)\b", b"", line)


@pytest.mark.parametrize("plain_server", [False, True])
@pytest.mark.parametrize(
    ("act", "stays"),
    [
        (lambda client: client.add_flags([1], [b"\\Answered"]), False),
        (lambda client: client.add_flags([1], [b"\\Deleted"]), False),
        (lambda client: client.add_flags([1], [b"$Junk"]), False),
        (lambda client: client.move([1], "Trash"), False),
        (lambda client: client.move([1], "Junk"), False),
        (lambda client: (client.create_folder("Done"), client.move([1], "Done")), True),
        (lambda client: (client.delete_messages([1]), client.expunge()), True),
    ],
    ids=["answered", "deleted", "junk flag", "trash", "junk", "filed", "vanished"],
)
def test_the_plan_follows_another_client(world, mail, relay, act, stays, plain_server):
    if plain_server:
        without_condstore(relay)
    mail.deliver(world.message(QUESTION))
    assert len(titles(world)) == 1
    with mail.client("INBOX") as client:
        act(client)
    assert len(titles(world)) == stays
    assert bool(relay.sent("MODSEQ")) != plain_server or stays


def test_mail_stays_deleted_when_the_trash_is_emptied_and_returns_from_junk(world, mail, relay):
    mail.deliver(*questions(world, "trashed"), folder="Trash")
    mail.deliver(*questions(world, "junked"), folder="Junk")
    assert titles(world) == [] and len(relay.sent("BODY.PEEK[]")) == 1
    with mail.client("Trash") as client:
        client.delete_messages([1])
        client.expunge()
        client.select_folder("Junk")
        client.move([1], "INBOX")
    assert len(titles(world)) == 1 and "junked" in world.listed("tasks")[0]["note"]


def test_a_receipt_in_the_trash_closes_its_bill(world, mail):
    gas = "Gasworks <billing@gas.example>"
    mail.deliver(
        world.message(
            "Invoice 7 for EUR 40.00 is due on 12 March 2026.", "Invoice 7", sender=gas, at="2026-03-02T09:00"
        )
    )
    assert titles(world) == ["Pay Gasworks 40.00 EUR"]
    mail.deliver(
        world.message("We received your payment of EUR 40.00 for invoice 7.", "Receipt", sender=gas), folder="Trash"
    )
    assert titles(world) == []


@pytest.mark.parametrize("answer", ["OK done", "NO [UNAVAILABLE] try later"])
def test_a_message_that_the_server_withholds_is_named_and_tried_again(world, mail, relay, answer):
    def withhold(tag, rest):
        if match := re.match(r"UID FETCH ([\d,]+) (.*BODY.*)", rest):
            others = [uid for uid in match[1].split(",") if uid != "2"]
            if "2" in match[1] and (answer.startswith("NO") or not others):
                return f"{tag} {answer}".encode()
            return f"UID FETCH {','.join(others)} {match[2]}"
        return None

    def odd(line):
        """Sizes are overstated, and the UID comes last."""
        return re.sub(rb"\((UID \d+) RFC822.SIZE \d+\)", rb"(RFC822.SIZE 5000000 \1)", line)

    mail.deliver(*questions(world, "one", "two", "three"))
    relay.on_command, relay.on_answer = withhold, odd
    assert "mail/INBOX, UID 2" in world.text("sync", status=3) and len(world.plan()) == 2
    relay.on_command = lambda _tag, _rest: None
    assert len(titles(world)) == 3


def test_folders_are_known_by_name_without_special_use(world, mail, relay):
    relay.on_answer = lambda line: re.sub(rb" \\(Sent|Junk|Drafts|Trash)\)", b")", line)
    relay.on_command = lambda tag, rest: f"{tag} NO [BADCHARSET]".encode() if "CHARSET" in rest else None
    mail.deliver(
        world.message("Could you send the contract?", sender="alias@acme.example", to=BO), folder="Sent Messages"
    )
    for folder in ("Junk", "Drafts", "Entwürfe"):
        mail.deliver(*questions(world, "hidden"), folder=folder)
    world.run("sync")
    assert [kind for kind, _ in world.outline()] == ["followup"]


def test_a_subfolder_is_ordinary_whatever_its_name(world, dovecot):
    del world.env["MAILDAY_ME"]
    folders = ("Projects/Concept", "Contracts/Drafts", "Orders/Bulk", "Quotes/Sent", "Parts/Bin", "Bulk", "INBOX/Draft")
    for folder in folders:
        dovecot.deliver(*questions(world, folder.replace("/", "").lower()), folder=folder)
    dovecot.deliver(*questions(world, "gone"), folder="Trash/Old project")
    world.run("accounts", "add", "mail", *dovecot.options(), "--address", "me@acme.example")
    assert len(titles(world)) == len(folders)
    assert "other.example" not in world.text("config")


@pytest.mark.parametrize("prefix", ["", "INBOX/", "Mail/"])
def test_without_marks_names_count_only_at_the_top(world, mail, relay, prefix):
    def unmarked(line):
        line = line.replace(b'NAMESPACE (("" "/"))', b'NAMESPACE (("%s" "/"))' % prefix.encode())
        return b"" if re.search(rb"\\(Sent|Junk|Drafts|Trash)\)", line) else line

    relay.on_answer = unmarked
    for folder in ("Draft", "Bulk", "Deleted Items", "Contracts/Drafts", "Orders/Bulk"):
        mail.deliver(*questions(world, "kept" * ("/" in folder) + folder[:3]), folder=prefix + folder)
    assert ["Kept" in title for title in titles(world)] == [True, True]


def test_a_shared_mailbox_has_its_own_special_folders(world, dovecot):
    for folder in ("Team/Support", "Team/Support/Deleted Items", "Team/Support/Orders/Bulk"):
        dovecot.deliver(*questions(world, "gone" if "Deleted" in folder else f"kept{len(folder)}"), folder=folder)
    world.run("accounts", "add", "mail", *dovecot.options(), "--shared", "Team/Support")
    assert ["Kept" in title for title in titles(world)] == [True, True]


def test_junk_with_a_placeholder_id_marks_no_other_mail(world, mail):
    mail.deliver(world.message(ASK, headers={"Message-ID": "<null@localhost>"}))
    world.run("sync")
    mail.deliver(*questions(world, "prize", headers={"Message-ID": "<null@localhost>"}), folder="Junk")
    with mail.client("INBOX") as client:
        client.delete_messages([1])
        client.expunge()
    assert len(titles(world)) == 1


def test_shared_mailboxes_and_roles_are_as_the_user_names_them(world, dovecot):
    for folder in ("Team/Support", "Team/Sales", "Old", "Out"):
        dovecot.deliver(*questions(world, folder[-3:]), folder=folder)
    options = ["--shared", "Team/Support", "--folder", "skip=Old", "--folder", "drafts=Out"]
    world.run("accounts", "add", "mail", *dovecot.options(), *options)
    assert ["Ort" in title for title in titles(world)] == [True]
    assert "no folder `Nope`" in world.text("accounts", "add", "mail", *dovecot.options(), "--shared", "Nope", status=1)


def test_gmail_is_read_through_all_mail_alone(world, mail, relay):
    def as_gmail(line):
        line = line.replace(b"IMAP4rev1", b"IMAP4rev1 X-GM-EXT-1").replace(b') "/" All', b' \\All) "/" All')
        return line.replace(b"(UID 2 FLAGS", b'(UID 2 X-GM-LABELS ("\\\\Draft") FLAGS')

    relay.on_answer, relay.on_command = (
        as_gmail,
        lambda _tag, rest: rest.replace(" X-GM-LABELS", "") if "X-GM" in rest else None,
    )
    mail.deliver(*questions(world, "kept", "draft"), folder="All")
    mail.deliver(*questions(world, "repeat"))
    assert ["Kept" in title for title in titles(world)] == [True]


def test_recent_mail_comes_first_and_older_mail_afterwards(world, mail):
    mail.deliver(world.message("Hello.", at="2024-01-05T09:00"), world.message(ASK))
    assert [(r["messages"], r["waiting"]) for r in world.rows("sync", "--recent")] == [(1, 1)]
    before = world.plan()
    assert [(r["messages"], r["waiting"]) for r in world.rows("sync")] == [(1, 0)]
    assert world.plan() == before


def test_enough_mail_for_worker_processes(world, mail):
    mail.deliver(*(world.message("Hello.", f"Note {number}") for number in range(300)))
    assert world.rows("sync")[0]["messages"] == 300


def test_a_huge_folder_is_listed_in_ranges(world, mail, monkeypatch):
    monkeypatch.setattr(mailbox, "_LISTED_AT_ONCE", 2)
    mail.deliver(*questions(world, *"abcde"))
    assert len(titles(world)) == 5


def test_several_accounts_give_one_plan_and_each_has_its_own_first_import(world, mail):
    both = world.message(ASK, at="2026-03-20T09:00")
    mail.deliver(*questions(world, "first"), both)
    world.run("sync")
    world.now, second = "2026-03-24T08:00", Dovecot()
    second.deliver(both, *questions(world, "history"), *questions(world, "new", at="2026-03-23T09:00"))
    world.run("accounts", "add", "second", *second.options())
    found = " ".join(titles(world))
    assert len(world.plan()) == 3 and "First" in found and "History" not in found


def test_the_accounts_address_is_the_users(world, dovecot):
    del world.env["MAILDAY_ME"]
    dovecot.deliver(world.message("Could you send the contract?", sender=ME, to=BO))
    world.run("accounts", "add", "mail", *dovecot.options(), "--address", "me@acme.example")
    world.run("sync")
    assert [kind for kind, _ in world.outline()] == ["followup"]


def test_a_dropped_link_keeps_what_came_and_the_plan_says_so(world, mail, relay, monkeypatch):
    monkeypatch.setattr(mailbox, "BATCH", 2)
    mail.deliver(*questions(world, *"abcde"))
    relay.on_command = lambda _tag, _rest: Relay.DROP if len(relay.sent("BODY.PEEK")) == 2 else None
    assert "dropped" in world.text("sync", status=1)
    assert len(world.plan()) == 2
    for command in (["plan"], ["plan", "--json"], ["brief"], ["brief", "--format", "html"], ["brief", "--json"]):
        assert "mail is failing" in world.text(*command)
    relay.on_command = lambda _tag, _rest: None
    assert len(titles(world)) == 5 and "failing" not in world.text("plan")
    world.now = "2026-03-11T08:00"
    assert "last synced yesterday at 08:00" in world.text("plan")


def test_a_silent_server_times_out_and_the_other_accounts_sync(world, mail, relay, monkeypatch):
    other = Dovecot()
    other.deliver(world.message(ASK))
    world.run("accounts", "add", "other", *other.options())
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 1.5)
    relay.on_command = lambda _tag, rest: relay.go_silent() if "EXAMINE" in rest else None
    assert "went silent" in world.text("sync", status=3)
    assert len(world.plan()) == 1


def test_a_sync_killed_at_random_points_ends_as_a_clean_one(world, mail, relay, tmp_path):
    for folder in ("INBOX", "Work", "Trash"):
        mail.deliver(*questions(world, *(f"{folder}{n}" for n in range(4))), folder=folder)
        mail.deliver(world.message("Hello.", folder, at="2024-01-05T09:00"), folder=folder)
    clean = World(tmp_path / "clean")
    clean.run("accounts", "add", "mail", *mail.options(relay.url))
    relay.commands.clear()
    clean.run("sync")
    env = os.environ | world.env | {"MAILDAY_HOME": str(world.home), "MAILDAY_NOW": world.now}
    script = "from mailday.sources.imap import mailbox; mailbox.BATCH = 2; from mailday.cli import main; main()"
    killed = 0
    for point in sorted(random.Random(5).sample(range(5, len(relay.commands)), 5)):
        relay.commands.clear()
        reached = threading.Event()
        relay.on_command = lambda _tag, _rest, point=point, reached=reached: (
            reached.set() if len(relay.commands) >= point else None
        )
        with subprocess.Popen([sys.executable, "-c", script, "sync"], env=env, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not reached.wait(0.01):
                pass
            process.kill()
        killed += process.returncode != 0
    world.run("sync")
    assert killed >= 3
    assert (world.rows("triage"), world.plan()) == (clean.rows("triage"), clean.plan())
