import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.core.records import Contact
from mailday.text.names import first_name, full_name
from mailday.text.sentences import split_paragraphs, split_sentences, strip_bullet


@pytest.mark.parametrize(
    "sentences",
    [
        ["It shipped.", "Did it arrive?", "Good!"],
        ["Ask Dr. Lund, e.g. by phone.", "She knows."],
        ["It is due Jan. 5 at 3 p.m. ET.", "Pay inv. 2041 first."],
        ["Version 3.4.1 costs $4.50.", "J. Smith agreed."],
        ["Wir treffen uns am 12. März.", "Danke."],
        ['He said "stop."', "We did."],
    ],
)
def test_a_line_is_cut_only_where_a_sentence_ends(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Please send the\nreport today.", ["Please send the report today."]),
        ("Hi Sam,\nplease call.", ["Hi Sam,", "please call."]),
        ("Bring:\n- a coat\n- boots", ["Bring:", "- a coat", "- boots"]),
        ("When: Friday\nWhere: Room 4", ["When: Friday", "Where: Room 4"]),
    ],
)
def test_wrapped_lines_join_and_others_stay_apart(text, sentences):
    assert split_sentences(text) == sentences


def test_blank_lines_set_paragraphs_apart():
    assert split_paragraphs("One. Two.\n \nThree.") == [["One.", "Two."], ["Three."]]


@pytest.mark.parametrize("item", ["- milk", "2) milk", "•milk", "[x] milk", "milk"])
def test_list_marks_are_stripped(item):
    assert strip_bullet(item) == "milk"


@given(st.one_of(st.text(), st.text(" \n.?!:-aB1")))
def test_cutting_loses_no_word(text):
    assert " ".join(split_sentences(text)).split() == text.split()


@pytest.mark.parametrize(
    ("name", "email", "full", "first"),
    [
        ("Whitfield, Dana (Sales)", "d@acme.example", "Dana Whitfield", "Dana"),
        ("Dr. Omar Haddad", "o@acme.example", "Dr. Omar Haddad", "Omar"),
        ("Omar Haddad, CFP", "o@acme.example", "Omar Haddad", "Omar"),
        ("Acme Billing", "b@acme.example", "Acme Billing", "Acme Billing"),
        ("", "priya.nair@acme.example", "Priya Nair", "Priya"),
        ("No Reply", "noreply@acme.example", "Acme", "Acme"),
        ("", "", "", ""),
    ],
)
def test_names(name, email, full, first):
    assert (full_name(Contact(name, email)), first_name(Contact(name, email))) == (full, first)
