from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.core.records import Contact
from mailday.reader.intents import find_intents
from mailday.reader.intents.lexicon import FUNCTION_WORDS, WORDS
from mailday.text.facts import Context

MONDAY = Context(datetime(2026, 3, 9, 9, tzinfo=UTC), UTC)
DANA = Contact("Dana Whitfield", "dana@acme.example")
TEAM = (Contact("Sam Reyes", "sam@acme.example"), Contact("Priya Nair", "priya@acme.example"))


def read(text, subject="", **options):
    return find_intents(text, MONDAY, subject=subject, author=DANA, recipients=TEAM, **options)


def firm(text, subject=""):
    return [intent for intent in read(text, subject) if intent.firm]


@pytest.mark.parametrize(
    ("text", "kind", "title", "matter"),
    [
        ("Could you send me the Q3 forecast by Friday?", "ask", "Send Dana the Q3 forecast", "the Q3 forecast"),
        ("Please review and sign the attached lease.", "ask", "Review and sign the lease", "the lease"),
        ("Mind checking the venue contract today?", "ask", "Check the venue contract", "the venue contract"),
        (
            "Can you pick Ivo up from chess club?",
            "ask",
            "Pick Ivo up from chess club",
            "picking Ivo up from chess club",
        ),
        ("I need your travel receipts by Thursday.", "ask", "Send Dana your travel receipts", "the travel receipts"),
        ("Please email me with the gate code.", "ask", "Send Dana the gate code", "the gate code"),
        ("Please fax a copy of the deed to Omar.", "ask", "Fax a copy of the deed to Omar", "a copy of the deed"),
        ("Reminder that the grant report is due Friday.", "ask", "Submit the grant report", "the grant report"),
        ("Don't forget the spare key tomorrow.", "ask", "Remember the spare key", "the spare key"),
        ("I'd appreciate it if you sent the fuel log.", "ask", "Send the fuel log", "the fuel log"),
        ("Call me to discuss the roof quote.", "ask", "Call Dana about the roof quote", "the roof quote"),
        (
            "Please forward the audit letter to Priya.",
            "delegate",
            "Forward the audit letter to Priya",
            "the audit letter",
        ),
        ("Does Ivo eat eggs?", "question", "Answer Dana: Does Ivo eat eggs?", "“Does Ivo eat eggs?”"),
        ("Any update on the boiler repair?", "question", "Update Dana on the boiler repair", "the boiler repair"),
        ("I'll send you the seating plan tomorrow.", "promise", "Send Sam the seating plan", "the seating plan"),
        ("You'll have the cost model from me by Friday.", "promise", "Send Sam the cost model", "the cost model"),
        ("I'm mailing the signed lease tomorrow.", "promise", "Mail the signed lease", "the signed lease"),
        (
            "Can we meet to discuss the merger?",
            "proposal",
            "Meeting with Dana about the merger",
            "a time for the meeting",
        ),
    ],
)
def test_kind_title_and_matter(text, kind, title, matter):
    assert [(each.kind, each.title, each.matter) for each in firm(text)] == [(kind, title, matter)]


@pytest.mark.parametrize(
    ("subject", "text", "title"),
    [
        ("", "I finished the hiring plan. Could you review it?", "Review the hiring plan"),
        ("Vendor shortlist", "Please review.", "Review Vendor shortlist"),
        ("URGENT: Reminder - Oak Street lease", "Please call me.", "Call Dana about Oak Street lease"),
        ("Oak Street lease", "Please email or call with an update.", "Reply to Dana about Oak Street lease"),
        ("Oak Street lease", "Could you send me a copy?", "Send Dana a copy (Oak Street lease)"),
        ("Oak Street lease", "Any thoughts?", "Reply to Dana about Oak Street lease"),
        ("We won the bid", "Please call me.", "Call Dana about “We won the bid”"),
        ("Good morning", "The boiler inspection failed. Please call me.", "Call Dana about the boiler inspection"),
        ("", "Please sign both forms and post them to me.", "Sign both forms and post them to Dana"),
        ("Oak Street", "I'll drive by on Friday.", "Drive by Oak Street"),
        ("Oak Street", "Please review the document and call me with any news.", "Review the document (Oak Street)"),
        ("Sam Reyes", "Please call me.", "Call Dana"),
        ("", "Please send me the following:\n- your passport\n- a photo", "Send Dana your passport and a photo"),
    ],
)
def test_a_missing_object_comes_from_the_text_or_the_subject(subject, text, title):
    assert [each.title for each in firm(text, subject)] == [title]


