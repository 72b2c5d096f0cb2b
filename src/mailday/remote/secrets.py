"""Passwords and tokens: from a variable, a command or the system keyring, and never from a file of Mailday's."""

import os
import subprocess

from mailday.accounts import Account, SignInError

_SERVICE = "mailday"
_COMMAND_SECONDS = 120  # time to unlock a password manager
_NO_KEYRING = "Unlock or install a system keyring, or use --password-env, --password-command or --token-command"


def _entry(account: Account, purpose: str) -> str:
    """With the server in it, a secret can never go to another server under a reused account name."""
    return f"{purpose} of {account.name} ({account.user} at {account.url})"


def has_keyring() -> bool:
    import keyring

    return keyring.get_keyring().priority > 0


def recall(account: Account, purpose: str) -> str | None:
    import keyring

    try:
        return keyring.get_password(_SERVICE, _entry(account, purpose))
    except keyring.errors.KeyringError:
        raise SignInError("The system keyring cannot be read", _NO_KEYRING) from None


def keep(account: Account, purpose: str, secret: str) -> None:
    import keyring

    try:
        keyring.set_password(_SERVICE, _entry(account, purpose), secret)
    except keyring.errors.KeyringError:
        raise SignInError("There is no system keyring to keep the secret in", _NO_KEYRING) from None


def forget(account: Account) -> None:
    from contextlib import suppress

    import keyring

    for purpose in ("password", "token", "client secret", "link"):
        with suppress(keyring.errors.KeyringError):
            keyring.delete_password(_SERVICE, _entry(account, purpose))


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
