"""The pages that list one kind of thing."""

from msgspec.structs import replace

from mailday.app.queries import approved, briefing, decided, shelved, suggesting, views
from mailday.core.records import Bill, Task
from mailday.core.times import instant, local
from mailday.web import figures
from mailday.web.pages import lines
from mailday.web.pages.paging import SIZE, Page, number_of, paged
from mailday.web.visit import Values, Visit

_DRAFTS = 10  # on a page


def _by_day(records: list[Task] | list[Bill], visit: Visit) -> Page:
    settings = visit.workspace.settings
    found = [lines.of_record(record, settings) for record in records]
    found.sort(key=lambda line: (line.when is None, instant(line.when or settings.clock(), settings.tz)))
    return paged(found, visit)


def waiting(visit: Visit) -> Values:
    return {"listed": _by_day(views.tasks(visit.workspace, waiting=True), visit)}


def bills(visit: Visit) -> Values:
    found = views.bills(visit.workspace)
    unpaid = [bill for bill in found if bill.status == "open"]
    return {"listed": _by_day(found, visit), "charts": figures.due_by_week(unpaid, visit.workspace.settings)}


def suggestions(visit: Visit) -> Values:
    listed = paged(suggesting.suggestions(visit.workspace), visit, _DRAFTS)
    return {"listed": listed, "drafts": approved.drafts(visit.workspace, _DRAFTS)}


def left_out(visit: Visit) -> Values:
    brief = briefing.brief_and_plan(visit.workspace, texts=False)[0]
    return {"listed": paged(brief.left_out, visit), "needs_nothing": brief.needs_nothing}


def history(visit: Visit) -> Values:
    workspace, shelf = visit.workspace, visit.one_of("show", ("", *shelved.SHELVES))
    if shelf:
        listed = replace(paged(shelved.shelved(workspace, shelf, number_of(visit) * SIZE + 1), visit), total=None)
    else:
        entries = decided.latest(workspace, SIZE + 1, (number_of(visit) - 1) * SIZE)
        rows = [replace(one, at=local(one.at, workspace.settings.tz)) for one in entries[:SIZE]]
        listed = Page(rows, number_of(visit), len(entries) > SIZE)
    return {"listed": listed, "show": shelf, "shelves": shelved.SHELVES}
