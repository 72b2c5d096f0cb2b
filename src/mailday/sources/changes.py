"""What a calendar source reports."""

from msgspec import Struct

from mailday.core.records import Skipped


class Changes(Struct, frozen=True):
    """Items are iCalendar texts, under names that are stable within the account."""

    state: str  # handed back at the next read; "" at the first
    updated: dict[str, bytes]
    removed: tuple[str, ...] = ()
    whole: bool = False  # `updated` is all that there is
    skipped: tuple[Skipped, ...] = ()
