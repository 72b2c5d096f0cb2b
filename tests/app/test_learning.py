from datetime import datetime, timedelta

import pytest

from tests.world import ASK, ME

BO = "Bo Lind <bo@other.example>"
ROBOT = "Tracker <noreply@tracker.example>"


def triage(world, message):
    return world.rows("triage", world.write(message))[0]


def signals(world, message):
    world.add(message)
    return [signal["name"] for signal in world.rows("why", message["Message-ID"])[0]["signals"]]


def correspond(world, sender, *, answer):
    mails = []
    for day in range(10, 16):
        mails.append(world.message("Some news.", f"Topic {day}", sender=sender, at=f"2026-01-{day}T09:00"))
        if answer:
            mails.append(world.message("Thanks.", answers=mails[-1], sender=ME, to=sender, at=f"2026-01-{day}T10:00"))
    world.add(*mails, world.message("Hello.", sender=ME, to="someone@else.example", at="2026-01-01T09:00"))


def test_priority_follows_whom_the_user_answers_and_says_so(world):
    stranger = triage(world, world.message(ASK, sender=BO))["priority"]
    correspond(world, BO, answer=True)
    correspond(world, "Cy <cy@other.example>", answer=False)
    answered, ignored = world.message(ASK, sender=BO), world.message(ASK, sender="Cy <cy@other.example>")
    assert triage(world, ignored)["priority"] < stranger < triage(world, answered)["priority"] < 80
    assert {"you answered 6 of the last 6 from Bo", "you answer Bo within hours"} <= set(signals(world, answered))
    assert "you answered none of the last 6 from Cy" in signals(world, ignored)


def test_taking_part_in_a_thread_counts(world):
    mine = world.send("Here is my view.", "Logo", to="team@acme.example", at="2026-03-06T09:00")
    assert "you take part in this thread" in signals(world, world.message("I like it.", answers=mine, sender=BO))


def test_reading_old_mail_later_does_not_change_the_plan(world):
    world.receive("Just following up: could you send the report?", sender=BO)
    before = world.plan()
    correspond(world, BO, answer=True)
    assert world.plan() == before != []


def test_the_users_rules_beat_habits(world):
    world.env["MAILDAY_RULES"] = str(world.write("- Mail from `other.example` gets priority at most 20."))
    correspond(world, BO, answer=True)
    assert triage(world, world.message(ASK, sender=BO))["priority"] == 20


def test_an_answered_seller_becomes_a_correspondent(world):
    text = "I came across your company. We help teams like yours cut costs by 30%. Are you open to a quick demo?"
    pitch = world.receive(text, "Quick question", sender=BO, at="2026-03-05T09:00")
    assert world.rows("triage")[0]["category"] == "marketing"
    world.send("Tell me more.", answers=pitch, to=BO, at="2026-03-06T09:00")
    result = triage(
        world, world.message("We help teams like yours. How many seats do you need?", answers=pitch, sender=BO)
    )
    assert result["needs_reply"] and result["category"] != "marketing"


def test_one_message_filed_as_spam_teaches_nothing_against_colleagues(world):
    question = world.message("Which room shall we book?", "Offsite", sender="Al <al@acme.example>")
    before = triage(world, question)
    world.receive(
        "Agreed.", "Offsite", sender="Al <al@acme.example>", at="2026-03-05T09:00", headers={"X-Gmail-Labels": "Spam"}
    )
    assert triage(world, question) == before


def test_a_correction_takes_effect_at_once_and_can_be_undone(world):
    message = world.receive("Which font do you prefer?", "Fonts")
    assert world.rows("correct", world.plan()[0]["id"], "--no-reply")[0]["needs_reply"] is False
    assert world.plan() == []
    world.run("undo")
    assert len(world.plan()) == 1
    assert world.rows("correct", message["Message-ID"], "--priority", 7)[0]["priority"] == 7


def test_no_reply_keeps_the_work(world):
    world.run("correct", world.receive(ASK)["Message-ID"], "--no-reply")
    assert [(task["due"], task["reply_by"]) for task in world.listed("tasks")] == [("2026-03-13", None)]


def test_a_correction_can_rescue_mail(world):
    message = world.receive(ASK, headers={"X-Spam-Flag": "YES"})
    world.run("correct", message["Message-ID"], "--category", "other")
    assert world.outline() == [("task", "2026-03-10")]


