"""A record keeps its id, its decisions and its end, whatever time, a new reading or a calendar does."""

import re

import pytest
from msgspec.structs import replace

from mailday.reader import reader
from mailday.reader.acts import intents as acts
from mailday.reader.acts.intents import intents_of
from tests.agenda.scenes import LATER, NOON, statuses
from tests.calendars.ics import calendar, event
from tests.reader.other_reader import other_reader
from tests.world import ASK, DANA

MAY = "2026-05-19T08:00"  # seventy days on
NEXT_YEAR = "2027-03-10T08:00"
BUDGET = "Please send me the budget by 20 June."
TWO_ASKS = "Please send the budget by Friday, with all the figures. Please book the room by Thursday, for ten people."


def only(records):
    (record,) = records
    return record


def named(world, word, group="tasks"):
    return only([record for record in world.listed(group, "--all") if word in record["title"]])


@pytest.mark.parametrize("later", [MAY, NEXT_YEAR])
@pytest.mark.parametrize("verb", [None, ("snooze", "{}", "friday"), ("tasks", "start", "{}")])
@pytest.mark.parametrize("closing", ["delivery", "withdrawal"])
def test_what_another_thread_closed_stays_closed(world, later, verb, closing):
    world.receive(BUDGET, "Budget")
    task = only(world.listed("tasks"))
    if verb:
        world.run(*(word.format(task["id"]) for word in verb))
    world.now = "2026-03-10T12:00"
    if closing == "delivery":
        world.send("Here is the budget.", "Numbers", at="2026-03-10T11:00")
    else:
        world.receive("Never mind the budget, I no longer need it.", "Change of plan", at="2026-03-10T11:00")
    closed = only(world.listed("tasks", "--all"))
    world.now = later
    assert closed["status"] in ("done", "dropped") and closed["id"] == task["id"]
    assert world.listed("tasks", "--all") == [closed] and world.plan() == []


def test_a_repeated_ask_keeps_its_id_when_the_first_mail_is_old(world):
    world.receive(ASK)
    first = only(world.listed("tasks"))["id"]
    world.receive("A reminder: please send the report by 20 June.", "Still open", at=LATER)
    world.now = MAY
    assert [(task["id"], task["due"]) for task in world.listed("tasks")] == [(first, "2026-06-20")]


@pytest.mark.parametrize("flags", ["T", "D"])
def test_an_id_outlives_the_mail_that_opened_its_record(world, flags):
    (world.folder / "box/new").mkdir(parents=True)
    first = world.write(world.message(ASK), "box/cur/1:2,")
    world.write(world.message(f"A reminder. {ASK}", "Still open", at=LATER), "box/cur/2:2,")
    world.run("import", world.folder / "box")
    shown = only(world.listed("tasks"))["id"]
    first.rename(f"{first}{flags}")
    world.run("import", world.folder / "box")
    world.run("done", shown)
    assert statuses(world, "tasks") == ["done"]


def test_an_id_stays_an_alias_when_earlier_mail_arrives_late(world):
    world.receive(f"A reminder. {ASK}", "Still open", at=LATER)
    shown = only(world.listed("tasks"))["id"]
    world.run("tasks", "edit", shown, "--note", "mine")
    world.receive(ASK)
    assert only(world.rows("why", shown))["record"] == only(world.listed("tasks", "--all"))
    assert only(world.listed("tasks"))["note"] == "mine"


READERS = {
    "shorter sentences": lambda text: text.replace(", with", ". With").replace(", for", ". For"),
    "a later start": lambda text: text.replace("Please send", "Send").replace("Please book", "Book"),
    "one sentence": lambda text: text.replace(". Please", " and please"),
    "the other order": lambda text: " ".join(reversed(re.split(r"(?<=\.) ", text))).replace(", with", ". With"),
    "only the first": lambda text: text.partition(", with")[0] + ".",
    "only the second": lambda text: text.partition(". ")[2].replace(", for", ". For"),
    "neither": lambda text: "",
}


