"""Runs a function in a process of its own, so that native code can be stopped and a crash costs one call.

The process starts at the first call and serves until a call ends it. It is a plain subprocess: multiprocessing would
run the caller's script again. It watches its own time and memory, so the limits hold even if its parent is killed.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import IO, Any, NamedTuple, TypeVar, cast

from mailday.reader.invoices.memory_use import memory_in_use

T = TypeVar("T")

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_READY = b"ready for a call\n"
_OUT_OF_TIME, _OUT_OF_MEMORY = 71, 72  # exit statuses
_SECONDS_TO_EXIT = 10
_LOOK_EVERY_SECONDS = 0.02
_MOST_LOOKS = 3_000  # a minute, for a call that hangs without using the processor


class Limits(NamedTuple):
    seconds: float  # of processor time, so that a busy machine gives the same result
    memory: int  # bytes, for the whole process


class Crashed(Exception):
    pass


class OutOfTime(Exception):
    pass


class OutOfMemory(Exception):
    pass


def confined(function: Callable[[Any], T], argument: object, limits: Limits) -> T:
    """`function(argument)`, one call at a time. The function must be importable, and what it raises is raised here."""
    return _child_of(os.getpid()).call(function, argument, limits)


@cache
def _child_of(pid: int) -> "_Child":
    """A forked worker must use neither its parent's pipes nor its lock."""
    return _Child()


class _Child:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[[Any], T], argument: object, limits: Limits) -> T:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.end()
                self._start()
            if self._process is None:
                return function(argument)  # with no limit, which beats reading no PDF at all
            requests, answers = _pipes(self._process)
            try:
                _send(requests, (function, argument, limits))
                result, error = pickle.load(answers)
            except (OSError, EOFError, pickle.UnpicklingError):
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(_SECONDS_TO_EXIT)
                status = self._process.returncode
                self.end()
                raise {_OUT_OF_TIME: OutOfTime, _OUT_OF_MEMORY: OutOfMemory}.get(status, Crashed) from None
            except BaseException:  # Ctrl-C: the next call must not get this one's answer
                self.end()
                raise
        if error:
            raise error
        return cast(T, result)

    def _start(self) -> None:
        # Where Python is frozen or embedded, `sys.executable` is the host program.
        if not os.path.basename(sys.executable or "").lower().startswith(("python", "pypy")):
            return
        with suppress(OSError):
            process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # Out of Ctrl-C's reach, on POSIX and on Windows: that would look like a crash.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            try:
                # A site's start-up code may print first.
                if any(line.endswith(_READY) for line in _pipes(process)[1]):
                    self._process = process
            finally:
                if self._process is None:
                    _end(process)

    def end(self) -> None:
        process, self._process = self._process, None
        if process:
            _end(process)


@atexit.register
def _end_own_child() -> None:
    _child_of(os.getpid()).end()


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()
    for pipe in _pipes(process):
        with suppress(OSError):
            pipe.close()


def _pipes(process: "subprocess.Popen[bytes]") -> tuple[IO[bytes], IO[bytes]]:
    assert process.stdin and process.stdout
    return process.stdin, process.stdout


def _send(pipe: IO[bytes], value: object) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


def serve() -> None:
    """The child's side. It ends when its parent's end of the pipe closes."""
    with open(os.dup(1), "wb") as answers, suppress(EOFError):
        os.dup2(2, 1)  # what a library prints must not mix with the answers
        answers.write(_READY)
        answers.flush()
        while True:
            _send(answers, _answer(*pickle.load(sys.stdin.buffer)))


def _answer(function: Callable[[Any], T], argument: object, limits: Limits) -> tuple[T | None, Exception | None]:
    try:
        with _watched(limits):
            return function(argument), None
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    except Exception as error:
        return None, error


@contextmanager
def _watched(limits: Limits) -> Iterator[None]:
    """A thread can watch native code that is called through ctypes, which lets go of the interpreter's lock."""
    deadline, done = time.process_time() + limits.seconds, threading.Event()

    def watch() -> None:
        for _ in range(_MOST_LOOKS):
            if time.process_time() > deadline:
                break
            if done.wait(_LOOK_EVERY_SECONDS):
                return
            if memory_in_use() > limits.memory:
                os._exit(_OUT_OF_MEMORY)
        os._exit(_OUT_OF_TIME)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
