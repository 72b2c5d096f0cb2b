"""Syncing from Dovecot, beside an import of the same Maildir: `uv run -m bench.sync [SIZE...]`."""

import os
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path

from bench import made_up
from bench.timing import print_table, seconds
from tests.sources.dovecot_server import PASSWORD, Dovecot, Relay

TURNS = 10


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


def deliver_new(account: Dovecot, number: int) -> None:
    message = made_up.message(number).replace(b"@bench", b"-new@bench").replace(b"Subject: ", b"Subject: New ")
    with account.client() as client:
        client.append("INBOX", message)


def seconds_to_open(account: Dovecot) -> float:
    with account.client() as client:
        start = time.perf_counter()
        client.select_folder("INBOX", readonly=True)
        return time.perf_counter() - start


def fetches_with_nothing_new(account: Dovecot, home: Path) -> int:
    seconds(home, "sync")
    with Relay(account) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        seconds(home, "accounts", "add", "mail", *account.options(relay.url))
        seconds(home, "sync")
        return len(relay.sent("FETCH"))


def main(sizes: list[int], scratch: Path) -> None:
    users, columns = [], {}
    for size in sizes:
        (account, maildir), home = filled_account(size), scratch / f"account{size}"
        imported = seconds(scratch / f"files{size}", "import", maildir)
        seconds(home, "accounts", "add", "mail", *account.options())
        figures = columns[f"{size:,}"] = {"import, s": imported, "first sync, s": seconds(home, "sync")}
        users.append((account, home, figures))
    # The sizes take turns, so that a slow minute of the machine falls on all alike.
    for turn in range(TURNS):
        for account, home, figures in users:
            deliver_new(account, 2 * turn)
            times = {"one new message, s": seconds(home, "sync"), "nothing new, s": seconds(home, "sync")}
            deliver_new(account, 2 * turn + 1)
            times["the server opening the inbox, s"] = seconds_to_open(account)
            seconds(home, "sync")
            figures |= {name: min(took, figures.get(name, took)) for name, took in times.items()}
    for account, home, figures in users:
        figures["FETCH commands with nothing new"] = fetches_with_nothing_new(account, home)
    print_table(columns)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(list(map(int, sys.argv[1:])) or [10_000, 100_000], Path(folder))
