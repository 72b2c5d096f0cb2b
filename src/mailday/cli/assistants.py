"""Commands for the optional model, and for assistants that use Mailday."""

import sys
from pathlib import Path

import click

from mailday.app.mail import modelling
from mailday.app.queries import decided
from mailday.cli.command import Group, Run, command
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, sentence
from mailday.store import answers

llm = Group("llm", help="The optional language model.", example="mailday llm usage")


@llm.command("usage", example="mailday llm usage")
def usage(run: Run) -> None:
    """Show the calls and tokens spent, by day."""
    rows, settings = answers.usage(run.workspace.database()), run.settings
    if run.json:
        run.emit({"date": day, "calls": calls, "tokens": tokens} for day, calls, tokens in rows)
        return
    for day, calls, tokens in rows[:30]:
        run.screen.row([(day, 12, "strong")], f"{count(calls, 'call')}, {count(tokens, 'token')}")
    cap = f"The daily cap is {count(settings.llm_daily_calls, 'call')} and {count(settings.llm_daily_tokens, 'token')}."
    run.screen.paragraph(cap if rows else f"No model has been called. {cap}")


def _host(run: Run) -> str:
    endpoint = modelling.endpoint_of(run.settings)
    if not (host := endpoint and modelling.other_machine(endpoint)):
        cause = "The model is on this machine" if endpoint else "No model is set"
        raise MaildayError(f"{cause}, so no mail would leave it", "There is nothing to agree to")
    return host


@llm.command("allow", example='mailday llm allow\nmailday llm allow --agree "send my mail to api.example.com"')
@click.option("--agree", metavar="WORDS", help="The words that it would ask you to type.")
def allow(run: Run, agree: str | None) -> None:
    """Agree that mail may go to a model on another machine."""
    host = _host(run)
    words = f"send my mail to {host}"
    if agree is None:
        run.remark(
            f"The text, subjects and addresses of your mail, your plan and your rules file will go to {host}"
            " whenever the model is used. Mailday cannot take them back."
        )
        agree = click.prompt(f'To agree, type "{words}"', err=True) if sys.stdin.isatty() else ""
    if " ".join(str(agree).lower().split()).strip('".') != words:
        raise MaildayError("Nothing was agreed", f'To agree, type or pass --agree "{words}"')
    decision = modelling.consent(run.workspace, host, allowed=True)
    run.tell(decided.entry_of(decision), f"{sentence(decision.summary)} `mailday llm forbid` ends it.")


@llm.command("forbid", example="mailday llm forbid")
def forbid(run: Run) -> None:
    """Take that agreement back."""
    decision = modelling.consent(run.workspace, _host(run), allowed=False)
    run.tell(decided.entry_of(decision), sentence(decision.summary))


@command("mcp", "mailday mcp\nmailday mcp --allow-changes")
@click.option("--allow-changes", is_flag=True, help="Also offer the tools that add, finish and snooze.")
def mcp(run: Run, allow_changes: bool) -> None:
    """Serve your plan to an assistant, over standard input and output."""
    settings = run.settings
    try:
        from mailday.mcp.server import build
    except ImportError:
        raise MaildayError("The `mcp` extra is not installed", "Install Mailday from its folder as '.[mcp]'") from None
    build(settings, allow_changes=allow_changes).run("stdio")


skill = Group("skill", help="The daily-plan skill for assistants.", example="mailday skill install ~/.agents/skills")


@skill.command("install", example="mailday skill install ~/.agents/skills")
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False))
@click.option("--force", is_flag=True, help="Replace a copy that differs.")
def install(run: Run, folder: Path, force: bool) -> None:
    """Copy the daily-plan skill into your assistant's skills folder."""
    from importlib.resources import files

    data = files("mailday.mcp").joinpath("daily-plan/SKILL.md").read_bytes()
    path = folder.expanduser() / "daily-plan" / "SKILL.md"
    if path.exists() and path.read_bytes() != data and not force:
        raise MaildayError(f"{path} is there already, and differs", "Add --force to replace it")
    run.deliver(data, path, force=True)
