"""From the ids that people type to records and messages."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date, timedelta
from difflib import get_close_matches
from functools import cache
from typing import Any

from mailday.agenda.agenda import Agenda
from mailday.agenda.kinds import NOUNS
from mailday.agenda.tracked import T, Tracked
from mailday.app.workspace import Workspace
from mailday.core.codec import ID_ALPHABET, ID_LENGTH, number_in, short_id
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series, shorten
from mailday.store import anchors, messages

_MOST_NAMED = 5
_FAR = timedelta(days=730)
_BASE = len(ID_ALPHABET)
# Shares no factor with the base, so a row's number can be had back from its id, and neighbours look unalike.
_SCATTER = 239_438_057


class UnknownId(MaildayError):
    pass


def _named(candidates: Sequence[Tracked[Any]], last: str) -> str:
    names = [f"{t.record.id} ({shorten(t.title_of(t.record), 40)})" for t in candidates[:_MOST_NAMED]]
    return series(names + [f"{len(candidates) - _MOST_NAMED} more"] * (len(candidates) > _MOST_NAMED), last)


class _Ids:
    """An agenda's records, by the start of any of their ids."""

    def __init__(self, agenda: Agenda) -> None:
        self.records = list(agenda.everything())
        self._sorted = sorted((name, place) for place, tracked in enumerate(self.records) for name in tracked.ids)

    def has(self, prefix: str, group: str | None) -> bool:
        return any(group in (None, tracked.group) for tracked in self.starting_with(prefix))

    def starting_with(self, prefix: str) -> list[Tracked[Any]]:
        # A tilde sorts after every character of an id.
        first, last = bisect_left(self._sorted, (prefix,)), bisect_left(self._sorted, (f"{prefix}~",))
        return [self.records[place] for place in sorted({place for _, place in self._sorted[first:last]})]


def _find(ids: _Ids, typed: str, group: str | None) -> Tracked[Any]:
    prefix = typed.strip().lower()
    found = ids.starting_with(prefix) if prefix else []
    fitting = [tracked for tracked in found if group in (None, tracked.group)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise MaildayError(f"`{typed}` could be {_named(fitting, 'or')}", "Type more of the id")
    if len(found) == 1:
        other = found[0].group
        raise MaildayError(f"{_named(found, '')} is among the {NOUNS[other]}s", f"Use `mailday {other}s`")
    known = {t.record.id: t for t in ids.records if group in (None, t.group)}
    near = [known[name] for name in get_close_matches(prefix, known, 3, 0.5)]
    listing = f"`mailday {group}s list --all` shows the ids" if group else "`mailday plan --all` shows the ids"
    remedy = f"Did you mean {_named(near, 'or')}? {listing}" if near else listing
    raise UnknownId(f"No {NOUNS.get(group or '', 'record')} has the id `{typed}`", remedy)


def find_records(workspace: Workspace, ids: Sequence[str], group: str | None = None) -> list[Tracked[Any]]:
    """Each as it stands now, once. One bad id fails them all."""
    today = workspace.settings.clock().date()
    at_hand = _Ids(workspace.agenda())
    ever = cache(lambda: _Ids(workspace.agenda(closed_since=date.min)))
    far = cache(lambda: _Ids(workspace.agenda(today - _FAR, today + _FAR, closed_since=date.min)))
    found = {}
    for typed in ids:
        prefix = typed.strip().lower()
        known = at_hand if at_hand.has(prefix, group) else ever()
        # Only the occurrences of the coming weeks are expanded.
        known = far() if prefix.startswith("e") and not known.has(prefix, group) else known
        heirs = () if known.starting_with(prefix) else _heirs(workspace, prefix)
        tracked = _find(known, next((heir for heir in heirs if known.starting_with(heir)), typed), group)
        found[tracked.record.id] = tracked
    return list(found.values())


def find_of_kind(workspace: Workspace, ids: Sequence[str], kind: type[T]) -> list[T]:
    return [tracked for tracked in find_records(workspace, ids, kind.group) if isinstance(tracked, kind)]


def _heirs(workspace: Workspace, typed: str) -> list[str]:
    """For a whole id that no record has any more: the ids of all that was ever one record with it."""
    if len(typed) != 1 + ID_LENGTH or (number := number_in(typed)) is None:
        return []
    return [short_id(typed[0], anchor) for anchor in anchors.once_joined(workspace.database(), typed[0], number)]


def mail_id(key: int) -> str:
    """A short name for a stored message, whose Message-ID nobody wants to type."""
    return short_id("m", key * _SCATTER)


def _keys_by_short_id(workspace: Workspace, typed: str) -> list[int]:
    if typed[:1] != "m" or (scattered := number_in(typed)) is None:
        return []
    modulus = _BASE ** (len(typed) - 1)
    return messages.keys_ending_in(workspace.database(), scattered * pow(_SCATTER, -1, modulus) % modulus, modulus)


def find_message(workspace: Workspace, typed: str) -> int:
    """By short id or Message-ID, or the start of either."""
    typed = typed.strip().removeprefix("<").removesuffix(">")
    keys = _keys_by_short_id(workspace, typed.lower()) or messages.keys_with_id(workspace.database(), typed)
    if not keys or not typed:
        raise UnknownId(f"No message has the id `{typed}`", "`mailday search WORDS` shows the ids")
    if len(keys) > 1:
        names = series([mail_id(key) for key in keys[:_MOST_NAMED]] + ["others"] * (len(keys) > _MOST_NAMED), "or")
        raise MaildayError(f"`{typed}` could be the message {names}", "Give one of these ids")
    return keys[0]


def find_any(workspace: Workspace, typed: str) -> Tracked[Any] | int:
    """A record, or a message's key."""
    try:
        return find_records(workspace, [typed])[0]
    except UnknownId as no_record:
        try:
            return find_message(workspace, typed)
        except UnknownId:
            if "@" in typed or typed.startswith("m"):
                raise
            raise no_record from None


def find_mail(workspace: Workspace, typed: str) -> int:
    """A message, or the message that a record came from."""
    found = find_any(workspace, typed)
    if isinstance(found, int):
        return found
    if not found.messages:
        raise MaildayError(f"{found.record.id} did not come from mail", f"`mailday why {found.record.id}` tells of it")
    return found.messages[0]
