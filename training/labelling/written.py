"""Turns drafts of invented mail into labels: python -m training.labelling.written FOLDER LABELS.jsonl."""

import re
import sys
from pathlib import Path
from typing import Any

from training.labelling import notation
from training.labelling.collect import save

_LANGUAGES = ("en", "de", "fr", "es", "nl")
_MARK = re.compile(r"\[\[(.*?)\]\]|\{\{(.*?)\}\}", re.DOTALL)
_BETWEEN = re.compile(r";|(?<=>),")
_HEADER = re.compile(r"(From|To|Cc|Date|Subject|Quoted): ?(.*)")


def _unmarked(text: str) -> tuple[str, list[list[int]], list[int] | None]:
    """The text, the spans of its items, and the span that replies to the quoted mail."""
    plain, items, reply, position = "", [], None, 0
    for mark in _MARK.finditer(text):
        plain += text[position : mark.start()]
        inner, _, nested = _unmarked(mark[1] or mark[2] or "")
        span, position = [len(plain), len(plain) + len(inner)], mark.end()
        if mark[1] is not None:
            items.append(span)
        if nested or mark[1] is None:
            reply = span
        plain += inner
    return plain + text[position:], items, reply


def _message(draft: str) -> dict[str, Any]:
    first, *lines = draft.strip().split("\n")
    language, genre, *reply = first.split()
    headers: dict[str, str] = {}
    while lines and (header := _HEADER.fullmatch(lines[0])) and header[1] not in headers:
        headers[header[1]] = header[2].strip()
        del lines[0]
    notes = [line[2:] for line in lines if line.startswith("@ ")]
    body, in_body, replying = _unmarked("\n".join(line for line in lines if not line.startswith("@ ")).strip())
    headers["Subject"], in_subject, _ = _unmarked(headers["Subject"])
    spans: list[list[int] | None] = [*[None] * len(in_subject), *in_body]
    if len(spans) != len(notes) or re.search(r"\[\[|\]\]|\{\{|\}\}", body):
        raise ValueError("each [[span]] needs one `@` line, and only {{…}} may stand inside it")
    to, cc = (
        [name.strip() for name in _BETWEEN.split(headers.get(field, "")) if name.strip()] for field in ("To", "Cc")
    )
    if sum(name.startswith("*") for name in (headers["From"], *to, *cc)) != 1:
        raise ValueError("exactly one person is marked with * as the owner")
    label = {
        "language": notation.one_of(language, _LANGUAGES), "genre": notation.one_of(genre, notation.GENRES),
        "date": notation.day(headers["Date"]), "from": headers["From"], "to": to, "cc": cc,
        "subject": headers["Subject"], "body": body,
    }  # fmt: skip
    if "Quoted" in headers:
        if not reply:
            raise ValueError("a Quoted line needs a word for the reply")
        label["quoted"] = headers["Quoted"]
    if reply:
        does, day = notation.one_of(reply[0], notation.REPLIES), notation.day([*reply, "-"][1])
        label["reply"] = {"does": does, "span": replying, "day": day}
    items = []
    for span, note in zip(spans, notes, strict=True):
        head, title, words = (part.strip() for part in note.split("|"))
        matter = notation.matter(words, headers["Subject"], body, span[0] if span else 0)
        items.append({"span": span, **notation.item(head.split(), title, list(range(len(to + cc)))), **matter})
    return label | {"items": items}


def collect_drafts(folder: Path) -> tuple[list[dict[str, Any]], list[str]]:
    """The labelled messages, and what is wrong with the drafts."""
    labels, faults = [], []
    for path in sorted(folder.glob("drafts-*.txt")):
        for draft in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            try:
                labels.append(_message(draft))
            except (ValueError, LookupError) as error:
                faults.append(f"{path.name}: {error!r} in: {' / '.join(draft.splitlines()[:6])}")
    return labels, faults


if __name__ == "__main__":
    save(*collect_drafts(Path(sys.argv[1])), Path(sys.argv[2]))
