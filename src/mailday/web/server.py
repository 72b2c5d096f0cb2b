"""Serving the page on loopback."""

import socket
import threading
import webbrowser
from collections.abc import Callable

import uvicorn

from mailday.core.errors import MaildayError
from mailday.core.settings import Settings
from mailday.web.guard import Keys
from mailday.web.site import build


def serve(settings: Settings, port: int, on_ready: Callable[[str], None], *, browser: bool) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise MaildayError(f"Cannot listen on port {port}: {error.strerror}", "Choose another with --port") from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        keys = Keys(listener.getsockname()[1])
        on_ready(keys.address())
        if browser:
            threading.Thread(target=webbrowser.open, args=(keys.address(keys.launch),), daemon=True).start()
        else:
            keys.launch = None
        # An access log would hold the token.
        config = uvicorn.Config(
            build(settings, keys), log_level="warning", access_log=False, lifespan="off", ws="none", proxy_headers=False
        )
        uvicorn.Server(config).run([listener])
