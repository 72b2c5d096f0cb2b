"""A reply or a notice that waits for the user."""

from collections.abc import Mapping
from datetime import date
from typing import Any, ClassVar

from mailday.agenda.kinds.followups import TrackedFollowup
from mailday.agenda.kinds.tasks import TrackedTask, is_snoozed
from mailday.agenda.tracked import Change, Present, Tracked
from mailday.agenda.versions import AFTER_ALL, BEFORE_ALL
from mailday.core.codec import digest, short_id
from mailday.core.records import Action, Suggestion
from mailday.core.settings import Settings
from mailday.core.times import day_of, full_words
from mailday.text.names import first_name


class TrackedSuggestion(Tracked[Suggestion]):
    kind: ClassVar[str] = "suggestion"
    group: ClassVar[str] = "suggestion"
    noun: ClassVar[str] = "suggestion"
    record_type: ClassVar[type[Any]] = Suggestion
    statuses: ClassVar[Mapping[str, str]] = dict.fromkeys(("done", "drop", "dismiss"), "dismissed")

    action: Action | None = None  # of a reply whose slots are chosen when it is read
    moves: tuple[str, ...] = ()  # the ids of the events that its mail asks to move
    in_reply_to: tuple[str, ...] = ()

    @classmethod
    def as_read(cls, stored: list["TrackedSuggestion"], present: Present) -> list["TrackedSuggestion"]:
        """With the nudges that are due. A suggestion for a finished task, or for none, has nothing left to say."""
        found = {tracked.anchor: tracked for tracked in stored}
        decided = {anchor: tracked for tracked in stored if tracked.stands_in for anchor in tracked.anchors}
        pending = [task for task in present.of(TrackedTask) if task.is_pending(present.now)]
        for nudge in (
            _nudge(one, present.settings)
            for one in pending
            if isinstance(one, TrackedFollowup) and _is_quiet(one, present)
        ):
            # The fold knows no nudges, so a decision on one has left a stand-in.
            if stand_in := next((decided[anchor] for anchor in nudge.anchors if anchor in decided), None):
                nudge.aliases, nudge.trail = nudge.anchors, nudge.trail + stand_in.trail
                nudge.take_over(stand_in)
            found[nudge.anchor] = nudge
        wanted = {task.record.id for task in pending}
        for tracked in found.values():
            if tracked.record.status == "waiting" and tracked.record.task_id not in wanted:
                tracked.set(status="obsolete")
        return list(found.values())

    def at_hand(self, settings: Settings) -> tuple[float, float]:
        if self.record.status == "waiting" or self.stands_in or not self.changed_at:
            return BEFORE_ALL, AFTER_ALL
        return BEFORE_ALL, max([self.changed_at, *(slot.end for slot in self.record.slots)]).timestamp()


def _is_quiet(followup: TrackedFollowup, present: Present) -> bool:
    task, zone = followup.record, present.settings.tz
    if not (followup.heard and followup.in_reply_to) or is_snoozed(task, present.now, zone):
        return False
    due = day_of(task.due, zone) if task.due else None
    return day_of(present.now, zone) >= _quiet_from(day_of(followup.heard, zone), due, present.settings)


def _quiet_from(heard: date, due: date | None, settings: Settings) -> date:
    if due and due >= heard:
        return settings.next_working_day(due)
    for _ in range(settings.nudge_after_days):
        heard = settings.next_working_day(heard)
    return heard


def _nudge(followup: TrackedFollowup, settings: Settings) -> TrackedSuggestion:
    from mailday.planner.replies import letter  # its word lists would slow every plan

    task, who, heard = followup.record, followup.who, followup.heard
    assert heard and followup.opened_at
    opening = f"I am following up on my mail of {full_words(day_of(followup.opened_at, settings.tz))}:"
    anchor, *aliases = (digest(anchor, "nudge", int(heard.timestamp())) for anchor in followup.anchors)
    nudge = Suggestion(
        short_id("s", anchor),
        "compose_reply",
        f"Nudge {first_name(who)} about {followup.matter}",
        letter([who], opening, f"> {followup.quote}", "Is there any news?"),
        to=(who,),
        subject=f"Re: {followup.topic}",
        task_id=task.id,
        email_id=task.email_id,
    )
    return TrackedSuggestion(
        nudge,
        anchor,
        in_reply_to=followup.in_reply_to,
        aliases=tuple(aliases),
        messages=followup.messages,
        trail=(Change(heard, "the last word in this thread", followup.quote, task.email_id),),
    )
