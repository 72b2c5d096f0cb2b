"""Parts a text into the author's own words and the earlier messages that it quotes or forwards."""

import re
from datetime import datetime
from textwrap import dedent

from msgspec import Struct

from mailday.mail import limits, subjects
from mailday.mail.cleaning import one_line
from mailday.mail.message import Forward
from mailday.mail.openings import Opening, next_filled, openings
from mailday.mail.signatures import split_signature
from mailday.mail.timestamps import written_time

_MARK = r"(?:[ \t]*+>|[ \t]{0,8}+[A-Za-z]{1,12}+>(?![^ >\n]))"  # the second form is Emacs's: "  Kim> text"
_QUOTED_LINE = re.compile(_MARK)
_QUOTED_RUN = re.compile(rf"\n({_MARK}.*+(?:\n{_MARK}.*+)*+)")
# Alone, these are a line that an mbox escaped, and a "more than".
_LOOKS_QUOTED = re.compile(r">(?:From |=? ?[$€£]?\d).*+")
_OTHER_MARK = re.compile(r" {0,4}(?:[|#:%}]|-*\])")
_ONE_MARK = re.compile(r"^[ \t]?> ?", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n\n\n+")
_FORWARD_END = re.compile(r"\n-++ ?End (?:of )?forwarded message ?-++", re.IGNORECASE)
_FORWARD_PREFIX = re.compile(r"\bfwd?:", re.IGNORECASE)


class Layers(Struct, frozen=True):
    own: str
    history: str = ""
    forward: Forward | None = None


def split_layers(text: str, subject: str, date: datetime | None, is_reply: bool, depth: int = 0) -> Layers:
    """`is_reply` is what the headers say; without it, fields at the very top are a memo's and not a quotation."""
    lines = list(map(str.rstrip, text.split("\n")))
    has_prefix = subjects.is_forward(subject)
    forwarding = has_prefix and not _is_finnish_reply(subject, text)
    replying = not forwarding and (has_prefix or subjects.reply_depth(subject) > 0)
    own: list[str] = []
    history: list[str] = []
    position = 0
    for opening in openings(lines, within_quotes=not replying):
        if opening.start < position:
            continue
        if position == 0 and depth < limits.FORWARD_DEPTH and _is_forward(opening, subject, forwarding, replying):
            return _forward(lines, opening, subject, date, depth)
        if position == 0 and opening.certain:
            _standardise_marks(lines, opening.end)
        marked = _is_marked(opening, lines)
        if marked or _opens_history(opening, lines, is_reply or replying):
            _sort(lines[position : opening.start], own, history)
            position = opening.end if marked else len(lines)
            history += lines[opening.start : position]
            if not marked:
                break
    _sort(lines[position:], own, history)
    return Layers(_joined(own), _start_of(history))


def _is_finnish_reply(subject: str, text: str) -> bool:
    """`VS:` marks a forward in Danish and Norwegian, but a reply in Finnish."""
    return subject[:3].upper() == "VS:" and ("Lähettäjä:" in text or " kirjoitti" in text)


def _is_forward(opening: Opening, subject: str, forwarding: bool, replying: bool) -> bool:
    if forwarding:
        return opening.certain or "subject" in opening.fields or bool(opening.sender().email)
    if opening.banner == "forwarded by":  # Lotus Notes keeps the subject as it was, `Re:` included
        return not (replying and _FORWARD_PREFIX.search(subject))
    return opening.banner == "forwarded" and not replying


def _standardise_marks(lines: list[str], start: int) -> None:
    """Some people quote with `|` or `#`. The lines under an opening show which mark it is."""
    first = next_filled(lines, start)
    mark = None if first is None else _OTHER_MARK.match(lines[first])
    if mark:
        lines[start:] = [f">{line[mark.end() :]}" if line.startswith(mark[0]) else line for line in lines[start:]]


def _is_marked(opening: Opening, lines: list[str]) -> bool:
    """Whether quote marks tell the old lines from the new, so that answers may stand between and under them."""
    below = next_filled(lines, opening.end)
    if lines[opening.start].startswith(">") or (below is not None and _QUOTED_LINE.match(lines[below])):
        return True
    # With nothing above it, the answer must be below: a remark such as "[snip]" may come before the first mark.
    is_at_top = opening.start < 3 and not any(lines[: opening.start])
    return is_at_top and "subject" not in opening.fields and any(map(_QUOTED_LINE.match, lines[opening.end :][:6]))


def _opens_history(opening: Opening, lines: list[str], is_reply: bool) -> bool:
    """Whether everything below is old text, though it has no quote marks."""
    if is_reply or opening.banner:
        return opening.certain or len(opening.fields) > 2
    return opening.certain and any(lines[: opening.start])


def _forward(lines: list[str], opening: Opening, subject: str, date: datetime | None, depth: int) -> Layers:
    note: list[str] = []
    history: list[str] = []
    _sort(lines[: opening.start], note, history)
    below = next_filled(lines, opening.end)
    end = len(lines)
    if below is not None and lines[below].startswith(">") and not _LOOKS_QUOTED.match(lines[below]):
        # The quote marks show where the original ends: the note may go on under it.
        end = max(index for index in range(below, end) if lines[index].startswith(">")) + 1
        body = _ONE_MARK.sub("", "\n".join(lines[opening.end : end]))
    else:
        body = "\n".join(lines[opening.end :])
    body, *after = _FORWARD_END.split(dedent(body), maxsplit=1)
    inner_subject = one_line(opening.fields.get("subject", ""))[: limits.SUBJECT_CHARS]
    inner_date = written_time(opening.time(), date)
    inner = split_layers(body, inner_subject, inner_date or date, True, depth + 1)
    if inner.forward and inner.forward.text:  # passed on more than once: the notes in between are history
        original = inner.forward
        history.append(inner.own)
    else:
        sender = opening.sender()
        text, _ = split_signature(inner.own, True, sender.name)
        original = Forward(sender, inner_subject or subjects.topic(subject), text, inner_date)
    return Layers(_joined([*note, *after, *lines[end:]]), _start_of([*history, inner.history]), original)


def _sort(lines: list[str], own: list[str], history: list[str]) -> None:
    """Deal lines to the author or to the history, by their quote marks."""
    if not lines:
        return
    pieces = _QUOTED_RUN.split("\n" + "\n".join(lines))
    own.append(pieces[0][1:])
    for quoted, below in zip(pieces[1::2], pieces[2::2], strict=True):
        if not history and _LOOKS_QUOTED.fullmatch(quoted):
            own.append(quoted.replace(">From ", "From ", 1) + below)
        else:
            history.append(quoted)
            own.append(below)


def _joined(pieces: list[str]) -> str:
    return _BLANK_LINES.sub("\n\n", "\n".join(pieces)).strip()


def _start_of(history: list[str]) -> str:
    return "\n".join(history).lstrip()[: limits.HISTORY_CHARS].rstrip()
