"""Calendar servers on loopback: the real Radicale, and a scripted one for what Radicale never does.

Import a fixture into a test module to use it: `from tests.sources.radicale_server import radicale`.
"""

import atexit
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from datetime import date
from email.message import Message
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

import pytest
import requests
import trustme

from mailday.calendars.expand import expand
from mailday.calendars.read import read_calendar
from mailday.core.accounts import Account
from tests.sources.dovecot_server import PASSWORD as IMAP_PASSWORD

BERLIN = ZoneInfo("Europe/Berlin")
PASSWORD = "sésame-€-42"
PASSWORD_ENV = "TEST_CALDAV_PASSWORD"
_USERS = 1000
_user_numbers = count()


def ical(uid, title="Review", *lines):
    """One event, on 17 March 2026 unless `lines` give its times."""
    times = lines or ("DTSTART:20260317T100000Z", "DTEND:20260317T110000Z")
    event = ["BEGIN:VEVENT", f"UID:{uid}", "DTSTAMP:20260301T080000Z", f"SUMMARY:{title}", *times, "END:VEVENT"]
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Test//EN", *event, "END:VCALENDAR", ""])


def occurrences(texts, first=date(2026, 3, 1), last=date(2026, 4, 30), zone=BERLIN):
    readings = [read_calendar(text, "an item", zone) for text in texts]
    assert not [fault for _, faults in readings for fault in faults]
    return expand([entry for entries, _ in readings for entry in entries], first, last, zone)


@dataclass
class Radicale:
    """A user of their own, with one empty calendar: `main`, shown as Main. Paths are relative to their home."""

    url: str
    user: str
    password: str = PASSWORD
    password_env: str = PASSWORD_ENV

    @property
    def home(self):
        return f"{self.url}{self.user}/"

    def account(self, **fields):
        usual = {"name": "cal", "kind": "caldav", "url": self.url, "user": self.user, "password_env": self.password_env}
        return Account(**usual | fields)

    def request(self, method, path, body=""):
        auth = (self.user.encode(), self.password.encode())
        return requests.request(method, self.home + path, data=body.encode(), auth=auth, timeout=30)

    def make_calendar(self, path, name, component="VEVENT"):
        kinds = f'<c:supported-calendar-component-set><c:comp name="{component}"/></c:supported-calendar-component-set>'
        wanted = f"<set><prop><displayname>{escape(name)}</displayname>{kinds}</prop></set>"
        body = f'<c:mkcalendar xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">{wanted}</c:mkcalendar>'
        self.request("MKCALENDAR", f"{path}/", body).raise_for_status()

    def put(self, path, text):
        self.request("PUT", path, text).raise_for_status()

    def delete(self, path):
        self.request("DELETE", path).raise_for_status()

    def get(self, path):
        """An item's text or, for `main/`, a whole calendar's; None if there is none."""
        response = self.request("GET", path)
        assert response.status_code in (200, 404)
        return response.content.decode() if response.ok else None


@cache
def _running_radicale():
    scratch = tempfile.TemporaryDirectory(prefix="radicale-")
    atexit.register(scratch.cleanup)
    folder = Path(scratch.name)
    # Dovecot's users are known here too, as at a provider that has both mail and calendars.
    users = (f"user{number}:{PASSWORD}\nimap{number}@acme.example:{IMAP_PASSWORD}\n" for number in range(_USERS))
    (folder / "users").write_text("".join(users), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {
        "config": "",
        "server-hosts": f"127.0.0.1:{port}",
        "storage-filesystem-folder": folder / "data",
        "auth-delay": 0,
        "auth-type": "htpasswd",
        "auth-htpasswd-filename": folder / "users",
        "auth-htpasswd-encryption": "plain",
    }
    arguments = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen([sys.executable, "-m", "radicale", *arguments], stdout=log, stderr=log)
    atexit.register(process.wait)
    atexit.register(process.terminate)
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return f"http://127.0.0.1:{port}/"
        time.sleep(0.05)
    pytest.fail(f"Radicale did not start:\n{(folder / 'log').read_text()}")


@pytest.fixture
def radicale(monkeypatch):
    monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
    server = Radicale(_running_radicale(), f"user{next(_user_numbers)}")
    server.make_calendar("main", "Main")
    return server


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: str


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = Request(self.command, self.path, self.headers, body)
        self.server.requests.append(request)
        reply = self.server.answer(request)
        if reply is None:
            self.server.closing.wait()
            return
        status, headers, content = reply
        content = content.encode() if isinstance(content, str) else content
        self.close_connection = "Content-Length" in headers  # a false length stands for a dropped link
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_OPTIONS = do_POST = do_GET = do_PUT = do_DELETE = do_PROPFIND = do_REPORT = do_MKCALENDAR = respond

    def log_message(self, *_):
        pass


class Scripted(ThreadingHTTPServer):
    """`answer(request)` gives (status, headers, body), or None to stay silent."""

    def __init__(self, answer, ca_file=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests, self.closing = answer, [], threading.Event()
        self.url = f"{'https' if ca_file else 'http'}://127.0.0.1:{self.server_port}"
        if ca_file:
            authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
            authority.cert_pem.write_to_path(ca_file)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


@pytest.fixture
def serve():
    """Starts `Scripted` servers. One that is given a `ca_file` speaks TLS, and writes its authority there."""
    servers = []

    def start(answer, ca_file=None):
        servers.append(Scripted(answer, ca_file))
        return servers[-1]

    yield start
    for server in servers:
        server.closing.set()
        server.shutdown()
        server.server_close()