@pytest.mark.parametrize("cut", READERS)
@pytest.mark.parametrize("done", ["budget", "room"])
def test_each_decision_stays_with_its_own_ask(world, monkeypatch, cut, done):
    world.receive(TWO_ASKS)
    finished, snoozed = named(world, done)["id"], named(world, "room" if done == "budget" else "budget")["id"]
    world.run("done", finished)
    world.run("snooze", snoozed, "2026-04-01")
    for _ in range(2):  # and then by a third reader
        with monkeypatch.context() as patch:
            other_reader(patch, READERS[cut])
            world.run("reprocess")
            tasks = {task["id"]: (task["status"], task["snoozed_until"]) for task in world.listed("tasks", "--all")}
        assert tasks == {finished: ("done", None), snoozed: ("open", "2026-04-01")}
        assert done not in only(world.listed("tasks"))["title"]
        cut = "a later start"


@pytest.mark.parametrize("cut", ["only the second", "one sentence"])
def test_a_decision_never_passes_to_an_ask_that_is_still_open(world, monkeypatch, cut):
    world.receive(TWO_ASKS)
    room = named(world, "room")["id"]
    world.run("done", named(world, "budget")["id"])
    other_reader(monkeypatch, READERS[cut])
    world.run("reprocess")
    assert [task["id"] for task in world.listed("tasks")] == [room]


def test_an_ask_with_like_words_inherits_nothing(world, monkeypatch):
    with monkeypatch.context() as patch:
        other_reader(patch, lambda text: text.partition(". ")[0] + ".")
        world.receive("Please send me the budget by Friday. Please send me the slides by Friday.")
        world.run("done", named(world, "budget")["id"])
    other_reader(monkeypatch, lambda text: text.partition(". ")[2])
    world.run("reprocess")
    assert "slides" in only(world.listed("tasks"))["title"] and named(world, "budget")["status"] == "done"


@pytest.mark.parametrize(("decided", "still_open"), [(True, 0), (False, 2)])
@pytest.mark.encoder
def test_a_sentence_that_is_cut_in_two(world, monkeypatch, decided, still_open):
    world.receive("Please send the budget by Friday and book the room by Monday.")
    shown = only(world.listed("tasks"))["id"]
    if decided:
        world.run("done", shown)
    other_reader(monkeypatch, lambda text: text.replace(" and book", ". Book"))
    world.run("reprocess")
    assert len(world.listed("tasks")) == still_open and named(world, "budget")["id"] == shown


def test_the_id_of_an_ask_that_is_now_part_of_another_still_names_it(world, monkeypatch):
    world.receive(TWO_ASKS)
    shown = [task["id"] for task in world.listed("tasks")]
    other_reader(monkeypatch, READERS["one sentence"])
    world.run("reprocess")
    assert [only(world.rows("why", name))["record"] for name in shown] == 2 * world.listed("tasks", "--all")


def test_a_dropped_meeting_stays_dropped_under_another_reader(world, monkeypatch):
    world.receive("Can we meet on Thursday at 2pm, in my office?")
    meeting = only(world.listed("events"))["id"]
    world.run("drop", meeting, only(world.listed("tasks"))["id"])
    other_reader(monkeypatch, lambda text: text.replace(", in my office?", "?"))
    world.run("reprocess")
    assert [(one["id"], one["status"]) for one in world.listed("events", "--all")] == [(meeting, "cancelled")]
    assert world.listed("tasks") == []


def test_a_follow_up_is_the_same_whichever_ask_stands_for_it(world, monkeypatch):
    world.send("Could you send me the contract? Please confirm the delivery address by Friday.", at=NOON)
    shown = only(world.listed("followups"))
    assert "address" in only(world.rows("why", shown["id"]))["quote"]
    world.run("done", shown["id"])
    other_reader(monkeypatch, lambda text: text.partition(" Please")[0])
    world.run("reprocess")
    after = only(world.listed("followups", "--all"))
    assert (after["id"], after["status"]) == (shown["id"], "done")
    assert only(world.rows("why", shown["id"]))["quote"] == "Could you send me the contract?"


