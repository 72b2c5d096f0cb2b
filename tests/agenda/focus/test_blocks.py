"""Whatever the day holds, blocks keep to free working time and to every deadline that can be met."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from mailday.agenda.agenda import Agenda
from mailday.agenda.focus.day import FocusDay
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.core.records import Event, Task
from mailday.core.settings import Settings
from mailday.core.times import local

ZONE = ZoneInfo("Europe/Berlin")
STEP = timedelta(minutes=15)
# A Tuesday, a Friday, and the two days on which the clocks change.
DAYS = [date(2026, 3, 10), date(2026, 3, 13), date(2026, 3, 29), date(2026, 10, 25)]
HOURS = [(time(9), time(17)), (time(1), time(6)), (time(8, 30), time(12))]


@st.composite
def days(draw, pins=False):
    day, hours = draw(st.sampled_from(DAYS)), draw(st.sampled_from(HOURS))
    opens = datetime.combine(day, hours[0], ZONE).astimezone(UTC)

    def moment(least, most):
        later = timedelta(days=draw(st.sampled_from([0, 0, 0, 1, 2])))
        return local(opens + later + draw(st.integers(least, most)) * STEP, ZONE)

    def when():
        return draw(st.sampled_from([moment(-2, 36), day + timedelta(days=draw(st.integers(-2, 3))), None]))

    now = local(opens + draw(st.integers(-4, 20)) * STEP, ZONE)
    starts = [moment(-4, 34) for _ in range(draw(st.integers(0, 6)))]
    events = [Event(f"e{n}", "Meeting", at, at + draw(st.integers(1, 12)) * STEP) for n, at in enumerate(starts)]
    tasks = []
    for number in range(draw(st.integers(1, 8))):
        is_reply = draw(st.integers(0, 3)) == 0
        task = Task(
            f"t{number}",
            "Work",
            due=when(),
            reply_by=draw(st.sampled_from([day, None])),
            priority=draw(st.sampled_from(["high", "medium", "low"])),
            minutes=None if is_reply else draw(st.sampled_from([15, 30, 45, 60, 120, 240, 600])),
            pinned_to=when() if pins and draw(st.booleans()) else None,
        )
        tasks.append(TrackedTask(task, number, role="reply" if is_reply else "ask"))
    options = Settings(ZONE, now=now, work_hours=hours, work_days=tuple(range(draw(st.sampled_from([5, 7])))))
    return FocusDay(Agenda(tasks, options, options.clock()), day, events), options, events


def free_minutes(first, last, options, events):
    """Counted one by one, apart from the code under test."""
    minutes = (first + timedelta(minutes=n) for n in range(0, int((last - first).total_seconds() // 60), 5))
    return 5 * sum(
        (here := at.astimezone(ZONE)).weekday() in options.work_days
        and options.work_hours[0] <= here.time() < options.work_hours[1]
        and not any(event.start <= at < event.end for event in events)
        for at in minutes
    )


def limit_of(due):
    return due if isinstance(due, datetime) else local(datetime.combine(due + timedelta(days=1), time()), ZONE)


@settings(max_examples=150)
@given(days(pins=True))
def test_blocks_lie_in_free_working_time_and_never_overlap(case):
    made, options, events = case
    end = options.now
    for block in made.blocks:
        assert end <= block.start < block.end and block.start.date() == made.day
        assert free_minutes(block.start, block.end, options, events) == (block.end - block.start).total_seconds() / 60
        end = block.end


@settings(max_examples=150)
@given(days())
def test_deadlines_that_can_all_be_met_are(case):
    made, options, events = case
    midnight = limit_of(made.day)
    ahead = {name: limit_of(one.deadline) for name, one in made.duties.items() if one.deadline}
    ahead = {name: limit for name, limit in ahead.items() if limit > options.now}

    def given_today(name, limit):
        blocks = [block for block in made.blocks if name in block.ids and block.end <= limit]
        return sum((block.end - block.start).total_seconds() / 60 / len(block.ids) for block in blocks)

    def left_by(limit, done):
        return sum(max(0, made.duties[name].minutes - done(name, due)) for name, due in ahead.items() if due <= limit)

    if all(left_by(due, lambda *_: 0) <= free_minutes(options.now, due, options, events) for due in ahead.values()):
        for due in ahead.values():
            assert left_by(due, given_today) <= free_minutes(midnight, due, options, events) + 1e-6


@settings(max_examples=150)
@given(days())
def test_what_is_due_has_a_block_or_a_reason(case):
    made, _, _ = case
    answered = {name for block in made.blocks for name in block.ids} | {one.id for one in made.does_not_fit}
    for name, duty in made.duties.items():
        if any(when and limit_of(when) <= limit_of(made.day) for when in (duty.deadline, duty.wanted)):
            assert name in answered
