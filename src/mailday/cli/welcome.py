"""From nothing to the user's own plan."""

from contextlib import suppress
from typing import Any

import click
from msgspec.structs import replace

from mailday.agenda.kinds.bills import TrackedBill
from mailday.app.decisions import deciding
from mailday.app.queries import lookup, views
from mailday.app.setup import configuring, signing_in
from mailday.app.setup.signing_in import SignIn
from mailday.cli import servers, signin
from mailday.cli.command import Run, command
from mailday.cli.plan_screen import show_plan
from mailday.core.accounts import Account, WrongPasswordError
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, printable
from mailday.core.times import day_of, full_words
from mailday.sources import providers
from mailday.sources.providers import Provider
from mailday.sources.signin import secrets

_ATTEMPTS = 3


def _ask(question: str, default: str | None = None, **options: Any) -> str:
    return str(click.prompt(printable(question), default, show_default=bool(default), err=True, **options)).strip()


def _advise(run: Run, text: str) -> None:
    for line in text.strip().splitlines():
        run.remark(line)


@command("init", "mailday init\nmailday init me@example.com --imap imaps://mail.example.com")
@click.argument("address", required=False)
@click.option("--imap", metavar="URL", help="The mail server, if you know it.")
@click.option("--caldav", metavar="URL", help="The calendar server, if you know it.")
@click.option("--graph", is_flag=True, help="Read Microsoft mail through Graph, where IMAP is off.")
@signin.options
def init(run: Run, address: str | None, imap: str | None, caldav: str | None, graph: bool, **rest: Any) -> None:
    """Connect your mail and calendar, and see your first plan."""
    address = signing_in.checked_address(address or _ask("Your mail address"))
    way = SignIn(**rest)
    if graph:
        provider = providers.preset("microsoft", address)
    else:
        provider = Provider("", imap, imap, address) if imap else _provider(run, address, way.ca_file)
    provider = replace(provider, caldav=caldav or provider.caldav)
    way = _way(run, provider, way)
    mail = way.on(signing_in.mail_account(run.workspace, address, provider, by_graph=graph))
    password = _connect_mail(run, mail, way)
    names = [mail.name, *_connect_calendar(run, provider, way, mail, password)]

    reports = servers.run_sync(run, names, older=False)
    _settle_old_bills(run)
    _offer_stars(run)
    plan = views.plan(run.workspace)
    if run.json:
        run.emit([plan.public()])
    else:
        run.screen.blank()
        show_plan(run.screen, plan, plan.date)
        run.screen.blank()
    older = sum(report.waiting for report in reports)
    learn = f" It also reads {count(older, 'older message')}, to learn from." * bool(older)
    run.remark(f"From now on, `mailday sync` fetches what is new.{learn} `mailday watch` does it for you.")


def _provider(run: Run, address: str, ca_file: str) -> Provider:
    if found := providers.find(address, ca_file=ca_file):
        run.remark(f"Your mail is at {found.title} ({found.imap}).")
        return found
    run.remark(f"{address.partition('@')[2]} does not say where its mail is.")
    answer = _ask(f"Your provider ({', '.join(providers.PRESETS)}) or your IMAP server")
    if answer.lower() in providers.PRESETS:
        return providers.preset(answer.lower(), address)
    return Provider("", answer, answer, _ask("User name", address))


def _way(run: Run, provider: Provider, way: SignIn) -> SignIn:
    if provider.needs_ca_file and not way.ca_file:
        _advise(run, provider.password_help)
        way = replace(way, ca_file=_ask("The exported certificate file"))
    if way.ways:
        return way
    if provider.sign_in == "oauth":
        _advise(run, provider.oauth_help)
        return replace(way, oauth=provider.oauth, client_id=way.client_id or _ask("Client id"))
    if not provider.needs_ca_file:
        _advise(run, provider.password_help)
    if secrets.has_keyring():
        return way
    run.remark("This system has no keyring, and Mailday keeps no password in a file.")
    answer = _ask("A command that prints the password (such as `pass mail`), or $VARIABLE")
    return replace(way, password_env=answer[1:]) if answer.startswith("$") else replace(way, password_command=answer)


def _connect_mail(run: Run, account: Account, way: SignIn) -> str:
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            found, password = signin.connect(run, account, way, may_ask=True)
            break
        except WrongPasswordError as error:
            if way.ways or not attempts_left:
                raise
            run.remark(f"{error.cause}. Try again.")
    run.remark(f"Signed in: {found}.")
    return password


def _connect_calendar(run: Run, provider: Provider, way: SignIn, mail: Account, password: str) -> list[str]:
    """A calendar that fails does not stop the set-up."""
    if account := signing_in.calendar_account(mail, provider, way):
        if not click.confirm("Read your calendar too?", default=True, err=True):
            return []
    else:
        _advise(run, provider.calendar_help)
        if not (link := _ask("A calendar link (.ics or webcal), or Enter for none", "")):
            return []
        account, way = Account(f"{mail.name}-calendar", "ics", link), SignIn()
    try:
        run.remark(f"Calendar: {signin.connect(run, way.on(account), way, may_ask=True, known=password)[0]}.")
    except MaildayError as error:
        run.remark(f"The calendar was not added. {error} `mailday accounts add` can add it later.")
        return []
    return [account.name]


def _offer_stars(run: Run) -> None:
    question = "Shall a star in your mail app make a task from now on?"
    with suppress(click.Abort):  # a script may have no answer left
        if run.settings.stars == "off" and click.confirm(question, default=False, err=True):
            configuring.save_settings(run.settings.home, {"stars": "tasks"})


def _settle_old_bills(run: Run) -> None:
    """Many bills are paid with no receipt, and would otherwise head the first plan."""
    today, zone = run.settings.clock().date(), run.settings.tz
    overdue = [bill for bill in views.bills(run.workspace) if bill.status == "open" and day_of(bill.due, zone) < today]
    for bill in overdue:
        question = f"{TrackedBill.name_of(bill)} was due {full_words(bill.due)}. Already paid?"
        if click.confirm(printable(question), default=False, err=True):
            deciding.set_status(run.workspace, "paid", lookup.find_records(run.workspace, [bill.id]))
