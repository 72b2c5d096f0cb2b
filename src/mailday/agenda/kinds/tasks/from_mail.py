"""What later mail does to a task: it is answered, delivered, taken over, withdrawn or given a new day."""

import re

from msgspec.structs import replace

from mailday.agenda.kinds.tasks import ANSWERED_BY_WORDS, TrackedTask
from mailday.agenda.kinds.tasks.bearing.verdicts import guess_settled, leaves_open
from mailday.agenda.kinds.tasks.matching import (
    BARE_REPLY,
    SAME_MATTER,
    has_like_subject,
    is_anothers_part,
    likeness,
    opening_of,
    pending,
    spoken_of,
)
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.tracked import PENDING
from mailday.core.times import DAY, full_words, instant
from mailday.mail.attribution import quotes_from
from mailday.mail.subjects import topic
from mailday.reader.notices import AWAITED
from mailday.text.cues import words
from mailday.text.names import full_name
from mailday.triage.identity import SMALL_GROUP

_NAMED = 0.5
_SETTLES_FOR_A_GROUP, _SETTLES, _SURELY_SETTLES = 0.4, 0.5, 0.7
_DOES_IT = 0.6
_SHORT_REPLY = 160
_COLLECTED = re.compile(r"\b(?:picked up|collected)\b", re.IGNORECASE)
_DONE_IN_WORDS = frozenset({"tell", "let", "confirm", "approve", "advise", "give", "decide"})


def answered(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask, what: str) -> None:
    """A reply ends a task, unless work with a date remains."""
    if tracked.role in ANSWERED_BY_WORDS or (tracked.role == "ask" and not tracked.record.due):
        ledger.change(mail, tracked, what, mail.message.text if mail.sent else "", status="done", reply_by=None)
    elif tracked.record.reply_by:
        tracked.stakes = replace(tracked.stakes, replied=True)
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
        delivered = _meant(ledger, unpromised, text) + _delivered_elsewhere(ledger, mail, text)
        cue = mail.own.cue("deliver")
        for tracked in (tracked for tracked in delivered if tracked.record.status in PENDING):
            ledger.change(mail, tracked, "you delivered it", cue.sentence if cue else "", status="done", reply_by=None)
    elif (refusal := mail.own.cue("refuse")) and not mail.own.of_kind("promise", "question"):
        for tracked in spoken_of(reached, mail.message.text):
            ledger.change(mail, tracked, "you turned it down", refusal.sentence, status="dropped", reply_by=None)
    elif settled := _settled_in_words(mail, unpromised):
        for tracked in (one for one in settled if one.record.status in PENDING and not leaves_open(ledger, one)):
            ledger.change(mail, tracked, "you answered", mail.message.text, status="done", reply_by=None)
    elif not any(promise.dates for promise in mail.own.of_kind("promise")):
        _move_deadline(ledger, mail, [tracked for tracked in reached if tracked.role == "promise"])
    _put_off(ledger, mail, unpromised)
    for tracked in reached + _answered_elsewhere(ledger, mail):
        if tracked.record.status in PENDING:
            answered(ledger, mail, tracked, "you replied")
    for tracked in earlier:
        if tracked.record.status in PENDING and _is_passed_on(tracked, mail):
            ledger.change(mail, tracked, "you passed it on", status="done", reply_by=None)


def _meant(ledger: Ledger, tasks: list[TrackedTask], text: str) -> list[TrackedTask]:
    """A mail that names none of a thread's tasks may speak of something else."""
    return [one for one in spoken_of(tasks, text) if likeness(one, text) or not leaves_open(ledger, one)]


def _settled_in_words(mail: ThreadedMail, work: list[TrackedTask]) -> list[TrackedTask]:
    if mail.own.cue("holding", "later", "noted") or mail.own.of_kind("promise", "question"):
        return []
    if mail.own.cue("answer"):
        return [one for one in work if one.role == "ask" and one.verb in _DONE_IN_WORDS and not mail.own.intents]
    return spoken_of(work, mail.message.text) if mail.own.chance_that("answered", "delivered") >= _DOES_IT else []


def _put_off(ledger: Ledger, mail: ThreadedMail, work: list[TrackedTask]) -> None:
    """ "I'll have to look it up" is a reply, but what was asked is still owed."""
    if mail.own.chance_that("holding") >= _SURELY_SETTLES and not mail.own.of_kind("promise", "question"):
        for tracked in (one for one in work if one.role in ("ask", "reply") and one.is_pending(mail.at)):
            tracked.role = "promise"
            ledger.change(mail, tracked, "you put it off", mail.message.text, heard=True)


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
        for contact in mail.reading.recipients[:SMALL_GROUP]
        for tracked in pending(ledger, mail, contact.email)
        if tracked.thread != mail.thread
        and tracked.role in ("ask", "promise")
        and likeness(tracked, f"{mail.reading.topic} {text}") >= SAME_MATTER
    ]


def _answered_elsewhere(ledger: Ledger, mail: ThreadedMail) -> list[TrackedTask]:
    """A fresh mail to the one who asked, which names the matter of their question."""
    text = opening_of(mail)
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
            tracked.due_inferred = False
            tracked.ends = tracked.ends and max(tracked.ends, instant(ledger.day(due) + DAY, ledger.zone))
            ledger.change(mail, tracked, f"now due {full_words(due)}", moved.sentence, heard=True, due=due)


