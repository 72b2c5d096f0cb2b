"""One user's settings and store, and the records made from them."""

import warnings
from collections.abc import Callable
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds.events import DAYS_AHEAD, DAYS_BACK
from mailday.app.stored.records import Scope, StoredRecords
from mailday.core.codec import digest
from mailday.core.settings import HOME, RULES_FILE, STORE_FILE, Settings, config_folder, data_folder, rules_file_at
from mailday.core.times import DAY
from mailday.store import accounts, first_imports, journal, messages, people
from mailday.store.database import Database

if TYPE_CHECKING:
    from mailday.app.stored.messages import StoredMessages
    from mailday.app.stored.refold import Refold
    from mailday.app.stored.wishes import StoredWishes
    from mailday.reader.reader import Reader
    from mailday.triage.judge import Judge
    from mailday.triage.rules import Rules

# The starts of the names of settings that the fold does not read.
_NOT_FOLDED = (
    "now", "home", "rules", "bill_horizon", "task_window", "nudge", "calendar", "stale", "sync", "brief", "notice",
    "llm", "encoder", "web", "stars",
)  # fmt: skip


class Workspace:
    def __init__(self, settings: Settings, on_warning: Callable[[str], None] = warnings.warn) -> None:
        self.settings = settings
        self._on_warning = on_warning
        self.path = data_folder(settings.home) / STORE_FILE
        self._database: Database | None = None
        self._stored: StoredRecords | None = None
        self._base_model: Path | None = None

    def warn(self, text: str) -> None:
        """For a fault that leaves the result whole, such as a model that is down."""
        if text:
            self._on_warning(text)

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = self._stored = None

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

        wishes = self.wishes()
        rules = load_rules(self.rules_file() if self._has_own_rules() else None, wishes.read)
        fresh = wishes.keep()
        for bullet in (one for one in rules.bullets if one.status == "advice" and one.text in fresh):
            self.warn(f"Line {bullet.line} of your rules: {bullet.reading}")
        return rules

    def wishes(self) -> "StoredWishes":
        """What it reads is kept only if it is told to."""
        from mailday.app.stored.wishes import StoredWishes

        return StoredWishes(self.database(), partial(self.base_model, fetch=True))

    def base_model(self, *, fetch: bool = False) -> Path | None:
        """Only with `fetch` is a missing one downloaded or spoken of."""
        from mailday.app.stored.base_model import find_base_model

        if not self._base_model:
            self._base_model = find_base_model(self.settings, self.database(), self.warn if fetch else None)
        return self._base_model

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
        from mailday.triage.identity import Me

        me, assisted = Me(addresses or self.addresses(), self._private_addresses()), self.settings.llm_triage != "off"
        return judge_for(self.database(), me, rules or self.rules, assisted=assisted)

    def _private_addresses(self) -> set[str]:
        """Those in the area `home`, by themselves, their domain or their account."""
        home = {member for member, area in self.settings.areas if area == HOME}
        connected = (one.account for one in accounts.sources(self.database())) if home else ()
        home |= {(one.address or one.user).lower() for one in connected if one.name.lower() in home}
        return home | {address for address in self.addresses() if address.partition("@")[2] in home}

    def messages(self) -> "StoredMessages":
        from mailday.app.stored.messages import StoredMessages

        return StoredMessages(self.database(), self.reader)

    def reader(self, *, fetch: bool = False, model: bool = True) -> "Reader":
        """`fetch` is as for `base_model`. Without `model` that is not looked for."""
        from mailday.agenda.threaded_mail import ARCHIVE_AGE
        from mailday.reader.reader import Reader

        settings, database = self.settings, self.database()
        if model:
            self.base_model(fetch=fetch)
        recent = (first_imports.earliest(database) or settings.clock()) - ARCHIVE_AGE
        return replace(Reader.of(settings), addresses=self.addresses(), base_model=self._base_model, recent=recent)

    def agenda(self, *days: date, closed_since: date | None = None) -> Agenda:
        """What is open, with the events of the coming weeks and of `days`, and what was closed since that day."""
        today = self.settings.clock().date()
        first, last = min([today - DAYS_BACK * DAY, *days]), max([today + DAYS_AHEAD * DAY, *days])
        return self._records().read(Scope(first, last, min(closed_since or today, first + DAYS_BACK * DAY)))

    def refresh(self) -> None:
        """Folds what has changed, so that the next view need not."""
        self._records().refresh()

    def _records(self) -> StoredRecords:
        database = self.database()
        self._stored = self._stored or StoredRecords(database, self.settings, self._stamp_of_fold, self._refold)
        return self._stored

    def _refold(self) -> "Refold":
        from mailday.app.stored.refold import Refold

        # The fold is saved under the stamp of the file as it is now, and other commands will trust it.
        self.forget_rules()
        return Refold(self.database(), self.settings, self.messages, self.judge)

    def _stamp_of_fold(self) -> int:
        """Changes with whatever every step of the fold may rest on."""
        settings, database, addresses = self.settings, self.database(), self.addresses()
        values = [getattr(settings, name) for name in settings.__struct_fields__ if not name.startswith(_NOT_FOLDED)]
        writers = [people.has_written(database, address) for address in addresses]
        # This file stands for the code: each installation gives it a new time.
        files = [(file, file.stat()) for file in (Path(__file__), self.rules_file()) if file.exists()]
        edits = [(file, status.st_mtime_ns, status.st_size) for file, status in files]
        began = first_imports.earliest(database)
        return digest(*values, settings.llm_triage == "off", addresses, writers, self._has_own_rules(), edits, began)

    def stamp(self) -> str:
        """Changes with anything that a page may show, but for the time of day."""
        database, now = self.database(), self.settings.clock()
        progress = database.meta("revision"), journal.length(database), messages.latest_up_to(database, now)
        return str(digest(self._stamp_of_fold(), now.date(), *progress))
