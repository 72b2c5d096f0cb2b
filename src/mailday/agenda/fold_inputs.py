"""The steps of mail and calendars: which are due after a change, and what each is given."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import partial
from hashlib import blake2b
from typing import Protocol

from mailday.agenda.fold import MAIL, SERIES, START, Work, sender_key, sort_and_number, step_name
from mailday.agenda.kinds.events.echoes import is_echo, place_echo
from mailday.agenda.ledger import Ledger
from mailday.agenda.mail_step import MailStep
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.threads import link_of_series, threads_of
from mailday.agenda.versions import AFTER_ALL, BEFORE_ALL, Step, Versions
from mailday.agenda.worksheet import key_of
from mailday.calendars.entries import Entry
from mailday.core.codec import digest, encode
from mailday.mail.message import FOLDED_FLAGS, Flag
from mailday.reader.reading import Mail, topic_of
from mailday.triage.corrections import name_of
from mailday.triage.judge import NOISE, Judge

_TIE_BREAK = 60  # characters


class Library(Protocol):
    """The stored mail and calendars."""

    def mails(self, keys: Iterable[int]) -> list[Mail]: ...
    def linked(self, link: int) -> list[int]: ...
    def entries(self, uid: str) -> list[Entry]: ...


def _step_of(mail: Mail) -> Step:
    """The same in whatever order mail was imported."""
    message = mail.message
    words = "\0".join(text[:_TIE_BREAK] for text in (message.author.email, message.subject, message.text))
    tie = f"{min(len(message.references), 999):03}{words}\0{digest(message.subject, message.text):x}"
    return Step(mail.reading.at.timestamp(), tie.encode(errors="replace"), step_name(MAIL, mail.key))


def _series_name(uid: str) -> int:
    return step_name(SERIES, digest(uid) >> 2)


def uid_of(step: Step) -> str:
    """Of a series' step."""
    return step.tie[1:].decode()


def _inputs_of(mail: ThreadedMail) -> int:
    stored = mail.stored
    reading = blake2b(encode(stored.reading), digest_size=8).hexdigest()
    return digest(reading, int(stored.flags & FOLDED_FLAGS), stored.first_import, mail.thread)


