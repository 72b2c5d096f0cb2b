"""Finding the tasks that a message may speak of."""

from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.text.cues import cue_names, key_words

SAME_MATTER = 0.6  # of `likeness`
_OPENING = 600  # characters
BARE_REPLY = 5  # words
_SHARED_NAMES = 2


def pending(ledger: Ledger, mail: ThreadedMail, address: str | None = None) -> list[TrackedTask]:
    """The unfinished tasks of the mail's thread or, given an address, those with that person. No follow-ups."""
    found = ledger.find(TrackedTask, [mail.thread if address is None else ("person", address)])
    return [tracked for tracked in found if not tracked.record.wait_for and tracked.is_pending(mail.at)]


def opening_of(mail: ThreadedMail) -> str:
    """Its subject and first words, in which a mail names its matter."""
    return f"{mail.reading.topic} {mail.message.text[:_OPENING]}"


def likeness(tracked: TrackedTask, text: str) -> float:
    """The share of the words for a task's object that the text also has."""
    subject = key_words(tracked.matter or tracked.quote) - key_words(tracked.who.name)
    return len(subject & key_words(text)) / len(subject) if subject else 0.0


def _names_in(topic: str) -> frozenset[str]:
    return key_words(" ".join(word for word in topic.split()[1:] if not word.islower()))


def is_anothers_part(mail: ThreadedMail, tracked: TrackedTask) -> bool:
    """Where each was asked to do their own part, a third person's mail settles nothing of the user's."""
    is_third = not (mail.sent or tracked.record.wait_for or mail.message.author.email in tracked.people)
    return is_third and "each" in cue_names(tracked.quote)


def names_match(tracked: TrackedTask, text: str) -> bool:
    """The text has every name and number of the task's subject."""
    return _names_in(tracked.topic) - key_words(tracked.who.name) <= key_words(text)


def may_mean(mail: ThreadedMail, tracked: TrackedTask) -> bool:
    """A tool uses the same words for each thing. Two are apart if each subject has a name or number of its own."""
    if not mail.is_notice or names_match(tracked, opening_of(mail)):
        return True
    names, known = _names_in(mail.reading.topic), key_words(f"{tracked.topic} {tracked.quote}")
    numbers = {one for one in names if any(map(str.isdigit, one))}
    return (numbers or names) <= known


def has_like_subject(tracked: TrackedTask, topic: str, least: float = SAME_MATTER) -> bool:
    """A tool's later notices about one thing share words of its subject, and every name and number there."""
    ours, theirs = (key_words(one) - key_words(tracked.who.name) for one in (tracked.topic, topic))
    shared = len(ours & theirs)
    return names_match(tracked, topic) and shared >= _SHARED_NAMES and shared >= least * min(len(ours), len(theirs))


def spoken_of(tasks: list[TrackedTask], text: str) -> list[TrackedTask]:
    """Of a thread's tasks, those that a text names; all of them if it names none."""
    return [tracked for tracked in tasks if likeness(tracked, text) >= 1 / 3] or tasks
