"""What mail from nobody that the user knows is after: to tell, to sell or to cheat."""

import re

from mailday.reader.reading import Passage, Reading
from mailday.text.cues import words

_NOTICE_LENGTH = 400
_ROBOT_MAILBOXES = ("notif", "alert", "security", "tracking", "ci", "builds", "status", "monitor")
_SELLING_MAILBOXES = ("news", "editor", "deals", "offers", "promo", "marketing")
_FROM_PRICE = re.compile(r"[$€£](?<=\b(?:from|just|only) .)\d")  # a rare character first is quick to find
_OPENING = 400
_ENOUGH_FOR_PITCH, _PER_SALES_PHRASE = 0.55, 0.2
_ENOUGH_FOR_SCAM = 6


def tally(passage: Passage, name: str) -> int:
    return passage.count(name) + passage.count(f"subject {name}")


def is_scam(reading: Reading) -> bool:
    hints = tally(reading.own, "junk") + reading.message.failed_dmarc
    return hints >= 2 or reading.own.scam + hints >= _ENOUGH_FOR_SCAM


def is_pitch(reading: Reading) -> bool:
    return reading.own.chance_of("pitch", "promo") + _PER_SALES_PHRASE * reading.own.count("sales") >= _ENOUGH_FOR_PITCH


def tells_news(reading: Reading) -> bool:
    """Whether a machine tells of something that happened, rather than sells. With no signs, its sender decides."""
    message, passage = reading.message, reading.main
    is_seller = message.sender.email.startswith(_SELLING_MAILBOXES)
    if passage.cue("subject transactional", "subject security") and not is_seller:
        return True
    selling = 2 * tally(passage, "promotion") + tally(passage, "commerce") + 4 * is_seller
    telling = 2 * passage.count("transactional") + tally(passage, "activity")
    if message.origin == "robot" or message.sender.email.startswith(_ROBOT_MAILBOXES):
        return selling < telling + 2
    opening = words(message.text[:_OPENING])
    selling += bool(_FROM_PRICE.search(message.text)) + ("i" in opening)  # a notice has no author
    # Any long newsletter has some words for things that happened.
    return telling > selling + len(message.text) // _NOTICE_LENGTH * 2
