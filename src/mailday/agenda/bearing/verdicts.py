"""Acting on the trees' chances. Rules close what is plain: the trees hold them back, and see to the rest."""

from mailday.agenda.bearing import signals
from mailday.agenda.bearing.learned import chance, learned
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.kinds.tasks.matching import OPENING, likeness, may_mean
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.core.phrasing import shorten
from mailday.core.times import full_words

_LEFT_OPEN = 0.2
_SETTLED, _REPEATED = 0.3, 0.3
# To lose these costs more: what has not yet been in a morning's plan, and what is due on a day ahead.
_MORE_FOR_UNSEEN, _MORE_FOR_A_DAY_AHEAD = 0.35, 0.4


def weigh(ledger: Ledger, mail: ThreadedMail) -> None:
    """Before the mail changes anything."""
    ledger.settling = [(one, chance(learned().settles, its)) for one, its in signals.of_settling(ledger, mail)]


def leaves_open(ledger: Ledger, tracked: TrackedTask) -> bool:
    """The step's mail most likely speaks of something else, or settles nothing."""
    return any(one is tracked and settled < _LEFT_OPEN for one, settled in ledger.settling)


def set_aside(ledger: Ledger, mail: ThreadedMail) -> None:
    """What the mail has probably settled, or asks anew, expires: the brief names it, and `reopen` brings it back."""
    if not ledger.settling:
        return
    text = f"{mail.reading.topic} {mail.message.text[:OPENING]}"
    is_spent = any(one.record.status in ("done", "dropped") for one, _ in ledger.settling)
    for new in [one for one in ledger.changed(TrackedTask) if one.opened_by == mail.key and one.backdrop]:
        _replace_earlier(ledger, mail, new)
    for tracked, settled in ledger.settling:
        if not _may_go(ledger, mail, tracked, settled - _SETTLED):
            continue
        is_denied = any(likeness(tracked, cue.sentence) for cue in mail.own.said("unfinished"))
        # A mail that plainly ends one thing ends no other unless it names it.
        if not is_denied and (likeness(tracked, text) or not is_spent):
            _expire(ledger, mail, tracked, "settled", settled)


def _replace_earlier(ledger: Ledger, mail: ThreadedMail, new: TrackedTask) -> None:
    """The newer words stay in view, since they may be another matter after all. No day ahead is lost."""
    for old, its in signals.of_repeating(ledger, mail, new):
        repeated, due = chance(learned().repeats, its), old.record.due if _is_ahead(ledger, mail, old) else None
        is_other_day = due and new.record.due and ledger.day(due) != ledger.day(new.record.due)
        if not is_other_day and _may_go(ledger, mail, old, repeated - _REPEATED):
            _expire(ledger, mail, old, "asked anew", repeated)
            if due and not new.record.due:
                ledger.change(mail, new, "it keeps the earlier ask's day", old.quote, due=due)


def _is_ahead(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask) -> bool:
    return not tracked.due_inferred and ledger.day(tracked.record.due or mail.at) > ledger.day(mail.at)


def _may_go(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask, margin: float) -> bool:
    """Never what the user has touched, or what this mail has asked for again or put off."""
    assert tracked.opened_at
    if margin < 0 or tracked.decided or tracked.heard == mail.at or not tracked.is_pending(mail.at):
        return False
    if not may_mean(mail, tracked):
        return False
    is_unseen = ledger.day(mail.at) < ledger.settings.next_working_day(ledger.day(tracked.opened_at))
    return margin >= max(_MORE_FOR_UNSEEN * is_unseen, _MORE_FOR_A_DAY_AHEAD * _is_ahead(ledger, mail, tracked))


def _expire(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask, how: str, sure: float) -> None:
    subject = f", “{shorten(mail.reading.topic, 40)}”" if mail.reading.topic else ""
    tracked.ends = mail.at
    tracked.overtaken = f"{how}: {mail.writer} wrote on {full_words(ledger.day(mail.at))}{subject}"
    ledger.change(mail, tracked, f"probably {how} ({sure:.0%} sure)", mail.message.text)
