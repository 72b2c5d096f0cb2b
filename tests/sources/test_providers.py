import pytest

from mailday.core.errors import MaildayError
from mailday.sources import autoconfig, providers


@pytest.fixture(autouse=True)
def no_discovery(monkeypatch):
    monkeypatch.setattr(autoconfig, "discover", lambda *_: None)


@pytest.mark.parametrize(
    ("address", "key", "user"),
    [
        (" Ann@GMail.com ", "gmail", "Ann@GMail.com"),
        ("ann@hotmail.co.uk", "microsoft", "ann@hotmail.co.uk"),
        ("ann@firm.onmicrosoft.com", "microsoft", "ann@firm.onmicrosoft.com"),
        ("ann@me.com", "icloud", "ann"),
        ("{name}@fastmail.fm", "fastmail", "{name}@fastmail.fm"),
        ("ann@ymail.com", "yahoo", "ann@ymail.com"),
        ("ann@pm.me", "proton", "ann@pm.me"),
    ],
)
def test_presets_are_found_by_domain(address, key, user):
    found = providers.find(address)
    assert (found.key, found.user) == (key, user)


@pytest.mark.parametrize("address", ["ann@notgmail.com", "ann@gmail.com.example.test", "gmail.com@example.test"])
def test_a_look_alike_is_no_preset(address):
    assert providers.find(address) is None


@pytest.mark.parametrize(
    "address", ["", "ann", "@gmail.com", "ann@", "ann@box", "a b@gmail.com", "a@x.test/p", "a@x.test:1", "a@127.0.0.1"]
)
def test_what_is_no_address_is_refused(address):
    with pytest.raises(MaildayError, match="not a mail address"):
        providers.find(address)


@pytest.mark.parametrize("provider", providers.PRESETS.values(), ids=list(providers.PRESETS))
def test_each_preset_has_its_advice_and_is_known_by_its_servers(provider):
    assert provider.password_help and provider.calendar_help
    assert bool(provider.oauth) == bool(provider.oauth_help)
    assert provider.imap.startswith("imaps://") or provider.needs_ca_file
    for url in filter(None, (provider.imap, provider.caldav)):
        assert providers.for_host(url.split("/")[2]) is provider


def test_hosts():
    assert providers.for_host("P42-CalDAV.icloud.com.").key == "icloud"
    for host in ("", "127.0.0.1", "127.0.0.1:993", "imap.gmail.com.example.test", "notyahoo.com"):
        assert providers.for_host(host) is None


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(MaildayError, match="gmail, microsoft, icloud, fastmail, yahoo, proton"):
        providers.preset("aol", "ann@example.test")


def test_a_tenant_goes_into_every_endpoint_and_the_calendar_is_read_only():
    client = providers.oauth_client("microsoft", "graph", " id ", tenant="firm.example")
    assert client.client_id == "id"
    assert client.scopes == ("https://graph.microsoft.com/Calendars.Read", "offline_access")
    for url in (client.authorize_url, client.token_url, client.device_url):
        assert url.startswith("https://login.microsoftonline.com/firm.example/oauth2/v2.0/")


@pytest.mark.parametrize(
    ("provider", "kind", "client_id", "tenant", "remedy"),
    [
        ("yahoo", "imap", "id", "common", "--token-command"),
        ("microsoft", "caldav", "id", "common", "--imap or --graph"),
        ("google", "graph", "id", "common", "--imap or --caldav"),
        ("google", "imap", " ", "common", "--client-id"),
        ("microsoft", "imap", "id", "../x", "--tenant"),
    ],
)
def test_a_client_that_cannot_work_is_refused(provider, kind, client_id, tenant, remedy):
    with pytest.raises(MaildayError, match=remedy):
        providers.oauth_client(provider, kind, client_id, tenant=tenant)
