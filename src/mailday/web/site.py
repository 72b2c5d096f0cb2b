"""Requests to pages and actions."""

import secrets
from collections.abc import Callable, Hashable
from contextlib import closing, suppress
from typing import Any, TypeVar, get_args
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

from mailday.app.queries import approved, health
from mailday.app.queries.lookup import UnknownId
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.records import Category
from mailday.core.settings import Settings, data_folder
from mailday.web import uploads
from mailday.web.actions import ACTIONS
from mailday.web.background import Background
from mailday.web.guard import Guard, check_sender, checked_form
from mailday.web.keys import COMPUTER, Keys
from mailday.web.pages import OF_RECORDS, PAGES, POSTED
from mailday.web.remembering import Memory, RememberingWorkspace
from mailday.web.rendering import drawn, refusal
from mailday.web.visit import Fields, Notice, Values, Visit

LoadSettings = Callable[[], tuple[Settings, dict[str, str]]]
K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_MOST_KEPT = 30
_IN_ADDRESS = ("id", "q", "show", "all", "page", "from", "day")


def _with(kept: dict[K, V], key: K, value: V) -> dict[K, V]:
    return dict([*kept.items(), (key, value)][-_MOST_KEPT:])


class _Site:
    def __init__(self, load: LoadSettings, keys: Keys, background: Background) -> None:
        self._load, self._keys, self._background = load, keys, background
        self._settings, self._origins = load()
        self._notices: dict[str, Notice] = {}
        self._answers: dict[str, Values] = {}  # going back must not cost a model's call again
        self._memory = Memory("")

    def tunnel(self) -> str | None:
        with suppress(MaildayError):
            self._settings, self._origins = self._load()
        return self._settings.web_address

    def _opened(self, warnings: list[str]) -> closing[RememberingWorkspace]:
        self._settings, self._origins = self._load()
        self._background.watch(self._settings)
        return closing(RememberingWorkspace(self._settings, warnings.append))

    def _visit(self, request: Request, workspace: Workspace, fields: Fields) -> Visit:
        is_local, is_posted = request.scope["holder"] == COMPUTER, request.method == "POST"
        return Visit(workspace, fields, self._origins, is_local, is_posted, self._keys, self._background)

    def _frame(self, request: Request, name: str, fields: Fields) -> Values:
        return {
            "page": name,
            "here": f"{name}?{urlencode({key: fields[key] for key in _IN_ADDRESS if fields.get(key)})}",
            "root": f"{request.scope.get('app_root_path') or request.scope['root_path']}/",
            "csrf": self._keys.signed("form"),
            "nonce": request.scope["nonce"],
            "is_local": request.scope["holder"] == COMPUTER,
            "today": self._settings.clock().date(),
            "CATEGORIES": get_args(Category),
            "job": self._background.job,
            "empty": False,
            "notice": None,
            "warnings": [],
            "version": "",
        }

    def _values(self, name: str, visit: Visit, here: str, memory: Memory) -> Values:
        if name == "ask":
            values = (not visit.is_posted and self._answers.get(here)) or PAGES[name](visit)
            if values["answer"] and (values["answer"].by_model or here in self._answers):
                self._answers = _with(self._answers, here, values)
            return values
        if name not in OF_RECORDS:
            return PAGES[name](visit)
        values = memory.pages.get(here) or PAGES[name](visit)
        memory.pages = _with(memory.pages, here, values)
        return values

    def _draw(self, request: Request, name: str, fields: Fields, notice: Notice | None = None) -> Response:
        frame: Values = self._frame(request, name, fields) | {"notice": notice}
        warnings: list[str] = []
        try:
            with self._opened(warnings) as workspace:
                frame |= {"version": self._version(workspace), "empty": workspace.is_empty()}
                memory = self._memory if self._memory.version == frame["version"] else Memory(frame["version"])
                workspace.memory = self._memory = memory
                values = self._values(name, self._visit(request, workspace, fields), frame["here"], memory)
                frame["warnings"] = health.warnings(workspace) + warnings
        except MaildayError as error:
            return drawn("problem", frame | {"text": str(error)}, 404 if isinstance(error, UnknownId) else 400)
        return drawn(name, frame | values, 400 if notice and notice.fault and request.method == "POST" else 200)

    def show(self, request: Request) -> Response:
        name, query, job = request.path_params.get("name", "today"), request.query_params, self._background.job
        if name not in PAGES:
            raise HTTPException(404, "There is no such page.")
        if name == "setup" and job and job.result:
            self._background.job = None
            return self._redirect("today", {}, Notice(job.result))
        return self._draw(request, name, query, self._notices.pop(query.get("notice", ""), None))

    def _redirect(self, name: str, query: Fields, notice: Notice) -> Response:
        self._notices = _with(self._notices, key := secrets.token_urlsafe(8), notice)
        return RedirectResponse(f"{name}?{urlencode({**query, 'notice': key})}", 303)

    async def post(self, request: Request) -> Response:
        return await run_in_threadpool(self._act, request, await checked_form(request, self._keys))

    def _act(self, request: Request, form: dict[str, str]) -> Response:
        name, _, query = form.get("back", "today").partition("?")
        verb, back, warnings = form.get("verb", ""), dict(parse_qsl(query)), list[str]()
        if verb == "sign-out":
            self._keys.sign_out()
            return refusal(200, "Every browser and phone is signed out. To come back, run `mailday web`.", "Signed out")
        if verb == "show" and name in POSTED:
            return self._draw(request, name, form)
        if verb not in ACTIONS or name not in PAGES:
            raise HTTPException(400, "There is no such action. Nothing was changed.")
        try:
            with self._opened(warnings) as workspace:
                notice = ACTIONS[verb](self._visit(request, workspace, form))
        except MaildayError as error:
            # The page comes back with what was typed, where it can hold that.
            return self._draw(request, name, form if name == "rules" else back, Notice(str(error), fault=True))
        notice = replace(notice, text=" ".join([notice.text, *warnings]))
        return self._redirect(notice.goes_to or name, {} if notice.goes_to else back, notice)

    async def upload(self, request: Request) -> Response:
        check_sender(request.headers.get("x-csrf", ""), self._keys)
        folder, name = data_folder(self._settings.home), request.query_params.get("name", "")
        try:
            self._background.check_idle()
            await uploads.receive(folder, name, request.stream())
        except MaildayError as error:
            return PlainTextResponse(str(error), 400)
        return Response(status_code=204)

    def draft(self, request: Request) -> Response:
        with self._opened([]) as workspace:
            found = [one for one in approved.drafts(workspace, _MOST_KEPT) if one.name == request.path_params["id"]]
        if not found:
            raise HTTPException(404, "There is no such draft.")
        saved_as = {"Content-Disposition": f'attachment; filename="{found[0].name}.eml"'}
        return Response(found[0].message, headers=saved_as, media_type="message/rfc822")

    def version(self, _request: Request) -> Response:
        try:
            with self._opened([]) as workspace:
                return PlainTextResponse(self._version(workspace))
        except MaildayError:
            return PlainTextResponse("")

    def _version(self, workspace: Workspace) -> str:
        """Changes when a page would: with the store, the settings, a sync's outcome, a job, or the minute."""
        settings = workspace.settings
        others = repr((settings, health.warnings(workspace), self._background.job))
        return f"{workspace.stamp()} {hash(others):x} {settings.clock():%H%M}"

    def problem(self, request: Request, error: Exception) -> Response:
        text = "Mailday failed on this. Nothing was lost; its log has the details. Please report it."
        status, text = (error.status_code, error.detail) if isinstance(error, HTTPException) else (500, text)
        if not request.scope["holder"]:
            return refusal(status, text)
        return drawn("problem", self._frame(request, "today", {}) | {"text": text}, status)


def build(load: LoadSettings, keys: Keys, background: Background) -> ASGIApp:
    site = _Site(load, keys, background)
    routes = [
        Route("/", site.show),
        Route("/do", site.post, methods=["POST"]),
        Route("/upload", site.upload, methods=["POST"]),
        Route("/version", site.version),
        Route("/draft/{id}", site.draft),
        Mount("/static", StaticFiles(packages=[("mailday.web", "static")])),
        Route("/{name}", site.show),
    ]
    handlers: dict[Any, Any] = {HTTPException: site.problem, Exception: site.problem}
    return Guard(Starlette(routes=routes, exception_handlers=handlers), keys, site.tunnel)
