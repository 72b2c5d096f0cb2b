"""A task is asked or promised, and may be asked again."""

from datetime import date, datetime

from msgspec.structs import replace

from mailday.agenda.impostors import new_address
from mailday.agenda.kinds.tasks import ANSWERED_BY_WORDS, Role, TrackedTask
from mailday.agenda.kinds.tasks.bearing.signals import backdrop_of
from mailday.agenda.kinds.tasks.matching import (
    SAME_MATTER,
    has_like_subject,
    likeness,
    may_mean,
    opening_of,
    pending,
    spoken_of,
)
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.tracked import Stakes
from mailday.core.phrasing import shorten
from mailday.core.records import URGENT, Task, When
from mailday.core.times import DAY, full_words, instant
from mailday.planner.extract import Found
from mailday.text.cues import cue_names, key_words
from mailday.text.facts import Intent
from mailday.text.names import first_name, full_name
from mailday.text.sentences import strip_bullet

_LONGEST_NOTE = 600
_ROLES: dict[str, Role] = {"reply": "reply", "promise": "promise"}


def take_task(ledger: Ledger, mail: ThreadedMail, found: Found, task: Task) -> TrackedTask | None:
    if earlier := _same_work(ledger, mail, found, task.due):
        repeat(ledger, mail, earlier, found, task.due)
        return earlier
    if not ledger.may_open(mail, task.due) or _is_handed_over(ledger, mail, found):
        return None
    intent, promise, message = found.intent, found.role == "promise", mail.message
    delegate = intent.delegate_to if intent else None
    tracked = TrackedTask(
        task,
        role=_ROLES.get(found.role, "ask"),
        verb=intent.verb if intent else "",
        who=found.who,
        people=tuple(
            c.email
            for c in (found.who, message.author, message.sender, message.reply_to, delegate)
            if c and c not in mail.me
        ),
        quote=found.action.description,
        matter=intent.matter if intent else mail.reading.topic,
        to_group=found.to_group,
        stands_on=mail.stands_on,
        backdrop=backdrop_of(mail),
    )
    tracked.ends = lapses_at(ledger, mail, intent) or _closing(ledger, mail, task.due)
    is_for_money = intent is not None and not mail.sent and (intent.pays or mail.own.cue("valuables") is not None)
    tracked.stakes = Stakes(sure=round(intent.confidence, 2) if intent else 1, is_strangers_call=is_for_money)
    claim = mail.claim_action(found)
    # What was once shown as two tasks stays so, since the user may have decided on either.
    if (
        not is_for_money
        and (first := _asked_alongside(ledger, mail, tracked))
        and not ledger.stood_alone("task", claim)
    ):
        ledger.join(mail, first, claim)
        note = shorten(f"{first.record.note}; also “{shorten(tracked.quote, 100)}”", _LONGEST_NOTE)
        ledger.change(mail, first, "also asked", tracked.quote, note=note)
        return first
    promised = f"you promised {full_name(found.who)}" if found.who.email else "your note to yourself"
    tracked.set(note=promised if promise else mail.source, link=intent.link if intent else "")
    if is_for_money:
        tracked.set(warning=new_address(ledger, mail))
    return ledger.open(mail, tracked, claim, "promised" if promise else "asked")


def _asked_alongside(ledger: Ledger, mail: ThreadedMail, new: TrackedTask) -> TrackedTask | None:
    """A mail's further ask mostly goes on with its first, unless its writer sets it apart or either has a day."""
    if mail.is_notice or strip_bullet(new.quote) != new.quote or "another_matter" in cue_names(new.quote):
        return None
    own = (one for one in pending(ledger, mail) if one.opened_by == mail.key and one.who == new.who)
    is_plain = not new.record.due and new.role != "promise"
    return next((one for one in own if is_plain and not (one.record.due or one.ends) and one.quote != new.quote), None)


def _is_handed_over(ledger: Ledger, mail: ThreadedMail, found: Found) -> bool:
    """What the user has handed over is asked again, or promised in another's name. Its follow-up notes that."""
    for tracked in (one for one in ledger.in_thread(mail, TrackedTask) if one.handed_over):
        is_current = tracked.is_pending(mail.at) or tracked.changed_by == mail.key
        is_meant = likeness(tracked, f"{found.action.title} {found.action.description}") >= SAME_MATTER
        if is_current and is_meant and found.who.email == tracked.asker:
            if tracked.is_pending(mail.at) and not mail.sent:
                tracked.stuck = f"{first_name(found.who)} asked again"
                ledger.change(mail, tracked, "asked again", found.action.description, note=tracked.stuck)
            return True
    return False


def lapses_at(ledger: Ledger, mail: ThreadedMail, intent: Intent | None) -> datetime | None:
    """What is tied to a moment is over when its day is. With no day known, it has two working days."""
    if intent and not intent.dates and "this_minute" in cue_names(intent.sentence):
        return instant(ledger.day(mail.at) + DAY, ledger.zone)
    if not intent or not (intent.until or intent.lapses):
        return None
    following = ledger.settings.next_working_day
    return instant((intent.until or following(following(ledger.day(mail.at)))) + DAY, ledger.zone)


def _closing(ledger: Ledger, mail: ThreadedMail, due: When | None) -> datetime | None:
    """Late work is still owed, but not once the portal or the sign-up has closed."""
    days = {ledger.day(one.end or one.start) for cue in mail.own.said("window_closes") for one in cue.dates}
    return instant(ledger.day(due) + DAY, ledger.zone) if due and ledger.day(due) in days else None


