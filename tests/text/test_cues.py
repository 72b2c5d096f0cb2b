from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.text.cues import cue_names
from mailday.text.phrase_automaton import Automaton


@given(st.lists(st.sampled_from(["a", "b", "c", "x"]), max_size=7))
def test_a_phrase_matches_exactly_its_spellings(words):
    found = Automaton([("x (a {pair} a|b|) * c", "hit")], {"pair": "b|c c"}).find(["x", *words], set())
    openings = [["a", "b", "a"], ["a", "c", "c", "a"], ["b"], []]
    spelt = any(
        words[: len(opening)] == opening and words[len(opening) + gap :] == ["c"]
        for opening, gap in product(openings, range(4))
    )
    assert ((0, len(words) + 1, {"hit"}) in found) == spelt


@pytest.mark.parametrize(
    ("sentence", "name", "found"),
    [
        ("Tell me if the site is down.", "outage", False),
        ("No, the site is down.", "outage", True),
        ("Sorry for the wait, done.", "deliver", True),
        ("Is it attached?", "deliver", False),
        ("The download is slow.", "outage", False),
    ],
)
def test_negations_clauses_questions_and_whole_words(sentence, name, found):
    assert (name in cue_names(sentence)) == found
