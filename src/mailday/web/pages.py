"""What each page shows. A page only reads; its name is its path and its template."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, get_args

from msgspec.structs import replace

from mailday.agenda.plan import folded
from mailday.app.decisions import rule_edits
from mailday.app.queries import briefing, connected, explaining, inbox, searching, suggesting, views
from mailday.app.queries.lookup import find_message
from mailday.app.workspace import Workspace
from mailday.core.records import Category, Event
from mailday.web import figures

Query = Mapping[str, str]
Values = dict[str, Any]

_MOST_ROWS = 150


def _today(workspace: Workspace, query: Query) -> Values:
    (brief, plan), settings = briefing.brief_and_plan(workspace), workspace.settings
    shown, folds = (list(plan.planned), []) if "all" in query else folded(plan)
    events = [one.record for one in plan.planned if isinstance(one.record, Event)]
    free = views.free_slots(workspace, brief.date) if brief.date.weekday() in settings.work_days else []
    return {
        "brief": brief,
        "planned": shown,
        "folds": folds,
        # What was left out has a page of its own.
        "sections": briefing.sections(replace(brief, left_out=()), unfold="all" in query),
        "timeline": figures.timeline(events, free, brief.date, settings),
        "empty": workspace.is_empty(),
    }


def _inbox(workspace: Workspace, query: Query) -> Values:
    words, show = query.get("q", ""), query.get("show", "")
    rows = inbox.inbox(workspace, words)
    counts = Counter[str](row.triage.category for row in rows)
    filters = [("", "All", len(rows)), ("reply", "Needs a reply", sum(row.triage.needs_reply for row in rows))]
    filters += [
        (name, name.replace("_", " ").capitalize(), counts[name]) for name in get_args(Category) if counts[name]
    ]
    rows = [row for row in rows if show in ("", row.triage.category) or (show == "reply" and row.triage.needs_reply)]
    return {"rows": rows[:_MOST_ROWS], "more": len(rows[_MOST_ROWS:]), "filters": filters, "show": show, "q": words}


def _bills(workspace: Workspace, _query: Query) -> Values:
    bills = views.bills(workspace)
    return {"bills": bills, "charts": figures.due_by_week([b for b in bills if b.status == "open"], workspace.settings)}


def _why(workspace: Workspace, query: Query) -> Values:
    reasons = explaining.explain(workspace, query.get("id", ""))
    record = reasons if isinstance(reasons, explaining.RecordReasons) else None
    mail = reasons.mail if isinstance(reasons, explaining.RecordReasons) else reasons
    letter = searching.letter(workspace, find_message(workspace, mail.short_id)) if mail else None
    quotes = (signal.quote for signal in (mail.signals if mail else ()) if signal.quote)
    quote = record.quote if record else next(quotes, "")
    return {"reasons": record, "mail": mail, "letter": letter, "quote": quote}


def rules(workspace: Workspace, query: Query) -> Values:
    """With `text`, as they would be read, and what they would change."""
    saved = workspace.rules
    edited = rule_edits.parsed(workspace, query["text"]) if "text" in query else saved
    return {
        "text": edited.text,
        "base": query.get("base") or rule_edits.version_of(saved),
        "path": workspace.rules_file(),
        "bullets": edited.bullets,
        "known": {bullet.text for bullet in saved.bullets},
        "changes": rule_edits.differences(workspace, edited) if edited is not saved else None,
    }


def ask(workspace: Workspace, query: Query) -> Values:
    from mailday.app.queries import asking

    question = query.get("q", "").strip()
    return {"q": question, "answer": asking.ask(workspace, question) if question else None}


PAGES: dict[str, Callable[[Workspace, Query], Values]] = {
    "today": _today,
    "week": lambda workspace, _: {"week": views.week(workspace)},
    "inbox": _inbox,
    "suggestions": lambda workspace, _: {"suggestions": suggesting.suggestions(workspace)},
    "waiting": lambda workspace, _: {"followups": views.tasks(workspace, waiting=True)},
    "bills": _bills,
    "left-out": lambda workspace, _: {"brief": briefing.brief(workspace)},
    "why": _why,
    "rules": lambda workspace, _: rules(workspace, {}),
    "ask": lambda workspace, _: ask(workspace, {}),
    "accounts": lambda workspace, _: {"accounts": connected.listed(workspace)},
}
