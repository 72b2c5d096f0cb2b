import re
from datetime import date

import pytest
import requests
import trustme

from mailday.core.accounts import Account, RemoteError, SignInError
from mailday.core.errors import MaildayError
from mailday.sources import writes
from mailday.sources.caldav import dav, writers
from mailday.sources.network import hosts, http, transfer
from tests.sources import radicale_server
from tests.sources.radicale_server import PASSWORD, PASSWORD_ENV, ical, occurrences

radicale, serve = radicale_server.radicale, radicale_server.serve


def read(account, state=""):
    return dav.read(account, state, date(2026, 3, 16))


def titles(changes):
    return sorted(one.details.title for one in occurrences(changes.updated.values()))


def multistatus(content):
    return 207, {}, f'<multistatus xmlns="DAV:">{content}</multistatus>'


def status_of(href, status):
    return f"<response><href>{href}</href><status>HTTP/1.1 {status} X</status></response>"


def at(url, **fields):
    return Account("cal", "caldav", url, user="ann", password_env=PASSWORD_ENV, **fields)


@pytest.fixture
def quirky(radicale, serve):
    """Radicale behind a proxy. `quirk(request, forward)` may answer in its place."""

    def forward(request):
        headers = {name: request.headers[name] for name in ("Authorization", "Depth") if name in request.headers}
        url = radicale.url + request.path[1:]
        got = requests.request(request.method, url, data=request.body, headers=headers, allow_redirects=False)
        kept = {name: got.headers[name] for name in ("Location", "ETag") if name in got.headers}
        return got.status_code, kept, (got.content or b"").decode()

    def start(quirk=lambda *_: None, ca_file=None):
        proxy = serve(lambda request: quirk(request, forward) or forward(request), ca_file)
        proxy.account = radicale.account(url=proxy.url, ca_file=str(ca_file or ""))
        return proxy

    return start


@pytest.mark.parametrize("path", ["", ".well-known/caldav", "{user}", "{user}/"])
def test_event_calendars_are_found_from_any_address(radicale, path):
    radicale.make_calendar("work", "Work & play")
    radicale.make_calendar("chores", "Chores", "VTODO")
    account = radicale.account(url=radicale.url + path.format(user=radicale.user))
    with dav.connect(account) as session:
        home, calendars = dav.discover(account, session)
    assert home == radicale.home
    assert [one for one in calendars if one.holds_events] == [
        dav.Collection(f"{home}main/", "Main", True),
        dav.Collection(f"{home}work/", "Work & play", True),
    ]


def test_the_address_of_one_calendar_reads_only_that_one(radicale):
    radicale.make_calendar("work", "Work")
    radicale.put("main/a.ics", ical("a", "Dentist"))
    radicale.put("work/b.ics", ical("b", "Budget"))
    account = radicale.account(url=radicale.home + "work")
    assert titles(read(account)) == ["Budget"]
    with dav.connect(account) as session:
        home, calendars = dav.discover(account, session)
    assert (home, [one.name for one in calendars]) == (radicale.home, ["Work", "Main"])
    radicale.delete("work/")
    with pytest.raises(RemoteError, match="no calendar at that address"):
        read(account)


def test_a_home_that_no_principal_names_is_read(radicale, quirky):
    def unnamed(request, forward):
        status, headers, body = forward(request)
        return status, headers, body.replace("calendar-home-set", "other")

    radicale.put("main/a.ics", ical("a"))
    assert titles(read(radicale.account(url=f"{quirky(unnamed).url}/{radicale.user}"))) == ["Review"]


def test_a_web_site_leads_to_its_calendars_on_another_port(radicale, serve):
    radicale.put("main/a.ics", ical("a"))
    moved, page = (302, {"Location": radicale.url}, ""), (200, {}, "<html>Welcome</html>")
    site = serve(lambda request: moved if request.path == "/.well-known/caldav" else page)
    assert titles(read(radicale.account(url=site.url))) == ["Review"]


