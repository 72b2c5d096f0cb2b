"""Other forms of a labelled message whose labels follow from its own, so that it is not learned by heart."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from training.reader.corpus import Labelled

_SEATS = 6  # the recipients that the labeller saw by name
_PHONE = re.compile(r"\d{2}[ .-]?\d{2,}[ .-]\d{2,}")
_PERSONAL = ("person", "chat", "alarm")
_LONGEST_FILLER = 260


def _reseated(mail: Labelled, chance: random.Random) -> Labelled | None:
    """As another recipient got it, if each item says whom it binds."""
    everyone, items = (mail.message.to + mail.message.cc)[:_SEATS], mail.label["items"]
    others = [at for at, one in enumerate(everyone) if one.email not in (*mail.addresses, mail.message.author.email)]
    if len(everyone) < 2 or not others or not items or any(item["binds"] == "any" for item in items):
        return None
    seat = chance.choice(others)

    def need(item: dict[str, Any]) -> str:
        is_bound = seat < len(mail.message.to) if item["binds"] == "each" else seat in list(item["binds"])
        return "no" if not is_bound else item["owner"] if item["owner"] != "no" else item["writer"]

    label = mail.label | {"items": [item | {"owner": need(item)} for item in items]}
    return replace(mail, addresses=(everyone[seat].email,), label=label, knows_owner=True)


def _padded(mail: Labelled, before: str, after: str) -> Labelled:
    """Amid words that hold no item."""
    lead = f"{before}\n\n" if before else ""

    def moved(marked: dict[str, Any]) -> dict[str, Any]:
        return marked | {key: [at + len(lead) for at in marked[key]] for key in ("span", "matter") if marked.get(key)}

    label = mail.label | {"items": list(map(moved, mail.label["items"]))}
    label |= {"reply": moved(label["reply"])} if "reply" in label else {}
    message = structs.replace(mail.message, text=f"{lead}{mail.message.text}\n\n{after}".strip())
    return replace(mail, message=message, body=f"{lead}{mail.body}\n\n{after}", label=label)


def with_variants(mails: Sequence[Labelled]) -> Iterator[list[Labelled]]:
    """Each message first. Invented mail is cleaner than real mail, so it gets others' small talk and signatures."""
    chance, talk, signatures = random.Random(0), defaultdict(list), defaultdict(list)
    for mail in (mail for mail in mails if "language" in mail.label and mail.label["genre"] in _PERSONAL):
        does, ending = mail.label.get("reply", {}).get("does", "none"), mail.body.rpartition("\n\n")[2]
        if not mail.label["items"] and does == "none":
            talk[mail.source] += [text for text in mail.message.text.split("\n\n") if 40 < len(text) < _LONGEST_FILLER]
        if _PHONE.search(ending) and ending.count("\n") > 1 and len(ending) < len(mail.body) / 2:
            signatures[mail.source].append(ending)
    for mail in mails:
        found = [mail, _reseated(mail, chance)]
        if mail.label["genre"] in _PERSONAL and (sayings := talk[mail.source]):
            found.append(_padded(mail, chance.choice(sayings), ""))
            found.append(_padded(mail, "", chance.choice([*signatures[mail.source], *chance.choices(sayings, k=40)])))
        yield [one for one in found if one]
