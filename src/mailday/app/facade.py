"""Mailday for Python programs."""

import os
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

from mailday.app.queries import views
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.records import (
    Action,
    Bill,
    DailyPlan,
    Event,
    Focus,
    ImportReport,
    Recommendation,
    Skipped,
    Suggestion,
    Task,
    Triage,
)
from mailday.core.settings import Settings, load_settings

PathLike = str | os.PathLike[str]


class Mailday:
    """One user's mail, calendars and records. Use it from one thread.

    Each setting may be given by name (`tz`, `me`, `rules`, `now`...). The rest come from the `MAILDAY_` variables,
    then `config.toml`. Faults that the user can mend raise `MaildayError`.
    """

    def __init__(self, home: PathLike | None = None, **settings: object) -> None:
        self._workspace = Workspace(load_settings({"home": home, **settings})[0])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._workspace.close()

    def import_paths(self, *paths: PathLike) -> ImportReport:
        """Read mail and calendar files, or folders of them, into the store."""
        from mailday.app.sync.importing import Import

        return Import(self._workspace).paths(list(map(Path, paths)))

    def triage(self, *paths: PathLike, skipped: list[Skipped] | None = None) -> Iterator[Triage]:
        """Classify the files' received mail or, with no path, all stored mail.

        What cannot be read is added to `skipped`; without that list it raises.
        """
        from mailday.app.mail import inspecting

        files = list(map(Path, paths))
        judge = inspecting.judge_for_files(self._workspace, files)
        on_skip = _refuse if skipped is None else skipped.append
        mails = (
            inspecting.assisted(
                self._workspace, judge, inspecting.file_mails(self._workspace, files, judge.me.addresses, on_skip)
            )
            if files
            else inspecting.stored_mails(self._workspace)
        )
        return (result for _, result in inspecting.triaged(judge, mails))

    def extract(self, *paths: PathLike, skipped: list[Skipped] | None = None) -> Iterator[Action]:
        """The actions of each message in the files. `skipped` is as for `triage`."""
        from mailday.app.mail import inspecting

        files = list(map(Path, paths))
        judge = inspecting.judge_for_files(self._workspace, files)
        on_skip = _refuse if skipped is None else skipped.append
        mails = inspecting.file_mails(self._workspace, files, judge.me.addresses, on_skip)
        results = inspecting.extracted(judge, inspecting.assisted(self._workspace, judge, mails))
        return (action for _, actions in results for action in actions)

    def plan(self, day: date | str = "today", *, area: str | None = None) -> DailyPlan:
        return views.plan(self._workspace, day, area).public()

    def focus(self, day: date | str = "today", *, area: str | None = None) -> Focus:
        """What to do first, the day's work laid around its meetings, and what does not fit."""
        from mailday.app.queries import focusing

        return focusing.focus(self._workspace, day, area).public()

    def tasks(self, *, closed: bool = False) -> list[Task]:
        """Open tasks; with `closed`, the others too. The same goes for the lists below."""
        return views.tasks(self._workspace, everything=closed)

    def followups(self, *, closed: bool = False) -> list[Task]:
        return views.tasks(self._workspace, waiting=True, everything=closed)

    def bills(self, *, closed: bool = False) -> list[Bill]:
        return views.bills(self._workspace, everything=closed)

    def events(self, first: date | None = None, last: date | None = None, *, closed: bool = False) -> list[Event]:
        """By default the next 30 days. Dated tasks and bills are among them, with `source` `task` or `bill`."""
        return views.events(self._workspace, first, last, everything=closed)

    def suggestions(self, *, closed: bool = False) -> list[Suggestion]:
        from mailday.app.queries import suggesting

        return suggesting.suggestions(self._workspace, everything=closed)


def _refuse(skipped: Skipped) -> None:
    raise MaildayError(
        f"Cannot read {skipped.name}: {skipped.why}", "Pass `skipped=[]` to collect such input and go on"
    )


def recommend(request: Mapping[str, Any], now: datetime, *, literal: bool = False) -> Recommendation:
    """The action planner on `{"action": ..., "memory": ...}`, in the zone of `now`. It reads no settings."""
    from mailday.planner.request import recommend_for

    if now.tzinfo is None:
        raise ValueError("`now` needs a time zone: pass datetime.now(ZoneInfo('Europe/Berlin')), for example")
    return recommend_for(request, Settings(now.tzinfo, now=now, invoice_keywords="literal" if literal else "billing"))
