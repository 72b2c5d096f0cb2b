import pytest

from mailday.sources import providers
from mailday.sources.signin import oauth
from tests.sources.dovecot_server import OAUTH_USER, PASSWORD
from tests.sources.radicale_server import ical
from tests.world import ASK


def nothing_holds(world, secret):
    return not any(secret.encode() in path.read_bytes() for path in world.home.rglob("*") if path.is_file())


def test_an_account_is_listed_without_its_secret_and_removed_without_its_mail(world, mail):
    mail.deliver(world.message(ASK))
    world.run("sync")
    assert [(one["name"], one["kind"], one["fault"]) for one in world.listed("accounts")] == [("mail", "imap", None)]
    assert nothing_holds(world, "hunter")
    world.run("accounts", "remove", "mail")
    assert world.listed("accounts") == [] and len(world.plan()) == 1
    assert "mailday init" in world.text("sync", status=1)


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        ("NO [AUTHENTICATIONFAILED] Authentication failed.", "refused the password"),
        ("NO Basic authentication is disabled.", "--oauth"),
        ("NO [ALERT] Application-specific password required", "wants an app password"),
        (f"NO [UNAVAILABLE] cannot check {PASSWORD} now", "Try again later"),
    ],
)
def test_each_refusal_has_its_own_remedy_and_is_not_retried(world, mail, relay, answer, remedy):
    relay.on_command = lambda tag, rest: f"{tag} {answer}".encode() if rest.startswith("LOGIN") else None
    said = world.text("sync", status=1)
    assert remedy in said and "hunter" not in said and len(relay.sent("LOGIN")) == 1
    assert remedy in world.text("plan") and remedy in world.text("doctor", status=1)
    assert nothing_holds(world, "hunter")


def test_a_wrong_password_adds_no_account(world, dovecot):
    world.env["IMAP_PASSWORD"] = "wrong"
    assert "refused the password" in world.text("accounts", "add", "mail", *dovecot.options(), status=1)
    assert world.listed("accounts") == []


def test_an_unknown_certificate_is_refused_before_the_password_is_sent(world, dovecot, relay):
    said = world.text("accounts", "add", "mail", *dovecot.options(relay.url)[:-2], status=1)
    assert "not trusted" in said and "--ca-file" in said and relay.commands == []
    assert "not trusted" in world.text(
        "accounts", "add", "mail", *dovecot.options(relay.url.replace("127.0.0.1", "localhost")), status=1
    )


def test_starttls_a_password_command_and_a_password_with_accents(world, dovecot):
    plain = ["--imap", f"imap://127.0.0.1:{dovecot.server.port}", "--user", "zoe", "--password-command", "echo sésame"]
    assert "not trusted" in world.text("accounts", "add", "mail", *plain, status=1)
    world.run("accounts", "add", "mail", *plain, "--ca-file", dovecot.ca_file)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--imap", "imaps://me:hunter@127.0.0.1", "--user", "me"], "Leave it out"),
        (["--imap", "imaps://127.0.0.1:port", "--user", "me"], "Write it like"),
        (["--imap", "127.0.0.1"], "--user"),
        (["--caldav", "http://calendar.example", "--user", "me"], "https://"),
        (["--imap", "127.0.0.1", "--user", "me", "--password-env", "UNSET_HERE"], "UNSET_HERE is not set"),
        (["--imap", "127.0.0.1", "--user", "me", "--password-env", "hunter 2"], "not the password"),
        (["--imap", "127.0.0.1", "--user", "me"], "--password-env"),
        (["--vdir", "no-such-folder"], "no-such-folder"),
    ],
)
def test_bad_options_are_refused_with_a_remedy(world, options, remedy):
    said = world.text("accounts", "add", "x", *options, status=1)
    assert remedy in said and "hunter" not in said


def test_oauth_signs_in_to_dovecot_and_a_dead_token_asks_for_a_new_sign_in(world, dovecot, monkeypatch):
    server = dovecot.server.oauth
    client, sign_in = server.client("imap"), oauth.sign_in
    monkeypatch.setattr(providers, "oauth_client", lambda *_args, **_options: client)
    monkeypatch.setattr(
        oauth,
        "sign_in",
        lambda account, _tell, **more: sign_in(account, server.browse, **more | {"open_browser": False}),
    )
    options = ["--imap", dovecot.url, "--user", OAUTH_USER, "--ca-file", dovecot.ca_file]
    world.run("accounts", "add", "work", *options, "--oauth", "microsoft", "--client-id", client.client_id)
    world.run("sync")
    server.revoke()
    assert "mailday accounts login work" in world.text("sync", status=1)
    assert client.client_id in world.text("doctor", status=1)  # the request for an administrator
    world.run("accounts", "login", "work")
    world.run("sync")


def test_a_calendar_link_is_a_secret_and_a_feed_with_new_uids_counts_once(world, serve):
    def feed(_request):
        events = [
            ical(f"{len(server.requests)}-{n}", f"Talk {n}").partition("EN\r\n")[2].partition("END:VCAL")[0]
            for n in range(3)
        ]
        return 200, {"Content-Type": "text/calendar"}, f"BEGIN:VCALENDAR\r\n{''.join(events)}END:VCALENDAR\r\n"

    server = serve(feed)
    world.run("accounts", "add", "feed", "--ics", f"{server.url}/private-4711.ics")
    world.run("sync")
    world.run("sync")
    assert len(world.plan("2026-03-17")) == 3
    assert "4711" not in world.text("accounts", "list") and nothing_holds(world, "private-4711")


def test_events_that_are_removed_at_the_source_go_away(world, calendar, tmp_path):
    calendar.put("main/a.ics", ical("a", "Review"))
    local = world.write(ical("b", "Yoga"), "vdir/b.ics")
    world.run("accounts", "add", "local", "--vdir", local.parent)
    world.run("sync")
    assert [item["title"] for item in world.plan("2026-03-17")] == ["Review", "Yoga"]
    calendar.delete("main/a.ics")
    world.run("sync")
    assert [item["title"] for item in world.plan("2026-03-17")] == ["Yoga"]
    world.run("accounts", "remove", "local")
    assert world.plan("2026-03-17") == []


def test_doctor_finds_each_fault(world, mail):
    assert "Run `mailday sync`" in world.text("doctor", status=1)
    world.run("sync")
    assert all(finding["ok"] for finding in world.rows("doctor"))
    (world.home / "mailday.db").chmod(0o644)
    assert "chmod 600" in world.text("doctor", status=1)
    world.write("colour = 1", "home/config.toml")
    assert "no setting `colour`" in world.text("doctor", status=1)