def hear_other(ledger: Ledger, mail: ThreadedMail) -> None:
    """Received mail from a person, before its own asks are taken."""
    if not mail.is_unproven and mail.is_notice:
        _hear_tool(ledger, mail)
    if not mail.is_from_person or mail.is_unproven:
        return
    author, unfinished = mail.message.author, pending(ledger, mail)
    theirs = [tracked for tracked in unfinished if author.email == tracked.who.email]
    if any(quotes_from(mail.message, one) for one in mail.reading.recipients if one in mail.me):
        _answered_unseen(ledger, mail, [one for one in theirs if not leaves_open(ledger, one)])
        theirs = [tracked for tracked in theirs if tracked.record.status in PENDING]
    if recall := mail.own.cue("recall"):
        for tracked in (one for one in pending(ledger, mail, author.email) if _is_recalled(one, mail)):
            ledger.change(mail, tracked, "recalled", recall.sentence, status="dropped", reply_by=None)
    elif withdrawn := mail.own.cue("withdraw"):
        elsewhere = [t for t in pending(ledger, mail, author.email) if likeness(t, mail.message.text) >= SAME_MATTER]
        for tracked in _meant(ledger, theirs, mail.message.text) or elsewhere:
            ledger.change(mail, tracked, "withdrawn", withdrawn.sentence, status="dropped", reply_by=None)
    elif not _drop_unneeded(ledger, mail, theirs):
        _move_deadline(ledger, mail, [tracked for tracked in theirs if tracked.role in ("ask", "promise")])
    if (mail.me.is_colleague(author) or mail.message.origin == "list") and mail.message.text:
        _hear_colleague(ledger, mail, [tracked for tracked in unfinished if author.email not in tracked.people])


def _is_recalled(tracked: TrackedTask, recall: ThreadedMail) -> bool:
    """Its subject is that of the mail, after a word for "Recall"."""
    return bool(tracked.topic) and tracked.topic == topic(recall.message.subject.partition(":")[2].strip())


def _hear_tool(ledger: Ledger, mail: ThreadedMail) -> None:
    """A tool tells that what it asked for is done, or is not wanted any more."""
    is_done, is_off = mail.own.chance_that("delivered", "accepted"), mail.own.chance_that("withdrawn", "cancelled")
    is_done += mail.own.cue("completed", "subject completed") is not None and not mail.own.cue("chase", *AWAITED)
    waiting = [one for one in pending(ledger, mail, mail.message.sender.email) if one.verb == "collect"]
    if len(waiting) == 1 and mail.reading.billing and mail.reading.billing.kind == "receipt":
        if _COLLECTED.search(mail.message.text):
            ledger.change(mail, waiting[0], "it was collected", mail.message.subject, status="done")
        return
    if is_done + is_off < _SETTLES or any(one.confidence >= _SETTLES for one in mail.own.of_kind("ask", "question")):
        return
    text = opening_of(mail)
    theirs = pending(ledger, mail, mail.message.sender.email)
    meant = [one for one in theirs if one.thread == mail.thread or likeness(one, text) >= SAME_MATTER]
    alike = [one for one in theirs if has_like_subject(one, text, least=0)]
    for tracked in meant or alike * (len(alike) == 1):
        what, status = ("it is done", "done") if is_done > is_off else ("withdrawn", "dropped")
        ledger.change(mail, tracked, what, mail.message.subject, status=status, reply_by=None)


def _answered_unseen(ledger: Ledger, mail: ThreadedMail, theirs: list[TrackedTask]) -> None:
    """The user's reply may be in no folder that Mailday reads. Here the asker quotes it."""
    if mail.own.cue("chase"):
        return
    for tracked in (one for one in theirs if one.role in ("reply", "ask") and one.stands_on != mail.stands_on):
        if tracked.record.reply_by:
            answered(ledger, mail, tracked, "they quote your reply")
        if (
            tracked.is_pending(mail.at)
            and not mail.reading.own.intents
            and mail.own.cue("thanked")
            and len(words(mail.message.text)) <= BARE_REPLY
        ):
            ledger.change(mail, tracked, "they thank you for it", mail.message.text, status="done", reply_by=None)


def _hear_colleague(ledger: Ledger, mail: ThreadedMail, asked: list[TrackedTask]) -> None:
    """An ask to a group ends with anybody's answer. Of one that was the user's alone, that is only a guess."""
    settles = mail.own.chance_that("answered", "delivered", "withdrawn", "accepted")
    sure = max([settles, *(one.to_writer for one in mail.own.of_kind("promise"))])
    for tracked in (one for one in asked if one.role != "promise" and not leaves_open(ledger, one)):
        if is_anothers_part(mail, tracked):
            continue
        reaches_asker = mail.reaches([tracked.who.email])
        delivers = mail.delivers and likeness(tracked, mail.message.text) >= SAME_MATTER
        # Whoever of a team answers its customer has the matter in hand.
        serves = reaches_asker and not mail.me.is_colleague(tracked.who) and not mail.own.cue("holding")
        if (delivers and reaches_asker) or (tracked.to_group and (delivers or serves or sure >= _SETTLES_FOR_A_GROUP)):
            ledger.change(mail, tracked, "a colleague answered", mail.message.text, status="done", reply_by=None)
        elif reaches_asker and sure >= _SURELY_SETTLES:
            guess_settled(ledger, mail, tracked)
