"""Waiting for news of an IMAP account. A notice is only a reason to sync."""

import threading

from mailday.core.accounts import Account, RemoteError, SignInError
from mailday.sources.backoff import delay
from mailday.sources.imap import connection
from mailday.sources.imap.mailbox import Mailbox

# Links die in silence, and only a command that goes unanswered shows it.
RENEW_SECONDS = 120.0
_NEWS = (b"EXISTS", b"EXPUNGE", b"FETCH")


def listen(account: Account, news: threading.Event, stop: threading.Event) -> None:
    """Ends if the server has no IDLE or refuses the sign-in: the regular sync covers the one and reports the other."""
    failures = 0
    while not stop.is_set():
        try:
            with connection.connected(account) as client, connection.explained(account):
                mailbox = Mailbox(client, account)
                if not (client.has_capability("IDLE") and (folders := mailbox.folders())):
                    return
                mailbox.open(folders[0])
                news.set()  # mail may have come while there was no link
                while not stop.is_set():
                    client.idle()
                    heard = client.idle_check(RENEW_SECONDS) + client.idle_done()[1]
                    failures = 0
                    if any(word in _NEWS for line in heard for word in line[:2]):
                        news.set()
        except SignInError:
            return
        except RemoteError:
            failures += 1
            stop.wait(delay(failures))
