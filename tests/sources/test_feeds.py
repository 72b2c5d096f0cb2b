import gzip
from datetime import date

import pytest

from mailday.core.accounts import Account, RemoteError, SignInError
from mailday.sources import feeds
from mailday.sources.network import transfer
from mailday.sources.signin import secrets
from tests.sources import radicale_server
from tests.sources.radicale_server import ical, occurrences

serve = radicale_server.serve
PATH = "/private-4f2a/basic.ics"
FEED = ical("a")


def read(url, state="", **fields):
    return feeds.read(Account("feed", "ics", url, **fields), state, date(2026, 3, 16))


@pytest.mark.parametrize(
    ("given", "asked", "value"),
    [("ETag", "If-None-Match", 'W/"1"'), ("Last-Modified", "If-Modified-Since", "Sun, 01 Mar 2026 08:00:00 GMT")],
)
def test_an_unchanged_feed_is_not_fetched_again(serve, given, asked, value):
    url = serve(lambda request: (304, {}, "") if request.headers[asked] == value else (200, {given: value}, FEED)).url
    first = read(url + PATH)
    assert (list(first.updated.values()), first.whole) == ([FEED.encode()], True)
    assert "private" not in first.state + "".join(first.updated)
    second = read(url + PATH, first.state)
    assert (second.updated, second.removed, second.whole, second.state) == ({}, (), False, first.state)
    assert read(url + "/another.ics", first.state).whole
    assert read(url + PATH, first.state[:-3]).whole


def test_a_feed_with_new_uids_each_time_replaces_itself(serve):
    server = serve(lambda _: (200, {}, ical(f"uid-{len(server.requests)}")))
    first = read(server.url)
    second = read(server.url, first.state)
    assert [one.uid for one in occurrences((first.updated | second.updated).values())] == ["uid-2"]


@pytest.mark.parametrize("body", ["BEGIN:VCALENDAR\nEND:VCALENDAR", f"\ufeff{FEED}<!-- cached -->"])
def test_an_empty_or_untidy_calendar_is_still_one(serve, body):
    assert read(serve(lambda _: (200, {"Content-Type": "text/html"}, body)).url).whole


def test_a_webcal_link_from_the_keyring_is_read_over_https(serve, tmp_path, monkeypatch):
    server = serve(lambda _: (200, {}, FEED), tmp_path / "ca.pem")
    kept = {"link": server.url.replace("https", "webcal") + PATH}
    monkeypatch.setattr(secrets, "recall", lambda _, purpose: kept.pop(purpose, None))
    assert read(server.url, link_in_keyring=True, ca_file=str(tmp_path / "ca.pem")).whole
    assert server.requests[0].path == PATH
    with pytest.raises(SignInError, match="keyring has no link"):
        read(server.url, link_in_keyring=True)
    with pytest.raises(SignInError, match="certificate"):
        read(server.url)


def test_a_redirect_to_another_host_is_followed_without_the_password(serve):
    other = serve(lambda _: (200, {}, FEED))
    server = serve(lambda _: (302, {"Location": other.url.replace("127.0.0.1", "localhost")}, ""))
    assert read(server.url.replace("//", "//ann:p%40ss@")).whole
    assert server.requests[0].headers["Authorization"] == "Basic YW5uOnBAc3M="
    assert other.requests[0].headers["Authorization"] is None


def test_what_is_sent_unencrypted_to_this_computer_passes_no_proxy(serve, monkeypatch):
    proxy = serve(lambda _: (502, {}, ""))
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "example.test")
    assert read(serve(lambda _: (200, {}, FEED)).url).whole
    assert proxy.requests == []


def test_a_password_can_come_from_a_variable(serve, monkeypatch):
    monkeypatch.setenv("FEED_PASSWORD", "p@ss")
    server = serve(lambda _: (200, {}, FEED))
    read(server.url, user="ann", password_env="FEED_PASSWORD")
    assert server.requests[0].headers["Authorization"] == "Basic YW5uOnBAc3M="


@pytest.mark.parametrize(
    ("reply", "error", "cause"),
    [
        ((200, {}, "<!doctype html><form>Sign in</form>"), RemoteError, "a web page"),
        ((200, {}, ""), RemoteError, "gave nothing"),
        ((200, {}, FEED.removesuffix("END:VCALENDAR\r\n")), RemoteError, "cut off"),
        ((200, {"Content-Length": 9999}, FEED), RemoteError, "failed"),
        ((200, {"Content-Encoding": "gzip"}, FEED), RemoteError, "failed"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2**21), mtime=0)), transfer.TooLargeError, "1 MB"),
        ((302, {"Location": "/"}, bytes(2**20 + 1)), transfer.TooLargeError, "1 MB"),
        ((304, {}, ""), RemoteError, "HTTP 304"),
        ((401, {}, ""), SignInError, "wants a sign-in"),
        ((404, {}, ""), RemoteError, "does not serve"),
        ((503, {}, ""), RemoteError, "fault of its own"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_never_an_empty_calendar_and_never_shows_the_link(serve, monkeypatch, reply, error, cause):
    monkeypatch.setattr(transfer, "MAX_BYTES", 2**20)
    with pytest.raises(error, match=cause) as caught:
        read(serve(lambda _: reply).url + PATH)
    assert caught.type is error
    assert "private" not in str(caught.value)


def test_a_download_has_a_time_limit(serve, monkeypatch):
    monkeypatch.setattr(transfer, "MAX_SECONDS", -1)
    with pytest.raises(RemoteError, match="too slowly"):
        read(serve(lambda _: (200, {}, FEED)).url)
