"""Notices that a gateway or a relay puts above a message's own words."""

import re

from mailday.mail.wordlists import Phrases, fold

_BANNER = Phrases("footers", "banner")
_ADVICE = Phrases("footers", "banner", "banner advice")
_ALERT = re.compile(r"\W*+(?:caution|warning|attention|extern|achtung|vorsicht|let op|aviso|precaución|atención)")
_WARNS = re.compile(r"\W*+(?:do not|don.t|never|learn why|report|(?:please )?(?:use|exercise) caution|this email)")
_NO_WORDS = re.compile(r"(?:<?https?://\S*+|\[?\w*Banner(?:Start|End)|[\W_])*+")
_MOST_LINES = 40
_LONGEST_LINE = 450
_WRAPPED = 60
_HEADING = 30


def _is_of_banner(line: str) -> bool:
    """A writer may speak of an attachment or of something suspicious too, so one such word is not enough."""
    if _BANNER.search(line) or (_ALERT.match(line) and len(line) < _HEADING):
        return True
    advice = _ADVICE.search(line)
    return advice is not None and bool(_WARNS.match(line) or _ADVICE.search(line, advice.end()))


def split_banner(text: str) -> tuple[str, str]:
    """The banner, which may be empty, and the rest."""
    lines = text.split("\n", _MOST_LINES + 1)
    start = end = 0
    for at, line in enumerate(lines[:_MOST_LINES]):
        if len(line) >= _WRAPPED and "".join(lines[at + 1 : at + 2])[:1].islower():
            continue
        whole, start = " ".join(fold(" ".join(lines[start : at + 1])).split()), at + 1
        if _NO_WORDS.fullmatch(line):
            end = start if end else 0
        elif len(whole) <= _LONGEST_LINE and _is_of_banner(whole):
            end = start
        else:
            break
    banner = "\n".join(lines[:end])
    if not _BANNER.search(" ".join(fold(banner).split())):
        return "", text
    return banner.strip(), "\n".join(lines[end:])
