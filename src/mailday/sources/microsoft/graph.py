"""Microsoft Graph's calendarView, read page by page. Each occurrence is an item of its own."""

from contextlib import closing
from datetime import date, timedelta
from hashlib import sha256
from urllib.parse import quote, urlencode

from mailday.core.accounts import Account
from mailday.core.records import Skipped
from mailday.sources import progress
from mailday.sources.calendar_source import Changes
from mailday.sources.microsoft import graph_events
from mailday.sources.microsoft.asking import Graph

_BACK, _AHEAD = timedelta(days=14), timedelta(days=366)


def check(account: Account, today: date) -> str:
    read(account, "", today)
    return "the calendar can be read"


def read(account: Account, state: str, today: date) -> Changes:
    loaded = progress.load(state, dict[str, str])
    before = loaded or {}
    query = {
        "startDateTime": f"{today - _BACK}T00:00:00Z",
        "endDateTime": f"{today + _AHEAD}T00:00:00Z",
        "$select": ",".join(graph_events.FIELDS),
        "$top": 250,
    }
    after, updated = {}, {}
    with closing(Graph(account)) as graph:
        calendars, skipped = _calendars(graph, account, bool(before))
        for calendar in calendars:
            for raw in graph.values(f"{calendar}/calendarView?{urlencode(query, safe='$,:')}"):
                name = str(raw.get("id"))
                try:
                    text = graph_events.as_ical(raw, account.address or account.user)
                except (ValueError, OverflowError):
                    title = " ".join(str(raw.get("subject") or "")[:80].split())
                    skipped.append(Skipped(f'the event "{title}"', "its times or details cannot be read"))
                    if name in before:
                        after[name] = before[name]
                    continue
                after[name] = sha256(text).hexdigest()[:16]
                if after[name] != before.get(name):
                    updated[name] = text
    removed = tuple(sorted(before.keys() - after.keys()))
    return Changes(progress.dump(after), updated, removed, whole=loaded is None, skipped=tuple(skipped))


def _calendars(graph: Graph, account: Account, has_items: bool) -> tuple[list[str], list[Skipped]]:
    """Unless others are named, only the main one: the list also holds holidays and colleagues' calendars."""
    me = graph.me
    if not account.calendars:
        return [me], []
    names = {
        f"{me}/calendars/{quote(str(one.get('id')), safe='')}": (str(one.get("name")),)
        for one in graph.values(f"{me}/calendars?$select=id,name")
    }
    return progress.choose(account, names, has_items)
