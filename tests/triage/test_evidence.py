"""Kinds of mail that no one phrase gives away, and their near neighbours."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from mailday.mail.parse import parse
from mailday.reader.reader import time_of
from mailday.text.scam_signs import weigh
from tests.agenda.scenes import OMAR
from tests.reader.misread import misread

REPLY = {"In-Reply-To": "<earlier@acme.example>"}


@pytest.fixture
def category(world):
    def run(text, subject="Hello", **options):
        [row] = world.rows("triage", world.write(world.message(text, subject, **options)))
        return row["category"]

    return run


def test_a_sign_counts_once_and_different_signs_add_up():
    once = weigh(["Click here."])
    assert weigh(["Click here.", "Click the link."]) == once > 0
    assert weigh(["Click here.", "Your account will be suspended."]) > once


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Today every booking is missing from the portal in all our hotels. Call me as soon as you can.", True),
        ("The sync fell over an hour ago and no orders are being shipped.", True),
        ("Production is not down; it was my own network.", False),
        ("Our badge is missing from the login page since today. Everyone can log in fine. Could someone look?", False),
        ("On Friday we will simulate a database outage.", False),
    ],
)
@pytest.mark.encoder
def test_an_outage_is_told_from_small_unreal_and_denied_trouble(category, text, expected):
    assert (category(text) == "urgent_customer") is expected


def test_a_produced_report_of_outages_is_a_notice(category):
    text = "Unit 2 is offline: forced outage.\n\nThis report is produced each night."
    assert category(text, "Daily Outage Updates", sender="Grid <ops@power.example>") == "notification"


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("How does Thursday at 2pm sound for a conversation?", "2026-03-12T14:00"),
        ("I'd suggest we speak on Friday at 10am. Please tell me whether this is convenient.", "2026-03-13T10:00"),
        ("got 10 min tomorrow at 9:30 to go over the plan?", "2026-03-10T09:30"),
        ("Is Thursday at 10am an option?", "2026-03-12T10:00"),
        ("I am in town on March 24. May I visit your office at 10:00?", "2026-03-24T10:00"),
        ("I'd like to schedule the design review for Friday at 2pm. Any conflicts?", "2026-03-13T14:00"),
        ("Let's lock in Wednesday 3pm for planning.", "2026-03-11T15:00"),
        ("Are you free for a chat on Thursday? I could come up at 11am.", "2026-03-12T11:00"),
    ],
)
def test_a_proposal_is_gathered_from_its_parts(world, text, start):
    [row] = world.rows("extract", world.write(world.message(text, "Plan")))
    [action] = [one for one in row["actions"] if one["type"] == "schedule"]
    assert (action["type"], action["dates"][0]["start"][:16]) == ("schedule", start)


@pytest.mark.parametrize(
    "text",
    [
        misread("Would it be OK if I took Friday afternoon off?"),
        "Great demo. They signed an hour later.",
        misread("Can we deploy the fix tomorrow at 7am?"),
        "Are you presenting at the demo on Thursday at 2pm?",
        "Here is what the meeting decided.\n\n1. We will move the cache to the edge.",
    ],
)
@pytest.mark.encoder
def test_a_time_alone_proposes_no_meeting(category, text):
    assert category(text, sender=OMAR) == "internal"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I wrote on the 3rd and have had nothing back. Is the draft acceptable?", "followup"),
        ("I have everyone's figures but yours, and they were due on Friday. Please send them.", "followup"),
        ("??", "followup"),
        ("Thanks. Do you still want the corner desk?", "other"),
        ("I asked the printer last week and have not heard from them. I'll chase them tomorrow.", "other"),
    ],
)
def test_a_chase_is_an_earlier_ask_and_a_missing_answer(category, text, expected):
    assert category(text, "Re: Draft", headers=REPLY) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Most engineering leaders pay too much for storage. We help them spend half. Worth 20 minutes?", "marketing"),
        ("We are a shipping company and are comparing vendors to reduce our costs. What does it cost?", "other"),
        ("Dear user, your mailbox expires today. Click below or it will be disabled.", "spam"),
        ("We won the prize! Thanks a million for the lift.", "other"),
    ],
)
@pytest.mark.encoder
def test_a_stranger_is_weighed(category, text, expected):
    assert category(text) == expected


def test_the_subject_of_a_reply_tells_what_is_called_off(category):
    assert category("Calling this off.", "Re: Design review", headers=REPLY) == "meeting"


def test_a_code_that_lapses_in_minutes_is_no_task(world):
    message = world.message("Enter this code within 5 minutes.", "Code", sender="no-reply@locks.example")
    [row] = world.rows("extract", world.write(message))
    assert [action["type"] for action in row["actions"]] == ["info"]


def test_a_brand_is_a_machine_unless_somebody_speaks(category):
    brand = "Parcelo <hello@parcelo.example>"
    assert category("The courier is two stops away.", sender=brand) == "notification"
    assert category("I have your box here. Could you ring me?", sender=brand) == "other"


def test_a_list_that_only_announces_is_a_newsletter(category):
    options = {"sender": "update@list.paper.example", "headers": {"Precedence": "list"}}
    assert category("Ten stories from today.", "Headlines", **options) == "marketing"


def test_a_future_date_gives_way_to_the_time_of_receipt_except_in_a_replay(world):
    received = {"Received": "by mx.acme.example; Mon, 9 Mar 2026 10:00:00 +0000"}
    message = parse(bytes(world.message("Hello", at="2031-01-01T09:00+00:00", headers=received)))
    bare = parse(bytes(world.message("Hello", at="2031-01-01T09:00+00:00")))
    now = datetime(2026, 3, 10, 10, tzinfo=UTC)
    assert time_of(message, None, now, replay=False) == now - timedelta(days=1)
    assert time_of(bare, None, now, replay=False) == now
    assert time_of(message, None, now, replay=True).year == 2031


@pytest.mark.parametrize(
    ("body", "is_bill"), [("We should go over the payment methodology.", False), ("Please make the payment.", True)]
)
def test_talk_about_a_payment_is_no_bill(world, body, is_bill):
    request = json.dumps({"action": {"id": "a", "type": "task", "body": body}})
    [row] = world.rows("recommend", "-", stdin=request)
    assert row["reason"].startswith("Invoice") is is_bill
