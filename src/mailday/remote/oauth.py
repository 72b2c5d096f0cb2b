"""OAuth 2 for installed programs."""

from mailday.accounts import Account
from mailday.remote import secrets


def uses_tokens(account: Account) -> bool:
    return bool(account.token_command or account.oauth)


def access_token(account: Account) -> str:
    return secrets.from_command(account.token_command, "--token-command")
