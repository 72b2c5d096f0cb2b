"""The user's model, if they have one: where it is, whether mail may go there, and what it may cost."""

import os
from collections.abc import Callable
from urllib.parse import urlsplit

from mailday.agenda.decisions import Decision, Target
from mailday.app.workspace import Workspace
from mailday.assistant.llm.client import Model
from mailday.assistant.llm.endpoint import ModelEndpoint
from mailday.assistant.llm.errors import CutOffError, ModelError
from mailday.core.codec import digest
from mailday.core.errors import MaildayError
from mailday.core.settings import Settings
from mailday.store import answers, journal

_USUAL_URLS = {"openai": "http://localhost:11434/v1", "anthropic": "https://api.anthropic.com"}


class _DailyBudget:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def spend(self, tokens: int) -> Callable[[int], None]:
        """Booked before the call, so that neither a crash nor a second command can pass the cap."""
        settings, database = self._workspace.settings, self._workspace.database(create=True)
        day = settings.clock().date()
        with database.writing():
            calls, used = answers.spent(database, day)
            if calls >= settings.llm_daily_calls or used + tokens > settings.llm_daily_tokens:
                name = "llm_daily_calls" if calls >= settings.llm_daily_calls else "llm_daily_tokens"
                raise ModelError("Today's cap on the model is reached", f"Raise `{name}`, or wait for tomorrow")
            answers.spend(database, day, 1, tokens)
        return lambda real: answers.spend(database, day, 0, real - tokens)


def endpoint_of(settings: Settings) -> ModelEndpoint | None:
    if not settings.llm_model:
        return None
    url, key = settings.llm_url or _USUAL_URLS[settings.llm_api], os.environ.get(settings.llm_key_env or "", "")
    return ModelEndpoint(
        settings.llm_api, url, settings.llm_model, key, settings.llm_context_tokens, settings.llm_seconds
    )


def other_machine(endpoint: ModelEndpoint) -> str | None:
    """Where mail would go, if not to this machine. Ollama passes its cloud models' prompts on."""
    from mailday.sources.network.http import is_loopback

    if not is_loopback(endpoint.host):
        return endpoint.host
    return "ollama.com" if endpoint.model.endswith((":cloud", "-cloud")) else None


def is_allowed(workspace: Workspace, host: str) -> bool:
    targets = journal.targets(workspace.database(), "consent")
    return [t.values["allowed"] for t in targets if t.values["host"] == host][-1:] == [True]


def consent(workspace: Workspace, host: str, *, allowed: bool) -> Decision:
    summary = f"{'allowed' if allowed else 'forbade'} sending mail to the model at {host}"
    target = Target("consent", (), {"host": host, "allowed": allowed})
    now = workspace.settings.fixed_clock()
    return journal.append(workspace.database(create=True), Decision(now, "consent", summary, (target,)))


def model_for(workspace: Workspace) -> Model | None:
    """None if no model is set."""
    settings = workspace.settings
    if (endpoint := endpoint_of(settings)) is None:
        return None
    if (host := other_machine(endpoint)) and not is_allowed(workspace, host):
        raise ModelError(f"You have not agreed that mail may go to {host}", "Run `mailday llm allow`")
    if settings.llm_key_env and not endpoint.key:
        raise ModelError("The variable that `llm_key_env` names is not set", "Set it to the key")
    if endpoint.key and host == endpoint.host and urlsplit(endpoint.url).scheme != "https":
        raise ModelError(f"The key would go to {host} unencrypted", "Use an https:// address in `llm_url`")
    return Model(endpoint, _DailyBudget(workspace))


def required_model(workspace: Workspace) -> Model:
    if (model := model_for(workspace)) is None:
        raise ModelError("No model is set", "Set `llm_model` in config.toml")
    return model


def remembered(workspace: Workspace, model: Model, prompt: tuple[str, str], ask: Callable[[], str]) -> str:
    """The same prompt to the same model is answered from the store, also if the answer was a poor one."""
    key = digest(model.endpoint.url, model.endpoint.model, *prompt)
    if (text := answers.answer(workspace.database(), key)) is None:
        try:
            text = ask()
        except CutOffError:
            answers.keep(workspace.database(create=True), key, "")
            raise
        answers.keep(workspace.database(create=True), key, text)
    return text


def what_stands(fault: MaildayError, what: str) -> str:
    return f"{fault.cause}, so {what}. {fault.remedy}."
