"""Passwords and tokens: from a variable, a command or the system keyring, and never from a file of Mailday's."""

import os
import subprocess
from contextlib import suppress

from mailday.core.accounts import Account, RemoteError, SignInError

_SERVICE = "mailday"
_COMMAND_SECONDS = 120  # time to unlock a password manager
_ENTRY_CHARACTERS = 1000  # Windows holds 1,280 in an entry, and Microsoft's tokens can be longer
_IN_PIECES = "mailday pieces: "
_NO_KEYRING = "Unlock or install a system keyring, or use --password-env, --password-command or --token-command"


def _entry(account: Account, purpose: str) -> str:
    """With the server in it, a secret can never go to another server under a reused account name."""
    return f"{purpose} of {account.name} ({account.user} at {account.url})"


def has_keyring() -> bool:
    import keyring

    return keyring.get_keyring().priority > 0


def require_keyring() -> None:
    if not has_keyring():
        raise SignInError("There is no system keyring to keep the secret in", _NO_KEYRING)


def _read(entry: str) -> str | None:
    import keyring.errors

    try:
        return keyring.get_password(_SERVICE, entry)
    except keyring.errors.NoKeyringError:
        raise SignInError("The system keyring cannot be read", _NO_KEYRING) from None
    except Exception as error:  # backends pass on their platform's own errors, such as D-Bus's
        # No server has been asked, so trying again is safe. At login the keyring often opens a little later.
        why = "is locked" if isinstance(error, keyring.errors.KeyringLocked) else "cannot be read"
        raise RemoteError(f"The system keyring {why}", _NO_KEYRING) from None


def _write(entry: str, text: str) -> None:
    import keyring

    try:
        keyring.set_password(_SERVICE, entry, text)
    except Exception:
        raise SignInError("The system keyring did not take the secret", _NO_KEYRING) from None


def _delete(entries: list[str]) -> None:
    import keyring

    for entry in entries:
        with suppress(Exception):
            keyring.delete_password(_SERVICE, entry)


def _pieces(entry: str, stored: str | None) -> list[str]:
    """The entries that hold a long secret, if what is stored under its own name is a list of them."""
    if not (stored and stored.startswith(_IN_PIECES)):
        return []
    return [f"{entry}, piece {label}" for label in stored.removeprefix(_IN_PIECES).split()]


def recall(account: Account, purpose: str) -> str | None:
    entry = _entry(account, purpose)
    stored = _read(entry)
    if not (pieces := _pieces(entry, stored)):
        return stored
    texts = [_read(piece) or "" for piece in pieces]
    return "".join(texts) if all(texts) else None


def keep(account: Account, purpose: str, secret: str) -> None:
    """Pieces get new names and their list is written last, so a write that is cut short leaves the old secret whole."""
    require_keyring()
    entry = _entry(account, purpose)
    old_pieces = _pieces(entry, _read(entry))
    texts = []
    stored = secret
    if len(secret) > _ENTRY_CHARACTERS or secret.startswith(_IN_PIECES):
        texts = [secret[start : start + _ENTRY_CHARACTERS] for start in range(0, len(secret), _ENTRY_CHARACTERS)]
        batch = os.urandom(4).hex()
        stored = _IN_PIECES + " ".join(f"{batch}-{number}" for number in range(len(texts)))
    pieces = _pieces(entry, stored)
    try:
        for piece, text in zip(pieces, texts, strict=True):
            _write(piece, text)
        _write(entry, stored)
    except SignInError:
        _delete(pieces)
        raise
    _delete(old_pieces)


def forget(account: Account) -> None:
    for purpose in ("password", "token", "client secret", "link"):
        entry = _entry(account, purpose)
        with suppress(RemoteError):
            _delete([*_pieces(entry, _read(entry)), entry])


def from_command(command: str, option: str) -> str:
    """The first line that it prints. Errors name neither the command nor its output: both may hold the secret."""
    remedy = f"Run the {option} yourself to see why"
    try:
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, timeout=_COMMAND_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise SignInError(f"The {option} did not finish", remedy) from None
    lines = done.stdout.decode(errors="replace").splitlines()
    if done.returncode or not (lines and lines[0]):
        raise SignInError(f"The {option} {'failed' if done.returncode else 'printed nothing'}", remedy)
    return lines[0]


def password(account: Account) -> str:
    if account.password_env:
        if not (value := os.environ.get(account.password_env)):
            raise SignInError(f"The variable {account.password_env} is not set", "Set it to the account's password")
        return value
    if account.password_command:
        return from_command(account.password_command, "--password-command")
    if (value := recall(account, "password")) is None:
        raise SignInError("The keyring has no password for it", f"Run `mailday accounts login {account.name}`")
    return value
