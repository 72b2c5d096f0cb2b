"""Serving the page on loopback."""

import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, suppress

import uvicorn

from mailday.core.errors import MaildayError
from mailday.core.settings import data_folder
from mailday.store import locks
from mailday.web.background import Background
from mailday.web.keys import Keys
from mailday.web.site import LoadSettings, build


def _listen(port: int, usual: int) -> socket.socket:
    if not port:
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", usual))
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise MaildayError(f"Cannot listen on port {port}: {error.strerror}", "Choose another with --port") from None


def serve(
    load: LoadSettings, port: int, on_ready: Callable[[str, bool], None], log: Callable[[str], None], *, browser: bool
) -> None:
    """`on_ready` gets the link, and whether this process serves it."""
    settings = load()[0]
    folder = data_folder(settings.home)
    keys, background, is_main = Keys(folder), Background(log), False
    with ExitStack() as stack:
        with suppress(MaildayError):
            stack.enter_context(locks.exclusive(folder, "web", patience=0))
            is_main = True
        if not is_main and port in (0, keys.port):
            on_ready(keys.address(), False)
            if browser:
                webbrowser.open(keys.launcher())
            return
        listener = stack.enter_context(_listen(port, keys.port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        keys.begin(listener.getsockname()[1], is_main=is_main)
        on_ready(keys.address(), True)
        if browser:
            threading.Thread(target=webbrowser.open, args=(keys.launcher(),), daemon=True).start()
        stack.callback(background.stop)
        background.watch(settings)
        # An access log would hold the link.
        config = uvicorn.Config(
            build(load, keys, background),
            log_level="warning",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
        )
        uvicorn.Server(config).run([listener])
