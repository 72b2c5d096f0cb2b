"""Work that tools and offices send, and money that must be checked."""

import pytest

from tests.agenda.scenes import FRIDAY, LATER, LIV, NOON, THURSDAY, statuses
from tests.reader.misread import misread

INKWELL = "Inkwell <noreply@inkwell.example>"
INVOICE = "Invoice 881\n\nAmount due: 240.00 EUR\nDue date: 20 March 2026"


def ask_to_sign(world):
    html = """<p>Dana Ruiz has sent you a document. Please sign the office lease.</p>
    <a href="https://inkwell.example/help">Help</a>
    <a href="https://inkwell.example@\u0456nk.example/d/1">Review and sign</a>"""
    message = world.message("", "Signature requested: Office lease", sender=INKWELL)
    message.set_content(html, subtype="html")
    world.add(message)


def test_a_signature_is_due_next_day_and_shows_where_its_link_really_leads(world):
    ask_to_sign(world)
    (item,), (task,) = world.plan(), world.listed("tasks")
    assert "office lease" in item["title"].lower()
    assert "link to \\u0456nk.example" in item["detail"]
    assert (task["due"], task["reply_by"], task["link"][-4:]) == ("2026-03-10", None, "/d/1")


@pytest.mark.encoder
@pytest.mark.parametrize(("sender", "status"), [(INKWELL, "done"), ("noreply@other.example", "open")])
def test_only_the_same_tool_can_say_that_it_is_completed(world, sender, status):
    ask_to_sign(world)
    world.receive("All parties have signed the office lease.", "Completed: Office lease", sender=sender, at=NOON)
    assert statuses(world, "tasks") == [status]


@pytest.mark.encoder
def test_each_approval_of_one_notice_is_a_task(world):
    text = "These wait for you:\n\n- Approve Omar's taxi claim\n- Approve Liv's laptop order"
    world.receive(text, "2 requests need your approval", sender="noreply@spend.example")
    assert len(world.listed("tasks")) == 2


def test_a_trial_is_to_be_decided_the_day_before_it_is_charged(world):
    text = "Your trial ends on 13 March 2026. We will then charge your card 96.00 EUR automatically."
    world.receive(
        text, "Your trial", sender="Plank <team@plank.example>", headers={"List-Unsubscribe": "<mailto:a@b.example>"}
    )
    assert [(task["due"], task["title"][:14]) for task in world.listed("tasks")] == [(THURSDAY, "Cancel or keep")]


@pytest.mark.encoder
def test_a_form_inside_a_schools_newsletter(world):
    text = (
        "Dear families,\n\nWhat a week! The choir sang.\n\nPlease return the zoo permission slip by Friday.\n\nMs Holt"
    )
    world.receive(
        text, "School news", sender="office@school.example", headers={"List-Unsubscribe": "<mailto:a@b.example>"}
    )
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]


@pytest.mark.encoder
@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Your parcel is on its way", "It will arrive on Thursday between 9:00 and 12:00. Track your parcel."),
        ("How did we do?", "Please take two minutes to rate your stay by Friday."),
        ("Your sign-in code", "Enter 482913 to sign in. It expires in ten minutes."),
        ("[#4410] Invoice export: solved", "Ticket 4410 about the payment page was set to Solved by Omar."),
    ],
)
def test_quiet_stays_quiet(world, subject, text):
    world.receive(text, subject, sender="noreply@shop.example")
    assert world.listed("tasks") == world.listed("events") == world.listed("bills") == []


def test_a_known_name_at_a_new_address_gets_a_warning_and_never_leads(world):
    world.receive("The plants are watered.", "Office", sender=LIV)
    for at in (NOON, LATER):
        text = f"Please transfer 8,750 EUR to the new supplier today, by {at[-5:]}."
        world.receive(text, f"Urgent {at}", sender="Liv Berg <liv.berg@gmail.com>", at=at)
    warnings = [record["warning"] for record in world.listed("tasks") + world.listed("bills")]
    assert warnings
    assert all("wrote from liv@acme.example before" in warning for warning in warnings)
    assert "First:" not in world.rows("brief")[0]["headline"]


@pytest.mark.encoder
@pytest.mark.parametrize(
    "text",
    [
        "Your invoice 2280 for EUR 1,240.00 has no PO number. Please send us a corrected invoice.",
        misread("Ihre Rechnung 2280 über 1.240,00 EUR hat keine Bestellnummer. Bitte senden Sie uns eine korrigierte."),
    ],
)
def test_a_client_who_wants_an_invoice_corrected_sends_no_bill(world, text):
    world.receive(text, "2280")
    assert (len(world.listed("tasks")), world.listed("bills")) == (1, [])


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("The return shows £384.60 payable. The payment must reach the tax office by 7 April.", "payee", "Tax office"),
        ("Your renewal price is £612.40 (last year: £688.15). Please pay by 7 April.", "amount", "612.40"),
        (
            "Balance £421.87. Payment due date 4 April 2026. Your Direct Debit will be collected then.",
            "status",
            "autopay",
        ),
        ("Your invoice 77 for £90.00 is overdue. Our terms are net 30.", "due", "2026-03-09"),
        ("Your card was declined for the payment of £12.00.", "due", "2026-03-09"),
    ],
)
def test_what_a_bill_says(world, text, field, value):
    world.receive(text, "Your statement", sender="Marsh <billing@marsh.example>")
    assert [bill[field] for bill in world.listed("bills", "--all")] == [value]


