"""What the server does between requests: it watches the accounts, and runs one long job at a time."""

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from msgspec import Struct

from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.settings import Settings

_PAUSE_AFTER_CRASH = 60  # seconds


class Job(Struct):
    label: str
    done: int = 0
    total: int = 0
    told: str = ""  # what the user must do meanwhile, or after a fault
    result: str = ""
    fault: str = ""
    running: bool = True

    @contextmanager
    def meter(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        self.label, self.done, self.total, self.told = label, 0, total, ""
        yield self.advance

    def advance(self, more: int) -> None:
        self.done += more

    def tell(self, text: str) -> None:
        self.told = text


Work = Callable[[Workspace, Job], str]  # returns its result, in sentences


class Background:
    def __init__(self, log: Callable[[str], None]) -> None:
        self._log, self._starting = log, threading.Lock()
        self.turn = threading.Lock()  # of whoever syncs
        self._watched: tuple[Settings, threading.Event] | None = None
        self.job: Job | None = None

    def watch(self, settings: Settings) -> None:
        """Under these settings from now on."""
        with self._starting:
            if self._watched and self._watched[0] == settings:
                return
            self.stop()
            self._watched = settings, threading.Event()
            threading.Thread(target=self._watch, args=self._watched, daemon=True).start()

    def stop(self) -> None:
        if self._watched:
            self._watched[1].set()

    def _watch(self, settings: Settings, stop: threading.Event) -> None:
        from mailday.app.sync.watching import Watch

        def tell(kind: str, title: str, text: str) -> None:
            if kind in ("fault", "warning"):  # a log is no place for subjects
                self._log(f"{title}: {text}")

        while not stop.is_set():
            watch = Watch(settings, tell)
            watch.stop = stop
            try:
                watch.run(self.turn)
            except Exception:  # the page outlives it, and would go stale for good
                traceback.print_exc()
                stop.wait(_PAUSE_AFTER_CRASH)

    def check_idle(self) -> None:
        if self.job and self.job.running:
            raise MaildayError(f"Mailday is still busy ({self.job.label})", "Try again when that has finished")

    def start(self, settings: Settings, label: str, work: Work) -> None:
        with self._starting:
            self.check_idle()
            self.job = Job(label)
            threading.Thread(target=self._run, args=(settings, work, self.job), daemon=True).start()

    def _run(self, settings: Settings, work: Work, job: Job) -> None:
        warnings: list[str] = []
        try:
            with closing(Workspace(settings, warnings.append)) as workspace:
                job.result = " ".join([work(workspace, job), *warnings])
        except MaildayError as error:
            job.fault = str(error)
        except Exception:
            job.fault = "Mailday failed on this. What it had read is kept; its log has the details. Please report it."
            traceback.print_exc()
        finally:
            job.running = False
