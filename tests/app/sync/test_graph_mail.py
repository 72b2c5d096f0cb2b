"""What is particular to Graph. The rest is in the contract of mail sources."""

import pytest

from tests.sources.fake_graph import GraphMailbox
from tests.world import ASK


@pytest.fixture
def box(world, serve):
    made = GraphMailbox(serve)
    account = made.account
    world.run(
        "accounts", "add", "mail", "--graph-mail", account.url, "--user", account.user, "--token-command", "echo t0k"
    )
    return made


def test_subfolders_are_read_and_a_dead_token_fetches_nothing_twice(world, box):
    box.folders.append("Clients")
    id = box.deliver(world.message("Which font do you prefer?"), "Clients/Dana")
    box.deliver(world.message(ASK, "Unsent", sender="bo@other.example"), "Outbox")
    assert world.rows("sync")[0]["messages"] == len(world.plan()) == 1
    box.answer(id)
    box.oldest_token, box.server.requests[:] = len(box.log), []
    world.run("sync")
    assert world.plan() == [] and not any("$value" in one.path for one in box.server.requests)


def test_a_long_wait_is_kept_across_commands(world, box):
    box.deliver(world.message(ASK))
    box.before = lambda request: (429, {"Retry-After": 120}, "") if "$value" in request.path else None
    assert "limiting requests" in world.text("sync", status=1) and "is failing" in world.text("plan")
    box.before, box.server.requests[:], world.now = lambda _: None, [], "2026-03-10T08:01"
    assert "60 more seconds" in world.text("sync", status=1) and box.server.requests == []
    world.now = "2026-03-10T08:02"
    world.run("sync")
    assert len(world.plan()) == 1


def test_a_reply_is_made_by_create_reply_and_left_alone_once_it_is_sent(world, box):
    asked = box.deliver(world.message("Could we meet on Thursday afternoon?", "Dana's plan"))
    world.run("sync")
    world.run("suggestions", "approve", "s")
    ((id, draft),) = [pair for pair in box.messages.items() if pair[1]["folder"] == "Drafts"]
    assert draft["answers"] == asked
    box.move(id, "Sent")
    assert "alone" in world.text("undo") and len(box.contents("Sent")) == 1


def test_a_flag_makes_a_task_and_the_brief_gets_a_folder(world, box):
    world.run("config", "stars", "tasks")
    id = box.deliver(world.message("The fair went well.", "Fair"))
    world.run("sync")
    box.change(id, flag="flagged")
    world.run("sync")
    world.run("accounts", "enable", "mail", "brief")
    assert world.rows("sync")[0]["messages"] == 0 and len(world.plan()) == len(box.contents("Mailday")) == 1
