"""The real Dovecot on loopback, and a relay in front of it that records commands and stages faults."""

import atexit
import getpass
import os
import select
import shutil
import socket
import socketserver
import ssl
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
import trustme
from imapclient import IMAPClient

from tests.sources.fake_oauth import FakeOAuth

PASSWORD = 'hunter "2" x'
OAUTH_USER = "ann@example.test"
_SPECIAL = ("Sent", "Drafts", "Junk", "Trash")
_users = count()

_CONFIG = """
protocols = imap
listen = 127.0.0.1
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:~/Maildir
mail_fsync = never
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
passdb {{
  driver = passwd-file
  mechanisms = plain
  args = {folder}/passwords
}}
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth2.conf
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/%n allow_all_users=yes
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
namespace inbox {{
  inbox = yes
  separator = /
{special}
}}
namespace {{
  type = public
  prefix = Team/
  separator = /
  location = maildir:~/team
}}
"""


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@cache
def running():
    import grp
    import pwd

    folder = Path(tempfile.mkdtemp(prefix="dove-", dir="/tmp"))  # its sockets need a short path
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    user = "nobody" if os.getuid() == 0 else getpass.getuser()
    authority, oauth = trustme.CA(), FakeOAuth("microsoft", OAUTH_USER).__enter__()
    certificate = authority.issue_cert("127.0.0.1")
    server = SimpleNamespace(
        folder=folder, port=_free_port(), tls_port=_free_port(), certificate=certificate, oauth=oauth
    )
    authority.cert_pem.write_to_path(folder / "ca.pem")
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    special = "\n".join(f"mailbox {name} {{\nauto = create\nspecial_use = \\{name}\n}}" for name in _SPECIAL)
    group = grp.getgrgid(pwd.getpwnam(user).pw_gid).gr_name
    (folder / "config").write_text(_CONFIG.format(**vars(server), user=user, group=group, special=special))
    passwords = "".join(f"imap{number}@acme.example:{{PLAIN}}{PASSWORD}\n" for number in range(1000))
    (folder / "passwords").write_text(passwords + "zoe:{PLAIN}sésame\n", encoding="utf-8")
    (folder / "oauth2.conf").write_text(f"tokeninfo_url = {oauth.tokeninfo_url}\nusername_attribute = email\n")
    folder.chmod(0o755)
    shutil.chown(folder, user)
    process = subprocess.Popen([program(), "-F", "-c", folder / "config"])
    atexit.register(process.wait)
    atexit.register(process.terminate)
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", server.port)) == 0:
                return server
        time.sleep(0.05)
    pytest.fail("Dovecot did not start")


def program():
    return shutil.which("dovecot", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


class Dovecot:
    """A new, empty account, and another mail program that uses it."""

    def __init__(self):
        self.server, self.user = running(), f"imap{next(_users)}@acme.example"
        self.url, self.ca_file = f"imaps://127.0.0.1:{self.server.tls_port}", self.server.folder / "ca.pem"

    @contextmanager
    def client(self, folder=None):
        with IMAPClient("127.0.0.1", self.server.port, ssl=False, timeout=30) as client:
            client.login(self.user, PASSWORD)
            if folder:
                client.select_folder(folder)
            yield client

    def deliver(self, *messages, folder="INBOX", flags=()):
        with self.client() as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            for message in messages:
                client.append(folder, bytes(message), flags, parsedate_to_datetime(message["Date"]))

    def contents(self, folder="INBOX"):
        """Flags and bytes by UID."""
        with self.client(folder) as client:
            items = client.fetch(client.search("ALL"), ["FLAGS", "BODY.PEEK[]"])
        return {
            uid: ({flag.decode() for flag in item[b"FLAGS"]} - {"\\Recent"}, item[b"BODY[]"])
            for uid, item in items.items()
        }

    def options(self, url=None):
        return [
            "--imap",
            url or self.url,
            "--user",
            self.user,
            "--password-env",
            "IMAP_PASSWORD",
            "--ca-file",
            self.ca_file,
        ]


@pytest.fixture
def dovecot(monkeypatch):
    if not program():
        (pytest.fail if os.environ.get("REQUIRE_SERVERS") else pytest.skip)("Dovecot is not installed")
    monkeypatch.setenv("IMAP_PASSWORD", PASSWORD)
    return Dovecot()


class Relay(socketserver.ThreadingTCPServer):
    """`on_command(tag, rest)` may return an answer in the server's place, a new command as a str, or DROP."""

    DROP = object()
    daemon_threads = True

    def __init__(self, dovecot):
        super().__init__(("127.0.0.1", 0), _Link)
        self.upstream, self.commands = dovecot.server.port, []
        self.url = f"imaps://127.0.0.1:{self.server_address[1]}"
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        dovecot.server.certificate.configure_cert(self.context)
        self.on_command = lambda _tag, _rest: None
        self.on_answer = lambda line: line
        self.links = []

    def sent(self, *words):
        return [command for command in self.commands if any(word in command for word in words)]

    def go_silent(self):
        """The links that are open stay open, and carry nothing."""
        for link in self.links:
            link.silent = True


class _Link(socketserver.BaseRequestHandler):
    silent = False

    def handle(self):
        self.server.links.append(self)
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        with (
            suppress(OSError),
            self.server.context.wrap_socket(self.request, server_side=True) as client,
            socket.create_connection(("127.0.0.1", self.server.upstream)) as upstream,
        ):
            self._carry(client, upstream)

    def _carry(self, client, upstream):
        unsent = {client: b"", upstream: b""}
        while True:
            for end in [client] if client.pending() else select.select(list(unsent), [], [])[0]:
                if not (data := end.recv(65536)):
                    return
                *lines, unsent[end] = (unsent[end] + data).split(b"\r\n")
                if self.silent:
                    continue
                if end is upstream:
                    client.sendall(b"".join(self.server.on_answer(line + b"\r\n") for line in lines))
                elif not all(self._command(line, client, upstream) for line in lines):
                    return

    def _command(self, line, client, upstream):
        tag, _, rest = line.decode("latin-1").partition(" ")
        self.server.commands.append(rest)
        answer = self.server.on_command(tag, rest)
        if isinstance(answer, bytes):
            client.sendall(answer + b"\r\n")
        elif answer is not Relay.DROP:
            upstream.sendall((f"{tag} {answer}".encode() if answer else line) + b"\r\n")
        return answer is not Relay.DROP


@pytest.fixture
def relay(dovecot):
    with Relay(dovecot) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
