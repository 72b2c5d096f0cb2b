"""Syncing for as long as it runs, and giving notice of what cannot wait."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from datetime import timedelta
from functools import partial

from mailday.app.queries import briefing
from mailday.app.queries.connected import chosen
from mailday.app.sync import notices
from mailday.app.sync.syncing import Sync, SyncReport
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count
from mailday.core.records import URGENT
from mailday.core.settings import Settings
from mailday.mail.message import Flag
from mailday.sources import backoff
from mailday.sources.mail_source import listening_source
from mailday.store import accounts, messages
from mailday.store.accounts import StoredAccount

TICK_SECONDS = 1.0

_FRESH = timedelta(hours=24)
_MOST_NOTICES = 3
_FAILURES_BEFORE_NOTICE = 5


class _Watched:
    def __init__(self, stored: StoredAccount) -> None:
        self.account = stored.account
        self.news, self.stop = threading.Event(), threading.Event()
        self.due = 0.0
        self.failures = 0
        self.parked = False  # until the user signs in again, since retrying could lock the account
        self._listener: threading.Thread | None = None

    def listen(self) -> None:
        if self._listener is None and (listening := listening_source(self.account)):
            self._listener = threading.Thread(
                target=listening.listen, args=(self.account, self.news, self.stop), daemon=True
            )
            self._listener.start()

    def is_due(self) -> bool:
        return not self.parked and (time.time() >= self.due or (self.news.is_set() and not self.failures))


class Watch:
    def __init__(self, settings: Settings, tell: Callable[[str, str, str], None]) -> None:
        self._settings, self._tell = settings, tell
        self._watched: dict[str, _Watched] = {}
        self._last_fault = ""
        self.stop = threading.Event()

    def run(self, turn: AbstractContextManager[object] | None = None) -> None:
        """With a `turn`, which it holds while it works, it also waits for a first account."""
        with closing(Workspace(self._settings, partial(self._tell, "warning", "Model"))) as workspace:
            if turn is None:
                chosen(workspace)
            try:
                while not self.stop.is_set():
                    with turn or nullcontext():
                        ticks = self._tick(workspace)
                    self.stop.wait(ticks * TICK_SECONDS)
            finally:
                for watched in self._watched.values():
                    watched.stop.set()

    def _tick(self, workspace: Workspace) -> int:
        """Returns how many ticks to wait."""
        try:
            self._follow_accounts(workspace)
            if due := [name for name, watched in self._watched.items() if watched.is_due()]:
                self._sync(workspace, due)
            self._brief(workspace)
        except MaildayError as fault:  # a full disk or a broken rules file: it may be mended while this runs
            if str(fault) != self._last_fault:
                self._notify("fault", "Mailday is held up", str(fault))
            self._last_fault = str(fault)
            return 10
        return 1

    def _follow_accounts(self, workspace: Workspace) -> None:
        """Accounts may be added, mended and removed while this runs."""
        connected = {stored.account.name: stored for stored in accounts.sources(workspace.database())}
        for name, watched in list(self._watched.items()):
            stored = connected.get(name)
            if stored is None or stored.account != watched.account or (watched.parked and not stored.fault):
                self._watched.pop(name).stop.set()
        for name in connected.keys() - self._watched.keys():
            self._watched[name] = _Watched(connected[name])

    def _sync(self, workspace: Workspace, names: list[str]) -> None:
        for name in names:
            self._watched[name].news.clear()
            self._watched[name].due = time.time() + backoff.delay(self._watched[name].failures + 4)
        workspace.forget_rules()
        for report in Sync(workspace).run(names, older_at_most=2000):
            asked = accounts.paused_until(workspace.database(), report.account) - self._settings.clock().timestamp()
            self._note(self._watched[report.account], report, asked)
        self._last_fault = ""
        self._urgent_mail(workspace)

    def _note(self, watched: _Watched, report: SyncReport, asked_pause: float) -> None:
        watched.failures = watched.failures + 1 if report.fault else 0
        watched.parked = report.needs_you
        catching_up = report.waiting > len(report.skipped) and report.messages
        pause = (
            backoff.delay(watched.failures) if report.fault else 0 if catching_up else self._settings.sync_minutes * 60
        )
        watched.due = time.time() + max(pause, asked_pause)
        if not report.fault:
            watched.listen()
        elif report.needs_you or watched.failures == _FAILURES_BEFORE_NOTICE:
            self._notify("fault", f"{report.account} is not syncing", report.fault)
        if report.messages:
            self._tell("sync", report.account, count(report.messages, "new message"))

    def _urgent_mail(self, workspace: Workspace) -> None:
        """Each message once, also across restarts."""
        database, since = workspace.database(), self._settings.clock() - _FRESH
        told = set(map(int, (database.meta("noticed") or "").split()))
        urgent = [note for note in workspace.agenda().recent if note.priority >= URGENT and note.at >= since]
        new = [note for note in urgent if note.key not in told and not messages.flags(database, note.key) & Flag.SEEN]
        for note in new[:_MOST_NOTICES]:
            self._notify("urgent", f"Urgent, from {note.sender}", note.subject)
        if len(new) > _MOST_NOTICES:
            self._notify("urgent", "Urgent", f"{count(len(new) - _MOST_NOTICES, 'more message')}: see `mailday brief`")
        if new:
            database.set_meta("noticed", " ".join(str(note.key) for note in urgent))

    def _brief(self, workspace: Workspace) -> None:
        now, database = self._settings.clock(), workspace.database()
        if (
            self._settings.brief_at
            and database.path
            and now.time() >= self._settings.brief_at
            and database.meta("briefed") != str(now.date())
        ):
            brief = briefing.brief(workspace)
            database.set_meta("briefed", str(now.date()))
            self._notify("brief", brief.plan.summary, " ".join([*brief.warnings, brief.headline]))

    def _notify(self, kind: str, title: str, text: str) -> None:
        self._tell(kind, title, text)
        if fault := notices.give(kind, title, text, self._settings.notice_command):
            self._tell("fault", "The notice could not be given", fault)
