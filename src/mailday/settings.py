"""The one settings object, and where each of its values comes from."""

import os
import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, tzinfo
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Struct

from mailday.errors import MaildayError
from mailday.textfiles import decode
from mailday.times import DAY, WEEKDAYS, instant, parse_iso


class Settings(Struct, frozen=True):
    tz: tzinfo = UTC
    home: Path | None = None
    now: datetime | None = None
    me: tuple[str, ...] = ()
    rules: Path | None = None
    date_order: Literal["auto", "day-first", "month-first"] = "auto"
    invoice_keywords: Literal["billing", "literal"] = "billing"
    meeting_prep: Literal["asked", "always", "never"] = "asked"
    bill_horizon_days: int = 7
    task_window_days: int = 0
    work_days: tuple[int, ...] = (0, 1, 2, 3, 4)
    work_hours: tuple[time, time] = (time(9), time(17))
    overdue_expiry_days: int = 14
    undated_expiry_days: int = 30
    followup_expiry_days: int = 30
    nudge_after_days: int = 3
    calendar: str | None = None
    stale_after_hours: int = 12
    sync_minutes: int = 5
    brief_at: time | None = None
    notice_command: str | None = None
    llm_model: str | None = None
    llm_api: Literal["openai", "anthropic"] = "openai"
    llm_url: str | None = None
    llm_key_env: str | None = None
    llm_triage: Literal["off", "unsure", "all"] = "off"
    llm_context_tokens: int = 4096
    llm_seconds: int = 120
    llm_daily_calls: int = 200
    llm_daily_tokens: int = 500_000

    def clock(self) -> datetime:
        return (self.now or datetime.now(UTC)).astimezone(self.tz)

    def fixed_clock(self) -> datetime:
        """The clock with its offset fixed, as it is stored."""
        return instant(self.clock(), self.tz)

    def next_working_day(self, day: date) -> date:
        day += DAY
        while day.weekday() not in self.work_days:
            day += DAY
        return day


def config_folder(home: Path | None) -> Path:
    if home:
        return home
    import platformdirs

    return platformdirs.user_config_path("mailday", appauthor=False)


def data_folder(home: Path | None) -> Path:
    if home:
        return home
    import platformdirs

    return platformdirs.user_data_path("mailday", appauthor=False)


def rules_file_at(path: Path) -> Path:
    """The file itself or, for a folder, its SKILL.md in any letter case."""
    if path.is_dir():
        return min((one for one in path.iterdir() if one.name.lower() == "skill.md"), default=path / "SKILL.md")
    return path


def _nearest(word: str, choices: list[str]) -> str | None:
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    return next((by_lower[match] for match in get_close_matches(word.lower(), by_lower, 1)), None)


def _items(value: object) -> list[str]:
    parts = value if isinstance(value, list | tuple) else str(value).replace(";", ",").split(",")
    return [text for part in parts if (text := str(part).strip())]


def _zone(value: object) -> tzinfo:
    name = str(value).strip()
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        near = _nearest(name, sorted(available_timezones()))
        if near and near.lower() == name.lower():
            return ZoneInfo(near)
        raise ValueError(f"Use an IANA zone such as {near or 'Europe/Berlin'}") from None


def _moment(value: object) -> date:
    try:
        moment = value if isinstance(value, date) else parse_iso(str(value).strip())
    except ValueError:
        moment = None
    if moment is None or not 1970 <= moment.year <= 9000:
        raise ValueError("Use an ISO instant such as 2026-03-10T08:00:00+01:00")
    return moment


def _addresses(value: object) -> tuple[str, ...]:
    addresses = [item.rpartition("<")[2].rstrip(">").lower() for item in _items(value)]
    if not all(address.count("@") == 1 and " " not in address for address in addresses):
        raise ValueError("Give mail addresses, separated by commas")
    return tuple(dict.fromkeys(addresses))


def _path(value: object) -> Path:
    return Path(str(value)).expanduser()


