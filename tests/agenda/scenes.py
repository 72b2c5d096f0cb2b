"""People, times and invitations that the stories share."""

from tests.calendars.ics import calendar, event

OMAR = "Omar Haddad <omar@acme.example>"
LIV = "Liv Berg <liv@acme.example>"
NOON = "2026-03-09T12:00"
LATER = "2026-03-09T15:00"
EVENING = "2026-03-09T18:00"
WEDNESDAY = "2026-03-11"
THURSDAY = "2026-03-12"
FRIDAY = "2026-03-13"


def meeting(start="20260312T100000", more="", *, method="", answer="NEEDS-ACTION", uid="one", title="Launch review"):
    """A calendar with one hour-long meeting that Dana has called."""
    people = f"ORGANIZER;CN=Dana Ruiz:mailto:dana@client.example|ATTENDEE;PARTSTAT={answer}:mailto:me@acme.example"
    parts = [f"DTSTART;TZID=Europe/Berlin:{start}|DURATION:PT1H|SUMMARY:{title}", people, more]
    heading = [f"METHOD:{method}"] if method else []
    return calendar(*heading, event("|".join(filter(None, parts)), uid)).decode()


def statuses(world, group):
    return [record["status"] for record in world.listed(group, "--all")]


def starts(world):
    """Of the coming meetings, without the year and the offset."""
    return [found["start"][5:16] for found in world.listed("events") if found["source"] not in ("task", "bill")]
