"""The response curator: many findings into one short answer."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from mailday.assistant.agents.findings import AgentFinding, AnswerLine, details
from mailday.assistant.agents.periods import AskedPeriod
from mailday.assistant.agents.router import Request
from mailday.assistant.agents.step_graph import TaskPlan, ToolStep
from mailday.core.phrasing import printable, series, shorten
from mailday.core.times import full_words

_MOST_LINES = 7
_DETAIL = 220
_EXAMPLES = (
    "what should I focus on",
    "what's due this week, and when can I do it",
    "what do I owe this month",
    "who hasn't answered me",
    "am I free Thursday afternoon",
    "what did Dana ask for",
    "prepare me for my 2pm",
    "what time is my flight",
)


class AnswerPart(Struct, frozen=True):
    text: str
    lines: tuple[AnswerLine, ...] = ()
    more: int = 0  # lines that were folded away
    command: str = ""


class StepReport(Struct, frozen=True):
    number: int
    group: int  # the steps of one group ran at the same time
    tool: str
    arguments: dict[str, str]
    needs: tuple[int, ...]
    result: str
    ids: tuple[str, ...]


class Answer(Struct, frozen=True):
    answer: str  # all of `parts` as plain text
    ids: tuple[str, ...]  # the records and messages that it cites
    parts: tuple[AnswerPart, ...]
    requests: tuple[Request, ...] = ()  # how the question was read
    steps: tuple[StepReport, ...] = ()
    understood: bool = True  # false if any of it could not be answered
    is_on_topic: bool = False  # it lists something, and all that it says is about what was asked
    by_model: bool = False
    proposals: tuple[str, ...] = ()  # commands that the model suggests; none was run
    warnings: tuple[str, ...] = ()


def shown(plan: TaskPlan, findings: Mapping[int, AgentFinding]) -> list[AgentFinding]:
    wanted, listed = [], set[str]()
    for step in plan.steps:
        finding = findings[step.number]
        adds = finding.found and finding.on_topic and any(line.id not in listed for line in finding.lines)
        if step.shown == "always" or (step.shown == "if any" and adds):
            wanted.append(step)
            listed.update(line.id for line in finding.lines)
    # Beside a better answer, "nothing matches, but here is everything" is noise.
    extra = any(step.shown == "if any" and step.arguments.get("about") for step in wanted)
    return [findings[step.number] for step in wanted if findings[step.number].on_topic or not extra]


def curate(findings: Iterable[AgentFinding], unrouted: Sequence[str]) -> Answer:
    """A record is listed once, where it first appears, with what later findings advise about it."""
    merged: list[AgentFinding] = []
    listed: set[object] = set()
    for finding in (finding for finding in findings if finding.text):
        advice = {line.id: line.detail for line in finding.lines if finding.advises}
        place = next((n for n, other in enumerate(merged) if any(line.id in advice for line in other.lines)), None)
        if place is not None:
            merged = [_advised(other, advice) for other in merged]
            merged[place] = replace(merged[place], text=f"{merged[place].text} {finding.text}")
        elif finding not in merged:
            fresh = tuple(line for line in finding.lines if (line.id or line) not in listed or finding.command)
            listed.update(line.id or line for line in fresh)
            merged.append(replace(finding, lines=fresh))
    parts = list(map(_part, merged))
    if unrouted or not parts:
        what = series([f"“{shorten(words, 60)}”" for words in unrouted]) if parts else "that"
        examples = series([f"“{example}”" for example in _EXAMPLES], "or")
        parts.append(
            AnswerPart(f"I cannot answer {what}. I know your tasks, bills, calendar and mail: try {examples}.")
        )
    ids = tuple(dict.fromkeys(line.id for part in parts for line in part.lines if line.id))
    text, fits = "\n\n".join(map(plain, parts)), all(one.on_topic and one.found for one in merged)
    return Answer(text, ids, tuple(parts), understood=bool(merged) and not unrouted, is_on_topic=fits and bool(ids))


def _advised(finding: AgentFinding, advice: Mapping[str, str]) -> AgentFinding:
    lines = (replace(line, detail=details(advice.get(line.id), line.detail)) for line in finding.lines)
    return replace(finding, lines=tuple(lines))


def _part(finding: AgentFinding) -> AnswerPart:
    kept = finding.lines if len(finding.lines) <= _MOST_LINES + 1 else finding.lines[:_MOST_LINES]
    lines = tuple(replace(line, detail=shorten(line.detail, _DETAIL)) for line in kept)
    return AnswerPart(finding.text, lines, len(finding.lines) - len(kept), finding.command)


def line_words(line: AnswerLine) -> str:
    when = f"{full_words(line.when)}: " if line.when else ""
    return f"{when}{line.title}{f' ({line.detail})' if line.detail else ''}{f' [{line.id}]' if line.id else ''}"


def plain(part: AnswerPart) -> str:
    rows = [part.text, part.command, *(f"- {line_words(line)}" for line in part.lines)]
    return "\n".join(printable(row) for row in (*rows, f"+ {part.more} more" * bool(part.more)) if row)


def report(step: ToolStep, group: int, finding: AgentFinding) -> StepReport:
    arguments = {
        name: value.words if isinstance(value, AskedPeriod) else str(value) for name, value in step.arguments.items()
    }
    ids = tuple(line.id for line in finding.lines if line.id)
    return StepReport(step.number, group, step.tool, arguments, tuple(step.needs.values()), finding.text, ids)
