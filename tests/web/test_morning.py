import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mailday.web.pages import PAGES
from tests.sources import dovecot_server, fake_keyring
from tests.web.browsing import press, row, titles, told
from tests.world import ASK

dovecot, keyring_in_memory = dovecot_server.dovecot, fake_keyring.keyring_in_memory

# A title is stretched over its row's text, and a link inside a sentence is no target of its own.
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, summary, select, input")]
  .filter(one => one.checkVisibility() && !one.matches(".skip, p:not(.more) > a:not(.button), .text a"))
  .map(one => one.matches(".title") ? one.parentElement : one.closest("label") ?? one)
  .filter(one => Math.min(one.offsetWidth, one.offsetHeight) < 44).map(one => one.outerHTML.slice(0, 120))"""
MARKUP = "<img src=x onerror=alert(1)></textarea></style><script>alert(2)</script>\"'><i>"


def test_a_morning_is_cleared_and_the_command_line_agrees(world, week, page, address):
    page.goto(address)
    expect(page.locator(".headline")).to_have_text(world.rows("brief")[0]["headline"])
    first = [item["title"] for item in world.rows("focus")[0]["first"][:3]]
    rest = [item["title"] for item in world.plan() if item["title"] not in first]
    assert page.locator("ol.rows .title").all_inner_texts() == first + rest

    row(page, "Noemi").get_by_role("button", name="Done").click()
    told(page, "Finished")
    assert "Noemi" not in titles(world)
    page.get_by_role("button", name="Undo").click()
    told(page, "Undone")
    assert "Noemi" in titles(world)

    row(page, "Yusuf").locator("summary").click()
    page.get_by_role("button", name="Snooze until next week").click()
    told(page, "Monday 16 March")
    assert "Yusuf" not in titles(world)
    page.get_by_role("link", name="Left out").click()
    row(page, "Yusuf").get_by_role("button", name="Bring back").click()
    told(page, "Reopened")
    assert "Yusuf" in titles(world)

    page.get_by_role("link", name="Today").click()
    page.get_by_label("Add in plain words").fill("call the bank 3pm")
    page.keyboard.press("Enter")
    row(page, "Ingrid").get_by_role("link").first.click()
    expect(page.locator("mark")).to_contain_text("Could you send me the window schedule")
    page.get_by_label("Title", exact=True).fill("Windows for Ingrid")
    page.get_by_role("button", name="Save").click()
    told(page, "(title)")
    assert "Windows for Ingrid" in titles(world) and "Call the bank" in titles(world)

    page.get_by_role("link", name="Inbox").click()
    page.get_by_role("link", name="Needs a reply").click()
    row(page, "Ingrid").get_by_role("button", name="No reply needed").click()
    told(page, "needs no reply")
    assert "Ingrid" not in titles(world)

    page.get_by_role("link", name="Suggestions").click()
    page.get_by_label("Text").first.fill("Callum, how about Monday?")
    page.get_by_role("button", name="Approve draft").first.click()
    told(page, "Approved")
    assert b"Callum, how about Monday?" in next((world.home / "drafts").iterdir()).read_bytes()

    page.get_by_role("link", name="Rules").click()
    page.get_by_text("Edit the whole file").click()
    editor = page.get_by_label("The rules file")
    editor.fill(
        "- Mail from `cityworks.example` is `marketing`.\n\n" + editor.input_value().partition("# My mail rules")[2]
    )
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("heading", name="would change")).to_be_visible()
    expect(page.get_by_text("If the sender is at cityworks.example")).to_be_visible()
    assert "Noemi" in titles(world)
    press(page.get_by_role("button", name="Save", exact=True))
    told(page, "Changed the rules")
    assert "Noemi" not in titles(world)
    press(page.get_by_role("button", name="Undo"))
    told(page, "Undone")
    assert "Noemi" in titles(world)

    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Your question").fill("what do I owe this month?")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Answer")).to_contain_text("486.20")
    page.get_by_label("Answer").get_by_role("link").first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Inkwell")


def test_the_keyboard(world, week, page, address):
    before = {item["id"] for item in world.plan()}
    page.goto(address)
    shown = page.locator("[data-row]").evaluate_all("rows => rows.map(row => row.dataset.row)")
    for key in "jjjkes":
        page.keyboard.press(key)
    told(page, "Snoozed")
    assert before - {item["id"] for item in world.plan()} == set(shown[1:3])
    page.keyboard.press("u")
    told(page, "Undone")
    assert len(world.plan()) == len(before) - 1
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()


def test_a_refusal_keeps_what_was_typed_and_a_rules_file_changed_meanwhile(world, page, address):
    page.goto(f"{address}rules")
    page.get_by_text("Edit the whole file").click()
    page.get_by_label("The rules file").fill("- Mail from `a.example` is `spam`.")
    path = world.write("- Mail from `b.example` is `spam`.", "home/email-triage-rules/SKILL.md")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".error")).to_contain_text("changed meanwhile")
    page.reload()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".error")).to_contain_text("changed meanwhile")
    assert "b.example" in path.read_text() and "a.example" in page.get_by_label("The rules file").input_value()
    press(page.get_by_role("button", name="Discard my edits"))
    expect(page.get_by_label("The rules file")).to_have_value(path.read_text())


def test_new_mail_is_noticed_and_accounts_sync_by_themselves(world, dovecot, keyring_in_memory, page, address):
    page.goto(address)
    expect(page.get_by_text("No mail is connected")).to_be_visible()
    world.receive(ASK)
    expect(row(page, "report")).to_be_visible()
    dovecot.deliver(world.message("Which font do you prefer?", "Fonts"))
    world.run("accounts", "add", "mail", *dovecot.options())
    expect(row(page, "font")).to_be_visible()
    page.get_by_role("link", name="Accounts").click()
    page.get_by_role("button", name="Sync mail").click()
    told(page, "0 new messages")
    assert len(world.plan()) == 2


def every_page(world):
    groups = ("tasks", "followups", "bills", "events", "suggestions")
    ids = [record["id"] for group in groups for record in world.listed(group)[:1]]
    ids += [hit["short_id"] for hit in world.rows("search", "after:2026-01-01")[:2]]
    return (
        [name for name in PAGES if name != "why"]
        + [f"why?id={id}" for id in ids]
        + ["history?show=finished", "inbox?q=the", "no-such-page"]
    )


def test_markup_in_every_field_of_a_mail_stays_text(world, page, address):
    name = MARKUP.replace('"', '\\"')
    event = f"UID:1\nSUMMARY:{MARKUP}\nLOCATION:{MARKUP}\nDTSTART:20260310T130000Z"
    text = f"Could we meet on Thursday afternoon? {MARKUP} javascript:alert(3) https://ok.example/a?b=1&c\n\nBest,\n{MARKUP}"
    mails = [
        world.message(text, MARKUP, sender=f'"{name}" <eve@client.example>', headers={"Cc": f'"{name}" <x@y.example>'}),
        world.message(
            f"Invoice 7 for EUR 40.00 is due on 12 March. {MARKUP}", MARKUP, sender=f'"{name}" <b@gas.example>'
        ),
        world.message(
            MARKUP, MARKUP, ics=f"BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR"
        ),
        world.message(
            f"Could you send the {MARKUP}?", MARKUP, sender="me@acme.example", to=f'"{name}" <bo@other.example>'
        ),
    ]
    mails[0].add_attachment(b"x", maintype="application", subtype="octet-stream", filename=MARKUP)
    world.add(*mails)
    seen = 0
    for path in [*every_page(world), f"why?id={mails[0]['Message-ID']}", f"inbox?q={MARKUP}", f"why?id={MARKUP}"]:
        page.goto(address + path)
        assert page.locator("main :is(img, script, i, style)").count() == 0, path
        seen += "<script>alert(2)" in page.locator("main").inner_text()
    assert seen >= 8
    page.goto(f"{address}why?id={mails[0]['Message-ID']}")
    assert page.locator(".text a").evaluate_all("links => links.map(a => a.href)") == ["https://ok.example/a?b=1&c"]
    page.goto(address)
    page.get_by_role("button", name="Paid").click()  # the page that the script swaps in
    told(page, "Finished")
    assert page.locator("body :is(img[src=x], script, i)").count() == 0


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 380)])
def test_no_page_has_a_serious_accessibility_fault_or_scrolls_sideways(world, week, page, address, scheme, width):
    world.run("events", "add", "dentist today 2:30pm")
    world.run("done", world.listed("tasks")[-1]["id"])
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    for path in every_page(world):
        page.goto(address + path)
        found = Axe().run(page).response["violations"]
        assert [
            (path, one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert width > 800 or page.evaluate(SMALL_TARGETS) == [], path
