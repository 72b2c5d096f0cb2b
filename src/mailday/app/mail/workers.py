"""Spreading work over the cores, in order and with little in flight."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from mailday.core.errors import MaildayError
from mailday.core.garbage import collect_seldom

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
U = TypeVar("U")

_BATCH_ITEMS = 128
_BATCH_BYTES = 4_000_000
_WORTH_A_POOL = 3  # batches
_MOST_WORKERS = 6


def all_cores() -> int:
    """A container may be allowed fewer than the machine has."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, _MOST_WORKERS)


def batches(things: Iterable[T], size: Callable[[T], int], items: int = _BATCH_ITEMS) -> Iterator[list[T]]:
    batch: list[T] = []
    weight = 0
    for item in things:
        batch.append(item)
        weight += size(item)
        if len(batch) >= items or weight >= _BATCH_BYTES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def in_order(
    work: Callable[[T], U], jobs: Iterable[T], workers: int, warm_up: Callable[[], None] | None = None
) -> Iterator[U]:
    """Where workers are forked, what `warm_up` loads is loaded once, and they share its memory."""
    jobs = iter(jobs)
    first = list(islice(jobs, _WORTH_A_POOL))
    if workers <= 1 or len(first) < _WORTH_A_POOL:
        yield from map(work, chain(first, jobs))
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_start_method

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would spin on the workers' cores
    if warm_up and get_start_method() == "fork":
        warm_up()
    pool = ProcessPoolExecutor(workers, initializer=_serve_parent)
    flying: deque[Future[U]] = deque()
    try:
        for job in chain(first, jobs):
            flying.append(pool.submit(work, job))
            if len(flying) > 3 * workers:
                yield flying.popleft().result()
        while flying:
            yield flying.popleft().result()
    except BrokenExecutor:
        raise MaildayError("A worker process was ended", "Free some memory and run the command again") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
