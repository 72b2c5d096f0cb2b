"""Talk on a list is only skimmed, unless it turns out to concern the user."""

LIST = {"List-Id": "<ops.lists.example>", "List-Post": "<mailto:ops@lists.example>"}
TO_LIST = {"to": "ops@lists.example", "headers": LIST}


def test_a_holding_answer_on_a_list_is_read_whichever_is_imported_first(world):
    asked = world.message(
        "Dana, could you send me the patch?", sender="me@acme.example", at="2026-03-06T09:00", **TO_LIST
    )
    world.receive("I will look into it next week.", answers=asked, **TO_LIST)
    world.add(asked)
    assert ["next week" in followup["note"] for followup in world.listed("followups")] == [True]


def test_list_mail_is_read_once_it_is_known_to_name_the_user(world):
    world.receive("Priya, could you send the report by Friday?", **TO_LIST)
    assert world.plan() == []
    world.env["MAILDAY_ME"] = "priya@acme.example"
    assert [task["due"] for task in world.listed("tasks")] == ["2026-03-13"]
