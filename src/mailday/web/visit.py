"""What a page or an action is given, and what an action gives back."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from mailday.agenda.decisions import Decision
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import sentence
from mailday.web.background import Background
from mailday.web.keys import Keys

Fields = Mapping[str, str]
Values = dict[str, Any]


class Visit(Struct, frozen=True):
    workspace: Workspace
    fields: Fields  # of the address, or of the form
    origins: Mapping[str, str]  # of the settings that are no defaults
    is_local: bool  # and not a paired phone
    is_posted: bool
    keys: Keys
    background: Background

    def text(self, name: str) -> str:
        return self.fields.get(name, "").replace("\r\n", "\n").strip()

    def one_of(self, name: str, choices: tuple[Any, ...]) -> Any:
        if self.text(name) not in choices:
            raise MaildayError(f"`{self.text(name)}` is not one of the choices", "Reload the page and try again")
        return self.text(name)

    def number(self, name: str, most: int) -> int:
        text = self.text(name)
        if not (text.isascii() and text.isdecimal() and len(text) < 12 and int(text) <= most):
            raise MaildayError(f"`{text}` is not a number from 0 to {most}", "Correct it and try again")
        return int(text)

    def require_computer(self, what: str) -> None:
        if not self.is_local:
            raise MaildayError(f"A phone cannot {what}", "Do it on the computer where Mailday runs")


class Notice(Struct, frozen=True):
    text: str
    undo: int | None = None
    fault: bool = False
    goes_to: str = ""  # another page


def told(decision: Decision, *more: str) -> Notice:
    return Notice(" ".join(filter(None, [sentence(decision.summary), *more])), decision.number)
