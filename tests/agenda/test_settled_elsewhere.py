"""Records that end without a plain answer in their own thread."""

import pytest

from tests.agenda.scenes import EVENING, FRIDAY, LATER, LIV, NOON, OMAR, statuses
from tests.world import ASK, DANA, ME


def test_the_askers_thanks_above_the_users_unseen_reply_end_dated_work(world):
    ask = world.receive(ASK)
    world.receive(f"Thanks!\n\nOn Mon, 9 Mar 2026 at 10:00, {ME} wrote:\n> Here it is.", answers=ask, at=NOON)
    assert statuses(world, "tasks") == ["done"]


@pytest.mark.parametrize(("matter", "status"), [("signed lease", "done"), ("flowers", "open")])
def test_the_users_thanks_for_it_in_a_fresh_mail_end_a_followup(world, matter, status):
    world.send("Could you send me the signed lease?", "Lease")
    world.send(f"Thanks for the {matter}.", "Hello", at=NOON)
    assert statuses(world, "followups") == [status]


def test_forwarding_their_answer_ends_a_followup(world):
    ask = world.send("Could you send me the signed lease?", "Lease")
    original = f"From: {DANA}\nDate: Mon, 9 Mar 2026 at 10:00\nSubject: Re: Lease\n\nHere it is."
    world.send(f"---------- Forwarded message ---------\n{original}", "Fwd: Lease", to=LIV, answers=ask, at=NOON)
    assert statuses(world, "followups") == ["done"]


def _answered_by_omar(world, ask, answer, to):
    asked = world.receive(ask, "Room", sender=LIV, to=to)
    quoted = f"{answer}\n\nOn Mon, 9 Mar 2026 at 09:00, {LIV} wrote:\n> {ask}"
    world.receive(quoted, answers=asked, sender=OMAR, to=LIV, headers={"Cc": ME}, at=NOON)
    return statuses(world, "tasks")


@pytest.mark.encoder
@pytest.mark.parametrize(("text", "status"), [("I'll book it.", "done"), ("Which room do you mean?", "open")])
def test_a_colleague_must_settle_a_groups_ask_and_not_merely_write(world, text, status):
    assert _answered_by_omar(world, "Could one of you book the room?", text, f"{ME}, {OMAR}") == [status]


@pytest.mark.encoder
def test_what_has_lapsed_is_named_in_the_brief(world):
    world.receive("Can you cover the 3pm call for me today?", "Cover")
    assert [one["why"] for one in world.rows("brief")[0]["left_out"]] == ["expired: its moment has passed"]


@pytest.mark.encoder
def test_a_pitchs_chaser_makes_nothing_until_the_user_has_answered(world):
    seller = "Jake Fox <jake@pipeline.example>"
    text = "Hi Mia, we help companies like yours cut costs by 30%. Open to a quick demo? Reply stop to opt out."
    pitch = world.receive(text, "Quick question", sender=seller)
    world.receive("Did you get a chance to look? Please let me know by Friday.", answers=pitch, sender=seller, at=NOON)
    assert world.listed("tasks") == []
    answer = world.send("Yes, go on.", answers=pitch, to=seller, at=LATER)
    world.receive("Could you send me your staff count by Friday?", answers=answer, sender=seller, at=EVENING)
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]


def test_a_nickname_calls_the_user_among_several(world):
    world.env["MAILDAY_ME"] = "robert@acme.example"
    text = "Bob, please send the report by Friday.\n\nLiv, please book the van by Thursday."
    world.receive(text, to=f"{LIV}, Robert Hale <robert@acme.example>")
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]


def test_a_colleague_who_sends_the_asker_the_named_thing_ends_the_task(world):
    asked = world.receive("Please send me the audit certificate by Friday.", "Audit")
    text = "Dana, the audit certificate is attached."
    world.receive(text, answers=asked, sender=OMAR, to="dana@client.example, me@acme.example", at=NOON)
    assert statuses(world, "tasks") == ["done"]


def test_this_week_on_a_saturday_is_the_week_that_comes(world):
    world.send("I will send you the report this week.", at="2026-03-07T09:00")
    assert [task["due"] for task in world.listed("tasks")] == ["2026-03-13"]


@pytest.mark.encoder
def test_what_the_other_will_do_is_no_promise_of_the_users(world):
    world.send("What I wrote down:\n\n- I'll send you a timeline by Friday\n- You'll send me the export of the logs")
    assert len(world.listed("tasks")) == len(world.listed("followups")) == 1


@pytest.mark.encoder
def test_the_receipt_of_a_pickup_ends_the_task_of_collecting(world):
    shop = "Corner Drug <noreply@corner.example>"
    world.receive(
        "Your prescription is ready for pickup. We will hold it through Friday.", "Prescription ready", sender=shop
    )
    world.receive("RX 12  PICKED UP  $4.10\nTOTAL $4.10\nPaid by debit card.", "Your receipt", sender=shop, at=NOON)
    assert statuses(world, "tasks") == ["done"]


@pytest.mark.encoder
def test_a_colleagues_answer_to_what_the_user_alone_was_asked_is_only_a_guess(world):
    assert _answered_by_omar(world, "Which room are we in?", "We are in room 4.", ME) == ["expired"]
    assert [one["is_guess"] for one in world.rows("brief")[0]["left_out"]] == [True]


@pytest.mark.encoder
def test_a_colleague_does_only_their_own_part_of_what_each_must_do(world):
    ask = "I need a signed form from each of you."
    assert _answered_by_omar(world, ask, "Mine is attached, signed.", f"{ME}, {OMAR}") == ["open"]
