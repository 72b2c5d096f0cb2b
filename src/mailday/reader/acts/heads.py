"""What the network answers, and in which columns. `training/labels/README.md` defines the words."""

from itertools import accumulate

NEEDS = ("no", "may", "must")
ACTS = ("ask", "question", "handover", "promise", "propose", "bill")
GENRES = ("person", "chat", "broadcast", "robot", "news", "promo", "pitch", "alarm")
REPLIES = (
    "none", "answered", "delivered", "holding", "handed", "withdrawn", "chased",
    "accepted", "declined", "moved", "cancelled", "unrelated",
)  # fmt: skip
# The kind of deed, by which a title is worded when the sentence has no verb for it.
DEEDS = (
    "other", "tell", "send", "call", "review", "check", "confirm", "approve", "sign", "pay", "meet",
    "collect", "complete", "book", "renew", "update", "cancel", "prepare",
)  # fmt: skip

# Each is one choice among so many. A sentence may hold a duty and an event at once.
OF_SENTENCE = {
    "owner": len(NEEDS),
    "writer": len(NEEDS),
    "act": len(ACTS),
    "deed": len(DEEDS),
    "goes_on": 2,  # with the duty of the sentence before
    "anyone": 2,  # any one recipient may do it
    "lapses": 2,  # it is tied to a moment
    "event_owner": len(NEEDS),
    "event_writer": len(NEEDS),
    "replies": 2,  # it is what answers the quoted mail
}
OF_WINDOW = {
    "genre": len(GENRES),
    "reply": len(REPLIES),
    "owner": len(NEEDS),
    "writer": len(NEEDS),
    "event_owner": len(NEEDS),
    "event_writer": len(NEEDS),
}
# Each points from a sentence to a piece of its window. The opening piece stands for "none".
POINTERS = ("matter_start", "matter_end", "verb", "clause_end", "day", "event_start", "event_end", "event_day")


def columns(heads: dict[str, int]) -> dict[str, slice]:
    ends = accumulate(heads.values())
    return {name: slice(end - size, end) for (name, size), end in zip(heads.items(), ends, strict=True)}
