from pathlib import Path

import pytest

from mailday.assistant.agents.router import route
from mailday.text.stems import stem


def requests(week, question):
    return route(question, week.agenda(), week.settings).requests


@pytest.mark.parametrize(("name", "misses_allowed"), [("first", 0), ("second", 0), ("third", 2)])
def test_the_labelled_questions(week, name, misses_allowed):
    text = (Path(__file__).parent / "questions" / f"{name}.tsv").read_text(encoding="utf-8")
    cases, agenda, misses = [line.split("\t") for line in text.splitlines()[1:]], week.agenda(), []
    for expected, question in cases:
        found = ",".join(dict.fromkeys(one.intent for one in route(question, agenda, week.settings).requests)) or "-"
        misses += [(question, found)] * (found != expected)
    assert len(cases) >= 50 and len(misses) <= misses_allowed, misses


def test_a_date_that_is_said_once_holds_for_both_nouns_but_not_for_another_question(week):
    assert [one.period.words for one in requests(week, "meetings and bills tomorrow")] == ["tomorrow"] * 2
    assert requests(week, "what do I owe, and am I free tomorrow")[0].period is None


def test_each_day_that_is_named_is_a_request(week):
    assert [one.period.start.day for one in requests(week, "am I free Thursday or Monday")] == [12, 16]


def test_a_length_is_no_date(week):
    (request,) = requests(week, "find me an hour and a half")
    assert (request.minutes, request.period) == (90, None)


def test_a_name_after_about_is_looked_for_and_is_not_the_sender(week):
    (request,) = requests(week, "mail from keith about Ingrid")
    assert (request.person, request.about) == ("Keith", "Ingrid")


def test_forms_of_a_word_meet_and_other_words_do_not():
    for forms in (
        "owe owes owed owing",
        "need needs needed",
        "reply replies replied",
        "plan planning",
        "meet meetings",
    ):
        assert len(set(map(stem, forms.split()))) == 1
    assert all(stem(one) != stem(other) for one, other in [("time", "tim"), ("note", "not"), ("done", "don")])
