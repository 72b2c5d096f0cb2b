import pytest

from mailday.agenda.kinds.tasks import opening
from tests.agenda.scenes import FRIDAY, LATER, LIV, NOON, OMAR, THURSDAY, statuses
from tests.reader.misread import misread
from tests.world import ASK, DANA, ME

BUDGET = "Could you send me the travel budget by Friday?"
QUESTION = "Which printer did we use for the spring catalogue?"


def test_an_ask_has_its_deadline_and_a_reply_is_owed_the_next_working_day(world):
    world.receive(BUDGET)
    [task] = world.listed("tasks")
    assert (task["due"], task["reply_by"], task["status"]) == (FRIDAY, "2026-03-10", "open")
    assert "travel budget" in task["title"]
    assert world.outline() == [("task", "2026-03-10")]


def test_a_question_on_friday_is_owed_on_monday(world):
    world.receive(QUESTION, "Catalogue", at="2026-03-06T16:00")
    [task] = world.listed("tasks")
    assert task["reply_by"] == "2026-03-09"
    assert task["title"].startswith("Reply to Dana")


def test_urgent_mail_is_owed_the_same_day(world):
    world.receive("Our checkout is down and no orders get through. Who is on it?", at="2026-03-10T07:30")
    assert world.outline() == [("task", "2026-03-10")]


def test_a_reply_is_never_owed_after_the_meeting_that_it_is_about(world):
    world.receive("Could we meet today at 4pm?", at="2026-03-10T07:30")
    assert [task["reply_by"] for task in world.listed("tasks")] == ["2026-03-10"]


@pytest.mark.parametrize(
    "again",
    [
        BUDGET,
        "Any news on the budget?",
        "Sorry to nag, but I still need the travel budget by Friday.",
        "Just bumping this.",
        "Did you get a chance to look at this?",
        "Reminder: please send the budget.",
        "Hi Mia, wanted to make sure this didn't slip through the cracks. Can you get it to me by Friday?",
        "Me again. Where are we on this?",
        "Can you send it over when it's ready?",
    ],
)
def test_a_repeated_ask_is_one_task_and_its_reply_is_not_put_off(world, again):
    first = world.receive(BUDGET.replace("Friday", "13 March"), "Trip", at="2026-03-05T09:00")
    world.receive(again, answers=first)
    assert [(task["due"], task["reply_by"]) for task in world.listed("tasks")] == [(FRIDAY, "2026-03-06")]


@pytest.mark.parametrize("subject", ["Reminder: travel budget", "Still outstanding", "Trip"])
def test_an_ask_repeated_in_a_new_thread_is_one_task(world, subject):
    world.receive(BUDGET.replace("Friday", "13 March"), "Trip", at="2026-02-27T09:00")
    world.receive("Please send me the travel budget by 13 March.", subject)
    assert len(world.listed("tasks")) == 1


def test_two_asks_are_two_tasks(world):
    world.receive("Please send me the travel budget by Friday. Also, could you sign the lease by Thursday?")
    assert [task["due"] for task in world.listed("tasks")].count(THURSDAY) == 1
    assert len(world.listed("tasks")) == 2


@pytest.mark.parametrize(("lead", "tasks"), [("Please", 1), ("Separately, please", 2)])
def test_a_further_ask_with_no_day_joins_the_first_unless_it_is_set_apart(world, lead, tasks):
    world.receive(f"Please update the price list. {lead} order the new brochures.")
    listed = world.listed("tasks")
    assert len(listed) == tasks
    assert ("order the new brochures" in " ".join(one["note"] for one in listed)) == (tasks == 1)


def test_asks_that_an_earlier_release_showed_apart_stay_apart(world, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(opening, "_asked_alongside", lambda *_: None)
        world.receive("Please update the price list. Please order the new brochures.")
        closed, other = world.listed("tasks")
        world.run("tasks", "done", closed["id"])
    world.env["MAILDAY_ME"] += ",second@acme.example"  # everything is folded again
    assert [one["id"] for one in world.listed("tasks")] == [other["id"]]


def test_a_further_step_with_the_same_thing_is_another_task(world):
    asked = world.receive("Could you review the contract by Friday?")
    world.receive("Also, could you sign the contract by 20 March?", answers=asked, at=NOON)
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY, "2026-03-20"]


def test_a_promise_can_be_put_off(world):
    promised = world.send("I'll send you the deck on Wednesday.")
    world.send("Running late, I'll get it to you on Friday instead.", answers=promised, at=NOON)
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]


