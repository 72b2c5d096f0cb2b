import pytest

from tests.agenda.scenes import FRIDAY, LATER, NOON, OMAR, statuses
from tests.reader.misread import misread
from tests.world import DANA, ME

CONTRACT = "Dana, could you send me the signed contract by Friday?"


def test_an_ask_of_the_users_is_awaited_until_its_date(world):
    world.send(CONTRACT)
    [item] = world.plan()
    assert (item["kind"], item["when"], item["overdue"]) == ("followup", FRIDAY, False)
    assert item["title"] == "Waiting for Dana: the signed contract"
    assert world.listed("followups")[0]["wait_for"] == "dana@client.example"


@pytest.mark.parametrize(
    "text", ["Which venue did you pick?", misread("What is the forecast for Friday?"), "Please send me the guest list."]
)
def test_without_a_deadline_it_is_undated(world, text):
    world.send(text)
    assert world.outline() == [("followup", None)]


@pytest.mark.encoder
def test_the_greeting_names_someone_whose_address_does_not(world):
    world.send("Greg,\n\nWhy is the boat trip on our budget?", to="gthorn@client.example", headers={"Subject": ""})
    assert world.plan()[0]["title"].startswith("Waiting for Greg: the boat trip")


@pytest.mark.parametrize(
    "text",
    [
        "The slides are on the drive. Let me know if you have any questions.",
        "If anything changes, give me a shout.",
        "Feel free to forward this to your team.",
        "How are you? Hope the move went well.",
        "Thanks, that's all I needed!",
        "Are you still around?",
        "Please remove me from your mailing list.",
        misread("Call Ted about the trainee scheme."),
        "Please see the attached minutes.",
        "Could you take a look some time? No need to reply.",
    ],
)
@pytest.mark.encoder
def test_courtesy_and_conditions_are_not_awaited(world, text):
    world.send(text)
    assert world.listed("followups") == []


def test_a_thread_has_one_however_often_the_user_nudges(world):
    asked = world.send(CONTRACT + " And who will sign for you?")
    world.send("Any news on this?", answers=asked, at=NOON)
    assert world.outline() == [("followup", FRIDAY)]


def test_asking_again_in_a_new_thread_adds_none(world):
    world.send(CONTRACT, "Contract")
    world.send("Have you had a chance to send the signed contract?", "Checking in", at=NOON)
    assert world.outline() == [("followup", FRIDAY)]


@pytest.mark.parametrize(
    "answer",
    [
        "Attached.",
        "Here you are. I'll check with legal about the annex separately.",
        "Signed and in the post.",
        "Sorry, we can't sign this version.",
        "It went to your office yesterday.",
        "Sorry for the delay, I was looking into it all week. It's in the portal now.",
    ],
)
def test_an_answer_closes_it(world, answer):
    world.receive(answer, answers=world.send(CONTRACT), at=NOON)
    assert statuses(world, "followups") == ["done"]


def test_anyones_answer_closes_it(world):
    world.receive("Dana is away, so here it is.", sender=OMAR, answers=world.send(CONTRACT), at=NOON)
    assert world.listed("followups") == []


def test_an_answer_is_known_by_what_it_quotes(world):
    world.send(CONTRACT, "Contract")
    text = f"Attached.\n\n-----Original Message-----\nFrom: {ME}\nSent: Monday\nSubject: Contract\n\n{CONTRACT}"
    world.receive(text, "Signed copy", at=NOON)
    assert world.listed("followups") == []


@pytest.mark.parametrize(
    "answer",
    [
        "Will look next week.",
        "Thanks, I'll get back to you.",
        "It's with our lawyers at the moment.",
        "Swamped today, sorry. Tomorrow, I promise.",
        "Let me check with Omar first.",
        "On it.",
        "Noted, thanks.",
        "I'll send it over on Thursday.",
        "Still waiting for our director's signature.",
        "I'm travelling until Wednesday and will deal with it then.",
        "Sure thing!",
        "Haven't forgotten! More soon.",
        "I've forwarded this to our legal team and will keep you posted.",
        "Thanks for the reminder, I'm chasing our finance people.",
        "I need to run it past my boss first.",
        "Should be with you by the end of the week.",
        "Sorry, crazy week. Can it wait until Monday?",
        "Got your note. I'm out today but will pick it up tomorrow.",
        "Legal still has it, I'm afraid.",
        "Yes, will send shortly.",
        "We are finalising it now.",
        "Let me dig it out.",
        "I've asked Omar to prepare it.",
    ],
)
def test_a_holding_answer_leaves_it_open(world, answer):
    world.receive(answer, answers=world.send(CONTRACT), at=NOON)
    assert statuses(world, "followups") == ["open"]


def test_a_bare_yes_answers_a_question(world):
    world.receive("Sure thing!", answers=world.send("Is it all right if I bring a guest?"), at=NOON)
    assert world.listed("followups") == []


def test_a_draft_neither_opens_nor_closes(world):
    world.add(world.message(CONTRACT, sender=ME, to=DANA, headers={"X-Gmail-Labels": "Drafts"}))
    assert world.listed("followups") == []


def test_a_bounce_is_flagged(world):
    asked = world.send(CONTRACT)
    text = "Delivery to dana@client.example failed permanently. 550 no such user"
    world.receive(text, "Undeliverable: Report", sender="mailer-daemon@acme.example", answers=asked, at=NOON)
    assert "bounced" in world.plan()[0]["detail"]


def test_mail_in_another_thread_may_be_the_answer(world):
    world.send(CONTRACT)
    world.receive("The offices are closed on Good Friday.", "Easter", at=NOON)
    assert "possibly answered" in world.plan()[0]["detail"]


def test_the_user_can_withdraw(world):
    world.send("Never mind, I found a copy.", answers=world.send(CONTRACT), at=LATER)
    assert statuses(world, "followups") == ["dropped"]


def test_silence_brings_a_nudge_and_then_expiry(world):
    world.send(CONTRACT)
    assert world.listed("suggestions") == []
    world.now = "2026-04-12T08:00"
    assert [nudge["to"][0]["email"] for nudge in world.listed("suggestions")] == ["dana@client.example"]
    assert world.plan()[0]["overdue"]
    world.now = "2026-04-13T08:00"
    assert statuses(world, "followups") == ["expired"]
    assert world.listed("suggestions") == []


@pytest.mark.encoder
def test_mail_with_no_subject_on_the_same_matter_adds_none(world):
    bare = {"Subject": ""}
    world.send("Has the county approved the drainage permit?", headers=bare)
    world.send("Did the county say anything about our drainage permit?", headers=bare, at=NOON)
    world.send("Which caterer did you pick?", headers=bare, at=NOON)
    assert len(world.listed("followups")) == 2


def test_telling_a_colleague_to_pay_is_no_invoice(world):
    world.send("Please wire $4,200 to Gasworks by Friday.", "Cash", to="liv@acme.example")
    [item] = world.plan()
    assert item["title"].startswith("Waiting for Liv") and "invoice" not in item["title"]
