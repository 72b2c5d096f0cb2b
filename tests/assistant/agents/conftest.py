from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mailday.app.setup.demo import USER, write_week
from mailday.app.sync.importing import Import
from mailday.app.workspace import Workspace
from mailday.core.settings import Settings

NOW = datetime(2026, 3, 10, 8, 30, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.fixture(scope="session")
def week(tmp_path_factory):
    """The demo week on Tuesday 10 March at 08:30. Asking changes nothing, so tests share it."""
    folder = tmp_path_factory.mktemp("week")
    write_week(folder / "mail", NOW)
    workspace = Workspace(Settings(NOW.tzinfo, folder / "home", NOW, (USER,)))
    Import(workspace).paths([folder / "mail"])
    yield workspace
    workspace.close()
