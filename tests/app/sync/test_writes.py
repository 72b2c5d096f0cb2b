from email import message_from_bytes

import pytest
import requests

from tests.sources.dovecot_server import PASSWORD, Relay
from tests.world import ASK, DANA, ME

AFTERNOON = "Could we meet on Thursday afternoon?"
INVITATION = """BEGIN:VCALENDAR
METHOD:REQUEST
BEGIN:VEVENT
UID:kickoff
SUMMARY:Kickoff
DTSTART:20260312T130000Z
DTEND:20260312T140000Z
ORGANIZER:mailto:dana@client.example
ATTENDEE:mailto:me@acme.example
ATTENDEE:mailto:bo@other.example
BEGIN:VALARM
ACTION:EMAIL
TRIGGER:-PT5M
END:VALARM
END:VEVENT
END:VCALENDAR
"""


def events_in(calendar, name="main"):
    return (calendar.get(f"{name}/") or "").count("BEGIN:VEVENT")


@pytest.fixture
def proposal(world, mail):
    message = world.message(AFTERNOON, "Roadmap")
    mail.deliver(message)
    world.run("sync")
    return message


@pytest.fixture
def event(world, calendar):
    world.receive("See you there.", "Kickoff", ics=INVITATION)
    return world.listed("events")[0]["id"]


def test_from_init_to_undo_against_both_servers(world, dovecot, radicale, keyring_in_memory):
    gas = "Gasworks <billing@gas.example>"
    dovecot.deliver(
        world.message("Invoice 7 for EUR 40.00 is due on 6 March 2026.", "Invoice 7", sender=gas, at="2026-03-02T09:00")
    )
    dovecot.deliver(
        world.message("Hello.", at="2024-01-05T09:00"), asked := world.message("Which font do you prefer?", "Fonts")
    )
    radicale.user, radicale.password = dovecot.user, PASSWORD
    radicale.make_calendar("main", "Main")
    answers = [dovecot.user, "wrong", PASSWORD, "y", "y"]
    said = world.text(
        "init", "--imap", dovecot.url, "--caldav", radicale.url, "--ca-file", dovecot.ca_file, stdin="\n".join(answers)
    )
    assert (
        "Try again" in said and "Calendar: 1 calendar" in said and "Already paid?" in said and "1 older message" in said
    )
    assert "1 task; none overdue" in said and PASSWORD in keyring_in_memory.entries.values()

    proposal = world.message(AFTERNOON, "Roadmap", sender="Bo <bo@other.example>")
    dovecot.deliver(
        proposal,
        world.message("Can we talk today at 2pm?", "Talk", sender="Cy <cy@other.example>", at="2026-03-10T07:00"),
    )
    world.run("sync")
    assert [kind for kind, _ in world.outline()] == ["task", "task", "task", "event"]

    world.run("suggestions", "approve", "s")
    world.run("events", "approve", world.plan()[-1]["id"])
    ((flags, draft),) = dovecot.contents("Drafts").values()
    assert flags == {"\\Draft"} and message_from_bytes(draft)["In-Reply-To"] == proposal["Message-ID"]
    assert events_in(radicale) == 1

    dovecot.deliver(
        world.message("The serif.", answers=asked, sender=ME, to=DANA, at="2026-03-10T07:30"), folder="Sent"
    )
    world.run("sync")
    assert [kind for kind, _ in world.outline()] == ["task", "task", "event"]

    world.run("undo")
    world.run("undo")
    world.run("sync")
    assert (dovecot.contents("Drafts"), events_in(radicale)) == ({}, 0)
    assert "tentative" in world.plan()[-1]["detail"] and len(world.listed("suggestions")) == 1
    assert all(flags == set() for flags, _ in dovecot.contents().values())


def test_a_dry_run_shows_the_write_and_decides_nothing(world, mail, proposal):
    assert "Would write the draft “Re: Roadmap”" in world.text("suggestions", "approve", "s", "--dry-run")
    assert "Would write the label" in world.text("accounts", "enable", "mail", "labels", "--dry-run")
    assert (mail.contents("Drafts"), mail.contents()[1][0], world.rows("history")) == ({}, set(), [])


@pytest.mark.parametrize("uidplus", [True, False])
def test_undo_never_expunges_what_another_client_flagged(world, mail, relay, proposal, uidplus):
    if not uidplus:
        relay.on_answer = lambda line: line.replace(b" UIDPLUS", b"")
    for folder in ("INBOX", "Drafts"):
        mail.deliver(world.message(ASK), folder=folder, flags=[b"\\Deleted"])
    world.run("sync")
    for command in (["suggestions", "approve", "s"], ["accounts", "enable", "mail", "labels"], ["undo"], ["undo"]):
        world.run(*command)
    assert len(world.plan()) == 1
    assert [flags for flags, _ in mail.contents().values()] == [set(), {"\\Deleted"}]
    assert [flags for flags, _ in mail.contents("Drafts").values()] == [{"\\Deleted"}] + [{"\\Deleted", "\\Draft"}] * (
        not uidplus
    )


