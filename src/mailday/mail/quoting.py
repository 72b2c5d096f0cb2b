"""Parts a text into the author's own words and the earlier messages that it quotes or forwards."""

import re
from datetime import datetime
from textwrap import dedent

from msgspec import Struct

from mailday.mail import limits, subjects
from mailday.mail.charsets import one_line
from mailday.mail.contacts import contact_in
from mailday.mail.message import Forward
from mailday.mail.openings import Opening, next_filled, opening_at, unquoted
from mailday.mail.signatures import split_signature
from mailday.mail.timestamps import written_time

_INITIALS_QUOTE = re.compile(r"[ \t]{0,8}[A-Za-z]{0,12}>(?: |$|>)")  # Emacs: "  Kim> text"
_COMPARISON = re.compile(r">=? ?[$€£]?\d")
_ONE_QUOTE_MARK = re.compile(r"^[ \t]?> ?", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n{3,}")
_FORWARD_END = re.compile(r"^-+ ?End (?:of )?forwarded message ?-+$", re.IGNORECASE | re.MULTILINE)
_MOST_TRIES = 2_000  # lines tested for being an opening


class Layers(Struct, frozen=True):
    own: str
    history: str = ""
    forward: Forward | None = None


def split_layers(text: str, subject: str, date: datetime | None, is_reply: bool, depth: int = 0) -> Layers:
    """`is_reply` is what the headers say; without it, fields at the very top are a memo's and not a quotation."""
    lines = [line.rstrip() for line in text.split("\n")]
    forwarding = subjects.is_forward(subject) and not _is_finnish_reply(subject, text)
    replying = not forwarding and (subjects.reply_depth(subject) > 0 or subjects.is_forward(subject))
    own: list[str] = []
    history: list[str] = []
    position = 0
    for opening in _openings(lines, within_quotes=not replying):
        if opening.start < position:
            continue
        is_first = position == 0
        if is_first and depth < limits.FORWARD_DEPTH and _is_forward(opening, subject, forwarding, replying):
            return _forward(lines, opening, subject, date, depth)
        below = next_filled(lines, opening.end)
        marked = _is_quoted(lines, opening.start) or (below is not None and _is_quoted(lines, below))
        if not marked and not _opens_history(opening, lines, is_reply or replying):
            continue
        _sort(lines, position, opening.start, own, history)
        position = opening.end if marked else len(lines)
        history += lines[opening.start : position]
        if not marked:
            break
    _sort(lines, position, len(lines), own, history)
    return Layers(_joined(own), _joined(history)[: limits.HISTORY_CHARS])


def _openings(lines: list[str], within_quotes: bool) -> list[Opening]:
    found: list[Opening] = []
    candidates = [
        index
        for index, line in enumerate(lines)
        if (":" in line or "--" in line or "：" in line or line.endswith(("wrote", "wrote...", "__", "==")))
        and (within_quotes or line[0] != ">")
    ]
    for index in candidates[:_MOST_TRIES]:
        if (not found or index >= found[-1].end) and (opening := opening_at(lines, index)):
            found.append(opening)
    return found


def _is_finnish_reply(subject: str, text: str) -> bool:
    """`VS:` marks a forward in Danish and Norwegian, but a reply in Finnish."""
    return subject[:3].upper() == "VS:" and ("Lähettäjä:" in text or " kirjoitti" in text)


def _is_forward(opening: Opening, subject: str, forwarding: bool, replying: bool) -> bool:
    if forwarding:
        return opening.certain or "subject" in opening.fields or "@" in opening.fields.get("from", "")
    if opening.banner == "forwarded by":  # Lotus Notes keeps the subject as it was, `Re:` included
        return not (replying and re.search(r"\bfwd?:", subject, re.IGNORECASE))
    return opening.banner == "forwarded" and not replying


def _opens_history(opening: Opening, lines: list[str], is_reply: bool) -> bool:
    """Whether everything below is old text, though it has no `>` marks."""
    if opening.banner:
        return True
    if is_reply:
        return opening.certain or len(opening.fields) > 2
    return opening.certain and any(lines[: opening.start])


def _forward(lines: list[str], opening: Opening, subject: str, date: datetime | None, depth: int) -> Layers:
    note: list[str] = []
    history: list[str] = []
    _sort(lines, 0, opening.start, note, history)
    below = next_filled(lines, opening.end)
    end = len(lines)
    if below is not None and lines[below].startswith(">"):
        # The quote marks show where the original ends: the note may go on under it.
        end = max(index for index in range(below, end) if lines[index].startswith(">")) + 1
        body = _ONE_QUOTE_MARK.sub("", "\n".join(lines[opening.end : end]))
    else:
        body = "\n".join(lines[opening.end :])
    body, *after = _FORWARD_END.split(dedent(body), maxsplit=1)
    fields = opening.fields
    inner_subject = one_line(fields.get("subject", ""))[: limits.SUBJECT_CHARS]
    inner_date = written_time(fields.get("date", ""), date)
    inner = split_layers(body, inner_subject, inner_date or date, True, depth + 1)
    if inner.forward:  # passed on more than once: the notes in between are history
        original, history = inner.forward, [*history, inner.own, inner.history]
    else:
        sender = contact_in(one_line(fields.get("from", "")))
        text = split_signature(inner.own, from_person=True)[0]
        original = Forward(sender, inner_subject or subjects.topic(subject), text, inner_date)
        history.append(inner.history)
    return Layers(_joined([*note, *after, *lines[end:]]), _joined(history)[: limits.HISTORY_CHARS], original)


def _sort(lines: list[str], start: int, end: int, own: list[str], history: list[str]) -> None:
    """Deal lines to the author or to the history, by their quote marks."""
    for index in range(start, end):
        line = lines[index]
        if ">" not in line:
            own.append(line)
        elif _is_quoted(lines, index):
            history.append(line)
            own.append("")
        else:
            own.append(line[1:] if line.startswith(">From ") else line)


def _is_quoted(lines: list[str], index: int) -> bool:
    line = lines[index]
    if line.startswith(">"):
        if not line.startswith(">From ") and not _COMPARISON.match(line):
            return True
        # Alone, this is a line that an mbox escaped or a "more than".
        near = lines[max(index - 1, 0) : index] + lines[index + 1 : index + 2]
        return any(other.startswith(">") or other.endswith("wrote:") for other in near)
    return line.lstrip().startswith(">") or (bool(_INITIALS_QUOTE.match(line)) and bool(unquoted(line)))


def _joined(lines: list[str]) -> str:
    return _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip()