def test_a_bill_stays_paid_when_its_number_is_read_at_last(world, monkeypatch):
    read = reader.read_billing
    with monkeypatch.context() as patch:
        patch.setattr(reader, "read_billing", lambda *a: replace(read(*a), number=None, sentence="Invoice"))
        world.receive("Invoice 2041 for EUR 40.00 is due on 12 March 2026.", "Your bill", sender="billing@gas.example")
        shown = only(world.listed("bills"))["id"]
        world.run("bills", "paid", shown)
    world.run("reprocess")
    assert [(b["id"], b["number"], b["status"]) for b in world.listed("bills", "--all")] == [(shown, "2041", "paid")]


@pytest.mark.parametrize("title", ["Security chores", "Keys", "Send nothing to Omar"])
@pytest.mark.parametrize(
    ("ask", "answer"),
    [("Please rotate the keys by Friday.", "The keys are rotated."), (ASK, "Here is the report.")],
)
def test_a_renamed_task_is_still_closed_by_its_answer(world, title, ask, answer):
    asked = world.receive(ask)
    world.run("tasks", "edit", only(world.listed("tasks"))["id"], "--title", title)
    world.now = "2026-03-10T12:00"
    world.send(answer, answers=asked, at="2026-03-10T11:00")
    assert statuses(world, "tasks") == ["done"]


def test_a_new_title_cannot_make_an_answer_close_a_task(world):
    asked = world.receive("Please rotate the keys by Friday.")
    world.run("tasks", "edit", only(world.listed("tasks"))["id"], "--title", "Note the keys")
    world.now = "2026-03-10T12:00"
    world.send("Noted.", answers=asked, at="2026-03-10T11:00")
    assert statuses(world, "tasks") == ["open"]


def lunches(world, start="DTSTART;TZID=Europe/Berlin:20260309T120000", rule="FREQ=DAILY"):
    events = [event("DTSTART:20260401T080000Z|SUMMARY:Other", "other")]
    events += [event(f"{start}|DURATION:PT30M|SUMMARY:Lunch" + f"|RRULE:{rule}" * bool(rule), "lunch")] * bool(start)
    world.run("import", world.write(calendar(*events), "work.ics"))


@pytest.mark.parametrize("rule", ["", "FREQ=DAILY"])
def test_an_event_that_its_calendar_removed_is_gone_until_it_returns(world, rule):
    today = "DTSTART;TZID=Europe/Berlin:20260310T120000"
    lunches(world, today, rule)
    world.run("events", "edit", only(world.plan())["id"], "--note", "bring cash")
    noted = world.plan()
    lunches(world, "")
    assert world.plan() == []
    lunches(world, today, rule)
    assert world.plan() == noted


@pytest.mark.parametrize("day", ["2026-03-10", "2026-10-20"])
def test_a_note_follows_its_occurrence_when_the_series_moves(world, day):
    lunches(world)
    shown = only(world.plan(day))["id"]
    world.run("events", "edit", shown, "--note", "bring cash")
    lunches(world, "DTSTART;TZID=Europe/Berlin:20260309T150000")
    moved = only(world.plan(day))
    assert (moved["id"], moved["when"][11:16]) == (shown, "15:00") and "bring cash" in moved["detail"]
    assert "bring cash" not in only(world.plan("tomorrow"))["detail"]


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland", "Europe/London"])
@pytest.mark.parametrize("rule", ["FREQ=DAILY", "FREQ=DAILY;BYHOUR=11,12,13"])
def test_a_dropped_occurrence_with_no_zone_stays_dropped_in_another(world, zone, rule):
    def day():
        return [(e["id"], e["start"][:16], e["status"]) for e in world.listed("events", "--all", "--to", "2026-03-14")]

    lunches(world, "DTSTART:20260311T120000", rule)
    world.run("drop", next(name for name, start, _ in day() if start == "2026-03-12T12:00"))
    before = day()
    world.env["MAILDAY_TZ"] = zone
    assert day() == before


