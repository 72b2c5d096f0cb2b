"""A model's few sentences on the day. Without them, the computed headline stands."""

from functools import partial

from msgspec.structs import replace

from mailday.agenda.brief import Brief
from mailday.agenda.headline import leads_with_mail
from mailday.agenda.planned import RankedDay
from mailday.app.mail.modelling import remembered, required_model, what_stands
from mailday.app.workspace import Workspace
from mailday.assistant.llm.errors import ModelError
from mailday.core.phrasing import printable

_NARRATIVE_ATTEMPTS = 2


def narrative(workspace: Workspace, plan: RankedDay, *, short: bool = False) -> str | None:
    """The model's words if they are true to the plan; else None, after a warning."""
    from mailday.assistant.llm import narrative as narratives

    if not plan.planned:
        return None
    now = workspace.settings.clock()
    try:
        model = required_model(workspace)
        # The hour is enough for a narrative, and lets it be stored.
        prompt = narratives.prompt(plan, now.replace(minute=0, second=0, microsecond=0), short=short)
        for _ in range(_NARRATIVE_ATTEMPTS):
            text = printable(remembered(workspace, model, prompt, partial(model.write, *prompt)))
            if not (faults := narratives.faults(text, plan, now) if text else ["it is empty"]):
                return text
            prompt = prompt[0], f"{prompt[1]}\n\nAn earlier answer was refused: {'; '.join(faults[:3])}. Write it anew."
    except ModelError as fault:
        workspace.warn(what_stands(fault, "the computed headline stands"))
        return None
    workspace.warn(f"The model's narrative was refused ({faults[0].rstrip('.')}), so the computed headline stands.")
    return None


def with_headline(workspace: Workspace, brief: Brief, plan: RankedDay) -> Brief:
    """Urgent mail is not in the plan, so a headline that it leads is kept."""
    if leads_with_mail(brief.worth_reading):
        return brief
    return replace(brief, headline=narrative(workspace, plan, short=True) or brief.headline)
