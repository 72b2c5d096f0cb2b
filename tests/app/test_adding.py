import pytest


@pytest.mark.parametrize(
    ("words", "reading", "title"),
    [
        ("fix the March invoice", "a task, with no date", "Fix the March invoice"),
        ("email may about the rota", "a task, with no date", "Email may about the rota"),
        ("book the dentist sat", "a task, due Saturday 14 March", "Book the dentist"),
        ("write the offer friday for 2h", "a task, due Friday 13 March, taking 2 h", "Write the offer"),
        ("proofread the weekly newsletter", "a task, with no date", "Proofread the weekly newsletter"),
        ("send weekly report friday", "a task, due Friday 13 March", "Send weekly report"),
        ("Call Will tomorrow", "a task, due Wednesday 11 March", "Call Will"),
        ("transfer 3 files to Bob", "a task, with no date", "Transfer 3 files to Bob"),
        ("dentist tomorrow 9", "an event (it says “dentist”), on Wednesday 11 March at 09:00 until 09:30", "Dentist"),
        ("dinner friday 8 for 2h", "an event (it says “dinner”), on Friday 13 March at 20:00 until 22:00", "Dinner"),
        ("ski trip 6 feb", "an event (it says “trip”), on Saturday 6 February", "Ski trip"),
        ("pay cleaner €60 friday", "a bill (it names a sum), due Friday 13 March", "Cleaner"),
        ("i owe sam 40 eur", "a bill (it names a sum), due today, as it names no day", "Sam"),
        (
            "waiting for the keys from dana",
            "a follow-up (somebody else is to act), with no date",
            "Waiting for Dana: the keys",
        ),
        ("event: pick up Jo at 4pm", "an event, on Tuesday 10 March at 16:00 until 16:30", "Pick up Jo"),
    ],
)
def test_it_says_how_it_read_the_kind_and_the_date(world, words, reading, title):
    result = world.run("add", words, "--json")
    assert " ".join(result.stderr.split()) == f"Read as {reading}."
    assert f'"{title}"' in result.stdout


@pytest.mark.parametrize(
    "words", ["dentist 31 feb", "pay gas 70 eur by april 31", "submit it 2026-13-05", "x 31/2", "x 25:00"]
)
def test_a_day_that_does_not_exist_is_refused(world, words):
    assert "There is no" in world.text("add", words, status=1) and world.rows("history") == []


@pytest.mark.parametrize(
    ("words", "rule", "dues"),
    [
        ("timesheet every Friday", "FREQ=WEEKLY;BYDAY=FR", ["03-13", "03-20", "03-27"]),
        ("bins every other thursday", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TH", ["03-12", "03-26", "04-09"]),
        ("pay rent 1200 EUR on the 1st of every month", "FREQ=MONTHLY;BYMONTHDAY=1", ["04-01", "05-01", "06-01"]),
        ("back up on the 31st of each month", "FREQ=MONTHLY;BYMONTHDAY=-1", ["03-31", "04-30", "05-31"]),
        ("report first monday of every month", "FREQ=MONTHLY;BYDAY=1MO", ["04-06", "05-04", "06-01"]),
        ("back up monthly on the last friday", "FREQ=MONTHLY;BYDAY=-1FR", ["03-27", "04-24", "05-29"]),
        ("pay Bo 50 EUR on the 1st and 15th of every month", "FREQ=MONTHLY;BYMONTHDAY=1,15", ["03-15", "04-01"]),
        ("walk through the hall every wed to fri", "FREQ=WEEKLY;BYDAY=WE,TH,FR", ["03-11", "03-12", "03-13", "03-18"]),
        ("pay tax 500 EUR every year on 15 February", "FREQ=YEARLY", ["02-15"]),
        ("VAT quarterly starting 10 April", "FREQ=MONTHLY;INTERVAL=3", ["04-10", "07-10", "10-10"]),
        (
            "check the queue weekdays until thursday",
            "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;UNTIL=20260312",
            ["03-10", "03-11", "03-12"],
        ),
    ],
)
def test_finishing_one_brings_the_next(world, words, rule, dues):
    (record,), seen = world.rows("add", words), []
    group = "bills" if "payee" in record else "tasks"
    assert record["repeat"] == rule
    for _ in dues:
        (record,) = world.listed(group)
        seen.append(record["due"][5:])
        world.run("done", record["id"])
    assert seen == dues and len(world.listed(group)) == ("UNTIL" not in rule)


def test_a_late_task_skips_what_it_missed_and_a_late_bill_does_not(world):
    world.run("add", "timesheet every friday at 4pm")
    world.run("add", "pay cleaner 60 EUR every friday")
    world.now = "2026-03-31T08:00"
    assert "due Friday 3 April at 16:00" in world.text("done", "t")
    assert world.listed("tasks")[0]["due"] == "2026-04-03T16:00:00+02:00"
    assert "due Friday 20 March" in world.text("done", "b")


def test_putting_one_off_keeps_the_series_and_undo_takes_the_next_away(world):
    (task,) = world.rows("add", "bins every other thursday")
    world.run("tasks", "edit", task["id"], "--due", "17 March")
    world.run("done", task["id"])
    assert [one["due"] for one in world.listed("tasks")] == ["2026-03-26"]
    world.run("undo")
    assert [one["id"] for one in world.listed("tasks", "--all")] == [task["id"]]
    assert "repeats no more" in world.text("drop", task["id"]) and world.listed("tasks") == []


def test_a_repeat_is_set_and_ended_by_edit(world):
    (task,) = world.rows("add", "water the plants")
    assert world.rows("tasks", "edit", task["id"], "--repeat", "every monday")[0]["due"] == "2026-03-16"
    assert "does not say how" in world.text("tasks", "edit", task["id"], "--repeat", "often", status=1)
    world.run("tasks", "edit", task["id"], "--repeat", "none")
    world.run("done", task["id"])
    assert world.listed("tasks") == []


def test_a_repeating_bill_that_is_paid_automatically_moves_on_by_itself(world):
    world.run("add", "pay gym 30 EUR monthly on the 12th")
    world.run("bills", "autopay", "gym")
    world.now = "2026-05-02T08:00"
    assert [(one["status"], one["due"]) for one in world.listed("bills")] == [("autopay", "2026-05-12")]


@pytest.mark.parametrize("words", ["payroll twice a month", "back up 0th monday of every month", "pay rent -50 EUR"])
def test_what_cannot_be_read_whole_is_refused(world, words):
    world.run("add", words, status=1)
    assert world.rows("history") == []
