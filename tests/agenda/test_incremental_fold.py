"""Whatever arrives, in whatever order, and whatever is decided: folding only the changes equals folding everything."""

import random
import re
import shutil
import sqlite3
from contextlib import closing
from copy import deepcopy
from datetime import date, datetime, timedelta

import pytest

from mailday.agenda.agenda import MailNote
from mailday.agenda.versions import Versions
from mailday.app.stored import records
from mailday.app.workspace import Workspace
from mailday.core.codec import encode
from mailday.core.settings import RULES_FILE, Settings, load_settings
from mailday.reader.reader import Reader
from mailday.store import answers, folds
from mailday.triage.corrections import name_of
from mailday.triage.opinions import Opinion
from tests.agenda.scenes import meeting
from tests.reader.other_reader import other_reader
from tests.world import ASK, DANA, ME, World

PEOPLE = [DANA, "Bo Lind <bo@other.example>", "Omar Haddad <omar@acme.example>"]
THINGS = ["budget", "contract", "floor plan"]
GAS = "Gasworks <billing@gas.example>"
THEIRS = [
    "Please send the {thing} by Friday.",
    "A reminder: please send the {thing} by {far}.",
    "What do you think of the {thing}?",
    "Never mind the {thing}, I no longer need it.",
    "Here is the {thing}, attached.",
    "Will look next week.",
    "Can we meet on Thursday at 10am?",
    "Could we talk on {far} at 10am?",
    "Can we move it to 3pm?",
    "Yes, that works.",
    "I have to cancel our meeting on Thursday.",
]
MINE = [
    "Here is the {thing}.",
    "I'll send the {thing} on Thursday.",
    "Could you send me the {thing}?",
    "Yes, that works.",
    "Can we meet on Thursday at 2pm?",
    "Sorry, I can't make it.",
]
BILLS = [
    "Invoice {number} for EUR {number}.00 is due on {far}.",
    "Reminder: invoice {number} for EUR {number}.00 is overdue.",
    "We received your payment of EUR {number}.00 for invoice {number}.",
]
VERBS = [
    ["done", "{id}"],
    ["drop", "{id}"],
    ["snooze", "{id}", "in 3 weeks"],
    ["{group}", "edit", "{id}", "--note", "mine"],
    ["tasks", "start", "{id}"],
    ["{group}", "approve", "{id}"],
    ["tasks", "add", "call the bank thursday 10am"],
    ["bills", "autopay", "Gasworks"],
    ["correct", "{mail}", "--category", "marketing"],
    ["undo"],
]
CUTS = [
    str,
    lambda text: re.sub(r" \w+([.?])$", r"\1", text.strip()),
    lambda text: text.replace("Please send", "What do you think of"),
    lambda text: "" if "budget" in text or "Please" in text else text,
]


def opened(world, home=None):
    options = {"home": home or world.home, "now": world.now, "tz": "Europe/Berlin", "me": "me@acme.example"}
    options["llm_triage"] = world.env.get("MAILDAY_LLM_TRIAGE", "off")
    return closing(Workspace(load_settings(options)[0]))


def everything(world, home=None):
    """With each record's whole history, and what is noted of recent mail."""
    with opened(world, home) as workspace:
        today = workspace.settings.clock().date()
        agenda = workspace.agenda(date(2026, 2, 1), today + timedelta(days=100), closed_since=date.min)
        return list(agenda.everything()), agenda.of(MailNote)


def rebuilt(world):
    copy = shutil.copytree(world.home, world.folder / "copy", dirs_exist_ok=True)
    with closing(sqlite3.connect(copy / "mailday.db")) as database, database:
        database.execute("DELETE FROM meta WHERE name = 'fold'")
    return everything(world, copy)


