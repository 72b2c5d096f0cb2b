"""The pages about mail: the inbox, one message, questions and rules."""

from collections import Counter
from typing import get_args

from msgspec.structs import replace

from mailday.app.decisions import rule_edits
from mailday.app.queries import explaining, searching
from mailday.app.queries import inbox as mail_lists
from mailday.app.queries.lookup import find_message
from mailday.core.errors import MaildayError
from mailday.core.records import Category
from mailday.web.pages.paging import SIZE, Page, number_of, paged
from mailday.web.visit import Values, Visit

_MOST_FILTERED = 500  # of a search's hits
_MOST_LETTERS = 20
_MOST_CHARACTERS = 40_000  # of the message that was opened
_MOST_OF_OTHERS = 4_000


def _shown(rows: list[mail_lists.Row], show: str) -> list[mail_lists.Row]:
    return [
        row
        for row in rows
        if not show or (row.triage and (show == row.triage.category or (show == "reply" and row.triage.needs_reply)))
    ]


def inbox(visit: Visit) -> Values:
    workspace, words, show = visit.workspace, visit.text("q"), visit.text("show")
    values: Values = {"q": words, "show": show, "filters": [], "fault": "", "listed": Page([], 1, False)}
    if not words:
        rows = mail_lists.recent(workspace)
        counts = Counter[str](row.triage.category for row in rows if row.triage)
        filters = [("", "All", len(rows)), ("reply", "Needs a reply", len(_shown(rows, "reply")))]
        filters += [(one, one.replace("_", " ").capitalize(), counts[one]) for one in get_args(Category) if counts[one]]
        return values | {"filters": filters, "listed": paged(_shown(rows, show), visit)}
    number = number_of(visit)
    try:
        total = searching.count(workspace, words)
    except MaildayError as error:
        return values | {"fault": str(error)}
    if show:
        return values | {"listed": paged(_shown(mail_lists.found(workspace, words, _MOST_FILTERED), show), visit)}
    rows = mail_lists.found(workspace, words, SIZE, (number - 1) * SIZE)
    return values | {"listed": Page(rows, number, number * SIZE < total, total)}


def _thread(visit: Visit, opened: str) -> Values:
    key = find_message(visit.workspace, opened)
    letters = searching.thread(visit.workspace, key)
    place = next(place for place, letter in enumerate(letters) if letter.short_id == opened)
    start = max(0, min(place - _MOST_LETTERS // 2, len(letters) - _MOST_LETTERS))
    near = letters[start : start + _MOST_LETTERS]
    limits = [_MOST_CHARACTERS if letter.short_id == opened else _MOST_OF_OTHERS for letter in near]
    return {
        "letters": [
            (replace(letter, text=letter.text[:limit]), len(letter.text) > limit)
            for letter, limit in zip(near, limits, strict=True)
        ],
        "earlier": letters[:start],
        "later": letters[start + _MOST_LETTERS :],
        "link": searching.link_of(visit.workspace, key),
    }


def why(visit: Visit) -> Values:
    reasons = explaining.explain(visit.workspace, visit.text("id"), whole=False)
    record = reasons if isinstance(reasons, explaining.RecordReasons) else None
    mail = reasons.mail if isinstance(reasons, explaining.RecordReasons) else reasons
    quotes = (signal.quote for signal in (mail.signals if mail else ()) if signal.quote)
    values = {"reasons": record, "mail": mail, "quote": record.quote if record else next(quotes, "")}
    return values | (_thread(visit, mail.short_id) if mail else {})


def ask(visit: Visit) -> Values:
    """Only a form can cost a model's call."""
    from mailday.app.queries import asking

    question, use_model = visit.text("q"), None if visit.is_posted else False
    return {"q": question, "answer": asking.ask(visit.workspace, question, use_model=use_model) if question else None}


def rules(visit: Visit) -> Values:
    """With a posted `sentence` or `text`, as they would be read, and what they would change."""
    workspace, typed = visit.workspace, visit.fields if visit.is_posted else {}
    edited = saved = workspace.rules
    bullet, fault = None, ""
    if "text" in typed:
        edited = rule_edits.parsed(workspace, typed["text"])
    elif "sentence" in typed:
        try:
            edited, bullet = rule_edits.with_bullet(workspace, typed["sentence"])
            fault = bullet.reading * (bullet.status != "enforced")
        except MaildayError as error:
            fault = str(error)
    is_tried = edited is not saved and not fault
    return {
        "sentence": typed.get("sentence", ""),
        "fault": fault,
        "bullet": bullet if is_tried else None,
        "names": rule_edits.named_in(workspace, edited, bullet) if bullet and is_tried else [],
        "changes": rule_edits.differences(workspace, edited) if is_tried else None,
        "is_edited": "text" in typed,
        "text": edited.text if "text" in typed else saved.text,
        "base": typed.get("base") or rule_edits.version_of(saved),
        "path": workspace.rules_file(),
        "bullets": edited.bullets if "text" in typed else saved.bullets,
        "known": {one.text for one in saved.bullets},
    }