def test_only_changes_are_reported_and_nothing_is_written(radicale, quirky, monkeypatch):
    monkeypatch.setattr(dav, "_BATCH", 2)
    for name in ("a", "b", "caf%C3%A9%20@home"):
        radicale.put(f"main/{name}.ics", ical(name[0], name[0].upper()))
    proxy = quirky()
    first = read(proxy.account)
    assert (titles(first), first.whole) == (["A", "B", "C"], True)
    assert [one.body.count(".ics") for one in proxy.requests if "multiget" in one.body] == [2, 1]
    assert PASSWORD not in first.state
    assert {one.method for one in proxy.requests} == {"PROPFIND", "REPORT"}

    proxy.requests.clear()
    quiet = read(proxy.account, first.state)
    assert (quiet.updated, quiet.removed, quiet.whole) == ({}, (), False)
    assert not [one for one in proxy.requests if "multiget" in one.body]

    radicale.put("main/a.ics", ical("a", "Später"))
    radicale.delete("main/caf%C3%A9%20@home.ics")
    last = read(proxy.account, quiet.state)
    assert (titles(last), last.removed) == (["Später"], (f"/{radicale.user}/main/café @home.ics",))


@pytest.mark.parametrize("until", ["20260330T070000Z", "20260330"])
def test_a_series_keeps_its_hour_and_last_day_across_the_change_to_summer_time(radicale, quirky, until):
    times = ("DTSTART;TZID=Europe/Berlin:20260316T090000", "DURATION:PT1H", f"RRULE:FREQ=WEEKLY;UNTIL={until}")
    radicale.put("main/a.ics", ical("a", "Weekly", *times))
    proxy = quirky()
    starts = [one.start.isoformat() for one in occurrences(read(proxy.account).updated.values())]
    assert starts == ["2026-03-16T09:00:00+01:00", "2026-03-23T09:00:00+01:00", "2026-03-30T09:00:00+02:00"]
    assert not [one for one in proxy.requests if "expand" in one.body]


def test_calendars_are_chosen_by_name_and_go_away_with_their_events(radicale):
    radicale.make_calendar("w", "Work")
    radicale.put("main/a.ics", ical("a", "Dentist"))
    radicale.put("w/b.ics", ical("b", "Budget"))
    account = radicale.account(calendars=("work",))
    chosen, everything = read(account), read(radicale.account())
    assert (titles(chosen), titles(everything)) == (["Budget"], ["Budget", "Dentist"])
    radicale.delete("w/")
    assert read(radicale.account(), everything.state).removed == tuple(chosen.updated)
    gone = read(account, chosen.state)
    assert (gone.removed, [one.name for one in gone.skipped]) == (tuple(chosen.updated), ["the calendar work"])
    with pytest.raises(RemoteError, match=r"no calendar called work\. Choose from: Main"):
        read(account, gone.state)


@pytest.mark.parametrize("state", ["{", "[]", '{"/x": 1}', '{"/x": {"token": "t"}}'])
def test_a_damaged_state_reads_everything(radicale, state):
    radicale.put("main/a.ics", ical("a"))
    changes = read(radicale.account(), state)
    assert (titles(changes), changes.whole) == (["Review"], True)


@pytest.mark.parametrize("refusal", [None, 400, 403, 501])
def test_etags_are_compared_after_a_stale_token_or_without_tokens(radicale, quirky, refusal):
    proxy = quirky(lambda request, _: refusal and "sync-collection" in request.body and (refusal, {}, ""))
    for name in "abc":
        radicale.put(f"main/{name}.ics", ical(name))
    state = re.sub(r"sync/\w+", "sync/" + "0" * 64, read(proxy.account).state)
    radicale.delete("main/a.ics")
    radicale.put("main/b.ics", ical("b", "Moved"))
    changes = read(proxy.account, state)
    assert (titles(changes), changes.removed) == (["Moved"], (f"/{radicale.user}/main/a.ics",))


@pytest.mark.parametrize("next_token", ["page-2", ""])
def test_a_listing_that_is_cut_short_is_completed(radicale, quirky, next_token):
    calendar = f"/{radicale.user}/main/"

    def pages(request, _):
        if "page-2" in request.body:
            return multistatus(status_of(calendar + "b.ics", 200) + "<sync-token>end</sync-token>")
        if "sync-collection" in request.body:
            listed = status_of(calendar + "a.ics", 200) + status_of(calendar, 507)
            return multistatus(f"{listed}<sync-token>{next_token}</sync-token>")
        return None

    for name in "ab":
        radicale.put(f"main/{name}.ics", ical(name, name))
    changes = read(quirky(pages).account)
    assert (titles(changes), '"end"' in changes.state) == (["a", "b"], bool(next_token))


