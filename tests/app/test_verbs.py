import pytest

from tests.world import ASK

BILL = "Invoice {} for EUR {} is due on {}."


def bill(world, number=101, amount="48.90", due="12 March 2026", sender="City Water <billing@water.example>", **more):
    return world.receive(BILL.format(number, amount, due), f"Invoice {number}", sender=sender, **more)


@pytest.fixture
def task(world):
    world.asked = world.receive(ASK)
    return world.listed("tasks")[0]["id"]


@pytest.mark.parametrize(
    ("words", "title", "due"),
    [
        ("call the bank friday 3pm", "Call the bank", "2026-03-13T15:00:00+01:00"),
        ("renew passport by 1 April", "Renew passport", "2026-04-01"),
        ("tomorrow water the plants", "Water the plants", "2026-03-11"),
        ("book Friday's train tomorrow", "Book Friday's train", "2026-03-11"),
        ("finish the slides next week", "Finish the slides", "2026-03-20"),
        ("check invoice 2041", "Check invoice 2041", None),
        ("call Bo tuesday 3pm", "Call Bo", "2026-03-10T15:00:00+01:00"),
        ("call Bo tuesday 7am", "Call Bo", "2026-03-17T07:00:00+01:00"),
        ("lunch at 1", "Lunch", "2026-03-10T13:00:00+01:00"),
        ("iPhone repair", "iPhone repair", None),
    ],
)
def test_a_task_is_added_in_plain_words(world, words, title, due):
    world.run("tasks", "add", words)
    assert [(task["title"], task["due"]) for task in world.listed("tasks")] == [(title, due)]


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        ("rent 1200 EUR due 1 April", ("Rent", "1200", "EUR", "2026-04-01", None)),
        ("pay City Water $48.90 invoice 7714 by friday", ("City Water", "48.90", "USD", "2026-03-13", "7714")),
        ("Strom 1.234,50 € bis 15.04.", ("Strom", "1234.50", "EUR", "2026-04-15", None)),
        ("garage 1,200 tomorrow", ("Garage", "1200", None, "2026-03-11", None)),
        ("piano teacher 80 tomorrow", ("Piano teacher", "80", None, "2026-03-11", None)),
    ],
)
def test_a_bill_is_added_in_plain_words(world, words, fields):
    (added,) = world.rows("bills", "add", words)
    assert tuple(added[key] for key in ("payee", "amount", "currency", "due", "number")) == fields


def test_events_and_followups_are_added_in_plain_words(world):
    world.run("events", "add", "dentist today 9-9:45am")
    world.run("followups", "add", "the contract from Dana by friday")
    assert [(item["kind"], item["title"], item["when"]) for item in world.plan()] == [
        ("event", "Dentist", "2026-03-10T09:00:00+01:00"),
        ("followup", "Waiting for Dana: the contract", "2026-03-13"),
    ]


@pytest.mark.parametrize(
    ("group", "words", "complaint"),
    [
        ("tasks", "friday", "no title"),
        ("events", "yoga every monday 7pm", "repeats"),
        ("tasks", "send report 30 february", "no 30 February"),
        ("bills", "Flat 12 rent 900 due monday", "which figure"),
        ("events", "dentist", "does not say when"),
        ("bills", "rent 1200 EUR", "does not say when"),
        ("followups", "the contract", "whom you wait for"),
    ],
)
def test_words_that_say_too_little_add_nothing(world, group, words, complaint):
    assert complaint in world.text(group, "add", words, status=1)
    assert world.rows("history") == []


def test_the_same_words_twice_are_two_tasks(world):
    assert world.rows("tasks", "add", "call Bo")[0]["id"] != world.rows("tasks", "add", "call Bo")[0]["id"]
    assert len(world.listed("tasks")) == 2


@pytest.mark.parametrize(("verb", "status"), [("start", "doing"), ("done", "done"), ("drop", "dropped")])
def test_a_verb_survives_imports_and_is_undone(world, task, verb, status):
    world.run("tasks", verb, task[:3])
    world.add(world.asked, world.message("Lunch was fun.", "Lunch"))
    world.run("reprocess")
    assert [t["status"] for t in world.listed("tasks", "--all")] == [status]
    world.run("undo")
    assert [t["status"] for t in world.listed("tasks", "--all")] == ["open"]


