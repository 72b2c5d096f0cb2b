"""What went wrong for people in a browser."""

import pytest
from playwright.sync_api import expect

from tests.agenda.scenes import meeting
from tests.sources import dovecot_server
from tests.web.browsing import press, row, serving, told
from tests.world import ASK

dovecot, relay = dovecot_server.dovecot, dovecot_server.relay

BO = "Bo Lind <bo@other.example>"
TIME_ASKED = "Could we meet on Thursday afternoon?"


@pytest.fixture
def twos(world):
    for words in ("call the bank today", "call the vet today", "pay gas 40 EUR today", "pay rent 900 EUR today"):
        world.run("add", words)
    world.receive(TIME_ASKED, "Budget")
    world.receive(TIME_ASKED, "Lease", sender=BO)


def button(page, name):
    return page.get_by_role("button", name=name).first


@pytest.mark.parametrize(("path", "name"), [("day", "Done"), ("bills", "Paid:"), ("suggestions", "Approve draft")])
def test_a_double_click_acts_once(world, twos, page, address, path, name):
    before = len(world.rows("history"))
    page.goto(address + path)
    box = button(page, name).bounding_box()
    place = {"x": box["x"] + 12, "y": box["y"] + 12, "button": "left", "clickCount": 1}
    mouse, start = page.context.new_cdp_session(page), page.evaluate("Date.now() / 1000")
    # The clicks carry their own times, so a slow machine cannot part them.
    for at in (start, start + 0.25):
        for kind in ("mousePressed", "mouseReleased"):
            mouse.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": at, **place})
        expect(page.locator(".toast")).to_be_visible()
    page.evaluate("pending")
    assert len(world.rows("history")) == before + 1


def test_what_is_typed_outlives_other_rows_new_mail_and_leaving(world, twos, page, address):
    page.goto(address + "suggestions")
    page.get_by_label("Text").first.fill("My own words")
    page.get_by_role("button", name="Dismiss").last.click()
    told(page, "Dropped")
    expect(page.get_by_label("Text")).to_have_value("My own words")
    page.goto(address)
    page.get_by_label("Add in plain words").fill("book the van")
    button(page, "Done").click()
    told(page, "Finished")
    page.get_by_label("Add in plain words").focus()
    world.receive(ASK, sender="Cy Roth <cy@third.example>")
    expect(row(page, "report")).to_be_visible()
    page.keyboard.press("End")
    page.keyboard.type(" today")
    expect(page.get_by_label("Add in plain words")).to_have_value("book the van today")
    page.goto(address + "suggestions")
    expect(page.get_by_label("Text")).to_have_value("My own words")


@pytest.mark.parametrize(
    ("group", "label", "text", "name", "status"),
    [("bills", "Amount", "41.50", "Paid", "paid"), ("tasks", "Note", "ask for Jo", "Done", "done")],
)
def test_a_field_is_saved_with_the_tick(world, twos, page, address, group, label, text, name, status):
    id = world.listed(group)[0]["id"]
    page.goto(f"{address}why?id={id}")
    page.get_by_label(label).fill(text)
    button(page, name).click()
    told(page, "Finished")
    record = world.rows("why", id)[0]["record"]
    assert (record["status"], record[label.lower()]) == (status, text)


def test_undoing_an_approval_leaves_the_rewritten_draft(world, page, address):
    world.receive(TIME_ASKED)
    page.goto(address + "suggestions")
    page.get_by_label("Text").fill("Monday is better.")
    button(page, "Approve draft").click()
    told(page, "kept as a file")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert b"Monday is better." in download.value.path().read_bytes()
    press(button(page, "Undo"))
    expect(page.get_by_label("Text")).to_have_value("Monday is better.")
    assert [(one["status"], one["body"]) for one in world.listed("suggestions")] == [("waiting", "Monday is better.")]


def test_two_things_added_quickly_lose_no_letter(world, page, address):
    page.goto(address)
    page.keyboard.type("abuy milk today\ncall the plumber today\n", delay=20)
    told(page, "plumber")
    assert sorted(item["title"] for item in world.plan()) == ["Buy milk", "Call the plumber"]


def test_a_key_never_acts_on_a_row_that_was_not_chosen(world, twos, page, address):
    page.goto(address + "day")
    page.keyboard.type("jxjx")
    page.goto(address + "day")
    page.keyboard.press("j")
    chosen = page.locator("[data-row]:focus").get_attribute("data-row")
    world.run("done", chosen)
    expect(page.locator(f"[data-row={chosen}]")).to_have_count(0)
    page.keyboard.press("e")
    told(page, "Choose a row first")
    button(page, "Done").click()
    told(page, "Finished")
    before = world.rows("history")
    page.keyboard.type("se")
    told(page, "Choose a row first")
    assert world.rows("history") == before and len(before[0]["ids"]) == 1


def test_updates_go_on_after_the_add_box_was_emptied(world, twos, page, address):
    page.goto(address)
    page.get_by_label("Add in plain words").fill("x")
    page.get_by_label("Add in plain words").fill("")
    world.receive(ASK, sender="Cy Roth <cy@third.example>")
    expect(row(page, "report")).to_be_visible()


def test_the_week_says_days_as_of_today_and_shows_clashes(world, page, address):
    world.run("events", "add", "dentist thursday 9am")
    page.goto(address + "week")
    for words in ("call the bank friday 3pm", "haircut thursday 9:15am"):
        page.get_by_label("Add in plain words").fill(words)
        page.keyboard.press("Enter")
        told(page, words[1:7])
    expect(page.get_by_role("region", name="Friday 13 March")).to_contain_text("due Friday at 15:00")
    expect(page.get_by_role("region", name="Thursday 12 March").locator(".clash")).to_have_count(2)


