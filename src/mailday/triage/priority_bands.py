"""What goes with a category when a rule or a correction moves mail into it."""

from mailday.core.records import URGENT, Category

NEEDS_NO_REPLY = ("marketing", "spam", "notification")

_BANDS: dict[Category, tuple[int, int]] = {
    "urgent_customer": (URGENT, 100),
    "meeting": (60, 79),
    "followup": (60, 79),
    "notification": (10, 30),
    "marketing": (0, 10),
    "spam": (0, 0),
}


def band(category: Category, *, is_bill: bool, asks: bool) -> tuple[int, int]:
    """The lowest and the highest usual priority."""
    if category == "billing":
        return (50, 79) if is_bill else (0, 30)
    return _BANDS.get(category, (40, 59) if asks else (20, 39))
