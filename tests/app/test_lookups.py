import pytest

from tests.world import ASK, ME


def why(world, message):
    return world.rows("why", message["Message-ID"])[0]


def test_why_gives_the_sentence_the_signals_and_each_later_mail(world):
    asked = world.receive(f"Hi Mia,\n\nThe board meets soon. {ASK}")
    reply = world.send("Sure, noted.", answers=asked, at="2026-03-09T11:00")
    (reasons,) = world.rows("why", world.listed("tasks")[0]["id"])
    assert reasons["quote"] == ASK
    assert f"<{reasons['changes'][-1]['email_id']}>" == reply["Message-ID"]
    assert sum(signal["points"] for signal in reasons["mail"]["signals"]) == reasons["mail"]["triage"]["priority"]
    text = world.text("why", reasons["record"]["id"])
    assert ASK in text and "you replied" in text and "expires after" in text


def test_why_quotes_the_rule(world):
    world.env["MAILDAY_RULES"] = str(world.write("- Mail from `client.example` is `urgent_customer`."))
    message = world.receive("Lovely weather.")
    assert [rule["line"] for rule in why(world, message)["rules"]] == [1]
    assert "Mail from `client.example`" in world.text("why", message["Message-ID"])


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("Lovely weather.", {}, "No ask"),
        (ASK, {"headers": {"X-Spam-Flag": "YES"}}, "It is spam"),
        (ASK, {"headers": {"X-Gmail-Labels": "Trash"}}, "deleted"),
        (ASK, {"headers": {"X-Gmail-Labels": "Drafts"}}, "draft"),
        (ASK, {"at": "2026-01-05T09:00"}, "archive"),
        (ASK, {"at": "2026-03-11T09:00"}, "after the clock"),
        (f"Bo, {ASK.lower()}", {"to": "Bo Lind <bo@acme.example>", "headers": {"Cc": ME}}, "someone else"),
        ("Thanks!", {"sender": ME, "to": "bo@acme.example"}, "You wrote it"),
    ],
)
def test_a_message_that_made_nothing_says_why_not(world, text, options, reason):
    reasons = why(world, world.receive(text, **options))
    assert reasons["records"] == [] and reason in reasons["why_not"]


def test_show_prints_the_mail_of_a_record_without_control_characters(world):
    world.receive(f"{ASK}\n\x1b]0;owned\x07 See you.")
    shown = world.run("show", "t").output
    assert ASK in shown and "dana@client.example" in shown and "\x1b" not in shown and "\x07" not in shown


@pytest.fixture
def archive(world):
    world.add(
        world.message("The purchase order for the café is late.", "Order", at="2026-02-02T09:00"),
        world.message("Order more paper; the purchase can wait.", "Paper", sender="Bo Lind <bo@acme.example>"),
        world.message("Budgets are out.", "Money", sender=ME, to="bo@acme.example", at="2026-03-05T09:00"),
    )


@pytest.mark.parametrize(
    ("query", "subjects"),
    [
        (["purchase", "order"], ["Paper", "Order"]),
        (['"purchase order"'], ["Order"]),
        (["cafe"], ["Order"]),
        (["budg*"], ["Money"]),
        (["purchase", "from:bo"], ["Paper"]),
        (["from:Dana Ruiz"], ["Order"]),
        (["to:bo@acme.example"], ["Money"]),
        (["subject:order"], ["Order"]),
        (["after:2026-03-05"], ["Paper", "Money"]),
        (["before:2026-03-05"], ["Order"]),
        (["on:thursday"], ["Money"]),
        (["on:yesterday"], ["Paper"]),
        (['paper OR NEAR( "x', "body:^"], []),
    ],
)
def test_search(world, archive, query, subjects):
    assert [hit["subject"] for hit in world.rows("search", *query)] == subjects


def test_a_short_id_or_its_start_finds_the_message(world, archive):
    for hit in world.rows("search", "after:2026-01-01"):
        assert {world.rows("show", hit["short_id"][:size])[0]["id"] for size in (3, 7)} == {hit["id"]}
    assert "could be the message" in world.text("show", "m", status=1)
    assert "No message has" in world.text("show", "nobody@nowhere", status=1)


@pytest.mark.parametrize("words", ["invoices", "invoic", "deliveries", "soren", "SØREN", "walesa", "strasse", "joerg"])
def test_search_matches_inflections_starts_and_any_accents(world, words):
    world.receive("Søren and Jörg invoiced the delivery to Wałęsa Straße.")
    world.receive("Nothing of the kind.", "Other")
    assert [hit["subject"] for hit in world.rows("search", words)] == ["Report"]


def test_search_says_when_there_is_more_and_only_then(world):
    for number in range(3):
        world.receive(f"Budget {number}", f"Budget {number}")
    assert "There are more" in world.text("search", "budget", "--limit", 2)
    assert "There are more" not in world.text("search", "budget", "--limit", 3)


def test_show_prints_a_whole_thread_with_sent_mail(world):
    first = world.receive("Which font?", "Fonts")
    mine = world.send("The serif.", answers=first, at="2026-03-09T10:00")
    world.receive("Good choice.", answers=mine, at="2026-03-09T11:00")
    world.receive("Unrelated.", "Other")
    letters = world.rows("show", first["Message-ID"], "--thread")
    assert [letter["text"] for letter in letters] == ["Which font?", "The serif.", "Good choice."]