class FoldInputs:
    def __init__(self, versions: Versions, library: Library, judge: Judge, days: tuple[date, date]) -> None:
        """Series are expanded over `days`."""
        self._versions, self._library, self._judge, self._days = versions, library, judge, days
        self._mails: dict[int, ThreadedMail | None] = {}
        self._uids: set[str] = set()

    def note_threads(self, keys: Collection[int], live: Sequence[Mail]) -> None:
        """`keys` are whole threads in which something changed, and `live` is the mail among them that can matter."""
        due = sorted((_step_of(mail), mail) for mail in live if Flag.DRAFT not in mail.flags)
        self._mails.update(dict.fromkeys(keys))
        for (step, mail), thread in zip(due, threads_of([mail for _, mail in due]), strict=True):
            threaded = self._mails[mail.key] = self._threaded(mail, thread)
            if self._versions.offer(step, _inputs_of(threaded)):
                self._versions.wake([key_of("message", mail.key)], START)
                self._uids.update(entry.uid for entry in mail.reading.entries)
        for key in (key for key in keys if self._mails[key] is None):
            if self._versions.withdraw(step_name(MAIL, key)):
                self._versions.wake([key_of("message", key)], START)

    def note_letter(self, at: float, author: str, recipients: Iterable[str], topic: int) -> None:
        """A new message, however old, is part of the history by which later ones are judged."""
        keys = [sender_key(author)]
        if author in self._judge.me.addresses:
            keys += [*map(sender_key, recipients), key_of("topic", topic)]
        self._versions.wake(keys, Step(at, b"", 0))

    def note_opinion(self, name: int) -> None:
        self._versions.wake([key_of("opinion", name)], START)

    def note_series(self, uids: Iterable[str]) -> None:
        """Call it last, with the UIDs that changed in a calendar or must be expanded further."""
        waiting = [(step, *sort_and_number(step.name)) for step in self._versions.waiting]
        # Whether an invitation counts depends on its triage, which may be what has changed.
        for mail in self._load([number for _, sort, number in waiting if sort == MAIL]):
            self._uids.update(entry.uid for entry in mail.reading.entries)
        self._uids.update(uid_of(step) for step, sort, _ in waiting if sort == SERIES)
        for uid in {*uids, *self._uids}:
            listed, mailed = self._versions_of(uid)
            if not (listed or mailed):
                self._versions.withdraw(_series_name(uid))
                continue
            # Those in a calendar come first, so that an invitation can find its copy there.
            tie = (b"0" if listed else b"1") + uid.encode(errors="replace")
            step = Step(AFTER_ALL if listed and is_echo(uid) else BEFORE_ALL, tie, _series_name(uid))
            if not self._versions.offer(step, self._series_inputs(listed, mailed)) and uid in self._uids:
                self._versions.make_due(step)

    def work_of(self, step: Step) -> Work:
        sort, number = sort_and_number(step.name)
        if sort == MAIL:
            (mail,) = self._load([number])
            return Work(partial(self._hear, mail=mail), _inputs_of(mail), mail.thread)
        listed, mailed = self._versions_of(uid_of(step))
        run = (
            partial(place_echo, versions=listed)
            if step.at == AFTER_ALL
            else partial(self._place, listed=listed, mailed=mailed)
        )
        return Work(run, self._series_inputs(listed, mailed))

    def _hear(self, ledger: Ledger, mail: ThreadedMail) -> None:
        if mail.sent:
            MailStep(ledger, mail).sent()
            return
        ledger.depend_on(sender_key(mail.message.author.email))
        ledger.depend_on(key_of("topic", topic_of(mail.reading)))
        if self._judge.opinion_on:
            ledger.depend_on(key_of("opinion", name_of(mail.reading)))
        MailStep(ledger, mail).received(self._judge.assess(mail.stored))

    def _place(self, ledger: Ledger, listed: list[Entry], mailed: list[tuple[ThreadedMail, Entry]]) -> None:
        # The calendar libraries take longer to import than a message takes to fold.
        from mailday.agenda.kinds.events.invitations import Invitations

        for mail, _ in mailed:
            ledger.depend_on(key_of("message", mail.key))
        credible = [(mail, entry) for mail, entry in mailed if mail.sent or self._is_credible(mail)]
        Invitations(ledger, self._judge.me, listed, credible).place(*self._days)

    def _is_credible(self, mail: ThreadedMail) -> bool:
        if mail.message.references:
            return True
        assessment = self._judge.assess(mail.stored)
        return assessment.verdict.category not in NOISE and not assessment.muted

    def _versions_of(self, uid: str) -> tuple[list[Entry], list[tuple[ThreadedMail, Entry]]]:
        mails = sorted(self._load(self._library.linked(link_of_series(uid))), key=lambda mail: _step_of(mail.stored))
        mailed = [(mail, entry) for mail in mails for entry in mail.reading.entries if entry.uid == uid]
        return self._library.entries(uid), mailed

    def _series_inputs(self, listed: list[Entry], mailed: list[tuple[ThreadedMail, Entry]]) -> int:
        entries, (first, last) = [*listed, *(entry for _, entry in mailed)], self._days
        repeats = any(entry.recurring for entry in entries)
        reach = (first, last) if repeats else [(entry.last_day or date.max) >= first for entry in entries]
        return digest(reach, *(entry.ical for entry in listed), *(_inputs_of(mail) for mail, _ in mailed))

    def _threaded(self, mail: Mail, thread: int) -> ThreadedMail:
        return ThreadedMail(mail, thread, self._judge.me, self._judge.me.wrote(mail))

    def _load(self, keys: Collection[int]) -> list[ThreadedMail]:
        """Those that have a step."""
        last = {key: self._versions.last_outcome(step_name(MAIL, key)) for key in keys if key not in self._mails}
        threads = {key: outcome.thread for key, outcome in last.items() if outcome}
        self._mails.update(dict.fromkeys(last))
        for mail in self._library.mails(threads) if threads else ():
            self._mails[mail.key] = self._threaded(mail, threads[mail.key])
        return [threaded for key in keys if (threaded := self._mails[key])]