def test_a_reply_closes_a_question(world):
    world.send("Inkwell, in Leipzig.", answers=world.receive(QUESTION), at=NOON)
    assert statuses(world, "tasks") == ["done"]


def test_the_answered_flag_counts_as_a_reply(world):
    world.receive(QUESTION, headers={"X-Mozilla-Status": "0003"})
    assert statuses(world, "tasks") == ["done"]


@pytest.mark.parametrize(
    "answer",
    [
        "Got it, thanks.",
        "Will do.",
        "Sure, I'll send it on Friday.",
        "On it!",
        "It's not done yet, but Friday is fine.",
        "No problem, you'll have it by then.",
        "I've started on it. Here's a thought: we could leave out the hotels.",
        "Yes. I'll get it to you by Friday.",
        "Almost finished, just waiting for one number.",
        "Thanks, noted.",
        "Yep, Friday is doable.",
        "Sure thing, I've added it to my list.",
        "OK. I have updated my calendar so I don't forget.",
        "Sounds good, will be done by then.",
        "Can do. I've sent Omar a note asking for the hotel costs.",
        "Received. I'll have it ready.",
        "Sure. I'll take care of it.",
    ],
)
def test_a_reply_leaves_dated_work_open(world, answer):
    world.send(answer, answers=world.receive(BUDGET), at=NOON)
    assert [(task["due"], task["reply_by"]) for task in world.listed("tasks")] == [(FRIDAY, None)]


@pytest.mark.parametrize(
    "answer",
    [
        "Here you go.",
        "Budget attached.",
        "Done, it's in the shared folder.",
        "I've put it on the drive: https://drive.acme.example/b12",
        "Just sent it over.",
        "Please find the travel budget below.\n\nFlights 900, hotels 1200.",
        "Sending it along now, sorry for the wait.",
        "All set, you should have it in your inbox.",
        "That's sorted.",
        "Here it is. I'll be around tomorrow if anything is unclear.",
        "Budget is in the sheet now: https://x.example/1",
        "Finished it this morning, link below.",
        "See attached.",
        "There you go!",
        "I went ahead and emailed it to finance and copied you.",
        "Uploaded to the portal.",
        "Total comes to 2,100, breakdown enclosed.",
        "This is done.",
    ],
)
def test_delivering_closes_the_task(world, answer):
    world.send(answer, answers=world.receive(BUDGET), at=NOON)
    assert statuses(world, "tasks")[0] == "done"
    assert world.plan(FRIDAY) == []


def test_delivering_one_of_two_things_leaves_the_other(world):
    asked = world.receive("Please send me the travel budget by Friday. Also, could you sign the lease by Thursday?")
    world.send("The travel budget is attached.", answers=asked, at=NOON)
    assert [task["due"] for task in world.listed("tasks")] == [THURSDAY]


def test_delivering_in_a_new_thread_closes_the_task(world):
    world.receive(BUDGET, "Trip")
    world.send("Here is the travel budget.", "Numbers", at=NOON)
    assert world.listed("tasks") == []


@pytest.mark.parametrize(
    "answer", ["Sorry, I can't take this on.", "I'm afraid I'm not the right person for this; Omar owns the budget."]
)
def test_refusing_drops_the_task(world, answer):
    world.send(answer, answers=world.receive(BUDGET), at=NOON)
    assert world.listed("tasks") == []


@pytest.mark.parametrize(
    "words",
    [
        "Never mind, I found it.",
        "Please ignore my last mail.",
        "Omar already sent it, so you're off the hook.",
        "No need any more, the trip fell through.",
        "Scrap that, we're going with last year's numbers.",
        "Actually, don't worry about it. I got it from finance.",
        "You can drop this one.",
        "All sorted, nothing needed from you.",
        "Hold off on this, the project has been shelved.",
        "Turns out we don't need it.",
        "Sorry, wrong Mia! That was meant for someone else.",
        "Don't bother, Omar has done it.",
        "Update: the trip is cancelled, so no budget needed.",
        "You can ignore this, I managed to pull the numbers myself.",
        "Got it from Omar in the meantime, thanks anyway!",
        "We're all set, no action needed on your side.",
        "Please disregard the request below.",
        "Actually, skip it.",
    ],
)
def test_a_withdrawn_ask_is_dropped(world, words):
    world.receive(words, answers=world.receive(BUDGET), at=NOON)
    assert world.listed("tasks") == []


