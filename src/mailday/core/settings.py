"""The one settings object, and where each of its values comes from."""

import os
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, tzinfo
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from mailday.core import setting_values as read
from mailday.core.errors import MaildayError
from mailday.core.textfiles import decode
from mailday.core.times import DAY, WEEKDAYS, instant

CONFIG_FILE = "config.toml"
RULES_FILE = "email-triage-rules/SKILL.md"  # beside it
STORE_FILE = "mailday.db"
HOME = "home"  # the area whose addresses have no colleagues


class Settings(Struct, frozen=True):
    tz: tzinfo = UTC
    home: Path | None = None
    now: datetime | None = None
    me: tuple[str, ...] = ()
    rules: Path | None = None
    areas: tuple[tuple[str, str], ...] = ()  # each account, address or domain with its area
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
    stars: Literal["off", "tasks"] = "off"
    stale_after_hours: int = 12
    sync_minutes: int = 5
    brief_at: time | None = None
    notice_command: str | None = None
    web_address: str | None = None
    encoder: Literal["hub", "off"] | Path = "hub"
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


class Option(NamedTuple):
    read: Callable[[object], Any]
    about: str


OPTIONS = {
    "home": Option(read.path, "One folder for config, rules and data"),
    "now": Option(read.moment, "The clock, as an ISO instant, for replays"),
    "tz": Option(read.zone, "Your IANA time zone"),
    "me": Option(read.addresses, "Your addresses, separated by commas"),
    "rules": Option(read.path, "Your SKILL.md, or its folder"),
    "areas": Option(read.areas, "Accounts, addresses and domains by area: `work: office, acme.example; home: me@…`"),
    "date_order": Option(
        read.one_of("auto", "day-first", "month-first"), "How to read 03/04 if the mail gives no hint"
    ),
    "invoice_keywords": Option(
        read.one_of("billing", "literal"), "Count `due` and `amount` in their billing sense, or always"
    ),
    "meeting_prep": Option(read.one_of("asked", "always", "never"), "When a meeting gets a preparation task"),
    "bill_horizon_days": Option(read.day_count, "Show a bill this many days before it is due"),
    "task_window_days": Option(read.day_count, "Show a task this many days before it is due"),
    "work_days": Option(read.weekdays, "The days on which you work"),
    "work_hours": Option(read.hour_range, "The hours in which to lay out work and offer meetings"),
    "overdue_expiry_days": Option(read.day_count, "An untouched task from mail expires this many days overdue"),
    "undated_expiry_days": Option(read.day_count, "An untouched, undated task from mail expires after this many days"),
    "followup_expiry_days": Option(read.day_count, "A follow-up expires after this many silent days"),
    "nudge_after_days": Option(read.day_count, "Suggest a nudge after this many silent working days"),
    "calendar": Option(str, "The CalDAV calendar for approved events, if you have several"),
    "stars": Option(read.one_of("off", "tasks"), "With `tasks`, a star makes a task, and taking it away finishes that"),
    "stale_after_hours": Option(read.positive, "Warn if an account has not synced for this many hours"),
    "sync_minutes": Option(read.positive, "While watching, sync at least this often"),
    "brief_at": Option(read.clock_time, "When the brief is due, as a notice while watching and in a mailbox"),
    "notice_command": Option(str, "While watching, run this in place of a desktop notice"),
    "web_address": Option(read.https_site, "The https address of your own tunnel or proxy to the web page"),
    "encoder": Option(read.model_source, "Where the reader's base model comes from: `hub`, a folder, or `off`"),
    "llm_model": Option(str, "The model's name; with none, no model is ever used"),
    "llm_api": Option(read.one_of("openai", "anthropic"), "Which protocol its server speaks"),
    "llm_url": Option(read.web_address, "Its server; by default Ollama's on this machine, or Anthropic's"),
    "llm_key_env": Option(str, "The variable that holds its key"),
    "llm_triage": Option(read.one_of("off", "unsure", "all"), "Which recent mail the model also reads"),
    "llm_context_tokens": Option(read.positive, "The context size of its server"),
    "llm_seconds": Option(read.positive, "How long to wait for one answer"),
    "llm_daily_calls": Option(read.positive, "The most calls in a day"),
    "llm_daily_tokens": Option(read.positive, "The most tokens in a day"),
}
_NOT_IN_FILE = ("home", "now")
_MOST_CONFIG_BYTES = 64 * 1024


def written_form(name: str, value: object) -> object:
    """A setting's value as it would be written in config.toml."""
    if isinstance(value, tuple):
        if name == "areas":
            members = {area: [member for member, its in value if its == area] for _, area in value}
            return "; ".join(f"{area}: {', '.join(some)}" for area, some in members.items()) or None
        if name == "work_hours":
            return "-".join(time.strftime(hour, "%H:%M") for hour in value)
        return ", ".join(WEEKDAYS[item][:3].lower() if name == "work_days" else item for item in value) or None
    if isinstance(value, time):
        return f"{value:%H:%M}"
    if isinstance(value, datetime):
        return value.isoformat()
    return value if value is None or isinstance(value, int) else str(value)


def config_text_of(data: bytes) -> str:
    """With the quotes that a word processor has curled made straight."""
    return decode(data).translate(str.maketrans("“”‘’\xa0", "\"\"'' "))


def parse_config(data: bytes) -> dict[str, object]:
    """The values of a config.toml by setting, unchecked."""
    import tomllib

    table = tomllib.loads(config_text_of(data))
    return {key.lower().replace("-", "_"): value for key, value in table.items()}


def _read_config(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_CONFIG_BYTES + 1)
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise MaildayError(f"Cannot read {path}: {error.strerror}", "Check the path and its permissions") from None
    if len(data) > _MOST_CONFIG_BYTES:
        raise MaildayError(
            f"{path} is larger than the limit of {_MOST_CONFIG_BYTES // 1024} KB", "Keep only settings in it"
        )
    try:
        values = parse_config(data)
    except (ValueError, RecursionError) as error:
        raise MaildayError(f"{path} is not valid TOML: {error}", 'Write each line as key = "value"') from None
    check_file_names(values, str(path))
    if "rules" in values:
        values["rules"] = path.parent / read.path(values["rules"])
    return values


def check_file_names(values: Mapping[str, object], where: str) -> None:
    _check_names(values, [name for name in OPTIONS if name not in _NOT_IN_FILE], where)


def _check_names(values: Mapping[str, object], known: list[str], where: str) -> None:
    for name in values:
        if name not in known:
            near = read.nearest(name, known)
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
    folder = config_folder(read.path(found["home"][0]) if "home" in found else None)
    for name, value in _read_config(folder / CONFIG_FILE).items():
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
