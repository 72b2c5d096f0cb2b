"""Questions in plain words."""

from collections.abc import Sequence
from contextlib import closing
from datetime import date
from functools import partial

from msgspec.structs import replace

from mailday.agenda.agenda import Agenda
from mailday.agenda.focus.day import DAYS_LOOKED_AHEAD, FocusDay
from mailday.agenda.kinds.events import DAYS_AHEAD, DAYS_BACK
from mailday.agenda.planned import RankedDay
from mailday.app.queries import focusing, health, lookup, searching, views
from mailday.app.workspace import Workspace
from mailday.assistant import answering
from mailday.assistant.agents.curator import Answer
from mailday.assistant.agents.findings import AgentFinding
from mailday.assistant.agents.periods import AskedPeriod
from mailday.assistant.agents.sources import FoundMail
from mailday.assistant.llm.errors import ModelError
from mailday.assistant.recall.asked import Asked
from mailday.core.errors import MaildayError
from mailday.core.times import DAY
from mailday.text.names import full_name

_LONGEST_QUESTION = 500
_SPARE_HITS = 100
_SNAPSHOT_DAYS = range(-DAYS_BACK, DAYS_AHEAD + 1)
_REMEMBERED = 60 * DAY  # a question may name the people and matters of closed records


class _Snapshot:
    """The agents' sources. A connection belongs to one thread, so whatever needs the store opens its own."""

    def __init__(self, workspace: Workspace) -> None:
        self.settings = replace(workspace.settings, now=workspace.settings.clock())
        self._agenda = workspace.agenda(closed_since=self.settings.clock().date() - _REMEMBERED)

    def _opened(self) -> closing[Workspace]:
        return closing(Workspace(self.settings))

    def agenda(self, *days: date) -> Agenda:
        if all((day - self.settings.clock().date()).days in _SNAPSHOT_DAYS for day in days):
            return self._agenda
        with self._opened() as workspace:
            return workspace.agenda(*days)

    def plan(self, day: date) -> RankedDay:
        return views.plan_from(self.agenda(day), day, self.settings)

    def focus(self, day: date) -> FocusDay:
        return focusing.focus_from(self.agenda(day + DAYS_LOOKED_AHEAD * DAY), day)

    def search(self, words: Sequence[str], sender: str, period: AskedPeriod | None, limit: int) -> list[FoundMail]:
        today = self.settings.clock().date()
        terms = [word for word in words if word.isalnum()] + [
            f'from:"{name}"' for name in sender.replace('"', " ").split()
        ]
        terms += [f"after:{period.days[0]}"] if period else []
        terms.append(f"before:{min(period.days[-1], today) + DAY if period else today + DAY}")
        with self._opened() as workspace:
            # The search goes by whole days, so some of its hits may be too late.
            hits = searching.search(workspace, " ".join(terms), limit + _SPARE_HITS)
        return [
            FoundMail(hit.short_id, hit.date, full_name(hit.sender), hit.subject, hit.excerpt)
            for hit in hits
            if hit.date <= self.settings.clock() and (not period or period.start <= hit.date <= period.end)
        ][:limit]

    def mail_id(self, key: int) -> str:
        return lookup.mail_id(key)

    def text_of(self, id: str) -> str:
        with self._opened() as workspace:
            return searching.letter(workspace, lookup.find_mail(workspace, id)).text


def _recall(workspace: Workspace, sources: _Snapshot, asked: Asked) -> AgentFinding | None:
    from mailday.app.queries.mail_index import StoredIndex
    from mailday.assistant.recall.recalling import recall

    return recall(asked, StoredIndex(workspace), sources.agenda())


def ask(workspace: Workspace, question: str, *, use_model: bool | None = None) -> Answer:
    """It only reads. The user's model gets what the router cannot answer or, with `use_model`, all or nothing."""
    question = " ".join(question.split())
    if not question or len(question) > _LONGEST_QUESTION:
        cause = f"The question is over {_LONGEST_QUESTION} characters long" if question else "There is no question"
        raise MaildayError(cause, 'Ask in a few words, such as "what is due this week"')
    sources = _Snapshot(workspace)
    answer = answering.answer(question, sources, partial(_recall, workspace, sources))
    is_order = any(request.intent == "change" for request in answer.requests)
    if not workspace.is_empty() and (use_model or (use_model is None and not answer.understood and not is_order)):
        answer = _with_model(workspace, question, sources, answer, demanded=bool(use_model))
    return replace(answer, warnings=(*health.warnings(workspace), *answer.warnings))


def _with_model(workspace: Workspace, question: str, sources: _Snapshot, own: Answer, *, demanded: bool) -> Answer:
    from mailday.app.mail import modelling
    from mailday.assistant.agents import model_loop

    try:
        model = modelling.required_model(workspace) if demanded else modelling.model_for(workspace)
        return replace(model_loop.answer(question, sources, model), requests=own.requests) if model else own
    except ModelError as error:
        return replace(own, warnings=(f"{error.cause}, so this answer is Mailday's own. {error.remedy}.",))
