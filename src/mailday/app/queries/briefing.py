"""The brief, and its sections as lines for any page to draw."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.brief import Brief, BriefMail, build_brief
from mailday.agenda.focus.day import FocusDay
from mailday.agenda.headline import headline
from mailday.agenda.planned import RankedDay
from mailday.agenda.tracked import PENDING
from mailday.app.queries import areas, focusing, health, views
from mailday.app.queries.lookup import mail_id
from mailday.app.workspace import Workspace
from mailday.core.phrasing import count, money
from mailday.core.times import instant, short_words
from mailday.store import journal

_MOST_LINES = 6


class BriefLine(Struct, frozen=True):
    when: str
    title: str
    detail: str
    id: str
    kind: Literal["task", "suggestion", "mail", "guess", "other"] = "other"


class Section(Struct, frozen=True):
    title: str
    lines: tuple[BriefLine, ...]
    more: int  # lines that were folded away


def brief(workspace: Workspace, area: str | None = None) -> Brief:
    return brief_and_plan(workspace, area)[0]


def brief_and_plan(
    workspace: Workspace, area: str | None = None, *, texts: bool = True
) -> tuple[Brief, RankedDay, FocusDay]:
    """The brief, the plan in it with each item's record, and the focus behind its headline.

    Without `texts`, a long list of suggestions has no fresh times, which are slow to find.
    """
    settings, whole = workspace.settings, workspace.agenda()
    agenda = areas.within(workspace, whole, area)
    now, waiting = settings.clock(), []
    if any(tracked.record.status == "waiting" for tracked in agenda.suggestions):
        from mailday.app.queries.suggesting import all_as_of_now

        pending = {task.id for task in whole.tasks_as_of(now) if task.status in PENDING}
        waiting = [t.record for t in agenda.suggestions if t.record.status == "waiting" and t.record.task_id in pending]
        if texts or len(waiting) <= _MOST_LINES:
            waiting = [one for one in all_as_of_now(agenda.suggestions, whole, settings) if one.status == "waiting"]
    short_ids = {note.key: mail_id(note.key) for note in agenda.recent}
    plan = views.plan_from(agenda, now.date(), settings)
    cleared = {key for target in journal.targets(workspace.database(), "cleared") for key in target.values["keys"]}
    made = build_brief(agenda, plan.public(), waiting, short_ids, settings, now, cleared)
    focus = focusing.focus_from(agenda, plan.date, whole)
    words = headline(plan, focus.first, made.worth_reading, settings, now)
    return replace(made, headline=words, warnings=tuple(health.warnings(workspace))), plan, focus


def computed_headline(workspace: Workspace, plan: RankedDay, area: str | None = None) -> str:
    """For the plan of any day."""
    settings = workspace.settings
    first = focusing.focus(workspace, max(plan.date, settings.clock().date()), area).first
    return headline(plan, first, (), settings, max(settings.clock(), instant(plan.date, settings.tz)))


def _mail_lines(mails: Iterable[BriefMail], day: date) -> list[BriefLine]:
    return [
        BriefLine(
            short_words(mail.date, day),
            f"{mail.sender}: {mail.subject or '(no subject)'}",
            mail.reason,
            mail.short_id,
            "mail",
        )
        for mail in mails
    ]


def sections(made: Brief, *, unfold: bool = False) -> list[Section]:
    """All that follows the plan, without the sections that are empty."""
    day = made.date
    lines = {
        "Worth reading": _mail_lines(made.worth_reading, day),
        "Replies owed later": [
            BriefLine(short_words(t.reply_by, day), t.title, t.note, t.id, "task") for t in made.replies_owed
        ],
        "Replies that arrived": _mail_lines(made.replies_arrived, day),
        "No date": [BriefLine("", task.title, task.note, task.id, "task") for task in made.undated_tasks],
        "Suggestions waiting": [BriefLine("", one.title, "", one.id, "suggestion") for one in made.suggestions],
        "Not sure": _mail_lines(made.unsure, day),
        "May be settled": [BriefLine("", one.title, one.why, one.id, "guess") for one in made.left_out if one.is_guess],
        "Paid automatically": [
            BriefLine(short_words(bill.due, day), f"{bill.payee}: {money(bill.amount, bill.currency)}", "", bill.id)
            for bill in made.autopay
        ],
        "Left out": [BriefLine("", entry.title, entry.why, entry.id) for entry in made.left_out if not entry.is_guess],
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