@pytest.mark.parametrize("balance", ["£18.20 CR", "(£18.20)"])
def test_an_account_in_credit_owes_nothing(world, balance):
    world.receive(f"Your bill is ready.\nAmount due: {balance}\nDue date: 20 March 2026", "Your bill")
    assert world.listed("bills") == []


@pytest.mark.encoder
def test_a_sum_asked_for_in_a_few_words_is_in_todays_plan(world):
    world.receive("Hi Mia, 12 hours this week so £180 please, thank you", "hours")
    assert world.outline() == [("bill", "2026-03-09")]


def test_somebody_who_was_asked_to_pay_a_bill_can_say_that_they_have(world):
    world.receive(INVOICE, "Invoice 881", sender="Fox Design <billing@fox.example>")
    original = f"--- Forwarded message ---\nFrom: Fox Design <billing@fox.example>\nSubject: Invoice 881\n\n{INVOICE}"
    forward = world.send(f"Liv pls pay today\n\n{original}", "Fwd: Invoice 881", to=LIV, at=NOON)
    world.receive("paid", answers=forward, sender=LIV, at=LATER)
    assert statuses(world, "bills") == ["paid"]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Ein Antrag wartet auf deine Freigabe.", "freigeben"),
        ("Ivo Marsh requested your review on the checkout change.", "review"),
    ],
)
def test_a_plain_statement_that_something_waits_is_a_task(world, text, title):
    world.receive(text, "Checkout", sender="Tool <noreply@tool.example>")
    assert [(one["due"], title in one["title"].lower()) for one in world.listed("tasks")] == [("2026-03-10", True)]


def test_a_parcel_is_due_on_its_last_day_and_done_once_collected(world):
    shop = "Shop <noreply@shop.example>"
    text = "Your blue kettle is ready for pickup. We will hold it through Monday 16 March."
    world.receive(text, "Blue kettle ready", sender=shop)
    assert [one["due"] for one in world.listed("tasks")] == ["2026-03-16"]
    world.receive("You picked up your blue kettle at 11:40.", "Thank you", sender=shop, at=NOON)
    assert world.listed("tasks") == []


def test_a_tools_requests_in_the_same_words_are_each_a_task(world):
    for who, at in (("Ivo Marsh", "2026-03-09T09:00"), ("Meg Oduya", NOON)):
        text = "Please review the expense report by Friday."
        world.receive(text, f"Expenses of {who}", sender="Tool <noreply@tool.example>", at=at)
    assert len(world.listed("tasks")) == 2


@pytest.mark.parametrize(("more", "status"), [("The portal closes on Thursday.", "expired"), ("", "open")])
def test_late_work_is_owed_unless_its_window_has_closed(world, more, status):
    world.receive(f"Please submit your self-assessment by Thursday. {more}", "Appraisals")
    world.now = "2026-03-13T08:00"
    assert [one["status"] for one in world.listed("tasks", "--all")] == [status]


def test_work_with_a_closing_window_lives_on_to_its_new_day(world):
    world.receive("Please submit your self-assessment by Thursday. The portal closes on Thursday.", "Appraisals")
    world.run("tasks", "edit", world.listed("tasks")[0]["id"], "--due", "2026-03-20")
    world.now = "2026-03-13T08:00"
    assert len(world.listed("tasks")) == 1


def test_a_reminder_with_the_number_of_a_request_in_title_case_repeats_it(world):
    tool, text = "Tool <noreply@tool.example>", "Please review the expense report by Friday."
    world.receive(text, "Action Required: Approve Expense Report 4411", sender=tool)
    world.receive(text, "Reminder: Report 4411 Is Overdue", sender=tool, at=NOON)
    assert len(world.listed("tasks")) == 1


@pytest.mark.parametrize(("who", "still_open"), [("Ivo Marsh", 0), ("Meg Oduya", 1)])
def test_an_approval_of_somebody_elses_request_closes_nothing(world, who, still_open):
    tool = "Tool <noreply@tool.example>"
    world.receive("It is waiting for your approval.", "Leave request from Ivo Marsh", sender=tool)
    world.receive(f"You approved the leave request of {who}.", "Done", sender=tool, at=NOON)
    assert len(world.listed("tasks")) == still_open
