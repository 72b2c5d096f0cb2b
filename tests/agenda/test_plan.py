from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday import Bill, Event, Task, build_daily_plan
from mailday.agenda.plan import folded, rank_day

BERLIN = ZoneInfo("Europe/Berlin")
TODAY = date(2026, 3, 10)


def day(offset):
    return TODAY + timedelta(days=offset)


def at(hour, offset=0):
    return datetime(2026, 3, 10 + offset, hour, tzinfo=BERLIN)


def plan(**records):
    return build_daily_plan(TODAY, now=at(12), **records)


def ids(**records):
    return [item.id for item in plan(**records).items]


EVENTS = [Event("e1", "Offsite", TODAY), Event("e2", "budget", at(9)), Event("e3", "Audit", at(9))]
BILLS = [Bill("b1", "Gas", day(-2)), Bill("b2", "Rent", TODAY), Bill("b3", "Water", day(7))]
TASKS = [
    Task("t1", "Sign", due=TODAY),
    Task("t2", "Sign", due=TODAY),
    Task("t3", "Call", due=at(9)),
    Task("f1", "A quote", due=TODAY, wait_for="dana"),
    Task("f2", "An answer", wait_for="dana"),
]


@given(st.permutations(EVENTS), st.permutations(BILLS), st.permutations(TASKS))
def test_the_order_is_time_then_kind_then_title_then_id_with_undated_last(events, bills, tasks):
    expected = ["b1", "e1", "b2", "t1", "t2", "f1", "e3", "e2", "t3", "b3", "f2"]
    assert ids(events=events, bills=bills, tasks=tasks) == expected


def test_days_are_overdue_tomorrow_times_at_once_and_events_never():
    made = plan(events=EVENTS, bills=BILLS, tasks=TASKS)
    assert [item.id for item in made.items if item.overdue] == ["b1", "t3"]
    assert made.summary == "3 events, 3 bills, 3 tasks and 2 follow-ups; 2 overdue."


def test_an_empty_day_is_clear():
    assert plan().summary == "The day is clear."


@pytest.mark.parametrize(
    ("event", "shown"),
    [
        (Event("e", "Night shift", at(22, -1), at(6)), True),
        (Event("e", "Party", at(20, -1), at(0)), False),
        (Event("e", "Fair", day(-2), TODAY), True),
        (Event("e", "Fair", day(-2), day(-1)), False),
        (Event("e", "Early", at(0, 1)), False),
        (Event("e", "Off", at(9), status="cancelled"), False),
        (Event("e", "Pay rent", TODAY, source="bill"), False),
        (Event("e", "Sign", TODAY, source="task"), False),
    ],
)
def test_events_that_overlap_the_day(event, shown):
    assert bool(ids(events=[event])) == shown


def test_only_open_bills_within_the_horizon():
    bills = [Bill(status, "Gas", TODAY, status=status) for status in ("autopay", "paid", "dismissed")]
    bills.append(Bill("later", "Gas", day(8)))
    assert ids(bills=bills) == []
    assert ids(bills=bills, bill_horizon_days=8) == ["later"]


def test_only_pending_awake_tasks_whose_day_has_come():
    tasks = [Task(status, "Sign", status, TODAY) for status in ("doing", "done", "dropped", "expired")]
    tasks += [Task("undated", "Sign"), Task("later", "Sign", due=day(1))]
    tasks += [Task("asleep", "Sign", due=TODAY, snoozed_until=day(1))]
    assert ids(tasks=tasks) == ["doing"]
    assert ids(tasks=tasks, task_window_days=1) == ["doing", "later"]


def test_a_task_comes_up_at_the_earlier_of_its_dates_and_says_why():
    [item] = plan(tasks=[Task("t", "Send the plan", due=day(10), reply_by=day(-4), priority="high")]).items
    assert item.when == day(-4)
    assert item.detail == "high priority; reply owed since Friday; the work is due 20 March"


def test_a_clash_is_named():
    assert "clashes with “budget”" in plan(events=EVENTS).items[1].detail


def test_a_long_plan_folds_old_and_waiting_items_but_no_bill_or_urgent_task():
    tasks = [Task(f"t{n}", "Sign", due=day(-n), priority="high" if n == 10 else "low") for n in range(1, 11)]
    tasks += [Task(f"f{n}", "An answer", wait_for="dana") for n in range(3)]
    shown, lines = folded(rank_day(TODAY, now=at(12), tasks=tasks, bills=[Bill("b", "Gas", day(-40))]))
    assert [one.item.id for one in shown] == ["b", "t10", "t4", "t3", "t2", "t1"]
    assert lines == ["5 older overdue items", "3 follow-ups not yet due"]


def test_the_clock_needs_a_zone():
    with pytest.raises(ValueError, match="time zone"):
        build_daily_plan(TODAY, now=datetime(2026, 3, 10))


@pytest.mark.parametrize("words", ["high priority", "CHECK FIRST: it is forged", "tentative", "clashes with “Talk”"])
def test_a_title_a_place_or_a_note_cannot_pose_as_a_field(words):
    events, bills = [Event("e", words, at(15), location=words, note=words)], [Bill("b", words, day(1), note=words)]
    tasks = [Task("t", words, due=TODAY, note=words), Task("f", words, wait_for="dana", note=words)]
    planned = rank_day(TODAY, now=at(12), events=events, bills=bills, tasks=tasks).planned
    assert {one.item.id: one.priority for one in planned} == {"e": None, "b": "high", "t": "medium", "f": None}
    assert not any(one.is_doubtful or one.is_tentative or one.clashes for one in planned)
    assert all(one.detail_without("high", "medium").endswith(words) for one in planned)


def test_a_detail_gives_its_time_in_the_zone_of_the_plan():
    due = at(15).astimezone(UTC)
    tasks = [Task("t1", "Sign", due=due), Task("f1", "A quote", due=due, wait_for="dana")]
    items = plan(bills=[Bill("b1", "Gas", due)], tasks=tasks).items
    assert [item.detail[-14:] for item in items] == ["today at 15:00"] * 3
