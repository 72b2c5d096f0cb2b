"""The agents' tools as a model sees them, and the record of all that they told it."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_type_hints

import msgspec
from msgspec import Meta

from mailday.assistant.agents.curator import StepReport, line_words, report
from mailday.assistant.agents.findings import AgentFinding, AnswerLine
from mailday.assistant.agents.periods import mentions_in, periods_in
from mailday.assistant.agents.registry import TOOLS, keywords_of
from mailday.assistant.agents.sources import AgentSources
from mailday.assistant.agents.step_graph import ToolStep
from mailday.core.errors import MaildayError
from mailday.core.phrasing import printable

PROPOSE = "propose"

_MOST_LINES = 12
_Words = Annotated[str, Meta(max_length=200)]
# What a model types for a keyword, where that is not the keyword's own type.
_TYPED = {
    "period": _Words,
    "person": _Words,
    "about": _Words,
    "id": _Words,
    "minutes": Annotated[int, Meta(ge=0, le=1440)],
}
_LOOK_BACK = ("email.search_mail", "email.new_mail", "finance.payments", "planner.finished")
# The command of each verb, and the kinds of record that it takes.
_PROPOSALS = {
    "done": ("done", ("task", "followup")),
    "start": ("tasks start", ("task", "followup")),
    "paid": ("bills paid", ("bill",)),
    "snooze": ("snooze", ("task", "followup", "bill")),
    "drop": ("drop", ("task", "followup", "bill", "event")),
}


class _Proposal(msgspec.Struct, forbid_unknown_fields=True):
    verb: Literal["done", "start", "paid", "snooze", "drop"]
    id: _Words


def _arguments_of(tool: str) -> type[msgspec.Struct] | None:
    """None for a tool that takes another's finding: a model does that reasoning itself."""
    hints, defaults = get_type_hints(TOOLS[tool]), TOOLS[tool].__kwdefaults__ or {}
    if any(hints[name] is AgentFinding for name in keywords_of(tool)):
        return None
    fields: list[Any] = [
        (
            name,
            _TYPED.get(name, hints[name]),
            *(["" if defaults[name] is None else defaults[name]] if name in defaults else []),
        )
        for name in keywords_of(tool)
    ]
    return msgspec.defstruct("Arguments", fields, kw_only=True, forbid_unknown_fields=True)


class Toolbox:
    def __init__(self, sources: AgentSources) -> None:
        self._sources = sources
        self.room = 0  # how many more bytes of results the context can hold
        self._tools = {tool.partition(".")[2]: tool for tool in TOOLS}
        self._arguments = {name: kind for name, tool in self._tools.items() if (kind := _arguments_of(tool))}
        self._arguments[PROPOSE] = _Proposal
        self.told: list[AgentFinding] = []
        self.steps: list[StepReport] = []
        self.proposals: list[str] = []

    def offered(self) -> list[tuple[str, str, dict[str, Any]]]:
        """Name, description and JSON schema, kept short for small contexts."""
        tools = []
        for name, kind in self._arguments.items():
            (schema,) = msgspec.json.schema(kind)["$defs"].values()
            fields = {
                field: {key: value for key, value in about.items() if key in ("type", "enum")}
                for field, about in schema["properties"].items()
            }
            about = (self._propose if name == PROPOSE else TOOLS[self._tools[name]]).__doc__ or ""
            tools.append((name, about, {"type": "object", "properties": fields, "required": schema["required"]}))
        return tools

    def lines(self) -> dict[str, AnswerLine]:
        return {line.id: line for finding in reversed(self.told) for line in finding.lines if line.id}

    def call(self, name: str, typed: Mapping[str, Any]) -> str:
        """A wrong call gets its remedy as a result, and the model may try again."""
        try:
            given = {key: value for key, value in typed.items() if value is not None}
            arguments = msgspec.structs.asdict(msgspec.convert(given, self._arguments[name], strict=False))
            return self._propose(**arguments) if name == PROPOSE else self._read(self._tools[name], arguments)
        except (msgspec.ValidationError, MaildayError) as error:
            return _as_data({"error": str(error)})

    def _read(self, tool: str, arguments: dict[str, Any]) -> str:
        settings, arguments = self._sources.settings, {name: value for name, value in arguments.items() if value}
        if words := arguments.get("period"):
            periods = periods_in(words, mentions_in(words, settings), settings, past=tool in _LOOK_BACK)
            if len(periods) != 1:
                raise MaildayError("`period` is not one day or stretch", "Write it like `friday 3pm` or `this week`")
            arguments["period"] = periods[0]
        if "id" in keywords_of(tool) and arguments.get("id") not in self.lines():
            raise MaildayError("No tool has returned that id", "Find the record or the message first")
        finding = TOOLS[tool](self._sources, **arguments)
        lines = list(finding.lines[:_MOST_LINES])
        while len((text := _result(finding, lines)).encode()) > self.room:
            if not lines:
                raise MaildayError("There is no room for more results", "Answer now")
            lines.pop()
        self.room -= len(text.encode())
        # A summary repeats the words that were looked for, and the model's own words prove nothing.
        summary = finding.text.replace(f"“{arguments.get('about')}”", "")
        summary = summary.replace(arguments["person"], "") if "person" in arguments else summary
        self.told.append(AgentFinding(summary, tuple(lines)))
        number = len(self.steps) + 1
        self.steps.append(report(ToolStep(number, tool, arguments), number, finding))
        return text

    def _propose(self, verb: str, id: str) -> str:
        """Suggest a change to a record that a tool returned. It is shown to the user and never made."""
        command, kinds = _PROPOSALS[verb]
        if not any(line.id == id and line.kind in kinds for finding in self.told for line in finding.lines):
            raise MaildayError("That is no id for this verb", "Use the id of a record that a tool returned")
        if (line := f"mailday {command} {id}") not in self.proposals:
            self.proposals.append(line)
        return "It will be shown to the user. Nothing was changed."


def _result(finding: AgentFinding, lines: list[AnswerLine]) -> str:
    left_out = {"left_out": len(finding.lines) - len(lines)} if len(lines) < len(finding.lines) else {}
    return _as_data(
        {"summary": printable(finding.text), "items": [printable(line_words(x)) for x in lines], **left_out}
    )


def _as_data(value: object) -> str:
    """With its angle brackets escaped, no mail can close the mark and speak from outside it."""
    text = json.dumps(value, ensure_ascii=False).replace("<", "\\u003c").replace(">", "\\u003e")
    return f"<data>{text}</data>"
