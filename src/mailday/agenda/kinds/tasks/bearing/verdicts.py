"""Acting on the trees' chances. Rules close what is plain: the trees hold them back, and see to the rest."""

from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.kinds.tasks.bearing import signals
from mailday.agenda.kinds.tasks.bearing.learned import chance, learned
from mailday.agenda.kinds.tasks.matching import is_anothers_part, likeness, names_match, opening_of
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.core.phrasing import shorten
from mailday.core.times import full_words

_LEFT_OPEN = 0.15
_SETTLED, _REPEATED = 0.3, 0.25
# To lose these costs more: what has not yet been in a morning's plan, and what is due that day or later.
_MORE_FOR_UNSEEN, _MORE_FOR_A_DAY_AHEAD = 0.35, 0.3


def weigh(ledger: Ledger, mail: ThreadedMail) -> None:
    """Before the mail changes anything."""
    ledger.settling = [(one, chance(learned().settles, its)) for one, its in signals.of_settling(ledger, mail)]


def leaves_open(ledger: Ledger, tracked: TrackedTask) -> bool:
    """The step's mail most likely speaks of something else, or settles nothing."""
    return any(one is tracked and settled < _LEFT_OPEN for one, settled in ledger.settling)


def guess_settled(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask) -> None:
    """For a rule that is often wrong: the task expires as by the trees, whatever chance they give."""
    for one, settled in ledger.settling:
        if one is tracked and not tracked.decided:
            _expire(ledger, mail, tracked, "settled", settled)


def set_aside(ledger: Ledger, mail: ThreadedMail) -> None:
    """What the mail may well have settled, or asked anew, expires: the brief names it, and `reopen` brings it back."""
    if not ledger.settling:
        return
    text = opening_of(mail)
    is_spent = any(one.record.status in ("done", "dropped") for one, _ in ledger.settling)
    for new in [one for one in ledger.changed(TrackedTask) if one.opened_by == mail.key and one.backdrop]:
        if new.is_pending(mail.at):
            _replace_earlier(ledger, mail, new)
    for tracked, settled in ledger.settling:
        if not _may_go(ledger, mail, tracked, settled - _SETTLED) or is_anothers_part(mail, tracked):
            continue
        # The user's "yes" in its thread leaves dated work to be done, and the rules know a delivery.
        if mail.sent and tracked.thread == mail.thread and _is_ahead(ledger, mail, tracked):
            continue
        # Sharing its words is not enough for what costs more to lose.
        if _extra(ledger, mail, tracked) and not _sounds_final(mail):
            continue
        is_denied = any(likeness(tracked, cue.sentence) for cue in mail.own.said("unfinished"))
        # A mail that plainly ends one thing ends no other unless it names it.
        if not is_denied and (likeness(tracked, text) or not is_spent):
            _expire(ledger, mail, tracked, "settled", settled)


def _sounds_final(mail: ThreadedMail) -> bool:
    is_read_so = mail.own.chance_that("answered", "delivered", "accepted", "declined", "handed", "withdrawn") > 0
    is_said_so = mail.own.cue("thanks", "thanked", "did") is not None
    return (is_read_so or is_said_so) and not mail.message.text.endswith("?")


def _replace_earlier(ledger: Ledger, mail: ThreadedMail, new: TrackedTask) -> None:
    """The newer words stay in view, since they may be another matter after all. No day ahead is lost."""
    for old, its in signals.of_repeating(ledger, mail, new):
        repeated, due = chance(learned().repeats, its), old.record.due if _is_ahead(ledger, mail, old) else None
        # Any reply ends a question, so that cannot stand for work with a day.
        is_weaker = due and (new.role == "reply" or ledger.day(new.record.due or due) != ledger.day(due))
        if not is_weaker and _may_go(ledger, mail, old, repeated - _REPEATED):
            _expire(ledger, mail, old, "asked anew", repeated)
            priority = "high" if old.record.priority == "high" else new.record.priority
            due = new.record.due or due
            ledger.change(mail, new, "it takes an earlier ask's place", old.quote, due=due, priority=priority)


def _is_ahead(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask) -> bool:
    due = None if tracked.due_inferred else tracked.record.due
    return due is not None and ledger.day(due) >= ledger.day(mail.at)


def _may_go(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask, margin: float) -> bool:
    """Never what the user has touched, or what this mail has asked for again or put off."""
    if margin < 0 or tracked.decided or tracked.heard == mail.at or not tracked.is_pending(mail.at):
        return False
    if mail.is_notice and not names_match(tracked, opening_of(mail)):
        return False
    return margin >= _extra(ledger, mail, tracked)


def _extra(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask) -> float:
    assert tracked.opened_at
    is_unseen = ledger.day(mail.at) < ledger.settings.next_working_day(ledger.day(tracked.opened_at))
    return max(_MORE_FOR_UNSEEN * is_unseen, _MORE_FOR_A_DAY_AHEAD * _is_ahead(ledger, mail, tracked))


def _expire(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask, how: str, sure: float) -> None:
    subject = f", “{shorten(mail.reading.topic, 40)}”" if mail.reading.topic else ""
    tracked.expires = mail.at
    tracked.overtaken = f"{how}: {mail.writer} wrote on {full_words(ledger.day(mail.at))}{subject}"
    ledger.change(mail, tracked, f"may be {how}, with a chance of {sure:.0%}", mail.message.text)
