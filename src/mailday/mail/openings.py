"""The lines with which a mail program opens an earlier message: a banner, a block of fields, or "Kim wrote:"."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct

from mailday.core.records import Contact
from mailday.mail.cleaning import one_line
from mailday.mail.contacts import ADDRESS, contact_in
from mailday.mail.wordlists import any_of, fold, words

_ROLES = ("other fields", "from", "date", "to", "subject")
_LABELS = {label: role for role in _ROLES for label in words("quoting", role)}
_FIELD = re.compile(r"[\s*]*+([^:：]{1,30}+)[:：]\**+(.*)")
# Yahoo runs its fields together on the banner's line.
_RUN_IN_LABEL = re.compile(
    any_of(form for label in _LABELS for form in (label.capitalize(), label.upper() if label == "cc" else "Cc")) + " ?:"
)

_FORWARDED = frozenset(words("quoting", "forwarded"))
_ORIGINAL = frozenset(words("quoting", "original"))
_FORWARDED_BY = words("quoting", "forwarded by")
_BANNER = re.compile(r"[\s#]*+[-_=*—]{2,}+\s*+(?P<title>[^\W\d_](?:[^-_=*/]|-(?!-)){3,80}+)[-_=*\s]*+(?P<rest>.*)")
_RULE = re.compile(r"\s*+[-_=*]{8,}+\s*+")

_WROTE = re.compile(
    rf"(?<!\w){any_of(words('quoting', 'wrote'))}(?:\(a\)|\(а\))?(?!\w)|{any_of(words('quoting', 'wrote, unspaced'))}"
)
_OPENERS = frozenset(words("quoting", "attribution opener"))
_CLOCK = r"(?<![\d.])\d\d?[:.]\d\d(?::\d\d)?(?!\d)"
_DAY = r"\b\d{1,4}[/.-]\d\d?[/.-]\d{2,4}\b"
_HAS_CLOCK = re.compile(_CLOCK)
_HAS_DAY = re.compile(rf"{_DAY}|(?<!\d)(?:19|20)\d\d(?!\d)")
_NOTES_STAMP = re.compile(rf"(?:\bon\s++)?({_DAY},?\s++{_CLOCK}.{{0,12}})$")
_RIGHT_COLUMN = re.compile(r" {8,}+\S.{0,40}? {2,}(?=To: )")
_FILLER = any_of(words("quoting", "attribution filler"))
_AFTER_TIME = re.compile(rf".*(?:{_CLOCK}|{_DAY}|\b\d{{4}}\b)(?:[\s,]*+(?:[-+]\d{{4}}|{_FILLER}(?!\w)))*+", re.I)
_CANDIDATE = (
    r"[ \t#]*+[-_=*—]{2,}+[ \t]*+\w"  # a banner
    r"|[^:：\n]{1,40}+[:：](?!//)"  # a field
    r"| {8}.{1,80}?  To: "  # a second column of fields
    r"|.*+(?:(?<=[:：])|(?<=wrote)|(?<=wrote\.\.\.))"  # an attribution
)
_ANY_CANDIDATE = re.compile(rf"\n[> ]*+(?:{_CANDIDATE})")
_UNQUOTED_CANDIDATE = re.compile(rf"\n(?!>)(?:{_CANDIDATE})")
_SENTENCE_WORD = re.compile(r"\b(?:what|please|see|this|here|as)\b", re.IGNORECASE)
_LONGEST_NAME = 5  # words, with the verb
_MOST_CANDIDATES = 1_000
_LONGEST_LINE = 400
_MOST_WRAPPED_LINES = 60


Banner = Literal["original", "forwarded", "forwarded by"]


class Opening(Struct):
    """Lines `start` to `end` (exclusive), and what they tell of the message below them."""

    start: int
    end: int
    fields: dict[str, str]  # by role: "from", "date", "to", "subject"; or the whole "attribution"
    banner: Banner | None = None
    certain: bool = True  # else only `>` marks below can confirm it

    def sender(self) -> Contact:
        attribution = self.fields.get("attribution")
        return contact_in(one_line(_writer(attribution) if attribution else self.fields.get("from", "")))

    def time(self) -> str:
        return self.fields.get("attribution") or self.fields.get("date", "")


def openings(lines: list[str], within_quotes: bool) -> Iterator[Opening]:
    """The openings in a text, from the top."""
    end = 0
    for index in _candidates("\n" + "\n".join(lines) + "\n", within_quotes):
        if index >= end and (
            found := _banner(lines, index)
            or _two_columns(lines, index)
            or _field_block(lines, index)
            or _attribution(lines, index)
        ):
            yield found
            end = found.end


def _candidates(text: str, within_quotes: bool) -> Iterator[int]:
    """The numbers of the few lines that are worth a closer look."""
    index = position = 0
    for found in islice((_ANY_CANDIDATE if within_quotes else _UNQUOTED_CANDIDATE).finditer(text), _MOST_CANDIDATES):
        index += text.count("\n", position, found.start())
        position = found.start()
        yield index


def unquoted(line: str) -> str:
    return line.lstrip("> \t")


def next_filled(lines: list[str], index: int) -> int | None:
    """The first line from `index` on that has more than white space and quote marks."""
    for at, line in enumerate(lines[index : index + 12], index):
        if unquoted(line):
            return at
    return None


def _banner(lines: list[str], index: int) -> Opening | None:
    line = unquoted(lines[index])
    ruled = _BANNER.match(line)
    if not ruled and (len(line) > 60 or line[-1:] != ":"):
        return None
    title = fold(ruled["title"] if ruled else line).strip(" :")
    end = index + 1
    kind: Banner
    if title in _FORWARDED or (ruled and title.startswith("forwarded message")):
        kind = "forwarded"
    elif ruled and (title in _ORIGINAL or title.startswith("original message")):
        kind = "original"
    elif ruled and title.startswith(_FORWARDED_BY):
        kind = "forwarded by"
        end += not line.endswith("--") and end < len(lines) and lines[end].endswith("--")
    else:
        return None
    if ruled and len(labels := _RUN_IN_LABEL.findall(ruled["rest"][:2000])) > 1:
        values = _RUN_IN_LABEL.split(ruled["rest"][:2000])[1:]
        pairs = [
            (_LABELS.get(fold(label).strip(" :"), ""), value.strip())
            for label, value in zip(labels, values, strict=True)
        ]
        return Opening(index, end, dict(reversed(pairs)), kind)
    fields, end = _fields_below(lines, end)
    if not fields and ruled and " from " in title:  # mutt: the banner names the sender
        fields = {"from": line.partition(" from ")[2].rstrip("- ")}
    return Opening(index, end, fields, kind)


def _fields_below(lines: list[str], start: int) -> tuple[dict[str, str], int]:
    """The fields under a banner. Lotus Notes puts the sender and the time on bare lines before them."""
    at = next_filled(lines, start)
    for bare_lines in range(6):
        if at is None:
            break
        if _field(lines[at]):
            fields, end = _read_fields(lines, at)
            if not bare_lines or {"to", "subject"} <= fields.keys():
                return _with_notes_sender(fields, lines, at, start)[0], end
        at = next_filled(lines, at + 1)
    return {}, start


def _two_columns(lines: list[str], index: int) -> Opening | None:
    """Lotus Notes can set the sender and the time in a column to the left of the fields."""
    if not (found := _RIGHT_COLUMN.match(lines[index])):
        return None
    column, start = found.end(), index
    while start > max(0, index - 3) and lines[start - 1].startswith(" ") and len(lines[start - 1]) < column:
        start -= 1
    fields, length = _read_fields([line[column:] for line in lines[index : index + _MOST_WRAPPED_LINES]], 0)
    end = index + length
    for at, line in enumerate(lines[end : end + 5], end):  # a wrapped subject, or the time under a blank line
        if line and not line.startswith(" " * 8):
            break
        end = at + 1
    left = [line[:column].strip() for line in lines[start:end]]
    stamp = next((at for at, text in enumerate(left) if _HAS_DAY.match(text)), len(left))
    fields |= {"from": "".join(left[:stamp]), "date": " ".join(left[stamp:]).strip()}
    return Opening(start, end, fields) if "subject" in fields else None


def _field_block(lines: list[str], index: int) -> Opening | None:
    if not _field(lines[index]):
        return None
    fields, end = _read_fields(lines, index)
    fields, start = _with_notes_sender(fields, lines, index, 0)
    # An invoice or an itinerary has From, To and Date too, but no Subject; a memo has no clock time or address.
    is_stamped = _HAS_CLOCK.search(fields.get("date", "")) or "@" in fields.get("from", "")
    if "subject" in fields and len(fields) >= 3:
        certain = bool(is_stamped) or ("from" not in fields and "other fields" in fields)
    elif {"from", "date"} <= fields.keys() and "@" in fields["from"] and _HAS_CLOCK.search(fields["date"]):
        certain = False
    else:
        return None
    above = _filled_above(lines, start, 0)
    if above and _RULE.fullmatch(lines[above[0]]):
        start = above[0]
    return Opening(start, end, fields, certain=certain)


def _field(line: str) -> tuple[str, str] | None:
    found = _FIELD.match(unquoted(line))
    role = found and _LABELS.get(fold(found[1]).strip(" \t*"))
    return (role, found[2].strip()) if found and role else None


def _read_fields(lines: list[str], start: int) -> tuple[dict[str, str], int]:
    """Fields by role, and the line after the last. Values may wrap, and blank lines may stand between fields."""
    fields: dict[str, str] = {}
    end, role = start, ""
    wrapped: list[str] = []
    for at in range(start, min(start + 4 * _MOST_WRAPPED_LINES, len(lines))):
        line = unquoted(lines[at])
        if field := _field(line):
            is_new = field[0] not in fields
            if not is_new and field[0] in ("from", "subject"):
                break
            if wrapped:
                fields[role] = " ".join([fields[role], *wrapped])
            role, end, wrapped = field[0], at + 1, []
            fields.setdefault(role, field[1])
        elif line:
            most = _MOST_WRAPPED_LINES if role in ("to", "other fields") else 2
            if at > end + len(wrapped) or len(wrapped) >= most:
                break
            wrapped.append(line)
        elif at - end - len(wrapped) > 3 or {"subject", "to"} <= fields.keys():
            break
    return fields, end


def _filled_above(lines: list[str], index: int, floor: int) -> list[int]:
    return [at for at in range(index - 1, max(index - 10, floor - 1), -1) if unquoted(lines[at])]


def _with_notes_sender(fields: dict[str, str], lines: list[str], index: int, floor: int) -> tuple[dict[str, str], int]:
    """Add the sender and time as Lotus Notes writes them, in or above the fields; and say where they start."""
    if "from" in fields:
        stamp = None if "date" in fields else _NOTES_STAMP.search(fields["from"][:_LONGEST_LINE])
        return fields | {"from": fields["from"][: stamp.start()], "date": stamp[1]} if stamp else fields, index
    above = _filled_above(lines, index, floor)
    for rank, at in enumerate(above[:3]):
        line = unquoted(lines[at])[:_LONGEST_LINE]
        stamp = _NOTES_STAMP.search(line)
        if not stamp and at and (stamp := _NOTES_STAMP.search(line := f"{unquoted(lines[at - 1])[:200]} {line}")):
            at -= 1
        if not stamp:
            continue
        sender = line[: stamp.start()].strip()
        for higher in above[rank + 1 : rank + 3]:
            if (not sender or sender.startswith("Sent by")) and higher < at and len(lines[higher]) < 100:
                sender, at = unquoted(lines[higher]), higher
        return fields | {"from": sender.removeprefix("From:"), "date": stamp[1]}, at
    return fields, index


def _attribution(lines: list[str], index: int) -> Opening | None:
    line = lines[index].strip()
    if len(line) > _LONGEST_LINE or not line.endswith((":", "：", "wrote", "wrote...")):
        return None
    start, line = _unwrapped(lines, index, line)
    verb = _WROTE.search(line.lower())
    address = "@" in line and ADDRESS.search(line)
    if not verb and not address:
        return None
    day, clock = _HAS_DAY.search(line), _HAS_CLOCK.search(line)
    # "Please look at what Kim wrote:" is the author's own sentence.
    is_bare = len(line.split()) <= _LONGEST_NAME + bool(address) and not _SENTENCE_WORD.search(line)
    opens = _opens_attribution(line)
    if verb:
        ends_with_verb = len(line) - verb.end() < 4
        is_dated = (day or clock) and (address or (opens and (clock or ends_with_verb)))
        certain = bool(is_dated or (address and ends_with_verb and is_bare))
    else:
        certain = bool(day and clock and line[0].isdigit() and line.endswith(">:"))  # Gmail's wordless form
    if certain or opens or is_bare or day or clock or line.startswith("Quoting "):
        return Opening(start, index + 1, {"attribution": line}, certain=certain)
    return None


def _unwrapped(lines: list[str], index: int, line: str) -> tuple[int, str]:
    """A long attribution wraps, and then its first line is the one that opens like one."""
    for earlier in (index - 1, index - 2):
        if earlier < 0 or not lines[earlier] or lines[earlier].startswith(">") or _opens_attribution(line):
            break
        if _opens_attribution(lines[earlier]) and not lines[earlier].endswith((".", "?", "!")):
            return earlier, " ".join(part.strip() for part in lines[earlier : index + 1])[:_LONGEST_LINE]
    return index, line


def _opens_attribution(line: str) -> bool:
    return line.lstrip().partition(" ")[0].lower() in _OPENERS and any(map(str.isdigit, line[:40]))


def _writer(attribution: str) -> str:
    """The name and address in an attribution: what stands between the time and the end of the address."""
    address = ADDRESS.search(attribution)
    before = attribution[: address.start()] if address else attribution
    time = _AFTER_TIME.match(before)
    name = before[time.end() :] if time else before
    if verb := _WROTE.search(name.lower()):
        name = max(name[: verb.start()], name[verb.end() :], key=lambda side: len(side.strip(" ,:")))
    return name.strip(" ,:") + (f" <{address[0]}>" if address else "")
