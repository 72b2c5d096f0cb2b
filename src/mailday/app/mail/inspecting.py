"""Triage and actions of mail, from files or from the store. Nothing is kept."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from mailday.agenda.threaded_mail import ARCHIVE_AGE
from mailday.app.mail.copies import CopyReader
from mailday.app.mail.workers import batches, in_order
from mailday.app.workspace import Workspace
from mailday.core.codec import decode, encode
from mailday.core.records import Action, Skipped, Triage
from mailday.mail.files import find
from mailday.mail.message import CalendarFile, Copy, Flag
from mailday.mail.parse import parse_addresses
from mailday.planner.extract import received_actions, sent_actions
from mailday.reader.reading import Mail, Reading
from mailday.store import messages
from mailday.store.rows import fingerprints
from mailday.triage.address_guess import SAMPLE, Envelope, guess_addresses
from mailday.triage.judge import Judge

OnSkip = Callable[[Skipped], None]
_Read = tuple[bytes | Skipped, Flag, tuple[int, ...], int]

_UNWANTED = Flag.DRAFT | Flag.DELETED


def _read_batch(reader: CopyReader, copies: list[Copy]) -> list[_Read]:
    return [
        (reading, copy.flags, (), len(copy.data))
        if isinstance(reading, Skipped)
        else (encode(reading), copy.flags, fingerprints(reading.message), len(copy.data))
        for reading, copy in zip(reader.read(copies), copies, strict=True)
    ]


def file_mails(
    workspace: Workspace,
    paths: Sequence[Path],
    addresses: tuple[str, ...],
    on_skip: OnSkip,
    progress: Callable[[int], None] = lambda _size: None,
    workers: int = 1,
) -> Iterator[Mail]:
    """Each message once, without drafts and deleted mail."""

    def copies() -> Iterator[Copy]:
        for item in find(paths):
            if isinstance(item, Skipped):
                on_skip(item)
            elif not isinstance(item, CalendarFile) and not item.flags & _UNWANTED:
                yield item

    seen: set[int] = set()
    reader = replace(workspace.reader(fetch=True), addresses=addresses, recent=None)
    copy_reader, jobs = CopyReader.of(workspace.settings, reader), batches(copies(), lambda copy: len(copy.data))
    for batch in in_order(partial(_read_batch, copy_reader), jobs, workers, copy_reader.warm_up):
        for data, flags, marks, size in batch:
            progress(size)
            if isinstance(data, Skipped):
                on_skip(data)
            elif seen.isdisjoint(marks):
                reading = decode(data, Reading)
                for skipped in reading.skipped:
                    on_skip(skipped)
                yield Mail(reading, flags)
            seen.update(marks)


def stored_mails(workspace: Workspace, since: datetime | None = None) -> Iterator[Mail]:
    """Newest first, without drafts and deleted mail."""
    database = workspace.database()
    rows = (row for row in messages.newest_first(database, since) if not row.flags & _UNWANTED)
    return workspace.messages().load(rows)


def judge_for_files(workspace: Workspace, paths: Sequence[Path]) -> Judge:
    """With no addresses set or stored, the files' headers tell who the user is."""
    workspace.database(create=workspace.settings.llm_triage != "off")  # a model's answers are kept, if no mail is
    if addresses := workspace.addresses():
        return workspace.judge(addresses)
    envelopes = []
    for copy in islice((item for item in find(paths) if isinstance(item, Copy)), SAMPLE):
        author, to, delivered_to = parse_addresses(copy.data)
        envelopes.append(Envelope(author.email, tuple(c.email for c in to[:10]), delivered_to, Flag.SENT in copy.flags))
    return workspace.judge(guess_addresses(envelopes))


def assisted(workspace: Workspace, judge: Judge, mails: Iterable[Mail]) -> Iterator[Mail]:
    """The same mails, each after the model has given its opinion, if the user wants one."""
    if workspace.settings.llm_triage == "off":
        yield from mails
        return
    from mailday.app.mail.assisting import Assistant

    assistant = Assistant(workspace, judge)
    yield from assistant.over(mails)
    workspace.warn(assistant.warning)


def assist_recent(workspace: Workspace) -> None:
    """After an import or a sync. Older mail makes no records, so it is not worth a call."""
    if workspace.settings.llm_triage != "off":
        now = workspace.settings.clock()
        recent = (mail for mail in stored_mails(workspace, now - ARCHIVE_AGE) if mail.reading.at <= now)
        deque(assisted(workspace, workspace.judge(), recent), maxlen=0)


def triaged(judge: Judge, mails: Iterable[Mail]) -> Iterator[tuple[Mail, Triage]]:
    return ((mail, judge.assess(mail).triage(mail)) for mail in mails if not judge.me.wrote(mail))


def extracted(judge: Judge, mails: Iterable[Mail]) -> Iterator[tuple[Mail, list[Action]]]:
    for mail in mails:
        found = sent_actions(mail, judge.me) if judge.me.wrote(mail) else received_actions(mail, judge.assess(mail))
        yield mail, [item.action for item in found]
