import threading

import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from mailday.core.errors import MaildayError
from mailday.sources import autoconfig, providers
from tests.sources.fake_oauth import Site

ADDRESS = "ann@example.test"
FIRST, SECOND, CALDAV = "/first/example.test", "/second/example.test", "/.well-known/caldav"


def server(host="imap.example.test", port=993, socket="SSL", user="%EMAILADDRESS%", by="password-cleartext"):
    return (
        f'<incomingServer type="imap"><hostname>{host}</hostname><port>{port}</port><socketType>{socket}</socketType>'
        f"<username>{user}</username><authentication>{by}</authentication></incomingServer>"
    )


def config(*servers):
    return f"<clientConfig><emailProvider>{''.join(servers)}</emailProvider></clientConfig>".encode()


def page(body):
    return 200, {}, body


def moved(location):
    return 301, {"Location": location}, b""


class Domain(Site):
    def __init__(self, ca=None, ca_file=""):
        super().__init__(ca)
        self.pages, self.ca_file = {}, ca_file
        configs = (self.url + "/first/{domain}", self.url + "/second/{domain}")
        self.places = autoconfig.Places(configs, self.url + CALDAV, seconds=30)

    def answer(self, method, path, fields):
        reply = self.pages.get(path, (404, {}, b""))
        return reply() if callable(reply) else reply

    def find(self):
        return providers.find(ADDRESS, places=self.places, ca_file=self.ca_file)


@pytest.fixture
def domain(tmp_path):
    ca = trustme.CA()
    ca.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Domain(ca, str(tmp_path / "ca.pem")) as running:
        yield running


def test_a_domain_names_its_mail_and_calendar_servers(domain):
    domain.pages = {
        FIRST: page(b"<html>Welcome"),
        SECOND: moved("/file"),
        "/file": page(config(server("mail.%EMAILDOMAIN%", 143, "STARTTLS", "%EMAILLOCALPART%"))),
        CALDAV: moved("/dav/"),
        "/dav/": (401, {"WWW-Authenticate": "Basic"}, b""),
    }
    found = domain.find()
    assert (found.imap, found.user, found.caldav) == ("imap://mail.example.test:143", "ann", f"{domain.url}/dav/")
    assert (found.key, found.title, found.sign_in) == ("", "example.test", "password")


def test_places_are_asked_together_and_the_first_wins_though_it_answers_last(domain):
    second_asked = threading.Event()
    domain.pages = {
        FIRST: lambda: page(config(server("first.test")) if second_asked.wait(20) else b""),
        SECOND: lambda: second_asked.set() or page(config(server("second.test"))),
    }
    assert domain.find().imap == "imaps://first.test:993"


def test_a_silent_domain_is_given_up_on(domain):
    over = threading.Event()
    domain.pages = {FIRST: lambda: over.wait(30) and page(config(server()))}
    domain.places = replace(domain.places, seconds=0.1)
    assert domain.find() is None
    over.set()


def test_a_domain_hosted_by_a_preset_gets_that_preset(domain):
    domain.pages = {FIRST: page(config(server("outlook.office365.com", by="OAuth2")))}
    assert domain.find() == providers.preset("microsoft", ADDRESS)


@pytest.mark.parametrize("reply", [page(b"<html>"), (404, {}, b""), moved(CALDAV), moved("https://[")])
def test_a_web_site_is_no_calendar(domain, reply):
    domain.pages = {FIRST: page(config(server())), CALDAV: reply}
    assert domain.find().caldav == ""


@pytest.mark.parametrize(
    "reply",
    [
        moved(FIRST),
        page(config(server()) + b" " * 300_000),
        (500, {}, config(server())),
        (200, {"Content-Length": "9999"}, b"<"),
        (200, {"Content-Encoding": "gzip"}, b"not gzip"),
    ],
    ids=["loop", "huge", "error", "cut", "garbled"],
)
def test_a_bad_answer_leaves_the_other_place(domain, reply):
    domain.pages = {FIRST: reply, SECOND: page(config(server("second.test")))}
    assert domain.find().imap == "imaps://second.test:993"


def test_nothing_unencrypted_or_unverified_is_believed(domain):
    with Domain() as plain:
        plain.pages = {FIRST: page(config(server()))}
        domain.pages = {FIRST: moved(plain.url + FIRST)}
        assert domain.find() is None
        assert plain.requests == []
        assert FIRST in [path for path, *_ in domain.requests]
    domain.pages, domain.ca_file = plain.pages, ""
    assert domain.find() is None


def test_a_netrc_password_is_not_sent(domain, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login ann password hunter2\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    domain.find()
    assert {headers.get("Authorization") for *_, headers in domain.requests} == {None}


def test_an_unreadable_ca_file_is_named(domain, tmp_path):
    domain.ca_file = str(tmp_path / "missing.pem")
    with pytest.raises(MaildayError, match=r"missing\.pem"):
        domain.find()


def test_the_best_usable_server_is_chosen():
    listed = server("a.test", by="GSSAPI"), server("b.test", 143, "STARTTLS"), server("c.test", 0), server("d.test", "")
    assert autoconfig.read_config(config(*listed), ADDRESS).imap == "imaps://d.test:993"


@pytest.mark.parametrize(
    "document",
    [
        config(server(socket="plain")),
        config(server().replace('"imap"', '"pop3"')),
        config(server(host="imap.example.test/path")),
        config(server(host="ann@imap.example.test")),
        config(server(port="99999")),
        config(server(user="ann&#10;LOGOUT")),
        b'<!DOCTYPE c [<!ENTITY h "imap.example.test">]>' + config(server("&h;")),
        b'<?xml version="1.0" encoding="nonsense"?>' + config(server()),
        b"",
    ],
)
def test_an_unsafe_or_broken_file_names_no_server(document):
    assert autoconfig.read_config(document, ADDRESS) is None


@given(st.text(), st.text(max_size=6))
def test_whatever_the_file_says_the_result_is_a_plain_host_and_port(host, port):
    found = autoconfig.read_config(config(server(host, port)), ADDRESS)
    assert found is None or set(found.imap.removeprefix("imaps://")) <= set("abcdefghijklmnopqrstuvwxyz0123456789.-:")


def test_an_international_domain_is_asked_for_in_ascii():
    assert autoconfig.domain_of("ann@Bücher.example") == "xn--bcher-kva.example"
