"""Sign-in through the user's browser, which comes back to a port on this machine (RFC 8252), with PKCE."""

import hmac
import queue
import socketserver
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl

from oauthlib.common import add_params_to_uri, generate_token
from oauthlib.oauth2 import WebApplicationClient

from mailday.sources.network import http
from mailday.sources.signin.oauth_advice import Refusal, not_finished
from mailday.sources.signin.oauth_endpoint import Endpoint, Tokens

WAIT_SECONDS = 300.0


def authorize(endpoint: Endpoint, tell: Callable[[str], None], open_browser: bool) -> Tokens:
    account, client = endpoint.account, endpoint.client
    http.require_secure(client.authorize_url)
    http.require_secure(client.token_url)
    grant = WebApplicationClient(client.client_id)
    verifier, state = grant.create_code_verifier(64), generate_token(32)
    with _listening(state) as listener:
        # Microsoft's portal lets only the name be registered for plain HTTP; Google prefers the number.
        host = "localhost" if client.provider == "microsoft" else "127.0.0.1"
        redirect = f"http://{host}:{listener.server_address[1]}"
        request = {
            "response_type": "code",
            "client_id": client.client_id,
            "redirect_uri": redirect,
            "scope": " ".join(client.scopes),
            "state": state,
            "code_challenge": grant.create_code_challenge(verifier, "S256"),
            "code_challenge_method": "S256",
            "login_hint": account.user,
        }
        if client.provider == "google":  # else a second sign-in may bring no refresh token
            request |= {"access_type": "offline", "prompt": "consent"}
        link = add_params_to_uri(client.authorize_url, [pair for pair in request.items() if pair[1]])
        tell(f"To sign in, open this link in a browser on this computer:\n{link}")
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=_open, args=(link,), daemon=True).start()
        try:
            answer = listener.answers.get(timeout=WAIT_SECONDS)
        except queue.Empty:
            raise not_finished(account, client.provider) from None
    form = grant.prepare_request_body(
        endpoint.accepted(answer), redirect, code_verifier=verifier, client_secret=endpoint.client_secret
    )
    return endpoint.redeem(form)


def _open(link: str) -> None:
    with suppress(webbrowser.Error, OSError):
        webbrowser.open(link)


class _Listener(socketserver.ThreadingTCPServer):
    """Threaded, because browsers open spare connections and leave them idle."""

    daemon_threads = True

    def __init__(self, state: str) -> None:
        super().__init__(("127.0.0.1", 0), _Return)
        self.state = state
        self.answers: queue.Queue[str | Refusal] = queue.Queue()


class _Return(BaseHTTPRequestHandler):
    server: _Listener
    timeout = 10

    def do_GET(self) -> None:
        query = dict(parse_qsl(self.path.partition("?")[2]))
        is_ours = hmac.compare_digest(query.get("state", "").encode(), self.server.state.encode())
        if is_ours and "error" in query:
            self._show(200, "Mailday was not given access. Go back to it to see what to do next.")
            self.server.answers.put(Refusal(query["error"], query.get("error_description")))
        elif is_ours and "code" in query:
            self._show(200, "You can close this tab and go back to Mailday.")
            self.server.answers.put(query["code"])
        else:  # any web page can call this port, so a stray request must not end the wait
            self._show(400, "This is not the sign-in that Mailday is waiting for.")

    def _show(self, status: int, text: str) -> None:
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.send_header("Content-Length", str(len(text)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(text.encode())

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Nothing is logged: the request line holds the code."""


@contextmanager
def _listening(state: str) -> Iterator[_Listener]:
    with _Listener(state) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield listener
        finally:
            listener.shutdown()
