"""The brief in the mailbox, stars, and the to-do list. The phone is another IMAP and CalDAV client."""

from datetime import UTC, date, datetime
from email import message_from_bytes, policy

import caldav
import pytest

from mailday.sources.caldav import writers
from mailday.store import accounts
from tests.sources.radicale_server import ical
from tests.world import ASK

BILL = "Invoice 7 for EUR 40.00 is due on 12 March."


class Phone:
    def __init__(self, radicale):
        client = caldav.DAVClient(radicale.url, username=radicale.user, password=radicale.password)
        self.list = client.calendar(url=f"{radicale.home}mailday-todos/")

    def todos(self):
        return {str(one.icalendar_component["SUMMARY"]): one for one in self.list.todos(include_completed=True)}

    def find(self, words):
        return next(one for title, one in self.todos().items() if words in title)

    def change(self, words, **values):
        todo = self.find(words)
        for name, value in values.items():
            todo.icalendar_component.pop(name, None)
            todo.icalendar_component.add(name, value)
        todo.save()

    def tick(self, words):
        self.find(words).complete()


@pytest.fixture
def phone(world, calendar):
    for words in ("call the bank today", "call the vet today", "pay gas 40 EUR on thursday"):
        world.run("add", words)
    world.run("accounts", "enable", "cal", "todos")
    return Phone(calendar)


def open_titles(world):
    tasks = [one["title"] for group in ("tasks", "followups") for one in world.listed(group)]
    return sorted(tasks + [item["title"] for item in world.plan() if item["kind"] == "bill"])


def task(world, words):
    return next(one for one in world.listed("tasks", "--all") if words in one["title"])


def star(mail, subject, on=True, folder="INBOX"):
    with mail.client(folder) as client:
        (client.add_flags if on else client.remove_flags)(client.search(["SUBJECT", subject]), [b"\\Flagged"])


def briefs(mail, folder="Mailday"):
    return [message_from_bytes(data, policy=policy.default) for _, data in mail.contents(folder).values()]


def test_from_arriving_mail_through_the_phone_and_back(world, mail, calendar):
    world.run("config", "stars", "tasks")
    mail.deliver(
        world.message(ASK),
        world.message("The fair went well.", "Fair", sender="Bo Lind <bo@other.example>"),
        world.message(BILL, "Invoice 7", sender="Gasworks <billing@gas.example>"),
    )
    world.run("sync")
    world.run("accounts", "enable", "mail", "brief")
    world.run("accounts", "enable", "cal", "todos")
    (brief,), phone = briefs(mail), Phone(calendar)
    assert all("Send the report for Dana" in brief.get_body((kind,)).get_content() for kind in ("plain", "html"))
    star(mail, "Fair")
    assert "mail had nothing new." in (said := world.text("sync")) and "Elsewhere, you added" in said
    assert sorted(phone.todos()) == open_titles(world) and len(phone.todos()) == 3
    gas = phone.find("Gasworks").icalendar_component
    assert "invoice 7" in gas["DESCRIPTION"] and gas.walk("VALARM")[0]["ACTION"] == "DISPLAY"

    phone.change("Fair", summary="Thank Bo", due=datetime(2026, 3, 10, 14, tzinfo=UTC))
    world.run("sync")
    phone.tick("Gasworks")
    world.run("sync")
    assert world.outline() == [("task", "2026-03-10"), ("task", "2026-03-10T15:00:00+01:00")]
    assert sorted(phone.todos()) == open_titles(world) == ["Send the report for Dana", "Thank Bo"]

    world.run("undo")
    assert sorted(phone.todos()) == open_titles(world) and len(phone.todos()) == 3
    while "todos on" not in world.text("undo"):
        assert sorted(phone.todos()) == open_titles(world)
    world.run("undo")
    world.run("sync")
    assert (calendar.get("mailday-todos/"), briefs(mail), len(world.plan())) == (None, [], 2)