def test_a_draft_whose_answer_was_lost_is_written_once(world, mail, relay, proposal):
    def lose(line):
        if b"APPENDUID" in line:
            raise ConnectionResetError
        return line

    relay.on_answer = lose
    assert "next sync tries again" in world.text("suggestions", "approve", "s", status=3)
    world.run("sync")
    assert len(mail.contents("Drafts")) == 1
    world.run("undo")
    assert mail.contents("Drafts") == {}


def test_an_undo_while_the_server_is_down_is_finished_by_the_next_sync(world, mail, relay, proposal):
    world.run("suggestions", "approve", "s")
    relay.on_command = lambda _tag, _rest: Relay.DROP
    world.run("undo", status=3)
    relay.on_command = lambda _tag, _rest: None
    assert "Would remove the draft" in world.text("sync", "--dry-run") and mail.contents("Drafts")
    world.run("sync")
    assert mail.contents("Drafts") == {}


def test_a_draft_that_the_user_edited_stays_and_one_that_they_deleted_does_not_return(world, mail, proposal):
    world.run("suggestions", "approve", "s")
    with mail.client("Drafts") as client:
        data = mail.contents("Drafts")[1][1]
        client.delete_messages([1])
        client.expunge()
        world.run("sync")
        assert mail.contents("Drafts") == {}
        client.append("Drafts", data + b"One more thing.\r\n")
    assert "changed or removed elsewhere" in world.text("undo")
    assert len(mail.contents("Drafts")) == 1


def test_labels_follow_corrections_and_go_from_every_folder(world, mail, proposal):
    world.run("accounts", "enable", "mail", "labels")
    assert mail.contents()[1][0] == {"Mailday-meeting"}
    world.run("correct", proposal["Message-ID"], "--category", "marketing")
    world.run("sync")
    assert mail.contents()[1][0] == {"Mailday-marketing"}
    with mail.client("INBOX") as client:
        client.add_flags([1], [b"Mine"])
        client.move([1], "Trash")
    world.run("accounts", "disable", "mail", "labels")
    assert mail.contents("Trash")[1][0] == {"Mine"}


def test_at_gmail_a_category_is_a_label(world, mail, relay, proposal):
    relay.on_answer = lambda line: line.replace(b"IMAP4rev1", b"IMAP4rev1 X-GM-EXT-1")
    relay.on_command = lambda tag, rest: f"{tag} OK done".encode() if "X-GM-LABELS" in rest else None
    world.run("accounts", "enable", "mail", "labels")
    assert relay.sent("UID STORE") == ['UID STORE 1 +X-GM-LABELS.SILENT ("Mailday/meeting")']


def test_a_booked_meeting_names_nobody_that_a_server_would_mail(world, calendar, event):
    world.run("events", "approve", event)
    written = calendar.get(f"main/mailday-{event}.ics")
    assert "bo@other.example" in written
    assert not any(word in written for word in ("ATTENDEE", "ORGANIZER", "VALARM", "METHOD"))
    world.run("sync")
    assert [(e["title"], e["status"]) for e in world.listed("events")] == [("Kickoff", "confirmed")]
    world.run("undo")
    assert events_in(calendar) == 0


@pytest.mark.parametrize("fault", ["the link drops", "no ETag"])
def test_a_put_with_a_lost_answer_is_one_event_that_undo_removes(world, calendar, event, monkeypatch, fault):
    send = requests.Session.send

    def faulty(session, request, **options):
        response = send(session, request, **options)
        if request.method == "PUT" and fault == "the link drops":
            raise requests.ConnectionError
        if request.method == "PUT":
            del response.headers["ETag"]
        return response

    with monkeypatch.context() as patch:
        patch.setattr(requests.Session, "send", faulty)
        world.run("events", "approve", event, status=3 if fault == "the link drops" else 0)
    world.run("sync")
    assert events_in(calendar) == 1 and world.rows("sync")[0]["writes"] == []
    world.run("undo")
    assert events_in(calendar) == 0


def test_an_edit_made_elsewhere_is_followed_and_never_overwritten(world, calendar, event):
    world.run("events", "approve", event)
    path = f"main/mailday-{event}.ics"
    calendar.put(path, calendar.get(path).replace("20260312T", "20260313T"))
    world.run("sync")
    assert [e["start"][:10] for e in world.listed("events")] == ["2026-03-13"]
    world.run("events", "edit", event, "--title", "Mine")
    assert "changed or removed elsewhere" in world.text("events", "approve", event)
    for _ in range(3):
        world.run("undo")
    assert "SUMMARY:Kickoff" in calendar.get(path)


