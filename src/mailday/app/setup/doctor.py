"""Checking everything that can be set up wrongly."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from mailday.app.queries import health
from mailday.app.setup import accounts
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, series
from mailday.core.settings import load_settings
from mailday.reader.acts import base_model
from mailday.store import accounts as stored_accounts
from mailday.store import folders, messages


class Diagnosis(Struct, frozen=True):
    subject: str
    ok: bool
    text: str
    remedy: str | None = None
    letter: str | None = None  # to send to an administrator


def _tried(subject: str, check: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(subject, True, check())
    except MaildayError as error:
        return Diagnosis(subject, False, f"{error.cause}.", f"{error.remedy}.")


def examine(given: Mapping[str, object]) -> Iterator[Diagnosis]:
    yield (finding := _tried("settings", lambda: f"time zone {load_settings(given)[0].tz}"))
    if not finding.ok:
        return
    with closing(Workspace(load_settings(given)[0])) as workspace:
        yield _tried("rules", partial(_rules, workspace))
        yield (finding := _tried("store", partial(_store, workspace)))
        if not finding.ok:
            return
        yield _reader(workspace)
        yield _tried("you", partial(_addresses, workspace))
        for stored in stored_accounts.sources(workspace.database()):
            account = stored.account
            finding = _tried(f"account {account.name}", partial(_account, workspace, stored))
            if not finding.ok and account.oauth and account.oauth.provider == "microsoft":
                from mailday.sources.signin.oauth import admin_request

                finding = replace(finding, letter=admin_request(account))
            yield finding


def _rules(workspace: Workspace) -> str:
    bullets = workspace.rules.bullets
    advice = sum(bullet.status == "advice" for bullet in bullets)
    return count(len(bullets), "bullet") + f", {advice} of them only advice (see `mailday rules check`)" * bool(advice)


def _store(workspace: Workspace) -> str:
    path, database = workspace.path, workspace.database()
    if not path.exists():
        return "nothing is stored yet"
    database.verify()
    if not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        raise MaildayError(f"{path} is read-only", "Allow writing to it and its folder")
    if os.name == "posix" and path.stat().st_mode & 0o077:
        raise MaildayError(f"Others can read {path}", "Run `chmod 600` on it")
    return f"{count(messages.count(database), 'message')}, {path.stat().st_size / 2**20:,.0f} MB"


def _reader(workspace: Workspace) -> Diagnosis:
    """The built-in model is a lesser choice and no fault."""
    try:
        folder = workspace.reader().base_model
    except MaildayError as error:
        return Diagnosis("reader", False, f"{error.cause}.", f"{error.remedy}.")
    if folder:
        return Diagnosis("reader", True, f"the encoder, on {base_model.NAME}")
    why = (
        "`encoder` is off"
        if workspace.settings.encoder == "off"
        else "the base model is not downloaded; `mailday reprocess` tries again"
    )
    return Diagnosis("reader", True, f"the small built-in model, which misses more: {why}")


def _addresses(workspace: Workspace) -> str:
    if not workspace.addresses() and messages.count(workspace.database()):
        raise MaildayError("Your address is not known", "Set `me` in config.toml")
    return series(workspace.addresses()) or "not known yet"


def _account(workspace: Workspace, stored: stored_accounts.StoredAccount) -> str:
    database, name = workspace.database(), stored.account.name
    found = accounts.check(stored.account, workspace)
    if stored.fault or health.is_stale(stored, workspace.settings):
        raise MaildayError(f"It works now ({found}), but is not up to date", "Run `mailday sync`, or `mailday watch`")
    if fault := stored_accounts.writing_fault(database, name):
        raise MaildayError("Something that you approved has not been written", fault.rstrip("."))
    waiting = folders.count_waiting(database, name)
    unmade = sum(write.account == name and write.state == "begun" for write in stored_accounts.writes(database))
    rest = [count(number, noun) for number, noun in ((waiting, "message"), (unmade, "write")) if number]
    return found + f"; {series(rest)} left for the next sync" * bool(rest)