def _days(value: object) -> int:
    text = str(value).strip()
    if not text.isdecimal() or int(text) > 3650:
        raise ValueError("Give a whole number of days from 0 to 3650")
    return int(text)


def _positive(value: object) -> int:
    text = str(value).strip()
    if not text.isdecimal() or not 0 < int(text) <= 10**9:
        raise ValueError("Give a whole number from 1 up")
    return int(text)


def _web_address(value: object) -> str:
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w./-]*)?", text := str(value).strip()):
        raise ValueError("Give an address such as http://localhost:11434/v1")
    return text


def _hour(value: object) -> time:
    try:
        hour, minute = [*map(int, str(value).split(":")), 0][:2]
        return time(hour, minute)
    except ValueError:
        raise ValueError('Give a time on the 24-hour clock, such as "07:30"') from None


def _one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := str(value).strip().lower()) not in choices:
            raise ValueError(f"Use one of: {', '.join(choices)}")
        return word

    return read


def _weekdays(value: object) -> tuple[int, ...]:
    names = [name[:3].lower() for name in WEEKDAYS]
    days: set[int] = set()
    for item in _items(value) or [""]:
        ends = [end.strip()[:3].lower() for end in item.replace("–", "-").split("-")]
        if not set(ends) <= set(names):
            raise ValueError('Name days or ranges of days, such as "mon-fri" or "sun, tue-thu"')
        first, last = names.index(ends[0]), names.index(ends[-1])
        days.update((first + step) % 7 for step in range((last - first) % 7 + 1))
    return tuple(sorted(days))


def _hours(value: object) -> tuple[time, time]:
    try:
        start, end = (time(*map(int, end.split(":")[:2])) for end in str(value).replace("–", "-").split("-"))  # type: ignore[arg-type]
    except ValueError:
        start = end = time()
    if start >= end:
        raise ValueError('Give a range on the 24-hour clock, such as "09:00-17:00"')
    return start, end


class Option(NamedTuple):
    read: Callable[[object], Any]
    about: str


OPTIONS = {
    "home": Option(_path, "One folder for config, rules and data"),
    "now": Option(_moment, "The clock, as an ISO instant, for replays"),
    "tz": Option(_zone, "Your IANA time zone"),
    "me": Option(_addresses, "Your addresses, separated by commas"),
    "rules": Option(_path, "Your SKILL.md, or its folder"),
    "date_order": Option(_one_of("auto", "day-first", "month-first"), "How to read 03/04 if the mail gives no hint"),
    "invoice_keywords": Option(
        _one_of("billing", "literal"), "Count `due` and `amount` in their billing sense, or always"
    ),
    "meeting_prep": Option(_one_of("asked", "always", "never"), "When a meeting gets a preparation task"),
    "bill_horizon_days": Option(_days, "Show a bill this many days before it is due"),
    "task_window_days": Option(_days, "Show a task this many days before it is due"),
    "work_days": Option(_weekdays, "The days on which you work"),
    "work_hours": Option(_hours, "The hours in which to offer meetings"),
    "overdue_expiry_days": Option(_days, "An untouched task from mail expires this many days overdue"),
    "undated_expiry_days": Option(_days, "An untouched, undated task from mail expires after this many days"),
    "followup_expiry_days": Option(_days, "A follow-up expires after this many silent days"),
    "nudge_after_days": Option(_days, "Suggest a nudge after this many silent working days"),
    "calendar": Option(str, "The CalDAV calendar for approved events, if you have several"),
    "stale_after_hours": Option(_positive, "Warn if an account has not synced for this many hours"),
    "sync_minutes": Option(_positive, "While watching, sync at least this often"),
    "brief_at": Option(_hour, "While watching, give notice of the brief at this time"),
    "notice_command": Option(str, "While watching, run this in place of a desktop notice"),
    "llm_model": Option(str, "The model's name; with none, no model is ever used"),
    "llm_api": Option(_one_of("openai", "anthropic"), "Which protocol its server speaks"),
    "llm_url": Option(_web_address, "Its server; by default Ollama's on this machine, or Anthropic's"),
    "llm_key_env": Option(str, "The variable that holds its key"),
    "llm_triage": Option(_one_of("off", "unsure", "all"), "Which recent mail the model also reads"),
    "llm_context_tokens": Option(_positive, "The context size of its server"),
    "llm_seconds": Option(_positive, "How long to wait for one answer"),
    "llm_daily_calls": Option(_positive, "The most calls in a day"),
    "llm_daily_tokens": Option(_positive, "The most tokens in a day"),
}
_NOT_IN_FILE = ("home", "now")


