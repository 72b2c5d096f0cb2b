"""What `mailday recommend` accepts."""

import json

import pytest

TASK = {"action": {"id": "a1", "type": "task"}}


@pytest.mark.parametrize(
    ("text", "answers"),
    [(json.dumps(TASK, indent=2), 1), (f"{json.dumps(TASK)}\n\n{json.dumps(TASK)}\n", 2), (json.dumps([TASK] * 3), 3)],
)
def test_one_object_lines_or_an_array(world, text, answers):
    keys = ["action_id", "recommendation", "confidence", "reason", "tool_call"]
    assert [list(row) for row in world.rows("recommend", "-", stdin=text)] == [keys] * answers


@pytest.mark.parametrize(
    "given",
    ["2026-03-12T09:00:00Z", "2026-03-12T10:00", "Thursday at 10am", {"start": "2026-03-12T10:00:00+01:00"}],
)
def test_a_date_is_an_iso_string_a_phrase_or_an_object(world, given):
    request = {"action": {"id": 7, "type": "Schedule", "dates": [given], "contacts": ["Dana <Dana@client.example>"]}}
    [row] = world.rows("recommend", world.write(json.dumps(request)))
    args = row["tool_call"]["args"]
    assert (args["start"], args["attendees"]) == ("2026-03-12T10:00:00+01:00", ["dana@client.example"])


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ("{oops", "JSON"),
        ('{"memory": {}}', "action"),
        ('{"action": {"type": "task"}}', "id"),
        ('{"action": {"id": "a", "type": "chore"}}', "action.type"),
        ('{"action": {"id": "a", "type": "task", "confidence": "high"}}', "confidence"),
        ('{"action": {"id": "a", "type": "task"}, "memory": {"events": [{"start": "soon"}]}}', "memory.events.start"),
    ],
)
def test_a_bad_request_is_named_and_the_others_are_answered(world, bad, named):
    result = world.run("recommend", "-", "--json", stdin=f"{bad}\n{json.dumps(TASK)}\n", status=3)
    assert named in result.stderr
    assert json.loads(result.stdout)["action_id"] == "a1"