def test_done_works_on_any_kind(world, task):
    bill(world)
    world.run("events", "add", "dentist today 3pm")
    world.send("Could you send me the contract?", "Contract", to="bo@other.example")
    assert {kind for kind, _ in world.outline()} == {"task", "bill", "event", "followup"}
    world.run("done", *(item["id"] for item in world.plan()))
    assert world.plan() == []
    assert world.listed("bills", "--all")[0]["status"] == "paid"


def test_closing_covers_only_earlier_mail(world, task):
    world.run("done", task)
    world.now = "2026-03-11T08:00"
    world.receive("Please send the report again by Friday.", answers=world.asked, at="2026-03-10T15:00")
    assert sorted(t["status"] for t in world.listed("tasks", "--all")) == ["done", "open"]


def test_an_id_outlives_the_late_import_of_earlier_mail(world):
    first = world.message(ASK, at="2026-03-06T09:00")
    world.receive(f"A reminder. {ASK}", answers=first)
    old_id = world.listed("tasks")[0]["id"]
    world.run("tasks", "edit", old_id, "--title", "My title")
    world.add(first)
    assert [task["title"] for task in world.listed("tasks")] == ["My title"]
    assert world.rows("done", old_id)[0]["status"] == "done"


def test_later_mail_does_not_overwrite_an_edit(world, task):
    world.run("tasks", "edit", task, "--due", "20 March", "--priority", "low", "--reply-by", "none")
    world.now = "2026-03-11T08:00"
    world.receive("Urgent: please send the report by Thursday.", answers=world.asked, at="2026-03-10T15:00")
    assert [(t["due"], t["priority"], t["reply_by"]) for t in world.listed("tasks")] == [("2026-03-20", "low", None)]


def test_a_touched_task_never_expires(world, task):
    world.run("tasks", "start", task)
    world.now = "2027-03-10T08:00"
    assert [item["id"] for item in world.plan()] == [task]


def test_an_expired_task_can_be_reopened(world, task):
    world.now = "2026-04-10T08:00"
    assert "reopen" in world.text("snooze", task, status=1)
    world.run("tasks", "reopen", task)
    assert [item["id"] for item in world.plan()] == [task]


@pytest.mark.parametrize(
    ("words", "hidden", "back"),
    [
        ((), "2026-03-10T23:00", "2026-03-11T00:00"),
        (("until", "thursday"), "2026-03-11T23:00", "2026-03-12T07:00"),
        (("2", "days"), "2026-03-11T23:00", "2026-03-12T07:00"),
        (("3pm",), "2026-03-10T14:59", "2026-03-10T15:00"),
    ],
)
def test_a_snooze_ends_by_itself(world, task, words, hidden, back):
    world.run("snooze", task, *words)
    world.now = hidden
    assert world.plan() == []
    world.now = back
    assert len(world.plan()) == 1


def test_a_snooze_past_the_due_date_says_so(world, task):
    assert "due before then, on Friday 13 March" in world.text("snooze", task, "next monday")
    assert "not in the future" in world.text("snooze", task, "yesterday", status=1)


@pytest.mark.parametrize(
    ("start", "wanted"),
    [
        ("friday 2pm", ("2026-03-13T14:00", "2026-03-13T14:45")),
        ("friday", ("2026-03-13T09:00", "2026-03-13T09:45")),
        ("4pm", ("2026-03-12T16:00", "2026-03-12T16:45")),
    ],
)
def test_a_moved_event_keeps_what_was_not_said(world, start, wanted):
    (event,) = world.rows("events", "add", "dentist thursday 9-9:45am")
    world.run("events", "edit", event["id"], "--start", start)
    assert [(e["start"][:16], e["end"][:16]) for e in world.listed("events")] == [wanted]
    assert "does not fit" in world.text("events", "edit", event["id"], "--end", "7am", status=1)


def test_a_bill_is_edited(world):
    bill(world)
    world.run("bills", "edit", "b", "--amount", "1.234,50 CHF", "--due", "2026-03-16")
    assert [(b["amount"], b["currency"], b["due"]) for b in world.listed("bills")] == [("1234.50", "CHF", "2026-03-16")]


