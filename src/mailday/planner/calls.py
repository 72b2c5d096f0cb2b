"""What the planner can recommend. Each field is an argument of the public tool call, in this order."""

from datetime import datetime
from typing import ClassVar, Literal

from msgspec import Struct
from msgspec.structs import asdict

from mailday.core.records import Priority, Recommendation, Slot, ToolCall, When

ReplyIntent = Literal["confirm_time", "propose_alternatives", "delegate"]


class CreateTask(Struct, frozen=True):
    name: ClassVar[str] = "create_task"

    title: str
    due: When | None
    priority: Priority
    notes: str


class ScheduleEvent(Struct, frozen=True):
    name: ClassVar[str] = "schedule_event"

    title: str
    start: datetime
    end: datetime
    attendees: list[str]


class ComposeReply(Struct, frozen=True):
    name: ClassVar[str] = "compose_reply"

    intent: ReplyIntent
    to: list[str]
    slots: list[Slot]
    body: str


class NotifyUser(Struct, frozen=True):
    name: ClassVar[str] = "notify_user"

    task_id: str
    link: str
    message: str


class Advice(Struct, frozen=True):
    """With no call, the advice is to ignore the action."""

    call: CreateTask | ScheduleEvent | ComposeReply | NotifyUser | None
    confidence: float
    reason: str

    def public(self, action_id: str) -> Recommendation:
        call = ToolCall(self.call.name, {"action_id": action_id, **asdict(self.call)}) if self.call else None
        return Recommendation(action_id, call.name if call else "ignore", self.confidence, self.reason, call)