def test_a_brief_comes_once_a_day_after_its_time_and_is_never_read_as_mail(world, mail):
    mail.deliver(world.message(ASK, "<b>Report</b>"))
    world.run("config", "brief_at", "08:30")
    world.run("sync")
    world.run("accounts", "enable", "mail", "brief", "--folder", "INBOX")
    counts = []
    for world.now in (
        "2026-03-10T08:10",
        "2026-03-10T08:30",
        "2026-03-10T12:00",
        "2026-03-11T09:00",
        "2026-03-17T09:00",
    ):
        assert world.rows("sync")[0]["messages"] == 0
        counts.append(len(mail.contents()) - 1)
    assert counts == [0, 1, 1, 2, 2]
    brief = briefs(mail, "INBOX")[1]
    assert "&lt;b&gt;Report" in brief.get_body(("html",)).get_content()
    assert world.rows("import", world.write(brief))[0]["messages"] == 0


def test_old_stars_are_history_and_taking_a_new_one_away_finishes_its_task(world, mail):
    world.run("config", "stars", "tasks")
    mail.deliver(
        world.message("Hello.", "Old"), world.message("Hi.", "Older", at="2024-01-05T09:00"), flags=["\\Flagged"]
    )
    mail.deliver(world.message(ASK), world.message("It went well.", "Fair"))
    world.add(*(data for _, data in mail.contents().values()))
    world.run("sync", "--recent")
    world.run("sync")
    assert world.rows("history") == []
    for subject in ("Report", "Fair"):
        star(mail, subject)
    world.run("sync")
    with mail.client("INBOX") as client:
        client.create_folder("Filed")
        client.move(client.search(["SUBJECT", "Fair"]), "Filed")
    world.run("sync")
    assert len(world.plan()) == 2  # the ask had its task already
    for source, target in (("Filed", "Trash"), ("Trash", "Filed")):
        with mail.client(source) as client:
            client.move(client.search("ALL"), target)
        world.run("sync")
        assert len(world.rows("history")) == 1
    star(mail, "Fair", False, "Filed")
    star(mail, "Report", False)
    world.run("sync")
    assert world.plan() == []
    world.run("undo")
    world.run("sync")
    assert len(world.plan()) == 1


def test_a_to_do_that_is_added_stays_the_phones_own_item(world, phone):
    phone.list.save_todo(
        summary="Water the ferns", due=date(2026, 3, 10), description="the big one", categories=["Home"]
    )
    world.run("sync")
    world.run("sync")
    added = task(world, "ferns")
    assert (added["due"], added["note"], len(phone.todos())) == ("2026-03-10", "the big one", 4)
    world.run("tasks", "edit", added["id"], "--due", "friday")
    world.run("sync")
    todo = phone.find("ferns").icalendar_component
    assert (todo.decoded("DUE"), todo["CATEGORIES"].cats) == (date(2026, 3, 13), ["Home"])


def test_a_change_on_both_sides_loses_neither(world, phone):
    bank, vet = task(world, "bank")["id"], task(world, "vet")["id"]
    world.run("tasks", "edit", bank, "--title", "Ring the bank", "--due", "friday")
    world.run("done", vet)
    phone.change("bank", summary="Visit the bank", description="take the card")
    phone.change("vet", summary="Call the new vet")
    world.run("sync")
    bank, vet = task(world, "bank"), task(world, "vet")
    assert (bank["title"], bank["due"], vet["title"], vet["status"]) == (
        "Visit the bank",
        "2026-03-13",
        "Call the new vet",
        "done",
    )
    assert "take the card" in bank["note"] and "Ring the bank" in bank["note"]
    before = world.rows("history")
    assert world.rows("sync")[0]["writes"] == [] and world.rows("history") == before
    assert sorted(phone.todos()) == open_titles(world)


def test_a_move_takes_its_alarm_along_and_leaves_a_snoozed_tasks_deadline(world, phone):
    world.run("snooze", task(world, "vet")["id"], "thursday")
    world.run("sync")
    for words in ("bank", "vet"):
        phone.change(words, due=date(2026, 3, 13))
    world.run("sync")
    assert (task(world, "vet")["due"], task(world, "vet")["snoozed_until"]) == ("2026-03-10", "2026-03-13")
    assert phone.find("bank").icalendar_component.walk("VALARM")[0].decoded("TRIGGER").day == 13


