import re
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from tests.web.browsing import served
from tests.world import ASK


def request(address, path="", form=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.hostname, parts.port, timeout=60)
    target = path if path.startswith("/") else parts.path + path
    connection.request("GET" if form is None else "POST", target, form and urlencode(form), headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


@pytest.fixture
def done(world, address):
    world.receive(ASK)
    return {
        "csrf": re.search('data-csrf="(.*?)"', request(address).text)[1],
        "verb": "done",
        "id": "t",
        "back": "today",
    }


def test_only_its_own_address_host_origin_and_forms_are_served(world, address, done):
    assert address.startswith("http://127.0.0.1:")
    refused = [
        request(address, "/"),
        request(address, "/wrong/today"),
        request(address, "/%C3%A9/"),
        request(address, "/do", done),
        request(address, Host="evil.example"),
        request(address, "do", done, Origin="http://evil.example"),
        request(address, "do", done, Origin="null"),
        request(address, "do", done | {"csrf": "é"}),
        request(address, f"do?{urlencode(done)}"),
    ]
    assert [response.status for response in refused] == [403, 403, 403, 403, 400, 403, 403, 403, 404]
    assert not any("report" in response.text for response in refused)
    assert not any(urlsplit(address).path in response.text for response in refused[:7])
    assert len(world.plan()) == 1
    assert request(address, "do", done, Origin=f"http://{urlsplit(address).netloc}").status == 303
    assert world.plan() == []
    for response in (*refused, request(address)):
        policy = response.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_a_bad_request_gets_a_clear_page_and_changes_nothing(world, address, done):
    for change, words in [
        ({"verb": "explode"}, "no such action"),
        ({"back": "//evil.example"}, "no such action"),
        ({"id": "tzzzzzz"}, "No record has the id"),
        ({"verb": "snooze", "until": "whenever"}, "is not one date"),
        ({"verb": "edit", "priority": "top"}, "not one of the choices"),
        ({"verb": "correct", "priority": "²"}, "not a number"),
        ({"verb": "undo", "number": "9" * 5000}, "not a number"),
        ({"verb": "add", "words": " "}, "no title"),
        ({"verb": "save-rules", "back": "rules", "text": "-", "base": "stale"}, "changed meanwhile"),
    ]:
        response = request(address, "do", done | change)
        assert response.status == 400 and words in response.text
    assert request(address, "why?id=nobody@x").status == 404
    assert world.rows("history") == []


def test_a_request_may_be_as_large_as_the_limit_and_no_larger(world, address, done):
    room = 2**20 - len(urlencode(done | {"padding": ""}))
    refused = request(address, "do", done | {"padding": "x" * (room + 1)})
    assert refused.status == 413 and "over 1 MB" in refused.text
    assert world.rows("history") == []
    assert request(address, "do", done | {"padding": "x" * room}).status == 303
    assert world.plan() == []


def test_a_huge_request_is_refused_without_waiting_for_its_end(world, address, done):
    start = done | {"padding": "x" * 2**20}
    assert request(address, "do", start, **{"Content-Length": str(2**40)}).status == 413
    assert request(address).status == 200
    assert world.rows("history") == []


def test_the_demo_needs_no_account_and_a_busy_port_is_explained(world):
    with served({"MAILDAY_HOME": str(world.home)}, "demo", "--web") as address:
        assert "Pay Inkwell" in request(address).text
        assert not world.home.exists()
        assert "--port" in world.text("web", "--no-browser", "--port", urlsplit(address).port, status=1)