@pytest.mark.parametrize(
    ("words", "path"),
    [("pay gas 40 EUR tomorrow", "bills"), ("waiting for the gas bill from Dana by tomorrow", "waiting")],
)
def test_what_is_snoozed_shows_on_its_new_day_with_a_warning(world, page, address, words, path):
    world.run("add", words)
    page.goto(address + path)
    row(page, "gas").locator("summary").click()
    page.get_by_label("Snooze until", exact=True).fill("13 March")
    page.keyboard.press("Enter")
    told(page, "is due before then")
    for text in ("Snoozed", "13 Mar", "after it is due"):
        expect(row(page, "gas")).to_contain_text(text)
    page.goto(address + "week")
    expect(page.get_by_role("region", name="Friday 13 March")).to_contain_text("comes back after it is due")
    expect(page.get_by_role("region", name="Wednesday 11 March")).not_to_contain_text("as")


def test_a_ticked_meeting_is_attended_and_keeps_its_hour(world, page, address):
    world.add(meeting("20260310T090000"))
    world.run("add", "call the bank today")
    (before,) = world.rows("focus")[0]["blocks"]
    page.goto(address)
    button(page, "Attended").click()
    told(page, "Attended")
    expect(page.locator(".block.attended")).to_be_visible()
    event = next(one for one in world.listed("events") if one["source"] != "task")
    assert (event["status"], event["attended"], world.outline()) == ("tentative", True, [("task", "2026-03-10")])
    assert world.rows("focus")[0]["blocks"] == [before]


def test_going_back_finds_the_row_and_the_answer(world, twos, page, address):
    page.goto(address)
    row(page, "vet").get_by_role("link").first.click()
    page.get_by_role("link", name="Back").click()
    expect(row(page, "vet")).to_be_focused()
    page.goto(address + "ask")
    page.get_by_label("Your question").fill("what do I owe this month?")
    page.keyboard.press("Enter")
    page.get_by_label("Answer").get_by_role("link").first.click()
    expect(page.get_by_label("Payee")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Answer")).to_contain_text("940")


def test_search_finds_sent_mail_pages_and_gives_the_year(world, page, address):
    world.add(*(world.message(f"Quota {n}", f"Note {n}", at="2025-03-01T09:00") for n in range(45)))
    asked = world.receive("Is the quota fixed?", "Limits")
    world.send("Yes, by the zeppelin clause.", answers=asked, at="2026-03-09T10:00")
    page.goto(address + "inbox?q=quota")
    expect(page.get_by_role("heading", name="46 matches")).to_be_visible()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".row .when")).to_have_text(["1 Mar 2025"] * 20)
    page.goto(address + "inbox?q=zeppelin")
    row(page, "Limits").get_by_role("link").click()
    expect(page.locator(".letter")).to_contain_text("zeppelin")
    expect(page.locator("details.fold")).to_contain_text("Is the quota fixed?")


def test_bad_input_is_told_beside_its_field(world, twos, page, address):
    before = world.rows("history")
    for path, label, text, words in [
        ("inbox", "Search mail", "after:blah", "blah"),
        ("today", "Add in plain words", "call Jo on 31 feb", "31 Feb"),
        ("rules", "A new rule", "Mail from `a.example` is purple", "Not understood"),
        ("settings", "Working hours", "early", "not a valid"),
    ]:
        page.goto(address + path)
        page.get_by_label(label).fill(text)
        page.keyboard.press("Enter")
        expect(page.locator("form", has=page.get_by_label(label)).get_by_role("alert")).to_contain_text(words)
        expect(page.get_by_label(label)).to_have_value(text)
    page.goto(address + "rules")
    page.get_by_text("Edit the whole file").click()
    page.get_by_label("The rules file").fill("- Mail from `a.example` is purple")
    button(page, "Save").click()
    expect(page.locator(".editor .error")).to_contain_text("Line 1")
    assert world.rows("history") == before
    press(button(page, "Save anyway"))
    told(page, "changes nothing")


def test_u_undoes_only_what_was_just_done_here(world, twos, page, address):
    page.goto(address)
    page.keyboard.press("u")
    told(page, "nothing here just now")
    page.keyboard.type("je")
    told(page, "Finished")
    page.clock.set_fixed_time(page.evaluate("Date.now() / 1000") + 3 * 86400)
    page.keyboard.press("u")
    told(page, "nothing here just now")
    assert not any(entry["undone"] for entry in world.rows("history"))


def test_an_approved_draft_says_where_it_is_or_that_it_waits(world, dovecot, relay, blank):
    dovecot.deliver(world.message(TIME_ASKED, "Budget"), world.message(TIME_ASKED, "Lease", sender=BO))
    world.run("accounts", "add", "work", *dovecot.options(relay.url))
    world.run("sync")
    with serving(world) as address:
        blank.goto(address + "suggestions")
        button(blank, "Approve draft").click()
        told(blank, "in the Drafts of work")
        relay.on_command = lambda _tag, _rest: relay.DROP
        press(button(blank, "Approve draft"))
        expect(blank.locator(".toast.fault")).to_contain_text("It waits")
        blank.reload()
        expect(blank.get_by_label("Approved", exact=True)).to_contain_text("It waits")
    assert len(dovecot.contents("Drafts")) == 1
