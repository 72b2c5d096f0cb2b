"""The life of a task: asked, repeated, answered, promised, delivered or withdrawn."""

from datetime import date

from mailday.agenda.ledger import BARE_REPLY, SAME_MATTER, Ledger, Turn, likeness, spoken_of
from mailday.agenda.tracked import PENDING, Role, Tracked
from mailday.core.records import URGENT, Task, When
from mailday.core.times import full_words
from mailday.planner.extract import Found
from mailday.text.cues import cue_names, key_words, words
from mailday.text.names import full_name

_NAMED = 0.5
_SHORT_REPLY = 160
_ROLES: dict[str, Role] = {"reply": "reply", "promise": "promise"}
_ANSWERED_BY_WORDS = ("reply", "rsvp")


def take_task(ledger: Ledger, turn: Turn, found: Found, task: Task) -> Tracked[Task] | None:
    if earlier := _same_work(ledger, turn, found, task.due):
        repeat(ledger, turn, earlier, found, task.due)
        return earlier
    if not ledger.may_open(turn, task.due):
        return None
    intent, promise = found.intent, found.role == "promise"
    delegate = intent.delegate_to if intent else None
    tracked = Tracked(
        task,
        [found.anchor],
        _ROLES.get(found.role, "ask"),
        who=found.who,
        people=tuple(
            c.email
            for c in (found.who, turn.message.author, turn.message.reply_to, delegate)
            if c and c not in ledger.me
        ),
        quote=found.action.description,
        matter=intent.matter if intent else turn.reading.topic,
        to_group=found.to_group,
    )
    tracked.set(note=f"you promised {full_name(found.who)}".strip() if promise else turn.source)
    return ledger.open(turn, tracked, "promised" if promise else "asked")


def _same_work(ledger: Ledger, turn: Turn, found: Found, due: When | None) -> Tracked[Task] | None:
    """The task that this sentence asks for again, chases or promises."""
    earlier = [t for t in ledger.pending(turn) if turn.mail.key != t.messages[0]]
    text = f"{found.action.title} {found.action.description}"
    elsewhere = [t for t in ledger.pending_with(turn, found.who.email) if turn.mail.key != t.messages[0]]
    chasing = turn.own.cue("chase", "subject chase") is not None
    alike = [t for t in elsewhere if chasing or found.role == "promise" or (due and t.record.due == due)]
    for tracked in {id(t): t for t in reversed(earlier + alike)}.values():  # most are in both lists
        is_work = tracked.role not in _ANSWERED_BY_WORDS
        if is_work and _same_matter(tracked, found, text) and (chasing or not _is_next_step(tracked, found, due)):
            return tracked
    if found.role != "promise" and (again := _asked_before(found, earlier, elsewhere)):
        return again
    if found.role == "promise":
        # "I'll do it by Friday" names nothing, and so means what was asked.
        vague = not found.intent or found.intent.matter in ("", turn.reading.topic)
        asked = [tracked for tracked in earlier if tracked.role in ("ask", "promise")]
        return asked[-1] if asked and (vague or (len(asked) == 1 and likeness(asked[0], text) > 0)) else None
    if chasing and earlier and (found.role == "reply" or len(turn.own.of_kind("ask")) == 1):
        return spoken_of(earlier, text)[-1]
    if found.role == "reply":
        return next((t for t in reversed(earlier) if t.record.reply_by or t.role in _ANSWERED_BY_WORDS), None)
    return None


def _asked_before(found: Found, earlier: list[Tracked[Task]], elsewhere: list[Tracked[Task]]) -> Tracked[Task] | None:
    """ "Can you send it today?" in the thread of an ask, or the same words from the same person in another."""
    asked = [tracked for tracked in earlier if tracked.role in ("ask", "promise")]
    if asked and "same_thing" in cue_names(found.action.description) and found.action.type == "task":
        return asked[-1]
    title = found.action.title
    return next((t for t in elsewhere if found.role == "ask" and t.record.title == title), None)


def _is_next_step(tracked: Tracked[Task], found: Found, due: When | None) -> bool:
    """Reviewing a contract by Friday and signing it by the 20th are two tasks."""
    if found.role != "ask" or not due or tracked.record.due in (None, due):
        return False
    verbs = {title.partition(" ")[0] for title in (tracked.record.title, found.action.title)}
    return len(verbs) > 1 and "sending" not in cue_names(found.action.description)


