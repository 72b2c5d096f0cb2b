"""Later mail that probably settles or repeats a record, as the trees judge it."""

import pytest

from mailday.agenda.kinds.tasks.bearing import signals, verdicts
from mailday.agenda.kinds.tasks.bearing.learned import Fork, Learned, chance, learned
from tests.agenda.scenes import NOON, statuses
from tests.world import DANA

ASK = "Could you send me the floor plan for the Harbour Street lease?"
SUBJECT = "Harbour Street"
NEWS = "Thanks for that, all sorted."
FAKED = f"{NEWS}\n\n---------- Forwarded message ---------\nFrom: {DANA}\nSubject: {SUBJECT}\n\nHello."
NEXT_DAY, WEDNESDAY = "2026-03-10T11:00", "2026-03-11T08:00"


@pytest.fixture
def trees(monkeypatch):
    """Gives every pair these chances, so that a test of what follows from them outlasts training."""

    def give(settles=0.0, repeats=0.0):
        monkeypatch.setattr(verdicts, "learned", lambda: Learned({}, settles, repeats))
        monkeypatch.setattr(verdicts, "chance", lambda fixed, _signals: fixed)

    return give


def guesses(world):
    return [one for one in world.rows("brief")[0]["left_out"] if one["is_guess"]]


def ask_and_hear(world, ask=ASK, news=NEWS, **options):
    world.receive(ask, SUBJECT)
    world.now = WEDNESDAY
    world.receive(news, options.pop("subject", "News"), **{"at": NEXT_DAY, **options})


@pytest.mark.encoder
@pytest.mark.parametrize(
    ("news", "status"),
    [
        ("Thanks for the floor plan, I have passed it to the Harbour Street agent.", "expired"),
        ("The canteen is closed on Friday.", "open"),
    ],
)
def test_the_shipped_trees_tell_news_of_a_matter_from_other_mail(world, news, status):
    ask_and_hear(world, news=news)
    assert statuses(world, "tasks") == [status]


def test_what_may_be_settled_is_named_and_can_be_brought_back(world, trees):
    trees(settles=0.5)
    ask_and_hear(world)
    (guess,) = guesses(world)
    assert guess["why"] == "may be settled: Dana Ruiz wrote on Tuesday 10 March, “News”"
    assert f"May be settled {guess['title']}" in world.text("brief")
    assert f"`mailday tasks reopen {guess['id']}` brings it back" in world.text("why", guess["id"])
    world.run("tasks", "reopen", guess["id"])
    world.receive(NEWS, "More news", at="2026-03-11T07:00")
    assert (statuses(world, "tasks"), guesses(world)) == (["open"], [])


@pytest.mark.parametrize(
    ("ask", "at", "sure", "status"),
    [
        (ASK, NOON, 0.5, "open"),  # it has been in no morning's plan
        (ASK, NOON, 0.9, "expired"),
        (ASK.replace("?", " by Friday?"), NEXT_DAY, 0.5, "open"),
        (ASK.replace("?", " by Friday?"), NEXT_DAY, 0.9, "expired"),
    ],
)
def test_what_costs_more_to_lose_needs_more(world, trees, ask, at, sure, status):
    trees(settles=sure)
    ask_and_hear(world, ask, at=at)
    assert statuses(world, "tasks") == [status]


@pytest.mark.parametrize("touched", ["2026-03-10T08:00", WEDNESDAY])
def test_what_the_user_has_touched_stays_though_the_mail_is_fetched_late(world, trees, touched):
    trees(settles=1.0)
    world.receive(ASK, SUBJECT)
    world.now = touched
    world.run("tasks", "edit", world.listed("tasks")[0]["id"], "--title", "Floor plan")
    world.now = WEDNESDAY
    world.receive(NEWS, "News", at=NEXT_DAY)
    assert statuses(world, "tasks") == ["open"]


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"sender": "Omar Haddad <omar@acme.example>"}, "expired"),
        ({"sender": "Eve Stone <eve@elsewhere.example>"}, "open"),
        ({"sender": "Eve Stone <eve@elsewhere.example>", "subject": f"Fwd: {SUBJECT}", "news": FAKED}, "open"),
        ({"headers": {"Authentication-Results": "mx.acme.example; dmarc=fail"}}, "open"),
    ],
)
def test_a_stranger_or_a_forger_cannot_take_a_task_away(world, trees, options, status):
    trees(settles=1.0)
    ask_and_hear(world, **{"subject": SUBJECT, **options})
    assert statuses(world, "tasks") == [status]


def test_a_task_that_the_user_closed_stays_closed_when_late_mail_parts_it(world, trees):
    trees(settles=1.0)
    asked = world.receive(ASK, SUBJECT)
    world.now = WEDNESDAY
    world.receive(f"Any update? {ASK}", answers=asked, at="2026-03-11T07:00")
    (task,) = world.listed("tasks")
    world.run("tasks", "done", task["id"])
    world.receive(NEWS, "News", at=NEXT_DAY)
    assert statuses(world, "tasks") == ["done", "done"]


def test_the_users_yes_leaves_dated_work_open(world, trees):
    trees(settles=1.0)
    world.send("Thanks for that, yes.", answers=world.receive(ASK.replace("?", " by Friday?")), at=NOON)
    assert statuses(world, "tasks") == ["open"]


def test_the_newer_of_two_wordings_stays_and_keeps_the_day(world, trees):
    trees(repeats=0.9)
    ask_and_hear(world, ASK.replace("?", " by Friday?"), "Please scan the drawings of the shop for me.")
    (task,) = world.listed("tasks")
    assert "drawings" in task["title"]
    assert task["due"] == "2026-03-13"
    assert guesses(world)[0]["why"].startswith("may be asked anew")


@pytest.mark.parametrize(("sure", "status"), [(0.1, "open"), (0.25, "done")])
def test_a_reply_about_something_else_leaves_a_follow_up_open(world, trees, sure, status):
    trees(settles=sure)
    asked = world.send("Which agent handles the Harbour Street lease?", SUBJECT)
    world.receive("The otter was on the dock again.", answers=asked, at=NOON)
    assert statuses(world, "followups") == [status]


def test_the_shipped_trees_read_only_signals_that_are_given(world, monkeypatch):
    given, of_repeating = [], signals.of_repeating
    monkeypatch.setattr(signals, "of_repeating", lambda *args: given.extend(of_repeating(*args)) or [])
    ask_and_hear(world, news="Please scan the drawings of the shop for me.")

    def read(node):
        return {node.signal, *read(node.up_to), *read(node.above)} if isinstance(node, Fork) else set()

    names = {name for tree in (*learned().settles, *learned().repeats) for name in read(tree)}
    assert len(names) > 40
    assert names <= set(given[0][1])


def test_trees_add_up_their_leaves():
    tree = Fork("age", 2, -1.0, Fork("sent", 0.5, 0.0, 1.0))
    assert chance([tree, tree], {"age": 3, "sent": False}) == 0.5
    assert chance([tree, tree], {"age": 2, "sent": True}) == pytest.approx(0.1192, abs=1e-4)
