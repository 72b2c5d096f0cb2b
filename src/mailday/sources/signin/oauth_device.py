"""Sign-in by a code that is typed on another device (RFC 8628), for a machine with no browser."""

from collections.abc import Callable
from time import sleep
from urllib.parse import urlencode

from msgspec import Struct
from oauthlib.oauth2 import DeviceClient

from mailday.core.accounts import RemoteError, SignInError
from mailday.sources.signin.oauth_advice import Refusal, not_finished
from mailday.sources.signin.oauth_endpoint import Endpoint, Tokens

_LONGEST_WAIT_SECONDS = 900
_SLOW_DOWN_SECONDS = 5
_FAILURES_IN_A_ROW = 3


class _Code(Struct, frozen=True):
    device_code: str
    user_code: str
    verification_uri: str
    expires_in: float
    interval: float = 5


def authorize(endpoint: Endpoint, tell: Callable[[str], None]) -> Tokens:
    client = endpoint.client
    if not client.device_url:
        raise SignInError(f"{client.provider.title()} gives no mail or calendar access by code", "Leave out --device")
    request = urlencode({"client_id": client.client_id, "scope": " ".join(client.scopes)})
    code = endpoint.accepted(endpoint.post(client.device_url, request, _Code))
    tell(f"To sign in, open {code.verification_uri} on any device and enter the code {code.user_code}")
    form = DeviceClient(client.client_id).prepare_request_body(
        code.device_code, include_client_id=True, client_secret=endpoint.client_secret
    )
    interval, left, failures = max(code.interval, 1), min(code.expires_in, _LONGEST_WAIT_SECONDS), 0
    while (left := left - interval) >= 0:
        sleep(interval)
        try:
            answer = endpoint.post(client.token_url, form, Tokens)
        except RemoteError as error:  # a short outage should not waste a code that the user is typing
            failures += 1
            if isinstance(error, SignInError) or failures == _FAILURES_IN_A_ROW:
                raise
            interval *= 2
            continue
        failures = 0
        if not isinstance(answer, Refusal) or answer.error not in ("authorization_pending", "slow_down"):
            return endpoint.accepted(answer)
        if answer.error == "slow_down":
            interval += _SLOW_DOWN_SECONDS
    raise not_finished(endpoint.account, client.provider)