def test_a_booking_that_mail_has_moved_says_so_until_it_is_approved_again(world, calendar, event):
    world.run("events", "approve", event)
    world.receive("New day.", "Kickoff", ics=INVITATION.replace("0312T", "0313T").replace("UID:", "SEQUENCE:1\nUID:"))
    world.run("sync")
    assert [("approve" in e["note"], e["start"][:10]) for e in world.listed("events")] == [(True, "2026-03-13")]
    world.run("events", "approve", event)
    world.run("sync")
    assert events_in(calendar) == 1 and "20260313T" in calendar.get("main/") and not world.listed("events")[0]["note"]


def test_with_several_calendars_the_user_chooses(world, calendar, event):
    calendar.make_calendar("home", "Home")
    assert "`Home` or `Main`" in world.text("events", "approve", event, status=1)
    world.run("events", "approve", event, "--calendar", "home")
    assert (events_in(calendar, "home"), events_in(calendar)) == (1, 0)


def test_mirrors_are_kept_current_in_a_calendar_of_their_own(world, calendar):
    (task,), _ = world.rows("tasks", "add", "call Bo today"), world.run("bills", "add", "rent 900 EUR due friday")
    world.run("accounts", "enable", "cal", "mirrors")
    world.run("sync")
    assert (events_in(calendar, "mailday"), events_in(calendar), len(world.plan())) == (2, 0, 2)
    world.run("tasks", "edit", task["id"], "--due", "20 March")
    world.run("done", "b")
    world.run("sync")
    assert events_in(calendar, "mailday") == 1 and "VALUE=DATE:20260320" in calendar.get("mailday/")
    world.run("undo", 3)
    assert calendar.get("mailday/") is None


def test_a_write_that_keeps_failing_is_shown_and_holds_up_no_other_kind(world, mail, relay, proposal):
    world.run("accounts", "add", "mail", *mail.options(relay.url), "--folder", "skip=Drafts")
    world.run("suggestions", "approve", "s", status=3)
    world.run("accounts", "enable", "mail", "labels", status=3)
    assert mail.contents()[1][0] == {"Mailday-meeting"}
    assert "no Drafts folder" in world.text("plan") and "no Drafts folder" in world.text("doctor", status=1)
    world.run("undo", 1)
    assert "Drafts" not in world.text("plan")


def test_mirrors_outlive_a_deleted_calendar_and_a_restore(world, calendar):
    (task,) = world.rows("tasks", "add", "call Bo today")
    world.run("accounts", "enable", "cal", "mirrors")
    calendar.delete("mailday/")
    world.run("sync")
    world.run("backup", world.folder / "saved")
    world.run("tasks", "edit", task["id"], "--due", "20 March")
    world.run("sync")
    world.run("restore", world.folder / "saved")
    world.run("sync")
    assert "VALUE=DATE:20260310" in calendar.get("mailday/")


def test_a_booking_goes_with_its_add_and_is_named_where_it_must_stay(world, calendar):
    for _ in range(2):
        (added,) = world.rows("events", "add", "dentist thursday 9am")
        world.run("events", "approve", added["id"])
    world.run("undo", 1)
    assert events_in(calendar) == 1
    assert "copy in your calendar stays" in world.text("drop", added["id"])
    world.run("accounts", "remove", "cal")
    assert "stays on the server" in world.text("undo", 4)


def test_blocks_follow_the_day_once_they_are_turned_on(world, calendar):
    (task,) = world.rows("add", "write the offer today for 2h")
    world.run("sync")
    assert calendar.get("mailday/") is None
    world.run("accounts", "enable", "cal", "blocks")
    before = world.rows("focus")
    world.run("sync")
    assert "DTSTART:20260310T080000Z" in calendar.get("mailday/") and world.rows("focus") == before
    world.run("pin", task["id"], "2pm")
    assert events_in(calendar, "mailday") == 1 and "DTSTART:20260310T130000Z" in calendar.get("mailday/")
    world.run("done", task["id"])
    world.run("sync")
    assert (events_in(calendar, "mailday"), world.plan()) == (0, [])
    world.run("undo", 2)
    assert calendar.get("mailday/") is None


def test_an_accounts_mail_and_events_are_in_its_area(world, mail, calendar):
    mail.deliver(world.message(ASK))
    calendar.put("main/kickoff.ics", INVITATION.replace("METHOD:REQUEST\n", "").replace("0312T", "0310T"))
    world.run("sync")
    world.run("config", "areas", "work: mail; home: cal")
    kinds = {area: [one["kind"] for one in world.rows("plan", "--area", area)[0]["items"]] for area in ("work", "home")}
    assert kinds == {"work": ["task"], "home": ["event"]}
