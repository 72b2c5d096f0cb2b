"""Applying rules to a message whose facts and first verdict are given."""

import pytest

from mailday.triage.rules import parse_rules
from mailday.triage.verdict import MailFacts, Verdict

FROM = "- Mail from `a.example`"
OWN = Verdict("other", False, 30, "Plain mail.")


def ruling(*lines, sender="jo@a.example", subject="Hello", text="", **facts):
    rules = parse_rules("\n".join(lines))
    assert {bullet.status for bullet in rules.bullets} == {"enforced"}
    return rules.apply(MailFacts(sender, subject, text, **facts), OWN)


def verdict(*lines, **facts):
    return ruling(*lines, **facts).verdict


def test_mail_that_no_bullet_matches_keeps_its_verdict():
    found = ruling(f"{FROM} is `spam`.", sender="jo@b.example")
    assert (found.verdict, found.matched) == (OWN, ())


def test_advice_has_no_effect_at_all():
    rules = parse_rules(f"{FROM} is `spam`, priority 0, when it sounds pushy.")
    assert rules.apply(MailFacts("jo@a.example", "Buy", "Buy now"), OWN).verdict == OWN


@pytest.mark.parametrize(
    ("lines", "category"),
    [
        ([f"{FROM} is usually `billing`."], "billing"),
        ([f"{FROM} is `billing`.", f"{FROM} is `spam`."], "billing"),
        ([f"{FROM} is usually `billing`.", f"{FROM} is typically `spam`."], "billing"),
        ([f"{FROM} is almost always `billing`.", f"{FROM} defaults to `meeting`."], "meeting"),
        ([f"{FROM} is `billing`.", "## Edge cases", f"{FROM} is usually `meeting`."], "meeting"),
        (["## Edge cases", "## Senders", f"{FROM} is usually `spam`.", f"{FROM} is `billing`."], "billing"),
        ([f"{FROM} is usually `spam`.", f"{FROM} is never `spam`."], "other"),
        ([f"{FROM} is `spam`.", f"{FROM} is never `spam`."], "spam"),
    ],
)
def test_edge_cases_beat_firm_bullets_which_beat_hedged_ones_and_then_the_earlier_wins(lines, category):
    assert verdict(*lines).category == category


def test_a_bullet_whose_category_lost_has_no_other_effect():
    found = ruling(f"{FROM} is `internal`.", f"{FROM} is `meeting`, priority 95, and needs a reply.")
    assert (found.verdict.category, found.verdict.priority, found.verdict.needs_reply) == ("internal", 30, False)
    assert (found.matched, found.applied) == ((1, 2), (1,))


@pytest.mark.parametrize(
    ("sayings", "priority"),
    [
        (["gets at least 20"], 30),
        (["gets at least 70"], 70),
        (["gets at most 50"], 30),
        (["gets at most 5"], 5),
        (["is P1"], 80),
        (["gets +50", "is low priority"], 39),
        (["gets +15", "gets +10"], 55),
        (["gets +90"], 100),
        (["loses 90 points"], 0),
        (["gets at least 70", "gets at most 10"], 70),
        (["usually gets at least 70", "gets at most 10"], 10),
        (["is `meeting`"], 60),
        (["is `meeting`", "usually gets at most 45"], 45),
    ],
)
def test_bounds_and_boosts_combine(sayings, priority):
    assert verdict(*(f"{FROM} {saying}." for saying in sayings)).priority == priority


def test_the_verdict_names_the_line_and_accounts_for_every_point():
    found = verdict('- Subjects containing "hello" get +5.', f"{FROM} is `meeting`.")
    assert found.reason == "Your rule on line 2 applies: the sender is at a.example."
    assert [(signal.points, signal.quote) for signal in found.signals] == [(5, "hello"), (30, "jo@a.example")]
    assert found.priority == 65


@pytest.mark.parametrize(
    ("sender", "matches"),
    [
        ("jo@a.example", True),
        ("jo@mail.eu.a.example", True),
        ("jo@nota.example", False),
        ("jo@not-a.example", False),
        ("jo@a.example.evil.example", False),
        ("jo@a-example", False),
        ("a.example@evil.example", False),
        ("jo@\N{CYRILLIC SMALL LETTER A}.example", False),
    ],
)
def test_a_domain_matches_itself_and_its_subdomains_only(sender, matches):
    assert bool(ruling(f"{FROM} is VIP.", sender=sender, sender_name="jo@a.example").matched) == matches


@pytest.mark.parametrize("saying", ["is `urgent_customer`", "gets at least 90", "gets +20", "is never `spam`"])
def test_a_sender_that_fails_dmarc_is_not_promoted(saying):
    assert ruling(f"{FROM} {saying}.").matched
    assert verdict(f"{FROM} {saying}.", failed_dmarc=True) == OWN


def test_a_sender_that_fails_dmarc_is_no_vip_but_other_bullets_hold():
    assert verdict(f"{FROM} is VIP.", "- Invitations from a VIP get 99.", invitation=True, failed_dmarc=True) == OWN
    assert verdict(f"{FROM} is `marketing`.", failed_dmarc=True).category == "marketing"
    assert verdict('- Subjects with "hello" are P1.', failed_dmarc=True).priority == 80


@pytest.mark.parametrize(
    ("condition", "text", "matches"),
    [
        ('"down"', "It is DOWN!", True),
        ('"down"', "Download the markdown.", False),
        ('"deploy*"', "The deployment", True),
        ('"500 errors"', "We see 500\n errors.", True),
        ('"500 errors"', "We see 1500 errors.", False),
        ('"can\'t pay"', "We can’t pay.", True),
        ('"cafe\N{COMBINING ACUTE ACCENT}"', "At the café.", True),
        ('"請求"', "ご請求書です", True),
        ('"a" + "b" / "c"', "b, then a", True),
        ('"a" + "b" / "c"', "c", True),
        ('"a" + "b" / "c"', "a alone", False),
        ('"sale" near the top', "x" * 498 + " sale", True),
        ('"sale" near the top', "x" * 499 + " sale", False),
        ('"sale" near the top', "x" * 497 + " salesman", False),
    ],
)
def test_words_match_whole_and_in_any_case(condition, text, matches):
    assert bool(ruling(f"- Body containing {condition} is `spam`.", text=text).matched) == matches


@pytest.mark.parametrize(("heading", "matches"), [("Subjects", True), ("Body", False), ("Misc", True)])
def test_a_heading_names_the_field_of_a_bullet_that_does_not(heading, matches):
    assert bool(ruling(f"## {heading}", '- "hello" → `spam`').matched) == matches


@pytest.mark.parametrize(
    ("listed", "facts"),
    [
        ("from `x.example`, `*@a.example` or `bo@y.example`", {}),
        ("from `x.example` or `j*@a.example`", {}),
        ("from `x.example` or `a.example`", {"sender": "jo@mail.a.example"}),
        ("whose subject contains `C++ (beta)` or `last call`", {"subject": "LAST   Call"}),
        ("whose subject contains `C++ (beta)` or `don't miss`", {"subject": "Don’t miss it"}),
        ("whose subject contains `last call` or `fwd`", {"outer_subject": "Fwd: Hello"}),
    ],
)
def test_any_member_of_a_list_matches_as_it_would_alone(listed, facts):
    assert verdict(f"- Mail {listed} is `spam`.", **facts).category == "spam"
