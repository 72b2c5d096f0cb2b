"""Times that make sense only beside a meeting that has one already: "make it 3", "half an hour later"."""

import re
from datetime import timedelta

_LONE_HOUR = re.compile(
    r"(?:(?<=\bit )|(?<=\bdo )|(?<=\bsay )|(?<=\btry )|(?<=\bis )|(?<=\bdoes )|(?<=\bwould )|"
    r"(?<=\babout )|^(?!\d+\.))"
    r"(?=(?:1[0-2]|[1-9])(?:ish)?(?:[?!,]|\.?$|\. | (?:instead|then|is|works?|suits?|ok|okay|be|rather|would)\b))",
    re.IGNORECASE,
)
_DIGIT = re.compile("[1-9]")
_LENGTH = re.compile(
    r"\b(?:(?P<half>half an hour|a half hour)|(?P<count>an|one|two|\d{1,3}) ?(?P<unit>hours?|hrs?|min(?:ute)?s?))\b"
)
_LATER = re.compile(r"\b(?:later|back|push\w{0,3}|delay\w{0,3}|postpon\w{1,3})\b")
_EARLIER = re.compile(r"\b(?:earlier|sooner|forward|(?:move|moving|moved) (?:\w{1,12} ){0,3}up)\b")
_NOT_A_SHIFT = ("for ", "in ", "to ", "only ", "need ", "have ")
_COUNTS = {"an": 1, "one": 1, "two": 2}


def with_hours_marked(sentence: str) -> str:
    """The sentence with "at" before a lone hour, so that the date grammar reads it."""
    return _LONE_HOUR.sub("at ", sentence) if _DIGIT.search(sentence) else sentence


def shift_in(sentence: str) -> timedelta | None:
    """How far a sentence moves a meeting; negative if to an earlier time."""
    text = sentence.lower()
    length = _LENGTH.search(text)
    if not length or text[: length.start()].endswith(_NOT_A_SHIFT):
        return None
    direction = -1 if _EARLIER.search(text) else 1 if _LATER.search(text) else 0
    if length["half"]:
        minutes = 30
    else:
        minutes = (_COUNTS.get(length["count"]) or int(length["count"])) * (60 if length["unit"][0] == "h" else 1)
    return timedelta(minutes=direction * minutes) or None
