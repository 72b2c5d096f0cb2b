"""Turns a digest's answers into labels: python -m training.labelling.collect FOLDER LABELS.jsonl."""

import json
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

from training.labelling import notation


def _span(numbers: str, sentences: list[list[int]]) -> list[int] | None:
    """None stands for the subject."""
    first, _, last = numbers.partition("-")
    low, high = int(first), int(last or first)
    if not 0 <= low <= high <= len(sentences):
        raise ValueError(f"there is no sentence {numbers}")
    return [sentences[max(low, 1) - 1][0], sentences[high - 1][1]] if high else None


def _label(fields: list[str], message: dict[str, Any]) -> dict[str, Any]:
    genre, *reply = fields
    sentences = message["sentences"]
    gaps = [[a[1], b[0]] for a, b in pairwise(sentences) if message["body"][a[1] : b[0]].strip()]
    label = {"id": message["id"], "mailbox": message["mailbox"], "genre": notation.one_of(genre, notation.GENRES)}
    label |= {"own_end": sentences[-1][1] if sentences else 0, **({"unread": gaps} if gaps else {})}
    if reply:
        numbers, day = [*reply[1:], "-", "-"][:2]
        span = None if numbers == "-" else _span(numbers, sentences)
        label["reply"] = {"does": notation.one_of(reply[0], notation.REPLIES), "span": span, "day": notation.day(day)}
    return label | {"items": []}


def _item(line: str, message: dict[str, Any]) -> dict[str, Any]:
    head, title, words = (part.strip() for part in line.split("|"))
    act, numbers, *rest = head.split()
    span = _span(numbers, message["sentences"])
    matter = notation.matter(words, message["subject"], message["body"], span[0] if span else 0)
    return {"span": span, **notation.item([act, *rest], title, message["letters"]), **matter}


def collect(folder: Path) -> tuple[list[dict[str, Any]], list[str]]:
    """The labels, and what is wrong with the answers. Pages with no answers yet are passed over."""
    key, labels, faults = json.loads((folder / "key.json").read_text(encoding="utf-8")), {}, []
    for path in sorted(folder.glob("answers-*.txt")):
        number = 0
        for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
            try:
                if line.startswith("#"):
                    name, *fields = line[1:].split()
                    number = int(name)
                    labels[number] = _label(fields, key[number - 1])
                else:
                    labels[number]["items"].append(_item(line, key[number - 1]))
            except (ValueError, LookupError) as error:
                faults.append(f"{path.name} #{number}: {error}: {line}")
    for number, message in enumerate(key, 1):
        if number not in labels and (folder / f"answers-{message['page']}.txt").exists():
            faults.append(f"#{number} has no answer")
    return [labels[number] for number in sorted(labels)], faults


def save(labels: list[dict[str, Any]], faults: list[str], target: Path) -> None:
    """Nothing is written while there is a fault."""
    if faults:
        sys.exit("\n".join(faults))
    lines = (json.dumps(label, ensure_ascii=False, separators=(",", ":")) + "\n" for label in labels)
    target.write_text("".join(lines), encoding="utf-8")
    print(f"{len(labels)} lines saved")


if __name__ == "__main__":
    save(*collect(Path(sys.argv[1])), Path(sys.argv[2]))
