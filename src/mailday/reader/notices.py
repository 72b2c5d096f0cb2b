"""What is added to a tool's notice once the network has read it."""

from msgspec.structs import replace

from mailday.mail.links import action_link
from mailday.mail.message import Message
from mailday.reader.bookings import from_markup, with_bookings
from mailday.reader.reading import Passage
from mailday.text.facts import Context

# The cues by which something waits for the user, each with its deed.
AWAITED = {
    f"{where}awaits_{deed}": deed
    for deed in ("sign", "approve", "review", "collect", "other")
    for where in ("", "subject ")
}
SIGNS = ("subject booked", "binds", "subject binds", "trial_ends", "subject trial_ends", *AWAITED)


def may_bind(passage: Passage, message: Message) -> bool:
    """Of a mass mailing: whether it is worth the network's time."""
    has_markup = any(b"Reservation" in one.data for one in message.attachments if one.kind != "pdf")
    return has_markup or passage.cue(*SIGNS) is not None


def with_structure(passage: Passage, message: Message, context: Context) -> Passage:
    """Its bookings, and its link. What it tells of as done is no ask."""
    passage = with_bookings(passage, from_markup(message, context), message, context)
    is_notice = message.origin in ("robot", "bulk") or passage.is_by_a_tool
    link = action_link(message) if is_notice and passage.intents else ""
    done = {cue.sentence for cue in passage.said("completed")} if is_notice else set()
    intents = (one for one in passage.intents if one.kind == "event" or one.dates or one.sentence not in done)
    return replace(passage, intents=tuple(replace(one, link=one.link or link) for one in intents))
