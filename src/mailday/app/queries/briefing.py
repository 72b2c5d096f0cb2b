"""The brief, and its sections as lines for any page to draw."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.brief import Brief, BriefMail, build_brief
from mailday.agenda.headline import headline
from mailday.app.queries import health, views
from mailday.app.queries.lookup import mail_id
from mailday.app.workspace import Workspace
from mailday.core.phrasing import count, money
from mailday.core.records import DailyPlan
from mailday.core.times import instant, short_words

_MOST_LINES = 6


class Line(Struct, frozen=True):
    when: str
    title: str
    detail: str
    id: str


class Section(Struct, frozen=True):
    title: str
    lines: tuple[Line, ...]
    more: int  # lines that were folded away


def brief(workspace: Workspace) -> Brief:
    settings, agenda = workspace.settings, workspace.agenda()
    now, waiting = settings.clock(), []
    if any(tracked.record.status == "waiting" for tracked in agenda.suggestions):
        from mailday.app.queries.suggesting import all_as_of_now

        waiting = [one for one in all_as_of_now(agenda.suggestions, agenda, settings) if one.status == "waiting"]
    short_ids = {note.key: mail_id(note.key) for note in agenda.recent}
    made = build_brief(agenda, views.plan_from(agenda, now.date(), settings), waiting, short_ids, settings, now)
    events, bills = [tracked.record for tracked in agenda.events], [tracked.record for tracked in agenda.bills]
    return replace(
        made, headline=headline(made, events, bills, settings, now), warnings=tuple(health.warnings(workspace))
    )


def computed_headline(workspace: Workspace, plan: DailyPlan) -> str:
    """For the plan of any day."""
    settings, agenda = workspace.settings, workspace.agenda(plan.date)
    now = max(settings.clock(), instant(plan.date, settings.tz))
    events, bills = [tracked.record for tracked in agenda.events], [tracked.record for tracked in agenda.bills]
    return headline(Brief(plan.date, "", plan, (), (), (), (), (), (), 0, ()), events, bills, settings, now)


def _mail_lines(mails: Iterable[BriefMail], day: date) -> list[Line]:
    return [
        Line(
            short_words(mail.date, day), f"{mail.sender}: {mail.subject or '(no subject)'}", mail.reason, mail.short_id
        )
        for mail in mails
    ]


def sections(made: Brief, *, unfold: bool = False) -> list[Section]:
    """All that follows the plan, without the sections that are empty."""
    day = made.date
    lines = {
        "Worth reading": _mail_lines(made.worth_reading, day),
        "Replies owed later": [Line(short_words(t.reply_by, day), t.title, t.note, t.id) for t in made.replies_owed],
        "Replies that arrived": _mail_lines(made.replies_arrived, day),
        "No date": [Line("", task.title, task.note, task.id) for task in made.undated_tasks],
        "Suggestions waiting": [Line("", one.title, "", one.id) for one in made.suggestions],
        "Paid automatically": [
            Line(short_words(bill.due, day), f"{bill.payee}: {money(bill.amount, bill.currency)}", "", bill.id)
            for bill in made.autopay
        ],
        "Left out": [Line("", entry.title, entry.why, entry.id) for entry in made.left_out],
    }
    return [
        Section(title, tuple(all_lines[:shown]), len(all_lines) - shown)
        for title, all_lines in lines.items()
        if (shown := len(all_lines) if unfold or len(all_lines) <= _MOST_LINES + 1 else _MOST_LINES)
    ]


def closing(made: Brief) -> str:
    if not made.needs_nothing:
        return ""
    return f"{count(made.needs_nothing, 'other recent message needs', 'other recent messages need')} nothing."
