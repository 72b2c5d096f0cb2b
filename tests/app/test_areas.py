import pytest

HOME = "mia@post.example"
NAMES = ("Bo", "Dana", "Rex", "Uli")


@pytest.fixture(autouse=True)
def _two_lives(world):
    world.env["MAILDAY_ME"] = f"me@acme.example, {HOME}"
    world.receive("Please send me the report by Friday.")
    world.receive("Please send me the photos by today.", "Photos", sender="Uli <uli@post.example>", to=HOME)
    world.run("config", "areas", f"work: acme.example; home: {HOME}")


def titles(world, *args):
    (made,) = world.rows(*args)
    items = made.get("first") or made.get("plan", made)["items"]
    return sorted(name for name in NAMES for item in items if name in str(item))


@pytest.mark.parametrize("view", ["plan", "brief", "focus"])
def test_a_view_leaves_out_the_other_areas_but_never_what_has_none(world, view):
    world.run("add", "call Bo today")
    world.run("add", "feed Rex today", "--area", "home")
    assert titles(world, view, "--area", "work") == ["Bo", "Dana"]
    assert titles(world, view, "--area", "Home") == ["Bo", "Rex", "Uli"]
    assert "Use work or home" in world.text(view, "--area", "garden", status=1)


def test_a_sender_and_the_users_own_word_beat_the_address(world):
    world.run("config", "areas", f"work: acme.example, uli@post.example; home: {HOME}")
    assert titles(world, "plan", "--area", "work") == ["Dana", "Uli"]
    world.run("tasks", "edit", world.listed("tasks")[0]["id"], "--area", "home")
    assert len(titles(world, "plan", "--area", "work")) == len(titles(world, "plan", "--area", "home")) == 1


def test_a_meeting_of_another_area_still_takes_its_time(world):
    world.run("add", "dentist today 9-11am", "--area", "home")
    assert world.rows("focus", "--area", "work")[0]["blocks"][0]["start"][11:16] == "11:00"


def test_sharing_a_private_domain_makes_nobody_a_colleague(world):
    assert "internal" not in [row["category"] for row in world.rows("triage")]
    world.run("config", "areas", "")
    assert "internal" in [row["category"] for row in world.rows("triage")]


def test_a_changed_setting_keeps_the_other_lines(world):
    path = world.write('# mine\nWork-Hours = "8-12"\nbrief_at = "07:30"  # early\n', "home/config.toml")
    world.run("config", "work_hours", "10-18")
    assert "not a valid" in world.text("config", "brief_at", "dawn", status=1)
    assert path.read_text() == '# mine\nbrief_at = "07:30"  # early\nwork_hours = "10:00-18:00"\n'
