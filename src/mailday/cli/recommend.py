"""The action planner as a command."""

import sys
from contextlib import nullcontext
from pathlib import Path

import click

from mailday.cli.command import Run, command
from mailday.core.errors import MaildayError
from mailday.core.records import Recommendation, Skipped, Slot
from mailday.core.times import full_words
from mailday.planner.request import read_requests, recommend_for


@command(
    "recommend",
    """echo '{"action": {"id": "a1", "type": "schedule",\n  "dates": ["tomorrow at 3pm"]}}' | mailday recommend -""",
)
@click.argument("file")
@click.option("--literal", is_flag=True, help="Let invoice, due, payment and amount always mean a bill.")
def recommend(run: Run, file: str, literal: bool) -> None:
    """Run the action planner on JSON.

    FILE holds one {"action": ..., "memory": {"tasks": [...], "events": [...]}} or JSON Lines; - is standard input.
    """
    if literal:
        run.given["invoice_keywords"] = "literal"
    name, settings = "standard input" if file == "-" else file, run.settings
    with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
        requests = read_requests(stream)
    if not requests:
        raise MaildayError(f"There is no request in {name}", "See `mailday recommend --help` for an example")
    for line, request in requests:
        try:
            if isinstance(request, MaildayError):
                raise request
            result = recommend_for(request, settings)
        except MaildayError as error:
            if len(requests) == 1:
                raise
            run.skip(Skipped(f"line {line} of {name}", str(error)))
            continue
        if run.json:
            run.emit([result])
        else:
            _show_recommendation(run, result)


def _show_recommendation(run: Run, result: Recommendation) -> None:
    run.screen.paragraph(f"{result.action_id}: {result.recommendation} (confidence {result.confidence})", "strong")
    run.screen.paragraph(result.reason, indent=2)
    for key, value in (result.tool_call.args if result.tool_call else {}).items():
        if value and key != "action_id":
            values = (
                item.start if isinstance(item, Slot) else item
                for item in (value if isinstance(value, list) else [value])
            )
            text = ", ".join(item if isinstance(item, str) else full_words(item) for item in values)
            run.screen.row([("", 2, ""), (key, 11, "quiet")], text)
