import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.triage.rules import parse_rules
from mailday.triage.verdict import MailFacts, Verdict


def wordings():
    reading = heading = ""
    for line in Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("= "):
            reading, heading = line[2:], ""
        elif line.startswith("## "):
            heading = line
        elif line:
            yield heading, line, reading


WORDINGS = list(wordings())


def read(text, heading=""):
    [bullet] = parse_rules(f"{heading}\n- {text}").bullets
    return bullet


@pytest.mark.parametrize(("heading", "text", "reading"), [row for row in WORDINGS if row[2] != "advice"])
def test_a_wording_is_read_as_meant(heading, text, reading):
    assert read(text, heading).reading == reading


@pytest.mark.parametrize("text", [text for _, text, reading in WORDINGS if reading == "advice"])
def test_what_is_not_understood_whole_is_advice_and_says_so(text):
    bullet = read(text)
    assert bullet.status == "advice" and "It changes nothing" in bullet.reading, bullet.reading


@pytest.mark.parametrize(
    "piece", ["(", '"a" ', "`", "if ", "not ", "from ", "a.", "and ", "'", "[", "<!--", "- ", "`a.io` "]
)
def test_long_runs_are_advice(piece):
    for size in (2_000, 100_000):
        assert {bullet.status for bullet in parse_rules("- x " + piece * (size // len(piece))).bullets} == {"advice"}


PIECES = sorted({piece for _, text, _ in WORDINGS for piece in re.findall(r'`[^`]*`|"[^"]*"|[\w@.]+|\S', text)})


@given(
    st.sampled_from(WORDINGS), st.integers(0, 20), st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=4)
)
def test_any_edit_of_a_bullet_can_be_read_and_applied(wording, at, pieces):
    words = wording[1].split()
    words[at : at + 1] = pieces
    rules = parse_rules("- " + " ".join(words))
    ruling = rules.apply(
        MailFacts("jo@a.example", "[Wiki] digest", "refund"), Verdict("other", False, 30, "Plain mail.")
    )
    assert 0 <= ruling.floor <= ruling.verdict.priority <= ruling.ceiling <= 100
