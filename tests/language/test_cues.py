from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.language.cues import cue_names
from mailday.language.phrase_automaton import compile_phrases


@given(st.lists(st.sampled_from(["a", "b", "c", "x"]), max_size=7))
def test_a_phrase_matches_exactly_its_spellings(words):
    state = compile_phrases([("(a {pair} a|b|) * c", "hit")], {"pair": "b|c c"})
    for word in words:
        state = state and state.after(word)
    openings = [["a", "b", "a"], ["a", "c", "c", "a"], ["b"], []]
    spelt = any(
        words[: len(opening)] == opening and words[len(opening) + gap :] == ["c"]
        for opening, gap in product(openings, range(4))
    )
    assert bool(state and state.labels) == spelt


@pytest.mark.parametrize(
    ("sentence", "name", "found"),
    [
        ("There is no outage.", "outage", False),
        ("No, the site is down.", "outage", True),
        ("Sorry for the wait, done.", "deliver", True),
        ("Is it attached?", "deliver", False),
        ("The download is slow.", "outage", False),
    ],
)
def test_negations_clauses_questions_and_whole_words(sentence, name, found):
    assert (name in cue_names(sentence)) == found
