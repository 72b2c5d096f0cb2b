"""Requests to pages and actions."""

import secrets
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any, get_args
from urllib.parse import parse_qsl, urlencode

from msgspec.structs import replace
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from mailday.app.queries import health
from mailday.app.queries.lookup import UnknownId
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.records import Category
from mailday.core.settings import Settings
from mailday.web import pages
from mailday.web.actions import ACTIONS, Notice
from mailday.web.guard import Guard, Keys, checked_form
from mailday.web.rendering import drawn

_NOTICES_KEPT = 50
# These change nothing, but a rules file is too long for an address and a question may cost a model's call.
_POSTED_PAGES = {"rules": pages.rules, "ask": pages.ask}


class _Site:
    def __init__(self, settings: Settings, keys: Keys) -> None:
        self._settings, self._keys = settings, keys
        self._notices: OrderedDict[str, Notice] = OrderedDict()

    def _frame(self, request: Request, name: str, query: Mapping[str, str]) -> dict[str, Any]:
        return {
            "page": name,
            "here": f"{name}?{urlencode({key: query[key] for key in ('id', 'q', 'show', 'all') if key in query})}",
            "root": f"/{self._keys.token}/",
            "csrf": self._keys.form,
            "nonce": request.scope["nonce"],
            "today": self._settings.clock().date(),
            "CATEGORIES": get_args(Category),
            "notice": None,
            "warnings": [],
            "version": "",
        }

    def _draw(
        self,
        request: Request,
        name: str,
        query: Mapping[str, str],
        page: Callable[[Workspace, pages.Query], pages.Values],
        notice: Notice | None = None,
    ) -> Response:
        frame, warnings = self._frame(request, name, query) | {"notice": notice}, list[str]()
        try:
            with closing(Workspace(self._settings, warnings.append)) as workspace:
                frame["version"] = _version(workspace)
                values = page(workspace, query)
                frame["warnings"] = health.warnings(workspace) + warnings
        except MaildayError as error:
            return drawn("problem", frame | {"text": str(error)}, 404 if isinstance(error, UnknownId) else 400)
        return drawn(name, frame | values, 400 if notice and notice.fault and request.method == "POST" else 200)

    def show(self, request: Request) -> Response:
        name, query = request.path_params.get("name", "today"), request.query_params
        if name not in pages.PAGES:
            raise HTTPException(404, "There is no such page.")
        return self._draw(request, name, query, pages.PAGES[name], self._notices.pop(query.get("notice", ""), None))

    async def post(self, request: Request) -> Response:
        return await run_in_threadpool(self._act, request, await checked_form(request, self._keys))

    def _act(self, request: Request, form: dict[str, str]) -> Response:
        name, _, query = form.get("back", "today").partition("?")
        verb, back = form.get("verb", ""), dict(parse_qsl(query))
        if verb == "show" and name in _POSTED_PAGES:
            return self._draw(request, name, form, _POSTED_PAGES[name])
        if verb not in ACTIONS or name not in pages.PAGES:
            raise HTTPException(400, "There is no such action. Nothing was changed.")
        try:
            warnings: list[str] = []
            with closing(Workspace(self._settings, warnings.append)) as workspace:
                notice = ACTIONS[verb](workspace, form)
            notice = replace(notice, text=" ".join([notice.text, *warnings]))
        except MaildayError as error:
            # The page comes back with what was typed, where it can hold that.
            notice = Notice(str(error), fault=True)
            if name == "rules":
                return self._draw(request, name, form, pages.rules, notice)
            return self._draw(request, name, back, pages.PAGES[name], notice)
        key = secrets.token_urlsafe(8)
        self._notices[key] = notice
        while len(self._notices) > _NOTICES_KEPT:
            self._notices.popitem(last=False)
        return RedirectResponse(f"{name}?{urlencode(back | {'notice': key})}", 303)

    def version(self, _request: Request) -> Response:
        with closing(Workspace(self._settings)) as workspace:
            return PlainTextResponse(_version(workspace))

    def problem(self, request: Request, error: Exception) -> Response:
        text = "Mailday failed on this. Nothing was lost; the terminal has the details. Please report it."
        status, text = (error.status_code, error.detail) if isinstance(error, HTTPException) else (500, text)
        return drawn("problem", self._frame(request, "today", {}) | {"text": text}, status)


def _version(workspace: Workspace) -> str:
    """Changes when a page would: with the store, a sync's outcome, or the minute."""
    return f"{workspace.stamp()} {len(health.warnings(workspace))} {workspace.settings.clock():%H%M}"


def build(settings: Settings, keys: Keys) -> ASGIApp:
    site = _Site(settings, keys)
    routes = [
        Route("/", site.show),
        Route("/do", site.post, methods=["POST"]),
        Route("/version", site.version),
        Mount("/static", StaticFiles(packages=[("mailday.web", "static")])),
        Route("/{name}", site.show),
    ]
    handlers: dict[Any, Any] = {HTTPException: site.problem, Exception: site.problem}
    return Guard(Starlette(routes=[Mount(f"/{keys.token}", routes=routes)], exception_handlers=handlers), keys)
