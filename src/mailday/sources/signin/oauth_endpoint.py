"""Requests to a provider's token and device endpoints, and the answers that they give."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct
from oauthlib.oauth2 import WebApplicationClient

from mailday.core.accounts import Account, OAuthClient, RemoteError
from mailday.sources.network import http
from mailday.sources.network.hosts import host_of
from mailday.sources.signin.oauth_advice import Refusal, explain

_Answer = TypeVar("_Answer")
_HEADERS = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}


class Tokens(Struct, frozen=True):
    access_token: Annotated[str, Meta(min_length=1)]
    refresh_token: str | None = None
    expires_in: float = 600
    scope: str | None = None  # left out when all that was asked for is granted

    def cover(self, scopes: Iterable[str]) -> bool:
        """Google lets the user untick a scope. Microsoft may drop a scope's prefix, and leaves out `offline_access`."""
        if not self.scope:
            return True
        granted = {_short(scope) for scope in self.scope.split()} | {"offline_access"}
        return all(_short(scope) in granted for scope in scopes)


def _short(scope: str) -> str:
    return scope.rstrip("/").rpartition("/")[2].lower()


class Endpoint(Struct, frozen=True):
    account: Account
    client: OAuthClient
    client_secret: str | None

    def post(self, url: str, form: str, expected: type[_Answer]) -> _Answer | Refusal:
        http.require_secure(url)
        with http.explained(url), http.session(self.account.ca_file) as session:
            response = session.post(
                url,
                data=form,
                headers=_HEADERS,
                allow_redirects=False,  # a redirect would carry the secrets to another address
                auth=lambda request: request,  # not .netrc's
            )
        host, status = host_of(url), response.status_code or 0
        if status == 429 or status >= 500:
            raise RemoteError(f"{host} cannot sign anyone in just now (HTTP {status})", "Try again later")
        try:
            answer = msgspec.json.decode(response.content or b"", type=dict[str, object])
            if "error" in answer:
                return msgspec.convert(answer, Refusal)
            return msgspec.convert(answer, expected, strict=False)
        except (msgspec.DecodeError, UnicodeDecodeError):
            remedy = "Check that no proxy or network sign-in page is in the way, then try again"
            raise RemoteError(f"{host} did not answer as a sign-in server does (HTTP {status})", remedy) from None

    def accepted(self, answer: _Answer | Refusal) -> _Answer:
        if isinstance(answer, Refusal):
            raise explain(answer, self.account, self.client.provider)
        return answer

    def redeem(self, form: str) -> Tokens:
        return self.accepted(self.post(self.client.token_url, form, Tokens))

    def refresh(self, refresh_token: str) -> Tokens:
        form = WebApplicationClient(self.client.client_id).prepare_refresh_body(
            refresh_token=refresh_token,
            scope=list(self.client.scopes),
            client_id=self.client.client_id,
            client_secret=self.client_secret,
        )
        return self.redeem(form)
