"""Small pieces of English that many outputs share."""

import re
from collections.abc import Sequence
from decimal import Decimal

# Control characters, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str, *, lines: bool = False) -> str:
    """Whatever comes from mail passes through this on its way out."""
    text = _UNSAFE.sub("", text)
    return text if lines else " ".join(text.split())


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def series(parts: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def shorten(text: str, width: int) -> str:
    text = " ".join(text[: width * 8].split())
    if len(text) <= width:
        return text
    head = text[: width - 1]
    return (head.rpartition(" ")[0] if " " in head[width // 2 :] else head).rstrip(" ,;:") + "…"


def money(amount: Decimal | None, currency: str | None) -> str:
    return "amount not read" if amount is None else f"{amount:,f} {currency or ''}".strip()


def length_words(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    return " ".join([f"{hours} h"] * bool(hours) + [f"{rest} min"] * bool(rest or not hours))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")