def _same_work(ledger: Ledger, mail: ThreadedMail, found: Found, due: When | None) -> TrackedTask | None:
    """The task that this sentence asks for again, chases or promises."""
    earlier = [t for t in pending(ledger, mail) if mail.key != t.opened_by]
    text = f"{found.intent.matter if found.intent else mail.reading.topic} {found.action.description}"
    if mail.is_notice:  # a tool's reminder names the thing anywhere
        text += f" {opening_of(mail)}" * bool(mail.own.cue("chase", "subject chase"))
    elsewhere = [t for t in pending(ledger, mail, found.who.email) if mail.key != t.opened_by and may_mean(mail, t)]
    chasing = mail.own.cue("chase", "subject chase") is not None
    alike = [t for t in elsewhere if chasing or found.role == "promise" or (due and t.record.due == due)]
    for tracked in {id(t): t for t in reversed(earlier + alike)}.values():  # most are in both lists
        is_work = tracked.role not in ANSWERED_BY_WORDS or found.role == "reply"
        if is_work and _same_matter(tracked, found, text) and (chasing or not _is_next_step(tracked, found, due)):
            return tracked
    reminded = [t for t in elsewhere if mail.is_notice and chasing and has_like_subject(t, mail.reading.topic)]
    if len(reminded) == 1:
        return reminded[0]
    if found.role != "promise" and (again := _asked_before(found, earlier, elsewhere)):
        return again
    if found.role == "promise":
        # "I'll do it by Friday" names nothing, and so means what was asked.
        vague = not found.intent or found.intent.matter in ("", mail.reading.topic)
        asked = [tracked for tracked in earlier if tracked.role in ("ask", "promise")]
        return asked[-1] if asked and (vague or (len(asked) == 1 and likeness(asked[0], text) > 0)) else None
    if chasing and earlier and (found.role == "reply" or len(mail.own.of_kind("ask")) == 1):
        return spoken_of(earlier, text)[-1]
    # A further question is a further task, unless it names nothing of its own.
    is_new = (
        found.intent
        and found.intent.kind == "question"
        and not key_words(found.intent.matter) <= key_words(mail.reading.topic)
    )
    if found.role == "reply" and not is_new:
        return next((t for t in reversed(earlier) if t.record.reply_by or t.role in ANSWERED_BY_WORDS), None)
    return None


def _asked_before(found: Found, earlier: list[TrackedTask], elsewhere: list[TrackedTask]) -> TrackedTask | None:
    """ "Can you send it today?" in the thread of an ask, or the same words from the same person in another."""
    asked = [tracked for tracked in earlier if tracked.role in ("ask", "promise")]
    is_about_it = not {"same_thing", "new_deadline"}.isdisjoint(cue_names(found.action.description))
    # With no deed of its own, and for the day of an open ask, it only presses for that.
    presses = found.intent and not found.intent.verb and found.intent.dates and asked and asked[-1].who == found.who
    if presses and found.intent and str(found.intent.dates[0].start)[:10] == str(asked[-1].record.due)[:10]:
        return asked[-1]
    if asked and is_about_it and found.action.type == "task":
        return asked[-1]
    deed = (found.intent.verb, found.intent.matter) if found.intent and found.role == "ask" else None
    return next((t for t in elsewhere if t.verb and (t.verb, t.matter) == deed), None)


def _is_next_step(tracked: TrackedTask, found: Found, due: When | None) -> bool:
    """Reviewing a contract by Friday and signing it by the 20th are two tasks."""
    if found.role != "ask" or not due or tracked.record.due in (None, due):
        return False
    verb = found.intent.verb if found.intent else ""
    return verb != tracked.verb and "sending" not in cue_names(found.action.description)


def _same_matter(tracked: TrackedTask, found: Found, text: str) -> bool:
    if likeness(tracked, text) >= SAME_MATTER:
        return True
    # A repeat is often shorter than the first ask: "the forecast" for "the Q3 sales forecast".
    if not found.intent or not found.intent.matter or found.intent.matter == tracked.topic:
        return False
    named = key_words(found.intent.matter)
    return bool(named) and named <= key_words(tracked.matter)


def repeat(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask, found: Found, due: When | None) -> None:
    ledger.join(mail, tracked, mail.claim_action(found))
    values: dict[str, object] = {"due": due} if due and found.role != "reply" else {}
    tracked.stands_on = mail.stands_on
    if due:
        tracked.ends, tracked.due_inferred = lapses_at(ledger, mail, found.intent), False
    if not mail.sent and mail.key not in (tracked.opened_by, tracked.changed_by):
        tracked.stakes = replace(tracked.stakes, chases=tracked.stakes.chases + 1, chased=mail.at, replied=False)
    if found.role == "promise":
        tracked.role = "promise"
        values["note"] = f"you promised {full_name(tracked.who)}"
    elif found.action.priority == "high":
        values["priority"] = "high"
    what = "you promised it" if found.role == "promise" else "asked again"
    ledger.change(mail, tracked, what, found.action.description, heard=True, **values)


def owe_reply(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask, priority: int, meeting: When | None) -> None:
    if mail.archived:
        return
    day = ledger.day(mail.at)
    latest = day if priority >= URGENT else ledger.settings.next_working_day(day)
    limits: list[date | None] = [latest, tracked.record.reply_by, max(day, ledger.day(meeting)) if meeting else None]
    reply_by = min(limit for limit in limits if limit)
    if reply_by != tracked.record.reply_by:
        ledger.change(mail, tracked, f"a reply is owed by {full_words(reply_by)}", reply_by=reply_by)


def date_approval(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask) -> None:
    """Somebody is held up until it is given, and a task with no day is in no plan."""
    if tracked.record.due is None:
        due, tracked.due_inferred = ledger.settings.next_working_day(ledger.day(mail.at)), True
        ledger.change(mail, tracked, f"it waits for you, so it is planned for {full_words(due)}", due=due)
