"""A model's second opinions on mail. Without them, Mailday's own triage stands."""

from collections.abc import Iterable, Iterator
from functools import partial

from mailday.app.mail.modelling import remembered, required_model, what_stands
from mailday.app.workspace import Workspace
from mailday.assistant.llm import classify
from mailday.assistant.llm.client import Model
from mailday.assistant.llm.errors import BadAnswerError, ModelError
from mailday.core.codec import encode
from mailday.reader.reader import Reader
from mailday.reader.reading import Mail
from mailday.store import answers
from mailday.triage.corrections import name_of
from mailday.triage.judge import Judge

_MOST_BAD_ANSWERS = 5  # in a row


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
                    self.warning = self.warning or what_stands(fault, "Mailday's own triage stands for some mail")
            yield mail

    def _ask(self, mail: Mail) -> None:
        workspace, reading = self._workspace, mail.reading
        model = self._model = self._model or required_model(workspace)
        prompt = classify.prompt_for(reading, self._judge.rules.text, self._judge.me.addresses, model)
        text = remembered(workspace, model, prompt, partial(classify.ask, model, prompt))
        opinion = classify.opinion_from(text, reading, self._reader.context_of(reading))
        answers.keep_opinion(workspace.database(create=True), name_of(reading), encode(opinion))
