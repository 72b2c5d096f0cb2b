import pytest

from mailday.assistant.recall import ranking
from tests.agenda.scenes import NOON, OMAR

TICKET = """Your booking is confirmed.

Booking reference: KX4T9P

Outbound: Thursday 12 March 2026, Berlin 08:12 to Vienna 09:35
Total paid: EUR 189.40
"""


@pytest.fixture(params=["built-in", pytest.param("encoder", marks=pytest.mark.encoder)])
def mailbox(request, world):
    asked = world.message(
        "Could you tell me which paint to order for the hall?", "Paint", sender="me@acme.example", to=OMAR
    )
    world.add(
        world.message(TICKET, "Your flight to Vienna", sender="Alpair <noreply@alpair.example>"),
        asked,
        world.message("Go with RAL 7016, matt.", answers=asked, sender=OMAR, at=NOON),
        world.message("The workshop is at 14 Mill Street, second floor. Lunch is on us.", "Workshop"),
        world.message(
            "Could you send me the floor plan?",
            "Floor plan",
            sender="me@acme.example",
            to="Liv Berg <liv@acme.example>",
        ),
    )
    return world


def answer(world, question):
    return world.rows("ask", question)[0]


@pytest.mark.parametrize(
    ("question", "opening", "quote"),
    [
        ("booking ref for my Vienna flight?", "KX4T9P.", "Booking reference: KX4T9P"),
        ("how much was the flight to Vienna", "EUR 189.40.", "Total paid: EUR 189.40"),
        ("what did Omar say about the paint", "", "Go with RAL 7016, matt."),
        ("where is the workshop", "Dana, 9 March:", "14 Mill Street"),
        ("has Liv answered about the floor plan?", "Not yet.", "Waiting for Liv"),
    ],
)
def test_it_leads_with_the_fact_quotes_its_sentence_and_cites_the_message(mailbox, question, opening, quote):
    found = answer(mailbox, question)
    assert found["answer"].startswith(opening) and quote in found["answer"][:400]
    assert any(name.startswith("m") and mailbox.rows("show", name) for name in found["ids"])


@pytest.mark.parametrize("question", ["when does my passport expire", "how much is the vet's bill"])
def test_it_says_when_it_finds_nothing(mailbox, question):
    assert answer(mailbox, question)["answer"].startswith("I found no")


def test_mail_after_the_clock_answers_nothing(mailbox):
    mailbox.now = "2026-03-09T10:00"
    assert "7016" not in answer(mailbox, "what did Omar say about the paint")["answer"]


def test_old_mail_is_found_by_its_words(world):
    world.receive("The gate code for the depot is 48213.", "Depot", at="2021-05-04T09:00")
    assert "48213" in answer(world, "what is the gate code for the depot")["answer"][:100]


def test_what_was_finished(world):
    world.run("done", world.rows("add", "call Bo today")[0]["id"])
    assert "1 thing was finished in the last 7 days" in answer(world, "what have I finished")["answer"]


def test_the_shipped_ranker_knows_exactly_the_signals_of_the_code(mailbox, monkeypatch):
    seen, chances = [], ranking.chances
    monkeypatch.setattr(ranking, "chances", lambda rows: seen.extend(rows) or chances(rows))
    answer(mailbox, "where is the workshop")
    assert list(seen[0]) == list(ranking._weights(ranking.SHIPPED)["names"])


def test_a_verb_of_the_question_does_not_find_another_matter(mailbox):
    mailbox.receive("Yasmin has annual leave from 19 to 21 October.", "Annual leave", sender=OMAR)
    assert "October" not in mailbox.text("ask", "when does my flight leave")
