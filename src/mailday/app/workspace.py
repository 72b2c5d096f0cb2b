"""One user's settings and store, and the records made from them."""

import warnings
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import MsgspecError

from mailday.agenda.tracked import Agenda
from mailday.core.codec import decode, digest, encode
from mailday.core.settings import RULES_FILE, STORE_FILE, Settings, config_folder, data_folder, rules_file_at
from mailday.store import accounts, journal, messages
from mailday.store.database import Database

if TYPE_CHECKING:
    from mailday.app.stored.messages import StoredMessages
    from mailday.triage.judge import Judge
    from mailday.triage.rules import Rules

DAYS_BACK = timedelta(days=14)
DAYS_AHEAD = timedelta(days=62)


@lru_cache(maxsize=1)
def _decoded(data: bytes) -> Agenda:
    """One view asks for the records several times. None changes them."""
    return decode(data, Agenda)


class Workspace:
    def __init__(self, settings: Settings, on_warning: Callable[[str], None] = warnings.warn) -> None:
        self.settings = settings
        self._on_warning = on_warning
        self.path = data_folder(settings.home) / STORE_FILE
        self._database: Database | None = None

    def warn(self, text: str) -> None:
        """For a fault that leaves the result whole, such as a model that is down."""
        if text:
            self._on_warning(text)

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def database(self, *, create: bool = False) -> Database:
        """Until there is something to keep, no file is made."""
        on_disk = create or self.path.exists()
        if self._database is None or (on_disk and self._database.path is None):
            self.close()
            self._database = Database(self.path if on_disk else None)
        return self._database

    def is_empty(self) -> bool:
        return messages.is_empty(self.database())

    def addresses(self) -> tuple[str, ...]:
        stated = self.settings.me or (self.database().meta("guessed_me") or "").split()
        return tuple(dict.fromkeys([*stated, *self.account_addresses()]))

    def account_addresses(self) -> list[str]:
        mail = (one.account for one in accounts.sources(self.database()) if one.account.source_kind.holds == "mail")
        return [address.lower() for account in mail if "@" in (address := account.address or account.user)]

    @cached_property
    def rules(self) -> "Rules":
        from mailday.triage.rules import load_rules

        return load_rules(self.rules_file() if self._has_own_rules() else None)

    def _has_own_rules(self) -> bool:
        """A file that the user named must be there. One beside config.toml may come and go."""
        return self.settings.rules is not None or self.rules_file().exists()

    def rules_file(self) -> Path:
        """Where the user's rules are, or would be. A long-running process sees the file appear."""
        path = self.settings.rules or config_folder(self.settings.home) / RULES_FILE
        return rules_file_at(path)

    def forget_rules(self) -> None:
        """For a process that outlives edits of the rules file."""
        self.__dict__.pop("rules", None)

    def judge(self, addresses: tuple[str, ...] = (), rules: "Rules | None" = None) -> "Judge":
        from mailday.app.stored.judging import judge_for

        assisted = self.settings.llm_triage != "off"
        return judge_for(self.database(), addresses or self.addresses(), rules or self.rules, assisted=assisted)

    def messages(self) -> "StoredMessages":
        from mailday.app.stored.messages import StoredMessages
        from mailday.reader.reader import Reader
        from mailday.triage.identity import Me

        return StoredMessages(self.database(), Reader.of(self.settings), Me(self.addresses()))

    def agenda(self, *days: date) -> Agenda:
        """The records now, with the events of the coming weeks and of `days`. They are folded only if out of date."""
        now, database = self.settings.clock(), self.database()
        usual = now.date() - DAYS_BACK, now.date() + DAYS_AHEAD
        first, last = min([usual[0], *days]), max([usual[1], *days])
        with database.snapshot():
            stamp = self.stamp(now)
            if (first, last) == usual and (cached := database.cached("agenda", stamp)):
                try:
                    return _decoded(cached)
                except MsgspecError:
                    pass
            # The fold takes longer to import than a cached plan takes to print.
            from mailday.app.stored.folding import Folding

            folding = Folding(self, now, first, last, keep=(first, last) == usual)
        data = encode(folding.run())
        if (first, last) == usual:
            database.cache("agenda", stamp, data)
        return _decoded(data)

    def stamp(self, now: datetime | None = None) -> str:
        """Changes with anything that the fold reads."""
        return f"{self.stamp_of_sources(now or self.settings.clock())} {journal.length(self.database())}"

    def stamp_of_sources(self, now: datetime) -> str:
        settings, database = self.settings, self.database()
        values = [
            getattr(settings, name) for name in settings.__struct_fields__ if name not in ("now", "home", "rules")
        ]
        files = [Path(__file__), self.rules_file()]
        versions = [(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.exists()]
        values.append(self._has_own_rules())
        return str(
            digest(database.meta("revision"), now.date(), messages.latest_up_to(database, now), *values, *versions)
        )
