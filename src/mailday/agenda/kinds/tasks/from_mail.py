"""The life of a task: asked, repeated, answered, promised, delivered or withdrawn."""

from datetime import date, datetime

from mailday.agenda.kinds.tasks import Role, TrackedTask
from mailday.agenda.kinds.tasks.matching import BARE_REPLY, SAME_MATTER, likeness, pending, spoken_of
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.tracked import PENDING
from mailday.core.records import URGENT, Task, When
from mailday.core.times import DAY, full_words, instant
from mailday.mail.attribution import quotes_from
from mailday.planner.extract import Found
from mailday.text.cues import cue_names, key_words, words
from mailday.text.facts import Intent
from mailday.text.names import full_name
from mailday.triage.identity import SMALL_GROUP

_NAMED = 0.5
_SHORT_REPLY = 160
_OPENING = 600
_ROLES: dict[str, Role] = {"reply": "reply", "promise": "promise"}
_DONE_IN_WORDS = frozenset({"tell", "let", "confirm", "approve", "advise", "give", "decide"})
_ANSWERED_BY_WORDS = ("reply", "rsvp")


def take_task(ledger: Ledger, mail: ThreadedMail, found: Found, task: Task) -> TrackedTask | None:
    if earlier := _same_work(ledger, mail, found, task.due):
        repeat(ledger, mail, earlier, found, task.due)
        return earlier
    if not ledger.may_open(mail, task.due):
        return None
    intent, promise = found.intent, found.role == "promise"
    delegate = intent.delegate_to if intent else None
    tracked = TrackedTask(
        task,
        role=_ROLES.get(found.role, "ask"),
        verb=intent.verb if intent else "",
        who=found.who,
        people=tuple(
            c.email for c in (found.who, mail.message.author, mail.message.reply_to, delegate) if c and c not in mail.me
        ),
        quote=found.action.description,
        matter=intent.matter if intent else mail.reading.topic,
        to_group=found.to_group,
        stands_on=mail.stands_on,
    )
    tracked.ends = lapses_at(ledger, mail, intent)
    promised = f"you promised {full_name(found.who)}" if found.who.email else "your note to yourself"
    tracked.set(note=promised if promise else mail.source)
    return ledger.open(mail, tracked, mail.claim_action(found), "promised" if promise else "asked")


def lapses_at(ledger: Ledger, mail: ThreadedMail, intent: Intent | None) -> datetime | None:
    """What is tied to a moment is over when its day is."""
    if not intent or not intent.lapses or not intent.dates:
        return None
    return instant(max(ledger.day(one.end or one.start) for one in intent.dates) + DAY, ledger.zone)


def _same_work(ledger: Ledger, mail: ThreadedMail, found: Found, due: When | None) -> TrackedTask | None:
    """The task that this sentence asks for again, chases or promises."""
    earlier = [t for t in pending(ledger, mail) if mail.key != t.opened_by]
    text = f"{found.intent.matter if found.intent else mail.reading.topic} {found.action.description}"
    elsewhere = [t for t in pending(ledger, mail, found.who.email) if mail.key != t.opened_by]
    chasing = mail.own.cue("chase", "subject chase") is not None
    alike = [t for t in elsewhere if chasing or found.role == "promise" or (due and t.record.due == due)]
    for tracked in {id(t): t for t in reversed(earlier + alike)}.values():  # most are in both lists
        is_work = tracked.role not in _ANSWERED_BY_WORDS or found.role == "reply"
        if is_work and _same_matter(tracked, found, text) and (chasing or not _is_next_step(tracked, found, due)):
            return tracked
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
        return next((t for t in reversed(earlier) if t.record.reply_by or t.role in _ANSWERED_BY_WORDS), None)
    return None


def _asked_before(found: Found, earlier: list[TrackedTask], elsewhere: list[TrackedTask]) -> TrackedTask | None:
    """ "Can you send it today?" in the thread of an ask, or the same words from the same person in another."""
    asked = [tracked for tracked in earlier if tracked.role in ("ask", "promise")]
    if asked and "same_thing" in cue_names(found.action.description) and found.action.type == "task":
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
        tracked.ends = lapses_at(ledger, mail, found.intent)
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
        due = ledger.settings.next_working_day(ledger.day(mail.at))
        ledger.change(mail, tracked, f"it waits for you, so it is planned for {full_words(due)}", due=due)


