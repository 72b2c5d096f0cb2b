import pytest

from tests.world import ASK


def actions(world, text, subject=None, **options):
    [row] = world.rows("extract", world.write(world.message(text, subject, **options)))
    return row["actions"]


def test_an_action_quotes_its_sentence_and_names_its_asker(world):
    [action] = actions(world, f"The board meets soon. {ASK}")
    assert (action["type"], action["description"]) == ("task", ASK)
    assert action["contacts"] == [{"name": "Dana Ruiz", "email": "dana@client.example"}]
    assert action["dates"][0]["start"] == "2026-03-13"


@pytest.mark.encoder
def test_one_message_can_hold_several(world):
    found = actions(
        world, f"Could we meet on Thursday at 10am? {ASK} Please forward the audit letter to Omar by Monday."
    )
    assert [action["type"] for action in found] == ["schedule", "task", "delegate"]


def test_nothing_to_do_is_one_info(world):
    assert [action["type"] for action in actions(world, "The fair went well.")] == ["info"]


def test_invoices_and_receipts_carry_their_money(world):
    sender = "Inkwell <billing@inkwell.example>"
    [owed] = actions(world, "Invoice 7731. Amount due: EUR 480.00 by 16 March.", "Invoice", sender=sender)
    [paid] = actions(world, "We received your payment of EUR 480.00 for invoice 7731.", "Receipt", sender=sender)
    assert (owed["type"], paid["type"], owed["dates"][0]["start"]) == ("invoice", "info", "2026-03-16")
    for action in (owed, paid):
        assert [action[key] for key in ("payee", "number", "amount", "currency")] == [
            "Inkwell",
            "7731",
            "480.00",
            "EUR",
        ]
