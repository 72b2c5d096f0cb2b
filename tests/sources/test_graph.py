import json
from datetime import date
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit
from zoneinfo import ZoneInfo

import pytest

from mailday.core.accounts import Account, RemoteError, SignInError, ThrottledError
from mailday.sources.microsoft import asking, graph
from tests.sources import radicale_server
from tests.sources.radicale_server import ical, occurrences

serve = radicale_server.serve
ANN = "ann@example.test"
OUTLOOK = "040000008200E00074C5B7101A82E008"
NATIVE = "10A1B2C3D4E5DC01" + "00" * 8 + "10000000" + "AB" * 16
FOREIGN = "00" * 16 + "1D000000" + b"vCal-Uid\x01\0\0\0kick@example.org\0".hex().upper()


def times(start, end, zone="UTC"):
    pairs = {"start": start, "end": end}.items()
    return {name: {"dateTime": f"2026-03-{when}:00.0000000", "timeZone": zone} for name, when in pairs}


def person(address, name="", response="none", kind="required"):
    return {"emailAddress": {"address": address, "name": name}, "status": {"response": response}, "type": kind}


def event(name="1", **fields):
    usual = {"id": name, "iCalUId": None, "subject": "Review", "lastModifiedDateTime": "2026-03-02T08:00:00.1234567Z"}
    return usual | times("17T10:00", "17T11:00") | fields


def page(*events, next_link=None):
    return 200, {}, json.dumps({"value": events} | ({"@odata.nextLink": next_link} if next_link else {}))


def read(server, state="", **fields):
    account = Account("work", "graph", server.url + "/v1.0", user=ANN, token_command="echo t0ken", **fields)
    return graph.read(account, state, date(2026, 3, 16))


@pytest.fixture
def shown(serve):
    def show(*events, mail=(), **options):
        changes = read(serve(lambda _: page(*events)))
        assert changes.skipped == ()
        return occurrences([*changes.updated.values(), *(text.encode() for text in mail)], **options)

    return show


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(asking, "time", SimpleNamespace(sleep=waited.append))
    return waited


def invitation(uid, *lines):
    asked = (f"ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:{ANN}", "SEQUENCE:3", "DURATION:PT1H")
    return ical(uid, "Review", *lines, *asked).replace("VERSION:2.0", "VERSION:2.0\r\nMETHOD:REQUEST")


def test_pages_are_followed_and_only_changes_are_reported(serve):
    later = [event("2"), event("3")]
    server = serve(lambda one: page(*later) if one.path == "/2" else page(event("1"), next_link=server.url + "/2"))
    first = read(server)
    assert (list(first.updated), first.whole) == (["1", "2", "3"], True)
    asked = urlsplit(server.requests[0].path)
    query = parse_qs(asked.query)
    assert asked.path == "/v1.0/me/calendarView"
    assert query["startDateTime"] + query["endDateTime"] == ["2026-03-02T00:00:00Z", "2027-03-17T00:00:00Z"]
    assert {"originalStart", "iCalUId", "responseStatus"} <= set(query["$select"][0].split(","))
    assert "lastModifiedDateTime" not in query["$select"][0]
    assert {(one.method, one.headers["Authorization"]) for one in server.requests} == {("GET", "Bearer t0ken")}
    later[:] = [event("2", subject="Renamed")]
    second = read(server, first.state)
    assert (list(second.updated), second.removed, second.whole) == (["2"], ("3",), False)
    assert read(server, "damaged").whole


def test_named_calendars(serve):
    listed = page({"id": "A/1=", "name": "Team"}, {"id": "B", "name": "Birthdays"})
    server = serve(lambda request: page(event()) if "calendarView" in request.path else listed)
    assert list(read(server, calendars=("team",)).updated) == ["1"]
    assert [urlsplit(one.path).path for one in server.requests[1:]] == ["/v1.0/me/calendars/A%2F1%3D/calendarView"]


def test_details(shown):
    people = [
        person("Ann@Example.test", "Ann"),
        person("cy@example.test", 'Doe, "Cy"\n', "declined"),
        person("room@example.test", kind="resource"),
    ]
    [one] = shown(
        event(
            subject="Q1; costs, again",
            body={"contentType": "text", "content": "Join\r\nEND:VEVENT"},
            location={"displayName": "Room 4"},
            organizer=person("bo@example.test", "Bo"),
            attendees=people,
            responseStatus={"response": "tentativelyAccepted"},
        )
    )
    details = one.details
    assert (details.title, details.description, details.location) == ("Q1; costs, again", "Join\nEND:VEVENT", "Room 4")
    assert (details.organizer.email, details.busy, details.status) == ("bo@example.test", True, "confirmed")
    answers = [(one.contact.email, one.response) for one in details.attendees]
    assert answers == [(ANN, "tentative"), ("cy@example.test", "declined")]


def test_cancelled_free_and_own_events(shown):
    own = {"isOrganizer": True, "organizer": person("outlook_1F@example.test")}
    cancelled, free, alone, hosted = shown(
        event("1", isCancelled=True),
        event("2", showAs="free"),
        event("3", **own),
        event("4", **own, attendees=[person("bo@example.test")]),
    )
    assert (cancelled.details.status, free.details.busy) == ("cancelled", False)
    assert (alone.details.organizer, alone.details.attendees) == (None, ())
    assert (hosted.details.organizer.email, len(hosted.details.attendees)) == (ANN, 1)


