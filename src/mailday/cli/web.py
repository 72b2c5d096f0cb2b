"""The web page."""

from contextlib import suppress

import click

from mailday.cli.command import Run, command
from mailday.core.settings import Settings

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="NUMBER", help="Default: any free one."
)
browser_option = click.option("--no-browser", is_flag=True, help="Only print the address.")


def serve(run: Run, settings: Settings, port: int, no_browser: bool) -> None:
    from mailday.web import server

    def ready(address: str) -> None:
        run.tell({"address": address}, address)
        run.remark("Whoever has this address and can use this machine can read your mail. Ctrl-C stops it.")

    with suppress(KeyboardInterrupt):
        server.serve(settings, port, ready, browser=not no_browser)


@command("web", "mailday web\nmailday web --port 8700 --no-browser")
@port_option
@browser_option
def web(run: Run, port: int, no_browser: bool) -> None:
    """Show your day as a web page, on this machine alone."""
    serve(run, run.settings, port, no_browser)
