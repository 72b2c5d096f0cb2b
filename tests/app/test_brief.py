from html.parser import HTMLParser

import pytest

from tests.world import ASK

MARKUP = "<script>x</script> [a](http://evil.example) *b* ![c](http://evil.example/p.png)"


@pytest.fixture
def busy(world):
    asked = world.message(
        "Could you confirm the venue?", "Venue", sender="me@acme.example", to="bo@other.example", at="2026-03-05T09:00"
    )
    world.add(
        asked,
        world.message("It is the town hall.", answers=asked, sender="Bo <bo@other.example>"),
        world.message(ASK),
        world.message("Which font do you prefer?", "Fonts", sender="Al <al@acme.example>", at="2026-03-10T07:00"),
        world.message(
            "Invoice 7 for EUR 40.00 is due on 6 March 2026.", "Invoice 7", sender="Gasworks <billing@gas.example>"
        ),
        world.message(
            "Invoice 8 for EUR 2.50 is due on 12 March 2026.", "Invoice 8", sender="Inkco <billing@ink.example>"
        ),
        world.message(
            "Your card will be charged EUR 9.00 automatically on 14 March.",
            "Upcoming payment",
            sender="Tunes <billing@tunes.example>",
        ),
        world.message("A new device signed in.", "Security alert", sender="Vault <noreply@vault.example>"),
        world.message(
            "Shop now, 20% off.",
            "Sale",
            sender="news@shop.example",
            headers={"List-Unsubscribe": "<mailto:u@shop.example>"},
        ),
    )
    world.receive(
        "We received your payment of EUR 38.00.", "Receipt", sender="billing@gas.example", at="2026-02-09T09:00"
    )
    for group, words in [
        ("events", "review today 10-11am"),
        ("events", "interview today 10:30am to noon"),
        ("tasks", "sort the photos"),
        ("tasks", "file taxes by 1 May"),
    ]:
        world.run(group, "add", words)
    return world.rows("brief")[0]


def test_the_headline_is_computed_from_the_plan(busy):
    assert busy["headline"] == (
        "First: Pay Gasworks 40.00 EUR (was due Friday). Your first meeting is “Review” at 10:00."
        " “Review” clashes with “Interview” at 10:30. To pay by Thursday: 42.50 EUR. Longest free stretch: 12:00-17:00."
    )


def test_each_thing_is_in_one_section(world, busy):
    assert busy["plan"] == world.rows("plan")[0]
    assert [mail["subject"] for mail in busy["worth_reading"]] == ["Security alert"]
    assert [mail["subject"] for mail in busy["replies_arrived"]] == ["Re: Venue"]
    assert [task["reply_by"] for task in busy["replies_owed"]] == ["2026-03-11"]
    assert [task["title"] for task in busy["undated_tasks"]] == ["Sort the photos"]
    assert [bill["payee"] for bill in busy["autopay"]] == ["Tunes"]
    assert [(entry["title"], entry["why"]) for entry in busy["left_out"]] == [("File taxes", "not due until 1 May")]
    assert busy["needs_nothing"] == 1
    sections = [busy["plan"]["items"], *(value for value in busy.values() if isinstance(value, list))]
    ids = [entry.get("id") or entry["email_id"] for section in sections for entry in section]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_every_form_shows_every_section(world, busy, form):
    text = world.text("brief", "--format", form)
    for words in ("Pay Gasworks", "Security alert", "Re: Venue", "Fonts", "Sort the photos", "Tunes", "File taxes"):
        assert words in text


def test_expired_and_snoozed_tasks_are_named_as_left_out(world):
    world.receive(ASK)
    (own,) = world.rows("tasks", "add", "call Bo today")
    world.run("snooze", own["id"], "1 May")
    world.now = "2026-03-30T08:00"
    assert sorted(entry["cause"] for entry in world.rows("brief")[0]["left_out"]) == ["expired", "snoozed"]


def test_urgent_mail_that_made_no_record_leads_the_headline(world):
    world.env["MAILDAY_RULES"] = str(world.write("- Mail from `client.example` is `urgent_customer`."))
    world.receive("Our board has changed its mind.", "News")
    assert world.rows("brief")[0]["headline"] == "Read first: “News” from Dana Ruiz."


@pytest.mark.encoder
def test_markup_in_mail_stays_text(world):
    world.receive("Which font do you prefer?", MARKUP, sender='"<b>Eve</b>" <eve@client.example>')
    tags = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _attributes: tags.add(tag)
    parser.feed(world.run("brief", "--format", "html").output)
    assert "td" in tags and tags.isdisjoint({"script", "b", "a", "img"})
    markdown = world.run("brief", "--format", "markdown").output
    assert r"\<script\>" in markdown and r"\[a\](http\://" in markdown and "<b>" not in markdown


def test_the_week_puts_each_thing_on_its_day(world, busy):
    (week,) = world.rows("plan", "week")
    days = {day["date"][-2:]: [item["title"][:10] for item in day["items"]] for day in week["days"]}
    assert len(days) == 7
    assert days["10"][0] == "Pay Gaswor" and days["12"] == ["Pay Inkco "]
    assert days["13"] == [days["10"][1]]  # the reply is owed today, and the work on Friday