def answered(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask, what: str) -> None:
    """A reply ends a task, unless work with a date remains."""
    if tracked.role in _ANSWERED_BY_WORDS or (tracked.role == "ask" and not tracked.record.due):
        ledger.change(mail, tracked, what, mail.message.text if mail.sent else "", status="done", reply_by=None)
    elif tracked.record.reply_by:
        ledger.change(mail, tracked, what, mail.message.text if mail.sent else "", reply_by=None)


def hear_user(ledger: Ledger, mail: ThreadedMail) -> None:
    """Sent mail, after its promises have been taken."""
    earlier = [tracked for tracked in pending(ledger, mail) if tracked.opened_by != mail.key]
    reached = [tracked for tracked in earlier if mail.reaches(tracked.people) or tracked.to_group]
    unpromised = [tracked for tracked in reached if mail.key != tracked.changed_by]
    for tracked in unpromised:
        if tracked.record.status in PENDING and (said := _says_done(mail, tracked)):
            ledger.change(mail, tracked, "you did it", said, status="done", reply_by=None)
    if mail.delivers or _links_to_work(mail, unpromised):
        text = " ".join([mail.message.text, *(file.name for file in mail.message.attachments)])
        delivered = spoken_of(unpromised, text) + _delivered_elsewhere(ledger, mail, text)
        cue = mail.own.cue("deliver")
        for tracked in (tracked for tracked in delivered if tracked.record.status in PENDING):
            ledger.change(mail, tracked, "you delivered it", cue.sentence if cue else "", status="done", reply_by=None)
    elif (refusal := mail.own.cue("refuse")) and not mail.own.of_kind("promise", "question"):
        for tracked in spoken_of(reached, mail.message.text):
            ledger.change(mail, tracked, "you turned it down", refusal.sentence, status="dropped", reply_by=None)
    elif (answer := mail.own.cue("answer")) and not mail.own.intents and not mail.own.cue("holding", "later", "noted"):
        for tracked in (tracked for tracked in reached if tracked.role == "ask" and tracked.verb in _DONE_IN_WORDS):
            ledger.change(mail, tracked, "you answered", answer.sentence, status="done", reply_by=None)
    elif not any(promise.dates for promise in mail.own.of_kind("promise")):
        _move_deadline(ledger, mail, [tracked for tracked in reached if tracked.role == "promise"])
    for tracked in reached + _answered_elsewhere(ledger, mail):
        if tracked.record.status in PENDING:
            answered(ledger, mail, tracked, "you replied")
    for tracked in earlier:
        if tracked.record.status in PENDING and _is_passed_on(tracked, mail):
            ledger.change(mail, tracked, "you passed it on", status="done", reply_by=None)


def _says_done(mail: ThreadedMail, tracked: TrackedTask) -> str:
    """The words that say so, if any."""
    named = (did.sentence for did in mail.own.said("did") if likeness(tracked, did.sentence) >= _NAMED)
    return next(named, mail.message.text if _echoes_verb(mail, tracked) else "")


def _echoes_verb(mail: ThreadedMail, tracked: TrackedTask) -> bool:
    """ "The keys are rotated" ends "Rotate the keys": a short, flat statement with the task's own verb in the past."""
    text = mail.message.text
    if len(text) > _SHORT_REPLY or "?" in text or mail.own.intents or mail.own.cue("later", "holding", "unfinished"):
        return False
    verb = tracked.verb
    past = {f"{verb.removesuffix('e')}ed", f"{verb}{verb[-1:]}ed", f"{verb.removesuffix('y')}ied"}
    return not past.isdisjoint(words(text)) and (len(words(text)) < BARE_REPLY or likeness(tracked, text) > 0)


def _links_to_work(mail: ThreadedMail, work: list[TrackedTask]) -> bool:
    """A link beside the name of what was asked for, with no word that it is still to come."""
    lead, link, _ = mail.message.text.partition("://")
    if not link or "?" in lead or mail.own.cue("later", "holding", "noted"):
        return False
    return any(likeness(tracked, lead) >= _NAMED for tracked in work)


def _is_passed_on(tracked: TrackedTask, mail: ThreadedMail) -> bool:
    named = words(tracked.quote)
    first_names = (full_name(contact).lower().partition(" ")[0] for contact in mail.reading.recipients)
    is_named = not mail.reaches([tracked.who.email]) and any(name and name in named for name in first_names)
    return (is_named and mail.message.forward is not None) or mail.own.cue("hand_over") is not None


