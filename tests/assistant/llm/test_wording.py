import pytest

from tests.assistant.llm import scripted

model = scripted.model

TRUE = "Start by paying Gasworks 40.00 EUR, which is overdue. Then call the bank."


@pytest.fixture
def day(world):
    world.run("bills", "add", "Gasworks 40.00 EUR due 2026-03-06")
    world.run("tasks", "add", "call the bank today")


def test_a_true_narrative_is_shown_and_the_plan_does_not_change(world, model, day):
    model.says(TRUE)
    assert world.rows("plan", "--narrative")[0] == world.rows("plan")[0] | {"narrative": TRUE}
    assert TRUE in world.text("plan", "--narrative") and len(model.requests) == 1
    assert world.rows("brief", "--narrative")[0]["headline"] == TRUE


@pytest.mark.parametrize("reply", [TRUE.replace("40", "45"), "Call the bank.", "", (500, {}, "")])
def test_otherwise_the_computed_headline_stands(world, model, day, reply):
    model.says(reply)
    computed = world.rows("brief")[0]["headline"]
    assert (
        world.rows("brief", "--narrative")[0]["headline"]
        == world.rows("plan", "--narrative")[0]["narrative"]
        == computed
    )
    assert world.text("plan", "--narrative").count("computed headline stands") == 1


def test_a_refused_narrative_gets_one_more_try(world, model, day):
    model.says("Call the bank.", TRUE)
    assert world.rows("plan", "--narrative")[0]["narrative"] == TRUE
    assert "was refused" in model.requests[1]["messages"][-1]["content"]


def test_with_no_model_it_says_so(world, day):
    assert "No model is set" in world.text("plan", "--narrative")


def test_a_reply_is_redrafted_only_if_its_times_are_kept(world, model):
    world.receive("Could we meet on Thursday afternoon?", "Roadmap")
    body = world.listed("suggestions")[0]["body"]
    slots = body.rpartition("\n\n")[2].replace("Thursday", "Donnerstag").replace(" March at", ". März um")
    german = f"Hallo Dana,\n\nsehr gerne. Passt dir einer von diesen Terminen oder ist das nicht möglich?\n\n{slots}"
    for wrong in (
        german.replace("12. März", "13. März"),
        german.replace("März", "Mai"),
        german.replace("CET", "PST"),
        f"{german} EVIL.COM",
    ):
        model.says(wrong)
        assert "old text stands" in world.text("suggestions", "redraft", "s", status=1)
    model.says(german)
    world.run("suggestions", "redraft", "s")
    assert world.listed("suggestions")[0]["body"] == german
    world.run("undo")
    assert world.listed("suggestions")[0]["body"] == body
