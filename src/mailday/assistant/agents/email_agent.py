"""The Email agent: who wants what, who owes an answer, and what the mail says."""

from collections.abc import Sequence
from datetime import timedelta

from mailday.agenda.agenda import MailNote
from mailday.agenda.brief import is_worth_reading, recent_mail
from mailday.agenda.kinds.followups import TrackedFollowup
from mailday.agenda.kinds.tasks import TrackedTask
from mailday.assistant.agents.finance_agent import totals
from mailday.assistant.agents.findings import (
    AgentFinding,
    AnswerLine,
    falls_in,
    narrowed,
    open_tasks,
    overdue_words,
    task_line,
)
from mailday.assistant.agents.periods import AskedPeriod
from mailday.assistant.agents.sources import AgentSources, FoundMail
from mailday.core.phrasing import count, series, shorten
from mailday.core.records import Contact
from mailday.core.times import local
from mailday.text.names import first_name, plain_words

_MOST_MAIL = 5
_MOST_NAMES = 5
_MOST_TEXT = 3000
_BACKGROUND = timedelta(days=30)
_ROUTINE = ("marketing", "spam", "notification", "billing")


def _names(tasks: Sequence[TrackedTask]) -> str:
    names = list(dict.fromkeys(first_name(t.who) or t.record.wait_for or "someone" for t in tasks))
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} others"]
    return series(names)


def _mail_lines(mails: Sequence[FoundMail]) -> tuple[AnswerLine, ...]:
    return tuple(AnswerLine(m.id, m.date, f"{m.sender}: {m.subject or '(no subject)'}", m.excerpt) for m in mails)


def _note_lines(sources: AgentSources, notes: Sequence[MailNote]) -> tuple[AnswerLine, ...]:
    zone = sources.settings.tz
    return tuple(
        AnswerLine(sources.mail_id(n.key), local(n.at, zone), f"{n.sender}: {n.subject or '(no subject)'}", n.reason)
        for n in sorted(notes, key=lambda note: (-note.priority, note.key))
    )


def _with_last_mail(sources: AgentSources, text: str, person: str) -> AgentFinding:
    """When no record answers, what the person last wrote may."""
    mails = sources.search((), person, None, 1) if person else []
    return AgentFinding(text + " This is their last message." * bool(mails), _mail_lines(mails), found=False)


def awaited(sources: AgentSources, *, person: str = "", about: str = "", overdue: bool = False) -> AgentFinding:
    """The answers and payments that the user is waiting for."""
    found, choice = narrowed(open_tasks(sources, waiting=True), person, about)
    found = [tracked for tracked in found if not overdue or task_line(tracked, sources.settings).overdue]
    if not found:
        text = f"You are waiting for nothing{' overdue' * overdue}{f' from {person}' if person else ''}."
        return _with_last_mail(sources, text, person)
    lines = tuple(task_line(tracked, sources.settings, quoted=bool(person)) for tracked in found)
    text = f"You are waiting for {count(len(found), 'answer')}{choice.about}, from {_names(found)}"
    return choice.finding(f"{text}{overdue_words(lines)}.", lines, found)


def owed_to_user(sources: AgentSources, *, person: str = "", about: str = "") -> AgentFinding:
    """The invoices that the user sent and that are not yet paid, with totals per currency."""
    invoices = [t for t in open_tasks(sources, waiting=True) if isinstance(t, TrackedFollowup) and t.invoice]
    found, choice = narrowed(invoices, person, about)
    if not found:
        return AgentFinding(f"No invoice that you sent{f' to {person}' if person else ''} is waiting for payment.")
    lines = tuple(task_line(tracked, sources.settings) for tracked in found)
    total = totals([(t.invoice.amount, t.invoice.currency) for t in found if t.invoice])
    text = f"You are owed {total} by {_names(found)}: {count(len(found), 'invoice')}{choice.about}"
    return choice.finding(f"{text}{overdue_words(lines)}.", lines)


def replies_owed(
    sources: AgentSources, *, period: AskedPeriod | None = None, person: str = "", about: str = ""
) -> AgentFinding:
    """The mail that waits for the user's reply."""
    settings = sources.settings
    found, choice = narrowed([t for t in open_tasks(sources) if t.record.reply_by], person, about)
    # A past period is when the mail came, and says nothing of when the reply is due.
    period = period if period and period.end > settings.clock() else None
    found = [t for t in found if not period or falls_in(t.record.reply_by, period, settings)]
    scope = f"{choice.about}{f' {period.words}' if period else ''}"
    if not found:
        return AgentFinding(f"You owe {f'{person} ' if person else ''}no reply{scope}.")
    lines = tuple(task_line(tracked, settings) for tracked in found)
    text = f"You owe {count(len(found), 'reply', 'replies')}{scope}, to {_names(found)}{overdue_words(lines)}."
    return choice.finding(text, lines, found)


