"""Where a model is, and how much it may be used."""

from collections.abc import Callable
from typing import Protocol
from urllib.parse import urlsplit

from msgspec import Struct

ANSWER_TOKENS = 700


class ModelEndpoint(Struct, frozen=True):
    api: str  # openai or anthropic
    url: str
    model: str
    key: str
    context_tokens: int
    seconds: int

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


class Budget(Protocol):
    def spend(self, tokens: int) -> Callable[[int], None]:
        """Books one call at this estimate, or raises ModelError. What it returns is told the real number."""