def test_an_item_that_cannot_be_fetched_is_kept_and_tried_again(radicale, quirky):
    for name in "ab":
        radicale.put(f"main/{name}.ics", ical(name))
    first = read(radicale.account())
    for name in "ab":
        radicale.put(f"main/{name}.ics", ical(name, f"New {name}"))
    proxy = quirky(lambda request, _: "b.ics" in request.body + request.path and (500, {}, ""))
    second = read(proxy.account, first.state)
    assert (titles(second), second.removed) == (["New a"], ())
    assert [one.name for one in second.skipped] == ["b.ics in the calendar Main"]
    third = read(radicale.account(), second.state)
    assert (titles(third), third.skipped) == (["New b"], ())
    radicale.delete("main/b.ics")
    fourth = read(radicale.account(), second.state)
    assert (len(fourth.removed), fourth.skipped) == (1, ())


def test_one_huge_item_does_not_hold_up_the_others(radicale, monkeypatch):
    monkeypatch.setattr(transfer, "MAX_BYTES", 10_000)
    radicale.put("main/a.ics", ical("a"))
    radicale.put("main/b.ics", ical("b", "x" * 20_000))
    changes = read(radicale.account())
    assert (titles(changes), [one.why for one in changes.skipped]) == (["Review"], ["it is too large"])


@pytest.mark.parametrize(
    "reply",
    [(403, {}, ""), (503, {}, ""), (200, {}, "<html/>"), (207, {}, "<multistatus"), multistatus(status_of("/", 507))],
)
def test_a_calendar_that_fails_loses_nothing_and_the_others_are_read(radicale, quirky, reply):
    radicale.put("main/a.ics", ical("a"))
    state = read(radicale.account()).state
    proxy = quirky(lambda request, _: "/main" in request.path and reply)
    with pytest.raises(RemoteError):
        read(proxy.account, state)
    radicale.make_calendar("work", "Work")
    radicale.put("work/b.ics", ical("b", "Budget"))
    changes = read(proxy.account, state)
    assert (titles(changes), changes.removed) == (["Budget"], ())
    assert [one.name for one in changes.skipped] == ["the calendar Main"]


def test_a_calendar_without_the_right_to_write_is_marked(quirky):
    def read_only(request, forward):
        status, headers, body = forward(request)
        return status, headers, re.sub(r"<privilege><(all|write[\w-]*|bind) ?/></privilege>", "", body)

    account = quirky(read_only).account
    with dav.connect(account) as session:
        assert [one.writable for one in dav.discover(account, session)[1]] == [False]


def test_the_session_signs_other_requests_too(radicale):
    with dav.connect(radicale.account()) as session:
        url, only_new = radicale.home + "main/a.ics", {"If-None-Match": "*"}
        transfer.check(session.put(url, data=ical("a"), headers=only_new))
        assert "UID:a" in session.get(url).text
        with pytest.raises(RemoteError, match="HTTP 412"):
            transfer.check(transfer.send(session, "PUT", url, only_new, ical("a").encode()))


def test_a_wrong_password_is_named_but_not_shown(radicale, monkeypatch):
    monkeypatch.setenv(PASSWORD_ENV, "hunter2")
    with pytest.raises(SignInError, match="user name or password") as caught:
        read(radicale.account())
    assert "hunter2" not in str(caught.value)


def test_a_certificate_is_trusted_only_when_named(radicale, quirky, tmp_path, monkeypatch):
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "other.pem"))
    radicale.put("main/a.ics", ical("a"))
    proxy = quirky(ca_file=tmp_path / "ca.pem")
    with pytest.raises(SignInError, match="certificate"):
        read(radicale.account(url=proxy.url))
    assert proxy.requests == []
    assert titles(read(proxy.account)) == ["Review"]


