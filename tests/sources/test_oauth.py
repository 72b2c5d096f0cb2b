import re
import socket
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError, URLError
from urllib.parse import parse_qsl, urlsplit

import pytest
import trustme
from msgspec.structs import replace

from mailday.core.accounts import Account, RemoteError, SignInError
from mailday.core.errors import MaildayError
from mailday.sources.signin import oauth, oauth_browser, oauth_device, secrets
from tests.sources.fake_oauth import FakeOAuth, visit

pytestmark = pytest.mark.usefixtures("keyring_in_memory")
both = pytest.mark.parametrize("server", ["google", "microsoft"], indirect=True)
google = pytest.mark.parametrize("server", ["google"], indirect=True)


@pytest.fixture
def server(request):
    with FakeOAuth(getattr(request, "param", "microsoft")) as running:
        yield running


@pytest.fixture
def account(server):
    return Account("work", "imap", "imaps://mail.example.test:993", user=server.user, oauth=server.client())


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(oauth_device, "sleep", waited.append)
    return waited


def sign_in(server, account, tell=None, **options):
    options = {"client_secret": server.client_secret, "open_browser": False, **options}
    oauth.sign_in(account, tell or server.browse, **options)


def link_in(message):
    return re.search(r"http\S+", message)[0]


def request_in(message):
    return dict(parse_qsl(urlsplit(link_in(message)).query))


@both
def test_a_browser_sign_in_gives_a_token_that_is_reused(server, account, capfd):
    sign_in(server, account)
    token = oauth.access_token(account)
    assert server.access_tokens[token] == set(account.oauth.scopes)
    assert oauth.access_token(account) == token
    assert len(server.asked("/token")) == 1
    assert capfd.readouterr() == ("", "")


@both
def test_refreshing_goes_on_working_whether_or_not_tokens_rotate(server, account):
    sign_in(server, account)
    tokens = {oauth.access_token(account, fresh=True) for _ in range(3)}
    assert len(tokens) == 3
    assert tokens < set(server.access_tokens)
    assert [secrets.recall(account, "token")] == list(server.refresh_tokens)


def test_a_token_is_renewed_shortly_before_it_expires(server, account, monkeypatch):
    sign_in(server, account)
    first, now = oauth.access_token(account), time.time()
    monkeypatch.setattr(time, "time", lambda: now + 3000)
    assert oauth.access_token(account) == first
    monkeypatch.setattr(time, "time", lambda: now + 3550)
    with ThreadPoolExecutor(4) as pool:
        renewed = set(pool.map(oauth.access_token, [account] * 4))
    assert renewed == set(server.access_tokens) - {first}
    assert len(renewed) == 1


def test_accounts_do_not_share_tokens(server, account):
    sign_in(server, account)
    with pytest.raises(SignInError, match=r"no sign-in.*mailday accounts login diary"):
        oauth.access_token(replace(account, name="diary", oauth=server.client("graph")))


def test_a_token_command_needs_no_server(server, account):
    account = replace(account, oauth=None)
    assert not oauth.uses_tokens(account)
    account = replace(account, token_command=f'"{sys.executable}" -c "print(123)"')
    assert oauth.uses_tokens(account)
    assert oauth.access_token(account) == "123"


def test_the_browser_is_opened_and_the_port_closed_afterwards(server, account, monkeypatch):
    monkeypatch.setattr("webbrowser.open", visit)
    told = []
    sign_in(server, account, told.append, open_browser=True)
    assert oauth.access_token(account) in server.access_tokens
    with pytest.raises(URLError):
        visit(request_in(told[0])["redirect_uri"])


def test_stray_requests_and_idle_connections_do_not_end_the_wait(server, account):
    def tell(message):
        back = request_in(message)["redirect_uri"]
        with socket.create_connection(("127.0.0.1", urlsplit(back).port)):
            for stray in ("favicon.ico", "?code=x", "?code=x&state=%C3%A9", "?error=access_denied&state=wrong"):
                with pytest.raises(HTTPError, match="400"):
                    visit(f"{back}/{stray}")
            server.browse(message)

    sign_in(server, account, tell)
    assert oauth.access_token(account) in server.access_tokens


