"""Acting on a message, on its sender, and on the rules."""

from typing import get_args

from mailday.app.decisions import correcting, deciding, from_mail, rule_edits
from mailday.app.queries import lookup, views
from mailday.core.errors import MaildayError
from mailday.core.phrasing import count, shorten
from mailday.core.records import Category
from mailday.core.times import full_words
from mailday.triage.rules.rulebook import lost_rules
from mailday.web.visit import Notice, Visit, told


def _key(visit: Visit) -> int:
    return lookup.find_mail(visit.workspace, visit.text("id"))


def correct(visit: Visit) -> Notice:
    category = visit.one_of("category", get_args(Category)) if "category" in visit.fields else None
    priority = visit.number("priority", 100) if "priority" in visit.fields else None
    needs_reply = visit.text("reply") == "yes" if "reply" in visit.fields else None
    result = correcting.correct(visit.workspace, _key(visit), category, priority, needs_reply)
    rule = f"To make it a rule, add this under Rules: {result.bullet}" * bool(result.bullet)
    return told(result.decision, result.also, rule)


def make(visit: Visit) -> Notice:
    kind = visit.one_of("kind", ("task", "event"))
    if kind == "task" and not visit.text("words") and (tasks := views.open_tasks_of(visit.workspace, _key(visit))):
        raise MaildayError(
            f"It has a task already: “{tasks[0].record.title}”", "To add another, open it and type a title"
        )
    try:
        decision, (record,) = from_mail.add(visit.workspace, kind, _key(visit), visit.text("words"))
    except from_mail.NoDayError as error:
        raise MaildayError(error.cause, "Type one here, such as “friday 3pm”") from None
    when = getattr(record, "due" if kind == "task" else "start")
    return told(decision, f"It is {'due' if kind == 'task' else 'on'} {full_words(when)}.")


def clear(visit: Visit) -> Notice:
    keys = [lookup.find_message(visit.workspace, name) for name in visit.text("id").split() or [""]]
    return told(deciding.clear_mail(visit.workspace, keys))


def rule_for_sender(visit: Visit) -> Notice:
    workspace = visit.workspace
    base, sender = rule_edits.version_of(workspace.rules), lookup.mail_id(_key(visit))
    rules, bullet = rule_edits.with_sender_rule(workspace, sender, mute=visit.text("verb") == "mute")
    return told(rule_edits.save_added(workspace, rules, bullet, base))


def add_rule(visit: Visit) -> Notice:
    base = rule_edits.version_of(visit.workspace.rules)
    rules, bullet = rule_edits.with_bullet(visit.workspace, visit.text("sentence"))
    if bullet.status != "enforced":
        raise MaildayError("That is not understood, and was not saved", bullet.reading.rstrip("."))
    return told(rule_edits.save_added(visit.workspace, rules, bullet, base))


def save_rules(visit: Visit) -> Notice:
    """With `strict`, it is refused if a new line would change nothing."""
    workspace = visit.workspace
    rules, saved = rule_edits.parsed(workspace, visit.fields.get("text", "")), workspace.rules
    known = {bullet.text for bullet in saved.bullets}
    idle = [(one.line, one.reading) for one in rules.bullets if one.status != "enforced" and one.text not in known]
    for line, text in lost_rules(rules, workspace.wishes().read):
        idle += [(line, f"“{shorten(text, 60)}” needs a dash and a space before it.")] * (text not in saved.text)
    faults = " ".join(f"Line {line}: {why}" for line, why in sorted(idle)[:3])
    if idle and "strict" in visit.fields:
        cause = f"Not saved: {count(len(idle), 'line is', 'lines are')} not understood"
        raise MaildayError(cause, f"{faults} Reword it, or choose “Save anyway”")
    base = rule_edits.version_of(saved) if "anyway" in visit.fields else visit.text("base")
    return told(rule_edits.save(workspace, rules, base), faults)
