"""Finds sums of money in text, whatever the writer's grouping and the system's locale."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from msgspec import Struct

from mailday.text.datafiles import read_toml

_GROUPED = r"[1-9][0-9]{0,2}(?:(?:,[0-9]{2}){0,3}(?:,[0-9]{3}){1,4}|(?:[.'’\u00a0\u202f\u2009][0-9]{3}){1,4})"
# Those who write "$" or "£" never group with a plain space: "$5 100 times" is five dollars.
_SPACED = r"(?<![$£])[1-9][0-9]{0,2}(?: [0-9]{3}){1,3}(?!,[0-9]{3})"
_FIGURE = re.compile(
    rf"(?=[0-9])(?<![0-9])(?<![0-9][.,/])(?:{_GROUPED}|{_SPACED}|[0-9]{{1,13}})(?:[.,][0-9]{{1,4}})?(?![.,]?[0-9])"
)
_NO_CENTS = re.compile(r"[.,:][-–]{1,2}|/-")
_CENTS = re.compile(r"[.,][0-9]{2}$")
_NOT_DIGIT = re.compile(r"[^0-9]")
_SPACE = r"[ \t\u00a0\u202f\u2009]{0,12}"
_CREDIT = re.compile(r" ?\(?(?:CR|Cr|in credit)\b")
_MINUS = ("-", "−", "–")
_REACH = 20  # how far from its figure a sign can start


class Money(Struct, frozen=True):
    amount: Decimal
    currency: str  # ISO 4217; empty for a bare figure
    at: int  # offsets in the text, the sign included
    end: int


class _Currencies:
    """The data file, and the patterns made from it."""

    def __init__(self) -> None:
        data = read_toml("billing/currencies.toml")
        codes = data["codes"].split()
        self.doubtful = frozenset(data["doubtful"].split())
        self.three_decimals = frozenset(data["three_decimals"].split())
        self.scales: dict[str, int] = data["scales"]
        self.by_sign: dict[str, str] = {sign.lower(): code for sign, code in (data["signs"] | data["names"]).items()}
        self.shared: dict[str, dict[str, str]] = {s: row["countries"] for row in data["shared"] for s in row["signs"]}
        code, sign = _any_of(codes), f"(?i:{_any_of(data['signs'])})"
        name, scale = f"(?i:{_any_of(data['names'])})", f"(?i:{_any_of(self.scales)})"
        self.before = re.compile(rf"(?<![A-Za-z])(?:({code}) ?[$€£¥]?|({sign})){_SPACE}[-−]?\Z")
        self.after = re.compile(rf"{_SPACE}(?:({code})|({sign}|{name}))(?![A-Za-z])")
        self.scale = re.compile(rf" ?({scale})\b")
        self.named = re.compile(rf"\b(?:{code}|Euro|Rs)\b|[€£₹$¥]")
        self.code = re.compile(rf"\b(?:{code})\b")


_currencies = cache(_Currencies)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))


def find_money(text: str, domain: str = "") -> list[Money]:
    """The sums that name a currency, in text order. `domain` is the sender's: it tells whose `$` or `kr` is meant."""
    return [money for money in find_figures(text, domain) if money.currency]


def find_figures(text: str, domain: str = "") -> list[Money]:
    """As `find_money`, and also the bare figures with two decimals that tables are full of."""
    reader = _Reader(text, domain)
    return [money for figure in _FIGURE.finditer(text) if (money := reader.read(figure))]


def named_currency(text: str, domain: str = "") -> str | None:
    """The currency that a text names most often, beside a figure or not."""
    table, reader = _currencies(), _Reader(text, domain)
    named = [reader.resolve(sign) for sign in table.named.findall(text) if sign not in table.doubtful]
    return max(dict.fromkeys(named), key=named.count, default=None)


