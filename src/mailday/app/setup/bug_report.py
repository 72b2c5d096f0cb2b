"""Facts for a bug report. Each is a number or a word from a closed list, so none can hold an address or a secret."""

import platform
import re
import sqlite3
import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from importlib.metadata import version
from urllib.parse import urlsplit

from mailday.app.queries import connected
from mailday.app.setup import accounts
from mailday.app.workspace import Workspace
from mailday.core.accounts import Account
from mailday.core.errors import MaildayError
from mailday.core.settings import load_settings
from mailday.sources import providers, source
from mailday.store import accounts as stored_accounts
from mailday.store import database, folders, messages

_LIBRARIES = ("mailday", "imapclient", "requests", "icalendar", "keyring", "onnxruntime")
_ABILITY = re.compile(r"[A-Za-z0-9=+-]{1,40}")


def _timed(check: Callable[[], object]) -> str:
    """Of a fault only the type is told, as its text may name the user."""
    start = time.perf_counter()
    try:
        check()
        outcome = "ok"
    except MaildayError as error:
        outcome = type(error).__name__
    return f"{outcome} in {time.perf_counter() - start:.2f} s"


def _way_in(account: Account) -> str:
    ways = ("oauth", "token_command", "password_command", "password_env")
    return next((way for way in ways if getattr(account, way)), "keyring" if account.user else "none")


def _of_account(workspace: Workspace, listed: connected.Listed, account: Account) -> dict[str, object]:
    provider, abilities = providers.for_host(urlsplit(account.url).netloc), list[str]()
    store, now = workspace.database(), workspace.settings.clock()
    return {
        "kind": account.kind,
        "provider": provider.key if provider else "other",
        "sign-in": _way_in(account) + ", own certificate" * bool(account.ca_file),
        "check": _timed(lambda: accounts.check(account, workspace)),
        "asking its abilities": _timed(lambda: abilities.extend(source.abilities(account))),
        "abilities": " ".join(sorted(filter(_ABILITY.fullmatch, abilities))),
        "minutes since its sync": round((now - listed.synced).total_seconds() / 60) if listed.synced else "never",
        "failing": bool(listed.fault),
        "folders": len(folders.known(store, account.name)),
        "messages waiting": folders.count_waiting(store, account.name),
        "writes": " ".join(listed.writes) + " (failing)" * bool(stored_accounts.writing_fault(store, account.name)),
    }


def _of_store(workspace: Workspace, found: dict[str, object]) -> None:
    found |= {"messages": messages.count(workspace.database()), "records": _timed(workspace.agenda)}
    found["reader"] = "encoder" if workspace.base_model() else "built-in"
    stored = stored_accounts.sources(workspace.database())
    for number, (listed, one) in enumerate(zip(connected.listed(workspace), stored, strict=True), 1):
        found |= {
            f"account {number} {name}": fact for name, fact in _of_account(workspace, listed, one.account).items()
        }


def facts(given: Mapping[str, object]) -> dict[str, object]:
    found: dict[str, object] = {name: version(name) for name in _LIBRARIES}
    found |= {
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.machine()}",
        "sqlite": sqlite3.sqlite_version,
        "tls": ssl.OPENSSL_VERSION,
        "store format": database.VERSION,
    }

    def examine() -> None:
        settings, origins = load_settings(given)
        found["settings that are set"] = " ".join(sorted(origins))
        with closing(Workspace(settings, lambda _text: None)) as workspace:
            _of_store(workspace, found)

    outcome = _timed(examine)
    return found | {"all of this": outcome}
