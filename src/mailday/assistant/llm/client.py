"""Talking to a model, within the user's daily cap. pydantic-ai is an extra, imported on first use."""

import re
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from mailday.assistant.llm.endpoint import ANSWER_TOKENS, Budget, ModelEndpoint
from mailday.assistant.llm.errors import BadAnswerError, ModelError

if TYPE_CHECKING:
    import pydantic_ai.models

T = TypeVar("T")

_THINKING = re.compile(r"^.*</think(?:ing)?>", re.DOTALL)
_BYTES_PER_TOKEN = 3  # cautious: English has about four
_MARGIN_TOKENS = 150  # for the chat template


class Model:
    def __init__(self, endpoint: ModelEndpoint, budget: Budget) -> None:
        self.endpoint = endpoint
        self._budget = budget

    def for_agent(self) -> "pydantic_ai.models.Model":
        """For one run on one event loop. Every request raises ModelError if it fails or would pass the cap."""
        try:
            from mailday.assistant.llm.guarded import guarded

            return guarded(self.endpoint, self._budget)
        except ImportError:
            raise ModelError(
                "The `llm` extra is not installed", "Install Mailday from its folder as '.[llm]'"
            ) from None

    def room_beside(self, text: str) -> int:
        """How many more bytes a prompt with this text can hold."""
        tokens = self.endpoint.context_tokens - ANSWER_TOKENS - _MARGIN_TOKENS
        return tokens * _BYTES_PER_TOKEN - len(text.encode())

    def write(self, system: str, prompt: str, schema: dict[str, Any] | None = None) -> str:
        if self.room_beside(system + prompt) < 0:
            raise BadAnswerError(
                "The prompt does not fit the model's context", "Raise `llm_context_tokens` and the server's own limit"
            )
        model = self.for_agent()
        from mailday.assistant.llm.guarded import complete

        return _THINKING.sub("", complete(model, system, prompt, schema)).strip()


def parse(answer: str, kind: type[T]) -> T:
    """Some servers accept a schema and ignore it, so the JSON may be in a fence or among prose."""
    try:
        return msgspec.json.decode(answer[max(answer.find("{"), 0) : answer.rfind("}") + 1], type=kind)
    except msgspec.MsgspecError:
        raise BadAnswerError("The model's answer was not in the form asked for", "Try a larger model") from None