def test_a_code_made_for_another_challenge_is_refused(server, account):
    def tell(message):
        visit(link_in(message).replace(request_in(message)["code_challenge"], "A" * 43))

    with pytest.raises(SignInError, match="invalid_grant"):
        sign_in(server, account, tell)


def test_a_sign_in_that_nobody_finishes_ends(server, account, monkeypatch):
    monkeypatch.setattr(oauth_browser, "WAIT_SECONDS", 0.01)
    with pytest.raises(SignInError, match=r"not finished in time.*login work.*mailday doctor"):
        sign_in(server, account, [].append)


@both
def test_a_declined_sign_in_leaves_the_earlier_one(server, account):
    sign_in(server, account)
    server.consent_refusal = {"error": "access_denied"}
    with pytest.raises(SignInError, match=r"declined.*login work"):
        sign_in(server, account)
    assert oauth.access_token(account, fresh=True) in server.access_tokens


@pytest.mark.parametrize("code", ["AADSTS65001", "AADSTS90094", "AADSTS53003"])
def test_blocked_consent_points_to_the_request_for_the_administrator(server, account, code):
    server.consent_refusal = {"error": "access_denied", "error_description": f"{code}: not allowed"}
    with pytest.raises(oauth.ConsentBlockedError, match=f"{code}.*mailday doctor"):
        sign_in(server, account)


@pytest.mark.parametrize(
    ("server", "scope", "cause"),
    [("google", "https://mail.google.com/", "tick every box"), ("microsoft", "offline_access", "no lasting token")],
    indirect=["server"],
)
def test_half_a_grant_is_not_kept(server, account, scope, cause):
    server.unticked = {scope}
    with pytest.raises(SignInError, match=cause):
        sign_in(server, account)
    assert secrets.recall(account, "token") is None


def test_microsofts_short_scope_names_count_as_granted(server, account):
    issued = {"access_token": "a", "refresh_token": "r", "expires_in": "3599", "scope": "calendars.read User.Read"}
    server.token_replies = [(200, {}, issued)]
    account = replace(account, oauth=server.client("graph"))
    sign_in(server, account)
    assert oauth.access_token(account) == "a"


@google
def test_googles_client_secret_is_needed_once(server, account):
    with pytest.raises(SignInError, match="--client-secret-env"):
        sign_in(server, account, client_secret="")
    assert server.requests == []
    with pytest.raises(SignInError, match=r"does not accept this OAuth client \(invalid_client\)"):
        sign_in(server, account, client_secret="wrong")
    sign_in(server, account)
    sign_in(server, account, client_secret="")
    assert len(server.refresh_tokens) == 2


def test_with_no_keyring_the_user_is_not_sent_to_the_browser(server, account, request):
    request.getfixturevalue("no_keyring")
    with pytest.raises(SignInError, match=r"no system keyring.*--token-command"):
        sign_in(server, account)
    assert server.requests == []


@both
def test_a_revoked_token_is_tried_once_and_never_shown(server, account):
    sign_in(server, account)
    kept = secrets.recall(account, "token")
    server.revoke()
    with pytest.raises(SignInError, match=r"expired or was revoked.*mailday accounts login work") as raised:
        oauth.access_token(account, fresh=True)
    assert kept not in "".join(traceback.format_exception(raised.value))
    assert len(server.asked("/token")) == 2
    with pytest.raises(SignInError):
        oauth.access_token(account)


def refusal(error, description=None):
    return 400, {}, {"error": error, "error_description": description}


