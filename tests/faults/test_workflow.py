"""Conversations that mislead mail programs."""

import pytest

from tests.agenda.scenes import FRIDAY, LATER, NOON, OMAR, statuses
from tests.world import ASK, DANA

QUESTION = "Which printer did we use for the catalogue?"


def triaged(world):
    """The newest received mail."""
    return world.rows("triage")[0]


@pytest.mark.parametrize("subject", ["Question", "Re: Question"])
def test_only_the_real_answer_closes_a_followup_whatever_its_subject(world, subject):
    asked = world.send(ASK, "Question")
    world.receive("I like your shop.", subject, sender="kim@else.example", at=NOON)
    assert statuses(world, "followups") == ["open"]
    world.receive("Here it is.", "The report", answers=asked, at=LATER)
    assert statuses(world, "followups") == ["done"]


def test_suppressing_automatic_replies_does_not_make_mail_automatic(world):
    world.receive(ASK, sender=OMAR, headers={"X-Auto-Response-Suppress": "All"})
    assert triaged(world)["category"] == "internal"
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]


@pytest.mark.parametrize("header", [{"Auto-Submitted": "auto-replied"}, {"X-Autoreply": "yes"}])
def test_an_automatic_reply_under_an_unchanged_subject_answers_nothing(world, header):
    world.receive("Back on Monday.", answers=world.send(ASK), headers=header, at=NOON)
    assert triaged(world)["priority"] == 0
    assert statuses(world, "followups") == ["open"]


@pytest.mark.encoder
def test_a_seller_whom_the_user_answered_is_a_correspondent(world):
    pitch = "We help teams like yours, and are trusted by 400 firms."
    cold = world.receive(f"{pitch} Worth a quick chat?")
    assert triaged(world)["category"] == "marketing"
    answered = world.send("This sounds useful.", answers=cold, at=NOON)
    world.receive(f"{pitch} How many seats do you need?", answers=answered, at=LATER)
    assert triaged(world)["needs_reply"]
    assert triaged(world)["category"] != "marketing"


def test_an_answer_from_a_second_address_in_capitals_is_the_users(world):
    world.env["MAILDAY_ME"] = "me@acme.example,mia@home.example"
    asked = world.receive("Can we meet next week?", headers={"Cc": "mia@home.example"})
    assert [contact["email"] for contact in world.listed("suggestions")[0]["to"]] == ["dana@client.example"]
    world.receive("Not this month, sorry.", sender="MIA@HOME.EXAMPLE", to=DANA, answers=asked, at=NOON)
    assert len(world.rows("triage")) == 1
    assert statuses(world, "tasks") == ["done"]


@pytest.mark.parametrize(("zone", "clock"), [("America/Los_Angeles", "23:30"), ("Pacific/Auckland", "00:30")])
def test_a_whole_day_is_the_users_day_not_that_of_utc(world, zone, clock):
    world.env["MAILDAY_TZ"], world.now = zone, f"2026-03-10T{clock}"
    world.send("I'll send you the floor plan on 10 March.", "Office")
    world.send("I'll send you the guest list on 11 March.", "Party")
    assert [(item["when"], item["overdue"]) for item in world.plan()] == [("2026-03-10", False)]
    assert [mirror["start"] for mirror in world.listed("events")] == ["2026-03-10", "2026-03-11"]
    assert "DTSTART;VALUE=DATE:20260310" in world.text("export", "calendar")


def test_authors_behind_one_list_address_are_different_people_and_no_vips(world):
    rules = "---\nname: r\ndescription: d\n---\n- Mail from `vip.example` is `urgent_customer`.\n"
    world.env["MAILDAY_RULES"] = str(world.write(rules, "rules/SKILL.md"))
    for name in ("Dana", "Kim"):
        sender, reply_to = f'"{name} via Ops" <ops@lists.example>', {"Reply-To": f"{name.lower()}@vip.example"}
        path = world.write(world.message(ASK, f"Report for {name}", sender=sender, headers=reply_to))
        assert world.rows("extract", path)[0]["actions"][0]["contacts"][0]["email"] == reply_to["Reply-To"]
        world.run("import", path)
    assert len(world.listed("tasks")) == 2
    assert "urgent_customer" not in [row["category"] for row in world.rows("triage")]


