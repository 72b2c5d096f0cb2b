"""What to tell the user when a provider says no. The provider's own text is never shown: it can quote a secret."""

import re

from msgspec import Struct

from mailday.core.accounts import Account, RemoteError, SignInError

_ERROR_NAME = re.compile(r"[a-z_]{1,40}")
_MICROSOFT_CODE = re.compile(r"AADSTS\d{4,8}\b")
_ASK_ADMINISTRATOR = "Run `mailday doctor`, which prints a request to send to your administrator"
_ADD_AGAIN = "then remove the account and add it again"

# No consent, consent by an administrator only, user not assigned, Conditional Access, application turned off.
_BLOCKED_CODES = frozenset(
    f"AADSTS{number}" for number in (65001, 90093, 90094, 90095, 900941, 50105, 53000, 53001, 53003, 530035, 7000112)
)
_BLOCKED_ERRORS = frozenset({"consent_required", "admin_policy_enforced"})
_PUBLIC_CLIENT = "Check the client id, and that its app allows public client flows and http://localhost for desktops"
_ONE_TENANT = "The app is for one tenant only: remove the account and add it again with --tenant"
_REGISTRATION_REMEDIES = {
    "AADSTS9002327": _PUBLIC_CLIENT,
    "AADSTS700025": "A desktop app has no secret: remove the account and add it again without --client-secret-env",
    "AADSTS50194": _ONE_TENANT,
    "AADSTS50059": _ONE_TENANT,
    "AADSTS90002": f"Check the --tenant, {_ADD_AGAIN}",
    "AADSTS700016": f"Check the --client-id and the --tenant, {_ADD_AGAIN}",
}


class ConsentBlockedError(SignInError):
    """Only the administrator of a Microsoft tenant can help: see `admin_request`."""


class Refusal(Struct, frozen=True):
    error: str
    error_description: str | None = None


def sign_in_again(account: Account) -> str:
    return f"Run `mailday accounts login {account.name}`"


def _try_again(account: Account, provider: str) -> str:
    # Microsoft's "Need admin approval" page ends as a plain refusal, or never comes back at all.
    blocked = "; if the page asked for an administrator's approval, `mailday doctor` prints a request for it"
    return sign_in_again(account) + (blocked if provider == "microsoft" else "")


def not_finished(account: Account, provider: str) -> SignInError:
    return SignInError("The sign-in was not finished in time", _try_again(account, provider))


def explain(refusal: Refusal, account: Account, provider: str) -> RemoteError:
    error = refusal.error if _ERROR_NAME.fullmatch(refusal.error) else "unknown error"
    found = _MICROSOFT_CODE.search(refusal.error_description or "")
    code = found[0] if found else error
    who = provider.title()
    if code in _BLOCKED_CODES or error in _BLOCKED_ERRORS:
        cause = f"Your organisation has not allowed Mailday ({code})"
        if provider == "microsoft":
            return ConsentBlockedError(cause, _ASK_ADMINISTRATOR)
        return SignInError(cause, "Ask your administrator to trust the OAuth client's id under API controls")
    if code in _REGISTRATION_REMEDIES or error in ("invalid_client", "unauthorized_client", "deleted_client"):
        usual = f"Check the client's id and secret, {_ADD_AGAIN}"
        remedy = _REGISTRATION_REMEDIES.get(code, _PUBLIC_CLIENT if provider == "microsoft" else usual)
        return SignInError(f"{who} does not accept this OAuth client ({code})", remedy)
    match error:
        case "access_denied" | "authorization_declined":
            return SignInError("Access was declined on the sign-in page", _try_again(account, provider))
        case "expired_token" | "code_expired":
            return not_finished(account, provider)
        case "invalid_grant" | "interaction_required":
            testing = "; Google ends a sign-in after 7 days while its project is in Testing"
            remedy = sign_in_again(account) + (testing if provider == "google" else "")
            return SignInError(f"The sign-in has expired or was revoked ({code})", remedy)
        case "invalid_scope":
            remedy = "Allow Mailday's scopes for the OAuth client, then sign in again"
            return SignInError(f"{who} does not give this OAuth client the access needed ({code})", remedy)
        case "temporarily_unavailable" | "server_error":
            return RemoteError(f"{who} cannot sign anyone in just now ({code})", "Try again later")
    return SignInError(f"{who} refused the sign-in ({code})", sign_in_again(account))


def admin_request(account: Account) -> str:
    """For a Microsoft tenant that blocks consent or IMAP."""
    user, holds = account.user or account.address, account.source_kind.holds
    steps = []
    if account.oauth:
        steps.append(
            "Grant consent to this application (Entra admin center, Enterprise apps, Permissions),\n"
            "  and let me use it if assignment or Conditional Access applies.\n"
            f"    Client id: {account.oauth.client_id}\n"
            f"    Delegated permissions: {' '.join(account.oauth.scopes)}"
        )
    if account.kind == "imap":
        steps.append(f"Turn on IMAP for my mailbox:\n    Set-CASMailbox -Identity {user} -ImapEnabled $true")
    if holds == "mail":
        does = (
            "It reads my mail, and writes only what I approve or turn on: drafts, my brief, category keywords.\n"
            "It never sends mail, never deletes my mail, and asks for no permission to send."
        )
    else:
        does = "It only reads my calendar. It never changes it and never sends mail."
    return "\n".join(
        [
            "Send this to your Microsoft 365 administrator:",
            "",
            f"I would like to use Mailday with {user}. It runs on my own computer and lists what I must act on.",
            does,
            "It signs in as me, reaches only what I can, and keeps its data on my computer. Could you please:",
            "",
            *(f"- {step}" for step in steps or [f"Allow me to read my {holds} through Microsoft Graph."]),
            "",
            "Until then, if your organisation allows it, save mail from Outlook as .eml or .msg files and your",
            "calendar as an .ics file, and run `mailday import FOLDER`.",
        ]
    )
