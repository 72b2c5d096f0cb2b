"""Bookmarks, signing out, a phone behind a tunnel, and the login service."""

import os
import plistlib
import re
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from select import select
from urllib.parse import urlsplit

import pytest
import trustme
from playwright.sync_api import expect

from mailday.app.setup import services
from mailday.core.settings import Settings
from tests.web.browsing import row, told
from tests.web.test_safety import request
from tests.world import ASK

TUNNEL = "https://mail.example.net"


def cookie_and_place(response):
    cookie = response.headers["Set-Cookie"]
    return cookie.partition(";")[0], re.search("Path=(.*?);", cookie)[1]


def form_of(response, **fields):
    return {"csrf": re.search('data-csrf="(.*?)"', response.text)[1], **fields}


def test_a_bookmark_needs_its_cookie_which_no_other_path_gets_and_a_sign_out_ends(world, address):
    first = request(address)
    cookie, place = cookie_and_place(first)
    assert "HttpOnly" in first.headers["Set-Cookie"] and len(place) > 16
    assert (world.home / "web.json").stat().st_mode & 0o077 == 0
    tries = [(place, ""), (place, "computer=x"), ("/", cookie), (place, cookie)]
    assert [request(address, path, Cookie=one).status for path, one in tries] == [403, 403, 403, 200]
    assert "csrf" not in request(address, f"{place}static/missing").text
    assert request(address, f"{place}static/../today").status == 404
    assert request(address, f"{place}upload?name=a", {"a": "b"}, Cookie=cookie).status == 403
    assert world.text("web", "--no-browser").startswith(address)
    request(address, "do", form_of(first, verb="sign-out"))
    assert (request(address, place, Cookie=cookie).status, request(address).status) == (403, 403)
    assert request(world.text("web", "--no-browser").split()[0]).status == 200


def test_the_guards_hold_for_the_tunnel_and_a_code_works_once(world, address):
    world.receive(ASK)
    phone = {"Host": "mail.example.net"}
    assert request(address, **phone).status == 400
    world.run("config", "web_address", TUNNEL)
    local = request(address, "do", form_of(request(address), verb="show", back="settings", pair="1"))
    code = re.search(f"{TUNNEL}(/[^<]*)<", local.text)[1]
    paired = request(address, code, **phone)
    cookie, place = cookie_and_place(paired)
    assert "<svg" in local.text and "Secure" in paired.headers["Set-Cookie"]
    done = form_of(request(address, place, Cookie=cookie, **phone), verb="done", id="t")
    refused = [
        request(address, code, **phone),
        request(address, **phone),
        request(address, **{"X-Forwarded-For": "192.0.2.1"}),
        request(address, place, Cookie=cookie_and_place(request(address))[0], **phone),
        request(address, place, Cookie=cookie, Host="evil.example"),
        request(address, f"{place}do", done, Cookie=cookie, Origin="http://mail.example.net", **phone),
        request(address, f"{place}do", done | {"csrf": "x"}, Cookie=cookie, Origin=TUNNEL, **phone),
    ]
    assert [response.status for response in refused] == [403, 403, 403, 403, 400, 403, 403] and len(world.plan()) == 1
    for fields in (
        {"verb": "import", "path": str(world.folder)},
        {"verb": "connect", "address": "a@b.example", "provider": "other", "source": "true"},
        {"verb": "save-settings", "web_address": "https://other.example"},
        {"verb": "show", "back": "settings", "pair": "1"},
    ):
        assert "A phone cannot" in request(address, f"{place}do", done | fields, Cookie=cookie, **phone).text
    assert request(address, f"{place}do", done, Cookie=cookie, Origin=TUNNEL, **phone).status == 303
    world.run("config", "web_address", "")
    assert request(address, place, Cookie=cookie).status == 403


@pytest.fixture
def tunnel(address):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)

    def carry(client, *_):
        with (
            suppress(OSError),
            context.wrap_socket(client, server_side=True) as near,
            socket.create_connection(("127.0.0.1", urlsplit(address).port)) as far,
        ):
            while data := (end := near if near.pending() else select([near, far], [], [])[0][0]).recv(65536):
                (far if end is near else near).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), carry) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield f"https://127.0.0.1:{proxy.server_address[1]}"
        proxy.shutdown()


def test_a_paired_phone_ticks_a_task_and_can_install_the_page(world, page, address, tunnel):
    world.receive(ASK)
    world.run("config", "web_address", tunnel)
    page.goto(address + "settings")
    page.get_by_role("button", name="Pair a phone").click()
    link = page.locator("#pairing").inner_text()
    page.context.clear_cookies()
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(link)
    row(page, "report").get_by_role("button", name="Done").click()
    told(page, "Finished")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == [] and page.url.startswith(manifest["manifest"]["startUrl"])
    page.get_by_role("button", name="More", exact=True).click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("button", name="Sign out everywhere").click()
    expect(page.get_by_role("heading")).to_have_text("Signed out")


@pytest.fixture
def calls(world, monkeypatch):
    """Stand-ins for the service managers, which note how they are called."""
    for name in ("systemctl", "launchctl"):
        world.write(f'#!/bin/sh\necho "$@" >> {world.folder}/calls\nexit $FAILS\n', f"bin/{name}").chmod(0o700)
    for name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(world.folder))
    monkeypatch.setenv("PATH", f"{world.folder}/bin{os.pathsep}{os.environ['PATH']}")
    return world.folder / "calls"


def test_the_login_service_is_installed_and_removed(world, calls):
    unit = world.folder / "systemd/user/mailday-web.service"
    world.run("web", "--install")
    assert '"web" "--no-browser"' in unit.read_text() and f"MAILDAY_HOME={world.home}" in unit.read_text()
    world.run("web", "--uninstall")
    assert [line.split()[1] for line in calls.read_text().splitlines()] == [
        "daemon-reload",
        "enable",
        "restart",
        "disable",
    ]
    world.env["FAILS"] = "1"
    assert "was not installed" in world.text("web", "--install", status=1) and not unit.exists()


def test_the_service_of_other_systems(calls):
    job = plistlib.loads(services.install_web({}, Settings(), 8700, "darwin").read_bytes())
    assert job["ProgramArguments"][-2:] == ["--port", "8700"] and calls.read_text().startswith("load")
    assert job["EnvironmentVariables"]["PATH"] == os.environ["PATH"] and job["StandardErrorPath"].endswith(".log")
    assert b"mailday web --no-browser" in services.install_web({}, Settings(), 0, "win32").read_bytes()