@pytest.mark.parametrize(
    "text",
    [
        "Let me know if you have any questions.",
        "Please call me with any news.",
        "Please find the minutes attached.",
        "Please do not share the draft.",
        "For more information, please visit our site.",
        "To change your address, please call the front desk.",
        "If the alarm sounds, please call security.",
        "You must be a resident to apply.",
        "Please scroll down for the terms.",
        'The screen says "please contact your administrator".',
        "If you received this email in error, please notify the sender.",
        "We are waiting on word from the council.",
        "We need a better way of working.",
        "How was the wedding?",
        "How is Ivo settling in at school?",
        "Why does it always rain on bin day?",
        "?",
        "She is due in May.",
        "We should have lunch sometime.",
        "We can do better next week.",
        "I'd like to speak to Omar first.",
        "I'm free Tuesday if you have any questions.",
        "I'll keep you posted.",
        "We will have to hold the review tomorrow.",
        "Your first PIN is 0000 (please change).",
        "I need more time to finish.",
        "I'll get back to you.",
        "I have not heard from the council yet.",
        "I will be out Friday.",
        "Yes, I will attend the briefing.",
        "I'll talk to you next week.",
        "Could you send the logs? Never mind, found them.",
    ],
)
def test_nothing_firm(text):
    assert firm(text) == []


def test_a_prohibition_counts_only_in_a_mail_that_says_nothing_else():
    assert [each.firm for each in read("Please do not forward this to anyone.")] == [False]
    assert read("The deal has closed. Please do not forward this to anyone.") == []


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("Can we meet Thursday at 3pm?", [(12, 15)]),
        ("I can offer Tuesday at 10am or Friday at 2pm. Which suits you?", [(10, 10), (13, 14)]),
        ("I could see you on Wednesday at 4pm.", [(11, 16)]),
        ("The fitter can come on Friday at 9am. Does that work?", [(13, 9)]),
        ("We have an opening on Thursday at 8am if you'd like it.", [(12, 8)]),
        ("Let's say 11am tomorrow.", [(10, 11)]),
        ("Here are some times:\n- Tuesday at 1pm\n- Wednesday at 2pm", [(10, 13), (11, 14)]),
        ("I'd like to set up a conference about Ivo's maths.", []),
        ("We need 30 minutes of your time for the audit.", []),
        ("Könnten wir uns am Donnerstag um 15 Uhr treffen?", None),
    ],
)
def test_proposals_and_their_times(text, times):
    (proposal,) = firm(text)
    assert proposal.kind == "proposal"
    assert times is None or [(each.start.day, each.start.hour) for each in proposal.dates] == times


@pytest.mark.parametrize(
    "text",
    [
        "Could you book the meeting room for Friday?",
        "Can you send me the notes from the call?",
        "I can do the slides on Friday.",
        "Please get the demo laptop ready by Friday.",
        "The report goes out on Friday at 3pm. Does that work?",
    ],
)
def test_not_a_proposal(text):
    assert "proposal" not in [each.kind for each in read(text)]


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("Please send the report by Friday.", [date(2026, 3, 13)]),
        ("Please send the report. I need it by Thursday.", [date(2026, 3, 12)]),
        ("Please send the notes from last Friday.", []),
    ],
)
def test_deadline(text, due):
    assert [[each.start for each in ask.dates] for ask in firm(text)] == [due]


@pytest.mark.parametrize(
    ("text", "addressees", "to_anyone"),
    [
        ("Hi Sam,\n\nPlease book the van.", ("Sam",), False),
        ("Hi Sam,\n\nThe move is on.\n\nPriya, could you book the van?", ("Priya",), False),
        ("Can Priya book the van?", ("Priya",), False),
        ("Hi all,\n\nCould someone book the van?", (), True),
    ],
)
def test_who_is_asked(text, addressees, to_anyone):
    assert [(each.addressees, each.to_anyone) for each in firm(text)] == [(addressees, to_anyone)]


def test_a_delegate_gets_the_address_of_the_recipient_of_that_name():
    assert firm("Please ask Priya to book the van.")[0].delegate_to == Contact("Priya", "priya@acme.example")


def test_a_waived_reply_leaves_the_task():
    (ask,) = firm("Could you approve the budget? No need to reply.")
    assert not ask.wants_reply


def test_a_subject_asks_unless_the_mail_is_a_reply():
    assert [each.title for each in read("", "Please approve the travel budget")] == ["Approve the travel budget"]
    assert read("", "Please approve the travel budget", is_reply=True) == []


OPENERS = [
    "Please",
    "Could you",
    "I'll",
    "I need",
    "Let me know",
    "Let's",
    "Can we meet",
    "I can offer",
    "Don't forget",
]
PIECES = st.one_of(
    st.sampled_from([*OPENERS, "is due", "You will have", "I was wondering", "call me", "Priya", "Friday", "3pm"]),
    st.sampled_from(sorted(FUNCTION_WORDS)),
    st.sampled_from(sorted(WORDS["verbs"] | WORDS["things"] | WORDS["meetings"])),
    st.sampled_from([*'.,?!:;()"-@', "\n", "\n\n", "\n- "]),
)
TEXTS = st.one_of(st.text(), st.lists(PIECES, max_size=25).map(" ".join))


@given(st.sampled_from(["", *OPENERS]), TEXTS, TEXTS)
def test_any_text_gives_well_formed_intents(opener, text, subject):
    for intent in read(f"{opener} {text}", subject):
        assert intent.title.strip()
        assert intent.matter.strip()
        assert "\n" not in intent.title
        assert 0.5 <= intent.confidence <= 1
