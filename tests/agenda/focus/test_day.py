import pytest

import mailday
from tests.agenda.scenes import OMAR
from tests.world import ASK


def focus(world, *args):
    return world.rows("focus", *args)[0]


def first(world, *args):
    return [item["title"] for item in focus(world, *args)["first"]]


def blocks(world, *args):
    return [(one["start"][11:16], one["end"][11:16], one["title"]) for one in focus(world, *args)["blocks"]]


def add(world, *lines):
    return [world.rows("add", line)[0]["id"] for line in lines]


def test_a_near_deadline_comes_before_what_is_merely_old(world):
    add(world, "tidy the wiki by 20 February 2026", "submit the tender by noon today", "file taxes by 1 May")
    made = focus(world)
    assert list(made) == ["date", "first", "blocks", "does_not_fit"]
    assert [item["title"] for item in made["first"]] == ["Submit the tender", "Tidy the wiki"]
    assert made["first"][0]["reason"] == "; ".join(signal["name"] for signal in made["first"][0]["signals"])
    assert world.plan()[0]["title"] == "Tidy the wiki"


def test_the_brief_ask_and_python_name_the_same_first_thing(world, monkeypatch):
    add(world, "tidy the wiki by 20 February 2026", "submit the tender by noon today")
    assert world.rows("brief")[0]["headline"].startswith("First: Submit the tender (due today at 12:00).")
    assert world.rows("ask", "what should I focus on")[0]["answer"].startswith("First: Submit the tender.")
    with mailday.Mailday(world.home, tz="Europe/Berlin", now=world.now) as day:
        assert day.focus().first[0].title == "Submit the tender"


def test_a_chase_and_the_users_rules_raise_a_task(world):
    world.receive("Please send me the budget by Friday.", "Budget", sender=OMAR)
    asked = world.receive(ASK, at="2026-03-09T08:00")
    world.receive("Any news on the report? Please send it by Friday.", answers=asked, at="2026-03-09T17:00")
    assert "Dana asked again" in focus(world)["first"][0]["reason"]
    world.env["MAILDAY_RULES"] = str(world.write("- Mail from `omar@acme.example` gets priority at least 85."))
    assert "your rules put it on top" in focus(world)["first"][0]["reason"] and "budget" in first(world)[0]


def test_neither_a_doubtful_bill_nor_a_strangers_leads(world):
    invoice = "Invoice {} for EUR 4,000.00 is due on 10 March 2026."
    forged = {"Authentication-Results": "mx.acme.example; dmarc=fail"}
    world.receive(invoice.format(7), "Invoice 7", sender="Gasworks <billing@gas.example>", headers=forged)
    world.receive(invoice.format(8), "Invoice 8", sender="Listings <billing@listings.example>")
    assert first(world) == [] and "possible fraud" in world.text("focus")
    add(world, "sort the photos")
    assert first(world) == ["Sort the photos", "Pay Listings 4,000.00 EUR"]


def test_a_payee_that_has_billed_before_may_lead(world):
    gas = "Gasworks <billing@gas.example>"
    world.receive("We received your payment of EUR 38.00. Thank you.", "Receipt", sender=gas, at="2026-02-09T09:00")
    world.receive("Invoice 7 for EUR 40.00 is due on 10 March 2026.", "Invoice 7", sender=gas)
    assert first(world) == ["Pay Gasworks 40.00 EUR"]


def test_work_is_laid_around_meetings_and_moves_on_with_the_clock(world):
    add(world, "review meeting today 10-11am", "write the offer today for 2h", "call Bo by 9:30am today")
    assert blocks(world) == [("09:00", "09:15", "Call Bo"), ("11:00", "13:00", "Write the offer")]
    world.now = "2026-03-10T13:02"
    assert blocks(world) == [("13:05", "13:20", "Call Bo"), ("13:20", "15:20", "Write the offer")]


def test_short_replies_share_a_block(world):
    for name in ("Al", "Bo", "Cy"):
        world.receive("Which font do you prefer?", f"Fonts {name}", sender=f"{name} <{name.lower()}@acme.example>")
    (block,) = focus(world)["blocks"]
    assert (block["id"], len(block["ids"]), block["title"]) == (None, 3, "3 short replies")


