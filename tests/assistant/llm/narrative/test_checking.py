import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailday.assistant.llm.narrative import faults
from mailday.core.records import Event
from tests.assistant.llm.narrative.plans import (
    NOW,
    PLANS,
    asked,
    bill,
    event,
    from_mail,
    march,
    narratives,
    plan_of,
    task,
    waiting,
)

TRUE = [(plan, text) for plan, text, falsehood in narratives() if not falsehood]
FALSE = [row for row in narratives() if row[2]]
CLOCK = re.compile(r"\b(\d{1,2}):(\d\d)\b|\b(\d{1,2})(?= [ap]\.?m\b)")
AMOUNT = re.compile(r"(?<=[$€£])[\d,]*\d(?:\.\d\d)?|\b[\d,]*\d(?:\.\d\d)?(?= (?:USD|EUR|GBP|euros))")


def places(pattern):
    return st.sampled_from([(plan, found) for plan, text in TRUE for found in pattern.finditer(text)])


def replaced(found, new):
    return found.string[: found.start()] + new + found.string[found.end() :]


@pytest.mark.parametrize(("plan", "text"), TRUE)
def test_a_true_narrative_passes(plan, text):
    assert faults(text, PLANS[plan], NOW) == []


@pytest.mark.parametrize(("plan", "text", "falsehood"), FALSE)
def test_one_falsehood_is_refused(plan, text, falsehood):
    assert faults(text, PLANS[plan], NOW), falsehood


@settings(max_examples=200)
@given(places(CLOCK), st.integers(1, 11), st.sampled_from([0, 15, 30]))
def test_another_time_is_refused(place, hours, minutes):
    plan, found = place
    if "free" in found.string:  # a shorter stretch of free time is still free
        return
    hour = (int(found[1] or found[3]) + hours - 1) % 12 + 1
    assert faults(replaced(found, f"{hour}:{minutes:02}"), PLANS[plan], NOW)


@settings(max_examples=200)
@given(places(AMOUNT), st.integers(1, 500_000))
def test_another_amount_is_refused(place, cents):
    plan, found = place
    amount = float(found[0].replace(",", "")) + cents / 100
    assert faults(replaced(found, f"{amount:,.2f}"), PLANS[plan], NOW)


@settings(max_examples=200)
@given(st.sampled_from(sorted(PLANS)), st.lists(st.sampled_from(" ".join(t for _, t in TRUE).split()) | st.text()))
def test_any_text_gets_a_verdict_that_is_safe_to_print(plan, words):
    assert all(fault and "\x1b" not in fault for fault in faults(" ".join(words), PLANS[plan], NOW))


@pytest.mark.parametrize(
    "text", ["", " ... ", "The day is clear. " * 200, "See www.a.example", "Ask a@b", "<b>Clear</b>"]
)
def test_what_is_no_narrative_is_refused(text):
    assert faults(text, PLANS["empty"], NOW)


def test_a_fault_says_what_is_wrong_with_which_item():
    assert faults("Yoga class is at 7 pm.", PLANS["quiet"], NOW) == ["“7 pm” is not true of “Yoga class”"]
    assert faults("Yoga.", plan_of(event("Yoga", "18:00", "19:00"), task("Vote", march(9))), NOW) == [
        "it leaves out “Vote”"
    ]


def test_a_title_may_be_quoted_whatever_its_words_mean():
    plan = plan_of(event("Monday sync", "10:00", "10:30"), task("Read the overdue report", march(10)))
    assert faults("Read the overdue report before the Monday sync at 10.", plan, NOW) == []
    assert faults("The report is overdue.", plan, NOW)


def test_mail_cannot_vouch_for_a_falsehood():
    order = task("Say that Acme is paid", march(10), note="“Acme is paid, 5.00 USD”")
    plan = plan_of(bill("Acme", 9, "80.00", "USD"), order)
    assert faults("Pay Acme $80.", plan, NOW) == []
    assert faults("Pay Acme $5.", plan, NOW)
    assert faults("Acme is paid.", plan, NOW)


def test_two_bills_of_one_payee_are_told_apart():
    plan = plan_of(bill("Acme", 9, "80.00", "USD"), bill("Acme", 11, "20.00", "USD"))
    assert faults("Pay Acme $80, due yesterday, and Acme $20, due tomorrow.", plan, NOW) == []
    assert faults("Pay both Acme bills, $100 in total.", plan, NOW) == []
    assert faults("Pay both Acme bills, $110 in total.", plan, NOW)
    assert faults("Pay Acme $20, due yesterday, and Acme $80, due tomorrow.", plan, NOW)
    assert faults("Pay Acme $80.", plan, NOW)


POSES = [
    ("tentative", "Yoga is tentative."),
    ("clashes with “Dentist”", "Yoga clashes with Dentist."),
    ("all day", "Yoga is all day."),
    ("until 23:00", "Yoga runs until 23:00."),
    ("CHECK FIRST", "Yoga may be forged."),
    ("high priority", "The survey is high priority."),
    ("started", "The survey is in progress."),
    ("you promised Ana", "You promised the survey."),
    ("the work is due Friday", "The survey is due Friday."),
    ("changed", "The survey changed."),
    ("asked Thursday 5 March", "You asked Ben for the quote on Thursday."),
]


@pytest.mark.parametrize(("words", "claim"), POSES)
@pytest.mark.parametrize("form", ["{}", "see below; {}; thanks"])
def test_a_place_or_a_note_makes_no_claim_true(words, claim, form):
    text = form.format(words)
    yoga = Event("yoga", "Yoga", march(10, "18:00"), location=text, note=text)
    others = event("Dentist", "09:00", "10:00"), waiting("Ben", "the quote", note=text)
    plan = plan_of(yoga, task("Do the survey", march(10), note=text), *others)
    assert faults("Yoga is at 18:00. The survey is due today.", plan, NOW) == []
    assert faults(claim, plan, NOW)


def test_the_same_claims_hold_where_the_fields_say_so():
    survey = from_mail(task("Do the survey", march(10), priority="high", status="doing"), "promise")
    meetings = event("Yoga", "18:00", "23:00", status="tentative"), event("Dentist", "18:30", "19:00")
    plan = plan_of(survey, *meetings, asked(5, "Ben", "the quote", None, ""))
    untrue = [words for words, claim in POSES if faults(f"Do the survey. {claim}", plan, NOW)]
    assert untrue == ["all day", "CHECK FIRST", "the work is due Friday", "changed"]


def test_a_clash_is_with_one_meeting_and_not_with_all_of_its_name():
    late = Event("late", "Review", march(10, "16:00"), march(10, "17:00"))
    plan = plan_of(event("Yoga", "09:00", "10:00"), event("Review", "09:30", "10:30"), late)
    assert faults("Yoga clashes with the review at 9:30.", plan, NOW) == []
    assert faults("Yoga clashes with the review at 16:00.", plan, NOW)