def _delivered_elsewhere(ledger: Ledger, mail: ThreadedMail, text: str) -> list[TrackedTask]:
    return [
        tracked
        for contact in mail.message.to
        for tracked in pending(ledger, mail, contact.email)
        if tracked.thread != mail.thread
        and tracked.role in ("ask", "promise")
        and likeness(tracked, f"{mail.reading.topic} {text}") >= SAME_MATTER
    ]


def _answered_elsewhere(ledger: Ledger, mail: ThreadedMail) -> list[TrackedTask]:
    """A fresh mail to the one who asked, which names the matter of their question."""
    text = f"{mail.reading.topic} {mail.message.text[:_OPENING]}"
    theirs = (tracked for contact in mail.message.to[:SMALL_GROUP] for tracked in pending(ledger, mail, contact.email))
    return [t for t in theirs if t.thread != mail.thread and t.role == "reply" and likeness(t, text) >= SAME_MATTER]


def _drop_unneeded(ledger: Ledger, mail: ThreadedMail, asked: list[TrackedTask]) -> bool:
    """ "You can forget the slides" ends only the task that it names, and only if nothing is asked in its place."""
    cue = mail.own.cue("unneeded")
    if not cue or mail.own.of_kind("ask") or mail.own.cue("new_deadline"):
        return False
    named = [tracked for tracked in asked if likeness(tracked, cue.sentence) >= _NAMED]
    for tracked in named:
        ledger.change(mail, tracked, "withdrawn", cue.sentence, status="dropped", reply_by=None)
    return bool(named)


def _move_deadline(ledger: Ledger, mail: ThreadedMail, work: list[TrackedTask]) -> None:
    if moved := next((cue for cue in reversed(mail.own.said("new_deadline")) if cue.dates), None):
        due = moved.dates[-1].start
        for tracked in spoken_of(work, moved.sentence):
            ledger.change(mail, tracked, f"now due {full_words(due)}", moved.sentence, heard=True, due=due)


def hear_other(ledger: Ledger, mail: ThreadedMail) -> None:
    """Received mail from a person, before its own asks are taken."""
    if not mail.is_from_person:
        return
    author, unfinished = mail.message.author, pending(ledger, mail)
    theirs = [tracked for tracked in unfinished if author.email == tracked.who.email]
    if any(quotes_from(mail.message, one) for one in mail.reading.recipients if one in mail.me):
        _answered_unseen(ledger, mail, theirs)
        theirs = [tracked for tracked in theirs if tracked.record.status in PENDING]
    if withdrawn := mail.own.cue("withdraw"):
        elsewhere = [t for t in pending(ledger, mail, author.email) if likeness(t, mail.message.text) >= SAME_MATTER]
        for tracked in spoken_of(theirs, mail.message.text) or elsewhere:
            ledger.change(mail, tracked, "withdrawn", withdrawn.sentence, status="dropped", reply_by=None)
    elif (over := mail.own.cue("outage_over")) and not mail.own.intents:
        for tracked in (tracked for tracked in theirs if tracked.record.priority == "high" and not tracked.record.due):
            ledger.change(mail, tracked, "the fault is over", over.sentence, status="dropped", reply_by=None)
    elif not _drop_unneeded(ledger, mail, theirs):
        _move_deadline(ledger, mail, [tracked for tracked in theirs if tracked.role in ("ask", "promise")])
    if (mail.me.is_colleague(author) or mail.message.origin == "list") and mail.message.text:
        _hear_colleague(ledger, mail, [tracked for tracked in unfinished if author.email not in tracked.people])


def _answered_unseen(ledger: Ledger, mail: ThreadedMail, theirs: list[TrackedTask]) -> None:
    """The user's reply may be in no folder that Mailday reads. Here the asker quotes it."""
    if not mail.own.cue("chase"):
        for tracked in theirs:
            if tracked.role in ("reply", "ask") and tracked.record.reply_by and tracked.stands_on != mail.stands_on:
                answered(ledger, mail, tracked, "they quote your reply")


def _hear_colleague(ledger: Ledger, mail: ThreadedMail, asked: list[TrackedTask]) -> None:
    for tracked in asked:
        is_for_user = (
            tracked.role == "reply" and mail.reaches([tracked.who.email]) and mail.own.cue("answer") is not None
        )
        if tracked.role != "promise" and not mail.own.cue("unrelated") and (tracked.to_group or is_for_user):
            ledger.change(mail, tracked, "a colleague answered", mail.message.text, status="done", reply_by=None)
