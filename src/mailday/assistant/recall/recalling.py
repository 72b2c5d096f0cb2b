"""From a question to its answer in the mail."""

from mailday.agenda.agenda import Agenda
from mailday.assistant.agents.findings import AgentFinding
from mailday.assistant.recall import ranking
from mailday.assistant.recall.asked import Asked
from mailday.assistant.recall.excerpts import Excerpt, excerpts_of
from mailday.assistant.recall.finding import Found, MailIndex, find
from mailday.assistant.recall.signals import Signals, signals_of
from mailday.assistant.recall.wording import UNSURE, answer_from, lead

_WORTH_SHOWING, _SURE = 0.25, 0.7  # chances that the mail has an answer at all


def candidates(asked: Asked, index: MailIndex, agenda: Agenda) -> tuple[Found, list[Excerpt], list[Signals]]:
    """The question must have a telling word."""
    found = find(asked, index, agenda)
    excerpts = excerpts_of(found, index, agenda)
    return found, excerpts, signals_of(asked, found, excerpts, index, agenda) if excerpts else []


def recall(asked: Asked, index: MailIndex, agenda: Agenda) -> AgentFinding | None:
    found, excerpts, rows = candidates(asked, index, agenda)
    if not rows or sum(chances := ranking.chances(rows)) < _WORTH_SHOWING:
        return None
    ranked = sorted(zip(excerpts, chances, strict=True), key=lambda pair: -pair[1])
    opening = lead(asked, found, ranked, agenda.settings) if sum(chances) >= _SURE else UNSURE
    return answer_from(opening, ranked, index, agenda.settings)
