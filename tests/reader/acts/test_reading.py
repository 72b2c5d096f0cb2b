"""What the trained reader makes of mail. None of these texts is among its labels."""

import pytest

from tests.agenda.scenes import FRIDAY, LATER, LIV, OMAR, THURSDAY, starts, statuses
from tests.world import ASK, ME

pytestmark = pytest.mark.encoder

NEWS = "The harbour office was repainted in spring, and the old crane has gone to a museum in the north. "


def titles(world, group="tasks"):
    return [record["title"] for record in world.listed(group)]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Could you send me the Q3 forecast by Friday?", "Send Dana the Q3 forecast"),
        ("Have you found the title policy?", "Tell Dana whether you have found the title policy"),
        ("Please sign the office lease by Thursday.", "Sign the office lease for Dana"),
        ("Please forward the audit letter to Priya.", "Forward the audit letter to Priya"),
    ],
)
def test_a_title_names_the_person_and_the_matter(world, text, title):
    world.receive(text, "Hi")
    assert titles(world)[0].startswith(title)


def test_the_users_own_mail_is_titled_from_their_side(world):
    world.send("I'll send you the seating plan tomorrow.", "Hi")
    world.send("Can you get me the cost model by Wednesday?", "Hello", to=OMAR)
    assert titles(world)[0].startswith("Send Dana the seating plan")
    assert titles(world, "followups")[0].startswith("Waiting for Omar: the cost model")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Kannst du mir bitte bis Freitag den Mietvertrag schicken?", "Mietvertrag"),
        ("Peux-tu m'envoyer le devis pour la toiture d'ici vendredi ?", "toiture"),
        ("¿Puedes enviarme el presupuesto de la obra para el viernes?", "presupuesto"),
        ("Kun je mij de offerte voor het dak uiterlijk vrijdag sturen?", "offerte"),
    ],
)
def test_asks_in_other_languages(world, text, word):
    world.receive(text, "Hallo")
    (task,) = world.listed("tasks")
    assert task["due"] == FRIDAY and word in task["title"] and "Dana" in task["title"]


@pytest.mark.parametrize(
    "text",
    [
        "Let me know if you have any questions.",
        "Please find the minutes attached.",
        "What a game last night! Can you believe that referee?",
        "If you received this email in error, please notify the sender.",
        "Thanks, that is all I needed.",
    ],
)
def test_banter_and_courtesies_ask_nothing(world, text):
    world.receive(text)
    assert titles(world) == []


@pytest.mark.parametrize("sentences", [30, 1_500])
def test_an_ask_on_the_last_line_of_a_long_mail_is_found(world, sentences):
    world.receive("\n\n".join([NEWS] * sentences) + "\n\nMia, could you send me the insurance certificate by Friday?")
    assert "insurance certificate" in titles(world)[0]


def test_each_job_of_a_list_is_a_task(world):
    jobs = ["Send me the budget by Thursday", "Sign the office lease by Friday", "Book a room for the board meeting"]
    world.receive("Mia, three things please:\n\n" + "\n".join(f"{n}. {job}" for n, job in enumerate(jobs, 1)))
    assert [sum(word in title for title in titles(world)) for word in ("budget", "lease", "room")] == [1, 1, 1]


def test_only_the_users_job_is_taken_from_mail_to_several(world):
    text = "Omar, please order the new chairs.\n\nMia, please send the floor plan to the movers by Friday."
    world.receive(text, "Move", sender=LIV, to=f"{OMAR}, {ME}")
    (title,) = titles(world)
    assert "floor plan" in title


def test_a_stated_meeting_is_an_event_that_later_words_move(world):
    first = world.receive("This is to confirm our budget meeting on Thursday at 10am in room 4.", "Budget meeting")
    assert starts(world) == ["03-12T10:00"] and titles(world) == []
    world.receive("The meeting is moved to 2pm Friday.", answers=first, at=LATER)
    assert starts(world) == ["03-13T14:00"]


def test_a_reminder_in_another_thread_does_not_double_it(world):
    world.receive("The safety briefing is on Thursday at 10am in room 4. See you there.", "Safety briefing")
    world.receive("A reminder that our safety briefing is on Thursday at 10am.", "Reminder", at=LATER)
    assert starts(world) == ["03-12T10:00"]


def test_what_is_tied_to_a_moment_expires_with_it_and_a_deadline_does_not(world):
    world.receive("Can you cover the front desk for me on Wednesday afternoon?", "Cover")
    world.receive("Please send me the budget by Wednesday.", "Budget", sender=OMAR)
    assert len(titles(world)) == 2
    world.now = f"{THURSDAY}T08:00"
    (title,) = titles(world)
    assert "budget" in title


def test_a_holding_answer_moves_the_follow_up(world):
    asked = world.send("Could you send me the contract by Wednesday?", "Contract")
    world.receive("Sorry, swamped. You'll have it on Friday.", answers=asked, at=LATER)
    assert [(one["status"], one["due"]) for one in world.listed("followups")] == [("open", FRIDAY)]


QUOTED_REPLY = """Thanks, that settles it.

-----Original Message-----
From: {}
Sent: Monday, March 9, 2026 11:00 AM
To: Dana Ruiz
Subject: RE: Venue

The town hall.

> Which venue did you choose for the launch?
"""


@pytest.mark.parametrize(("quoted", "counts"), [(ME, True), (OMAR, False)])
def test_a_quoted_reply_counts_though_sent_mail_is_missing(world, quoted, counts):
    asked = world.receive("Which venue did you choose for the launch?", "Venue")
    world.receive(QUOTED_REPLY.format(quoted).replace("that settles it", "good to know"), answers=asked, at=LATER)
    assert (statuses(world, "tasks") == ["done"]) == counts


def test_the_same_mail_gives_the_same_actions_in_any_batch(world):
    texts = [ASK, "Lunch on Thursday at 12?", NEWS * 20, "Which venue did you choose?"]
    paths = [world.write(world.message(text)) for text in texts]
    alone = [row for path in paths for row in world.rows("extract", path)]
    assert sorted(world.rows("extract", *reversed(paths)), key=lambda row: row["email_id"]) == alone


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Laptops", "Could you send me a quote for the laptops? No hurry, Friday is fine."),
        ("Party", "The party is on Saturday 21 March. Can Theo come? I need a headcount by Friday."),
    ],
)
def test_the_day_may_follow_the_ask(world, subject, text):
    world.receive(text, subject)
    assert [task["due"] for task in world.listed("tasks")] == ["2026-03-13"]
