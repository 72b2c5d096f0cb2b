"""What a model adds: second opinions on mail, a narrative, a reply's wording. Without it, all else stands."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from mailday.agenda.brief import Brief
from mailday.agenda.headline import leads_with_mail
from mailday.agenda.tracked import Tracked
from mailday.app import deciding
from mailday.app.modelling import remembered, required_model
from mailday.app.stored import shelf_of
from mailday.app.suggesting import as_of_now
from mailday.app.workspace import Workspace
from mailday.codec import encode
from mailday.errors import MaildayError
from mailday.llm import classify
from mailday.llm.client import BadAnswerError, Model, ModelError
from mailday.phrasing import printable
from mailday.reading.reader import Reader
from mailday.reading.reading import Mail
from mailday.records import DailyPlan, Suggestion
from mailday.store import answers
from mailday.triage.corrections import name_of
from mailday.triage.judge import Judge

_NARRATIVE_ATTEMPTS = 2
_MOST_BAD_ANSWERS = 5  # in a row


def _stands(fault: MaildayError, what: str) -> str:
    return f"{fault.cause}, so {what}. {fault.remedy}."


class Assistant:
    """Gets opinions for one command. After a fault it stops asking, and `warning` says why, once."""

    def __init__(self, workspace: Workspace, judge: Judge) -> None:
        self._workspace, self._judge, self._reader = workspace, judge, Reader.of(workspace.settings)
        self._model: Model | None = None
        self._stopped, self._bad_answers = False, 0
        self.warning = ""

    def over(self, mails: Iterable[Mail]) -> Iterator[Mail]:
        """Each mail comes out once the judge can see the opinion on it."""
        everything = self._workspace.settings.llm_triage == "all"
        for mail in mails:
            if (
                not self._stopped
                and not self._judge.me.wrote(mail)
                and self._judge.wants_opinion(mail, everything=everything)
            ):
                try:
                    self._ask(mail)
                    self._bad_answers = 0
                except ModelError as fault:
                    self._bad_answers += 1
                    self._stopped = not isinstance(fault, BadAnswerError) or self._bad_answers >= _MOST_BAD_ANSWERS
                    self.warning = self.warning or _stands(fault, "Mailday's own triage stands for some mail")
            yield mail

    def _ask(self, mail: Mail) -> None:
        workspace, reading = self._workspace, mail.reading
        model = self._model = self._model or required_model(workspace)
        prompt = classify.prompt_for(reading, self._judge.rules.text, self._judge.me.addresses, model)
        text = remembered(workspace, model, prompt, partial(classify.ask, model, prompt))
        opinion = classify.opinion_from(text, reading, self._reader.context_of(reading))
        answers.keep_opinion(workspace.database(create=True), name_of(reading), encode(opinion))


def narrative(workspace: Workspace, plan: DailyPlan, *, short: bool = False) -> str | None:
    """The model's words if they are true to the plan; else None, after a warning."""
    from mailday.llm import narrative as narratives

    if not plan.items:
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
        workspace.warn(_stands(fault, "the computed headline stands"))
        return None
    workspace.warn(f"The model's narrative was refused ({faults[0].rstrip('.')}), so the computed headline stands.")
    return None


def with_headline(workspace: Workspace, brief: Brief) -> Brief:
    """Urgent mail is not in the plan, so a headline that it leads is kept."""
    if leads_with_mail(brief):
        return brief
    return replace(brief, headline=narrative(workspace, brief.plan, short=True) or brief.headline)


def redraft(workspace: Workspace, tracked: Tracked[Suggestion]) -> deciding.Outcome:
    from mailday.llm.redraft import redraft as reword

    suggestion = as_of_now(tracked, workspace.agenda(), workspace.settings)
    if suggestion.kind != "compose_reply" or suggestion.status != "waiting":
        raise MaildayError(f"{suggestion.id} is not a reply that waits", "`mailday suggestions list` shows those")
    mails = shelf_of(workspace).mails(tracked.messages[:1])
    body = reword(
        required_model(workspace),
        suggestion.body,
        "".join(mail.message.text for mail in mails),
        workspace.settings.clock(),
    )
    return deciding.record(
        workspace, "edit", [(tracked, {"body": body, "slots": suggestion.slots})], " (reworded by the model)"
    )
