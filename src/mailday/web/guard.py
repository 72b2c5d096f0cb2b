"""Who may use the page: whoever has the printed link, or a cookie that it or a pairing has set."""

import secrets
from collections.abc import Callable
from urllib.parse import parse_qsl, quote

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mailday.web.keys import COMPUTER, PHONE, Keys, same
from mailday.web.rendering import refusal

MOST_BYTES = 2**20

_COOKIE_SECONDS = 400 * 86400  # the longest that browsers allow
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; img-src 'self'; connect-src 'self';"
    " manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_OF_PROXIES = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto")
_NOT_SIGNED_IN = (
    "This browser is not signed in. On your computer, run `mailday web`. For a phone, scan a new code under Settings."
)


class Guard:
    """A request that it lets through has `root_path`, `holder` and `nonce` in its scope."""

    def __init__(self, app: ASGIApp, keys: Keys, tunnel: Callable[[], str | None]) -> None:
        self._app, self._keys, self._tunnel = app, keys, tunnel

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        nonce = scope["nonce"] = secrets.token_urlsafe(16)
        answer = self._turn_away(Request(scope))
        # Each visit renews the cookie.
        is_let_in = scope.get("holder") and scope["method"] == "GET"
        cookie = {"Set-Cookie": self._cookie(scope["holder"])} if is_let_in else {}

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = {"Content-Security-Policy": _POLICY.format(nonce)}
                MutableHeaders(scope=message).update(_HEADERS | policy | cookie)
            await send(message)

        await (answer or self._app)(scope, receive, send_guarded)

    def _cookie(self, holder: str) -> str:
        flags = f"Path=/{self._keys.place}/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
        return f"{holder}={self._keys.signed(holder)}; {flags}" + "; Secure" * (holder == PHONE)

    def _turn_away(self, request: Request) -> Response | None:
        keys, scope, tunnel = self._keys, request.scope, self._tunnel()
        host = request.headers.get("host", "")
        is_own_host = host in (f"127.0.0.1:{keys.port}", f"localhost:{keys.port}")
        is_passed_on = any(name in request.headers for name in _OF_PROXIES)
        is_local = is_own_host and not (tunnel and is_passed_on)
        if not is_own_host and f"https://{host.lower().removesuffix(':443')}" != tunnel:
            return refusal(400, "This page answers only to its own address.")
        # A proxy may pass on the tunnel's Host, or put this machine's in its place.
        origins = [tunnel, *[f"http://{host}"] * is_own_host]
        if "origin" in request.headers and request.headers["origin"] not in origins:
            return refusal(403, "Another site sent this request, so it was refused.")
        first, _, rest = scope["path"].removeprefix("/").partition("/")
        scope["root_path"] = f"/{first}"
        if request.method == "GET" and (holder := keys.spend(first)) and (is_local or holder == PHONE):
            scope["holder"] = holder
            return RedirectResponse(f"/{keys.place}/", 303)
        if is_local and same(first, keys.token):
            scope["holder"] = COMPUTER
            # A browser moves to the address that can be bookmarked. A program is served where it asked.
            if request.method == "GET" and request.headers.get("sec-fetch-mode") == "navigate":
                query = f"?{request.url.query}" * bool(request.url.query)
                return RedirectResponse(f"/{keys.place}/{quote(rest)}{query}", 303)
            return None
        if not same(first, keys.place):
            return refusal(403, _NOT_SIGNED_IN)
        holders = [COMPUTER] * is_local + [PHONE] * bool(tunnel)
        scope["holder"] = next((one for one in holders if same(request.cookies.get(one, ""), keys.signed(one))), "")
        # A phone fetches the manifest and its icons without cookies.
        return None if scope["holder"] or rest.startswith("static/") else refusal(403, _NOT_SIGNED_IN)


def check_sender(token: str, keys: Keys) -> None:
    if not same(token, keys.signed("form")):
        raise HTTPException(403, "That form did not come from this page. Reload it and try again.")


async def checked_form(request: Request, keys: Keys) -> dict[str, str]:
    """A button named `do` carries several fields, and `id` may be given many times."""
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise HTTPException(413, f"That is over {MOST_BYTES // 2**20} MB. Nothing was changed.")
    pairs = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
    form = dict(pairs)
    check_sender(form.get("csrf", ""), keys)
    return form | {"id": " ".join(value for name, value in pairs if name == "id")} | dict(parse_qsl(form.get("do", "")))
