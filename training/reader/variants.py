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
_OF_ONE_MATTER = ("ask", "question", "promise", "propose")
_LINKS = {
    "en": ("Also, ", "Also ", "And ", "Oh, and ", "Separately, ", "One more thing: "),
    "de": ("Und ", "Außerdem: ", "Noch was: "),
    "fr": ("Et ", "Sinon, ", "Autre chose : "),
    "es": ("Y ", "Además, ", "Otra cosa: "),
    "nl": ("En ", "Verder: ", "Dan nog dit: "),
}
_LINKED = 0.4  # of joined mail; in the rest only the change of matter shows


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


def _moved(marked: dict[str, Any], by: int, start: int = 0) -> dict[str, Any]:
    """Its places, once `by` characters are put in at `start`."""
    places = {key: marked[key] for key in ("span", "matter") if marked.get(key)}
    return marked | {key: [at + by * (pair[0] >= start) for at in pair] for key, pair in places.items()}


def _padded(mail: Labelled, before: str, after: str) -> Labelled:
    """Amid words that hold no item."""
    lead = f"{before}\n\n" if before else ""
    label = mail.label | {"items": [_moved(item, len(lead)) for item in mail.label["items"]]}
    label |= {"reply": _moved(label["reply"], len(lead))} if "reply" in label else {}
    message = structs.replace(mail.message, text=f"{lead}{mail.message.text}\n\n{after}".strip())
    return replace(mail, message=message, body=f"{lead}{mail.body}\n\n{after}", label=label)


def _only_duty(mail: Labelled) -> dict[str, Any] | None:
    """Of a person's mail to one other, if it has one duty and its own words name the matter."""
    duties = [item for item in mail.label["items"] if item["act"] != "event"]
    is_plain = mail.label["genre"] == "person" and len(mail.message.to + mail.message.cc) == 1 and mail.knows_owner
    if not is_plain or len(duties) != 1 or duties[0]["act"] not in _OF_ONE_MATTER:
        return None
    span, matter = duties[0]["span"], duties[0].get("matter")
    is_named = span and matter and span[0] <= matter[0] and matter[1] <= span[1]
    return duties[0] if is_named and span[1] - span[0] < _LONGEST_FILLER else None


def _kin(mail: Labelled) -> tuple[str, bool, str]:
    return mail.label.get("language", "real"), mail.message.author.email in mail.addresses, mail.part


def _joined(mail: Labelled, other: Labelled, chance: random.Random) -> Labelled | None:
    """With another mail's duty beside its own. Most mail has one, from which a network learns to pass over a second."""
    own, added = _only_duty(mail), _only_duty(other)
    if not own or not added or other is mail:
        return None
    words, link = other.body[slice(*added["span"])], ""
    if (is_behind := chance.random() < 0.75) and chance.random() < _LINKED:
        link = chance.choice(_LINKS[mail.label.get("language", "en")])
        words = words if re.match(r"I\b|.[A-Z]", words) else words[0].lower() + words[1:]
    gap = chance.choice((" ", " ", "\n\n"))
    is_at_edge = mail.body[own["span"][1] - 1] in ".?!" if is_behind else words[-1] in ".?!"
    at, lead = (own["span"][1], gap + link) if is_behind else (own["span"][0], "")
    text = lead + words + gap * (not is_behind)
    if not is_at_edge or not mail.message.text.startswith(mail.body[:at]):
        return None
    items = [_moved(item, len(text), at) for item in mail.label["items"]]
    label = mail.label | {"items": [*items, _moved(added, at + len(lead) - added["span"][0])]}
    label |= {"reply": _moved(label["reply"], len(text), at)} if "reply" in label else {}
    message = structs.replace(mail.message, text=mail.message.text[:at] + text + mail.message.text[at:])
    return replace(mail, message=message, body=mail.body[:at] + text + mail.body[at:], label=label)


def with_variants(mails: Sequence[Labelled]) -> Iterator[list[Labelled]]:
    """Each message first. Invented mail is cleaner than real mail, so it gets others' small talk and signatures."""
    chance, talk, signatures = random.Random(0), defaultdict(list), defaultdict(list)
    for mail in (mail for mail in mails if "language" in mail.label and mail.label["genre"] in _PERSONAL):
        does, ending = mail.label.get("reply", {}).get("does", "none"), mail.body.rpartition("\n\n")[2]
        if not mail.label["items"] and does == "none":
            talk[mail.source] += [text for text in mail.message.text.split("\n\n") if 40 < len(text) < _LONGEST_FILLER]
        if _PHONE.search(ending) and ending.count("\n") > 1 and len(ending) < len(mail.body) / 2:
            signatures[mail.source].append(ending)
    alike = defaultdict(list)
    for mail in filter(_only_duty, mails):
        alike[_kin(mail)].append(mail)
    for mail in mails:
        found = [mail, _reseated(mail, chance), _joined(mail, chance.choice(alike[_kin(mail)] or [mail]), chance)]
        if mail.label["genre"] in _PERSONAL and (sayings := talk[mail.source]):
            found.append(_padded(mail, chance.choice(sayings), ""))
            found.append(_padded(mail, "", chance.choice([*signatures[mail.source], *chance.choices(sayings, k=40)])))
        yield [one for one in found if one]
