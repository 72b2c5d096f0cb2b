from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday import recommend

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2026, 3, 10, 8, tzinfo=BERLIN)
TEN = "2026-03-12T10:00:00+01:00"


def decide(kind, tasks=(), events=(), literal=False, **action):
    request = {"action": {"id": "a1", "type": kind, **action}, "memory": {"tasks": tasks, "events": events}}
    return recommend(request, NOW, literal=literal)


def thursday(hour, minute=0):
    return datetime(2026, 3, 12, hour, minute, tzinfo=BERLIN)


@pytest.mark.parametrize(
    ("kind", "action", "expected"),
    [
        ("invoice", {}, ("create_task", 0.95, "Invoice detected; requires payment action")),
        ("schedule", {"dates": [TEN]}, ("schedule_event", 0.9, "Exact time provided")),
        ("schedule", {"dates": ["next week"]}, ("compose_reply", 0.7, "Ambiguous time — ask for confirmation")),
        ("task", {}, ("create_task", 0.8, "General task with no due date")),
        (
            "delegate",
            {"contacts": ["omar@acme.example"]},
            ("compose_reply", 0.85, "Delegation detected — prepare reply or forward template"),
        ),
    ],
)
@pytest.mark.parametrize("confidence", [0.2, 0.9])
def test_the_first_four_rules_hold_at_any_confidence(kind, action, expected, confidence):
    got = decide(kind, confidence=confidence, **action)
    assert (got.recommendation, got.confidence, got.reason) == expected
    assert (got.tool_call.name, got.tool_call.args["action_id"]) == (expected[0], "a1")


@pytest.mark.parametrize(
    ("kind", "action", "expected"),
    [
        ("task", {"dates": ["2026-03-13"]}, ("create_task", 0.8)),
        ("schedule", {}, ("compose_reply", 0.7)),
        ("delegate", {}, ("create_task", 0.8)),
    ],
)
def test_the_open_cases_lose_to_low_confidence(kind, action, expected):
    got = decide(kind, confidence=0.5, **action)
    assert (got.recommendation, got.confidence) == expected
    assert decide(kind, confidence=0.49, **action).recommendation == "ignore"


def test_info_is_ignored():
    got = decide("info", dates=[TEN])
    assert (got.recommendation, got.confidence, got.reason, got.tool_call) == (
        "ignore",
        0.6,
        "No action required",
        None,
    )


@pytest.mark.parametrize(
    "body",
    ["Your invoice is attached.", "The amount of $90 is due on Friday.", "Payment is expected within ten days."],
)
def test_billing_words_take_any_action(body):
    assert decide("info", body=body).confidence == 0.95


@pytest.mark.parametrize(
    "body",
    [
        "The train is late due to snow.",
        "The essay is due on Friday.",
        "A fair amount of work remains.",
        "Thank you, we received your payment.",
        "Your payment will be taken automatically on 3 April.",
        "Your payment page shows an error.",
        "Please resend your invoice.",
    ],
)
def test_the_same_words_in_another_sense_count_only_literally(body):
    assert decide("info", body=body).recommendation == "ignore"
    assert decide("info", body=body, literal=True).confidence == 0.95


def test_literal_words_are_whole_words():
    assert decide("info", body="The residue is paramount.", literal=True).recommendation == "ignore"


@pytest.mark.parametrize(
    ("action", "due", "inferred"),
    [
        ({"dates": ["2026-03-21"], "body": "Net 30."}, date(2026, 3, 21), False),
        ({"body": "Terms: net 30"}, date(2026, 4, 1), True),
        ({"body": "Due on receipt."}, date(2026, 3, 2), True),
        ({}, date(2026, 3, 16), True),
    ],
)
def test_an_invoices_due_date(action, due, inferred):
    args = decide("invoice", received_at="2026-03-02T10:00:00+01:00", **action).tool_call.args
    assert (args["due"], args["priority"], "inferred" in args["notes"]) == (due, "high", inferred)