@pytest.mark.parametrize(
    "words", ["Don't forget the hotel costs.", "Ignore the typo in my last mail.", "I found the old template useful."]
)
def test_other_remarks_withdraw_nothing(world, words):
    world.receive(words, answers=world.receive(BUDGET), at=NOON)
    assert FRIDAY in [task["due"] for task in world.listed("tasks")]


@pytest.mark.parametrize(
    "words",
    [
        "The deadline has moved to 20 March.",
        "Good news, it can wait until 20 March.",
        "Actually, 20 March is fine.",
        "Could you send me the travel budget by 20 March instead?",
        "We got an extension, so you have until 20 March.",
    ],
)
def test_a_new_deadline_moves_the_task(world, words):
    world.receive(words, answers=world.receive(BUDGET), at=NOON)
    assert [task["due"] for task in world.listed("tasks")] == ["2026-03-20"]


@pytest.mark.parametrize(
    "promise",
    [
        "I'll send you the floor plan on Friday.",
        "I will have the floor plan ready by Friday.",
        misread("Let me put the floor plan together and get it to you by Friday."),
    ],
)
def test_a_promise_is_a_task(world, promise):
    world.send(promise, "Office")
    assert world.plan() == []
    assert world.outline(FRIDAY) == [("task", FRIDAY)]


def test_a_promise_gives_the_ask_its_date_and_delivery_ends_both(world):
    asked = world.receive("Could you send me the floor plan?")
    promised = world.send("Sure, I'll do it on Thursday.", answers=asked, at=NOON)
    assert [task["due"] for task in world.listed("tasks")] == [THURSDAY]
    world.send("As promised: the plan is attached.", answers=promised, at=LATER)
    assert world.listed("tasks") == []


def test_an_ask_to_someone_else_is_not_the_users(world):
    world.receive("Omar, could you renew the domain by Friday?", to=f"{ME}, {OMAR}")
    world.receive("Could you renew the domain by Friday?", "Domain", to=OMAR, headers={"Cc": ME})
    assert world.listed("tasks") == []


def test_an_ask_to_a_group_closes_when_a_colleague_answers(world):
    asked = world.receive("Can someone send me the price list?", to=f"{ME}, {OMAR}")
    assert len(world.listed("tasks")) == 1
    world.receive("Here it is.", sender=OMAR, to=DANA, headers={"Cc": ME}, answers=asked, at=NOON)
    assert world.listed("tasks") == []


def test_what_everyone_must_do_stays_when_a_colleague_has_done_theirs(world):
    text = "Could each of you send me your holiday dates by Friday?"
    asked = world.receive(text, sender=LIV, to=f"{ME}, {OMAR}")
    world.receive("Mine are 3 to 14 August.", sender=OMAR, to=LIV, headers={"Cc": ME}, answers=asked, at=NOON)
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]


def test_passing_something_on_is_a_task_with_a_suggested_mail(world):
    asked = world.receive("Could you forward this to Omar by Friday?", "Tender")
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]
    assert "Omar" in world.listed("suggestions")[0]["title"]
    text = f"---------- Forwarded message ---------\nFrom: {DANA}\nSubject: Tender\n\nCould you forward this to Omar?"
    world.send(text, "Fwd: Tender", to=OMAR, answers=asked, at=NOON)
    assert world.listed("tasks") == []


@pytest.mark.parametrize(
    ("writer", "text", "last_day", "gone"),
    [
        ("receive", ASK, "2026-03-27", "2026-03-28"),
        ("send", "I'll send you the floor plan.", "2026-04-08", "2026-04-09"),
    ],
)
def test_an_untouched_task_expires(world, writer, text, last_day, gone):
    getattr(world, writer)(text)
    world.now = f"{last_day}T08:00"
    assert statuses(world, "tasks") == ["open"]
    world.now = f"{gone}T08:00"
    assert statuses(world, "tasks") == ["expired"]
    assert world.plan() == []


def test_an_archive_keeps_only_what_is_still_ahead(world):
    world.add(
        world.message("Please send me the audit file by 30 January.", "Audit", at="2026-01-20T09:00"),
        world.message(QUESTION, "Catalogue", at="2026-02-01T09:00"),
        world.message("Please send me the tax forms by 31 March.", "Tax", at="2026-01-20T10:00"),
    )
    assert [(task["due"], task["reply_by"]) for task in world.listed("tasks", "--all")] == [("2026-03-31", None)]


def test_mail_dated_after_the_replay_clock_waits(world):
    world.receive(ASK, at="2026-03-11T09:00")
    assert world.listed("tasks") == []
    world.now = "2026-03-11T10:00"
    assert len(world.listed("tasks")) == 1