@pytest.mark.parametrize("first", ["mail", "calendar", "undated mail"])
def test_an_import_under_a_clock_that_was_ahead_does_no_lasting_harm(world, first):
    right, world.now = world.now, NEXT_YEAR
    early = world.message(BUDGET.replace("20 June", "Thursday"), "Budget")
    if first == "undated mail":
        del early["Date"]
    lunches(world, "") if first == "calendar" else world.add(early)
    world.now = right
    world.receive(ASK, at=NOON)
    assert named(world, "report")["status"] == "open" and len(world.listed("tasks")) == 1 + (first == "mail")


def test_an_import_under_a_clock_that_is_behind_leaves_the_archive_alone(world):
    world.receive(ASK, at="2026-01-05T09:00")
    right, world.now = world.now, "2025-12-01T08:00"
    world.receive("Thanks.", "Hello", at="2025-11-30T09:00")
    world.now = right
    assert world.listed("tasks", "--all") == []


def test_a_decision_under_a_wrong_clock_yields_to_the_next(world):
    world.receive(ASK, sender=DANA)
    task, right = only(world.listed("tasks"))["id"], world.now
    world.now = NEXT_YEAR
    world.run("tasks", "edit", task, "--title", "First")
    world.now = right
    world.run("tasks", "edit", task, "--title", "Second")
    assert only(world.listed("tasks"))["title"] == "Second"


def test_an_event_from_mail_is_exported_however_far_ahead(world):
    ics = calendar("METHOD:REQUEST", event("DTSTART:20290105T090000Z|SUMMARY:Reunion", "far")).decode()
    world.receive("Save the date.", "Reunion", ics=ics)
    assert "2029-01-05" in world.run("export", "json").stdout.partition('"events"')[2]


def keeping(words):
    """A reader that sees only the sentences with these words."""
    return lambda text: " ".join(one for one in re.split(r"(?<=[.?])\s", text) if words in one)


@pytest.mark.parametrize("verb", [("done", "{}"), ("snooze", "{}", "2026-04-01")])
@pytest.mark.parametrize(("before", "after"), [("think", "budget"), ("budget", "think")])
def test_a_mails_only_task_is_the_same_as_a_reply_and_as_an_ask(world, monkeypatch, verb, before, after):
    other_reader(monkeypatch, keeping(before))
    world.receive("What do you think of the stand? Please send the budget by Friday.")
    world.run(*(word.format(only(world.listed("tasks"))["id"]) for word in verb))
    old = only(world.listed("tasks", "--all"))
    other_reader(monkeypatch, keeping(after))
    world.run("reprocess")
    new = only(world.listed("tasks", "--all"))
    assert new["title"] != old["title"] and all(new[name] == old[name] for name in ("id", "status", "snoozed_until"))


def test_no_reply_is_owed_anew_for_asks_that_are_done(world, monkeypatch):
    other_reader(monkeypatch, keeping("Please"))
    world.receive(f"{TWO_ASKS} What do you think of the stand?")
    world.run("done", *(task["id"] for task in world.listed("tasks")))
    other_reader(monkeypatch, keeping("think"))
    world.run("reprocess")
    assert statuses(world, "tasks") == ["done", "done"]


