"""The secrets that let a browser in, and the part of them that outlives a restart.

Browsers send a host's cookies to all of its ports. So the page lives under a path that cannot be guessed, and its
cookie is sent to that path alone.
"""

import hmac
import secrets
import threading
import time
from pathlib import Path

from msgspec import MsgspecError, Struct, field
from msgspec.structs import replace

from mailday.core.codec import decode, encode
from mailday.core.textfiles import write_private

COMPUTER, PHONE = "computer", "phone"  # who holds a cookie
PAIRING_MINUTES = 10


def _new() -> str:
    return secrets.token_urlsafe(24)


def same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(errors="replace"), other.encode())


class _Kept(Struct, frozen=True):
    place: str = field(default_factory=lambda: secrets.token_hex(8))  # the first part of a bookmark's path
    secret: str = field(default_factory=_new)  # cookies and forms are signed with it
    port: int = field(default_factory=lambda: 20000 + secrets.randbelow(10000))  # below those that a system hands out
    start: str = ""  # makes the printed link new at each start
    once: dict[str, tuple[str, float]] = {}  # by holder: a key, and its end


class Keys:
    """They are read from their file at each use, so that a sign-out reaches every server of this store."""

    def __init__(self, folder: Path) -> None:
        self._path, self._writing = folder / "web.json", threading.Lock()
        self.port, self._start = self._kept.port, self._kept.start

    @property
    def _kept(self) -> _Kept:
        try:
            return decode(self._path.read_bytes(), _Kept)
        except (FileNotFoundError, MsgspecError):
            write_private(self._path, encode(kept := _Kept()))
            return kept

    def _change(self, **values: object) -> None:
        with self._writing:
            write_private(self._path, encode(replace(self._kept, **values)))

    def begin(self, port: int, *, is_main: bool) -> None:
        self.port, self._start = port, _new()
        if is_main:
            self._change(port=port, start=self._start)

    def sign_out(self) -> None:
        """Ends every cookie, every open form, and the link that was printed."""
        self._change(secret=_new(), once={})

    def signed(self, purpose: str) -> str:
        return hmac.new(self._kept.secret.encode(), purpose.encode(), "sha256").hexdigest()[:40]

    @property
    def place(self) -> str:
        return self._kept.place

    @property
    def token(self) -> str:
        return self.signed(f"link {self._start}")

    def address(self, key: str = "") -> str:
        return f"http://127.0.0.1:{self.port}/{key or self.token}/"

    def launcher(self) -> str:
        """The address to start a browser with, since other users can read its command line."""
        return self.address(self.once(COMPUTER))

    def once(self, holder: str) -> str:
        """A key that works one time, for a few minutes. It ends the holder's last one."""
        key = _new()
        self._change(once=self._kept.once | {holder: (key, time.time() + 60 * PAIRING_MINUTES)})
        return key

    def spend(self, key: str) -> str:
        """Its holder, if it works."""
        once = self._kept.once
        holder = next((name for name, (its, end) in once.items() if same(key, its) and time.time() < end), "")
        if holder:
            self._change(once={name: held for name, held in once.items() if name != holder})
        return holder
