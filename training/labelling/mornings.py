"""Labelling a stretch of one mailbox, with what became of each duty: python -m training.labelling.mornings --help."""

import argparse
import json
import mailbox
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mailday.mail.parse import parse
from training.labelling import notation
from training.labelling.collect import save

_SIDES = ("owe", "wait", "event", "bill")
_PAGE = 75_000  # characters
_OWN, _QUOTED = 1500, 350
_NAMED = 7


def _files(source: Path) -> Iterator[bytes]:
    if source.is_file():
        yield from (message.as_bytes() for message in mailbox.mbox(source))
    yield from (path.read_bytes() for path in sorted(source.rglob("*")) if path.is_file())


def write_digest(source: Path, folder: Path, box: dict[str, Any]) -> None:
    """Pages of the messages from `first` to `last`, in date order and without copies."""
    dated = {(one.date, one.author.email, one.subject): one for one in map(parse, _files(source)) if one.date}
    inside = [dated[key] for key in sorted(dated) if box["first"] <= f"{key[0]:%Y-%m-%d}" <= box["last"]]
    pages = [f"The owner is {', '.join(box['me'])}.\n\n"]
    for number, message in enumerate(inside, 1):
        to, cc = (f"{' '.join(one.email for one in them[:_NAMED])} ({len(them)})" for them in (message.to, message.cc))
        quoted = message.forward.text if message.forward else message.history
        entry = f"#{number} {message.date:%a %Y-%m-%d %H:%M} From {message.author.email} To {to} Cc {cc}\n"
        entry += f"Subject: {message.subject}\n{' '.join(message.text.split())[:_OWN]}\n"
        entry += f"QUOTED: {' '.join(quoted.split())[: _QUOTED * (1 + bool(message.forward))]}\n" * bool(quoted)
        pages += [""] * (len(pages[-1]) + len(entry) > _PAGE)
        pages[-1] += entry + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    for number, page in enumerate(pages, 1):
        (folder / f"page-{number}.txt").write_text(page, encoding="utf-8")
    key = box | {"email_ids": [one.id for one in inside], "times": [str(one.date) for one in inside]}
    (folder / "key.json").write_text(json.dumps(key), encoding="utf-8")


def _label(line: str, ids: list[str], times: list[str]) -> dict[str, Any]:
    head, title, about = (part.strip() for part in line.split("|"))
    side, need, messages, closer, due, until = head.split()
    places, closing = [int(number) - 1 for number in messages.split(",")], None if closer == "-" else int(closer) - 1
    if closing is not None and closing <= places[0]:
        raise ValueError("it closes before it opens")
    return {
        "side": notation.one_of(side, _SIDES), "need": notation.one_of(need, notation.NEEDS[:2]),
        "email_ids": [ids[place] for place in places], "opens": times[places[0]],
        "closed_by": closing and ids[closing], "closes": closing and times[closing],
        "due": notation.day(due), "until": notation.day(until), "title": title, "about": about.split(),
    }  # fmt: skip


def collect(folder: Path, target: Path) -> None:
    box, labels, faults = json.loads((folder / "key.json").read_text(encoding="utf-8")), [], []
    times = box.pop("times")
    for line in filter(str.strip, (folder / "answers.txt").read_text(encoding="utf-8").splitlines()):
        try:
            labels.append(_label(line, box["email_ids"], times))
        except (ValueError, LookupError) as error:
            faults.append(f"{error}: {line}")
    save([box | {"labels": labels}], faults, target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    digest, collecting = commands.add_parser("digest"), commands.add_parser("collect")
    for name in ("source", "folder", "me", "zone", "first", "last"):
        digest.add_argument(name)
    for name in ("folder", "target"):
        collecting.add_argument(name)
    given = vars(parser.parse_args())
    if given["command"] == "collect":
        collect(Path(given["folder"]), Path(given["target"]))
    else:
        source, box = Path(given["source"]), {name: given[name] for name in ("zone", "first", "last")}
        write_digest(source, Path(given["folder"]), box | {"name": source.stem, "me": given["me"].split(",")})


if __name__ == "__main__":
    main()