def written_form(name: str, value: object) -> object:
    """A setting's value as it would be written in config.toml."""
    if isinstance(value, tuple):
        if name == "work_hours":
            return "-".join(time.strftime(hour, "%H:%M") for hour in value)
        return ", ".join(WEEKDAYS[item][:3].lower() if name == "work_days" else item for item in value) or None
    if isinstance(value, time):
        return f"{value:%H:%M}"
    if isinstance(value, datetime):
        return value.isoformat()
    return value if value is None or isinstance(value, int) else str(value)


def _read_config(path: Path) -> dict[str, object]:
    try:
        text = decode(path.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise MaildayError(f"Cannot read {path}: {error.strerror}", "Check the path and its permissions") from None
    import tomllib

    try:
        table = tomllib.loads(text.translate(str.maketrans("“”‘’\xa0", "\"\"'' ")))
    except tomllib.TOMLDecodeError as error:
        raise MaildayError(f"{path} is not valid TOML: {error}", 'Write each line as key = "value"') from None
    values = {key.lower().replace("-", "_"): value for key, value in table.items()}
    _check_names(values, [name for name in OPTIONS if name not in _NOT_IN_FILE], str(path))
    if "rules" in values:
        values["rules"] = path.parent / _path(values["rules"])
    return values


def _check_names(values: Mapping[str, object], known: list[str], where: str) -> None:
    for name in values:
        if name not in known:
            near = _nearest(name, known)
            remedy = f"Did you mean `{near}`? `mailday config` lists" if near else "`mailday config` lists"
            raise MaildayError(f"{where} has no setting `{name}`", f"{remedy} the settings")


def _system_zone() -> tzinfo:
    import tzlocal

    try:
        return tzlocal.get_localzone()
    except (KeyError, ValueError, OSError):
        raise MaildayError(
            "The system's time zone is unknown", "Set MAILDAY_TZ, for example to Europe/Berlin"
        ) from None


def load_settings(
    given: Mapping[str, object], environ: Mapping[str, str] = os.environ
) -> tuple[Settings, dict[str, str]]:
    """The settings, and the origin of each that is not a default. Options beat variables, which beat the file."""
    _check_names(given, list(OPTIONS), "Mailday")
    found: dict[str, tuple[object, str]] = {}
    for name in OPTIONS:
        variable = f"MAILDAY_{name.upper()}"
        if given.get(name) is not None:
            found[name] = given[name], "option"
        elif environ.get(variable):
            found[name] = environ[variable], variable
    folder = config_folder(_path(found["home"][0]) if "home" in found else None)
    for name, value in _read_config(folder / "config.toml").items():
        found.setdefault(name, (value, "config.toml"))

    values: dict[str, Any] = {}
    for name, (value, origin) in found.items():
        try:
            values[name] = OPTIONS[name].read(value)
        except ValueError as error:
            raise MaildayError(f"`{value}` is not a valid `{name}` (from {origin})", str(error)) from None
    values["tz"] = values.get("tz") or _system_zone()
    if "now" in values:
        values["now"] = instant(values["now"], values["tz"])
    return Settings(**values), {name: origin for name, (_, origin) in found.items()}
