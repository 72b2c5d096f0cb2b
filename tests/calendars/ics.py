"""Small calendars for the tests. Properties are separated by `|`."""

from zoneinfo import ZoneInfo

from mailday.calendars.read import read_calendar

BERLIN = ZoneInfo("Europe/Berlin")


def event(properties, uid="one"):
    return f"BEGIN:VEVENT|UID:{uid}|{properties}|END:VEVENT"


def calendar(*parts):
    return "|".join(["BEGIN:VCALENDAR", *parts, "END:VCALENDAR", ""]).replace("|", "\r\n").encode()


def read(*parts, zone=BERLIN):
    entries, skipped = read_calendar(calendar(*parts), "test.ics", zone)
    assert skipped == []
    return entries


def mail(method, properties):
    return read(f"METHOD:{method}", event(properties))