def test_bills_are_paid_by_payee_and_date_in_one_decision(world):
    bill(world, 101, due="2 March 2026")
    bill(world, 102, "50.00", "12 March 2026")
    bill(world, 7, due="3 March 2026", sender="Gasworks <billing@gas.example>")
    world.run("bills", "paid", "--payee", "city water", "--before", "today")
    assert sorted(b["number"] for b in world.listed("bills")) == ["102", "7"]
    world.run("bills", "dismiss", "--before", "2026-04-01")
    assert world.listed("bills") == []
    world.run("undo")
    assert len(world.listed("bills")) == 2
    assert "No open bill fits" in world.text("bills", "paid", "--payee", "nobody", status=1)
    world.run("bills", "paid", status=2)


def test_an_autopay_payee_stays_out_of_the_plan_until_a_payment_fails(world):
    bill(world)
    world.run("bills", "autopay", "City Water")
    bill(world, 102, "50.00")
    assert world.plan() == []
    text = "Your payment of EUR 50.00 for invoice 102 failed. Please update your card."
    world.receive(text, "Payment failed", sender="City Water <billing@water.example>", at="2026-03-10T07:00")
    assert [item["title"] for item in world.plan()] == ["Pay City Water 50.00 EUR"]
    world.run("bills", "autopay", "City Water", "--off")
    assert len(world.plan()) == 2


def test_a_bad_id_names_the_candidates_and_changes_nothing(world, task):
    (other,) = world.rows("tasks", "add", "call the bank")
    ambiguous = world.text("done", "t", status=1)
    assert task in ambiguous and other["id"] in ambiguous
    assert f"Did you mean {task}" in world.text("done", other["id"], task[:-1] + "a", status=1)
    assert "mailday tasks" in world.text("bills", "paid", task, status=1)
    assert len(world.listed("tasks")) == 2


def test_any_decision_can_be_undone_and_history_shows_it(world, task):
    world.run("tasks", "edit", task, "--title", "Mine")
    world.run("tasks", "start", task)
    world.run("undo", 1)
    assert [(t["title"] == "Mine", t["status"]) for t in world.listed("tasks")] == [(False, "doing")]
    assert [(e["verb"], e["ids"], e["undone"]) for e in world.rows("history")] == [
        ("start", [task], False),
        ("edit", [task], True),
    ]
    assert "No decision 1 stands" in world.text("undo", 1, status=1)
    world.run("undo")
    assert "nothing to undo" in world.text("undo", status=1)


def test_undoing_an_add_removes_the_record_though_it_was_edited(world):
    (task,) = world.rows("tasks", "add", "call the bank")
    world.run("tasks", "start", task["id"])
    world.run("undo", 1)
    assert world.listed("tasks", "--all") == []


def test_a_decision_on_a_calendar_event_holds_for_one_occurrence(world):
    series = "UID:s\nSUMMARY:Yoga\nDTSTART:20260310T170000Z\nDTEND:20260310T180000Z\nRRULE:FREQ=WEEKLY"
    world.add(f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{series}\nEND:VEVENT\nEND:VCALENDAR\n")
    far = world.plan("2026-09-01")[0]["id"]
    world.run("events", "drop", world.plan()[0]["id"], far)
    assert [len(world.plan(day)) for day in ("today", "2026-03-17", "2026-09-01")] == [0, 1, 0]


@pytest.mark.parametrize("day", ["1 June", "friday", "tuesday"])
def test_before_looks_back(world, day):
    bill(world)
    assert "No open bill fits" in world.text("bills", "paid", "--before", day, status=1)


def test_a_repeated_verb_is_no_second_decision(world, task):
    world.run("done", task)
    assert "done already" in world.text("done", task, status=1)
    world.run("undo")
    assert len(world.plan()) == 1


def test_any_capital_starts_a_name(world):
    assert world.rows("followups", "add", "Vertrag from Özlem by monday")[0]["wait_for"] == "Özlem"


def test_a_decision_names_a_task_by_its_whole_title_and_a_bill_by_its_payee(world):
    assert "Added “Pay attention to the lease”" in world.text("tasks", "add", "pay attention to the lease")
    assert "Added “Rent 1,200 EUR”" in world.text("bills", "add", "rent 1200 EUR due 1 April")
