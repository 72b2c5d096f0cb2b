"""Programs that have no id to give write a placeholder, which unrelated mail then shares."""

import pytest

from mailday.mail.ids import is_placeholder
from tests.agenda.scenes import statuses
from tests.mail.builders import ASK, raw, read

PLACEHOLDERS = [
    *("null", "<null>", "(null)", "NULL", "NIL", "None", "undefined", "<>", "< >", '""', "0", "<0>", "-1", "n/a"),
    *("<@>", "<@mx.example>", "<null@null>", "<null@mx.example>", "<0@0>", "<${messageId}>", "<%s>", "[object Object]"),
    "<00000000-0000-0000-0000-000000000000>",
]


def exchange(world, **shared):
    """The user asks Dana; Dana later sends something else, with the same odd headers."""
    mine = {"sender": "me@acme.example", "to": "dana@client.example", "message_id": "<a1@acme.example>"}
    hers = {"sender": "dana@client.example", "message_id": "<b1@client.example>", "date": "9 Mar 2026 12:00 +0100"}
    world.add(raw(ASK, **mine | shared), raw("Here it is.", subject="Holiday photo", **hers | shared))
    return statuses(world, "followups")


@pytest.mark.parametrize("value", PLACEHOLDERS)
def test_a_placeholder_is_no_reference_and_hides_no_real_one(value):
    assert read(references=value, in_reply_to=value).references == ()
    assert read(references=f"{value} <a1@x.example>", in_reply_to=value).references == ("a1@x.example",)


@pytest.mark.parametrize("name", ["0@x.example", "a@b", "4711", "nullable.7@x.example", "QkxhbmtJZGVudGlmaWVyWHlaYQ"])
def test_a_short_or_odd_id_is_an_id(name):
    assert not is_placeholder(name)
    assert read(in_reply_to=f"<{name}>").references == (name,)


@pytest.mark.parametrize(
    "shared",
    [
        {"references": "null"},
        {"message_id": "<null>"},
        {"message_id": "<@mx.example>"},
        {"in_reply_to": "<null>"},
        {"references": "NIL", "in_reply_to": "0"},
        {"in_reply_to": "Message from Dana <dana@client.example>"},
        {"thread_index": "A" * 30 + "=="},
    ],
    ids=str,
)
def test_a_shared_placeholder_joins_no_threads(world, shared):
    assert exchange(world, **shared) == ["open"]


def test_a_shared_id_does(world):
    assert exchange(world, references="<root1@acme.example>") == ["done"]


@pytest.mark.parametrize(("value", "public"), [("null", "null"), ("<NIL>", "NIL"), ("<0>", "0"), ("<@x>", "@x")])
def test_a_placeholder_stays_the_messages_public_id(value, public):
    assert read(message_id=value).id == public
