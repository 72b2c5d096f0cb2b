"""Trips, stays, tickets and appointments that a booking system confirms."""

from msgspec.structs import replace

from mailday.mail.message import Message
from mailday.reader.bookings.particulars import place_in, reference_in
from mailday.reader.reading import Passage
from mailday.text.cues import cue_names
from mailday.text.facts import Context, Intent, surest

_BY_A_MACHINE = 0.5
_WITHOUT_A_DAY = 0.2  # enough for the brief to mention, and too little for an event
_ADVERTISING = 0.6


def from_markup(message: Message, context: Context) -> list[Intent]:
    if not any(one.kind in ("jsonld", "microdata") and b"Reservation" in one.data for one in message.attachments):
        return []
    from mailday.reader.bookings.markup import reservations

    return list(reservations(message.attachments, context))


def with_bookings(passage: Passage, marked: list[Intent], message: Message, context: Context) -> Passage:
    """Markup is believed before an itinerary's layout, and that before the events that the network found."""
    if not marked and not _is_from_a_system(passage, message):
        return passage
    from mailday.reader.bookings.itinerary import itinerary

    reference = reference_in(f"{message.subject}\n{message.text}")
    stated = surest(one for one in passage.candidates if one.kind == "event")
    name = stated.matter if stated else ""
    is_confirmed = reference or passage.cue("booked", "subject booked") or passage.of_kind("event")
    events = marked or (itinerary(message, context, name) if is_confirmed else [])
    found = passage.of_kind("event")
    if passage.cue("subject changed"):
        found = [one for one in found if "formerly" not in cue_names(one.sentence)] or found
    events = events or [replace(one, place=place_in(message.text)) for one in found]
    doubts = [one for one in passage.doubts if one.kind != "event" or not events]
    if not events and (booked := passage.cue("subject booked")):
        doubts.append(Intent("event", booked.sentence, booked.sentence, booked.sentence, _WITHOUT_A_DAY))
    others = [one for one in passage.intents if one.kind != "event"]
    return replace(
        passage,
        intents=(*others, *(replace(one, reference=one.reference or reference, booked=True) for one in events)),
        doubts=tuple(doubts),
        reference=reference,
    )


def _is_from_a_system(passage: Passage, message: Message) -> bool:
    if passage.chance_of("promo", "news") >= _ADVERTISING and not passage.cue("subject booked"):
        return False
    return message.origin in ("robot", "bulk") or passage.chance_of("robot") >= _BY_A_MACHINE