@pytest.mark.parametrize(
    ("body", "priority"),
    [
        ("Fix the link ASAP.", "high"),
        ("This is critical.", "high"),
        ("No rush on this.", "low"),
        ("Do it whenever you can.", "low"),
        ("This is not urgent.", "low"),
        ("Fix the link.", "medium"),
    ],
)
def test_priority_comes_from_the_words(body, priority):
    assert decide("task", body=body).tool_call.args["priority"] == priority


def test_the_earliest_exact_time_is_scheduled_for_half_an_hour():
    args = decide("schedule", dates=["2026-03-11", "2026-03-13T09:00:00+01:00", TEN]).tool_call.args
    assert (args["start"], args["end"]) == (thursday(10), thursday(10, 30))


@pytest.mark.parametrize(
    ("memory", "conflicts"),
    [
        ({"events": [{"start": "2026-03-12T09:30", "end": "2026-03-12T10:01"}]}, True),
        ({"events": [{"start": "2026-03-12T09:00", "end": "2026-03-12T10:00"}]}, False),
        ({"events": [{"start": "2026-03-12T10:30"}]}, False),
        ({"events": [{"start": "2026-03-12"}]}, False),
        ({"tasks": [{"status": "doing", "due": "2026-03-12T09:45"}]}, True),
        ({"tasks": [{"status": "done", "due": "2026-03-12T10:00"}]}, False),
        ({"tasks": [{"status": "pending", "due": "2026-03-12"}]}, False),
    ],
)
def test_conflicts(memory, conflicts):
    got = decide("schedule", dates=[TEN], **memory)
    assert (got.recommendation, got.confidence) == (("compose_reply", 0.65) if conflicts else ("schedule_event", 0.9))


@given(st.lists(st.tuples(st.integers(6, 18), st.integers(1, 5)), max_size=4))
def test_slots_are_free_future_and_in_working_hours(taken):
    busy = [(thursday(hour), thursday(hour + length)) for hour, length in taken]
    got = decide("schedule", dates=["Thursday"], events=[{"start": start, "end": end} for start, end in busy])
    slots = got.tool_call.args["slots"]
    assert 1 <= len(slots) <= 3
    for slot in slots:
        assert slot.start > NOW
        assert slot.start.weekday() < 5
        assert slot.start.hour >= 9
        assert slot.end <= slot.start.replace(hour=17, minute=0)
        assert not any(slot.start < end and start < slot.end for start, end in busy)


def test_slots_leave_the_asked_range_only_when_it_has_no_room():
    assert {slot.start.day for slot in decide("schedule", dates=["Thursday"]).tool_call.args["slots"]} == {12}
    assert decide("schedule", dates=["Saturday"]).tool_call.args["slots"][0].start.day == 16


@pytest.mark.parametrize(
    ("task", "repeats"),
    [
        ({"title": "send the Q3 report"}, True),
        ({"description": "Please send the Q3 report to the whole board this week"}, True),
        ({"description": "Please send the Q4 report to the board this week."}, False),
        ({"title": "Send the Q3 report", "created_at": "2026-03-03T07:59"}, False),
    ],
)
def test_duplicates(task, repeats):
    known = {"id": "t1", "created_at": "2026-03-03T08:00"} | task
    description = "Please send the Q3 report to the board this week."
    got = decide("task", [known], title="Send the Q3 report", description=description)
    assert got.recommendation == ("notify_user" if repeats else "create_task")
    assert got.tool_call.args.get("task_id") == ("t1" if repeats else None)


@pytest.mark.parametrize("other", ["Invoice 1002 for $90.00", "Invoice 1001 for $95.00"])
def test_another_number_or_amount_is_no_duplicate(other):
    known = {"id": "t1", "title": "Pay Inkwell", "description": "Invoice 1001 for $90.00", "created_at": "2026-03-09"}
    assert decide("invoice", [known], title="Pay Inkwell", description=other).recommendation == "create_task"


def test_what_is_ignored_is_no_duplicate():
    assert decide("info", [{"title": "Note", "created_at": "2026-03-09"}], title="Note").recommendation == "ignore"
