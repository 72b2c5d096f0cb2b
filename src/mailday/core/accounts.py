"""Accounts, and the one list of the kinds of source. It is here so that a plan imports nothing from `sources`."""

from typing import Literal

from msgspec import Struct, field

from mailday.core.errors import MaildayError

WriteKind = Literal["draft", "event", "calendar", "mirror", "label", "brief", "list", "todo"]


class SourceKind(Struct, frozen=True):
    """What a kind of account can do, known without importing its code."""

    module: str  # within `mailday.sources`
    holds: Literal["mail", "calendar"]
    about: str  # the help of its option
    schemes: tuple[str, ...] = ("https", "http")  # the usual one first; none for a local folder
    usual_url: str = ""  # if the address may be left out
    secret_url: bool = False  # whoever has the address can read it all
    needs_user: bool = False
    takes_password: bool = True
    scopes: dict[str, tuple[str, ...]] = {}  # by OAuth provider: the narrowest that the protocol accepts
    listens: bool = False  # its server can report news
    writes: tuple[WriteKind, ...] = ()


# A name is stored with each account, and is its option in `mailday accounts add`.
KINDS = {
    "imap": SourceKind(
        "imap.source",
        "mail",
        "imaps://HOST:PORT, or imap:// for STARTTLS.",
        schemes=("imaps", "imap"),
        needs_user=True,
        scopes={
            "google": ("https://mail.google.com/",),
            "microsoft": ("https://outlook.office.com/IMAP.AccessAsUser.All", "offline_access"),
        },
        listens=True,
        writes=("draft", "label", "brief"),
    ),
    "caldav": SourceKind(
        "caldav.source",
        "calendar",
        "A CalDAV server, or one calendar on it.",
        needs_user=True,
        scopes={"google": ("https://www.googleapis.com/auth/calendar",)},
        writes=("event", "calendar", "mirror", "list", "todo"),
    ),
    "ics": SourceKind("feeds", "calendar", "An https or webcal calendar link.", secret_url=True),
    "graph": SourceKind(
        "microsoft.graph",
        "calendar",
        "A Microsoft calendar, read-only.",
        usual_url="https://graph.microsoft.com/v1.0",
        takes_password=False,
        scopes={"microsoft": ("https://graph.microsoft.com/Calendars.Read", "offline_access")},
    ),
    "graph-mail": SourceKind(
        "microsoft.graph_mail",
        "mail",
        "Microsoft mail through Graph, where IMAP is off.",
        usual_url="https://graph.microsoft.com/v1.0",
        needs_user=True,
        takes_password=False,
        scopes={"microsoft": ("https://graph.microsoft.com/Mail.ReadWrite", "offline_access")},
        writes=("draft", "brief"),
    ),
    "vdir": SourceKind("vdir", "calendar", "A local folder of .ics files.", schemes=()),
}


class OAuthClient(Struct, frozen=True, omit_defaults=True):
    provider: str  # "google" or "microsoft": it chooses the advice, not the endpoints
    client_id: str
    authorize_url: str
    token_url: str
    scopes: tuple[str, ...]
    device_url: str = ""


class Account(Struct, frozen=True, omit_defaults=True):
    """It is stored: add fields with defaults, and never rename or remove one. It holds no secret.

    Its secret comes from the first way of signing in that is set; with none, from the system keyring.
    """

    name: str
    kind: str  # a name in KINDS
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
    todo_lists: bool = False  # also read the lists that hold to-dos alone
    shared: tuple[str, ...] = ()  # other people's folders to read
    folders: dict[str, str] = field(default_factory=dict)  # name: sent, drafts, trash, junk or skip

    @property
    def source_kind(self) -> SourceKind:
        if self.kind not in KINDS:
            raise MaildayError(f"The account {self.name} is of a newer kind ({self.kind})", "Upgrade Mailday")
        return KINDS[self.kind]


class RemoteError(MaildayError):
    """A server could not be used. Its text never holds a secret."""


class ThrottledError(RemoteError):
    """The server wants to be left alone: for `seconds`, if it says how long."""

    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause, "Nothing is lost: a later sync goes on from here")
        self.seconds = seconds


class UnsupportedError(RemoteError):
    """This server cannot do it at all, though its sign-in works."""


class SignInError(RemoteError):
    """Trying again cannot help until the user acts: a wrong password, a dead token, a bad certificate."""


class WrongPasswordError(SignInError):
    """Another password may work."""