def _same_matter(tracked: Tracked[Task], found: Found, text: str) -> bool:
    if likeness(tracked, text) >= SAME_MATTER:
        return True
    # A repeat is often shorter than the first ask: "the forecast" for "the Q3 sales forecast".
    if not found.intent or not found.intent.matter or found.intent.matter == tracked.topic:
        return False
    named = key_words(found.intent.matter)
    return bool(named) and named <= key_words(tracked.matter)


def repeat(ledger: Ledger, turn: Turn, tracked: Tracked[Task], found: Found, due: When | None) -> None:
    ledger.join(turn, tracked, found.anchor)
    values: dict[str, object] = {"due": due} if due and found.role != "reply" else {}
    if found.role == "promise":
        tracked.role = "promise"
        values["note"] = f"you promised {full_name(tracked.who)}"
    elif found.action.priority == "high":
        values["priority"] = "high"
    what = "you promised it" if found.role == "promise" else "asked again"
    ledger.change(turn, tracked, what, found.action.description, heard=True, **values)


def owe_reply(ledger: Ledger, turn: Turn, tracked: Tracked[Task], priority: int, meeting: When | None) -> None:
    if turn.archived:
        return
    day = ledger.day(turn.at)
    latest = day if priority >= URGENT else ledger.settings.next_working_day(day)
    limits: list[date | None] = [latest, tracked.record.reply_by, max(day, ledger.day(meeting)) if meeting else None]
    reply_by = min(limit for limit in limits if limit)
    if reply_by != tracked.record.reply_by:
        ledger.change(turn, tracked, f"a reply is owed by {full_words(reply_by)}", reply_by=reply_by)


def date_approval(ledger: Ledger, turn: Turn, tracked: Tracked[Task]) -> None:
    """Somebody is held up until it is given, and a task with no day is in no plan."""
    if tracked.record.due is None:
        due = ledger.settings.next_working_day(ledger.day(turn.at))
        ledger.change(turn, tracked, f"it waits for you, so it is planned for {full_words(due)}", due=due)


def answered(ledger: Ledger, turn: Turn, tracked: Tracked[Task], what: str) -> None:
    """A reply ends a task, unless work with a date remains."""
    if tracked.role in _ANSWERED_BY_WORDS or (tracked.role == "ask" and not tracked.record.due):
        ledger.change(turn, tracked, what, turn.message.text if turn.sent else "", status="done", reply_by=None)
    elif tracked.record.reply_by:
        ledger.change(turn, tracked, what, turn.message.text if turn.sent else "", reply_by=None)


def hear_user(ledger: Ledger, turn: Turn) -> None:
    """Sent mail, after its promises have been taken."""
    earlier = [tracked for tracked in ledger.pending(turn) if tracked.messages[0] != turn.mail.key]
    reached = [tracked for tracked in earlier if turn.reaches(tracked.people) or tracked.to_group]
    unpromised = [tracked for tracked in reached if turn.mail.key not in tracked.messages]
    for tracked in unpromised:
        if tracked.record.status in PENDING and (said := _says_done(turn, tracked)):
            ledger.change(turn, tracked, "you did it", said, status="done", reply_by=None)
    if turn.delivers or _links_to_work(turn, unpromised):
        text = " ".join([turn.message.text, *(file.name for file in turn.message.attachments)])
        delivered = spoken_of(unpromised, text) + _delivered_elsewhere(ledger, turn, text)
        cue = turn.own.cue("deliver")
        for tracked in (tracked for tracked in delivered if tracked.record.status in PENDING):
            ledger.change(turn, tracked, "you delivered it", cue.sentence if cue else "", status="done", reply_by=None)
    elif (refusal := turn.own.cue("refuse")) and not turn.own.of_kind("promise", "question"):
        for tracked in spoken_of(reached, turn.message.text):
            ledger.change(turn, tracked, "you turned it down", refusal.sentence, status="dropped", reply_by=None)
    elif not any(promise.dates for promise in turn.own.of_kind("promise")):
        _move_deadline(ledger, turn, [tracked for tracked in reached if tracked.role == "promise"])
    for tracked in reached:
        if tracked.record.status in PENDING:
            answered(ledger, turn, tracked, "you replied")
    if turn.message.forward:
        for tracked in earlier:
            if tracked.record.status in PENDING and _is_passed_on(tracked, turn):
                ledger.change(turn, tracked, "you passed it on", status="done", reply_by=None)


