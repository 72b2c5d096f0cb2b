"""Replays a mailbox day by day, to see how long its plans get and what is in them.

python bench/replay.py ~/mail/allen-p America/Chicago 2001-10-22 30
"""

import argparse
import random
import statistics
import tempfile
from datetime import date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from mailday import DailyPlan, Mailday

MORNING = time(8)


def replay(mailbox: Path, zone: str, first: date, days: int) -> list[DailyPlan]:
    """One import on the first morning, then each morning's plan. Mail makes no records before its date."""
    mornings = [datetime.combine(first + timedelta(days=day), MORNING, ZoneInfo(zone)) for day in range(days)]
    plans = []
    with tempfile.TemporaryDirectory() as home:
        for morning in mornings:
            with Mailday(home, tz=zone, now=morning.isoformat()) as mailday:
                if not plans:
                    mailday.import_paths(mailbox)
                plans.append(mailday.plan())
    return plans


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mailbox", type=Path)
    parser.add_argument("zone", help="the owner's IANA zone")
    parser.add_argument("first", type=date.fromisoformat, help="the first day, as YYYY-MM-DD")
    parser.add_argument("days", type=int)
    parser.add_argument("--sample", type=int, default=25, help="how many distinct items to print (default: 25)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.days < 1:
        parser.error("days must be at least 1")

    plans = replay(options.mailbox, options.zone, options.first, options.days)
    sizes = [len(plan.items) for plan in plans]
    first_seen = {item.id: (plan.date, item) for plan in reversed(plans) for item in plan.items}
    print(f"median plan {statistics.median(sizes):g}, largest {max(sizes)}, distinct items {len(first_seen)}")
    chosen = random.Random(options.seed).sample(sorted(first_seen), min(options.sample, len(first_seen)))
    for day, item in sorted((first_seen[name] for name in chosen), key=lambda seen: (seen[0], seen[1].id)):
        print(f"{day}  {item.kind:8}  {item.title}\n{'':22}{item.detail}")


if __name__ == "__main__":
    main()
