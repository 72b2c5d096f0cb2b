"""Titles that are understood away from their mail, and talk that asks for nothing."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.reader.intents.awaiting import awaited, is_awaited
from tests.reader.intents.test_find_intents import OPENERS, TEXTS, firm, read


@pytest.mark.parametrize(
    ("subject", "text", "words"),
    [
        ("", "Please send me the Q3 forecast.", ": the Q3 forecast"),
        ("", "Can you renew my parking permit?", " to renew your parking permit"),
        ("", "Please fax the tax return to Omar.", " to fax the tax return to Omar"),
        ("Oak Street", "Could you resend the lease?", ": the lease (Oak Street)"),
        ("Oak Street", "Is this enough?", ": “Is this enough?” (Oak Street)"),
        ("Oak Street", "Please let me know.", ": an answer about “Oak Street”"),
        ("Update", "Also, did the parcel reach Leeds?", ": “Did the parcel reach Leeds?”"),
        ("", "Did the parcel reach Leeds? Drop me a note.", ": “Did the parcel reach Leeds?”"),
        ("", "I drafted the cover letter. Will it do?", ": “I drafted the cover letter. Will it do?”"),
        ("Flat", "I lost the gas bill. Is it paid?", ": “I lost the gas bill. Is it paid?” (Flat)"),
        ("", "How about Tuesday at 3pm?", ": a time to meet, “How about Tuesday at 3pm?”"),
        ("", "What now? Has the bank approved the loan?", ": “Has the bank approved the loan?”"),
    ],
)
def test_what_the_writer_waits_for(subject, text, words):
    assert [awaited(ask, "Dana", text, subject) for ask in firm(text, subject)] == [words]


@pytest.mark.parametrize(
    ("text", "waits"),
    [
        ("Please add Omar to the mailing list.", False),
        ("Please add Omar to the mailing list by Friday.", True),
        ("Please add Omar to the mailing list and let me know.", True),
        ("Please send me the mailing list.", True),
        ("Please mark me down for the first week of June.", False),
        ("Please tell Omar that the hall is booked.", False),
        ("Please tell me which hall is booked.", True),
        ("Could you please use the second draft?", False),
        ("Send the photos to Omar.", False),
    ],
)
def test_an_errand_is_not_waited_for(text, waits):
    assert any(map(is_awaited, firm(text))) == waits


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Omar left a message. I will give him a buzz tonight.", "Give Omar a buzz"),
        ("Traffic is bad. I will give him a buzz tonight.", "Give him a buzz, as you told Sam"),
        ("I met Omar and Ivo. Please send him the deck.", "Send him the deck, as Dana asked"),
        ("I hired Nina today. Could you set up her laptop?", "Set up her laptop (Nina)"),
    ],
)
def test_a_pronoun_gets_a_name_only_if_there_is_no_choice(text, title):
    assert [each.title for each in firm(text)] == [title]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("You'll have the cost model by Thursday.", "Send Sam the cost model"),
        ("You'll get the revised quote on Thursday.", "Send Sam the revised quote"),
        ("I'm mailing the signed lease on Thursday", "Mail the signed lease"),
    ],
)
def test_a_promise_has_its_day_as_a_date(text, title):
    (promise,) = firm(text)
    assert (promise.kind, promise.title) == ("promise", title)
    assert [each.start for each in promise.dates] == [date(2026, 3, 12)]


@pytest.mark.parametrize(
    "text",
    [
        "Following up on our call, here are the slides.",
        "Following up on our call. The price is 40 euros.",
        "Following up on the audit, I have attached the figures.",
        "You'll have a week to decide by Friday.",
        "You'll get the keys from the agent by Friday.",
        "Here is the password you need to enter.",
        "Are you trying to be funny?",
        "If the totals differ, I need to know.",
        "I moved the totals to the top. Does that make sense?",
        "Feel free to repaint the hall on Friday.",
    ],
)
def test_neither_asks_nor_promises(text):
    assert firm(text) == []


@pytest.mark.parametrize(
    ("subject", "text", "asks"),
    [
        ("Hi", "So are you going to Peru?", False),
        ("Site visits", "So are you going to Peru?", True),
        ("Hi", "Did you sign the lease?", True),
        ("Hi", "Are you coming on Friday?", True),
        ("News", "The kids had fun at the wedding. Do you still play chess?", False),
    ],
)
def test_an_idle_question_in_a_chat(subject, text, asks):
    assert any(each.firm for each in read(text, subject, is_reply=True)) == asks


@given(st.sampled_from(["", *OPENERS]), TEXTS, TEXTS)
def test_any_ask_gives_one_line_to_wait_for(opener, text, subject):
    text = f"{opener} {text}"
    for ask in filter(is_awaited, read(text, subject)):
        words = awaited(ask, "Dana", text, subject)
        assert words.startswith((": ", " to "))
        assert "\n" not in words
