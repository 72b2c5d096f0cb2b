"""Reads invoice numbers and bank details."""

import re

from msgspec import Struct

from mailday.reader.bills.phrases import fold
from mailday.reader.bills.sheet import Field, Sheet
from mailday.reader.bills.vocabulary import vocabulary

_CODE = r"[A-Za-z0-9](?:[A-Za-z0-9_/.-]{0,38}[A-Za-z0-9])?"
_NUMBER = re.compile(rf"[\s:#°º.(\[–-]{{0,300}}(?:(?:is|ist|est|es) )?({_CODE})(?![\w%]|:\d)(?:\.? (\w+))?")
_HASHED = re.compile(rf"# ?({_CODE})")
_PREFIXED = re.compile(r"\bINV[-_/]?[0-9][A-Za-z0-9_/-]{0,30}(?<![-_/])")
_DATE = re.compile(r"\d{1,2}([./-])\d{1,2}\1(?:19|20)\d\d|(?:19|20)\d\d-\d\d-\d\d|\d{1,2}(?:st|nd|rd|th)")
_CELL_BREAK = re.compile(r"\t|  ")
_FILE_TYPE = re.compile(r"\.(?:pdf|xml)\Z", re.IGNORECASE)

_IBAN = re.compile(r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]){11,30}")
_DIGITS = re.compile(r"[\s:#.]*(?:is )?([0-9][0-9 -]{4,20}[0-9])(?![\w-])")
_SHORTEST_IBAN = 15


class Mark(Struct, frozen=True):
    """An invoice number, and the span of the text that it takes with its label."""

    number: str
    at: int
    end: int


def marks_on(sheet: Sheet) -> list[Mark]:
    """Each place where an invoice is named, in text order."""
    marks = {match.end(): Mark(match[0], *match.span()) for match in _PREFIXED.finditer(sheet.masked)}
    for field in sheet.labelled("number", "invoice"):
        if number := _number(sheet, field):
            end = sheet.masked.index(number, field.label.stop) + len(number)
            rest_of_cell, is_below, _ = sheet.masked[field.label.stop : end].partition("\n")
            if is_below and any(map(str.isalpha, _CELL_BREAK.split(rest_of_cell)[0])):
                continue  # the heading of something else, such as "Invoice item"
            marks[end] = Mark(_FILE_TYPE.sub("", number), field.label.start, end)
    return sorted(marks.values(), key=lambda mark: mark.at)


def is_code(word: str, following: str) -> bool:
    """Whether a word with no label of its own can be an invoice number."""
    is_day = fold(following.strip()) in vocabulary().months or _DATE.fullmatch(word)
    return len(word) > 2 and any(map(str.isdigit, word)) and not is_day


def numbers_on(sheet: Sheet) -> list[str]:
    """The invoice numbers, the surest first."""
    labelled = [_number(sheet, field) for field in sheet.labelled("number", "invoice")]
    # "my invoice for May (#0147)": other words may stand between, but not another thing's name, as in "order #7".
    hashed = [
        match[1]
        for field in sheet.labelled("invoice", "loose_invoice")
        if (match := _HASHED.search(sheet.masked, field.beside.start, field.beside.stop))
    ]
    found = [*labelled, *_PREFIXED.findall(sheet.masked), *hashed]
    return list(dict.fromkeys(_FILE_TYPE.sub("", one) for one in found if one and any(map(str.isdigit, one))))


def reference_on(sheet: Sheet) -> str | None:
    """What a document with no invoice number is known by."""
    return next(filter(None, (_number(sheet, field) for field in sheet.labelled("reference"))), None)


def _number(sheet: Sheet, field: Field) -> str | None:
    if sheet.masked[field.label].upper() == "INV" and _PREFIXED.match(sheet.masked, field.label.start):
        return None  # the label is part of the number
    # The number may begin with what looks like the next label, so the end of `beside` is no bound.
    line = sheet.masked[field.label.stop : field.label.stop + 300].partition("\n")[0]
    below = sheet.masked[field.below]
    sure = field.group != "invoice"
    for text in (line, below if sure or "\t" in line or below.startswith("#") else ""):
        match = _NUMBER.match(text)
        if not match or not any(map(str.isdigit, match[1])):
            continue
        following = fold(match[2] or "")
        counts_time = len(match[1]) <= 2 and (following in vocabulary().months or following in vocabulary().periods)
        # The title "Invoice" often shares its line with "12 High Street".
        is_other_cell = bool(following) and _CELL_BREAK.search(text, 0, match.start(1)) is not None
        if sure or not (counts_time or is_other_cell or _DATE.fullmatch(match[1])):
            return match[1]
    return None


def accounts_on(sheet: Sheet) -> tuple[str, ...]:
    """IBANs, and account numbers as `bank code/account`. An account with no bank code is the customer's own."""
    ibans = [iban for match in _IBAN.finditer(sheet.text) if (iban := _valid_iban(match[0]))]
    banks, accounts = _digits(sheet, "bank"), _digits(sheet, "account")
    if banks and accounts:
        bank_at, bank = banks[0]
        _, account = min(accounts, key=lambda one: abs(one[0] - bank_at))
        ibans.append(f"{bank}/{account}")
    return tuple(dict.fromkeys(ibans))


def _digits(sheet: Sheet, group: str) -> list[tuple[int, str]]:
    return [
        (field.label.start, match[1].replace(" ", "").replace("-", ""))
        for field in sheet.labelled(group)
        if (match := _DIGITS.match(sheet.text[field.beside]) or _DIGITS.match(sheet.text[field.below]))
    ]


def _valid_iban(written: str) -> str | None:
    """The IBAN that the text starts with: a word in capitals, such as BIC, may have been taken along."""
    groups = written.split()
    for count in range(len(groups), 0, -1):
        iban = "".join(groups[:count])
        digits = "".join(str(int(char, 36)) for char in iban[4:] + iban[:4])
        if len(iban) >= _SHORTEST_IBAN and int(digits) % 97 == 1:
            return iban
    return None
