"""Every known version of some events as the occurrences on a range of days."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, tzinfo

from msgspec.structs import replace

from mailday.calendars.entries import Details, Entry, Occurrence
from mailday.calendars.spans import final_day, instance_name
from mailday.core.times import day_of, instant

_NEGOTIATIONS = ("COUNTER", "DECLINECOUNTER", "REFRESH")


def expand(entries: Iterable[Entry], first: date, last: date, zone: tzinfo) -> list[Occurrence]:
    """The occurrences that overlap the days from `first` to `last` in `zone`, cancelled ones included, by start."""
    by_uid = defaultdict(list)
    for entry in entries:
        by_uid[entry.uid].append(entry)
    found = [
        occurrence
        for versions in by_uid.values()
        for occurrence in _History(versions).occurrences(first, last, zone)
        if day_of(occurrence.start, zone) <= last and final_day(occurrence.start, occurrence.end, zone) >= first
    ]
    return sorted(found, key=lambda one: (instant(one.start, zone), one.details.title, one.uid, one.instance))


class _History:
    """All that was said about one UID: about the whole event under "", and about each occurrence under its name."""

    def __init__(self, entries: list[Entry]) -> None:
        entries = sorted((entry for entry in entries if entry.method not in _NEGOTIATIONS), key=_age)
        self._whole = _current([entry for entry in entries if entry.recurrence_id is None])
        self._about: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._about[self._name(entry)].append(entry)

    def occurrences(self, first: date, last: date, zone: tzinfo) -> Iterator[Occurrence]:
        whole = self._whole
        exceptions = {name: entry for name in sorted(self._about) if name and (entry := _current(self._about[name]))}
        found: Iterable[tuple[Entry, Occurrence]]
        if whole and whole.recurring:
            if whole.last_day and whole.last_day < first and not exceptions:
                return
            from mailday.calendars.series import around

            found = around(whole, list(exceptions.values()), first, last, zone)
        else:
            if whole and not (whole.start and instance_name(whole.start) in exceptions):
                exceptions[""] = whole
            found = ((entry, one) for name, entry in exceptions.items() if (one := _single(entry, name, zone)))
        for entry, occurrence in found:
            yield replace(occurrence, details=self._details(entry, occurrence.instance))

    def _name(self, entry: Entry) -> str:
        original = entry.recurrence_id
        start = self._whole.start if self._whole else None
        if isinstance(original, datetime) and start and not isinstance(start, datetime):
            original = original.date()
        return instance_name(original) if original else ""

    def _details(self, entry: Entry, instance: str) -> Details:
        details, whole = entry.details, self._whole
        if whole and entry is not whole:
            invited_again = entry.sequence > whole.sequence and entry.stamp > whole.stamp
            if whole.details.status == "cancelled" and not invited_again:
                details = replace(details, status="cancelled")
            if not details.title:
                details = replace(details, title=whole.details.title)
        names = {self._name(entry), instance}
        sources = [other for name in names for other in self._about.get(name, ())]
        if "" not in names:
            sources += [other for other in self._about.get("", ()) if other.method == "REPLY"]
        return _with_responses(details, entry, sources) if len(sources) > 1 else details


def _age(entry: Entry) -> tuple[int, float, bool, str]:
    return entry.sequence, entry.stamp, entry.details.status == "cancelled", entry.ical


def _current(versions: list[Entry]) -> Entry | None:
    """The newest of versions that come oldest first."""
    versions = [entry for entry in versions if entry.method != "REPLY"]
    if not versions:
        return None
    newest = versions[-1]
    full = [entry for entry in versions if entry.method != "CANCEL" and entry.start]
    if full and newest.details.status == "cancelled" and not newest.and_future:
        # A cancellation need not repeat the event's times, rule or title.
        details = replace(full[-1].details, status="cancelled")
        return replace(full[-1], details=details, sequence=newest.sequence, stamp=newest.stamp)
    return newest


def _with_responses(details: Details, entry: Entry, sources: list[Entry]) -> Details:
    """Each attendee's latest known response, to the occurrence or else to the series, unless it was asked again."""
    attendees = {one.contact.email or one.contact.name: one for one in details.attendees}
    for source in sorted(sources, key=lambda one: (one.recurrence_id is not None, one.stamp, one.ical)):
        if source.sequence < entry.sequence:
            continue
        for answer in source.details.attendees:
            key = answer.contact.email or answer.contact.name
            if answer.response != "needs-action" and (key in attendees or source.method == "REPLY"):
                attendees[key] = replace(attendees.get(key, answer), response=answer.response)
    return replace(details, attendees=tuple(attendees.values()))


def _single(entry: Entry, instance: str, zone: tzinfo) -> Occurrence | None:
    start, end = entry.start or entry.recurrence_id, entry.end
    if start is None:
        return None
    start = start.astimezone(zone) if isinstance(start, datetime) else start
    end = end.astimezone(zone) if isinstance(end, datetime) else end
    return Occurrence(entry.uid, instance, start, end, entry.details)
