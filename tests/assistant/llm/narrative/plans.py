"""Made-up plans for Tuesday 10 March 2026, and the narratives about them."""

import tomllib
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.plan import rank_day
from mailday.agenda.tracked import Change
from mailday.core.records import Bill, Event, Task

NOW = datetime(2026, 3, 10, 8, 30, tzinfo=ZoneInfo("America/New_York"))


def march(day, clock=""):
    return (
        datetime.fromisoformat(f"2026-03-{day:02}T{clock}").replace(tzinfo=NOW.tzinfo) if clock else date(2026, 3, day)
    )


def event(title, start, end, **more):
    return Event(title, title, march(10, start), march(10, end), **more)


def bill(payee, day, amount, currency, **more):
    return Bill(f"{payee} {day}", payee, march(day), amount=Decimal(amount), currency=currency, **more)


def task(title, due=None, **more):
    return Task(title, title, due=due, **more)


def waiting(who, what, due=None, note=""):
    return task(f"Waiting for {who}: {what}", due, wait_for=f"{who.lower()}@mail.example", note=note)


def from_mail(task, role="ask", day=9, uid=""):
    return TrackedTask(task, role=role, event=uid, trail=(Change(march(day, "10:00"), "", email_id="1@mail.example"),))


def asked(day, who, what, due, note):
    return from_mail(waiting(who, what, due, note), "followup", day)


def plan_of(*records):
    tracked = {one.record.id: one for one in records if isinstance(one, TrackedTask)}
    records = [one.record if isinstance(one, TrackedTask) else one for one in records]
    events, bills, tasks = ([r for r in records if isinstance(r, kind)] for kind in (Event, Bill, Task))
    return rank_day(NOW.date(), now=NOW, events=events, bills=bills, tasks=tasks, tracked_tasks=tracked)


PLANS = {
    "studio": plan_of(
        asked(5, "Tobias", "the boundary survey", march(9), "asked Thursday 5 March, “Quay Street survey”"),
        from_mail(
            task(
                "Reply to Callum about “Atrium lighting”",
                reply_by=march(10),
                note="from Callum Reid, “Atrium lighting”",
            )
        ),
        from_mail(
            task("Send Ingrid the window schedule", march(13), reply_by=march(10), note="from Ingrid Solheim, “Tender”")
        ),
        from_mail(
            task(
                "Send Noemi the foundation drawings", march(10), priority="high", note="from Noemi Achterberg, “Portal”"
            )
        ),
        from_mail(task("Send Yusuf the fee proposal", march(10), note="you promised Yusuf Demir"), "promise"),
        from_mail(
            task("Prepare for Library design review", march(10, "14:00"), note="“Please read the acoustics report.”"),
            "preparation",
            uid="Library design review",
        ),
        event("Studio stand-up", "09:30", "09:45"),
        event("Library design review", "14:00", "15:00", location="Room 2"),
        bill("Inkwell Plotting", 12, "486.20", "USD", number="7714"),
    ),
    "bills": plan_of(
        bill("Harbor Water", 6, "72.15", "USD"),
        bill("Nordlicht Hosting", 11, "129.00", "EUR", number="NH-2291"),
        bill("Pemberton Insurance", 16, "1240.00", "USD"),
        bill("Calloway Freight", 13, "3800.00", "GBP", warning="the bank details differ from those given before"),
        event("Dentist", "16:15", "17:00"),
    ),
    "meetings": plan_of(
        event("Sprint planning", "09:00", "10:00"),
        event("Budget review with Priya", "11:00", "12:00", location="Boardroom"),
        event("Vendor call", "11:30", "12:15", status="tentative"),
        event("1:1 with Marcus", "15:30", "16:00"),
        from_mail(
            task("Submit the Q1 forecast", march(10, "17:00"), priority="high", note="from Dana Whitfield, “Forecast”")
        ),
        task("Approve Leo's expenses", march(10)),
    ),
    "late": plan_of(
        from_mail(task("Sign the lease renewal", march(6), priority="high", note="from Odile Marchand, “Lease”")),
        task("Send Farid the test results", march(9)),
        task("Book the venue for the offsite", march(10)),
        asked(6, "Greta", "the signed contract", march(12), "asked Friday 6 March"),
        waiting("Hamid", "the price list"),
        bill("Brightline Telecom", 10, "59.99", "GBP"),
    ),
    "quiet": plan_of(event("Yoga class", "18:00", "19:00"), waiting("Sofia", "the guest list", march(13))),
    "backlog": plan_of(
        *(task(f"Update the {what}", march(2)) for what in ("wiki", "roadmap", "handbook", "rota", "glossary", "logo")),
        task("Review Anika's draft", march(4)),
        task("Order toner", march(5)),
        task("Reply to Jonas about “Parking”", reply_by=march(6)),
        waiting("Mei", "the audit letter", march(9)),
        task("Renew the SSL certificate", march(10, "12:00"), priority="high"),
        event("Board meeting", "13:00", "14:30"),
        bill("Oakridge Cleaning", 11, "310.00", "USD"),
    ),
    "home": plan_of(
        Event("fair", "Spring book fair", march(10)),
        event("Parent-teacher conference", "15:00", "15:30", location="Elm Street School"),
        event("Lunch with Dr. Okafor", "12:30", "13:30"),
        from_mail(task("Sign and return the permission slip", march(9), note="from Will Chase, “Zoo trip”")),
        task("Call the plumber about the leak", march(10), priority="high"),
        task("Reply to Rosa's invitation: Birthday dinner", reply_by=march(10)),
        asked(2, "Émile", "the quote", march(11), "asked Monday 2 March, “Roof”"),
        bill("City Gas & Power", 10, "143.07", "USD", number="88120"),
        bill("Maple Dental", 14, "95.00", "USD"),
    ),
    "empty": plan_of(),
}


def narratives():
    """(plan, text, falsehood): each true text, with "" for its falsehood, and then each of its false variants."""
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        for name, rows in tomllib.loads(path.read_text(encoding="utf-8")).items():
            for row in rows:
                yield name, row["true"], ""
                for kind, old, new in row.get("false", ()):
                    assert old in row["true"], old
                    yield name, row["true"].replace(old, new, 1), kind
                for sentence in row.get("added", ()):
                    yield name, f"{row['true']} {sentence}", "added"
