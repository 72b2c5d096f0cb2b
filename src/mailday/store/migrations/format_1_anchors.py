"""Format 1 kept each anchor as a bare digest. While its readings are still there, they tell which words each is of.

It reads that format's JSON as plain values, so that later changes of the types cannot break it.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from mailday.agenda.identity import Anchored, Claim
from mailday.core.codec import digest, encode
from mailday.text.invoice_numbers import bare_number

_TRAITS = ("who", "people", "topic", "role", "matter", "to_group", "wants_work", "ends")


def recover(connection: sqlite3.Connection) -> list[tuple[int, str, int, int, bytes]]:
    """The rows of `anchors` for each record that was last shown, or that the user ever decided on."""
    found: dict[tuple[str, int], Anchored] = {}
    for kind, tracked in _records(connection):
        anchors, group = tracked["anchors"], "followup" if tracked["record"].get("wait_for") else ""
        traits = json.dumps(known) if (known := {name: tracked[name] for name in _TRAITS if name in tracked}) else ""
        for message in tracked.get("messages", ()):
            for claim in _claims(connection, message, [tracked.get("quote", "")], kind == "event" or bool(group)):
                if claim.read_as in anchors:
                    row = Anchored(kind, replace(claim, group=group), claim.read_as, anchors[0], traits=traits)
                    found.setdefault((kind, claim.read_as), row)
    return [(one.claim.source, one.kind, one.anchor, one.record, encode(one)) for one in found.values()]


def _json(connection: sqlite3.Connection, sql: str, *values: object) -> Iterator[Any]:
    for (data,) in connection.execute(sql, values).fetchall():
        with suppress(ValueError):  # format 1 made a damaged cache or reading again
            yield json.loads(data)


def _records(connection: sqlite3.Connection) -> Iterator[tuple[str, dict[str, Any]]]:
    for agenda in _json(connection, "SELECT data FROM cache WHERE name = 'agenda'"):
        for kind in ("task", "bill", "event", "suggestion"):
            yield from ((kind, tracked) for tracked in agenda[f"{kind}s"])
    for decision in _json(connection, "SELECT decision FROM decisions"):
        for target in (target for target in decision.get("targets", ()) if target.get("snapshot")):
            yield target["kind"], target | {"record": target["snapshot"]}


def _claims(connection: sqlite3.Connection, key: int, quotes: list[str], whole: bool) -> Iterator[Claim]:
    """All that format 1 could have anchored in a message."""
    for reading in _json(connection, "SELECT data FROM readings WHERE message = ?", key):
        message, topic = reading["message"], reading["topic"]
        written = int(datetime.fromisoformat(message["date"]).timestamp()) if message["date"] else message["id"]
        name = message["author"]["email"], written
        passages = [reading["own"], reading.get("forwarded", {})]
        intents = [intent for passage in passages for intent in passage.get("intents", ())]
        cues = [cue for passage in passages for cue in passage.get("cues", ())]
        for sentence in (*quotes, *(one["sentence"] for one in intents + cues)):
            yield Claim(key, digest(*name, sentence), sentence, whole=whole)
        asked = [one["sentence"] for one in intents if one["kind"] != "promise" and one.get("firm", True)]
        quote = next(iter([q for q in quotes if q in asked] or asked), message.get("text", "")[:200])
        yield Claim(key, digest(*name, "reply", topic), quote, whole=True)
        for notice in (billing, *billing.get("others", ())) if (billing := reading.get("billing")) else ():
            read_as = digest(*name, "bill", notice.get("known_as", notice.get("number")) or topic)
            yield Claim(key, read_as, notice["sentence"], bare_number(notice.get("number")), whole=True)
