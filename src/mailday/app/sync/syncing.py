"""Syncing every account. One that fails does not stop the others."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from math import ceil

from msgspec import Struct

from mailday.app.mail.inspecting import assist_recent
from mailday.app.mail.rereading import catch_up
from mailday.app.queries.connected import chosen
from mailday.app.sync import stars, writing
from mailday.app.sync.importing import Import
from mailday.app.sync.mail_sync import MailSync
from mailday.app.sync.steps import Step
from mailday.app.workspace import Workspace
from mailday.calendars.entries import Entry
from mailday.core.accounts import RemoteError, SignInError, ThrottledError
from mailday.core.phrasing import count, series
from mailday.core.records import Skipped
from mailday.reader.reader import Reader
from mailday.sources.calendar_source import calendar_source
from mailday.sources.mail_source import mail_source
from mailday.store import accounts, calendars, folders, locks
from mailday.store.accounts import StoredAccount

# Given a label and a number of messages, gives a function that is told how many more are done.
Meter = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


class SyncReport(Struct):
    account: str
    messages: int = 0
    events: int = 0
    waiting: int = 0  # messages that are not read yet
    fault: str | None = None
    needs_you: bool = False  # trying again cannot help
    skipped: tuple[Skipped, ...] = ()
    writes: tuple[Step, ...] = ()


@contextmanager
def no_meter(_label: str, _total: int) -> Iterator[Callable[[int], None]]:
    yield lambda _done: None


class Sync:
    def __init__(self, workspace: Workspace, meter: Meter = no_meter, workers: int = 1) -> None:
        self._workspace, self._meter, self._workers = workspace, meter, workers
        self._missed: dict[str, list[str]] = {}

    def run(
        self, names: Sequence[str] = (), *, older_at_most: int | None = None, dry_run: bool = False
    ) -> list[SyncReport]:
        """Every account's recent mail and calendars come before any older mail, so the plan is right early."""
        workspace, connected = self._workspace, chosen(self._workspace, names)
        _ = workspace.rules
        reports = {stored.account.name: SyncReport(stored.account.name) for stored in connected}
        with locks.exclusive(workspace.path.parent, "sync"):
            stars.begin(workspace)
            for stored in connected:
                self._attempt(stored, reports[stored.account.name], recent=True)
            for stored in connected:
                report = reports[stored.account.name]
                if older_at_most != 0 and report.waiting > len(report.skipped) and not report.fault:
                    self._attempt(stored, report, recent=False, most=older_at_most)
        for skipped in catch_up(workspace, self._workers):  # stored mail belongs to no one account
            workspace.warn(f"Kept the earlier reading of {skipped.name}: {skipped.why}")
        assist_recent(workspace)
        if not dry_run:
            stars.follow(workspace)
        for step in writing.reconcile(
            workspace, [name for name in reports if not reports[name].fault], dry_run=dry_run
        ):
            reports[step.account].writes += (step,)
        workspace.refresh()
        return list(reports.values())

    def _attempt(self, stored: StoredAccount, report: SyncReport, *, recent: bool, most: int | None = None) -> None:
        database, name, now = self._workspace.database(), stored.account.name, self._workspace.settings.clock()
        missed = self._missed.setdefault(name, [])
        try:
            if (wait := accounts.paused_until(database, name) - now.timestamp()) > 0:
                raise ThrottledError(f"Its server has asked for {count(ceil(wait), 'more second')} of quiet", wait)
            if stored.account.source_kind.holds == "mail":
                self._mail(stored, report, recent, most)
            else:
                self._calendar(stored, report)
        except RemoteError as fault:
            report.fault, report.needs_you = str(fault), isinstance(fault, SignInError)
            if isinstance(fault, ThrottledError) and fault.seconds:
                accounts.note_pause(database, name, self._workspace.settings.clock().timestamp() + fault.seconds)
        report.waiting = folders.count_waiting(database, name)
        # A sync that skipped mail is not healthy, though the rest of its work goes on.
        lacks = [count(missed.count(""), "message")] * ("" in missed) + list(dict.fromkeys(filter(None, missed)))
        partly = f"The last sync skipped {series(lacks[:4])}, so the plan may lack something." * bool(lacks)
        accounts.note_sync(database, name, None if report.fault else now, report.fault or partly)

    def _mail(self, stored: StoredAccount, report: SyncReport, recent: bool, most: int | None) -> None:
        importer = Import(self._workspace, workers=self._workers, first_import=stored.added)
        try:
            with mail_source(stored.account).connect(stored.account) as session:
                sync = MailSync(
                    self._workspace, stored.account.name, session, importer, self._missed[stored.account.name]
                )
                sync.look()
                label = f"{stored.account.name}: {'recent' if recent else 'older'} mail"
                with self._meter(label, sync.count(recent=recent)) as advance:
                    sync.fetch(advance, recent=recent, most=most)
        finally:
            report.messages += importer.new
            report.skipped += tuple(importer.skipped)
            if importer.new:
                importer.guess_user()

    def _calendar(self, stored: StoredAccount, report: SyncReport) -> None:
        from mailday.calendars.read import read_calendar

        settings, database, name = self._workspace.settings, self._workspace.database(), stored.account.name
        changes = calendar_source(stored.account).read(stored.account, stored.state, settings.clock().date())
        items: dict[str, list[Entry]] = {item: [] for item in changes.removed}
        report.skipped += changes.skipped
        for item, data in changes.updated.items():
            items[item], skipped = read_calendar(data, f"an event of {name}", settings.tz)
            report.skipped += tuple(skipped)
            report.events += len({entry.uid for entry in items[item] if not entry.details.mirror})
        with database.writing():
            calendars.put_items(database, name, items, Reader.of(settings).stamp, whole=changes.whole)
            accounts.set_state(database, name, changes.state)