def test_a_correction_carries_over_to_like_mail_but_never_to_a_bill(world):
    world.run(
        "correct", world.receive("Item 1 changed.", "Update 1", sender=ROBOT)["Message-ID"], "--category", "marketing"
    )
    assert triage(world, world.message("Item 2 moved.", "News", sender=ROBOT))["category"] == "marketing"
    invoice = world.message("Invoice 7 for EUR 40.00 is due on 12 March.", "Invoice 7", sender=ROBOT)
    assert triage(world, invoice)["category"] == "billing"
    assert (
        triage(world, world.message("Item 2 moved.", "News", sender="noreply@x.example"))["category"] == "notification"
    )


def test_a_correction_of_a_person_carries_over_only_under_a_like_subject(world):
    world.run("correct", world.receive("Which figures do you see?", "Sales digest week 9")["Message-ID"], "--no-reply")
    assert not triage(world, world.message("Which figures do you see?", "Sales digest week 10"))["needs_reply"]
    assert triage(world, world.message("Which font do you prefer?", "Fonts"))["needs_reply"]


def test_the_users_rules_beat_carried_corrections(world):
    world.env["MAILDAY_RULES"] = str(world.write("- Mail from `tracker.example` is `notification`."))
    first = world.receive("Item 1 changed.", "Update 1", sender=ROBOT)
    assert world.rows("correct", first["Message-ID"], "--category", "spam")[0]["category"] == "spam"
    assert triage(world, world.message("Item 2 changed.", "Update 2", sender=ROBOT))["category"] == "notification"


@pytest.mark.parametrize(
    "options", [["--category", "marketing"], ["--priority", 5], ["--no-reply"], ["--needs-reply", "--priority", 70]]
)
def test_repeats_offer_a_bullet_that_is_enforced(world, options):
    first, second = (world.receive("It changed.", f"Update {n}", sender=ROBOT)["Message-ID"] for n in (1, 2))
    assert "rules add" not in world.text("correct", first, *options)
    bullet = world.run("correct", second, *options).stderr.split("rules add '")[1].rstrip("'\n")
    assert world.rows("rules", "add", "--yes", bullet)[0]["status"] == "enforced"


def test_dropping_tasks_teaches(world):
    def weekly(number):
        return world.message(
            "Please review the attached digest.", f"Sales digest {number}", sender=BO, at=f"2026-03-{number}T07:00"
        )

    usual = triage(world, weekly(10))["priority"]
    for number in (10, 11):
        world.now = f"2026-03-{number}T08:00"
        world.add(weekly(number))
        world.run("drop", world.listed("tasks")[0]["id"])
    world.now = "2026-03-12T08:00"
    world.add(weekly(12))
    assert world.listed("tasks") == [] and triage(world, weekly(12))["priority"] < usual
    world.receive(ASK, sender=BO, at="2026-03-12T07:30")
    assert len(world.listed("tasks")) == 1


def test_habits_count_the_latest_fifty_however_far_back_they_lie(world):
    start = datetime.fromisoformat("2021-01-04T09:00")
    mails = []
    for number in range(60):
        at = start + timedelta(days=30 * number)
        mails.append(world.message("Some news.", f"Topic {number}", sender=BO, at=at.isoformat()))
        if number < 35:
            later = (at + timedelta(days=9)).isoformat()
            mails.append(world.message("Thanks.", answers=mails[-1], sender=ME, to=BO, at=later))
    world.add(*mails)
    found = signals(world, world.message(ASK, sender=BO))
    assert {"you answered 25 of the last 50 from Bo", "you often write to Bo"} <= set(found)


def test_a_correction_spares_the_task_of_another_direct_ask_and_says_what_else_changed(world):
    world.receive("Please send me the report by Friday.", "Report")
    world.receive("The lift is mended.", "Lift", at="2026-03-09T10:00")
    news = world.receive("We have moved to a larger office.", "News", at="2026-03-09T11:00")
    said = world.text("correct", news["Message-ID"], "--category", "marketing")
    assert "also changed 1 other message" in said and len(world.listed("tasks")) == 1
    assert "It removed “Send" in world.text("correct", world.listed("tasks")[0]["id"], "--category", "marketing")
