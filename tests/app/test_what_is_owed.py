import pytest


def titles(world):
    return [task["title"] for task in world.listed("tasks")]


@pytest.mark.parametrize("text", ["Could we make it 3pm instead?", "3pm instead?", "Can you do 3pm instead?"])
def test_a_reply_to_a_bare_new_time_is_owed_until_the_meeting(world, text):
    first = world.receive("Can we meet on Friday 13 March at 2pm?", "Catch-up")
    world.receive(text, answers=first, at="2026-03-10T10:00")
    world.now = "2026-03-13T14:45"
    (title,) = titles(world)
    assert "3pm" in title
    world.now = "2026-03-13T17:00"
    assert titles(world) == []


@pytest.mark.parametrize("text", ["Could we do Thursday at 4pm instead?", "Let's move it to Thursday at 4pm instead."])
@pytest.mark.encoder
def test_a_reply_task_quotes_the_newest_time(world, text):
    first = world.receive("Can we meet on Wednesday at 2pm?", "Catch-up")
    world.receive(text, answers=first, at="2026-03-09T11:00")
    world.now = "2026-03-12T08:00"
    (title,) = titles(world)
    assert "Thursday" in title
    assert "Wednesday" not in title


@pytest.mark.parametrize(
    "text",
    [
        "To clear the loan on 20 March, the payoff amount due is $12,400. Please confirm that this suits them.",
        "Please wire $48,000 to Northgate by 20 March.",
    ],
)
def test_talk_of_money_in_sent_mail_is_no_invoice(world, text):
    world.send(text, "Next week")
    assert not any("invoice" in row["title"] for row in world.listed("followups"))
    world.now = "2026-08-01T08:00"
    assert world.listed("followups") == []


@pytest.mark.parametrize("sender", ["hrsystem@apps.acme.example", "travel_update@claims.example"])
def test_a_system_that_wants_approval_is_owed_no_reply(world, sender):
    text = "A claim is waiting for your approval. Please review it.\n\nOwner: Sam Lee"
    world.receive(text, "Your approval is overdue", sender=sender)
    (task,) = world.listed("tasks")
    assert not task.get("reply_by")
    assert [item["kind"] for item in world.plan()] == ["task"]
    assert "reply owed" not in world.text("plan")


def test_a_person_who_wants_approval_is_owed_a_reply(world):
    world.receive("My claim is waiting for your approval. Could you look at it?", "Claim", sender="admin@acme.example")
    assert "reply owed" in world.text("plan")


def test_an_automatic_payment_that_the_bank_returns_is_owed_again(world):
    gas = "Gasworks <billing@gas.example>"
    world.receive("Your autopay of $40.00 will be charged on 6 March.", sender=gas, at="2026-03-02T09:00")
    world.receive("Your bank returned the payment of $40.00. Please pay by 16 March.", sender=gas)
    assert world.outline() == [("bill", "2026-03-16")]
