"""Where an address's mail and calendar are, and how its owner gets the means to sign in."""

import re
import tomllib
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from mailday.core.accounts import KINDS, OAuthClient
from mailday.core.errors import MaildayError
from mailday.sources import autoconfig

_TENANT = re.compile(r"[A-Za-z0-9][A-Za-z0-9.-]*")


class Provider(Struct, frozen=True):
    key: str  # empty for a server that is not a preset
    title: str
    imap: str  # imap:// means STARTTLS
    user: str = "{address}"  # the IMAP login; in PRESETS, its pattern
    sign_in: Literal["password", "oauth"] = "password"
    oauth: Literal["google", "microsoft", ""] = ""
    caldav: str = ""  # only if the same password works there; its login is the whole address
    needs_ca_file: bool = False
    password_help: str = ""
    oauth_help: str = ""
    calendar_help: str = ""


_DATA = tomllib.loads(files(__package__).joinpath("providers.toml").read_text(encoding="utf-8"))
PRESETS = {key: msgspec.convert({"key": key, **fields}, Provider) for key, fields in _DATA["presets"].items()}


def preset(key: str, address: str) -> Provider:
    if key not in PRESETS:
        raise MaildayError(f"There is no provider called {key}", f"Choose one of {', '.join(PRESETS)}")
    address = address.strip()
    return replace(PRESETS[key], user=PRESETS[key].user.format(address=address, name=address.partition("@")[0]))


def find(address: str, *, places: autoconfig.Places | None = None, ca_file: str = "") -> Provider | None:
    """A preset's domain needs no network. Any other domain is asked about itself, and no third party is."""
    domain = autoconfig.domain_of(address)
    if known := _listing(domain, "domains"):
        return preset(known.key, address)
    servers = autoconfig.discover(address, places or autoconfig.PLACES, ca_file)
    if servers is None:
        return None
    if known := for_host(servers.imap.partition("://")[2]):
        return preset(known.key, address)
    return Provider(
        key="",
        title=domain,
        imap=servers.imap,
        user=servers.user,
        caldav=servers.caldav,
        password_help="Use your mail password, or an app password if you sign in with a second factor.",
        calendar_help="Your provider's help pages give its CalDAV address; or use a calendar's ICS link.",
    )


def for_host(host: str) -> Provider | None:
    """Takes HOST or HOST:PORT. Proton Bridge is known only with its port: other servers run on this machine too."""
    host = host.lower()
    return _listing(host, "hosts") or _listing(host.partition(":")[0].rstrip("."), "hosts")


def _listing(name: str, under: str) -> Provider | None:
    for key, fields in _DATA["presets"].items():
        if any(name == listed or name.endswith(f".{listed}") for listed in fields[under]):
            return PRESETS[key]
    return None


def oauth_client(provider: str, kind: str, client_id: str, *, tenant: str = "common") -> OAuthClient:
    if (server := _DATA["oauth"].get(provider)) is None:
        raise MaildayError(f"Mailday has no OAuth sign-in for {provider}", "Use google, microsoft or --token-command")
    scopes = {name: one.scopes[provider] for name, one in KINDS.items() if provider in one.scopes}
    if kind not in scopes:
        ways = " or ".join(f"--{way}" for way in scopes)
        raise MaildayError(f"{provider.title()} has no OAuth sign-in for --{kind}", f"Use {ways}")
    if not client_id.strip():
        raise MaildayError("OAuth needs a client id", "Give it with --client-id")
    if not _TENANT.fullmatch(tenant):
        raise MaildayError("That is not a tenant", "Give --tenant the directory's id or its domain")
    return OAuthClient(
        provider=provider,
        client_id=client_id.strip(),
        authorize_url=server["authorize_url"].format(tenant=tenant),
        token_url=server["token_url"].format(tenant=tenant),
        device_url=server.get("device_url", "").format(tenant=tenant),
        scopes=scopes[kind],
    )
