"""From an empty home to a cleared morning."""

import json
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from mailday.core.settings import load_settings
from mailday.sources import providers
from mailday.web import server
from tests.sources import dovecot_server, fake_keyring
from tests.sources.dovecot_server import OAUTH_USER, PASSWORD
from tests.web.browsing import press, row, serving, told
from tests.world import ASK

dovecot, keyring_in_memory = dovecot_server.dovecot, fake_keyring.keyring_in_memory


class Pointer:
    def __init__(self, page):
        self.page = page

    def use(self, target):
        press(target)

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def choose(self, label, option):
        self.page.get_by_label(label).select_option(label=option)


class Keyboard(Pointer):
    def _reach(self, target):
        expect(target).to_be_visible()
        for _ in range(120):
            if target.evaluate("one => one === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {target}")

    def use(self, target):
        self._reach(target)
        self.page.keyboard.press("Enter")

    def type(self, label, text):
        self._reach(self.page.get_by_label(label, exact=True))
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(text)

    def choose(self, label, option):
        self._reach(self.page.get_by_label(label))
        self.page.keyboard.type(option[:4])


@pytest.mark.parametrize(("hands", "width"), [(Pointer, 1280), (Keyboard, 1280), (Pointer, 375)])
def test_from_an_empty_home_to_a_cleared_morning_across_a_restart_and_a_midnight(world, dovecot, blank, hands, width):
    page, user, bodies = blank, hands(blank), []
    del world.env["MAILDAY_ME"]
    dovecot.deliver(
        world.message("Please send the report by tomorrow.", to=dovecot.user),
        world.message(
            "Invoice 7 for EUR 40.00 is due on 12 March.", "Invoice 7", sender="billing@gas.example", to=dovecot.user
        ),
    )
    page.set_viewport_size({"width": width, "height": 667})
    with serving(world) as address:
        page.goto(address)
        user.use(page.get_by_role("link", name="Connect or import mail"))
        user.type("Your mail address", dovecot.user)
        user.choose("Provider", "Another IMAP server")
        user.use(page.get_by_role("button", name="Continue"))
        user.type("IMAP server", dovecot.url)
        user.use(page.get_by_text("Servers and other ways"))
        user.type("A certificate file to trust", str(dovecot.ca_file))
        user.type("Password", "a wrong one")
        user.use(page.get_by_role("button", name="Connect"))
        expect(page.locator(".error")).to_contain_text("password")
        assert json.loads((world.folder / "keyring.json").read_text()) == {}
        user.type("Password", PASSWORD)
        user.use(page.get_by_role("button", name="Connect"))
        told(page, "Connected acme")
        expect(page.locator(".first .title").first).to_be_in_viewport()
        user.use(row(page, "report").get_by_role("button", name="Done"))
        told(page, "Finished")
        user.type("Add in plain words", "call the bank tomorrow")
        bookmark = page.url
        bodies += [page.request.get(bookmark.rpartition("/")[0] + name).text() for name in ("/accounts", "/setup")]
    told(page, "not answering")
    world.now = "2026-03-11T00:05"
    with serving(world) as again:
        assert again != address
        expect(page.get_by_role("heading", level=1)).to_have_text("Wednesday 11 March")
        user.use(page.get_by_role("button", name="Add"))
        told(page, "Thursday 12 March")
        dovecot.deliver(world.message("Please sign the lease today.", "Lease", to=dovecot.user, at="2026-03-11T00:01"))
        page.goto(bookmark)
        for words, name in (("lease", "Done"), ("40.00", "Paid")):
            user.use(row(page, words).get_by_role("button", name=name).first)
            told(page, words)
        assert world.plan() == []
        bodies.append(page.evaluate("JSON.stringify(sessionStorage)"))
    assert list(json.loads((world.folder / "keyring.json").read_text()).values()) == [PASSWORD]
    bodies += [path.read_bytes().decode("latin-1") for path in world.home.rglob("*") if path.is_file()]
    assert not any("hunter" in body for body in bodies)


def test_files_are_imported_from_the_browser_and_bad_ones_are_explained(world, page, address):
    page.goto(address + "setup")
    page.locator("[type=file]").set_input_files(world.write("Just words.", "notes.txt"))
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("alert")).to_contain_text("No mail or calendar was found")
    page.locator("[type=file]").set_input_files(world.write(world.message(ASK), "a b.eml"))
    page.get_by_label("Or the path").fill(str(world.write(world.message("Which font do you prefer?", "Fonts"))))
    press(page.get_by_role("button", name="Import"))
    told(page, "Read 2 new messages")
    expect(row(page, "report")).to_be_visible()
    assert not (world.home / "uploads").exists()


def test_settings_take_effect_at_once_and_none_that_runs_a_command_is_taken(world, page, address):
    world.run("add", "call the bank today")
    page.goto(address + "settings")
    expect(page.get_by_label("Time zone")).to_be_disabled()
    page.get_by_label("Working hours").fill("11:00-15:00")
    page.get_by_label("Days before a nudge").evaluate("field => field.name = 'notice_command'")
    page.keyboard.press("Enter")
    told(page, "Saved 1 setting")
    assert (world.home / "config.toml").read_text() == 'work_hours = "11:00-15:00"\n'
    page.goto(address)
    expect(page.locator("[data-block]")).to_contain_text("11:00")


@contextmanager
def in_this_process(world, monkeypatch):
    """So that the provider's addresses can be a stand-in's."""
    servers, ready, links, make = [], threading.Event(), [], server.uvicorn.Server
    monkeypatch.setattr(server.uvicorn, "Server", lambda config: servers.append(make(config)) or servers[0])
    given = {"home": world.home, "now": world.now, "notice_command": "true", "encoder": "off"}
    arguments = lambda: load_settings(given, world.env), 0, lambda link, _: links.append(link) or ready.set(), print
    thread = threading.Thread(target=server.serve, args=arguments, kwargs={"browser": False}, daemon=True)
    thread.start()
    assert ready.wait(60)
    yield links[0]
    servers[0].should_exit = True
    thread.join(60)


def test_an_account_is_connected_by_oauth_then_removed(world, dovecot, keyring_in_memory, blank, monkeypatch):
    page, oauth = blank, dovecot.server.oauth
    client = oauth.client()
    monkeypatch.setattr(providers, "oauth_client", lambda *_, **__: client)
    with in_this_process(world, monkeypatch) as address:
        page.goto(address + "setup")
        page.get_by_label("Your mail address").fill(OAUTH_USER)
        page.get_by_label("Provider").select_option("microsoft")
        page.get_by_role("button", name="Continue").click()
        page.get_by_label("Client id").fill(oauth.client_id)
        page.get_by_label("Read my calendar too").uncheck()
        page.get_by_text("Servers and other ways").click()
        page.get_by_label("IMAP server").fill(dovecot.url)
        page.get_by_label("A certificate file").fill(str(dovecot.ca_file))
        page.get_by_role("button", name="Connect").click()
        oauth.browse(page.get_by_role("link", name="/authorize").get_attribute("href"))
        told(page, "Connected microsoft")
        assert keyring_in_memory.entries
        page.goto(address + "accounts")
        page.get_by_text("Sign in again, or remove").click()
        page.get_by_label("Forget its secret").check()
        page.get_by_role("button", name="Remove microsoft").click()
        told(page, "Removed")
    assert keyring_in_memory.entries == {} and world.rows("accounts", "list") == []