@pytest.mark.parametrize("step", [1, -1])
def test_a_copy_through_a_list_counts_once(world, step):
    direct = world.message(ASK)
    headers = {"Message-ID": direct["Message-ID"], "List-Post": "<mailto:ops@lists.example>"}
    listed = world.message(f"{ASK}\n\n______________________\nops mailing list", "[ops] Report", headers=headers)
    world.add(*[direct, listed][::step])
    assert len(world.listed("tasks")) == len(world.rows("triage")) == 1
    assert world.text("brief").count(world.listed("tasks")[0]["id"]) == 1


@pytest.mark.parametrize("sender", ["no-reply@shop.example", "donotreply@shop.example", "notifications@shop.example"])
def test_a_robots_question_needs_no_reply(world, sender):
    world.receive("How did we do? Could you rate your order?", sender=sender)
    assert not triaged(world)["needs_reply"]
    assert world.listed("tasks") == []


def test_a_receipt_in_the_trash_still_pays_its_bill(world):
    sender = "billing@inkwell.example"
    world.receive("Invoice 7731. Amount due: EUR 480.00 by 16 March.", "Invoice", sender=sender)
    receipt = "We received your payment of EUR 480.00."
    world.receive(receipt, "Receipt", sender=sender, headers={"X-Gmail-Labels": "Trash"}, at=NOON)
    assert statuses(world, "bills") == ["paid"]


@pytest.mark.parametrize("other", ["kim@else.example", "kim@client.example"])
@pytest.mark.encoder
def test_two_customers_who_ask_the_same_are_two_tasks(world, other):
    for sender in (DANA, other):
        world.receive("Please reset my password.", "Password", sender=sender)
    assert len(world.listed("tasks")) == 2


@pytest.mark.parametrize(
    "text",
    ["Your payment page fails at the last step.", "Could you resend your invoice?", "The invoice export is broken."],
)
@pytest.mark.encoder
def test_a_customer_who_speaks_of_payment_brings_work_not_a_bill(world, text):
    world.receive(text, "Hello")
    assert (len(world.listed("tasks")), len(world.listed("bills"))) == (1, 0)


@pytest.mark.parametrize(
    ("sender", "subject", "text"),
    [
        ("reports@acme.example", "Scheduled outage report", "These systems will be down on Sunday."),
        (OMAR, "Outage", "The outage is over, nothing to do."),
    ],
)
def test_a_planned_or_finished_outage_is_not_urgent(world, sender, subject, text):
    world.receive(text, subject, sender=sender)
    assert triaged(world)["category"] != "urgent_customer"
    assert world.plan() == []


def test_an_ask_above_a_forwarded_newsletter_is_owed_to_the_forwarder(world):
    original = "From: news@fair.example\nSubject: Spring fair\n\nRegister now for 30% off! To unsubscribe, click here."
    text = f"Could you send me your slides for this?\n\n---------- Forwarded message ---------\n{original}"
    world.receive(text, "Fwd: Spring fair", sender=OMAR)
    [task] = world.listed("tasks")
    assert "Omar" in task["title"]
    assert task["reply_by"] == "2026-03-10"


def test_an_ask_to_a_team_address_closes_when_a_colleague_answers(world):
    team = "support@acme.example"
    asked = world.receive(QUESTION, to=team)
    assert statuses(world, "tasks") == ["open"]
    world.receive("Inkwell. Anything else?", sender=OMAR, to=DANA, headers={"Cc": team}, answers=asked, at=NOON)
    assert world.listed("tasks") == []


def test_a_security_alert_is_worth_reading_but_no_task(world):
    world.receive("There was a new sign-in from Lagos.", "Security alert", sender="no-reply@id.example")
    assert world.plan() == []
    assert [mail["subject"] for mail in world.rows("brief")[0]["worth_reading"]] == ["Security alert"]


@pytest.mark.parametrize(
    ("sender", "notice"),
    [
        ("no-reply@pay.example", "You received a payment of EUR 900.00 from Client Ltd for invoice 2041."),
        (DANA, "We have paid invoice 2041 today."),
    ],
)
def test_only_payment_closes_an_invoice_that_the_user_sent(world, sender, notice):
    sent = world.send("Please find invoice 2041 for EUR 900.00, due on 23 April 2026.", "Invoice 2041")
    world.receive("Thanks, received", answers=sent, at=NOON)
    world.now = "2026-06-01T08:00"
    assert world.outline() == [("followup", "2026-04-23")]
    world.receive(notice, "Payment", sender=sender, at="2026-05-31T09:00")
    assert world.plan() == []