def _says_done(turn: Turn, tracked: Tracked[Task]) -> str:
    """The words that say so, if any."""
    named = (did.sentence for did in turn.own.said("did") if likeness(tracked, did.sentence) >= _NAMED)
    return next(named, turn.message.text if _echoes_verb(turn, tracked) else "")


def _echoes_verb(turn: Turn, tracked: Tracked[Task]) -> bool:
    """ "The keys are rotated" ends "Rotate the keys": a short, flat statement with the task's own verb in the past."""
    text = turn.message.text
    if len(text) > _SHORT_REPLY or "?" in text or turn.own.intents or turn.own.cue("later", "holding", "unfinished"):
        return False
    verb = tracked.record.title.partition(" ")[0].lower()
    past = {f"{verb.removesuffix('e')}ed", f"{verb}{verb[-1:]}ed", f"{verb.removesuffix('y')}ied"}
    return not past.isdisjoint(words(text)) and (len(words(text)) < BARE_REPLY or likeness(tracked, text) > 0)


def _links_to_work(turn: Turn, work: list[Tracked[Task]]) -> bool:
    """A link beside the name of what was asked for, with no word that it is still to come."""
    lead, link, _ = turn.message.text.partition("://")
    if not link or "?" in lead or turn.own.cue("later", "holding", "noted"):
        return False
    return any(likeness(tracked, lead) >= _NAMED for tracked in work)


def _is_passed_on(tracked: Tracked[Task], turn: Turn) -> bool:
    title = tracked.record.title.lower()
    first_names = (full_name(contact).lower().partition(" ")[0] for contact in turn.reading.recipients)
    return not turn.reaches([tracked.who.email]) and any(name and name in title.split() for name in first_names)


def _delivered_elsewhere(ledger: Ledger, turn: Turn, text: str) -> list[Tracked[Task]]:
    return [
        tracked
        for contact in turn.message.to
        for tracked in ledger.pending_with(turn, contact.email)
        if tracked.thread != turn.thread
        and tracked.role in ("ask", "promise")
        and likeness(tracked, f"{turn.reading.topic} {text}") >= SAME_MATTER
    ]


def _drop_unneeded(ledger: Ledger, turn: Turn, asked: list[Tracked[Task]]) -> bool:
    """ "You can forget the slides" ends only the task that it names, and only if nothing is asked in its place."""
    cue = turn.own.cue("unneeded")
    if not cue or turn.own.of_kind("ask") or turn.own.cue("new_deadline"):
        return False
    named = [tracked for tracked in asked if likeness(tracked, cue.sentence) >= _NAMED]
    for tracked in named:
        ledger.change(turn, tracked, "withdrawn", cue.sentence, status="dropped", reply_by=None)
    return bool(named)


def _move_deadline(ledger: Ledger, turn: Turn, work: list[Tracked[Task]]) -> None:
    if moved := next((cue for cue in reversed(turn.own.said("new_deadline")) if cue.dates), None):
        due = moved.dates[-1].start
        for tracked in spoken_of(work, moved.sentence):
            ledger.change(turn, tracked, f"now due {full_words(due)}", moved.sentence, heard=True, due=due)


def hear_other(ledger: Ledger, turn: Turn) -> None:
    """Received mail from a person, before its own asks are taken."""
    author, pending = turn.message.author, ledger.pending(turn)
    theirs = [tracked for tracked in pending if author.email == tracked.who.email]
    if withdrawn := turn.own.cue("withdraw"):
        elsewhere = [
            t for t in ledger.pending_with(turn, author.email) if likeness(t, turn.message.text) >= SAME_MATTER
        ]
        for tracked in spoken_of(theirs, turn.message.text) or elsewhere:
            ledger.change(turn, tracked, "withdrawn", withdrawn.sentence, status="dropped", reply_by=None)
    elif (over := turn.own.cue("outage_over")) and not turn.own.intents:
        for tracked in (tracked for tracked in theirs if tracked.record.priority == "high" and not tracked.record.due):
            ledger.change(turn, tracked, "the fault is over", over.sentence, status="dropped", reply_by=None)
    elif not _drop_unneeded(ledger, turn, theirs):
        _move_deadline(ledger, turn, [tracked for tracked in theirs if tracked.role in ("ask", "promise")])
    if ledger.me.is_colleague(author) or turn.message.origin == "list":
        for tracked in pending:
            if tracked.to_group and tracked.role != "promise" and author.email not in tracked.people:
                ledger.change(turn, tracked, "a colleague answered", turn.message.text, status="done", reply_by=None)
