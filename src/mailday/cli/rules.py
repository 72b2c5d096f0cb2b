"""Commands for the rules file."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from mailday.app.decisions import rule_edits
from mailday.app.queries import senders
from mailday.app.queries.senders import Named
from mailday.cli.command import Command, Group, Run, command
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, printable, sentence, series
from mailday.core.records import Contact, Triage
from mailday.text.names import full_name
from mailday.triage.rules import load_rules
from mailday.triage.rules.rulebook import lost_rules

_MOST_NAMED = 4

rules = Group("rules", help="Check, extend and try out your rules file.", example="mailday rules check")


def _show_bullet(run: Run, line: int, status: str, text: str, reading: str) -> None:
    style = "task" if status == "enforced" else "alarm"
    run.screen.row([(str(line), 4, "quiet"), (status, 10, style)], text, f"→ {reading}")


@rules.command("check", example="mailday rules check --rules SKILL.md")
def check(run: Run) -> None:
    """Show how each bullet was read, and how often it applies."""
    bullets, tried = rule_edits.usage(run.workspace, run.workspace.rules)
    for line, text in lost_rules(run.workspace.rules, run.workspace.wishes().read):
        run.remark(f"Line {line} is no rule, as it does not start with a dash and a space: {text}")
    if run.json:
        run.emit(bullets)
        return
    run.screen.paragraph(str(path) if (path := run.workspace.rules_file()).exists() else "The default rules", "strong")
    for bullet in bullets:
        run.screen.blank()
        _show_bullet(run, bullet.line, bullet.status, bullet.text, bullet.reading)
        if tried and bullet.status == "enforced":
            wins = f", wins {bullet.wins:,}" if bullet.wins < bullet.matches else ""
            run.screen.paragraph(f"Matches {count(bullet.matches, 'message')}{wins}.", indent=14)
    advice = sum(bullet.status == "advice" for bullet in bullets)
    run.screen.blank()
    run.screen.paragraph(f"{count(len(bullets), 'bullet')}: {len(bullets) - advice} enforced, {advice} advice.")
    if tried:
        run.screen.paragraph(f"Tried on your latest {count(tried, 'received message')}.")
    if losers := [f"line {bullet.line}" for bullet in bullets if bullet.matches and not bullet.wins]:
        run.screen.paragraph(f"Never wins, because a stronger bullet always does: {series(losers)}.", "alarm")


def _verdict(triage: Triage) -> str:
    return f"{triage.category} {triage.priority}" + ", reply" * triage.needs_reply


def _show_differences(run: Run, found: Sequence[rule_edits.Difference], most: int) -> None:
    for one in found[:most]:
        title = f"{one.sender.name or one.sender.email}: {one.subject}"
        run.screen.row([("", 2, "")], title, f"{_verdict(one.before)} → {_verdict(one.after)}", one.short_id)
    cut = f" The newest {most} are shown." * (len(found) > most)
    run.screen.paragraph(f"{count(len(found), 'stored message')} would change.{cut}")


@rules.command("diff", example="mailday rules diff edited-SKILL.md")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def diff(run: Run, file: Path) -> None:
    """Show the stored mail that an edited file would sort otherwise."""
    edited = load_rules(file, run.workspace.wishes().read)
    found = rule_edits.differences(run.workspace, edited)
    if run.json:
        run.emit(found)
        return
    known = {bullet.text for bullet in run.workspace.rules.bullets}
    for bullet in edited.bullets:
        if bullet.text not in known:
            _show_bullet(run, bullet.line, bullet.status, bullet.text, bullet.reading)
            run.screen.blank()
    _show_differences(run, found, 50)


def _is_watched(run: Run) -> bool:
    """Whether somebody is there to answer a question."""
    return not run.json and sys.stdin.isatty()


def _listed(contacts: Sequence[Contact]) -> str:
    names = [f"{full_name(one)} <{one.email}>" for one in contacts[:_MOST_NAMED]]
    return series(names + [f"{len(contacts) - _MOST_NAMED} more"] * (len(contacts) > _MOST_NAMED))


def _chosen(run: Run, typed: str, named: Named) -> str:
    """The sentence, with an address in the place of a name that several have."""
    for number, one in enumerate(named.people[:9], 1):
        run.screen.paragraph(f"{number}  {_listed([one])}", indent=2)
    choices = click.IntRange(0, min(len(named.people), 9))
    number = click.prompt(f"Which {printable(named.name)} do you mean? 0 is all of them", type=choices)
    return typed.replace(named.name, named.people[number - 1].email, 1) if number else typed


def _show_names(run: Run, names: Sequence[Named]) -> None:
    for named in names:
        everyone = [*named.people, *named.at_firm]
        if everyone:
            run.remark(f"“{named.name}” matches {_listed(everyone)}.")
        else:
            run.remark(f"Nobody in your stored mail is called “{named.name}”. Check the spelling.")


@rules.command("add", example="mailday rules add anything about the lease is important")
@click.argument("words", nargs=-1, required=True, metavar="SENTENCE")
@click.option("-y", "--yes", is_flag=True, help="Save without asking.")
def add(run: Run, words: Sequence[str], yes: bool) -> None:
    """Show how a sentence is read, then add it to your rules."""
    workspace, typed, can_ask = run.workspace, " ".join(words), _is_watched(run)
    base = rule_edits.version_of(workspace.rules)
    edited, bullet = rule_edits.with_bullet(workspace, typed)
    for named in rule_edits.named_in(workspace, edited, bullet) if can_ask and not yes else ():
        if len(named.people) > 1:
            edited, bullet = rule_edits.with_bullet(workspace, typed := _chosen(run, typed, named))
    enforced = bullet.status == "enforced"
    if not run.json:
        _show_bullet(run, bullet.line, bullet.status, bullet.text, bullet.reading)
        run.screen.blank()
    if enforced and not workspace.is_empty():
        _show_names(run, rule_edits.named_in(workspace, edited, bullet))
        if not run.json:
            _show_differences(run, rule_edits.differences(workspace, edited), 5)
    if not (yes or can_ask):
        raise MaildayError("The rule was not saved, as there is nobody to ask", "Add --yes to save it")
    if yes or click.confirm("Save it?" if enforced else "Save it as advice?", default=enforced):
        rule_edits.save(workspace, edited, base)
        saved = "Saved" if enforced else "Saved as advice, which changes nothing,"
        run.tell(bullet, f"{saved} on line {bullet.line} of {workspace.rules_file()}.")


def _sender_verb(name: str, about: str) -> Command:
    @command(name, f"mailday {name} news@shop.example\nmailday {name} Gary Pellow")
    @click.argument("who", nargs=-1, required=True, metavar="SENDER")
    def decide(run: Run, who: Sequence[str]) -> None:
        workspace = run.workspace
        base = rule_edits.version_of(workspace.rules)
        edited, bullet = rule_edits.with_sender_rule(workspace, " ".join(who), mute=name == "mute")
        changed = count(len(rule_edits.differences(workspace, edited)), "stored message")
        decision = rule_edits.save_added(workspace, edited, bullet, base)
        run.tell(bullet, f"{sentence(decision.summary)} It changes {changed}. `mailday undo` takes it back.")

    decide.help = f"{about}\n\nSENDER is a name, an address, a domain, or the id of a message or a record."
    return decide


mute = _sender_verb("mute", "Make no more tasks or events of a sender's mail. Bills stay.")
favour = _sender_verb("favour", "Count a sender's mail as important.")


@command("senders", "mailday senders --limit 10")
@click.option("--limit", type=click.IntRange(1, 1000), default=20, metavar="NUMBER", help="Default: 20.")
def list_senders(run: Run, limit: int) -> None:
    """List who sends most and is never answered.

    Mailday shows each one's unsubscribe link, and never opens it.
    """
    found = senders.unanswered(run.workspace, limit)
    if run.json:
        run.emit(found)
        return
    for one in found:
        title = f"{one.name} <{one.address}>" if one.name else one.address
        run.screen.row([(str(one.messages), 6, "strong")], title + " (muted)" * one.muted, f"Latest: {one.subject}")
        if one.unsubscribe:
            click.echo(f"      Unsubscribe: {printable(one.unsubscribe)}")
    closing = "`mailday mute ADDRESS` silences one." if found else "Nobody whom you never answer has written twice."
    run.screen.paragraph(f"Messages of the last {senders.DAYS} days. {closing}", "quiet")