class _Reader:
    """Reads the figures of one text from left to right, so that no sign serves two of them."""

    def __init__(self, text: str, domain: str) -> None:
        self.text = text
        self.country = domain.rpartition(".")[2].lower()
        self.table = _currencies()
        self.taken = 0
        self.resolved: dict[str, str] = {}

    def read(self, figure: re.Match[str]) -> Money | None:
        text, table = self.text, self.table
        at, end = figure.span()
        before = table.before.search(text, max(self.taken, at - _REACH), at)
        scale = table.scale.match(text, end)
        if tail := scale or _NO_CENTS.match(text, end):
            end = tail.end()
        after = self._sign_after(end, before)
        signs = [sign for match in (after, before) if match for sign in match.groups() if sign]
        signs = [sign for sign in signs if sign not in table.doubtful or len(figure[0]) > 3]
        if not signs and (scale or not _is_bare_sum(text, figure)):
            return None
        currency = self.resolve(min(signs, key=lambda sign: sign.lower() in table.shared)) if signs else ""
        amount = _value(figure[0], currency in table.three_decimals) * (table.scales[scale[1].lower()] if scale else 1)
        start = before.start() if before else at
        self.taken = after.end() if after else end
        return Money(
            -amount if _is_negative(text, start, at) or _is_credit(text, start, self.taken) else amount,
            currency,
            start,
            self.taken,
        )

    def resolve(self, sign: str) -> str:
        if sign not in self.resolved:
            self.resolved[sign] = self._choose(self.table.by_sign.get(sign.lower(), sign), sign.lower())
        return self.resolved[sign]

    def _choose(self, usual: str, sign: str) -> str:
        countries = self.table.shared.get(sign)
        if not countries:
            return usual
        written = set(self.table.code.findall(self.text)).intersection(countries.values())
        return written.pop() if len(written) == 1 else countries.get(self.country, usual)

    def _sign_after(self, end: int, before: re.Match[str] | None) -> re.Match[str] | None:
        after = self.table.after.match(self.text, end)
        if not after:
            return None
        if before and not (after[1] and (before[2] or "").lower() in self.table.shared):
            return None  # only a code can add to a sign in front, as in "$40 CAD"
        # In "2 $50" the sign is the next figure's; in "2 € 50 €" each has its own.
        spaced = self.text.startswith((" ", "\u00a0"), after.end())
        following = _FIGURE.match(self.text, after.end() + spaced)
        if following and not (spaced and self.table.after.match(self.text, following.end())):
            return after if _CENTS.search(self.text, max(0, end - 3), end) and spaced else None
        return after


def _is_bare_sum(text: str, figure: re.Match[str]) -> bool:
    at, end = figure.span()
    stands_alone = not text[at - 1 : at].isalpha() and not text[end : end + 1].isalpha()
    return bool(_CENTS.search(figure[0])) and stands_alone and "%" not in text[end : end + 2]


def _is_negative(text: str, start: int, figure_at: int) -> bool:
    """A minus touches the sum or its figure; the dash of "$10-$20" or "Total-$20" is none."""
    if start < figure_at and text[figure_at - 1] in _MINUS:
        return True
    return text[start - 1 : start] in _MINUS and (start == 1 or text[start - 2] in " \t\n\u00a0(:")


def _is_credit(text: str, start: int, end: int) -> bool:
    """As statements write it: `CR` behind the sum, or brackets around one that stands alone after its label."""
    is_bracketed = text.endswith(("\t(", ": (", "  ("), 0, start) and text[end : end + 2] in (")", ")\n")
    return is_bracketed or _CREDIT.match(text, end) is not None


def _value(figure: str, three_decimals: bool) -> Decimal:
    *groups, last = _NOT_DIGIT.split(figure)
    if not groups:
        return Decimal(last)
    mark = figure[-len(last) - 1]
    could_group = len(last) == 3 and len(groups[0]) <= 3 and groups[0] != "0" and mark == figure[len(groups[0])]
    if mark not in ".," or (could_group and not (three_decimals and mark == ".")):
        return Decimal("".join(groups) + last)
    return Decimal(f"{''.join(groups)}.{last}")
