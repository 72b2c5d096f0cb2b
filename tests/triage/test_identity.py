import pytest

from mailday.core.records import Contact
from mailday.triage.identity import Me
from tests.agenda.scenes import LIV, OMAR
from tests.mail.builders import read
from tests.world import ASK, ME

MIA = "mia.keller@acme.example"


def test_a_tagged_address_is_the_users():
    assert Contact(email="mia.keller+shop@acme.example") in Me([MIA])
    assert Contact(email="mia@acme.example") not in Me([MIA])


@pytest.mark.parametrize(
    ("address", "colleague"),
    [("omar@eu.acme.example", True), ("omar@acme.example.net", False), ("omar@notacme.example", False)],
)
def test_colleagues(address, colleague):
    assert Me([MIA]).is_colleague(Contact(email=address)) == colleague


@pytest.mark.parametrize(
    ("text", "to", "cc", "mine"),
    [
        ("Mia, could you check the figures?", f"{OMAR}, {ME}", LIV, True),
        ("Mia, could you check the figures?", OMAR, ME, True),
        ("Mimi, could you check the figures?", ME, OMAR, True),
        ("Omar, could you check the figures?", f"{OMAR}, {ME}", LIV, False),
        ("Omar, could you check the figures?", ME, OMAR, False),
        ("Could you check the figures?", OMAR, ME, False),
    ],
)
def test_whom_an_ask_speaks_to(world, text, to, cc, mine):
    [row] = world.rows("triage", world.write(world.message(text, to=to, headers={"Cc": cc})))
    assert row["needs_reply"] == mine


@pytest.mark.parametrize(("address", "overhears"), [("me@keller.example", True), ("mel@keller.example", False)])
def test_a_mailbox_named_me_is_no_name_to_call_the_user_by(address, overhears):
    talk = read("Mel, it works for me.", to="talk@lists.example", list_id="<talk.lists.example>")
    assert Me([address]).overhears(talk) == overhears


def test_spam_that_forges_the_users_address_is_not_sent_mail(world):
    world.send(ASK, headers={"X-Spam-Flag": "YES"})
    assert world.listed("followups") == []
