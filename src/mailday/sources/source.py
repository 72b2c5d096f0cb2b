"""What every source does."""

from datetime import date
from importlib import import_module
from typing import Protocol, cast

from mailday.core.accounts import Account


class Source(Protocol):
    """A module. Its functions report a server's faults as `RemoteError`, whatever library it uses."""

    def check(self, account: Account, today: date) -> str:
        """Signs in and looks around, changing nothing. Returns what it found, such as "3 folders"."""


def abilities(account: Account) -> list[str]:
    """What its server says that it can do, if its kind has a function of this name."""
    ask = getattr(source_of(account), "abilities", None)
    return list(ask(account)) if ask else []


def source_of(account: Account) -> Source:
    return cast(Source, import_module(f"mailday.sources.{account.source_kind.module}"))
