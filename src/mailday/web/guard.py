"""Who may use the page.

The token is the first part of every path. A cookie would not do: browsers send those to every port of a host.
"""

import secrets
from urllib.parse import parse_qsl

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mailday.web.rendering import refusal

MOST_BYTES = 2**20
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; img-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(errors="replace"), other.encode())


class Keys:
    def __init__(self, port: int) -> None:
        self.port = port
        self.token, self.form = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        # The browser is started with this, since other users can read its command line. It works once.
        self.launch: str | None = secrets.token_urlsafe(24)

    def address(self, key: str | None = None) -> str:
        return f"http://127.0.0.1:{self.port}/{key or self.token}/"


class Guard:
    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        nonce = scope["nonce"] = secrets.token_urlsafe(16)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | {"Content-Security-Policy": _POLICY.format(nonce)})
            await send(message)

        await (self._turn_away(scope) or self._app)(scope, receive, send_guarded)

    def _turn_away(self, scope: Scope) -> Response | None:
        keys, headers = self._keys, Headers(scope=scope)
        host, first = headers.get("host", ""), scope["path"].lstrip("/").partition("/")[0]
        if host not in (f"127.0.0.1:{keys.port}", f"localhost:{keys.port}"):
            return refusal(400, "This page answers only to its own address.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "Another site sent this request, so it was refused.")
        if keys.launch and _same(first, keys.launch):
            keys.launch = None
            return RedirectResponse(f"/{keys.token}/", 303)
        if not _same(first, keys.token):
            return refusal(403, "Open the address that `mailday web` printed. It changes at each start.")
        return None


async def checked_form(request: Request, keys: Keys) -> dict[str, str]:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise HTTPException(413, f"That is over {MOST_BYTES // 2**20} MB. Nothing was changed.")
    form = dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
    if not _same(form.get("csrf", ""), keys.form):
        raise HTTPException(403, "That form did not come from this page. Reload it and try again.")
    return form
