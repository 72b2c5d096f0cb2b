from datetime import UTC, datetime

import pytest
from msgspec import to_builtins

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.finishing import Walked, finish
from mailday.agenda.tracked import Agenda, Tracked
from mailday.core.records import Task
from mailday.core.settings import Settings

NOW = datetime(2026, 3, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("first_messages", "statuses"),
    [([7], ["done"]), ([8, 7], ["open", "done"]), ([8], ["open", "done"]), ([7, 7], ["open", "open", "done"])],
)
def test_a_decision_whose_anchor_is_gone_goes_to_the_only_task_of_its_mail_else_to_its_snapshot(
    first_messages, statuses
):
    tasks = [Tracked(Task(f"t{n}", "Send it"), [n], messages=[key]) for n, key in enumerate(first_messages)]
    target = Target("task", (99,), {"status": "done"}, to_builtins(Task("t99", "Send it")), messages=(7,))
    decision = Decision(NOW, "done", "finished", (target,))
    agenda = finish(Walked(Agenda(tasks), frozenset()), [decision], Settings(), NOW, NOW.date())
    assert [tracked.record.status for tracked in agenda.tasks] == statuses