class Life:
    def __init__(self, world, seed):
        self.world, self.dice, self.mails = world, random.Random(seed), []
        self.now = datetime.fromisoformat(world.now)

    def mail(self):
        dice, world = self.dice, self.world
        at = self.now - timedelta(hours=dice.choice([1, 2, 5, 30, 200, 1500, -30]), minutes=dice.randrange(3))
        words = {"thing": dice.choice(THINGS), "number": dice.choice([41, 42]), "far": f"{at + timedelta(70):%d %B %Y}"}
        person, earlier = dice.choice(PEOPLE), dice.choice([None, None, *self.mails[-3:]])
        if earlier and dice.random() < 0.8:
            person = earlier["To"] if earlier["From"] == ME else earlier["From"]
        options = {"at": at.isoformat(), "answers": earlier, "sender": person}
        subject, sort = None if earlier else words["thing"].title(), dice.random()
        if sort < 0.15:
            return world.message(dice.choice(BILLS).format(**words), "Invoice", sender=GAS, at=at.isoformat())
        if sort < 0.27:
            ics = self.calendar(dice.choice(["REQUEST", "REQUEST", "CANCEL"]))
            return world.message("Please read the agenda beforehand.", "Launch review", ics=ics, **options)
        if sort < 0.55:
            options |= {"sender": ME, "to": person}
        if earlier and dice.random() < 0.3:  # a reply that only its subject shows to be one
            subject, options["answers"] = f"Re: {earlier['Subject']}", None
        return world.message(dice.choice(MINE if sort < 0.55 else THEIRS).format(**words), subject, **options)

    def calendar(self, method=""):
        dice = self.dice
        thursday = self.now + timedelta(days=(3 - self.now.weekday()) % 7)
        more = f"SEQUENCE:{dice.randrange(3)}" + dice.choice(["", "|RRULE:FREQ=WEEKLY"])
        start, answer = f"{thursday:%Y%m%d}T{dice.choice([10, 14])}0000", dice.choice(["NEEDS-ACTION", "ACCEPTED"])
        return meeting(start, more, method=method, answer=answer, uid=dice.choice(["one", "two"]))

    def file(self, message, flags=""):
        name = message["Message-ID"].strip("<>")
        for old in self.world.folder.glob(f"box/cur/{name}*"):
            old.unlink()
        (self.world.folder / "box/new").mkdir(parents=True, exist_ok=True)
        self.world.write(message, f"box/cur/{name}:2,{flags}")

    def arrive(self):
        for _ in range(self.dice.randint(1, 4)):
            self.mails.append(self.mail())
            if self.dice.random() < 0.85:  # the others turn up later, with a flag
                self.file(self.mails[-1])
        self.flag()

    def flag(self):
        self.file(self.dice.choice(self.mails), self.dice.choice(["", "S", "R", "T", "D"]))
        self.world.run("import", self.world.folder / "box")

    def relay(self):
        """A list's copy of a message, which may come before the message itself."""
        self.mails.append(self.mail())
        twin = deepcopy(self.dice.choice(self.mails[-3:]))
        twin["List-Id"], twin["List-Post"] = "<team.lists.example>", "<mailto:team@lists.example>"
        twin.replace_header("Subject", f"[team] {twin['Subject']}")
        self.world.add(twin)
        self.flag()

    def read_again(self, monkeypatch):
        other_reader(monkeypatch, self.dice.choice(CUTS))
        self.world.run("reprocess")

    def export(self):
        self.world.run("import", self.world.write(self.calendar(), "work.ics"))

    def decide(self):
        if known := everything(self.world)[0]:
            one = self.dice.choice(known)
            names = {"id": one.record.id, "group": f"{one.group}s", "mail": one.record.email_id}
            # A verb that does not fit the record is refused, which changes nothing.
            self.world.run(*(word.format(**names) for word in self.dice.choice(VERBS)), status=None)

    def wait(self):
        self.now += timedelta(days=self.dice.choice([1, 2, 9, 40, 75, -3]))
        self.world.now = self.now.isoformat()


@pytest.mark.parametrize("seed", range(12))
def test_folding_the_changes_equals_a_rebuild(world, seed):
    life = Life(world, seed)
    life.arrive()
    for _ in range(25):
        life.dice.choice([life.arrive] * 5 + [life.decide] * 4 + [life.flag, life.export, life.wait])()
        assert everything(world) == rebuilt(world)
    assert len(everything(world)[0]) > 5


@pytest.mark.parametrize("seed", range(4))
def test_it_does_so_with_twin_copies_and_new_readers_too(world, seed, monkeypatch):
    life = Life(world, seed)
    life.arrive()
    for _ in range(25):
        life.dice.choice([life.arrive, life.decide] * 3 + [life.relay, lambda: life.read_again(monkeypatch)] * 2)()
        assert everything(world) == rebuilt(world)


def test_an_invitation_that_turns_out_to_be_a_draft_takes_its_event_along(world):
    life = Life(world, 0)
    life.mails.append(world.message("See you there.", "Launch review", ics=meeting(method="REQUEST")))
    for flags, count in [("", 1), ("D", 0)]:
        life.file(life.mails[0], flags)
        world.run("import", world.folder / "box")
        assert everything(world) == rebuilt(world) and len(world.listed("events")) == count


def test_a_stand_in_follows_its_message_into_another_thread(world, monkeypatch):
    first = world.message("Thanks for coming.", "Budget", at="2026-03-08T09:00")
    asked = world.receive("What do you think of the budget?", answers=first)
    world.run("tasks", "start", world.listed("tasks")[0]["id"])
    other_reader(monkeypatch, lambda text: "")
    world.run("reprocess")
    world.now = "2026-03-10T12:00"
    world.send("It is fine.", answers=asked, at="2026-03-10T11:00")
    world.add(first)
    assert everything(world) == rebuilt(world) and world.listed("tasks") == []


