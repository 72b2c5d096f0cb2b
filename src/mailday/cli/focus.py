"""What to do first, steering it, and looking back."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

import click

from mailday.app.queries import focusing, views
from mailday.cli.command import Run, command
from mailday.cli.day import area_option, warn_of_accounts
from mailday.core.phrasing import count, series
from mailday.core.times import DAY, full_words, short_words

if TYPE_CHECKING:
    from mailday.agenda.focus.day import FocusDay
    from mailday.agenda.review import ReviewItem
    from mailday.app.decisions.deciding import Outcome

_MOST_LINES = 6
_all = click.option("--all", "unfold", is_flag=True, help="Fold nothing into a count.")


@command("focus", "mailday focus\nmailday focus tomorrow --area work")
@click.argument("day", default="today")
@area_option
@_all
def focus(run: Run, day: str, area: str | None, unfold: bool) -> None:
    """Show what to do first, and when it fits.

    DAY is today, tomorrow, a weekday or an ISO date.
    """
    warn_of_accounts(run)
    made = focusing.focus(run.workspace, day, area)
    is_empty = not made.duties and run.say_if_empty()
    if run.json:
        run.emit([made.public()])
    elif not is_empty:
        _show_focus(run, made, unfold)


def _show_focus(run: Run, made: "FocusDay", unfold: bool) -> None:
    screen = run.screen
    screen.paragraph(f"{full_words(made.day)} {made.day.year}", "strong")
    if not (made.first or made.blocks or made.does_not_fit):
        screen.paragraph("Nothing calls for you.")
    for remark in made.remarks():
        screen.paragraph(remark)
    if made.first:
        screen.heading("First")
    for number, item in enumerate(made.first, 1):
        screen.row([("", 2, ""), (str(number), 3, "strong")], item.title, item.reason, item.id)
    if made.blocks:
        screen.heading("When")
        _show_timeline(run, made)
    if unfitted := made.does_not_fit:
        screen.heading("Does not fit")
        shown = unfitted if unfold or len(unfitted) <= _MOST_LINES + 1 else unfitted[:_MOST_LINES]
        for one in shown:
            screen.row([("", 2, "")], one.title, one.reason, one.id)
        more = f"+ {len(unfitted) - len(shown)} more (--all shows them). " * (shown != unfitted)
        pushes = "`mailday push` moves them to those days." * bool(
            made.pushable and made.day == run.settings.clock().date()
        )
        if more or pushes:
            screen.paragraph(more + pushes, "quiet", indent=2)
    if doubtful := [duty.record.id for duty in made.doubtful]:
        screen.blank()
        named = series(doubtful[:_MOST_LINES])
        screen.paragraph(f"Left out as possible fraud: {named}. `mailday why ID` says what to check.", "alarm")


def _show_timeline(run: Run, made: "FocusDay") -> None:
    for entry in made.timeline():
        hours = f"{entry.start:%H:%M}-{entry.end:%H:%M}"
        cells = [("", 2, ""), (hours, 13, "strong" if entry.ids else "event")]
        run.screen.row(cells, entry.title, entry.note, entry.id or "")
        for name in entry.ids if not entry.id else ():
            run.screen.row([("", 17, "")], made.duties[name].title, id=name)


def _steered(run: Run, outcome: "Outcome") -> None:
    from mailday.app.sync import writing
    from mailday.cli import approvals, status_verbs

    status_verbs.report(run, outcome)
    approvals.show_steps(run, writing.keep_blocks_current(run.workspace))


@command("pin", "mailday pin t4k9\nmailday pin t4k9 tomorrow 2pm --minutes 90")
@click.argument("words", nargs=-1, required=True, metavar="ID... [WHEN]")
@click.option("--minutes", metavar="LENGTH", help="How long it takes: 45, 2h.")
@click.option("--off", is_flag=True, help="Take the pin off.")
def pin(run: Run, words: Sequence[str], minutes: str | None, off: bool) -> None:
    """Say when you will do a task or pay a bill.

    WHEN is a day or a time in plain words; default: today. Its due date stays as it is.
    """
    from mailday.app.decisions import steering
    from mailday.app.queries import lookup, typed_dates, typed_repeats
    from mailday.cli.status_verbs import ids_and_when

    ids, words_of_time = ids_and_when(words)
    if off and (words_of_time or minutes):
        raise click.UsageError("--off takes ids alone.", click.get_current_context())
    when = None if off else typed_dates.read_plan_time(words_of_time or "today", run.settings)
    length = typed_repeats.read_length(minutes) if minutes else None
    _steered(run, steering.pin(run.workspace, lookup.find_records(run.workspace, ids), when, length))


@command("push", "mailday push\nmailday push friday")
@click.argument("day", required=False)
@area_option
def push(run: Run, day: str | None, area: str | None) -> None:
    """Move what does not fit today to another day.

    With no DAY, each goes to the next day that has room for it. Due dates stay as they are.
    """
    from mailday.app.decisions import steering

    _steered(run, steering.push(run.workspace, views.day_named(day, run.settings) if day else None, area))


@command("review", "mailday review week\nmailday review --let-go")
@click.argument("period", type=click.Choice(["today", "week"], case_sensitive=False), default="today")
@click.option("--let-go", is_flag=True, help="Drop all that is stale, as one decision.")
@area_option
@_all
def review(run: Run, period: str, let_go: bool, area: str | None, unfold: bool) -> None:
    """Look back: what was finished, what slipped, who waits.

    The week is the last seven days.
    """
    from mailday.agenda.review import build_review, stale_tasks
    from mailday.app.decisions import steering
    from mailday.app.queries import areas

    today = run.settings.clock().date()
    first = today - 6 * DAY if period == "week" else today
    agenda = areas.within(run.workspace, run.workspace.agenda(closed_since=first), area)
    if let_go:
        _steered(run, steering.let_go(run.workspace, stale_tasks(agenda)))
        return
    made = build_review(agenda, first)
    if run.json:
        run.emit([made])
    elif not run.say_if_empty():
        run.screen.paragraph(full_words(today) if first == today else f"The week since {full_words(first)}", "strong")
        run.screen.paragraph(f"{len(made.finished) or 'Nothing'} finished, {len(made.slipped) or 'nothing'} slipped.")
        _show_section(run, "Finished", made.finished, today, unfold)
        _show_section(run, "Slipped", made.slipped, today, unfold)
        _show_section(run, "Waiting for you, longest first", made.waiting_for_you, today, unfold)
        _show_section(run, "You are waiting, longest first", made.you_wait_for, today, unfold)
        # Nothing is let go that was not shown.
        _show_section(run, "Stale", made.stale, today, unfold=True)
        if made.stale:
            order = f"mailday review --let-go{f' --area {area}' if area else ''}"
            run.screen.paragraph(f"`{order}` drops {count(len(made.stale), 'stale item')}.", "quiet", indent=2)


def _show_section(run: Run, title: str, items: Sequence["ReviewItem"], today: date, unfold: bool) -> None:
    shown = items if unfold or len(items) <= _MOST_LINES + 1 else items[:_MOST_LINES]
    if items:
        run.screen.heading(title)
    for item in shown:
        run.screen.row([("", 2, ""), (short_words(item.when, today), 8, "strong")], item.title, item.detail, item.id)
    if more := len(items) - len(shown):
        run.screen.paragraph(f"+ {more} more (--all shows them)", "quiet", indent=10)