class TestFaults:
    @pytest.fixture(autouse=True)
    def password(self, monkeypatch):
        monkeypatch.setenv(PASSWORD_ENV, PASSWORD)

    def test_a_refused_token(self, serve):
        server = serve(lambda _: (401, {}, ""))
        with pytest.raises(SignInError, match="access token"):
            read(at(server.url, token_command="echo t0ken"))
        assert server.requests[0].headers["Authorization"] == "Bearer t0ken"

    @pytest.mark.parametrize(
        ("reply", "cause"),
        [
            ((403, {}, ""), "does not allow"),
            ((429, {}, ""), "limiting requests"),
            ((500, {}, ""), "fault of its own"),
            ((200, {}, "<html>Sign in</html>"), "No CalDAV service"),
            ((207, {}, '<!DOCTYPE m [<!ENTITY e "x">]><multistatus xmlns="DAV:">&e;</multistatus>'), "No CalDAV"),
            ((207, {"Content-Length": 99}, "<multi"), "link to 127.0.0.1 failed"),
            ((302, {"Location": "/again"}, ""), "without end"),
            ((302, {"Location": "http://[oops"}, ""), "not valid"),
        ],
    )
    def test_each_has_its_own_cause(self, serve, reply, cause):
        with pytest.raises(RemoteError, match=cause) as caught:
            read(at(serve(lambda _: reply).url + "/private/"))
        assert not isinstance(caught.value, SignInError)
        assert "private" not in str(caught.value)

    def test_a_silent_server(self, serve, monkeypatch):
        monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.2)
        with pytest.raises(RemoteError, match="did not answer in time"):
            read(at(serve(lambda _: None).url))

    @pytest.mark.parametrize("by_redirect", [True, False])
    def test_the_password_never_goes_to_another_host(self, serve, by_redirect):
        other = serve(lambda _: (200, {}, ""))
        target = other.url.replace("127.0.0.1", "localhost")
        named = f"<prop><current-user-principal><href>{target}</href></current-user-principal></prop>"
        pointer = multistatus(f"<response><href>/</href><propstat>{named}</propstat></response>")
        server = serve(lambda _: (307, {"Location": target}, "") if by_redirect else pointer)
        with pytest.raises(RemoteError, match="points to localhost"):
            read(at(server.url))
        assert other.requests == []

    def test_the_password_never_goes_unencrypted(self, serve, monkeypatch, tmp_path):
        monkeypatch.setattr(http, "is_loopback", lambda _: False)
        plain = serve(lambda _: (200, {}, ""))
        secure = serve(lambda _: (301, {"Location": plain.url}, ""), tmp_path / "ca.pem")
        for url in (plain.url, secure.url):
            with pytest.raises(MaildayError, match="not encrypted"):
                read(at(url, ca_file=str(tmp_path / "ca.pem")))
        assert (len(secure.requests), plain.requests) == (1, [])


@pytest.mark.parametrize(
    ("own", "other", "related"),
    [
        ("caldav.icloud.com", "p42-caldav.icloud.com:443", True),
        ("example.test", "dav.example.test", True),
        ("caldav.icloud.com", "noticloud.com", False),
        ("caldav.icloud.com", "caldav.icloud.com.example.test", False),
        ("ann.hosting.test", "eve.hosting.test", False),
        ("example.test", "badexample.test", False),
    ],
)
def test_related_hosts(own, other, related):
    assert hosts.is_related(f"https://{own}/", f"https://{other}/") is related


def test_a_web_page_in_place_of_the_own_calendar_is_an_error_with_a_remedy(serve, monkeypatch):
    monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
    url = serve(lambda _: (200, {}, "<html><p>Down for maintenance</html>")).url
    with dav.connect(at(url)) as session, pytest.raises(RemoteError, match="broken or incomplete listing"):
        writers.OwnCalendar(session).find(url + "/mailday/", b"")


def test_the_own_calendar_is_not_removed_on_a_listing_that_leaves_it_out(serve, monkeypatch):
    monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
    url = serve(lambda _: multistatus(status_of("/mailday/theirs.ics", 200))).url
    with dav.connect(at(url)) as session, pytest.raises(writes.ChangedElsewhere):
        writers.OwnCalendar(session).remove(url + "/mailday/", b"", "made")
