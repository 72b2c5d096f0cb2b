"""The short lines in which a labelling model answers. `training/labels/README.md` defines them."""

import re
from datetime import date
from typing import Any

GENRES = ("person", "chat", "broadcast", "robot", "news", "promo", "pitch", "alarm")
ACTS = ("ask", "question", "handover", "promise", "propose", "event", "bill")
REPLIES = (
    "none", "answered", "delivered", "holding", "handed", "withdrawn", "chased",
    "accepted", "declined", "moved", "cancelled", "unrelated",
)  # fmt: skip
NEEDS = ("must", "may", "no")


def one_of(word: str, allowed: tuple[str, ...]) -> str:
    if word not in allowed:
        raise ValueError(f"`{word}` is none of {', '.join(allowed)}")
    return word


def day(word: str) -> str | None:
    return None if word == "-" else date.fromisoformat(word).isoformat()


def item(fields: list[str], title: str, recipients: list[int]) -> dict[str, Any]:
    """From ACT WHO OWNER WRITER DUE UNTIL. `recipients` gives each letter's place in To and Cc."""
    if len(fields) != 6:
        raise ValueError("an item has the wrong number of fields")
    act, who, owner, writer, due, until = fields
    if not 0 < len(title) <= 80:
        raise ValueError("a title has 1 to 80 characters")
    binds: str | list[int] = who
    if who not in ("each", "any", "other", "writer"):
        places = [ord(letter) - ord("A") for letter in who.replace(",", "")]
        if not all(0 <= place < len(recipients) for place in places):
            raise ValueError(f"`{who}` is not each, any, other, writer or letters of this mail's recipients")
        binds = [recipients[place] for place in places]
    return {
        "act": one_of(act, ACTS), "binds": binds, "owner": one_of(owner, NEEDS), "writer": one_of(writer, NEEDS),
        "due": day(due), "until": day(until), "title": title,
    }  # fmt: skip


def matter(words: str, subject: str, body: str, near: int) -> dict[str, list[int]]:
    """Where the copied words stand: in the body, as near to the item as may be, or else in the subject."""
    if words == "-":
        return {}
    pattern = re.compile(r"[\s>]+".join(map(re.escape, words.split())), re.IGNORECASE)
    if found := min(pattern.finditer(body), key=lambda match: abs(match.start() - near), default=None):
        return {"matter": list(found.span())}
    if found := pattern.search(subject):
        return {"matter_in_subject": list(found.span())}
    raise ValueError(f"the mail does not hold the words `{words}`: copy one unbroken run, or give -")
