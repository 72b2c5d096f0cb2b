import sys

import pytest
from msgspec.structs import replace

from mailday.core.accounts import Account, RemoteError, SignInError
from mailday.sources.signin import secrets

ACCOUNT = Account("home", "imap", "imaps://mail.example.test:993", user="ann")
LONG = "".join(f"{number}." for number in range(1200))


@pytest.fixture
def ring(request):
    return request.getfixturevalue("keyring_in_memory")


def python(code):
    return f'"{sys.executable}" -c "{code}"'


@pytest.mark.parametrize("secret", ["pässword ", "x" * 1000, "x" * 1001, LONG, "mailday pieces: a b"])
def test_any_secret_comes_back_whole_and_is_forgotten_whole(ring, secret):
    secrets.keep(ACCOUNT, "token", secret)
    assert secrets.recall(ACCOUNT, "token") == secret
    secrets.forget(ACCOUNT)
    assert ring.entries == {}


def test_replacing_a_long_secret_leaves_no_piece_behind(ring):
    for secret in (LONG, LONG[::-1], "short"):
        secrets.keep(ACCOUNT, "token", secret)
    assert list(ring.entries.values()) == ["short"]


@pytest.mark.parametrize("writes", range(6))
def test_a_write_cut_short_keeps_the_old_secret(ring, writes):
    secrets.keep(ACCOUNT, "token", LONG)
    before = dict(ring.entries)
    ring.writes_left = writes
    with pytest.raises(SignInError, match="did not take") as raised:
        secrets.keep(ACCOUNT, "token", "new" * 1500)
    assert "newnew" not in str(raised.value)
    assert ring.entries == before


def test_a_secret_with_a_piece_missing_is_missing(ring):
    secrets.keep(ACCOUNT, "token", LONG)
    del ring.entries[next(iter(ring.entries))]
    assert secrets.recall(ACCOUNT, "token") is None


def test_a_reused_name_does_not_reach_another_servers_password(ring):
    secrets.keep(ACCOUNT, "password", "hunter2")
    assert secrets.password(ACCOUNT) == "hunter2"
    with pytest.raises(SignInError, match="mailday accounts login home"):
        secrets.password(replace(ACCOUNT, url="imaps://other.example.test:993"))


def test_a_locked_keyring_says_so_and_does_not_stop_removal(ring):
    ring.locked = True
    secrets.forget(ACCOUNT)
    with pytest.raises(RemoteError, match=r"is locked\. Unlock") as caught:
        secrets.password(ACCOUNT)
    assert caught.type is RemoteError


@pytest.mark.usefixtures("no_keyring")
def test_with_no_keyring_the_other_ways_are_named():
    assert not secrets.has_keyring()
    with pytest.raises(SignInError, match=r"no system keyring.*--password-env"):
        secrets.keep(ACCOUNT, "password", "hunter2")


def test_password_from_a_variable(monkeypatch):
    account = replace(ACCOUNT, password_env="ANN_PASSWORD")
    monkeypatch.setenv("ANN_PASSWORD", "hunter2")
    assert secrets.password(account) == "hunter2"
    monkeypatch.delenv("ANN_PASSWORD")
    with pytest.raises(SignInError, match="ANN_PASSWORD is not set"):
        secrets.password(account)


def test_password_is_a_commands_first_line():
    assert secrets.password(replace(ACCOUNT, password_command=python("print('hunter 2'); print('x')"))) == "hunter 2"


@pytest.mark.parametrize(("code", "cause"), [("print('hunter2'); exit(1)", "failed"), ("'hunter2'", "printed nothing")])
def test_a_failing_command_shows_neither_itself_nor_its_output(code, cause):
    with pytest.raises(SignInError, match=cause) as raised:
        secrets.password(replace(ACCOUNT, password_command=python(code)))
    assert "hunter2" not in str(raised.value)
