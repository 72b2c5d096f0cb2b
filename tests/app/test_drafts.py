from email import message_from_bytes, policy

import pytest

from tests.world import ME


def parsed(data):
    return message_from_bytes(data, policy=policy.default)


@pytest.fixture
def proposal(world):
    return world.receive("Could we meet on Thursday afternoon?", "Roadmap", at="2026-03-09T09:00-05:00")


def test_a_draft_answers_the_thread_with_slots_in_both_zones(world, proposal):
    draft = parsed(world.run("suggestions", "draft", "s").stdout_bytes)
    assert (draft["From"], draft["To"], draft["Subject"]) == (ME, proposal["From"], "Re: Roadmap")
    assert draft["In-Reply-To"] == draft["References"] == proposal["Message-ID"]
    assert "Thursday 12 March" in draft.get_content() and "your time" in draft.get_content()
    assert world.rows("history") == []


def test_offered_times_are_free_however_far_ahead_they_must_be(world, proposal):
    for first, last in [("2026-03-10T09:00", "2026-03-25T00:00"), ("2026-03-25T00:00", "2026-04-14T00:00")]:
        (added,) = world.rows("events", "add", "survey tomorrow 9am")
        world.run("events", "edit", added["id"], "--start", first, "--end", last)
    (suggestion,) = world.listed("suggestions")
    assert [slot["start"][:10] for slot in suggestion["slots"]] == ["2026-04-14", "2026-04-15", "2026-04-16"]


def test_approving_saves_the_edited_text_and_undo_removes_it(world, proposal):
    world.run("suggestions", "edit", "s", "--body", "-", stdin="Grüße, Thursday it is.")
    world.run("suggestions", "approve", "s")
    (path,) = (world.home / "drafts").iterdir()
    assert parsed(path.read_bytes()).get_content().strip() == "Grüße, Thursday it is."
    assert world.listed("suggestions") == []
    assert "is approved" in world.text("suggestions", "approve", "s", status=1)
    world.run("undo")
    assert not path.exists() and len(world.listed("suggestions")) == 1


def test_undo_leaves_a_draft_that_the_user_changed(world, proposal):
    world.run("suggestions", "approve", "s")
    (path,) = (world.home / "drafts").iterdir()
    path.write_bytes(path.read_bytes() + b"One more thing.")
    world.run("undo")
    assert path.exists()


@pytest.mark.encoder
def test_mail_cannot_add_headers_to_a_draft(world):
    world.add(
        b"From: =?utf-8?q?Eve=0D=0ABcc:_spy@evil.example?= <eve@client.example>\nTo: me@acme.example\n"
        b"Date: Mon, 9 Mar 2026 09:00:00 +0100\nMessage-ID: <a@b>\n"
        b"Subject: =?utf-8?q?Hi=0D=0ABcc:_spy@evil.example_=3D=3Futf-8=3Fq=3F=3D0ACc:_x@y=3F=3D?=\n\n"
        b"Could we meet on Thursday afternoon?\n"
    )
    draft = parsed(world.run("suggestions", "draft", "s").stdout_bytes)
    assert "Bcc" not in draft and "Cc" not in draft
    assert [address.addr_spec for address in draft["To"].addresses] == ["eve@client.example"]


def test_a_quiet_followup_gets_a_nudge_that_can_be_dismissed(world):
    asked = world.send("Could you send me the contract?", "Contract", at="2026-03-02T09:00")
    assert parsed(world.run("suggestions", "draft", "s").stdout_bytes)["In-Reply-To"] == asked["Message-ID"]
    world.run("suggestions", "dismiss", "s")
    world.now = "2026-03-12T08:00"
    assert world.listed("suggestions") == []
    assert len(world.listed("followups")) == 1
