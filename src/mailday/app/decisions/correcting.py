"""Corrections of triage, and the rule that repeated ones suggest."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from mailday.agenda.decisions import Decision, Target
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.tracked import ONGOING, Tracked
from mailday.app.decisions.rule_edits import is_plain
from mailday.app.stored.judging import stored_lessons
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, series, shorten
from mailday.core.records import Category, Triage
from mailday.reader.reading import Mail
from mailday.store import journal, people
from mailday.triage.corrections import Lesson, lesson_on
from mailday.triage.judge import Judge
from mailday.triage.rules import parse_rules

_REPEATS_FOR_A_RULE = 2
_MOST_COMPARED, _MOST_NAMED = 1000, 8


class Correction(Struct, frozen=True):
    decision: Decision
    triage: Triage
    bullet: str | None  # a rule that would say this once and for all
    also: str  # what else it changed, as sentences


def target_of(lesson: Lesson, key: int) -> Target:
    return Target("message", (lesson.message,), to_builtins(lesson), messages=(key,))


def correct(
    workspace: Workspace, key: int, category: Category | None, priority: int | None, needs_reply: bool | None
) -> Correction:
    if (category, priority, needs_reply) == (None, None, None):
        raise MaildayError("Nothing was given to correct", "Add --category, --priority, --no-reply or --needs-reply")
    (mail,), judge = workspace.messages().mails([key]), workspace.judge()
    if judge.me.wrote(mail):
        raise MaildayError("That is your own mail, which is not triaged", "`mailday drop ID` removes what it made")
    now = workspace.settings.fixed_clock()
    lesson = lesson_on(mail.reading, judge.assess(mail).uncorrected, now)
    lesson = replace(lesson, category=category, priority=priority, needs_reply=needs_reply)
    summary = f"corrected “{shorten(mail.message.subject, 50)}”: it {series(_effects(lesson)).replace('`', '')}"
    before = _open_records(workspace)
    decision = journal.append(workspace.database(), Decision(now, "correct", summary, (target_of(lesson, key),)))
    taught, after = workspace.judge(), _open_records(workspace)
    keys = people.latest_of(workspace.database(), lesson.sender, _MOST_COMPARED)
    others = [one for one in workspace.messages().mails(keys) if one.key != key]
    changed = sum(_verdict(judge, one) != _verdict(taught, one) for one in others)
    also = [f"It also changed {count(changed, 'other message')} from {lesson.sender}."] * bool(changed)
    for verb, these, those in (("removed", before, after), ("made", after, before)):
        if names := [f"“{shorten(title, 50)}”" for name, title in these.items() if name not in those]:
            also.append(f"It {verb} {series(names[:_MOST_NAMED] + ['others'] * (len(names) > _MOST_NAMED))}.")
    return Correction(decision, taught.assess(mail).triage(mail), _bullet(workspace, lesson), " ".join(also))


def _verdict(judge: Judge, mail: Mail) -> Triage:
    return replace(judge.assess(mail).triage(mail), reason="")


def _open_records(workspace: Workspace) -> dict[str, str]:
    """Titles by id."""
    shown = (one for one in workspace.agenda().everything() if one.record.status in (*ONGOING, "tentative"))
    return {one.record.id: one.title_of(one.record) for one in shown if one.messages}


def _effects(lesson: Lesson) -> list[str]:
    effects = [f"is `{lesson.category}`"] * bool(lesson.category)
    effects += [f"gets priority {lesson.priority}"] * (lesson.priority is not None)
    return effects + ["needs a reply" if lesson.needs_reply else "needs no reply"] * (lesson.needs_reply is not None)


def _bullet(workspace: Workspace, lesson: Lesson) -> str | None:
    same = [
        one
        for one in stored_lessons(workspace.database())
        if one.sender == lesson.sender and _effects(one) == _effects(lesson)
    ]
    if len({one.message for one in same}) < _REPEATS_FOR_A_RULE or not is_plain(lesson.sender):
        return None
    keeps_bills = ", unless it is a bill" * (lesson.category in ("marketing", "spam") and not lesson.bill)
    text = f"Mail from `{lesson.sender}` {series(_effects(lesson))}{keeps_bills}."
    known = any(bullet.text == text for bullet in workspace.rules.bullets)
    return text if not known and parse_rules(f"- {text}").bullets[0].status == "enforced" else None


def lessons_of_drop(workspace: Workspace, dropped: Sequence[Tracked[Any]]) -> list[Target]:
    keys = [one.opened_by for one in dropped if isinstance(one, TrackedTask) and one.role in ("ask", "reply")]
    if not keys:
        return []
    judge, now = workspace.judge(), workspace.settings.fixed_clock()
    return [
        target_of(replace(lesson_on(mail.reading, judge.assess(mail).uncorrected, now), dropped=True), mail.key)
        for mail in workspace.messages().mails(keys)
    ]