def test_an_opinion_that_comes_after_the_fold_reaches_its_message(world, monkeypatch):
    other_reader(monkeypatch, lambda text: "")
    world.receive("Het zou fijn zijn als de offerte er ligt.")
    world.env["MAILDAY_LLM_TRIAGE"] = "unsure"
    assert everything(world)[0] == []
    with opened(world) as workspace:
        (mail,) = workspace.messages().mails([1])
        opinion = Opinion("followup", True, 66, "Dana wants the quote")
        answers.keep_opinion(workspace.database(), name_of(mail.reading), encode(opinion))
    assert everything(world) == rebuilt(world) and len(everything(world)[0]) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_rebuild_in_stages_equals_one_in_one_piece(world, seed, monkeypatch):
    life = Life(world, seed)
    for act in [life.arrive, life.decide, life.arrive, life.decide, life.wait] * 4:
        act()
    whole, saves, save = rebuilt(world), [], folds.save
    monkeypatch.setattr(records, "STAGE", 1)
    monkeypatch.setattr(folds, "save", lambda *args, **options: saves.append(save(*args, **options)))
    assert rebuilt(world) == whole and len(saves) > 3


@pytest.fixture
def steps(monkeypatch):
    """Each step of the fold that runs."""
    ran, record = [], Versions.record
    monkeypatch.setattr(
        Versions, "record", lambda self, outcome, writes: ran.append(1) or record(self, outcome, writes)
    )
    return ran


@pytest.fixture
def busy(tmp_path):
    world = World(tmp_path)
    life = Life(world, 0)
    for number in range(20):
        life.mails.append(world.message(ASK, f"Job {number}", sender=f"p{number}@firm{number}.example"))
        life.file(life.mails[-1])
    world.run("import", tmp_path / "box", world.write(meeting(more="RRULE:FREQ=WEEKLY")))
    return life


def test_new_mail_and_a_decision_each_run_one_step(busy, steps):
    busy.world.receive("Who signs the lease?", "Lease", at="2026-03-10T07:00")
    assert len(steps) == 1
    busy.world.run("done", busy.world.plan()[0]["id"])
    busy.world.plan()
    assert len(steps) == 2


def test_older_mail_runs_only_the_later_steps_that_it_can_reach(busy, steps):
    busy.world.receive("Who signs the lease?", "Lease", sender="p3@firm3.example", at="2026-03-02T07:00")
    assert len(steps) == 2


@pytest.mark.parametrize(("flags", "count"), [("S", 0), ("FS", 0), ("R", 1), ("T", 1)])
def test_a_flag_runs_a_step_only_if_a_record_can_depend_on_it(busy, steps, flags, count):
    busy.file(busy.mails[5], flags)
    busy.world.run("import", busy.world.folder / "box")
    busy.world.plan()
    assert len(steps) == count


def test_an_export_and_the_passing_months_only_expand_the_series(busy, steps):
    assert busy.world.run("export", "calendar").stdout.count("Launch review") > 50
    busy.world.run("export", "calendar")
    busy.world.now = "2026-09-10T08:00"
    assert [item["title"] for item in busy.world.plan() if item["kind"] == "event"] == ["Launch review"]
    assert len(steps) == 1


def test_a_locked_store_is_still_read_up_to_date(busy):
    world = busy.world
    world.run("tasks", "add", "call the bank today")
    with closing(sqlite3.connect(world.home / "mailday.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        locked = world.plan()
    assert "Call the bank" in [item["title"] for item in locked] and world.plan() == locked


def test_a_process_that_outlives_an_edit_of_the_rules_folds_by_the_new_ones(world):
    rules = world.write("# Rules\n\n- Mail from bo@other.example is spam.\n", f"home/{RULES_FILE}")
    world.receive(ASK)
    with opened(world) as watching:
        assert watching.judge().rules and len(watching.agenda().tasks) == 1
        rules.write_text("# Rules\n\n- Mail from dana@client.example is spam.\n")
        watching.agenda()
    assert everything(world) == rebuilt(world) and world.listed("tasks") == []


def test_a_process_that_stays_open_reads_by_the_present_clock(world, monkeypatch):
    world.receive(ASK)
    with opened(world) as watching:
        evening = watching.agenda().now + timedelta(hours=10)
        monkeypatch.setattr(Settings, "clock", lambda self: evening)
        assert watching.agenda().now == evening


def test_a_fold_under_a_new_reader_keeps_no_other_command_waiting(busy, monkeypatch):
    world, read = busy.world, Reader.read_all
    with closing(sqlite3.connect(world.home / "mailday.db", timeout=0, isolation_level=None)) as other:

        def read_and_write(self, batch):
            other.execute("INSERT OR REPLACE INTO meta VALUES ('revision', random())")
            return read(self, batch)

        other.execute("DELETE FROM meta WHERE name = 'fold'")  # as after an upgrade
        monkeypatch.setattr(Reader, "stamp", "new")
        monkeypatch.setattr(Reader, "read_all", read_and_write)
        assert len(world.listed("tasks")) == 20
        assert other.execute("SELECT DISTINCT reader FROM readings").fetchall() == [("new",)]
        assert other.execute("SELECT * FROM changes").fetchall() == []