def test_what_cannot_fit_later_starts_today(world):
    add(world, "workshop tomorrow 9am-5pm", "offsite thursday 9am-4pm", "write the grant by thursday for 3h")
    assert "will not fit later" in focus(world)["first"][0]["reason"]
    assert blocks(world) == [("09:00", "12:00", "Write the grant")]


@pytest.mark.parametrize(
    ("now", "meeting", "reason"),
    [
        ("2026-03-10T18:30", "", "no working hours are left; tomorrow has room"),
        ("2026-03-10T08:00", "workshop today 9am-5pm", "meetings fill the working hours; tomorrow has room"),
        ("2026-03-14T08:00", "", "Saturday is no working day; Monday has room"),
    ],
)
def test_a_day_with_no_time_says_why(world, now, meeting, reason):
    world.now = now
    add(world, "call Bo today", *filter(None, [meeting]))
    made = focus(world)
    assert (made["blocks"], [one["reason"] for one in made["does_not_fit"]]) == ([], [reason])
    assert first(world) == ["Call Bo"]


def test_a_task_longer_than_any_gap_is_split_and_one_longer_than_the_day_is_begun(world):
    (_, task) = add(world, "workshop today 11am-3pm", "write the offer today for 3h")
    assert [one["note"] for one in focus(world)["blocks"]] == [f"part {n} of 2: no gap is long enough" for n in (1, 2)]
    world.run("tasks", "edit", task, "--minutes", "6h")
    (unfitted,) = focus(world)["does_not_fit"]
    assert unfitted["reason"] == "it takes 6 h, of which 2 h will not fit in time; tomorrow has room"


def test_the_night_of_a_clock_change_has_its_true_length(world):
    world.now, world.env["MAILDAY_WORK_HOURS"], world.env["MAILDAY_WORK_DAYS"] = "2026-03-29T00:30", "1-5", "mon-sun"
    add(world, "watch the migration today for 3h")
    (block,) = focus(world)["blocks"]
    assert (block["start"][11:], block["end"][11:]) == ("01:00:00+01:00", "05:00:00+02:00")
    assert "clocks go forward by 1 h" in world.text("focus")


def test_a_pin_leads_at_its_time_keeps_its_hour_and_gives_way_to_a_meeting(world):
    _, task = add(world, "call Bo today", "sort the photos")
    world.run("pin", task, "2pm", "--minutes", "1h")
    assert first(world)[0] == "Call Bo" and ("14:00", "15:00", "Sort the photos") in blocks(world)
    world.now = "2026-03-10T13:30"
    assert first(world)[0] == "Sort the photos"
    add(world, "interview today 2-2:30pm")
    assert focus(world)["blocks"][-1]["note"] == "pinned to 14:00, which is taken"
    assert "outside your working hours" in world.text("pin", task, "8pm", status=1)
    world.run("pin", task, "--off")
    assert first(world)[0] == "Call Bo"


def test_push_moves_all_that_does_not_fit_as_one_decision(world):
    add(world, "workshop today 9am-4:30pm", "call Bo today", "write the offer today", "draft the plan today")
    before = world.plan()
    assert "is due before then" in world.text("push")
    assert (focus(world)["does_not_fit"], first(world), world.plan()) == ([], ["Call Bo"], before)
    assert sorted(first(world, "tomorrow")[:2]) == ["Draft the plan", "Write the offer"]
    assert "Everything fits" in world.text("push", status=1)
    world.run("undo")
    assert len(focus(world)["does_not_fit"]) == 2


def test_a_pin_never_costs_a_deadline(world):
    (task,) = add(world, "write the thesis by wednesday for 12h")
    world.run("pin", task, "wednesday")
    assert blocks(world) == [("09:00", "13:00", "Write the thesis")]
    world.run("pin", task, "today")
    assert (blocks(world), focus(world)["does_not_fit"]) == ([("09:00", "17:00", "Write the thesis")], [])
