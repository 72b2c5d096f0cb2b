import pytest

CONFIG = 'bill_horizon_days = 3\nwork_hours = "8:30-16:00"\nwork_days = "sun-thu"\n'


def shown(world, *options):
    return {row["name"]: (row["value"], row["origin"]) for row in world.rows("config", *options)}


def test_config_shows_each_value_and_its_origin(world):
    world.write(CONFIG + 'tz = "Asia/Tokyo"\nme = "file@acme.example"', "home/config.toml")
    settings = shown(world, "--tz", "Europe/Oslo")
    assert settings["tz"] == ("Europe/Oslo", "option")
    assert settings["me"] == ("me@acme.example", "MAILDAY_ME")
    assert settings["work_hours"] == ("08:30-16:00", "config.toml")
    assert settings["work_days"] == ("mon, tue, wed, thu, sun", "config.toml")
    assert settings["task_window_days"] == (0, "default")


@pytest.mark.parametrize(
    "saved",
    [
        CONFIG.encode("utf-8-sig"),
        CONFIG.replace("\n", "\r\n").encode("utf-16"),
        CONFIG.replace('= "', "= “").replace('"', "”").encode(),
        CONFIG.upper().replace("_", "-").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(world, saved):
    world.write(CONFIG, "home/config.toml")
    clean = shown(world)
    world.write(saved, "home/config.toml")
    assert shown(world) == clean


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("bill_horizon = 3", "Did you mean `bill_horizon_days`"),
        ("bill_horizon_days = -1", "whole number"),
        ('work_hours = "17:00-09:00"', "24-hour clock"),
        ("tz = Europe/Berlin", 'key = "value"'),
        (f'brief_at = "{"7" * 30}"', "24-hour clock"),
        (f'work_hours = "9-{"7" * 30}"', "24-hour clock"),
        pytest.param("me = " + "[" * 5_000, 'key = "value"', id="deep"),
        pytest.param("sync_minutes = " + "7" * 5_000, 'key = "value"', id="long"),
    ],
)
def test_a_wrong_setting_is_named_with_its_remedy(world, line, remedy):
    world.write(line, "home/config.toml")
    assert remedy in world.text("plan", status=1)


def test_horizons_change_the_plan(world):
    world.run("bills", "add", "rent 900 EUR due 20 March")
    world.run("tasks", "add", "call Bo thursday")
    assert world.plan() == []
    world.write("bill_horizon_days = 10\ntask_window_days = 2", "home/config.toml")
    assert world.outline() == [("task", "2026-03-12"), ("bill", "2026-03-20")]


def test_a_tilde_that_names_no_user_is_part_of_the_path(world):
    world.write('rules = "~my rules/SKILL.md"', "home/config.toml")
    assert shown(world)["rules"][0] == str(world.home / "~my rules" / "SKILL.md")