@pytest.mark.parametrize("cut", [lambda text: text, lambda text: text.replace("contract", "contract too")])
@pytest.mark.parametrize(("done", "other"), [("tasks", "followups"), ("followups", "tasks")])
def test_a_promise_and_a_follow_up_never_inherit_from_each_other(world, monkeypatch, done, other, cut):
    def read_only(group, cut):
        def intents(*given):
            kind = "promise" if group == "tasks" else "ask"
            return [replace(one, kind=kind, to_writer=1) for one in intents_of(*given)[:1]]

        other_reader(monkeypatch, cut)
        monkeypatch.setattr(acts, "intents_of", intents)

    read_only(done, str)
    world.send("I'll send the budget on Thursday and could you send me the contract?")
    world.run("done", only(world.listed(done))["id"])
    read_only(other, cut)
    world.run("reprocess")
    assert (statuses(world, done), statuses(world, other)) == (["done"], ["open"])


@pytest.mark.parametrize("missed", ["Please call the hotel by Friday.", "Send the slides by Friday, please."])
def test_a_short_ask_that_is_done_closes_no_other_with_its_words(world, monkeypatch, missed):
    with monkeypatch.context() as patch:
        other_reader(patch, lambda text: "Please call.")
        world.receive(f"Please call. {missed}")
        world.run("done", only(world.listed("tasks"))["id"])

    def both(*given):
        (found, *_) = intents_of(*given)
        return [replace(found, sentence=said, title=said, confidence=1) for said in ("Please call.", missed)]

    monkeypatch.setattr(acts, "intents_of", both)
    world.run("reprocess")
    assert sorted(statuses(world, "tasks")) == ["done", "open"]


CLOSINGS = {
    "a delivery": lambda world, asked, at: world.send("Here is the budget.", answers=asked, at=at),
    "a delivery elsewhere": lambda world, asked, at: world.send("Here is the budget.", "Numbers", at=at),
    "a withdrawal": lambda world, asked, at: world.receive("Never mind, I no longer need it.", answers=asked, at=at),
}


@pytest.mark.parametrize("closing", CLOSINGS)
@pytest.mark.parametrize("loss", ["deleted", "no longer read"])
def test_a_task_that_mail_closed_stays_closed_without_the_ask_behind_it(world, monkeypatch, loss, closing):
    (world.folder / "box/new").mkdir(parents=True)
    file = world.write(asked := world.message(BUDGET, "Budget"), "box/cur/1:2,")
    world.run("import", world.folder / "box")
    world.run("tasks", "start", only(world.listed("tasks"))["id"])
    world.now = "2026-03-10T12:00"
    CLOSINGS[closing](world, asked, "2026-03-10T11:00")
    closed = only(world.listed("tasks", "--all"))
    if loss == "deleted":
        file.rename(f"{file}T")
        world.run("import", world.folder / "box")
    else:
        other_reader(monkeypatch, lambda text: "")
        world.run("reprocess")
    assert closed["status"] in ("done", "dropped") and world.listed("tasks", "--all") == [closed]


def test_a_follow_up_that_is_no_longer_read_is_still_closed_by_its_answer(world, monkeypatch):
    asked = world.send("Could you send me the contract?")
    world.run("snooze", only(world.listed("followups"))["id"], "friday")
    other_reader(monkeypatch, lambda text: "")
    world.run("reprocess")
    world.now = "2026-03-10T12:00"
    world.receive("Here is the contract.", answers=asked, at="2026-03-10T11:00")
    assert statuses(world, "followups") == ["done"]


def test_a_reminder_finds_the_snoozed_task_whose_first_ask_is_no_longer_read(world, monkeypatch):
    asked = world.receive(BUDGET, "Budget")
    world.run("snooze", shown := only(world.listed("tasks"))["id"], "2026-04-01")
    world.now = "2026-03-10T12:00"
    world.receive(f"A reminder. {BUDGET}", answers=asked, at="2026-03-10T11:00")
    other_reader(monkeypatch, lambda text: text if "reminder" in text else "")
    world.run("reprocess")
    assert [(task["id"], task["snoozed_until"]) for task in world.listed("tasks", "--all")] == [(shown, "2026-04-01")]
