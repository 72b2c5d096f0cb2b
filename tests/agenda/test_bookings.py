"""Trips, stays, tickets and appointments that come without a calendar file."""

import json

import pytest

from tests.agenda.scenes import LATER, NOON, meeting, starts, statuses
from tests.calendars.ics import calendar, event

AIRLINE = "Fjord Air <noreply@fjordair.example>"
ROUND_TRIP = """Booking reference: KX4T9B

Your flights

Thu 12 March 2026
FJ 212
Boarding 09:10
09:40 FRA
12:25 JFK

Sun 15 March 2026
FJ 213
6:05 PM JFK
7:30 AM FRA

Manage your booking: https://fjordair.example/trips/KX4T9B
"""


def marked(world, *items, at="2026-03-09T09:00", html=None):
    message = world.message(
        "", "Your order", sender=AIRLINE, at=at, headers={"List-Unsubscribe": "<mailto:a@b.example>"}
    )
    script = json.dumps([{"@context": "https://schema.org"} | item for item in items])
    message.set_content(html or f'<script type="application/ld+json">{script}</script><p>Thanks</p>', subtype="html")
    world.add(message)


def flight(leaves="2026-03-12T09:40:00", **more):
    ends = {"departureAirport": {"iataCode": "JFK"}, "arrivalAirport": {"iataCode": "FRA"}}
    trip = {"flightNumber": "213", "airline": {"iataCode": "FJ"}, "departureTime": leaves} | ends
    return {"@type": "FlightReservation", "reservationNumber": "KX4T9B", "reservationFor": trip} | more


def test_each_leg_is_on_its_airports_clocks(world):
    world.receive(ROUND_TRIP, "Your booking is confirmed", sender=AIRLINE)
    out, back = world.listed("events")
    assert (out["start"], out["end"]) == ("2026-03-12T09:40:00+01:00", "2026-03-12T17:25:00+01:00")
    assert (back["start"], back["end"]) == ("2026-03-15T23:05:00+01:00", "2026-03-16T07:30:00+01:00")
    assert out["title"].startswith("Flight FJ 212: Frankfurt")
    assert "reference KX4T9B; link to fjordair.example" in world.plan("2026-03-12")[0]["detail"]
    assert world.listed("tasks") == []


def test_a_stay_is_one_event_of_whole_days(world):
    text = "Buchungsnummer: 77120\n\nAnreise: 12.03.2026, ab 15 Uhr\nAbreise: 18.03.2026, bis 11 Uhr"
    world.receive(text, "Ihre Buchung ist bestätigt", sender="Hotel Linde <noreply@linde.example>")
    assert [(one["start"], one["end"]) for one in world.listed("events")] == [("2026-03-12", "2026-03-18")]


@pytest.mark.encoder
def test_an_appointment_has_its_place_and_a_reminder_does_not_double_it(world):
    sender, said = "Harbour Dental <noreply@dental.example>", "Thursday 12 March at 16:30.\n\nAddress: 14 Quay Street"
    world.receive(f"Your dental check-up is booked for {said}", "Your appointment is confirmed", sender=sender)
    world.receive(f"A reminder of your appointment on {said}", "Reminder", sender=sender, at=LATER)
    assert [(one["start"][5:16], one["location"]) for one in world.listed("events")] == [
        ("03-12T16:30", "14 Quay Street")
    ]


def test_markup_gives_one_event_for_all_passengers_and_a_change_moves_it(world):
    marked(world, flight(), flight())
    (before,) = world.listed("events")
    marked(world, flight("2026-03-13T11:00:00"), at=NOON)
    assert [(one["id"], one["start"][5:16]) for one in world.listed("events")] == [(before["id"], "03-13T16:00")]


def test_a_cancellation_in_markup_removes_it(world):
    marked(world, flight())
    marked(world, flight(reservationStatus="https://schema.org/ReservationCancelled"), at=NOON)
    assert statuses(world, "events") == ["cancelled"]


@pytest.mark.parametrize(("sender", "left"), [(AIRLINE, 1), ("noreply@other.example", 2)])
def test_its_own_firm_can_cancel_one_leg_in_words(world, sender, left):
    world.receive(ROUND_TRIP, "Your booking is confirmed", sender=AIRLINE)
    text = "Your flight on 12 March has been cancelled.\n\nBooking reference: KX4T9B"
    world.receive(text, "Flight cancelled", sender=sender, at=NOON)
    assert starts(world) == ["03-12T09:40", "03-15T23:05"][-left:]


def test_microdata_and_a_time_that_cannot_be_read(world):
    html = """<div itemscope itemtype="http://schema.org/EventReservation"><link itemprop="url" href="javascript:x()">
    <div itemprop="reservationFor" itemscope itemtype="http://schema.org/Event"><b itemprop="name">Winter songs</b>
    <meta itemprop="startDate" content="2026-03-12Tevening"></div></div>"""
    marked(world, html=html)
    (event,) = world.listed("events")
    assert (event["title"], event["start"], event["link"]) == ("Winter songs", "2026-03-12", "")
    assert "time could not be read" in event["note"]


def test_broken_markup_falls_back_to_the_text(world):
    html = f'<script type="application/ld+json">{{"schema.org": Reservation</script><pre>{ROUND_TRIP}</pre>'
    marked(world, html=html)
    assert len(starts(world)) == 2


def test_a_calendars_copy_does_not_double_it(world):
    world.add(calendar(event("DTSTART;TZID=Europe/Berlin:20260312T144000|DURATION:PT8H|SUMMARY:Trip")))
    marked(world, flight())
    assert starts(world) == ["03-12T14:40"]


def test_a_booking_with_a_calendar_file_owes_no_answer(world):
    world.receive("Thank you.", "Your appointment has been booked", ics=meeting(method="REQUEST"))
    assert (starts(world), world.listed("tasks")) == (["03-12T10:00"], [])


def test_a_booking_with_no_day_is_listed_as_unsure(world):
    world.receive(
        "We look forward to seeing you.\n\nBooking reference: KX4T9B", "Your booking is confirmed", sender=AIRLINE
    )
    assert [one["subject"] for one in world.rows("brief")[0]["unsure"]] == ["Your booking is confirmed"]


def test_a_second_word_of_a_cancelled_leg_leaves_the_other(world):
    marked(world, flight(), flight("2026-03-15T18:00:00"))
    for at in (NOON, LATER):
        marked(world, flight(reservationStatus="ReservationCancelled"), at=at)
    assert [one["start"][5:10] for one in world.listed("events")] == ["03-15"]


def test_a_meeting_at_the_same_time_does_not_hide_a_flight(world):
    world.add(meeting("20260312T144000", answer="ACCEPTED"))
    marked(world, flight())
    assert starts(world) == ["03-12T14:40"] * 2


def test_an_event_from_a_plain_calendar_file_names_its_mail(world):
    mail = world.receive("See you soon.", sender=AIRLINE, ics=meeting(method="PUBLISH"))
    assert [one["email_id"] for one in world.listed("events")] == [mail["Message-ID"].strip("<>")]
