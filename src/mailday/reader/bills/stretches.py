"""Cuts a text that names several invoices into the stretch that belongs to each."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from mailday.reader.bills.amounts import OWED, TOTALS
from mailday.reader.bills.numbers import Mark, is_code, marks_on
from mailday.reader.bills.sheet import Sheet
from mailday.reader.bills.vocabulary import listing_cues, vocabulary

_BREAK = re.compile(r"\n|(?:(?<=[^\W\d_]{4}[.!?])|(?<=[\d¤)][.!?])) +(?=[A-ZÀ-Þ])")
_CODE = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9_/.-]{0,38}[A-Za-z0-9])?")
_CELL_BREAK = re.compile(r"[\t|]|  ")
_CELL_START = re.compile(rf"(?:^|[\t|]| {{2}})[ *•#-]{{0,4}}({_CODE.pattern})( [^\W\d_]+)?")
_NEXT = re.compile(rf"(?:, ?| )(?:([^\W\d_]{{1,3}}|&) )?#?({_CODE.pattern})(?=( [^\W\d_]+)?)")
_LONGEST_LINK = 30  # characters between two numbers that are named together
_LEAD = 40


class InvoiceStretch(Struct, frozen=True):
    numbers: tuple[str, ...]  # several, if they are named together
    span: slice
    heading: str  # the line that introduces its list, or heads its table
    is_row: bool = False


def entries_on(sheet: Sheet) -> list[InvoiceStretch]:
    """Empty unless two numbers or more are named."""
    edges = [0, *(match.end() for match in _BREAK.finditer(sheet.masked)), len(sheet.masked) + 1]
    units = [slice(start, stop - 1) for start, stop in pairwise(edges)]
    headings, rows = _tables(sheet, units)
    named = [mark for mark in marks_on(sheet) if not _is_aside(sheet, mark)]
    marks: dict[int, list[Mark]] = {place: [mark] for place, mark in rows.items()}
    for place, group in groupby(named, key=lambda mark: bisect_right(edges, mark.at) - 1):
        marks.setdefault(place, _continued(sheet, list(group), units[place]))
    if len({mark.number for group in marks.values() for mark in group}) < 2:
        return []
    entries: list[InvoiceStretch] = []
    places, longest = sorted(marks), 0
    for place, following in zip(places, [*places[1:], len(units)], strict=True):
        last = place
        # What follows the last entry is the rest of the mail, so it is no longer than the others.
        reach = place + longest + 1 if place == places[-1] else following
        is_row = bool(_columns(headings[place])[1:] and _columns(sheet.masked[units[place]])[1:])
        while (
            not is_row and place not in rows and last + 1 < min(reach, len(units)) and _goes_on(sheet, units[last + 1])
        ):
            last += 1
        longest = max(longest, last - place)
        for numbers, span in _cut(sheet, marks[place], units[place], units[last].stop):
            entries.append(InvoiceStretch(numbers, span, headings[place], is_row))
    return [*entries[:-1], _without_total(sheet, entries)]


def _columns(line: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BREAK.split(line) if cell.strip()]


def _goes_on(sheet: Sheet, unit: slice) -> bool:
    text = sheet.masked[unit].strip()
    return bool(text) and not (text.endswith(":") and listing_cues(text) & {"several", "paid", "open"})


def _is_aside(sheet: Sheet, mark: Mark) -> bool:
    """As the old invoice is in "this replaces invoice 7"."""
    lead = sheet.masked[max(0, mark.at - _LEAD) : mark.at].rpartition("\n")[2]
    return "aside" in listing_cues(" ".join(lead.split()[-3:]))


def _tables(sheet: Sheet, units: list[slice]) -> tuple[list[str], dict[int, Mark]]:
    """The heading of each unit, and the numbers that only their heading shows to be invoices'."""
    headings: list[str] = []
    rows: dict[int, Mark] = {}
    heading, lists_invoices, column = "", False, 0
    for place, unit in enumerate(units):
        line = sheet.masked[unit]
        if not sheet.figures_in(unit):
            cells = [] if any(map(str.isdigit, line)) else _columns(line)
            if cells[1:]:
                named = [n for n, cell in enumerate(cells) if _heads_numbers(cell)]
                heading, lists_invoices, column = line, bool(named), min(named, default=0)
            elif line.rstrip().endswith(":"):
                heading, lists_invoices, column = line, "several" in listing_cues(line), 0
        elif lists_invoices or (line.lstrip(" *•-").startswith("#") and "demand" in listing_cues(heading)):
            mark = _row_number(line, unit.start, column)
            rows |= {place: mark} if mark else {}
        headings.append(heading)
    return headings, rows