def test_zones_and_whole_days(shown):
    whole, timed = shown(
        event("1", isAllDay=True, **times("17T00:00", "19T00:00")),
        event("2", **times("30T18:00", "30T19:00", "W. Europe Standard Time")),
        zone=ZoneInfo("America/Los_Angeles"),
    )
    [written] = occurrences([ical("x", "x", "DTSTART;VALUE=DATE:20260317", "DTEND;VALUE=DATE:20260319").encode()])
    assert (whole.start, whole.end) == (date(2026, 3, 17), written.end)
    assert timed.start.isoformat() == "2026-03-30T09:00:00-07:00"


@pytest.mark.parametrize(("tail", "uid"), [(NATIVE, f"{OUTLOOK}00000000{NATIVE}"), (FOREIGN, "kick@example.org")])
class TestAlsoByMail:
    def test_a_meeting_shows_once_as_the_calendar_has_it(self, shown, tail, uid):
        accepted = event(iCalUId=f"{OUTLOOK}00000000{tail}", responseStatus={"response": "accepted"})
        [one] = shown(accepted, mail=[invitation(uid, "DTSTART:20260317T080000Z")])
        assert (one.uid, one.start.hour, one.details.attendees[0].response) == (uid, 11, "accepted")

    @pytest.mark.parametrize("mailed", [True, False])
    def test_a_series_with_a_moved_occurrence(self, shown, tail, uid, mailed):
        usual = {"type": "occurrence", "originalStart": "2026-03-23T08:00:00Z", **times("23T08:00", "23T09:00")}
        moved = {"type": "exception", "originalStart": "2026-03-30T07:00:00Z", **times("31T12:00", "31T13:00")}
        series = invitation(uid, "DTSTART;TZID=Europe/Berlin:20260323T090000", "RRULE:FREQ=WEEKLY;COUNT=2")
        found = shown(
            event("1", iCalUId=f"{OUTLOOK}07EA0317{tail}", **usual),
            event("2", iCalUId=f"{OUTLOOK}07EA031E{tail}", **moved),
            mail=[series] * mailed,
        )
        assert [(one.uid, one.instance, one.start.isoformat()) for one in found] == [
            (uid, "2026-03-23T08:00:00+00:00", "2026-03-23T09:00:00+01:00"),
            (uid, "2026-03-30T07:00:00+00:00", "2026-03-31T14:00:00+02:00"),
        ]


@pytest.mark.parametrize("original", ["2026-03-17T07:00:00Z", "2026-03-17T00:00:00Z", "2026-03-16T11:00:00Z"])
def test_a_moved_whole_day_replaces_the_right_one(shown, original):
    moved = event(iCalUId="a", type="exception", isAllDay=True, originalStart=original, **times("19T00:00", "20T00:00"))
    series = ical("a", "Review", "DTSTART;VALUE=DATE:20260316", "RRULE:FREQ=DAILY;COUNT=3")
    assert [one.start.day for one in shown(moved, mail=[series])] == [16, 18, 19]


@pytest.mark.parametrize("broken", [{"start": None}, times("17T10:00", "17T11:00", "Mars"), {"attendees": 3}])
def test_an_unreadable_event_is_skipped_and_not_removed(serve, broken):
    state = read(serve(lambda _: page(event("1")))).state
    changes = read(serve(lambda _: page(event("1", **broken), event("2"))), state)
    assert (list(changes.updated), changes.removed) == (["2"], ())
    assert [one.name for one in changes.skipped] == ['the event "Review"']


def test_throttling_is_waited_out(serve, waits):
    replies = iter([(429, {"Retry-After": 2.128}, ""), (503, {}, ""), page(event())])
    assert list(read(serve(lambda _: next(replies))).updated) == ["1"]
    assert waits == [2.128, 4]


@pytest.mark.parametrize(
    ("reply", "error", "cause", "waited"),
    [
        ((401, {}, ""), SignInError, "access token", []),
        ((403, {}, ""), SignInError, "Calendars.Read", []),
        ((429, {"Retry-After": 3600}, ""), ThrottledError, "limiting", []),
        ((429, {}, ""), ThrottledError, "limiting", [2, 4, 8]),
        ((200, {}, "<html>"), RemoteError, "did not answer as", []),
        ((200, {}, "{}"), RemoteError, "did not answer as", []),
        (page(next_link="/again"), RemoteError, "without end", []),
    ],
)
def test_faults(serve, waits, reply, error, cause, waited):
    with pytest.raises(error, match=cause) as caught:
        read(serve(lambda _: reply))
    assert (caught.type, waits) == (error, waited)
    assert "t0ken" not in str(caught.value)


def test_the_token_does_not_follow_a_page_to_another_host(serve):
    other = serve(lambda _: page())
    with pytest.raises(RemoteError, match="another server"):
        read(serve(lambda _: page(event(), next_link=other.url.replace("127.0.0.1", "localhost"))))
    assert other.requests == []
