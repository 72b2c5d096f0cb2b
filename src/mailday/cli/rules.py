"""Commands for the rules file."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from mailday.app.decisions import rule_edits
from mailday.cli.command import Group, Run
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, series
from mailday.core.records import Triage
from mailday.triage.rules import load_rules

rules = Group("rules", help="Check, extend and try out your rules file.", example="mailday rules check")


def _show_bullet(run: Run, line: int, status: str, text: str, reading: str) -> None:
    style = "task" if status == "enforced" else "alarm"
    run.screen.row([(str(line), 4, "quiet"), (status, 10, style)], text, f"→ {reading}")


@rules.command("check", example="mailday rules check --rules SKILL.md")
def check(run: Run) -> None:
    """Show how each bullet was read, and how often it applies."""
    bullets, tried = rule_edits.usage(run.workspace, run.workspace.rules)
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
    edited = load_rules(file)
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


@rules.command("add", example="mailday rules add 'Mail from \"shop.example\" is marketing.'")
@click.argument("words", nargs=-1, required=True, metavar="SENTENCE")
@click.option("-y", "--yes", is_flag=True, help="Save without asking.")
def add(run: Run, words: Sequence[str], yes: bool) -> None:
    """Show how a sentence is read, then add it to your rules."""
    base = rule_edits.version_of(run.workspace.rules)
    edited, bullet = rule_edits.with_bullet(run.workspace.rules, " ".join(words))
    if not run.json:
        _show_bullet(run, bullet.line, bullet.status, bullet.text, bullet.reading)
        run.screen.blank()
        if bullet.status == "enforced" and not run.workspace.is_empty():
            _show_differences(run, rule_edits.differences(run.workspace, edited), 5)
    if not yes and (run.json or not sys.stdin.isatty()):
        raise MaildayError("The rule was not saved, as there is nobody to ask", "Add --yes to save it")
    enforced = bullet.status == "enforced"
    if yes or click.confirm("Save it?" if enforced else "Save it as advice?", default=enforced):
        rule_edits.save(run.workspace, edited, base)
        run.tell(bullet, f"Saved on line {bullet.line} of {run.workspace.rules_file()}.")