def test_odd_to_dos_are_neither_cut_nor_written_for_ever(world, phone, calendar):
    long, due = "1. one\n\n  2. two\n" + "many words " * 600 + "end", date(2026, 3, 10)
    phone.list.save_todo(summary="Long", description=long)
    phone.list.save_todo(summary="Rent", due=due, dtstart=due, rrule={"FREQ": "MONTHLY", "BYMONTHDAY": 10})
    phone.list.save_todo(summary="Odd", due=due, dtstart=due, rrule={"FREQ": "MONTHLY", "BYDAY": "TU"})
    world.run("tasks", "edit", task(world, "bank")["id"], "--note", "C:\\Notes")
    assert "“Odd” repeats" in world.text("sync")
    phone.change("Long", description=long.replace("one", "ONE"))
    assert world.rows("sync")[0]["writes"] == [] and "month" in world.text("tasks", "list").lower()
    assert task(world, "Long")["note"] == long.replace("one", "ONE")
    account = ("--caldav", calendar.url, "--user", calendar.user, "--password-env", calendar.password_env)
    for command in (
        ("remove", "cal"),
        ("add", "cal", *account),
        ("disable", "cal", "todos"),
        ("enable", "cal", "todos"),
    ):
        world.run("accounts", *command)
    world.run("sync")
    assert (len(world.listed("tasks")), len(phone.todos())) == (4, 6)


def test_deleting_one_drops_it(world, phone):
    phone.find("vet").delete()
    world.run("sync")
    assert task(world, "vet")["status"] == "dropped"


@pytest.mark.parametrize("accident", ["emptied", "deleted"])
def test_a_list_that_is_gone_finishes_nothing_and_asks(world, phone, accident):
    before = open_titles(world)
    for one in phone.todos().values() if accident == "emptied" else [phone.list]:
        one.delete()
    assert "filled again?" in world.text("sync", status=3)
    if accident == "emptied":
        phone.list.save_todo(summary="Water the ferns")
        before.append("Water the ferns")
    assert "filled again?" in world.text("sync", status=3)
    assert "filled again?" in world.text("plan") and open_titles(world) == before
    world.run("accounts", "enable", "cal", "todos")
    assert sorted(phone.todos()) == before and "filled" not in world.text("plan")


@pytest.mark.parametrize("step", range(12))
def test_a_kill_at_any_step_ends_as_a_clean_run_does(world, phone, monkeypatch, step):
    phone.tick("vet")
    phone.list.save_todo(summary="Water the ferns")
    world.run("tasks", "edit", task(world, "bank")["id"], "--title", "Ring the bank")
    world.run("add", "book the van")
    calls = iter(range(100))

    def dying(function):
        def call(*args):
            result = function(*args)
            if next(calls) == step:
                raise SystemExit(9)
            return result

        return call

    with monkeypatch.context() as patch:
        for owner, name in (
            (accounts, "journal"),
            (accounts, "strike"),
            (writers.Events, "put"),
            (writers.Events, "remove"),
        ):
            patch.setattr(owner, name, dying(getattr(owner, name)))
        world.run("sync", status=9)
    world.run("sync")
    assert (
        sorted(phone.todos())
        == open_titles(world)
        == ["Book the van", "Pay Gas 40 EUR", "Ring the bank", "Water the ferns"]
    )
    assert len(world.rows("history")) == 8 and task(world, "vet")["status"] == "done"


def test_the_users_other_lists_are_read_if_asked_and_not_copied(world, phone, calendar):
    calendar.make_calendar("chores", "Chores", "VTODO")
    weekly = ical("bins", "Put out the bins", "DTSTART;VALUE=DATE:20260303", "RRULE:FREQ=WEEKLY")
    calendar.put("chores/bins.ics", weekly.replace("VEVENT", "VTODO"))
    world.run("sync")
    before = len(world.plan())
    account = ("--caldav", calendar.url, "--user", calendar.user, "--password-env", calendar.password_env)
    world.run("accounts", "add", "cal", *account, "--todo-lists")
    world.run("sync")
    assert [item["when"] for item in world.plan() if "bins" in item["title"]] == ["2026-03-10"]
    assert (len(world.plan()), len(phone.todos())) == (before + 1, 3)


def test_a_mirror_has_its_detail_and_an_alarm_that_no_server_mails(world, calendar):
    world.receive(BILL, "Invoice 7", sender="billing@gas.example")
    world.run("accounts", "enable", "cal", "mirrors")
    text = calendar.get("mailday/")
    assert "invoice 7" in text and "ACTION:DISPLAY" in text and "20260312T080000Z" in text
