from email import message_from_bytes, policy

import pytest

from tests.agenda.scenes import OMAR
from tests.world import ASK, DANA


@pytest.fixture
def asked(world):
    world.receive("The lift is mended.", "Lift", sender=OMAR)
    return world.receive(ASK)


def drafts(world):
    return [message_from_bytes(path.read_bytes(), policy=policy.default) for path in world.home.glob("drafts/*")]


def test_the_task_becomes_a_follow_up_and_the_forward_a_draft(world, asked):
    (task,) = world.listed("tasks")
    world.run("tasks", "delegate", task["id"], "omar", "--note", "The figures are in the wiki.")
    (followup,), (draft,) = world.listed("followups"), drafts(world)
    assert (followup["id"], followup["wait_for"], followup["due"]) == (task["id"], "omar@acme.example", "2026-03-13")
    assert (draft["To"], draft["Subject"], world.listed("tasks")) == (OMAR, "Fwd: Report", [])
    assert all(words in draft.get_content() for words in ("by Friday 13 March?", "in the wiki", ASK, "From: Dana Ruiz"))
    world.run("undo")
    assert (world.listed("tasks"), world.listed("followups"), drafts(world)) == ([task], [], [])


def test_only_the_one_who_took_it_over_answers_it(world, asked):
    world.run("tasks", "delegate", "t", "Omar Haddad")
    world.now = "2026-03-11T08:00"
    world.receive("Thanks, no hurry.", answers=asked, at="2026-03-10T09:00")
    forward = world.send(
        "Could you take this over by Friday?", "Fwd: Report", to=OMAR, answers=asked, at="2026-03-10T10:00"
    )
    assert len(world.listed("followups")) == 1
    world.receive("Done, I have sent Dana the report.", answers=forward, sender=OMAR, at="2026-03-10T11:00")
    assert [one["status"] for one in world.listed("followups", "--all")] == ["done"]


def test_a_name_must_call_exactly_one_person(world, asked):
    world.receive("Hello from the depot.", "Depot", sender="Omar Sy <omar@depot.example>")
    assert "omar@depot.example" in world.text("tasks", "delegate", "t", "omar", status=1)
    assert "Nobody in your mail" in world.text("tasks", "delegate", "t", "zed", status=1)
    assert world.rows("history") == []
    assert world.rows("tasks", "delegate", "t", "zed@new.example")[0]["wait_for"] == "zed@new.example"


def test_a_typed_task_is_handed_over_in_a_fresh_mail(world):
    world.run("add", "order the toner")
    world.run("tasks", "delegate", "t", "Bo <bo@acme.example>", "--due", "thursday")
    (draft,) = drafts(world)
    assert (draft["Subject"], draft["In-Reply-To"]) == ("Order the toner", None)
    assert world.listed("followups")[0]["title"] == "Waiting for Bo: Order the toner"


@pytest.mark.parametrize(
    ("sender", "text", "status", "reason"),
    [
        (OMAR, "Which report do you mean?", "open", None),
        (OMAR, "Sorry, I can't take this on.", "open", "Omar will not take it over"),
        (DANA, "Any news? Please send the report by Friday.", "open", "Dana asked again"),
        (DANA, "Never mind, I no longer need the report.", "dropped", None),
    ],
)
def test_what_follows_a_hand_over_loses_nothing_and_doubles_nothing(world, asked, sender, text, status, reason):
    world.run("tasks", "delegate", "t", "omar")
    world.now = "2026-03-10T15:00"
    world.receive(text, answers=asked, sender=sender, at="2026-03-10T11:00")
    (followup,) = world.listed("followups", "--all")
    reasons = {one["id"]: one["signals"][0]["name"] for one in world.rows("focus")[0]["first"]}
    assert (followup["status"], reasons.get(followup["id"])) == (status, reason)
    assert sender == OMAR or world.listed("tasks") == []
