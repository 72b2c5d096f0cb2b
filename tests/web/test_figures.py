from datetime import UTC, date, datetime

from mailday.core.records import Event
from mailday.core.settings import Settings
from mailday.web.figures import timeline


def at(hour):
    return datetime(2026, 3, 10, hour, tzinfo=UTC)


def test_events_that_overlap_share_the_width_and_clash_unless_one_leaves_the_time_free():
    events = [
        Event("workshop", "", at(9), at(13)),
        Event("call", "", at(9), at(10)),
        Event("review", "", at(11), at(12)),
        Event("lunch", "", at(13), at(14)),
        Event("visit", "", at(15), at(17)),
        Event("reminder", "", at(16), at(17), busy=False),
    ]
    blocks = timeline(events, date(2026, 3, 10), Settings(UTC, now=at(8))).blocks
    assert {block.id: (block.lane, block.lanes, block.style) for block in blocks} == {
        "call": (0, 2, "clash"),
        "workshop": (1, 2, "clash"),
        "review": (0, 2, "clash"),
        "lunch": (0, 1, "confirmed"),
        "visit": (0, 2, "confirmed"),
        "reminder": (1, 2, "confirmed"),
    }
