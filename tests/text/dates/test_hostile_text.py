import sys
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailday.text.date_words import languages
from mailday.text.dates import LONGEST_TEXT, find_mentions
from mailday.text.dates.lexicon import lexicon_for
from mailday.text.facts import Context

NOW = datetime(2026, 3, 9, 9, tzinfo=UTC)
NUMERALS = "0 1 2 5 12 24 29 31 99 0730 1999 2026 9999 3:30 24:00 1.5 2/29 31.12. 2026-02-30 2025.03 20260311 5th 2h ²"


def pieces(language):
    """One spelling for each set of meanings, so that the few grammar words are not drowned by names."""
    lexicon = lexicon_for(language)
    words = {entry.tags: word for word, entry in lexicon.words.items()}
    phrases = {item[0]: " ".join(parts) for group in lexicon.phrases.values() for parts, item in group}
    return [*words.values(), *phrases.values(), *NUMERALS.split() * 2]


def check(text, context):
    for mention in find_mentions(text, context):
        assert mention.text
        assert text[mention.at :].startswith(mention.text)
        assert mention.end is None or mention.end >= mention.start
        assert not mention.exact or isinstance(mention.start, datetime)


@given(st.text())
def test_any_text_is_read(text):
    check(text, Context(NOW, UTC))


@pytest.mark.parametrize("language", languages())
@settings(max_examples=150)
@given(data=st.data(), days=st.integers(0, 1500), day_first=st.booleans())
def test_any_run_of_date_words_is_read(language, data, days, day_first):
    parts = data.draw(st.lists(st.tuples(st.sampled_from(pieces(language)), st.sampled_from([" ", " ", " ", "", "-"]))))
    check("".join(word + gap for word, gap in parts), Context(NOW + timedelta(days), UTC, day_first, language))


def calls_to_read(text):
    count = 0

    def counter(*_):
        nonlocal count
        count += 1

    before = sys.getprofile()
    sys.setprofile(counter)
    try:
        find_mentions(text, Context(NOW, UTC))
    finally:
        sys.setprofile(before)
    return count


@pytest.mark.parametrize(
    "piece",
    ["1 ", "1-", "1/", "1:", "May ", "Monday or ", "Monday to ", "1 or ", "3pm, ", "the day after ", "end of ", "1, "],
)
def test_work_grows_linearly(piece):
    calls_to_read(piece * 2 + "Friday")  # loads the lexicon and the grammar
    assert calls_to_read(piece * 400 + "Friday") < 2.5 * calls_to_read(piece * 200 + "Friday")


def test_the_end_of_a_huge_text_is_not_read():
    found = find_mentions("Friday" + " " * LONGEST_TEXT + "Monday", Context(NOW, UTC))
    assert [mention.text for mention in found] == ["Friday"]
