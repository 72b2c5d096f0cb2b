from tests.world import ASK

VIP = "Mail from `client.example` is `urgent_customer`."


def test_add_shows_the_reading_and_saves_nothing_unasked(world):
    world.receive(ASK)
    shown = world.text("rules", "add", VIP, status=1)
    assert "If the sender is at client.example" in shown and "1 stored message would change" in shown
    assert world.rows("triage")[0]["category"] == "other"


def test_the_first_add_keeps_the_default_rules_and_later_ones_come_first(world):
    world.receive(ASK)
    defaults = [bullet["text"] for bullet in world.rows("rules", "check")]
    world.run("rules", "add", "--yes", "Mail from `client.example` is `marketing`.")
    assert world.plan() == []
    world.run("rules", "add", "--yes", VIP)
    assert [bullet["text"] for bullet in world.rows("rules", "check")][2:] == defaults
    assert world.outline() == [("task", "2026-03-09")]
    assert "already" in world.text("rules", "add", "--yes", VIP, status=1)


def test_add_keeps_a_files_text_and_line_ends(world):
    path = world.write("# Mine\r\n\r\n- Subjects with “café” are `marketing`.".encode("utf-16"))
    world.run("rules", "add", "--yes", "--rules", path, VIP)
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")
    assert [b["status"] for b in world.rows("rules", "check", "--rules", path)] == ["enforced", "enforced"]


def test_diff_shows_what_would_change_and_changes_nothing(world):
    world.add(world.message(ASK), world.message("Hello.", "Hi", sender="bo@other.example"))
    (change,) = world.rows("rules", "diff", world.write(f"- {VIP}"))
    assert (change["subject"], change["before"]["category"], change["after"]["category"]) == (
        "Report",
        "other",
        "urgent_customer",
    )
    assert {row["category"] for row in world.rows("triage")} == {"other"}


def test_check_counts_matches_and_names_bullets_that_never_win(world):
    world.env["MAILDAY_RULES"] = str(world.write(f"- {VIP}\n- Subjects with `report` are `marketing`.\n"))
    world.add(world.message(ASK), world.message("Hello.", "Hi"))
    assert [(b["matches"], b["wins"]) for b in world.rows("rules", "check")] == [(2, 2), (1, 0)]
    assert "always does: line 2" in world.text("rules", "check")


def test_undo_takes_a_rule_back_unless_the_file_was_edited_since(world):
    path = world.home / "email-triage-rules" / "SKILL.md"
    world.run("rules", "add", "--yes", VIP)
    world.run("undo")
    assert not path.exists()
    world.run("rules", "add", "--yes", VIP)
    path.write_text("- Mine.")
    assert "mailday history" in world.text("undo", status=1) and path.read_text() == "- Mine."
