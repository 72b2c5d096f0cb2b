"""A made-up week of mail and meetings, dated around today. The texts are in demo.toml."""

import re
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, time
from email.message import EmailMessage
from email.utils import format_datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

from mailday.app.sync.importing import Import
from mailday.app.workspace import Workspace
from mailday.core.records import ImportReport
from mailday.core.settings import Settings
from mailday.core.times import DAY, full_words

USER = "alex@larchwood.example"
_DAY = re.compile(r"\{(day|ical)([+-]\d+)\}")
_MORNING = time(8, 30)


@contextmanager
def demo_workspace(outer: Settings) -> Iterator[tuple[Workspace, ImportReport]]:
    """Only the zone and the day come from the user's settings. It is always morning, and every day is a working day."""
    now = datetime.combine(outer.clock().date(), _MORNING, outer.tz)
    with tempfile.TemporaryDirectory(prefix="mailday-demo-") as scratch:
        settings = Settings(outer.tz, Path(scratch), now, (USER,), work_days=tuple(range(7)))
        write_week(Path(scratch, "week"), now)
        with closing(Workspace(settings)) as workspace:
            yield workspace, Import(workspace).paths([Path(scratch, "week")])


def write_week(folder: Path, now: datetime) -> None:
    text = files("mailday.app.setup").joinpath("demo.toml").read_text(encoding="utf-8")
    week = tomllib.loads(_DAY.sub(lambda found: _spelled(found[1], now.date() + int(found[2]) * DAY), text))
    folder.mkdir(parents=True)
    (folder / "calendar.ics").write_text(week["calendar"], encoding="utf-8")
    for name, mail in week["mail"].items():
        (folder / f"{name}.eml").write_bytes(_message(name, mail, now).as_bytes())


def _spelled(form: str, day: date) -> str:
    return f"{day:%Y%m%d}" if form == "ical" else full_words(day)


def _message(name: str, mail: dict[str, Any], now: datetime) -> EmailMessage:
    message = EmailMessage()
    message["Message-ID"] = f"<{name}@demo.example>"
    message["Date"] = format_datetime(datetime.combine(now.date() + mail["day"] * DAY, mail["at"], now.tzinfo))
    headers = {"From": f"Alex Rivera <{USER}>", "To": f"Alex Rivera <{USER}>"} | mail["headers"]
    if "answers" in mail:
        headers["In-Reply-To"] = f"<{mail['answers']}@demo.example>"
    for header, value in headers.items():
        message[header] = value
    message.set_content(mail["text"])
    if "invitation" in mail:
        message.add_alternative(mail["invitation"], subtype="calendar", params={"method": "REQUEST"})
    return message