def _heads_numbers(cell: str) -> bool:
    """ "Invoice no." does; "Invoice date" and "Invoice item" do not."""
    hits = vocabulary().listing.find(cell)
    return any(hit.group == "column" and hit.at == 0 and not cell[hit.end :].strip(" .:#°º") for hit in hits)


def _row_number(line: str, start: int, column: int) -> Mark | None:
    cell = "".join(_columns(line)[column : column + 1])
    match = _CELL_START.match(cell)
    if not match or not is_code(match[1], match[2] or ""):
        return None
    at = start + line.index(match[1])
    return Mark(match[1], at, at + len(match[1]))


def _continued(sheet: Sheet, marks: list[Mark], unit: slice) -> list[Mark]:
    """In "invoices 7 and 8", one label serves numbers of like form."""
    first, taken = marks[0], {mark.number for mark in marks}
    if "several" not in listing_cues(sheet.masked[unit.start : first.end]):
        return marks
    for match in _NEXT.finditer(sheet.masked, first.end, unit.stop):
        is_linked = match[0].startswith(",") if not match[1] else match[1] == "&" or "and" in listing_cues(match[1])
        is_alike = abs(len(match[2]) - len(first.number)) <= 1 and match[2].isdigit() == first.number.isdigit()
        if is_linked and is_alike and match[2] not in taken and is_code(match[2], match[3] or ""):
            marks.append(Mark(match[2], match.start(2), match.end(2)))
    return sorted(marks, key=lambda mark: mark.at)


def _cut(sheet: Sheet, marks: list[Mark], unit: slice, stop: int) -> Iterator[tuple[tuple[str, ...], slice]]:
    groups = [[marks[0]]]
    for before, mark in pairwise(marks):
        between = slice(before.end, mark.at)
        is_link = mark.at - before.end <= _LONGEST_LINK and len(sheet.masked[between].split()) <= 2
        if mark.number == before.number or (is_link and not sheet.figures_in(between)):
            groups[-1].append(mark)
        else:
            groups.append([mark])
    leading = [sheet.figures_in(slice(a[-1].end, b[0].at)) for a, b in pairwise(groups)]
    # "$5 for invoice 7 and $6 for invoice 8"
    sum_leads = sheet.figures_in(slice(unit.start, marks[0].at)) and all(leading)
    if sum_leads and not _has_own_sum(sheet, slice(marks[-1].end, unit.stop)):
        starts = [sheet.figures_in(slice(unit.start, marks[0].at))[-1].at if leading else unit.start]
        starts += [sums[-1].at for sums in leading]
    else:
        starts = [marks[0].at if sum_leads else unit.start, *(group[0].at for group in groups[1:])]
    for group, start, end in zip(groups, starts, [*starts[1:], stop], strict=True):
        yield tuple(dict.fromkeys(mark.number for mark in group)), slice(start, end)


def _has_own_sum(sheet: Sheet, span: slice) -> bool:
    sums = sheet.figures_in(span)
    return bool(sums) and not _totals(sheet, slice(span.start, sums[0].end))


def _totals(sheet: Sheet, span: slice) -> list[int]:
    return [span.start + hit.at for hit in vocabulary().labels.find(sheet.masked[span]) if hit.group in OWED + TOTALS]


def _without_total(sheet: Sheet, entries: list[InvoiceStretch]) -> InvoiceStretch:
    """The last entry, less the total of them all."""
    last = entries[-1]
    usual = max((len(sheet.figures_in(entry.span)) for entry in entries[:-1]), default=0)
    sums = sheet.figures_in(last.span)
    if not 0 < usual < len(sums) or last.is_row:
        return last
    totals = _totals(sheet, slice(sums[usual - 1].end, last.span.stop))
    return InvoiceStretch(last.numbers, slice(last.span.start, min(totals, default=last.span.stop)), last.heading)
