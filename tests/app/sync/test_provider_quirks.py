"""What hosted providers are documented to do, staged in front of the real Dovecot and Radicale."""

import re
import socket
import threading
from urllib.parse import unquote

import pytest
import requests

from mailday.core.accounts import RemoteError, SignInError
from mailday.sources.imap import session
from mailday.sources.network import transfer
from tests.app.sync.test_mail_sync import questions, titles
from tests.app.sync.test_writes import events_in
from tests.world import ASK


def answering(word, answer):
    return lambda tag, rest: f"{tag} {answer}".encode() if word in rest else None


def test_throttling_stops_the_sync_and_the_plan_says_so(world, mail, relay):
    mail.deliver(*questions(world, *"abcdef"))
    relay.on_command = answering("FETCH", "NO Request is throttled. Suggested Backoff Time: 500 milliseconds")
    assert "limiting requests" in world.text("sync", status=1) and len(relay.sent("FETCH")) == 1
    assert "is failing" in world.text("plan")
    relay.on_command = answering("no command", "")
    assert len(titles(world)) == 6 and "is failing" not in world.text("plan")


def test_a_sync_that_skipped_mail_is_not_healthy_and_sums_it_up(world, mail, relay):
    mail.deliver(*questions(world, *"abcdef"))
    relay.on_command = answering("BODY", "NO Something went wrong")
    assert world.text("sync", status=3).count("skipped") == 1
    assert "skipped 6 messages" in world.text("plan")


@pytest.mark.parametrize(
    ("answer", "words", "needs_you"),
    [
        ("NO [ALERT] Account exceeded command or bandwidth limits. (Failure)", "limiting requests", False),
        ("NO [UNAVAILABLE] Backend down", "just now", False),
        ("NO [AUTHENTICATIONFAILED] Wrong password, try again", "refused the password", True),
    ],
)
def test_a_passing_fault_is_told_from_a_refusal(world, mail, relay, answer, words, needs_you):
    relay.on_command = answering("LOGIN", answer)
    (report,) = world.rows("sync", status=1)
    assert words in report["fault"] and report["needs_you"] == needs_you


@pytest.mark.parametrize(("option", "scheme"), [("--imap", "imaps"), ("--caldav", "https")])
def test_a_link_that_is_cut_in_the_handshake_is_no_bad_certificate(world, dovecot, option, scheme):
    def cut():
        with listener.accept()[0] as link:
            link.recv(65536)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=cut, daemon=True).start()
        url = f"{scheme}://127.0.0.1:{listener.getsockname()[1]}"
        said = world.text(
            "accounts", "add", "a", option, url, "--user", "u", "--password-env", "IMAP_PASSWORD", status=1
        )
    assert "dropped" in said and "certificate" not in said


def test_http_trusts_what_the_system_trusts(serve, tmp_path, monkeypatch):
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    server = serve(lambda _: (200, {}, "hello"), tmp_path / "firm.pem")

    def fetch():
        with transfer.open_session(server.url, "", "") as link:
            return transfer.send(link, "GET", server.url).content

    with pytest.raises(RemoteError, match="not trusted") as caught:
        fetch()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "firm.pem"))
    assert caught.type is SignInError and fetch() == b"hello"


@pytest.fixture
def gmail(mail, relay):
    """The second message in All Mail has the label Private."""

    def answer(line):
        line = line.replace(b"IMAP4rev1", b"IMAP4rev1 X-GM-EXT-1").replace(b') "/" All', b' \\All) "/" All')
        return line.replace(b"(UID 2 ", b"(UID 2 X-GM-LABELS (Private) ")

    relay.on_answer = answer
    relay.on_command = lambda _tag, rest: rest.replace(" X-GM-LABELS", "") if "X-GM" in rest else None
    return mail


def test_a_skipped_gmail_label_is_not_stored(world, gmail, relay):
    kept, private = questions(world, "kept", "private")
    gmail.deliver(kept, private, folder="All")
    gmail.deliver(private, folder="Private")
    world.run("accounts", "add", "mail", *gmail.options(relay.url), "--folder", "skip=Private")
    assert [(one["messages"], one["waiting"]) for one in world.rows("sync")] == [(1, 0)]
    assert world.rows("search", "private") == []


def test_older_gmail_is_read_under_a_daily_budget(world, gmail, monkeypatch):
    old = questions(world, *"abcde", at="2024-01-05T09:00")
    monkeypatch.setattr(session, "_GMAIL_DAILY_BYTES", int(1.5 * len(bytes(old[0]))))
    gmail.deliver(*old, folder="All")
    counts = [world.rows("sync")[0]["messages"]]
    gmail.deliver(world.message(ASK), folder="All")
    for world.now in ("2026-03-10T09:00", "2026-03-11T09:00"):
        counts.append(world.rows("sync")[0]["messages"])
    assert counts == [2, 1, 2] and "failing" not in world.text("plan")


def test_a_folder_that_is_listed_twice_is_read_once(world, mail, relay):
    relay.on_answer = lambda line: line * 2 if line.startswith(b"* LIST") else line
    mail.deliver(world.message(ASK))
    assert len(titles(world)) == len(relay.sent("BODY")) == 1


def test_at_exchange_calendar_and_contacts_are_passed_over_and_labels_refused(world, mail, relay):
    def as_exchange(line):
        return line.replace(b"Dovecot", b"The Microsoft Exchange IMAP4 service").replace(b" \\*)]", b")]")

    relay.on_answer = as_exchange
    for folder, message in zip(("Agenda", "Calendar", "Contacts"), questions(world, *"abc"), strict=True):
        mail.deliver(message, folder=folder)
    assert len(titles(world)) == 1
    assert "keeps no keywords" in world.text("accounts", "enable", "mail", "labels", status=1)
    assert world.rows("accounts", "list")[0]["writes"] == [] and "not been written" not in world.text("plan")


