"""Writes the pages that a labelling model reads: python -m training.labelling.digest POOL IDS FOLDER."""

import json
import re
import sys
from pathlib import Path
from string import ascii_uppercase

from training.labelling.originals import originals
from training.labelling.pool import PoolMessage, Span, read_pool

_PAGE = 75_000  # characters
_HEAD, _TAIL, _HISTORY = 1400, 500, 600
_NAMED = 6
_RECIPIENTS = re.compile(r"To:.*?(?=Subject:)")
_ROUTING = re.compile(
    r"^[ \t>]*(Sent|Date|cc|Importance|Sent by):.*$|[-_=*]{4,}|<[^<>\n]*>|\[mailto:.*?\]", re.M | re.I
)


def _shown(message: PoolMessage) -> list[Span]:
    """Of a long mail, the start and the end."""
    end = message.history_start
    return [span for span in message.sentences() if span[0] < _HEAD or span[1] > end - _TAIL]


def _named(message: PoolMessage) -> list[str]:
    """The recipients that get a letter: the first few, and the owner."""
    everyone = message.to + message.cc
    return [address for place, address in enumerate(everyone) if place < _NAMED or address in message.owner]


def _entry(number: int, message: PoolMessage) -> str:
    own, letters = message.owner, dict(zip(_named(message), ascii_uppercase, strict=False))

    def people(addresses: list[str]) -> str:
        names = [f"{letters[a]}={a}{' (OWNER)' * (a in own)}" for a in addresses if a in letters]
        return ", ".join(names + [f"+{len(addresses) - len(names)} more"] * (len(addresses) > len(names)))

    head = f"#{number} {message.date:%a %Y-%m-%d} From: {message.sender_name} <{message.sender}>"
    lines = [head + " (OWNER)" * message.sent, f"To: {people(message.to)}"]
    lines += [f"Cc: {people(message.cc)}"] * bool(message.cc)
    if not message.sent and set(own).isdisjoint(letters):
        lines.append(f"OWNER {own[0] if own else message.mailbox} got it through a list or blind copy")
    lines.append(f"[0] Subject: {message.subject}")
    sentences = (" ".join(message.body[start:end].split())[:700] for start, end in _shown(message))
    lines.append(" ".join(f"[{place}] {text}" for place, text in enumerate(sentences, 1)))
    history = _ROUTING.sub(" ", message.body[message.history_start :][:4000])
    history = _RECIPIENTS.sub(lambda found: f"{found[0][:70]} ", " ".join(history.split()))
    lines += [f"QUOTED: {history[:_HISTORY]}"] * bool(history)
    return "\n".join(lines).replace("@enron.com", "@e") + "\n\n"


def write_digest(pool: list[PoolMessage], ids: list[str], folder: Path) -> None:
    """Pages of numbered messages, and the key with which `collect` turns answers into labels."""
    folder.mkdir(parents=True)
    by_id, pages, key = {message.id: message for message in (*pool, *originals(pool))}, [""], []
    for number, message in enumerate(map(by_id.__getitem__, ids), 1):
        entry = _entry(number, message)
        if len(pages[-1]) + len(entry) > _PAGE:
            pages.append("")
        pages[-1] += entry
        key.append({
            "id": message.id, "mailbox": message.mailbox, "subject": message.subject, "body": message.body,
            "sentences": _shown(message), "page": len(pages),
            "letters": [(message.to + message.cc).index(address) for address in _named(message)],
        })  # fmt: skip
    for number, page in enumerate(pages, 1):
        (folder / f"page-{number}.txt").write_text(page, encoding="utf-8")
    (folder / "key.json").write_text(json.dumps(key), encoding="utf-8")


if __name__ == "__main__":
    write_digest(read_pool(Path(sys.argv[1])), Path(sys.argv[2]).read_text().split(), Path(sys.argv[3]))
