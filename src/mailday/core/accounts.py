"""An account as it is stored: add fields with defaults, and never rename or remove one. It holds no secret."""

from typing import Literal

from msgspec import Struct, field

from mailday.core.errors import MaildayError

AccountKind = Literal["imap", "caldav", "ics", "graph", "vdir"]


class OAuthClient(Struct, frozen=True, omit_defaults=True):
    provider: str  # "google" or "microsoft": it chooses the advice, not the endpoints
    client_id: str
    authorize_url: str
    token_url: str
    scopes: tuple[str, ...]
    device_url: str = ""


class Account(Struct, frozen=True, omit_defaults=True):
    """Its secret comes from the first of these that is set; with none, from the system keyring."""

    name: str
    kind: AccountKind
    url: str  # a vdir's folder; for a calendar link kept in the keyring, only its scheme and host
    user: str = ""
    address: str = ""  # the user's own, where `user` is not that
    password_env: str = ""
    password_command: str = ""
    token_command: str = ""  # prints an OAuth access token
    oauth: OAuthClient | None = None
    ca_file: str = ""
    link_in_keyring: bool = False
    calendars: tuple[str, ...] = ()  # by name; none means all
    shared: tuple[str, ...] = ()  # other people's folders to read
    folders: dict[str, str] = field(default_factory=dict)  # name: sent, drafts, trash, junk or skip


class RemoteError(MaildayError):
    """A server could not be used. Its text never holds a secret."""


class SignInError(RemoteError):
    """Trying again cannot help until the user acts: a wrong password, a dead token, a bad certificate."""


class WrongPasswordError(SignInError):
    """Another password may work."""
