"""A pydantic-ai model whose every request is capped, timed and checked for having been cut."""

import asyncio
from typing import Any

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, SystemPromptPart, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from mailday.assistant.llm.endpoint import ANSWER_TOKENS, Budget, ModelEndpoint
from mailday.assistant.llm.errors import BadAnswerError, CutOffError, ModelError
from mailday.sources.network.http import is_loopback

# No tokeniser packs text this tightly, so fewer tokens than this means that the server dropped some.
_MOST_CHARACTERS_PER_TOKEN = 6.5
_BIGGER = "Raise the server's context size, or lower `llm_context_tokens` to match it"


_MOST_THINKING = 8000  # tokens

_thinkers: set[tuple[str, str]] = set()  # by server and name


def _was_thinking(response: ModelResponse) -> bool:
    """One that only rambles would ramble on."""
    return not (response.text or "").strip() or any(part.part_kind == "thinking" for part in response.parts)


class _Guarded(WrapperModel):
    def __init__(self, wrapped: Model, endpoint: ModelEndpoint, budget: Budget, link: httpx2.AsyncClient) -> None:
        super().__init__(wrapped)
        self._endpoint, self._budget, self._link = endpoint, budget, link

    async def __aexit__(self, *error: Any) -> None:
        await self._link.aclose()

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        """A model that spends its answer's room on thinking is asked again, with all that its context has left."""
        texts = (str(getattr(part, "content", "")) for message in messages for part in message.parts)
        size = sum(len(" ".join(text.split())) for text in texts)
        room = max(min(self._endpoint.context_tokens - size // 3, _MOST_THINKING), ANSWER_TOKENS)
        is_known = (self._endpoint.url, self._endpoint.model) in _thinkers
        tokens = room if is_known else ANSWER_TOKENS
        response = await self._ask(messages, model_settings, model_request_parameters, size, tokens)
        if response.finish_reason == "length" and tokens < room and _was_thinking(response):
            _thinkers.add((self._endpoint.url, self._endpoint.model))
            response = await self._ask(messages, model_settings, model_request_parameters, size, room)
        if response.finish_reason == "length":
            raise CutOffError("The model's answer was cut off", "Try a model that thinks less before it answers")
        return response

    async def _ask(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        size: int,
        tokens: int,
    ) -> ModelResponse:
        settle = self._budget.spend(size // 3 + tokens)
        settings: ModelSettings = {"max_tokens": tokens, **(model_settings or {})}
        if self._endpoint.api == "openai":
            settings.setdefault("temperature", 0)
        try:
            async with asyncio.timeout(self._endpoint.seconds):
                response = await super().request(messages, settings, model_request_parameters)
        except TimeoutError:
            raise self._slow() from None
        except exceptions.AgentRunError as error:
            if isinstance(error, exceptions.ModelHTTPError | exceptions.ModelConnectionError):
                settle(0)
            raise self._explained(error) from None
        if response.usage.total_tokens:
            settle(response.usage.total_tokens)
        if 0 < response.usage.input_tokens < size / _MOST_CHARACTERS_PER_TOKEN:
            raise BadAnswerError("The server cut the prompt, so its answer is not trusted", _BIGGER)
        return response

    def _slow(self) -> ModelError:
        return ModelError(
            f"The model did not answer in {self._endpoint.seconds} seconds",
            "Raise `llm_seconds`, or use a smaller model",
        )

    def _explained(self, error: Exception) -> ModelError:
        """The server's own words are left out: they can repeat the key or the mail."""
        host, status = self._endpoint.host, getattr(error, "status_code", None)
        if isinstance(error, exceptions.ModelContextWindowExceededError) or "context_size" in str(error):
            return BadAnswerError("The prompt was too long for the model", _BIGGER)
        if status in (401, 403):
            return ModelError(f"{host} refused the key", "Check the variable that `llm_key_env` names")
        if status == 404:
            return ModelError(f"{host} has no model `{self._endpoint.model}` there", "Check `llm_model` and `llm_url`")
        if status:
            return ModelError(f"{host} answered HTTP {status}", "Look in the server's log, or try again later")
        if isinstance(error, exceptions.ModelConnectionError):
            return ModelError(f"The model at {host} cannot be reached", "Start its server, or check `llm_url`")
        return BadAnswerError("The model gave no usable answer", "Try again, or try another model")


def guarded(endpoint: ModelEndpoint, budget: Budget) -> Model:
    # Mail goes to the named host alone: through no redirect and, if that host is this machine, through no proxy.
    link = httpx2.AsyncClient(trust_env=not is_loopback(endpoint.host), follow_redirects=False, timeout=None)
    options: dict[str, Any] = {
        "base_url": endpoint.url,
        "api_key": endpoint.key or "none",
        "max_retries": 0,
        "http_client": link,
    }
    wrapped: Model
    if endpoint.api == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        client = AsyncAnthropic(**options, timeout=endpoint.seconds + 1)
        wrapped = AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=client))
    else:
        from openai import AsyncOpenAI
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.profiles.openai import OpenAIModelProfile
        from pydantic_ai.providers.openai import OpenAIProvider

        # Local servers know `max_tokens` alone.
        local = OpenAIModelProfile(supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False)
        provider = OpenAIProvider(openai_client=AsyncOpenAI(**options, timeout=endpoint.seconds + 1))
        wrapped = OpenAIChatModel(
            endpoint.model, provider=provider, profile=None if endpoint.host == "api.openai.com" else local
        )
    return _Guarded(wrapped, endpoint, budget, link)


def complete(model: Model, system: str, prompt: str, schema: dict[str, Any] | None) -> str:
    parameters = ModelRequestParameters()
    if schema and model.profile.get("supports_json_schema_output"):
        parameters = ModelRequestParameters(
            output_mode="native", output_object=OutputObjectDefinition(schema, "answer", strict=True)
        )

    async def request() -> str:
        async with model:
            messages = [ModelRequest([SystemPromptPart(system), UserPromptPart(prompt)])]
            return (await model_request(model, messages, model_request_parameters=parameters)).text or ""

    return asyncio.run(request())
