"""Connecting and signing in to an IMAP server."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, IMAPClientAbortError, IMAPClientError, LoginError

from mailday.core.accounts import Account, RemoteError, SignInError, ThrottledError, WrongPasswordError
from mailday.core.phrasing import printable, shorten
from mailday.sources.network import tls
from mailday.sources.network.hosts import host_of
from mailday.sources.signin import oauth, secrets

TIMEOUT_SECONDS = 60.0

# Response codes (RFC 5530) decide. Words count only where a server gives none of these.
_REFUSING_CODES = ("[authenticationfailed]", "[authorizationfailed]", "[expired]", "[privacyrequired]")
_PASSING_CODES = ("[unavailable]", "[inuse]", "[serverbug]")
_THROTTLING = ("[limit]", "[throttled]", "[overquota]", "throttl", "bandwidth limit", "too many")
_PASSING = ("unavailable", "temporar", "try again")
_NO_PASSWORDS = ("basic auth", "logindisabled", "login is disabled", "authentication is disabled")
_APP_PASSWORD = ("application-specific", "app password", "app-specific")


def server_words(error: Exception, secret: str = "") -> str:
    """A server can echo what it was sent."""
    text = str(error).replace(secret, "***") if secret else str(error)
    return shorten(printable(text.removeprefix("b'").removeprefix('b"').rstrip("'\".")), 160)


def _is_throttling(error: Exception | str) -> bool:
    words = str(error).lower()
    return any(hint in words for hint in _THROTTLING) and not any(code in words for code in _REFUSING_CODES)


def is_of_one_item(error: IMAPClientError) -> bool:
    """Whether the link is still good for other messages and folders."""
    return not isinstance(error, IMAPClientAbortError) and not _is_throttling(error)


def _throttled(account: Account, said: str) -> ThrottledError:
    return ThrottledError(f"{host_of(account.url)} is limiting requests ({said})")


@contextmanager
def explained(account: Account) -> Iterator[None]:
    host, later = host_of(account.url), "Nothing is lost: the next sync goes on from here"
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise tls.untrusted(host, error.verify_message or "it could not be verified") from None
    except TimeoutError:
        raise RemoteError(f"{host} went silent for {TIMEOUT_SECONDS:g} seconds", later) from None
    except socket.gaierror:
        raise RemoteError(f"Cannot find the server {host}", "Check its name and your network") from None
    except ConnectionRefusedError:
        raise RemoteError(f"{host} refused the connection", "Check the port, and that the server is running") from None
    except (OSError, EOFError, IMAPClientAbortError) as error:
        if isinstance(error, ssl.SSLError) and error.reason == "WRONG_VERSION_NUMBER":
            raise SignInError(f"{host} does not start with TLS on that port", "Use imap:// for STARTTLS") from None
        if isinstance(error, IMAPClientAbortError) and _is_throttling(error):  # a BYE
            raise _throttled(account, server_words(error)) from None
        silent = "timed out" in str(error)
        raise RemoteError(f"{host} went silent" if silent else f"The link to {host} dropped", later) from None
    except IMAPClientError as error:
        if _is_throttling(error):
            raise _throttled(account, server_words(error)) from None
        if "authenticated but not connected" in str(error):
            remedy = "IMAP may be turned off for you: `mailday doctor` prints a request for your administrator"
            raise RemoteError(f"{host} accepted the sign-in but opened no mailbox", remedy) from None
        raise RemoteError(f"{host} refused a command ({server_words(error)})", later) from None


@contextmanager
def connected(account: Account) -> Iterator[IMAPClient]:
    """`imap://` means STARTTLS: nothing secret is ever sent in the clear."""
    parts, context = urlsplit(account.url), tls.context(account.ca_file)
    by_token = oauth.uses_tokens(account)
    secret = oauth.access_token(account) if by_token else secrets.password(account)
    with explained(account):
        client = IMAPClient(
            parts.hostname or "", parts.port, ssl=parts.scheme == "imaps", ssl_context=context, timeout=TIMEOUT_SECONDS
        )
    try:
        with explained(account):
            client.normalise_times = False
            if parts.scheme != "imaps":
                _start_tls(client, account, context)
            try:
                _sign_in(client, account, secret, by_token)
            except SignInError:
                if not account.oauth:
                    raise
                # A token that was kept from earlier may have been withdrawn since.
                _sign_in(client, account, oauth.access_token(account, fresh=True), by_token)
        yield client
        # Never CLOSE: it would destroy every message that any client has flagged as deleted.
        with suppress(OSError, IMAPClientError):
            client.logout()
    finally:
        with suppress(OSError, IMAPClientError):
            client.shutdown()


def _start_tls(client: IMAPClient, account: Account, context: ssl.SSLContext) -> None:
    try:
        client.starttls(context)
    except CapabilityError:
        cause = f"{host_of(account.url)} offers no encryption on that port, so the password was not sent"
        raise SignInError(cause, "Use imaps:// and its port, usually 993") from None


def _sign_in(client: IMAPClient, account: Account, secret: str, by_token: bool) -> None:
    try:
        if by_token:
            client.oauth2_login(account.user, secret)
        elif (account.user + secret).isascii():
            client.login(account.user, secret)
        else:
            client.plain_login(account.user, secret)  # LOGIN carries ASCII alone
    except LoginError as error:
        if isinstance(error.__context__, IMAPClientAbortError):
            raise error.__context__ from None
        raise _refusal(account, server_words(error, secret), by_token) from None


def _refusal(account: Account, said: str, by_token: bool) -> RemoteError:
    host, words = host_of(account.url), said.lower()
    again = f"run `mailday accounts login {account.name}`"
    if account.password_env or account.password_command or account.token_command:
        again = f"put it in {account.password_env}" if account.password_env else "make your command print it"
    if _is_throttling(said):
        return _throttled(account, said)
    if any(hint in words for hint in _PASSING_CODES + _PASSING) and not any(code in words for code in _REFUSING_CODES):
        return RemoteError(f"{host} cannot sign you in just now ({said})", "Try again later")
    if by_token:
        return SignInError(f"{host} refused the access token for {account.user} ({said})", f"Get a new one: {again}")
    if any(hint in words for hint in _NO_PASSWORDS):
        return SignInError(
            f"{host} no longer takes passwords", "Add the account again with --oauth, or run `mailday init`"
        )
    if any(hint in words for hint in _APP_PASSWORD):
        return WrongPasswordError(
            f"{host} wants an app password, not your usual one", f"Make one at your provider and {again}"
        )
    remedy = f"Check the user name and the password (many providers want an app password), then {again}"
    return WrongPasswordError(f"{host} refused the password for {account.user}", remedy)