@pytest.mark.parametrize(
    ("reply", "kind", "text"),
    [
        (refusal("invalid_grant", "AADSTS65001: no consent"), oauth.ConsentBlockedError, "mailday doctor"),
        (refusal("invalid_grant", "AADSTS700082: inactive"), SignInError, r"revoked \(AADSTS700082\)"),
        (refusal("invalid_client", "AADSTS7000218: no secret"), SignInError, "public client flows"),
        (refusal("invalid_request", "AADSTS50194: single tenant"), SignInError, "--tenant"),
        (refusal("invalid_scope"), SignInError, "scopes"),
        (refusal("Bad token 1//abc"), SignInError, r"\(unknown error\)"),
        (refusal("temporarily_unavailable"), RemoteError, "Try again later"),
        ((503, {}, b"busy"), RemoteError, "Try again later"),
        ((429, {}, {"error": "invalid_grant"}), RemoteError, "Try again later"),
        ((200, {}, b"<html>Hotel wifi</html>"), RemoteError, "proxy"),
        ((200, {}, b'{"access_token": "\xff"}'), RemoteError, "proxy"),
        ((200, {}, {"token_type": "Bearer"}), RemoteError, "proxy"),
        ((200, {}, {"access_token": ""}), RemoteError, "proxy"),
        ((307, {"Location": "/elsewhere"}, b""), RemoteError, "HTTP 307"),
        ((200, {"Content-Length": "99"}, b"{"), RemoteError, "link to 127.0.0.1 failed"),
    ],
)
def test_each_failed_refresh_has_its_remedy_and_loses_nothing(server, account, reply, kind, text):
    sign_in(server, account)
    server.token_replies = [reply]
    with pytest.raises(RemoteError, match=text) as raised:
        oauth.access_token(account, fresh=True)
    assert raised.type is kind
    assert oauth.access_token(account) in server.access_tokens


def test_tokens_go_only_to_a_verified_server(account, tmp_path):
    ca = trustme.CA()
    ca.cert_pem.write_to_path(tmp_path / "ca.pem")
    with FakeOAuth(ca=ca) as server:
        account = replace(account, oauth=server.client())
        server.refresh_tokens["kept"] = set(account.oauth.scopes)
        secrets.keep(account, "token", "kept")
        with pytest.raises(SignInError, match="certificate"):
            oauth.access_token(account)
        assert server.requests == []
        assert oauth.access_token(replace(account, ca_file=str(tmp_path / "ca.pem"))) in server.access_tokens


def test_an_unencrypted_sign_in_page_is_never_offered(server, account):
    account = replace(account, oauth=replace(account.oauth, authorize_url="http://login.example.test/"))
    with pytest.raises(MaildayError, match="not encrypted"):
        sign_in(server, account, pytest.fail)


def test_device_sign_in_keeps_to_the_pace_that_it_is_given(server, account, waits):
    server.device_polls = ["authorization_pending", "slow_down", "authorization_pending"]
    told = []
    sign_in(server, account, told.append, device=True)
    assert server.user_code in told[0]
    assert waits == [1, 1, 6, 6]
    assert oauth.access_token(account, fresh=True) in server.access_tokens


@pytest.mark.parametrize(
    ("polls", "text"),
    [(["slow_down"] * 99, "in time"), (["expired_token"], "in time"), (["authorization_declined"], "declined")],
)
def test_device_sign_in_ends(server, account, waits, polls, text):
    server.device_polls = list(polls)
    with pytest.raises(SignInError, match=text):
        sign_in(server, account, device=True)
    assert sum(waits) <= 60


def test_device_sign_in_outlasts_only_a_short_outage(server, account, waits):
    server.token_replies = [(503, {}, b"")] * 3
    with pytest.raises(RemoteError, match="503"):
        sign_in(server, account, device=True)
    assert waits == [1, 2, 4]
    server.token_replies = [(503, {}, b"")] * 2
    sign_in(server, account, device=True)
    assert oauth.access_token(account) in server.access_tokens


@google
def test_google_has_no_device_sign_in(server, account):
    with pytest.raises(SignInError, match="Leave out --device"):
        sign_in(server, account, device=True)


def test_the_request_for_the_administrator_fits_the_account(server, account):
    mail = oauth.admin_request(account)
    for needed in (
        server.client_id,
        *account.oauth.scopes,
        server.user,
        "ImapEnabled",
        "never sends",
        "mailday import",
    ):
        assert needed in mail
    calendar = oauth.admin_request(replace(account, kind="graph", oauth=server.client("graph")))
    assert "Calendars.Read" in calendar
    assert "IMAP" not in calendar
    assert "Client id" not in oauth.admin_request(replace(account, oauth=None))
