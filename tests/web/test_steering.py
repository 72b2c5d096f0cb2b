"""Blocks, selections, history, and acting on a message."""

import pytest
from playwright.sync_api import expect

from mailday.agenda.kinds.tasks.bearing import verdicts
from tests.web.browsing import press, row, titles, told
from tests.world import ASK


@pytest.fixture
def chores(world):
    for words in ("call the bank today", "call the vet today", "pay gas 40 EUR today"):
        world.run("add", words)


def pin_of(world, word):
    return next(task["pinned_to"] for task in world.listed("tasks") if word in task["title"])


def test_a_block_is_moved_pinned_and_freed_by_pointer_and_by_keyboard(world, page, address):
    world.run("add", "write the report today for 1h")
    page.goto(address)
    block, hour = page.locator("[data-block]"), page.locator(".hours div").first.bounding_box()["height"]
    box = block.bounding_box()
    page.mouse.move(box["x"] + 30, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 30, box["y"] + 10 + 2 * hour, steps=4)
    page.mouse.up()
    told(page, "11:00")
    assert pin_of(world, "report") == "2026-03-10T11:00:00+01:00" and len(world.rows("history")) == 2
    for key in ("j", "b", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    told(page, "11:30")
    expect(block).to_be_focused()
    press(block)
    told(page, "Unpinned")
    assert pin_of(world, "report") is None


def test_several_rows_are_one_decision_and_come_back_from_history(world, chores, page, address):
    page.goto(address)
    page.get_by_label("Select", exact=True).check()
    for words in ("bank", "gas"):
        row(page, words).get_by_role("checkbox").check()
    page.get_by_label("What is selected").get_by_role("button", name="Done").click()
    told(page, "Finished")
    assert titles(world) == "Call the vet" and len(world.rows("history")) == 4
    page.get_by_role("link", name="History").click()
    for verb, left in (("Undo: finished", 3), ("Redo: finished", 1)):
        press(page.get_by_role("button", name=verb))
        expect(page.get_by_role("button", name=verb)).to_have_count(0)
        assert len(world.plan()) == left
    for shelf, words in (("Paid", "gas"), ("Finished", "bank")):
        page.get_by_role("link", name=shelf, exact=True).click()
        row(page, words).get_by_role("button", name="Bring back").click()
        told(page, "Reopened")
    page.goto(address)
    page.keyboard.type("jxjxs")
    told(page, "Snoozed")
    page.goto(address + "history?show=snoozed")
    expect(page.locator("[data-row]")).to_have_count(2)


def test_what_may_be_settled_stays_in_view_today(world, page, address, monkeypatch):
    monkeypatch.setattr(verdicts, "chance", lambda *_: 0.9)
    world.receive("Could you send me the floor plan?", "Lease")
    world.receive("All sorted, thanks.", "News", at="2026-03-09T15:00")
    page.goto(address)
    page.get_by_label("May be settled").get_by_role("button", name="Bring back").click()
    told(page, "Reopened")
    assert [one["status"] for one in world.listed("tasks")] == ["open"]


def test_what_expired_or_was_dropped_can_be_brought_back(world, page, address):
    world.now = "2026-01-06T08:00"
    world.receive("Please send the report by tomorrow.", at="2026-01-05T09:00")
    world.now = "2026-03-10T08:00"
    world.run("add", "dentist today 3pm")
    world.run("drop", world.plan()[0]["id"])
    for shelf in ("expired", "dropped"):
        page.goto(f"{address}history?show={shelf}")
        page.get_by_role("button", name="Bring back").click()
        told(page, "Reopened")
    assert sorted(item["kind"] for item in world.plan()) == ["event", "task"]


def test_a_message_becomes_a_task_or_an_event_and_its_sender_a_rule(world, page, address):
    message = world.receive("The fair was good. Pictures: https://photos.example/a?b=1", "Fair")
    page.goto(f"{address}why?id={message['Message-ID'][1:-1]}")
    expect(page.get_by_role("link", name="Open its link at photos.example")).to_be_visible()
    page.get_by_role("button", name="Make an event").click()
    expect(page.locator(".error")).to_contain_text("names no day")
    page.get_by_label("A title or a day").fill("today 3pm")
    press(page.get_by_role("button", name="Make an event"))
    told(page, "15:00")
    press(page.get_by_role("button", name="Make a task"))
    told(page, "It is due")
    assert sorted(item["kind"] for item in world.plan()) == ["event", "task"]
    for name, priority in (("Always important", 70), ("Mute", 10)):
        press(page.get_by_role("button", name=name))
        expect(page.get_by_role("heading", name=f"Priority {priority}")).to_be_visible()
    page.goto(address + "history")
    for verb in ("Undo", "Redo"):
        press(page.get_by_role("button", name=f"{verb}: added the rule “Mute"))
        told(page, "Undone" if verb == "Undo" else "Added")
    assert world.rows("triage")[0]["priority"] == 10


def test_a_rule_is_tried_then_saved_and_a_shared_name_is_asked_about(world, page, address):
    world.receive(ASK, sender="Greg Olsen <greg@acme.example>")
    world.receive("Please sign the lease today.", "Lease", sender="Greg Sy <sy@depot.example>")
    page.goto(address + "rules")
    page.get_by_label("A new rule").fill("Mute Greg")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Only Greg Sy").click()
    expect(page.get_by_role("heading", name="1 stored message would change")).to_be_visible()
    press(page.get_by_role("button", name="Save this rule"))
    told(page, "Added the rule")
    assert "report" in titles(world) and "lease" not in titles(world)


def test_mail_on_the_briefs_lists_is_cleared_with_one_key_each(world, page, address):
    world.run("rules", "add", "Mail from `client.example` is important.", "--yes")
    for subject in ("Fair", "Move"):
        world.receive("It went well.", subject)
    assert len(world.rows("brief")[0]["worth_reading"]) == 2
    page.goto(address)
    page.keyboard.type("je")
    told(page, "Cleared")
    page.keyboard.press("t")
    told(page, "Added")
    assert world.rows("brief")[0]["worth_reading"] == [] and len(world.plan()) == 1


def test_a_bill_is_put_on_autopay(world, chores, page, address):
    page.goto(address + "bills")
    row(page, "gas").locator("summary").click()
    page.get_by_role("button", name="Paid automatically").click()
    told(page, "paid automatically")
    assert [bill["status"] for bill in world.listed("bills")] == ["autopay"]