def test_a_search_that_stops_at_the_newest_messages_is_paged_on(world, mail, relay):
    def two_at_a_time(tag, rest):
        if "SEARCH" not in rest:
            return None
        last = int(below[1]) if (below := re.search(r"UID 1:(\d+)", rest)) else 5
        found = " ".join(str(uid) for uid in (last - 1, last) if uid)
        return f"* SEARCH {found}\r\n{tag} OK {f'[MESSAGELIMIT 2 {last - 1}] ' * (last > 2)}done".encode()

    mail.deliver(*questions(world, *"abcde"))
    relay.on_command = two_at_a_time
    assert world.rows("sync", "--recent")[0]["messages"] == 5


@pytest.fixture
def quirky(world, radicale, serve):
    """An account `cal` behind a proxy. `quirk(request)` may change a request, or answer it."""

    def answer(request):
        if early := proxy.quirk(request):
            return early
        headers = {name: value for name, value in request.headers.items() if name not in ("Host", "Content-Length")}
        url = radicale.url + request.path[1:]
        got = requests.request(request.method, url, headers=headers, data=request.body.encode(), timeout=30)
        kept = {name: got.headers[name] for name in ("ETag", "Content-Type", "DAV") if name in got.headers}
        return got.status_code, kept, proxy.rewrite(request, got.content)

    proxy = serve(answer)
    proxy.quirk, proxy.rewrite = lambda _request: None, lambda _request, content: content
    world.run(
        "accounts",
        "add",
        "cal",
        "--caldav",
        proxy.url,
        "--user",
        radicale.user,
        "--password-env",
        radicale.password_env,
    )
    return proxy


def test_an_upload_that_is_kept_under_another_name_can_be_undone(world, quirky, radicale):
    def rename(request):
        if request.method == "PUT":
            request.path = re.sub(r"[^/]*$", "theirs.ics", request.path, count=1)

    quirky.quirk = rename
    world.run("events", "approve", world.rows("add", "dentist tomorrow 9")[0]["id"])
    assert radicale.get("main/theirs.ics")
    world.run("undo")
    assert events_in(radicale) == 0


@pytest.mark.parametrize(
    ("what", "folder", "part"), [("mirrors", "mailday/", "VEVENT"), ("todos", "mailday-todos/", "VTODO")]
)
def test_a_uid_in_the_bin_does_not_stop_undo(world, quirky, radicale, what, folder, part):
    in_bin = set()

    def as_nextcloud(request):
        if request.method == "DELETE":
            in_bin.add(re.search(r"UID:(\S+)", radicale.get(unquote(request.path).split("/", 2)[2]))[1])
        if request.method == "PUT" and re.search(r"UID:(\S+)", request.body)[1] in in_bin:
            return 400, {}, "Deleted calendar object with uid already exists in this calendar collection."
        return None

    quirky.quirk, id = as_nextcloud, world.rows("add", "call the bank today")[0]["id"]
    world.run("add", "call the vet today")
    world.run("accounts", "enable", "cal", what)
    counts = []
    for command in (("done", id), ("undo",), ("tasks", "edit", id, "--title", "Ring"), ("done", id)):
        world.run(*command)
        world.run("sync")
        counts.append((radicale.get(folder).count(f"BEGIN:{part}"), "SUMMARY:Ring" in radicale.get(folder)))
    assert counts == [(1, False), (2, False), (2, True), (1, False)]


def test_mirrors_come_back_in_a_live_calendar_when_theirs_is_in_the_bin(world, quirky, radicale):
    def in_bin(_request, content):
        deleted = rb'\1<x:deleted-calendar xmlns:x="http://nextcloud.com/ns"/>'
        return re.sub(rb"(/mailday/</href>(?:(?!</response>).)*?)<\w+:calendar />", deleted, content)

    world.run("add", "call the bank today")
    world.run("accounts", "enable", "cal", "mirrors")
    quirky.rewrite = in_bin
    for _ in range(2):
        world.run("sync")
    assert events_in(radicale, "mailday-2") == 1


def test_with_no_mkcalendar_the_user_names_a_calendar(world, quirky, radicale):
    quirky.quirk = lambda request: (403, {}, "") if request.method == "MKCALENDAR" else None
    world.run("add", "call the bank today")
    for what, words in (("mirrors", "--calendar"), ("todos", "no to-do list")):
        assert words in world.text("accounts", "enable", "cal", what, status=1)
    assert world.rows("accounts", "list")[0]["writes"] == []
    world.run("accounts", "enable", "cal", "mirrors", "--calendar", "main")
    world.run("sync")
    assert events_in(radicale) == len(world.plan()) == 1
    world.run("accounts", "disable", "cal", "mirrors")
    assert radicale.get("main/") and events_in(radicale) == 0


def test_a_bug_report_has_abilities_and_nothing_private(world, mail, calendar, relay):
    mail.deliver(world.message(ASK))
    world.run("sync")
    working = world.text("doctor", "--report")
    relay.on_command = answering("LOGIN", f"NO Nobody is called {mail.user}")
    failing = world.text("doctor", "--report")
    assert "IMAP4REV1" in working and "calendar-access" in working and "WrongPasswordError" in failing
    for private in ("@", "127.0.0.1", "acme", "Report", "hunter", "IMAP_PASSWORD", str(world.folder), calendar.user):
        assert private not in working + failing
