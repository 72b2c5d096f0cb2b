"""Which language a text is in, and how its writer orders day and month."""

from datetime import timedelta


def guess_language(text: str) -> str:
    return "en"


def day_first(language: str, domain: str, text: str, offset: timedelta | None, default: bool) -> bool:
    return language != "en" or default


def zone_is_day_first(zone_name: str) -> bool:
    return not zone_name.startswith(("America/", "US/", "UTC"))
