"""Adding records in plain words, and editing them."""

import sys
from collections.abc import Sequence
from typing import Literal, get_args

import click

from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.app.decisions import deciding
from mailday.app.queries import lookup
from mailday.app.queries.areas import area_named
from mailday.cli.command import Command, Run, command
from mailday.cli.status_verbs import report
from mailday.core.records import ItemKind

_words = click.argument("words", nargs=-1, required=True, metavar="WORDS")
_id = click.argument("id")
_title = click.option("--title", metavar="TEXT", help="A new title.")
_note = click.option("--note", metavar="TEXT", help="A note, shown in the plan.")
_REPEAT = 'Such as "every friday", or `none`.'
_area = click.option("--area", metavar="NAME", help="Its area, such as work or home.")


@command("add", 'mailday add "dentist tomorrow 9"\nmailday add "timesheet every friday"')
@_words
@click.option("--as", "kind", type=click.Choice(get_args(ItemKind)), help="If it is read as the wrong kind.")
@_area
def add_any(run: Run, words: tuple[str, ...], kind: ItemKind | None, area: str | None) -> None:
    """Add a task, an event, a bill or a follow-up, in plain words."""
    from mailday.app.decisions import typed_kinds

    typed = typed_kinds.read_any(" ".join(words), run.settings, kind)
    outcome = deciding.add(run.workspace, typed.record, area=area_named(area, run.settings) if area else "")
    if run.json:
        run.remark(typed.reading)
    else:
        run.screen.paragraph(typed.reading)
    report(run, outcome)


def _adder(kind: Literal["task", "event"], example: str, about: str) -> Command:
    @command("add", f'mailday {kind}s add "{example}"')
    @click.argument("words", nargs=-1)
    @click.option("--mail", metavar="ID", help="Make it of this message. Any words give its title or its date.")
    @_area
    def add(run: Run, words: tuple[str, ...], mail: str | None, area: str | None) -> None:
        from mailday.app.decisions import from_mail, typed_records

        area, typed = area_named(area, run.settings) if area else "", " ".join(words)
        if mail:
            report(run, from_mail.add(run.workspace, kind, lookup.find_message(run.workspace, mail), typed, area))
        elif words:
            report(run, deciding.add(run.workspace, typed_records.READERS[kind](typed, run.settings), area=area))
        else:
            raise click.UsageError("Say what it is, or give --mail ID.", click.get_current_context())

    add.help = about
    return add


add_task = _adder("task", "call the bank friday 3pm", "Add a task, in plain words or from a message.")
add_event = _adder("event", "dentist thursday 9-9:45am", "Add an event, in plain words or from a message.")


@command("add", 'mailday bills add "rent 1200 EUR due 1 April"')
@_words
def add_bill(run: Run, words: tuple[str, ...]) -> None:
    """Add a bill: payee, amount and day, in plain words."""
    from mailday.app.decisions import typed_records

    report(run, deciding.add(run.workspace, typed_records.read_bill(" ".join(words), run.settings)))


@command("add", 'mailday followups add "the signed contract from Dana by friday"')
@_words
@click.option("--from", "who", metavar="NAME", help="Whom you wait for, if the words do not say.")
def add_followup(run: Run, words: Sequence[str], who: str | None) -> None:
    """Add something that you wait for, in plain words."""
    from mailday.app.decisions import typed_records

    report(run, deciding.add(run.workspace, typed_records.read_followup(" ".join(words), run.settings, who)))


def _edit(run: Run, group: str, id: str, typed: dict[str, str | None]) -> None:
    from mailday.app.decisions import typed_records

    (tracked,) = lookup.find_records(run.workspace, [id], group)
    given = {name: text for name, text in typed.items() if text is not None}
    report(run, deciding.edit(run.workspace, tracked, typed_records.read_fields(tracked.record, given, run.settings)))


def edit_task(group: str) -> Command:
    @command("edit", f'mailday {group}s edit t4k9 --due "next tuesday" --priority high')
    @_id
    @_title
    @click.option("--due", metavar="WHEN", help="A day or time in plain words, or `none`.")
    @click.option("--priority", type=click.Choice(["high", "medium", "low"], case_sensitive=False))
    @_note
    @_area
    def edit(run: Run, id: str, **typed: str | None) -> None:
        """Change fields. No later mail changes them back."""
        _edit(run, group, id, typed)

    if group == "task":
        edit.params[3:3] = [
            click.Option(["--reply-by"], metavar="DAY", help="When you owe the reply, or `none`."),
            click.Option(["--minutes"], metavar="LENGTH", help="How long it takes: 45, 2h, or `none`."),
            click.Option(["--repeat"], metavar="WORDS", help=_REPEAT),
        ]
    return edit


@command("edit", 'mailday bills edit b4k9 --amount "48.90 EUR" --due friday')
@_id
@click.option("--payee", metavar="NAME", help="Whom to pay.")
@click.option("--amount", metavar="SUM", help="With or without a currency.")
@click.option("--number", metavar="TEXT", help="The invoice number.")
@click.option("--due", metavar="DAY", help="A day in plain words.")
@click.option("--repeat", metavar="WORDS", help=_REPEAT)
@_note
@_area
def edit_bill(run: Run, id: str, **typed: str | None) -> None:
    """Change fields. No later mail changes them back."""
    _edit(run, "bill", id, typed)


@command("edit", 'mailday events edit e4k9 --start "thursday 2pm"')
@_id
@_title
@click.option("--start", metavar="WHEN", help="In plain words. The event keeps its length.")
@click.option("--end", metavar="WHEN", help="In plain words.")
@click.option("--location", metavar="TEXT", help="Where it is.")
@_note
@_area
def edit_event(run: Run, id: str, **typed: str | None) -> None:
    """Change fields, in Mailday alone: not in your calendar."""
    _edit(run, "event", id, typed)


@command("edit", 'mailday suggestions edit s4k9 --body "Hi Dana, how about Monday?"')
@_id
@click.option("--subject", metavar="TEXT", help="The reply's subject.")
@click.option("--body", metavar="TEXT", help="The reply's text; - reads standard input.")
def edit_suggestion(run: Run, id: str, subject: str | None, body: str | None) -> None:
    """Change a reply's text. With no option, opens your editor."""
    if body == "-":
        body = sys.stdin.read()
    elif subject is None and body is None and sys.stdin.isatty():
        from mailday.app.queries.suggesting import as_of_now

        (tracked,) = lookup.find_of_kind(run.workspace, [id], TrackedSuggestion)
        body = click.edit(as_of_now(tracked, run.workspace.agenda(), run.settings).body)
    _edit(run, "suggestion", id, {"subject": subject, "body": body})


@command("redraft", "mailday suggestions redraft s4k9")
@_id
def redraft(run: Run, id: str) -> None:
    """Let your model put a reply in the language of its thread."""
    from mailday.app.decisions import redrafting

    report(run, redrafting.redraft(run.workspace, lookup.find_of_kind(run.workspace, [id], TrackedSuggestion)[0]))
