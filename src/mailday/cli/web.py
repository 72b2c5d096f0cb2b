"""The web page."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import click

from mailday.cli.command import Run, command
from mailday.core.settings import Settings, load_settings

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="NUMBER",
    help="Default: the one of last time, or any free one.",
)
browser_option = click.option("--no-browser", is_flag=True, help="Only print the address.")


def serve(run: Run, given: Callable[[], tuple[Settings, dict[str, str]]], port: int, no_browser: bool) -> None:
    from mailday.web import server

    def ready(address: str, is_own: bool) -> None:
        run.tell({"address": address}, address)
        ending = "Ctrl-C stops it." if is_own else "The page is running already."
        run.remark(f"Whoever has this link and can use this machine can read your mail. {ending}")

    with suppress(KeyboardInterrupt):
        server.serve(given, port, ready, run.remark, browser=not no_browser)


@command("web", "mailday web\nmailday web --port 8700 --no-browser")
@port_option
@browser_option
@click.option("--install", is_flag=True, help="Start it at each login, and stop here.")
@click.option("--uninstall", is_flag=True, help="Take that back.")
def web(run: Run, port: int, no_browser: bool, install: bool, uninstall: bool) -> None:
    """Show your day as a web page, and keep syncing.

    It listens on this machine alone. If it is running already, this opens it.
    """
    from mailday.app.setup import services

    if install and uninstall:
        raise click.UsageError("Give --install or --uninstall.", click.get_current_context())
    if install:
        path = services.install_web(run.given, run.settings, port)
        run.tell({"file": str(path)}, f"Installed {path}. `mailday web` opens the page; bookmark it there.")
    elif uninstall:
        path = services.uninstall_web()
        run.tell({"removed": str(path)}, f"Removed {path}.")
    else:
        serve(run, partial(load_settings, run.given), port, no_browser)
