"""Looking back: what was finished, what slipped, who waits on whom, and what has gone stale."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from msgspec import Struct

from mailday.agenda.agenda import Agenda
from mailday.agenda.focus.duties import late_from
from mailday.agenda.kinds.bills import TrackedBill
from mailday.agenda.kinds.tasks import TrackedTask, is_snoozed
from mailday.agenda.plan import when_of
from mailday.core.phrasing import count
from mailday.core.records import When
from mailday.core.times import day_of, day_words, instant, localised, when_words
from mailday.text.names import full_name

_STALE_WHEN_LATE, _STALE_WHEN_UNDATED = timedelta(days=7), timedelta(days=14)


class ReviewItem(Struct, frozen=True):
    id: str
    title: str
    when: When | None
    detail: str


class Review(Struct, frozen=True):
    first: date
    last: date
    finished: tuple[ReviewItem, ...]
    slipped: tuple[ReviewItem, ...]
    waiting_for_you: tuple[ReviewItem, ...]  # the longest first, as in the next
    you_wait_for: tuple[ReviewItem, ...]
    stale: tuple[ReviewItem, ...]


def stale_tasks(agenda: Agenda) -> list[TrackedTask]:
    """Long past their day, with no mail or decision since. Money, repeats and work in hand are never stale."""
    now, zone = agenda.now, agenda.settings.tz

    def is_stale(tracked: TrackedTask) -> bool:
        task = tracked.record
        if task.status != "open" or task.repeat or tracked.role == "invoice" or is_snoozed(task, now, zone):
            return False
        days = [late_from(when, zone) for when in (task.due, task.reply_by, task.pinned_to, task.snoozed_until) if when]
        signs = [*days, *filter(None, [tracked.changed_at if tracked.decided else tracked.heard or tracked.opened_at])]
        return bool(signs) and now - max(signs) >= (_STALE_WHEN_LATE if days else _STALE_WHEN_UNDATED)

    return [tracked for tracked in agenda.tasks if tracked.is_pending(now) and is_stale(tracked)]


def build_review(agenda: Agenda, first: date) -> Review:
    """`agenda` must have what was closed since the day `first`. What is stale is listed only as that."""
    now, zone = agenda.now, agenda.settings.tz
    stale = stale_tasks(agenda)
    gone = {tracked.record.id for tracked in stale}
    pending = [one for one in agenda.tasks if one.is_pending(now) and one.record.id not in gone]
    waits = sorted((one for one in pending if one.opened_at), key=lambda one: (one.opened_at, one.record.id))

    def in_order(items: Iterator[ReviewItem]) -> tuple[ReviewItem, ...]:
        return tuple(sorted(items, key=lambda item: (instant(item.when or now, zone), item.title)))

    return Review(
        first,
        now.date(),
        in_order(_finished(agenda, instant(first, zone))),
        in_order(item for item in _slipped(agenda, instant(first, zone)) if item.id not in gone),
        tuple(_wait(one, agenda) for one in waits if not one.record.wait_for and one.who.email and not _is_tools(one)),
        tuple(_wait(one, agenda) for one in waits if one.record.wait_for),
        in_order(_item(one, when_of(one.record, zone), _silence(one, agenda), agenda) for one in stale),
    )


def _is_tools(tracked: TrackedTask) -> bool:
    return tracked.stakes.asker in ("tool", "circular")


def _item(tracked: TrackedTask | TrackedBill, when: When | None, detail: str, agenda: Agenda) -> ReviewItem:
    title = tracked.title_of(tracked.record)  # type: ignore[arg-type]
    return ReviewItem(tracked.record.id, title, when and localised(when, agenda.settings.tz), detail)


def _finished(agenda: Agenda, since: datetime) -> Iterator[ReviewItem]:
    everything: list[TrackedTask | TrackedBill] = [*agenda.tasks, *agenda.bills]
    for tracked in everything:
        if tracked.record.status in ("done", "paid") and (end := tracked.closed) and since <= end.at <= agenda.now:
            how = f"you marked it {tracked.record.status}" if end.email_id is None and end.sender else end.what
            yield _item(tracked, end.at, how, agenda)


def _is_undone(tracked: TrackedTask) -> bool:
    return tracked.role != "preparation" and not tracked.overtaken


def _slipped(agenda: Agenda, since: datetime) -> Iterator[ReviewItem]:
    """What became late in those days and is still open, or expired in them unfinished."""
    now, zone = agenda.now, agenda.settings.tz
    # After hours, what was for today has slipped too.
    until = late_from(now.date(), zone) if now.time() >= agenda.settings.work_hours[1] else now
    for bill in (one for one in agenda.bills if one.record.status == "open"):
        if since < late_from(bill.record.due, zone) <= until:
            yield _item(bill, bill.record.due, f"was due {when_words(bill.record.due, now.date())}", agenda)
    for tracked in (one for one in agenda.tasks if not one.record.wait_for):
        task, ended = tracked.record, min(filter(None, (tracked.ends, tracked.expires)), default=None)
        dates = [("was due", task.due), ("a reply was owed", task.reply_by), ("was pinned to", task.pinned_to)]
        if tracked.is_pending(now):
            late = ((verb, when) for verb, when in dates if when and since < late_from(when, zone) <= until)
            if found := next(late, None):
                words = when_words(localised(found[1], zone), now.date())
                yield _item(tracked, found[1], f"{found[0]} {words}", agenda)
        elif tracked.as_of(now).status == "expired" and ended and since < ended and _is_undone(tracked):
            yield _item(tracked, when_of(task, zone), "expired undone", agenda)


def _wait(tracked: TrackedTask, agenda: Agenda) -> ReviewItem:
    assert tracked.opened_at
    since = day_of(tracked.opened_at, agenda.settings.tz)
    days, who = (agenda.now.date() - since).days, full_name(tracked.who) or tracked.record.wait_for
    chased = f"; asked {count(tracked.stakes.chases + 1, 'time')}" * bool(tracked.stakes.chases)
    length = f"for {count(days, 'day')}" if days else "since today"
    return _item(tracked, since, f"{who}, {length}{chased}", agenda)


def _silence(tracked: TrackedTask, agenda: Agenda) -> str:
    last = tracked.changed_at or agenda.now
    return f"nothing has happened since {day_words(day_of(last, agenda.settings.tz), agenda.now.date())}"
