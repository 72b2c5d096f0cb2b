import pytest

from tests.agenda.scenes import LATER, NOON, statuses

PRINTER = "Inkwell Print <billing@inkwell.example>"
INVOICE = "Invoice 7731 for the spring catalogue.\n\nAmount due: EUR 480.00\nDue date: 16 March 2026"


def bill(world, text=INVOICE, subject="Invoice 7731", *, sender=PRINTER, **options):
    return world.receive(text, subject, sender=sender, **options)


def test_an_invoice_is_one_bill_and_no_task(world):
    bill(world, INVOICE + "\n\nPlease pay by bank transfer.")
    [found] = world.listed("bills")
    assert (found["number"], found["amount"], found["currency"]) == ("7731", "480.00", "EUR")
    assert world.outline() == [("bill", "2026-03-16")]
    assert world.listed("tasks") == []


@pytest.mark.parametrize(
    ("terms", "due"), [("Terms: net 30.", "2026-04-08"), ("Payable on receipt.", "2026-03-09"), ("", "2026-03-23")]
)
def test_a_missing_due_date_is_inferred(world, terms, due):
    bill(world, f"Invoice 7731. Total: EUR 480.00. {terms}")
    assert [(found["due"], found["due_inferred"]) for found in world.listed("bills")] == [(due, True)]


def test_a_reminder_updates_the_bill(world):
    bill(world)
    bill(world, "Invoice 7731 is still unpaid. Please pay EUR 485.00 by 17 March 2026.", "Reminder", at=LATER)
    assert [(found["amount"], found["due"]) for found in world.listed("bills")] == [("485.00", "2026-03-17")]


def test_a_reminder_with_no_date_keeps_the_date(world):
    bill(world)
    bill(world, "Just a reminder that invoice 7731 is still outstanding.", "Reminder", at=LATER)
    assert world.outline() == [("bill", "2026-03-16")]


@pytest.mark.parametrize(
    "text",
    [
        "We have received your payment of EUR 480.00 for invoice 7731.",
        "Thank you for your payment of EUR 480.00.",
        "Invoice 7731 has been paid in full.",
    ],
)
def test_a_receipt_closes_it(world, text):
    bill(world)
    bill(world, text, "Thank you", at=LATER)
    assert statuses(world, "bills") == ["paid"]


def test_a_receipt_for_another_invoice_does_not(world):
    bill(world)
    bill(world, "We have received your payment of EUR 480.00 for invoice 7690.", "Receipt", at=LATER)
    assert statuses(world, "bills") == ["open"]


def test_a_part_payment_leaves_the_rest(world):
    bill(world)
    bill(world, "We have received your payment of EUR 200.00 for invoice 7731.", "Receipt", at=LATER)
    assert [found["amount"] for found in world.listed("bills")] == ["280.00"]


@pytest.mark.parametrize("words", ["Paid today, thanks.", "I transferred the money this morning.", "This is now paid."])
def test_the_user_may_say_that_it_is_paid(world, words):
    world.send(words, to=PRINTER, answers=bill(world), at=NOON)
    assert statuses(world, "bills") == ["paid"]


def test_next_months_bill_is_another_bill(world):
    bill(world, "Your bill of EUR 39.00 is due on 14 February 2026.", "Your bill", at="2026-02-01T09:00")
    bill(world, "Your bill of EUR 39.00 is due on 14 March 2026.", "Your bill", at="2026-03-01T09:00")
    assert world.outline() == [("bill", "2026-02-14"), ("bill", "2026-03-14")]


@pytest.mark.parametrize(
    "text",
    [
        "We have refunded EUR 54.00 to your card.",
        "Receipt: you paid EUR 12.00 on 9 March.",
        "Your bill of EUR 39.00 will be paid automatically on 12 March. No action is needed.",
    ],
)
def test_what_is_not_owed_stays_out_of_the_plan(world, text):
    bill(world, text, "Your account")
    assert world.plan() == []


def test_a_failed_charge_opens_an_automatic_bill(world):
    bill(world, "Your bill of EUR 39.00 will be paid automatically on 9 March.", "Bill", at="2026-03-02T09:00")
    assert statuses(world, "bills") == ["autopay"]
    bill(world, "Your payment of EUR 39.00 failed. Please update your card.", "Payment failed", at=LATER)
    assert statuses(world, "bills") == ["open"]


def test_an_open_bill_never_expires(world):
    bill(world)
    world.now = "2027-03-10T08:00"
    assert [item["overdue"] for item in world.plan()] == [True]


def test_an_archive_keeps_bills_under_thirty_days_overdue(world):
    for number, due in ((1001, "8 February"), (1002, "9 February")):
        text = f"Invoice {number}. Amount due: EUR 90.00. Due date: {due} 2026"
        bill(world, text, f"Invoice {number}", at="2026-01-05T09:00")
    assert [found["number"] for found in world.listed("bills", "--all")] == ["1002"]


def test_a_bill_that_fails_dmarc_is_flagged(world):
    bill(world, headers={"Authentication-Results": "mx.acme.example; dmarc=fail header.from=inkwell.example"})
    assert "failed authentication" in world.plan()[0]["detail"]


def test_a_look_alike_domain_is_flagged(world):
    bill(world)
    bill(
        world,
        INVOICE.replace("7731", "7740"),
        "Invoice 7740",
        sender="Inkwell Print <billing@inkwe11.example>",
        at=NOON,
    )
    warnings = {found["number"]: found["warning"] for found in world.listed("bills")}
    assert warnings == {"7731": "", "7740": "inkwe11.example imitates inkwell.example"}


def test_new_bank_details_are_flagged_and_change_nothing(world):
    bill(world, INVOICE + "\nIBAN: DE89 3704 0044 0532 0130 00")
    bill(world, INVOICE.replace("480", "980") + "\nIBAN: GB29 NWBK 6016 1331 9268 19", at=LATER)
    [found] = world.listed("bills")
    assert found["amount"] == "480.00"
    assert "bank details" in found["warning"]


def test_talk_of_payments_is_no_debt(world):
    world.send("The payment will be made in shares. I don't see what amount is due to me, or when.", "Shares")
    assert world.listed("bills") == world.listed("tasks") == []


def test_the_literal_setting_makes_a_task_of_any_billing_word(world):
    world.receive("The fair is off due to snow.", "Fair")
    assert world.listed("tasks") == []
    world.write('invoice_keywords = "literal"', "home/config.toml")
    assert [(task["due"], task["priority"]) for task in world.listed("tasks")] == [("2026-03-23", "high")]


def test_dated_tasks_and_bills_are_mirrored_and_count_once_when_a_calendar_brings_them_back(world):
    bill(world)
    world.send("I'll send you the floor plan on Friday.")
    world.add(world.run("export", "calendar").stdout)
    assert [(found["source"], found["start"]) for found in world.listed("events")] == [
        ("task", "2026-03-13"),
        ("bill", "2026-03-16"),
    ]
    assert [kind for kind, _ in world.outline("2026-03-16")] == ["task", "bill"]
