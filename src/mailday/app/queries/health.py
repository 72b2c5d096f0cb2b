"""Whether the plan can be trusted: a quiet plan must never hide a dead sync."""

from datetime import timedelta

from mailday.app.workspace import Workspace
from mailday.core.settings import Settings
from mailday.core.times import local, when_words
from mailday.store import accounts


def is_stale(stored: accounts.StoredAccount, settings: Settings) -> bool:
    return not stored.synced or settings.clock() - stored.synced > timedelta(hours=settings.stale_after_hours)


def warnings(workspace: Workspace) -> list[str]:
    settings, found = workspace.settings, []
    now = settings.clock()
    for stored in accounts.sources(workspace.database()):
        name = stored.account.name
        last = (
            f"last synced {when_words(local(stored.synced, settings.tz), now.date())}"
            if stored.synced
            else "never synced"
        )
        if stored.fault:
            found.append(f"The account {name} is failing ({last}). {stored.fault}")
        elif is_stale(stored, settings):
            found.append(f"The account {name} was {last}, so this may be out of date. Run `mailday sync`.")
        elif fault := accounts.writing_fault(workspace.database(), name):
            found.append(f"Something that you approved has not been written to {name}. {fault}")
    return found
