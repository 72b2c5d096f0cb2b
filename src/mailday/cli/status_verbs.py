"""The verbs that change a record's status, for any group."""

import re
from collections.abc import Sequence
from pathlib import Path

import click

from mailday.agenda.kinds import NOUNS
from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.app.decisions import deciding
from mailday.app.queries import decided, lookup
from mailday.cli import record_rows
from mailday.cli.command import Command, Run, command, output_options
from mailday.core.phrasing import sentence
from mailday.core.times import DAY, full_words

_HELP = {
    "start": "Mark {} as started.",
    "done": "Mark {} as done.",
    "drop": "Drop {} that you will not act on.",
    "reopen": "Bring back {} that are closed or expired.",
    "dismiss": "Dismiss {}.",
    "paid": "Mark {} as paid.",
    "snooze": "Hide {} until later.\n\nWHEN is a day or time in plain words; default: tomorrow.",
}
# Ids have no vowels and start with a letter, so they are never part of a date.
_ID = re.compile(r"[tbes][2-9b-df-hj-np-tv-z]*", re.IGNORECASE)


def report(run: Run, outcome: deciding.Outcome) -> None:
    decision, records = outcome
    if run.json:
        run.emit(records)
        return
    if decision.verb in ("add", "edit", "delegate") or len(records) > 3:
        for record in records:
            record_rows.show_record(run, record)
    run.screen.paragraph(f"{sentence(decision.summary)} `mailday undo` takes it back.")
    for one in deciding.following(run.workspace, records):
        run.screen.paragraph(f"The next is {one.id}, due {full_words(one.due)}." if one.due else "")


def _example(group: str | None, verb: str) -> str:
    letter = "t" if group in (None, "followup") else str(group)[0]
    return f"mailday {f'{group}s ' if group else ''}{verb} {letter}4k9"


def _status_verb(group: str | None, verb: str) -> Command:
    @command(verb, _example(group, verb))
    @click.argument("ids", nargs=-1, required=True, metavar="ID...")
    def decide(run: Run, ids: Sequence[str]) -> None:
        report(run, deciding.set_status(run.workspace, verb, lookup.find_records(run.workspace, ids, group)))

    return decide


def ids_and_when(words: Sequence[str]) -> tuple[Sequence[str], str]:
    end = next((place for place, word in enumerate(words) if place and not _ID.fullmatch(word)), len(words))
    return words[:end], re.sub(r"^(until|till|for|to) ", "", " ".join(words[end:]), flags=re.IGNORECASE)


def _snooze_verb(group: str | None) -> Command:
    @command("snooze", f"{_example(group, 'snooze')} next monday")
    @click.argument("words", nargs=-1, required=True, metavar="ID... [WHEN]")
    def snooze(run: Run, words: Sequence[str]) -> None:
        from mailday.app.queries.typed_dates import read_when

        ids, when = ids_and_when(words)
        found = lookup.find_records(run.workspace, ids, group)
        until = read_when(when, run.settings) if when else run.settings.clock().date() + DAY
        report(run, deciding.snooze(run.workspace, found, until))

    return snooze


def of(group: str | None, *verbs: str) -> list[Command]:
    """With no group, the verbs work on any kind of record."""
    commands = [_snooze_verb(group) if verb == "snooze" else _status_verb(group, verb) for verb in verbs]
    for made in commands:
        made.help = _HELP[str(made.name)].format(f"{NOUNS[group]}s" if group else "records of any kind")
    return commands


def _bill_verb(verb: str) -> Command:
    @command(verb, f'{_example("bill", verb)}\nmailday bills {verb} --payee "City Water" --before today')
    @click.argument("ids", nargs=-1, metavar="[ID]...")
    @click.option("--payee", metavar="NAME", help="Every open bill of this payee.")
    @click.option("--before", metavar="DAY", help="Every open bill due before this day.")
    def settle(run: Run, ids: Sequence[str], payee: str | None, before: str | None) -> None:
        from mailday.app.queries.typed_dates import read_past_day

        if bool(ids) == bool(payee or before):
            raise click.UsageError("Give ids, or else --payee or --before.", click.get_current_context())
        day = read_past_day(before, run.settings) if before else None
        workspace = run.workspace
        found = lookup.find_records(workspace, ids, "bill") if ids else deciding.open_bills(workspace, payee, day)
        report(run, deciding.set_status(workspace, verb, found))

    settle.help = _HELP[verb].format("bills")
    return settle


@command("autopay", 'mailday bills autopay "City Water"')
@click.argument("payee", nargs=-1, required=True, metavar="PAYEE")
@click.option("--off", is_flag=True, help="You pay this payee by hand again.")
def _autopay(run: Run, payee: Sequence[str], off: bool) -> None:
    """Mark a payee as paid automatically.

    Its bills leave the plan, now and later, unless it writes that a payment failed or is late.
    """
    decision = deciding.mark_autopay(run.workspace, " ".join(payee), autopay=not off)
    if run.json:
        run.emit([decided.entry_of(decision)])
    else:
        report(run, (decision, []))


def for_bills() -> list[Command]:
    return [_bill_verb("paid"), _bill_verb("dismiss"), _autopay]


@command("draft", "mailday suggestions draft s4k9 -o reply.eml")
@click.argument("id")
@output_options
def draft(run: Run, id: str, output: Path | None, force: bool) -> None:
    """Write a suggested reply as an .eml file, deciding nothing."""
    from mailday.app.decisions import drafts

    run.deliver(
        drafts.draft_of(run.workspace, lookup.find_of_kind(run.workspace, [id], TrackedSuggestion)[0]),
        output,
        force=force,
    )
