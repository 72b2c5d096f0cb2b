"""A stand-in for Google's and Microsoft's sign-in servers on loopback. It checks clients, PKCE, scopes and grants.

with FakeOAuth("google") as server:
    account = Account("home", "imap", url, user=server.user, oauth=server.client("imap"))
    oauth.sign_in(account, server.browse, client_secret=server.client_secret, open_browser=False)
"""

import base64
import hashlib
import json
import re
import secrets
import socketserver
import ssl
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlencode, urlsplit

from msgspec.structs import replace

from mailday.sources import providers

SCOPES = {
    "google": {"https://mail.google.com/", "https://www.googleapis.com/auth/calendar"},
    "microsoft": {
        "https://outlook.office.com/IMAP.AccessAsUser.All",
        "https://graph.microsoft.com/Calendars.Read",
        "https://graph.microsoft.com/Mail.ReadWrite",
        "offline_access",
    },
}
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


class Site(socketserver.ThreadingTCPServer):
    """Serves `answer(method, path, fields) -> (status, headers, body)`; over TLS if given a trustme CA."""

    daemon_threads = True

    def __init__(self, ca=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"{'https' if ca else 'http'}://127.0.0.1:{self.server_address[1]}"
        self.requests = []  # (path, fields, headers)
        if ca:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            ca.issue_cert("127.0.0.1").configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = dict(parse_qsl(form or query, keep_blank_values=True))
        self.server.requests.append((path, fields, self.headers))
        status, headers, body = self.server.answer(self.command, path, fields)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_PROPFIND = do_GET

    def handle(self):
        try:
            super().handle()
        except OSError:  # the client refused the certificate, or stopped reading
            return

    def log_message(self, *_):
        pass


class _RefusedError(Exception):
    pass


def _require(condition, error, description=""):
    if not condition:
        raise _RefusedError({"error": error, "error_description": description})


def visit(link):
    """As a browser does, following the redirect back."""
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(link, timeout=10).read().decode()


class FakeOAuth(Site):
    """Google wants the client's secret and keeps refresh tokens; Microsoft wants none, and rotates long ones."""

    client_id = "mailday-test-client"
    user_code = "WDJB-MJHT"

    def __init__(self, provider="microsoft", user="ann@example.test", ca=None):
        super().__init__(ca)
        self.provider, self.user = provider, user
        self.client_secret = "s3cret+of&the=client" if provider == "google" else ""
        self.tokeninfo_url = f"{self.url}/tokeninfo?access_token="  # for Dovecot's oauth2.conf
        self.expires_in = 3600
        self.consent_refusal = None  # the fields that the browser brings back in place of a code
        self.unticked = set()  # scopes that the user leaves out
        self.token_replies = []  # (status, headers, body) to give first at the token endpoint
        self.device_polls = ["authorization_pending"]  # errors to give before the user has approved
        self.codes, self.device_codes, self.access_tokens, self.refresh_tokens = {}, {}, {}, {}

    def client(self, kind="imap"):
        real = providers.oauth_client(self.provider, kind, self.client_id)
        device_url = real.device_url and f"{self.url}/device"
        return replace(
            real, authorize_url=f"{self.url}/authorize", token_url=f"{self.url}/token", device_url=device_url
        )

    def browse(self, message):
        """A `tell` for `sign_in` that plays the user."""
        link = re.search(r"http\S+", message)[0]
        assert link.startswith(f"{self.url}/")
        if self.user_code not in message:
            visit(link)

    def revoke(self):
        self.access_tokens.clear()
        self.refresh_tokens.clear()

    def asked(self, path):
        return [fields for seen, fields, _ in self.requests if seen == path]

    def answer(self, method, path, fields):
        if path == "/token" and self.token_replies:
            return self.token_replies.pop(0)
        routes = {
            ("GET", "/authorize"): self._authorize,
            ("GET", "/tokeninfo"): self._tokeninfo,
            ("POST", "/device"): self._device,
            ("POST", "/token"): self._token,
        }
        try:
            _require((method, path) in routes, "invalid_request")
            _require(path == "/tokeninfo" or fields.get("client_id") == self.client_id, "invalid_client")
            return routes[method, path](fields)
        except _RefusedError as refused:
            return 400, {}, refused.args[0]

    def _scopes(self, fields):
        scopes = set(fields.get("scope", "").split())
        _require(scopes and scopes <= SCOPES[self.provider], "invalid_scope")
        return scopes - self.unticked

    def _authorize(self, fields):
        redirect = urlsplit(fields.get("redirect_uri", ""))
        hosts = {"localhost", "127.0.0.1"} if self.provider == "google" else {"localhost"}
        _require(redirect.scheme == "http" and redirect.hostname in hosts and not redirect.path, "invalid_request")
        _require(fields.get("response_type") == "code" and len(fields.get("state", "")) >= 16, "invalid_request")
        _require(fields.get("code_challenge_method") == "S256" and "client_secret" not in fields, "invalid_request")
        code = secrets.token_urlsafe()
        self.codes[code] = fields["code_challenge"], fields["redirect_uri"], self._scopes(fields)
        back = urlencode({**(self.consent_refusal or {"code": code}), "state": fields["state"]})
        return 302, {"Location": f"{fields['redirect_uri']}/?{back}"}, b""

    def _device(self, fields):
        code = secrets.token_urlsafe()
        self.device_codes[code] = self._scopes(fields)
        shown = {"user_code": self.user_code, "verification_uri": f"{self.url}/enter"}
        return 200, {}, {"device_code": code, "expires_in": 60, "interval": 1, **shown}

    def _token(self, fields):
        _require(fields.get("client_secret") == (self.client_secret or None), "invalid_client")
        grants = {"authorization_code": self._by_code, "refresh_token": self._by_refresh, DEVICE_GRANT: self._by_device}
        _require(fields.get("grant_type") in grants, "unsupported_grant_type")
        scopes = grants[fields["grant_type"]](fields)
        token = secrets.token_urlsafe()
        self.access_tokens[token] = scopes
        issued = {"access_token": token, "token_type": "Bearer", "expires_in": self.expires_in}
        if "offline_access" in scopes or (self.provider == "google" and "code" in fields):
            issued["refresh_token"] = secrets.token_urlsafe(1800 if self.provider == "microsoft" else 75)
            self.refresh_tokens[issued["refresh_token"]] = scopes
        return 200, {}, {**issued, "scope": " ".join(scopes - {"offline_access"}) or "openid"}

    def _by_code(self, fields):
        _require(fields.get("code") in self.codes, "invalid_grant")
        challenge, redirect, scopes = self.codes.pop(fields["code"])
        verifier = fields.get("code_verifier", "")
        digest = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
        _require(re.fullmatch(r"[\w.~-]{43,128}", verifier) and digest == challenge, "invalid_grant")
        _require(fields.get("redirect_uri") == redirect, "invalid_grant")
        return scopes

    def _by_refresh(self, fields):
        token = fields.get("refresh_token")
        _require(token in self.refresh_tokens, "invalid_grant", f"The token {token} has expired")
        _require(set(fields.get("scope", "").split()) <= self.refresh_tokens[token], "invalid_scope")
        return self.refresh_tokens.pop(token) if self.provider == "microsoft" else self.refresh_tokens[token]

    def _by_device(self, fields):
        _require(fields.get("device_code") in self.device_codes, "bad_verification_code")
        if self.device_polls:
            _require(False, self.device_polls.pop(0))
        return self.device_codes.pop(fields["device_code"])

    def _tokeninfo(self, fields):
        if fields.get("access_token") in self.access_tokens:
            return 200, {}, {"email": self.user}
        return 401, {}, {"error": "invalid_token"}
