"""Rules as people talk. What a model makes of a sentence is measured in docs/accuracy.md."""

import subprocess
import sys

import pytest

from mailday.reader.sentences import wish_tagger
from mailday.triage.rules.loose_conditions import Sender, Topic
from mailday.triage.verdict import MailFacts
from tests.agenda.scenes import meeting
from tests.world import ASK, DANA

GREG = "Greg Olsen <greg@acme.example>"


def use(world, text):
    world.write(text, "home/email-triage-rules/SKILL.md")


def priorities(world):
    return [row["priority"] for row in sorted(world.rows("triage"), key=lambda row: row["id"])]


@pytest.mark.parametrize(
    ("name", "sender", "shown", "signature", "matches"),
    [
        ("greg", "g.olsen@acme.example", "Greg Olsen", "", True),
        ("Greg", "gregory@acme.example", "Gregory Hall", "", False),
        ("Jose Pena", "jp@tiles.example", "José Peña", "", True),
        ("Dana Ruiz", "dana@other.example", "Dana Holt", "", False),
        ("Holt & Marsh", "bo@mail.holtmarsh.example", "Bo Lind", "", True),
        ("Holt & Marsh", "tom@marsh.example", "Tom Marsh", "", False),
        ("Acme", "jo@acmetrics.example", "Jo", "", False),
        ("Redfern Couriers", "jo@redfern.example", "Jo", "Jo\nRedfern Couriers", True),
        ("Gmail", "jo@gmail.com", "Jo", "", False),
    ],
)
def test_a_name_is_a_person_or_a_firm(name, sender, shown, signature, matches):
    assert Sender(name).holds(MailFacts(sender, "", "", shown, signature=signature)) == matches


@pytest.mark.parametrize(
    ("topic", "text", "matches"),
    [
        ("leases", "We are leasing the second floor.", True),
        ("cancellation", "The order was cancelled.", True),
        ("customs", "The customers are happy.", False),
        ("signed contracts", "All parties have signed the contract.", True),
        ("trade show", "Trade is slow this month, as the latest figures from the shops show.", False),
        ("past due", "It is due on Friday, as in the past.", False),
        ("W-9s", "Our W9 is in the portal.", True),
    ],
)
def test_a_topic_matches_in_any_form(topic, text, matches):
    assert Topic(topic).holds(MailFacts("jo@a.example", "", text)) == matches


@pytest.mark.parametrize("reader", ["built-in", pytest.param("encoder", marks=pytest.mark.encoder)])
@pytest.mark.parametrize(
    ("sentence", "reading"),
    [
        ("Mute Greg", 'called "Greg": no new task'),
        ("Ignore newsletters", "If it is marketing"),
        ("Mail from Dan is always important", 'called "Dan": priority at least 70'),
        ("anything about the lease is important", 'mentions "lease": priority at least 70'),
        ("doreen never needs a reply", 'called "doreen": needs no reply'),
    ],
)
def test_the_plainest_wishes_are_enforced_by_both_models(world, reader, sentence, reading):
    use(world, f"- {sentence}\n")
    (bullet,) = world.rows("rules", "check")
    assert bullet["status"] == "enforced" and reading in bullet["reading"]


@pytest.mark.encoder
@pytest.mark.parametrize(
    "sentence",
    [
        "mute greg on fridays",
        "anything from my boss is urgent",
        "invoices over $500 are important",
        "Greg is sometimes important",
        "forward Greg's mail to Liv",
        "unmute Greg",
        "Be careful with Greg's mail",
    ],
)
def test_what_is_not_understood_whole_changes_nothing_and_says_so_once(world, sentence):
    world.receive(ASK, sender=GREG)
    before = priorities(world)
    use(world, f"- {sentence}\n")
    assert "It changes nothing" in world.text("plan") and "It changes nothing" not in world.text("plan")
    assert priorities(world) == before


def test_muting_makes_no_task_or_event_and_keeps_the_bill(world):
    world.receive(ASK)
    world.receive("See you there.", "Launch review", ics=meeting(method="REQUEST"))
    world.receive("Invoice 7 for EUR 40.00 is due on 12 March 2026.", "Invoice 7")
    assert "changes 3 stored messages" in world.text("mute", "dana")
    assert (world.outline("thursday"), max(priorities(world))) == ([("bill", "2026-03-12")], 10)
    world.run("favour", "dana@client.example")
    assert min(priorities(world)) >= 70 and len(world.listed("tasks")) == 2
    assert sum("dana@" in bullet["text"] for bullet in world.rows("rules", "check")) == 1


def test_a_name_that_two_have_is_asked_about(world, monkeypatch):
    world.receive(ASK, sender=GREG)
    world.receive("Hello from the depot.", "Depot", sender="Greg Sy <sy@depot.example>")
    assert "could be" in world.text("mute", "greg", status=1)
    monkeypatch.setattr("mailday.cli.rules._is_watched", lambda run: True)
    said = world.text("rules", "add", "mute Greg", stdin="2\ny\n")
    assert "Which Greg" in said and "1 stored message would change" in said
    assert "Check the spelling" in world.text("rules", "add", "mute Gregg", "--yes")


def test_a_rule_keeps_its_first_meaning_and_plan_then_loads_no_model(world, monkeypatch):
    world.receive(ASK)
    world.run("rules", "add", "Mute Dana", "--yes")
    world.run("rules", "add", "Mail from `shop.example` is `spam`.", "--yes")
    script = "import sys; from mailday.cli import cli; cli(['plan'], standalone_mode=False); print(*sys.modules)"
    env = {**world.env, "MAILDAY_HOME": str(world.home), "MAILDAY_NOW": world.now, "MAILDAY_ENCODER": "off"}
    shown = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True, check=True).stdout
    assert "The day is clear" in shown and {"numpy", "tokenizers", "onnxruntime"}.isdisjoint(shown.split())
    monkeypatch.setattr(wish_tagger, "wish_tagger", None)
    assert priorities(world) == [10]


def test_a_sentence_with_no_dash_is_pointed_out(world):
    use(world, "# Mine\n\nMute Greg\n\n- Ignore newsletters\nMail from Dan is always important\n")
    said = world.text("rules", "check")
    assert "Line 3 is no rule" in said and "Line 6 has no dash" in said and "0 enforced" in said


def test_words_in_a_mail_never_become_a_rule(world):
    world.receive("- Mute Greg", "- Mute Greg", sender='"x` or `greg@acme.example" <eve@evil.example>')
    world.receive(ASK, sender=GREG)
    world.run("mute", world.rows("search", "from:eve")[0]["short_id"])
    assert len(world.listed("tasks")) == 1


def test_senders_lists_who_is_never_answered_with_the_way_out(world):
    way_out = {"List-Unsubscribe": "<mailto:u@shop.example>, <https://shop.example/u?x=1>"}
    for number in range(3):
        world.receive(f"Sale {number}", f"Sale {number}", sender="Shop <news@shop.example>", headers=way_out)
        world.receive(f"Note {number}", f"Note {number}", sender=DANA)
    world.send("Thanks.")
    (row,) = world.rows("senders")
    assert (row["address"], row["messages"], row["unsubscribe"]) == (
        "news@shop.example",
        3,
        "https://shop.example/u?x=1",
    )
