import plistlib
import queue
import shlex
import sys
import threading
from contextlib import contextmanager

import pytest

from mailday.app.sync import notices, watching
from mailday.core.settings import load_settings
from mailday.sources import backoff
from mailday.sources.imap import connection, idle
from tests.sources.dovecot_server import PASSWORD
from tests.world import ASK

OUTAGE = "Production is down and our customers cannot log in."


@pytest.fixture(autouse=True)
def _quickly(monkeypatch):
    monkeypatch.setattr(watching, "TICK_SECONDS", 0.02)
    monkeypatch.setattr(backoff, "FIRST_DELAY_SECONDS", 0.05)


@contextmanager
def watched(world, **settings):
    """Gives a function that waits for the next notice of a kind."""
    given = {"home": world.home, "now": world.now, "sync_minutes": 600, "notice_command": "true", **settings}
    given_notices = queue.Queue()
    watch = watching.Watch(load_settings(given, world.env)[0], lambda *notice: given_notices.put(notice))

    def wait_for(kind):
        while (notice := given_notices.get(timeout=60))[0] != kind:
            pass
        return notice

    thread = threading.Thread(target=watch.run)
    thread.start()
    try:
        yield wait_for
    finally:
        watch.stop.set()
        thread.join()


def until(condition):
    pause = threading.Event()
    assert any(condition() or pause.wait(0.02) for _ in range(3000))


def test_urgent_mail_reaches_the_users_command_as_text_and_once(world, mail, relay):
    log = world.folder / "log"
    script = f"import os; open({str(log)!r}, 'a').write(os.environ['NOTICE_TEXT'] + '|')"
    command = shlex.join([sys.executable, "-c", script])
    with watched(world, notice_command=command) as wait_for:
        until(lambda: relay.sent("IDLE"))
        mail.deliver(world.message(OUTAGE, "$(exit 1) `x`; down"), world.message(ASK, sender="bo@other.example"))
        assert wait_for("urgent")[1] == "Urgent, from Dana Ruiz"
    with watched(world, notice_command=command, brief_at="07:30") as wait_for:
        assert "First:" in wait_for("brief")[2]
    assert log.read_text().split("|")[0] == "$(exit 1) `x`; down" and log.read_text().count("|") == 2


def test_a_link_that_dies_in_silence_is_made_again_and_the_mail_is_found(world, mail, relay, monkeypatch):
    monkeypatch.setattr(idle, "RENEW_SECONDS", 0.3)
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 2)
    with watched(world) as wait_for:
        until(lambda: len(relay.sent("IDLE")) >= 3 and len(relay.sent("LOGOUT")) >= 2)
        relay.go_silent()
        mail.deliver(world.message(ASK))
        assert wait_for("sync")[2] == "1 new message"


def test_a_refused_password_is_reported_and_waits_for_the_user(world, mail, relay):
    relay.on_command = lambda tag, rest: f"{tag} NO Wrong".encode() if rest.startswith("LOGIN") else None
    mail.deliver(world.message(ASK))
    with watched(world, brief_at="07:30") as wait_for:
        assert "refused the password" in wait_for("fault")[2]
        assert "mail is failing" in wait_for("brief")[2] and len(relay.sent("LOGIN")) == 1
        relay.on_command = lambda _tag, _rest: None
        world.run("sync")
        mail.deliver(world.message(OUTAGE, "Down"))
        assert wait_for("urgent")[2] == "Down"


@pytest.mark.skipif(sys.platform == "darwin", reason="the library is not installed there")
@pytest.mark.parametrize(("platform", "shown"), [("linux", "&lt;a href=x&gt;"), ("win32", "<a href=x>")])
def test_a_desktop_notice_is_text(monkeypatch, platform, shown):
    sent = []

    async def send(_self, title, message, on_dispatched):
        sent.append((title, message))
        on_dispatched()

    monkeypatch.setattr("desktop_notifier.DesktopNotifier.send", send)
    assert notices.give("urgent", "--help", "<a href=x>\x1b", None, platform) == "" and sent == [("--help", shown)]


def test_on_macos_a_notice_is_an_argument_of_a_script_that_shuns_its_reserved_words(world, monkeypatch):
    program = world.write(f'#!/bin/sh\nprintf "%s|" "$@" > {world.folder}/log', "bin/osascript")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    assert notices.give("urgent", "-e", '" & quit', None, "darwin") == ""
    script, _, arguments = (world.folder / "log").read_text().partition("end run|")
    assert arguments == 'Mailday: -e|" & quit|' and "words" not in script


def test_on_windows_a_subject_holds_nothing_that_cmd_acts_on(world):
    log = world.folder / "log"
    assert notices.give("urgent", "x", 'a" & calc | %PATH% ^<>!', f'echo "$NOTICE_TEXT" > {log}', "win32") == ""
    assert "calc" in log.read_text() and set(log.read_text()).isdisjoint('"&|%^<>!')


def test_a_watch_goes_on_by_itself_after_a_locked_keyring_and_throttling(world, mail, relay, keyring_in_memory):
    world.run("accounts", "remove", "mail")
    world.run("init", mail.user, "--imap", relay.url, "--ca-file", mail.ca_file, stdin=f"{PASSWORD}\n\ny\n")
    assert "tasks" in (world.home / "config.toml").read_text()
    mail.deliver(world.message(ASK))
    keyring_in_memory.locked = True
    relay.on_command = lambda tag, rest: f"{tag} NO Request is throttled.".encode() if "FETCH" in rest else None
    with watched(world) as wait_for:
        until(lambda: "keyring is locked" in world.text("plan"))
        keyring_in_memory.locked = False
        until(lambda: "limiting requests" in world.text("plan"))
        relay.on_command = lambda _tag, _rest: None
        assert wait_for("sync")[2] == "1 new message"


def test_back_off_doubles_up_to_a_limit():
    delays = [backoff.delay(failures) for failures in (1, 2, 3, 5000)]
    assert delays == [0.05, 0.1, 0.2, 900]


def test_units_carry_the_settings_and_no_secret(world):
    world.env["IMAP_PASSWORD"] = "hunter"
    systemd = world.run("watch", "--unit", "systemd", "--brief-at", "7:30", "--command", 'say "100%"').output
    assert '"-m" "mailday" "watch"' in systemd and "MAILDAY_BRIEF_AT=07:30" in systemd and r"say \"100%%\"" in systemd
    launchd = plistlib.loads(world.run("watch", "--unit", "launchd").stdout_bytes)
    assert launchd["EnvironmentVariables"]["MAILDAY_HOME"] == str(world.home)
    assert "hunter" not in systemd + str(launchd) and "MAILDAY_NOW" not in systemd
