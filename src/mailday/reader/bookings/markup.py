"""Reads schema.org reservations."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, tzinfo

from mailday.core.records import When
from mailday.core.times import full_words
from mailday.mail.cleaning import one_line
from mailday.mail.links import LONGEST_LINK, is_web_address
from mailday.mail.message import Attachment
from mailday.reader import titles
from mailday.reader.bookings.airports import airport
from mailday.reader.schema_org import Item, items_in, text_of, type_of
from mailday.text.facts import Context, Intent, Mention

_STARTS = ("departureTime", "checkinTime", "checkinDate", "startTime", "startDate", "pickupTime")
_ENDS = ("arrivalTime", "checkoutTime", "checkoutDate", "endTime", "endDate")
_STOPS = ("Airport", "Station", "BusStop", "BoatTerminal")
_FRAMES = {"Flight": "flight", "Train": "journey", "Bus": "journey", "Boat": "journey", "Lodging": "stay"}
_YEARS = range(1990, 2200)
_MOST = 12


def reservations(attachments: Iterable[Attachment], context: Context) -> Iterator[Intent]:
    """One for each leg, however many passengers it has."""
    items = (item for markup in attachments for item in items_in(markup, "Reservation"))
    found = (_intent(item, thing, context) for item in items for thing in _things(item.get("reservationFor")))
    yield from list({(one.title, one.dates): one for one in found if one}.values())[:_MOST]


def _things(value: object) -> list[Item]:
    things: list[Item] = [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]
    return things[:_MOST] or [Item()]


def _intent(item: Item, thing: Item, context: Context) -> Intent | None:
    frame = _FRAMES.get(type_of(item).removesuffix("Reservation"), "")
    stops = [_first(thing, *(side + stop for stop in _STOPS)) for side in ("departure", "arrival")]
    airports = [airport(code) if (code := text_of(stop, "iataCode")) else None for stop in stops]
    start, end = (
        _time(text_of(_first(thing | item, *keys)), known.zone if known else context.zone, context.zone, frame)
        for keys, known in zip((_STARTS, _ENDS), airports, strict=True)
    )
    if start is None:
        return None
    names = (one.city if one else text_of(stop, "name", "iataCode") for one, stop in zip(airports, stops, strict=True))
    name = " - ".join(filter(None, names)) or text_of(thing, "name")
    number = text_of(thing, "flightNumber", "trainNumber", "busNumber")
    number = f"{text_of(thing.get('airline'), 'iataCode')} {number}".strip() if number.isdigit() else number
    title = titles.booking(frame, one_line(number), one_line(name), context.language)
    link = text_of(item, "url", "modifyReservationUrl", "checkinUrl", longest=LONGEST_LINK)
    is_later = end is not None and type(end) is type(start) and end > start
    return Intent(
        "event",
        f"{title}, {full_words(start)}",
        title,
        title,
        1,
        (Mention(full_words(start), start, end if is_later else None, isinstance(start, datetime)),),
        language=context.language,
        place=one_line(
            text_of(stops[0], "name") or _place(_first(thing | item, "location", "pickupLocation") or thing)
        ),
        reference=one_line(text_of(item, "reservationNumber", "reservationId")),
        link=link * is_web_address(link),
        cancelled="Cancelled" in text_of(item.get("reservationStatus"), "@id", "name"),
    )


def _first(item: Item, *keys: str) -> object:
    return next((item[key] for key in keys if item.get(key)), None)


def _place(venue: object) -> str:
    address = venue.get("address") if isinstance(venue, dict) else None
    parts = (text_of(venue, "name"), text_of(address, "streetAddress"), text_of(address, "addressLocality"))
    return ", ".join(dict.fromkeys(filter(None, parts)))


def _time(written: str, there: tzinfo, here: tzinfo, frame: str) -> When | None:
    """A stay is whole days, and so is a time of which only the day can be read."""
    try:
        day = date.fromisoformat(written[: len("2000-01-01")])
    except ValueError:
        return None
    if day.year not in _YEARS:
        return None
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        return day
    if frame == "stay" or ":" not in written:
        return day
    return (moment if moment.tzinfo else moment.replace(tzinfo=there)).astimezone(here)
