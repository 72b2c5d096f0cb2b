"""A first sync from Dovecot beside an import of the same Maildir: `uv run -m bench.sync [MESSAGES]`."""

import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path

from bench import made_up
from bench.timing import seconds
from tests.remote.dovecot_server import PASSWORD, Dovecot, Relay


def filled_account(count: int) -> tuple[Dovecot, Path]:
    os.environ["IMAP_PASSWORD"] = PASSWORD
    account = Dovecot()
    home = account.server.folder / account.user.partition("@")[0]
    made_up.write_maildir(home / "Maildir", count)
    for path in (home, *home.rglob("*")):
        shutil.chown(path, account.server.folder.owner())
    # A real server has long since indexed its mail.
    with account.client("INBOX") as client:
        uids = client.search("ALL")
        for start in range(0, len(uids), 5000):
            client.fetch(uids[start : start + 5000], ["RFC822.SIZE", "INTERNALDATE"])
    return account, home / "Maildir"


def main(count: int) -> None:
    account, maildir = filled_account(count)
    with tempfile.TemporaryDirectory() as scratch, Relay(account) as relay:
        imported, synced = [], []
        for run in range(3 if count <= 10_000 else 1):
            imported.append(seconds(Path(scratch, f"files{run}"), "import", maildir))
            home = Path(scratch, f"account{run}")
            seconds(home, "accounts", "add", "mail", *account.options())
            synced.append(seconds(home, "sync"))
        print(f"import {min(imported):.1f} s, first sync {min(synced):.1f} s: {min(synced) / min(imported):.2f} times")
        print(f"a sync with nothing new: {seconds(home, 'sync', runs=3):.2f} s")
        singles = []
        for number in range(5):
            with account.client() as client:
                client.append(
                    "INBOX",
                    made_up.message(number).replace(b"@bench", b"-new@bench").replace(b"Subject: ", b"Subject: New "),
                )
            singles.append(seconds(home, "sync"))
        print(f"a sync of one new message: {min(singles):.2f} s")
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        seconds(home, "accounts", "add", "mail", *account.options(relay.url))
        seconds(home, "sync")
        print(f"FETCH commands with nothing new: {len(relay.sent('FETCH'))}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
