"""What sources remember between reads, and which of an account's calendars they read."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec

from mailday.core.accounts import Account, RemoteError
from mailday.core.records import Skipped

T = TypeVar("T")


def load(state: str, shape: type[T]) -> T | None:
    """None if it is empty, damaged or of another shape: then everything is read again."""
    try:
        return msgspec.json.decode(state, type=shape)
    except (msgspec.DecodeError, UnicodeError):
        return None


def dump(state: object) -> str:
    return msgspec.json.encode(state, order="deterministic").decode()


def choose(account: Account, names: Mapping[T, tuple[str, ...]], has_items: bool) -> tuple[list[T], list[Skipped]]:
    """The calendars that the account asks for by any of their names, and the names that match none.

    No match at all is an error, but only once the items read earlier have been reported as removed.
    """
    wanted = {name.casefold(): name for name in account.calendars}
    folded = {calendar: {name.casefold() for name in own} for calendar, own in names.items()}
    chosen = [calendar for calendar, own in folded.items() if not wanted or own & wanted.keys()]
    missing = [name for key, name in wanted.items() if not any(key in own for own in folded.values())]
    if missing and not chosen and not has_items:
        offered = ", ".join(sorted(own[0] for own in names.values()))
        remedy = f"Choose from: {offered}" if offered else "Make it first"
        raise RemoteError(f"There is no calendar called {' or '.join(missing)}", remedy)
    return chosen, [Skipped(f"the calendar {name}", "there is none of that name") for name in missing]
