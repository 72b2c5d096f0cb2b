"""Connecting accounts, importing files, and settings."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from mailday.app.decisions import switches
from mailday.app.queries import connected, views
from mailday.app.setup import accounts, configuring, signing_in
from mailday.app.setup.signing_in import Dialogue, SignIn
from mailday.app.sync import writing
from mailday.app.sync.importing import Import
from mailday.app.sync.syncing import Sync, SyncReport
from mailday.app.workspace import Workspace
from mailday.core.accounts import Account
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, series
from mailday.core.records import Skipped
from mailday.core.times import day_of
from mailday.sources.providers import Provider
from mailday.sources.signin import secrets
from mailday.web import uploads
from mailday.web.actions.records import with_writes
from mailday.web.background import Job, Work
from mailday.web.pages.setup import EDITABLE, provider_of
from mailday.web.visit import Notice, Visit, told

_QUIET = Dialogue(lambda _text: None)


def _begun(visit: Visit, label: str, work: Work) -> Notice:
    visit.background.start(visit.workspace.settings, label, work)
    return Notice("", goes_to="setup")


def _first_look(workspace: Workspace, skipped: Sequence[Skipped]) -> str:
    """What to know about a plan that was just made from old mail."""
    today, zone = workspace.settings.clock().date(), workspace.settings.tz
    late = sum(bill.status == "open" and day_of(bill.due, zone) < today for bill in views.bills(workspace))
    lines = [f"Skipped {Path(one.name).name.removeprefix('file-')}: {one.why}." for one in skipped[:3]]
    lines += [f"{len(skipped) - 3} more were skipped."] * (len(skipped) > 3)
    lines += [f"{count(late, 'bill is', 'bills are')} past due. Tick what you have paid already."] * bool(late)
    return " ".join(lines)


def _first_sync(visit: Visit, workspace: Workspace, job: Job, names: Sequence[str]) -> str:
    job.label, job.told = "Looking at the account", ""
    with visit.background.turn:
        reports = Sync(workspace, job.meter).run(names, older_at_most=0)
    return " ".join([f"Connected {series(names)}.", *_faults(reports), _first_look(workspace, ())])


def _way(visit: Visit, provider: Provider) -> SignIn:
    source, is_oauth = visit.text("source"), bool(visit.text("client_id"))
    if source or is_oauth or visit.text("ca_file"):
        visit.require_computer("sign in that way")
    if not (source or is_oauth or visit.fields.get("password")):
        raise MaildayError("It does not say how to sign in", "Fill in the password, or the way that is offered")
    if source and secrets.has_keyring():
        raise MaildayError("This system has a keyring", "Type the password, or use `mailday accounts add`")
    return SignIn(
        password_env=source[1:] * source.startswith("$"),
        password_command=source * (not source.startswith("$")),
        oauth=provider.oauth if is_oauth else None,
        client_id=visit.text("client_id"),
        tenant=visit.text("tenant") or "common",
        ca_file=visit.text("ca_file"),
    )


def connect(visit: Visit) -> Notice:
    visit.background.check_idle()
    address, provider = signing_in.checked_address(visit.text("address")), provider_of(visit)
    way = _way(visit, provider)
    secret = visit.fields.get("client_secret" if way.oauth else "password", "")
    by_graph = bool(visit.text("graph")) and way.oauth == "microsoft"
    mail = way.on(signing_in.mail_account(visit.workspace, address, provider, by_graph=by_graph))
    calendar = signing_in.calendar_account(mail, provider, way) if visit.text("calendar") else None
    others = [(calendar, way)] if calendar else []
    others += [(Account(f"{mail.name}-calendar", "ics", link), SignIn()) for link in [visit.text("link")] if link]
    if not way.oauth:  # a wrong password is told at once, beside its field
        signing_in.connect(visit.workspace, mail, way, _QUIET, secret)

    if visit.text("stars") and "stars" not in visit.origins:
        configuring.save_settings(visit.workspace.settings.home, {"stars": "tasks"})

    def work(workspace: Workspace, job: Job) -> str:
        dialogue, names = Dialogue(job.tell, opens_browser=False), [mail.name]
        if way.oauth:
            signing_in.connect(workspace, mail, way, dialogue, secret)
        for account, its_way in others[:1]:
            try:
                signing_in.connect(workspace, its_way.on(account), its_way, dialogue, secret)
                names.append(account.name)
            except MaildayError as error:
                workspace.warn(f"The calendar was not added. {error}")
        return _first_sync(visit, workspace, job, names)

    return _begun(visit, "Signing in", work)


def add_calendar(visit: Visit) -> Notice:
    visit.background.check_idle()
    taken, user = {one.name for one in connected.listed(visit.workspace)}, visit.text("user")
    names = (f"calendar{number if number > 1 else ''}" for number in range(1, len(taken) + 2))
    name = next(name for name in names if name not in taken)
    if user and not visit.fields.get("password"):
        raise MaildayError("A CalDAV server needs the password too", "Fill it in")
    account = SignIn().on(
        Account(name, "caldav" if user else "ics", visit.text("link"), user, todo_lists=bool(visit.text("lists")))
    )
    signing_in.connect(visit.workspace, account, SignIn(), _QUIET, visit.fields.get("password", ""))
    return _begun(visit, "Reading the calendar", lambda workspace, job: _first_sync(visit, workspace, job, [name]))


def login(visit: Visit) -> Notice:
    account = connected.chosen(visit.workspace, [visit.text("name")])[0].account
    if not account.oauth:
        if not visit.fields.get("password"):
            raise MaildayError("The password is empty", "Type it")
        found, _ = signing_in.connect(visit.workspace, account, SignIn(), _QUIET, visit.fields["password"])
        return Notice(f"{account.name} works: {found}.")
    visit.require_computer("sign in that way")

    def work(workspace: Workspace, job: Job) -> str:
        signing_in.connect(workspace, account, SignIn(), Dialogue(job.tell, opens_browser=False))
        return _first_sync(visit, workspace, job, [account.name])

    return _begun(visit, "Signing in", work)


def import_files(visit: Visit) -> Notice:
    """`sent` names the files that the browser has uploaded, a line each."""
    folder = visit.workspace.path.parent
    paths = [uploads.path_of(folder, name) for name in visit.text("sent").splitlines()]
    if typed := visit.text("path").strip("\"'"):
        visit.require_computer("name a path")
        paths.append(Path(typed).expanduser())
    if not paths:
        raise MaildayError("No file was chosen", "Choose files, or give a path")
    if missing := [path for path in paths if not os.path.exists(path)]:
        raise MaildayError(f"There is nothing at {missing[0]}", "Check the path")

    def work(workspace: Workspace, job: Job) -> str:
        job.total = sum(path.stat().st_size for path in paths) if all(map(Path.is_file, paths)) else 0
        try:
            report = Import(workspace, job.advance).paths(paths)
        finally:
            shutil.rmtree(uploads.path_of(folder, "").parent, ignore_errors=True)
        if not (report.messages or report.known or report.events):
            remedy = _first_look(workspace, report.skipped).rstrip(".") or "Choose mbox, .eml, .msg or .ics files"
            raise MaildayError("No mail or calendar was found there", remedy)
        who = f"Your address is taken to be {series(report.me)}." if report.me else "Give your address under Settings."
        read = f"Read {count(report.messages, 'new message')} and {count(report.events, 'event')}."
        return " ".join([read, *[who] * (not workspace.settings.me), _first_look(workspace, report.skipped)])

    return _begun(visit, "Reading your files", work)


def _faults(reports: Sequence[SyncReport]) -> list[str]:
    faults = [f"{report.account}: {report.fault}" for report in reports if report.fault]
    return faults + [f"Skipped {one.name}: {one.why}." for report in reports for one in report.skipped[:1]]


def sync(visit: Visit) -> Notice:
    with visit.background.turn:
        reports = Sync(visit.workspace).run([visit.text("name")] if "name" in visit.fields else [], older_at_most=0)
    news = f"{count(sum(report.messages for report in reports), 'new message')}."
    return Notice(" ".join([news, *_faults(reports)]), fault=bool(_faults(reports)))


def switch(visit: Visit) -> Notice:
    what, workspace = visit.one_of("what", tuple(switches.SWITCHES)), visit.workspace
    place = {name: visit.text(name) for name in ("folder", "calendar")}
    decision = switches.switch(workspace, visit.text("name"), what, on="off" not in visit.fields, **place)
    decision, steps = writing.switch(workspace, decision)
    return with_writes(told(decision), steps)


def remove_account(visit: Visit) -> Notice:
    with visit.background.turn:
        accounts.remove(visit.workspace, visit.text("name"))
    return Notice(f"Removed {visit.text('name')}. Its stored mail stays.")


def save_settings(visit: Visit) -> Notice:
    offered = (name for names in EDITABLE.values() for name in names if name in visit.fields)
    typed = {name: visit.text(name) for name in offered if visit.text(name) != visit.text(f"was_{name}")}
    if "web_address" in typed:
        visit.require_computer("change the page's address")
    if typed:
        configuring.save_settings(visit.workspace.settings.home, typed)
    return Notice(f"Saved {count(len(typed), 'setting')}." if typed else "Nothing was changed.")
