"""OAuth 2 for installed programs: signing in once, and access tokens from then on."""

import threading
import time
from collections.abc import Callable

from mailday.core.accounts import Account, OAuthClient, SignInError
from mailday.core.errors import MaildayError
from mailday.sources.signin import secrets
from mailday.sources.signin.oauth_advice import ConsentBlockedError, admin_request, sign_in_again

__all__ = ["ConsentBlockedError", "access_token", "admin_request", "sign_in", "uses_tokens"]

_MARGIN_SECONDS = 120
# Each token with the time at which to renew it, by the wall clock: the monotonic one stops while a laptop sleeps.
_cache: dict[tuple[str, str, str, OAuthClient | None], tuple[str, float]] = {}
# Where refresh tokens rotate, two refreshes at once would spend the same one twice.
_refreshing = threading.Lock()


def uses_tokens(account: Account) -> bool:
    return bool(account.token_command or account.oauth)


def access_token(account: Account, *, fresh: bool = False) -> str:
    """Ask for a `fresh` one when a server has refused the last. A command runs each time: only it knows the expiry."""
    if account.token_command:
        return secrets.from_command(account.token_command, "--token-command")
    with _refreshing:
        token, renew_at = _cache.get(_key(account), ("", 0.0))
        if fresh or time.time() >= renew_at:
            _cache.pop(_key(account), None)
            token = _refresh(account)
        return token


def sign_in(
    account: Account,
    tell: Callable[[str], None],
    *,
    client_secret: str = "",
    device: bool = False,
    open_browser: bool = True,
) -> None:
    """With no `client_secret`, the one from the last sign-in is used. A failure leaves the keyring as it was."""
    from mailday.sources.signin import oauth_browser, oauth_device
    from mailday.sources.signin.oauth_endpoint import Endpoint

    client = _client(account)
    secrets.require_keyring()
    client_secret = client_secret or secrets.recall(account, "client secret") or ""
    if client.provider == "google" and not client_secret:
        raise SignInError("Google needs the OAuth client's secret too", "Give it with --client-secret-env")
    endpoint = Endpoint(account, client, client_secret or None)
    tokens = oauth_device.authorize(endpoint, tell) if device else oauth_browser.authorize(endpoint, tell, open_browser)
    if not tokens.cover(client.scopes):
        raise SignInError("Not all of the access was granted", f"{sign_in_again(account)} and tick every box")
    if not tokens.refresh_token:
        raise SignInError("The sign-in gave no lasting token", f"{sign_in_again(account)} and allow offline access")
    with _refreshing:
        if client_secret:
            secrets.keep(account, "client secret", client_secret)
        secrets.keep(account, "token", tokens.refresh_token)
        _remember(account, tokens.access_token, tokens.expires_in)


def _refresh(account: Account) -> str:
    from mailday.sources.signin.oauth_endpoint import Endpoint

    client = _client(account)
    if not (kept := secrets.recall(account, "token")):
        raise SignInError("The keyring has no sign-in for it", sign_in_again(account))
    tokens = Endpoint(account, client, secrets.recall(account, "client secret")).refresh(kept)
    if tokens.refresh_token and tokens.refresh_token != kept:
        secrets.keep(account, "token", tokens.refresh_token)
    _remember(account, tokens.access_token, tokens.expires_in)
    return tokens.access_token


def _client(account: Account) -> OAuthClient:
    if account.oauth is None:
        raise MaildayError(f"{account.name} has no OAuth client", "Add it again with --oauth and --client-id")
    return account.oauth


def _key(account: Account) -> tuple[str, str, str, OAuthClient | None]:
    return account.name, account.user, account.url, account.oauth


def _remember(account: Account, token: str, seconds: float) -> None:
    _cache[_key(account)] = token, time.time() + seconds - _MARGIN_SECONDS