def asks(sources: AgentSources, *, person: str = "", about: str = "") -> AgentFinding:
    """What people have asked of the user and is still open, in their own words."""
    theirs = [
        t
        for t in open_tasks(sources)
        if t.role in ("ask", "reply", "rsvp") or ((person or about) and t.role != "preparation")
    ]
    found, choice = narrowed(theirs, person, about)
    if choice.missed and not person and sources.search((), about, None, 1):
        found, person = [], about.title()
    if not found:
        return _with_last_mail(sources, f"Nothing is open that {person or 'anyone'} asked for.", person)
    lines = tuple(task_line(tracked, sources.settings, quoted=True) for tracked in found)
    who = _names([tracked for tracked in found if tracked.who != Contact()]) or person
    text = f"{count(len(found), 'thing is', 'things are')} open for {who}{choice.about}{overdue_words(lines)}."
    return choice.finding(text, lines, found)


def promises(sources: AgentSources, *, person: str = "", about: str = "") -> AgentFinding:
    """What the user has promised in mail and not yet done."""
    found, choice = narrowed([t for t in open_tasks(sources) if t.role == "promise"], person, about)
    if not found:
        return AgentFinding(f"No promise of yours{f' to {person}' if person else ''} is open.")
    lines = tuple(task_line(tracked, sources.settings, quoted=True) for tracked in found)
    text = f"{count(len(found), 'promise is', 'promises are')} open, to {_names(found)}{choice.about}"
    return choice.finding(f"{text}{overdue_words(lines)}.", lines, found)


def search_mail(
    sources: AgentSources, *, period: AskedPeriod | None = None, person: str = "", about: str = ""
) -> AgentFinding:
    """The newest mail from `person` that holds all the words of `about`."""
    if not (person or about):
        return new_mail(sources, period=period)
    scope = f"{f' from {person}' if person else ''}{f' about “{about}”' if about else ''}"
    scope += f" {period.words}" if period else ""
    words = plain_words(about)
    mails = sources.search(words, person, period, _MOST_MAIL + 1)
    # A name with a capital may be a place or a project.
    if not mails and person and (mails := sources.search([*plain_words(person), *words], "", period, _MOST_MAIL)):
        return AgentFinding(f"No mail{scope}, but this mentions {person}.", _mail_lines(mails))
    if not mails:
        return AgentFinding(f"No mail{scope}.")
    many = f"The newest {_MOST_MAIL} messages" if len(mails) > _MOST_MAIL else count(len(mails), "message")
    return AgentFinding(f"{many}{scope}.", _mail_lines(mails[:_MOST_MAIL]))


def new_mail(sources: AgentSources, *, period: AskedPeriod | None = None) -> AgentFinding:
    """The recent mail that matters, the most important first."""
    settings, agenda = sources.settings, sources.agenda()
    if period and not any(note.at <= period.end for note in agenda.recent):
        mails = sources.search((), "", period, _MOST_MAIL)
        return AgentFinding(f"{'The newest' if mails else 'No'} mail {period.words}.", _mail_lines(mails))
    notes = recent_mail(agenda, settings, settings.clock().date())
    if period:
        notes = [note for note in agenda.recent if period.start <= note.at < period.end]
    notable = [n for n in notes if is_worth_reading(n) or n.answers or (n.acted and n.category not in _ROUTINE)]
    lines = _note_lines(sources, notable)
    when = period.words if period else "since the last working day began"
    worth = f"; {len(lines) or 'none'} worth a look" * bool(notes)
    return AgentFinding(f"{count(len(notes), 'message') if notes else 'No mail'} came {when}{worth}.", lines)


def worth_reading(sources: AgentSources) -> AgentFinding:
    """The recent mail that matters though it made no record, such as a security alert."""
    settings = sources.settings
    notes = [n for n in recent_mail(sources.agenda(), settings, settings.clock().date()) if is_worth_reading(n)]
    return AgentFinding("Worth reading." if notes else "No mail is worth reading.", _note_lines(sources, notes)[:3])


def background(sources: AgentSources, *, meeting: AgentFinding) -> AgentFinding:
    """The recent mail from a meeting's people, or on its subject."""
    now, found = sources.settings.clock(), dict[str, FoundMail]()
    lately = AskedPeriod(now - _BACKGROUND, now, "")
    for tracked in meeting.records:
        searches = [(plain_words(tracked.record.title), ""), *(((), email) for email in tracked.people[:_MOST_NAMES])]
        for words, sender in searches:
            found |= {mail.id: mail for mail in sources.search(words, sender, lately, 2) if words or sender}
    newest = sorted(found.values(), key=lambda mail: mail.date, reverse=True)[:3]
    return AgentFinding("Recent mail from its people, or on its subject.", _mail_lines(newest))


def read_mail(sources: AgentSources, *, id: str) -> AgentFinding:
    """The text of a message, or of the message that a record came from."""
    return AgentFinding("One message.", (AnswerLine(id, None, "Its text", shorten(sources.text_of(id), _MOST_TEXT)),))
