"""Trying rules on stored mail, and adding one to the user's file."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from mailday.agenda.decisions import Decision, Target
from mailday.app.mail.inspecting import stored_mails
from mailday.app.queries.lookup import mail_id
from mailday.app.workspace import Workspace
from mailday.core.codec import digest
from mailday.core.errors import MaildayError
from mailday.core.records import Contact, Triage
from mailday.core.textfiles import write_private
from mailday.reader.reading import Mail
from mailday.store import journal
from mailday.triage.rules import Rules, parse_rules
from mailday.triage.rules.rulebook import MAX_BYTES, Bullet

SAMPLE = 10_000  # the latest messages

_HEADING = "## Added by me"
_SECTION = re.compile(r"^## ", re.MULTILINE)


class Usage(Struct, frozen=True):
    line: int
    text: str
    status: str
    reading: str
    matches: int
    wins: int


class Difference(Struct, frozen=True):
    id: str
    short_id: str
    sender: Contact
    subject: str
    before: Triage
    after: Triage


def _received(workspace: Workspace) -> Iterator[Mail]:
    me = workspace.judge().me
    return islice((mail for mail in stored_mails(workspace) if not me.wrote(mail)), SAMPLE)


def usage(workspace: Workspace, rules: Rules) -> tuple[list[Usage], int]:
    """Each bullet with its counts, and the number of messages that were tried."""
    judge, matches, wins, tried = workspace.judge(rules=rules), Counter[int](), Counter[int](), 0
    for assessment in map(judge.assess, _received(workspace)):
        matches.update(assessment.matched)
        wins.update(assessment.applied)
        tried += 1
    return [Usage(b.line, b.text, b.status, b.reading, matches[b.line], wins[b.line]) for b in rules.bullets], tried


def differences(workspace: Workspace, rules: Rules) -> list[Difference]:
    """The mail that these rules would triage otherwise, newest first."""
    old, new, found = workspace.judge(), workspace.judge(rules=rules), []
    for mail in _received(workspace):
        before, after = old.assess(mail).triage(mail), new.assess(mail).triage(mail)
        if (before.category, before.needs_reply, before.priority) != (
            after.category,
            after.needs_reply,
            after.priority,
        ):
            found.append(
                Difference(before.id, mail_id(mail.key), mail.message.author, mail.message.subject, before, after)
            )
    return found


def with_bullet(rules: Rules, sentence: str) -> tuple[Rules, Bullet]:
    """The new bullet goes first, because the earlier of two equals wins."""
    line = "- " + " ".join(sentence.split()).removeprefix("- ")
    if not any(letter.isalnum() for letter in line):
        raise MaildayError("The rule is empty", 'Try: mailday rules add "Mail from `example.com` is `marketing`."')
    if any(bullet.text == line[2:] for bullet in rules.bullets):
        raise MaildayError("That rule is already in your file", "`mailday rules check` shows it")
    text = rules.text.rstrip("\n") + "\n\n"
    if f"{_HEADING}\n\n" in text:
        head, heading, tail = text.partition(f"{_HEADING}\n\n")
        head += heading
    else:
        place = found.start() if (found := _SECTION.search(text)) else len(text)
        head, tail = f"{text[:place]}{_HEADING}\n\n", "\n" + text[place:]
    edited = parse_rules(f"{head}{line}\n{tail}".rstrip("\n") + "\n")
    bullet = next((bullet for bullet in edited.bullets if bullet.line == head.count("\n") + 1), None)
    if bullet is None:
        raise MaildayError("That sentence would not be read as a bullet there", "Add it to the file by hand")
    return edited, bullet


def version_of(rules: Rules) -> str:
    return str(digest(rules.text))


def _write(workspace: Workspace, text: str, base: str) -> str:
    """Returns the text that it replaced, which must be the version `base`."""
    workspace.forget_rules()
    path, before = workspace.rules_file(), workspace.rules
    if version_of(before) != base:
        raise MaildayError(f"{path} was changed meanwhile, and was not overwritten", "Look at it again first")
    if len(text.encode()) > MAX_BYTES or "\0" in text:
        raise MaildayError(f"Rules must be plain text of at most {MAX_BYTES // 1024} KB", "Shorten them")
    windows = path.exists() and b"\r" in path.read_bytes()
    write_private(path, (text.replace("\n", "\r\n") if windows else text).encode())
    workspace.forget_rules()
    return before.text


def save(workspace: Workspace, rules: Rules, base: str) -> Decision:
    """The journal keeps the old text, so that this too can be undone."""
    database = workspace.database(create=True)
    with database.writing():
        had_file = workspace.rules_file().exists()
        before = _write(workspace, rules.text, base)
        target = Target("rules", (), {"before": before, "after": version_of(rules), "had_file": had_file})
        now = workspace.settings.fixed_clock()
        return journal.append(database, Decision(now, "rules", "changed the rules", (target,)))


def take_back(workspace: Workspace, decision: Decision) -> None:
    values = decision.targets[0].values
    if version_of(workspace.rules) != values["after"]:
        remedy = "Edit it by hand. To take back an earlier decision, give its number from `mailday history`"
        raise MaildayError("The rules file has been edited since, so that change cannot be undone", remedy)
    if values["had_file"]:
        _write(workspace, values["before"], values["after"])
    else:
        workspace.rules_file().unlink(missing_ok=True)
