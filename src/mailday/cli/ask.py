"""Questions in plain words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from mailday.cli.command import Run, command
from mailday.core.phrasing import series
from mailday.core.times import short_words

if TYPE_CHECKING:
    from mailday.assistant.agents.curator import Answer


@command("ask", 'mailday ask what should I focus on\nmailday ask "what\'s due this week, and when can I do it?"')
@click.argument("words", nargs=-1, required=True, metavar="WORDS...")
@click.option("--explain", is_flag=True, help="Show how the question was read, and each step.")
@click.option(
    "--model/--no-model", "use_model", default=None, help="Always or never ask your model. Default: only if need be."
)
def ask(run: Run, words: Sequence[str], explain: bool, use_model: bool | None) -> None:
    """Answer a question about your day. Changes nothing."""
    from mailday.app.queries import asking

    answer = asking.ask(run.workspace, " ".join(words), use_model=use_model)
    for warning in answer.warnings:
        run.remark(warning)
    if run.say_if_empty() and not run.json:
        return
    if run.json:
        keys = ["answer", "ids", "understood", "by_model", "proposals", "warnings"] + ["requests", "steps"] * explain
        run.emit([{key: getattr(answer, key) for key in keys}])
        return
    _show(run, answer)
    if explain:
        _explain(run, answer)


def _show(run: Run, answer: "Answer") -> None:
    screen, today = run.screen, run.settings.clock().date()
    for place, part in enumerate(answer.parts):
        if place:
            screen.blank()
        screen.paragraph(part.text, "strong" if part.lines else "")
        if part.command:
            click.echo(f"  {part.command}")
        for line in part.lines:
            cells = [("!" * line.overdue, 2, "alarm"), (short_words(line.when, today), 8, "strong")]
            screen.row(cells, line.title, line.detail, line.id)
        if part.more:
            screen.paragraph(f"+ {part.more} more (name a day, a person or a subject to see them)", "quiet", indent=10)
    if answer.proposals:
        screen.heading("Your model suggests this. Nothing was run.")
        screen.verbatim("\n".join(answer.proposals), indent=2)


def _explain(run: Run, answer: "Answer") -> None:
    screen, group = run.screen, 0
    screen.heading("How it was read")
    for request in answer.requests:
        evidence = "; ".join(f"{one.points:+} {one.words}" for one in request.evidence)
        screen.row([("", 2, ""), (request.intent, 10, "strong")], f"“{request.words}”", evidence)
    if not answer.requests:
        screen.paragraph("No intent had enough evidence.", indent=2)
    for step in answer.steps:
        if step.group != group:
            group = step.group
            together = sum(other.group == group for other in answer.steps) > 1 and not answer.by_model
            screen.heading(f"Group {group}{', in parallel' * together}")
        arguments = ", ".join(f"{name}: {value}" for name, value in step.arguments.items())
        after = f", after {series(list(map(str, step.needs)))}" * bool(step.needs)
        screen.row([("", 2, ""), (str(step.number), 4, "strong")], f"{step.tool}({arguments}){after}", step.result)
