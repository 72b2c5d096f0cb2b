"""Looking things up: why, show and search."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from mailday.app.queries import lookup, searching
from mailday.cli import record_rows
from mailday.cli.command import Run, command
from mailday.cli.terminal import Screen
from mailday.core.phrasing import sentence, shorten
from mailday.core.records import Contact
from mailday.core.times import full_words

if TYPE_CHECKING:
    from mailday.app.queries.explaining import MailReasons, RecordReasons


def _address(contact: Contact) -> str:
    return f"{contact.name} <{contact.email}>" if contact.name and contact.email else contact.name or contact.email


def _quoted(words: str) -> str:
    return f"“{shorten(words, 220)}”" if words.strip() else ""


@command("why", "mailday why t4k9")
@click.argument("id")
def why(run: Run, id: str) -> None:
    """Explain a record, or what came of a message."""
    from mailday.app.queries import explaining

    reasons = explaining.explain(run.workspace, id)
    if run.json:
        run.emit([reasons])
    elif isinstance(reasons, explaining.RecordReasons):
        _show_record(run, reasons)
    else:
        _show_triage(run.screen, reasons)
        run.screen.heading("It made or changed" if reasons.records else "It made nothing")
        for record in reasons.records:
            record_rows.show_record(run, record)
        if reasons.why_not:
            run.screen.paragraph(reasons.why_not, indent=2)


def _show_record(run: Run, reasons: "RecordReasons") -> None:
    screen = run.screen
    record_rows.show_record(run, reasons.record)
    if link := getattr(reasons.record, "link", ""):
        screen.paragraph(f"The mail's own link: {link}", indent=2)
    if reasons.changes:
        screen.heading("What happened")
    for change in reasons.changes:
        by = f" ({change.sender})" if change.sender not in ("", "you") else ""
        screen.row(
            [("", 2, ""), record_rows.moment_cell(change.at, "strong")], f"{change.what}{by}", _quoted(change.quote)
        )
    if reasons.confidence is not None:
        screen.paragraph(f"Mailday is {reasons.confidence:.0%} sure that the first of these concerns you.", indent=2)
    if reasons.outlook:
        screen.paragraph(reasons.outlook, indent=2)
    if reasons.mail:
        screen.blank()
        _show_triage(screen, reasons.mail)


def _show_triage(screen: Screen, mail: "MailReasons") -> None:
    screen.row([], mail.subject or "(no subject)", f"{_address(mail.sender)}, {full_words(mail.date)}", mail.short_id)
    if triage := mail.triage:
        reply = "needs a reply" if triage.needs_reply else "needs no reply"
        screen.paragraph(f"{triage.category}, priority {triage.priority}, {reply}", "strong", indent=2)
    texts = {bullet.signal_name: bullet.text for bullet in mail.rules}
    for signal in mail.signals:
        detail = " ".join(filter(None, [texts.get(signal.name), _quoted(signal.quote)]))
        screen.row(
            [("", 2, ""), (f"{signal.points:+4}" if signal.points else "", 6, "")], sentence(signal.name)[:-1], detail
        )


@command("show", "mailday show t4k9 --thread")
@click.argument("id")
@click.option("--thread", is_flag=True, help="Print its whole conversation, your own mail included.")
def show(run: Run, id: str, thread: bool) -> None:
    """Print a message, or the one that a record came from."""
    key = lookup.find_mail(run.workspace, id)
    letters = searching.thread(run.workspace, key) if thread else [searching.letter(run.workspace, key)]
    if run.json:
        run.emit(letters)
        return
    for number, letter in enumerate(letters, 1):
        if thread:
            run.screen.heading(f"{number} of {len(letters)}: {letter.short_id}")
        _show_letter(run, letter)


def _show_letter(run: Run, letter: searching.Letter) -> None:
    headers = {
        "From": _address(letter.sender),
        "To": shorten(", ".join(map(_address, letter.to)), 400),
        "Cc": shorten(", ".join(map(_address, letter.cc)), 400),
        "Date": f"{full_words(letter.date.date())} {letter.date:%Y, %H:%M}",
        "Subject": letter.subject,
        "Files": ", ".join(letter.attachments),
    }
    for name, value in headers.items():
        if value:
            run.screen.row([(name, 9, "quiet")], value)
    run.screen.blank()
    run.screen.verbatim(letter.text)


@command("search", 'mailday search forecast from:dana after:2026-03-01\nmailday search "purchase order" budg')
@click.argument("words", nargs=-1, required=True, metavar="WORDS...")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=20, metavar="NUMBER", help="Default: 20.")
def search(run: Run, words: Sequence[str], limit: int) -> None:
    """Find stored mail, newest first.

    Every word must be there, in any form or as the start of a longer one.
    Filters: from:, to:, subject:, after:, before: and on:.
    """
    found = searching.search(run.workspace, " ".join(map(_as_typed, words)), limit + 1)
    hits = found[:limit]
    if run.json:
        run.emit(hits)
    elif not hits and not run.say_if_empty():
        run.screen.paragraph("No stored mail matches.")
    else:
        for hit in hits:
            title = f"{hit.sender.name or hit.sender.email}: {hit.subject or '(no subject)'}"
            run.screen.row([(f"{hit.date:%Y-%m-%d}", 12, "strong")], title, hit.excerpt, hit.short_id)
    if len(found) > limit:
        run.remark(f"There are more than these {limit}. Add words, or raise --limit.")


def _as_typed(argument: str) -> str:
    """The shell took the quotes from `from:"Dana Ruiz"`."""
    name, colon, value = argument.partition(":")
    return f'{name}:"{value}"' if colon and name.isalpha() and " " in value and not set(value) & set(':"') else argument
