"""Trying rules on stored mail, and adding one to the user's file."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from mailday.app.inspecting import stored_mails
from mailday.app.lookup import mail_id
from mailday.app.workspace import Workspace
from mailday.errors import MaildayError
from mailday.reading.reading import Mail
from mailday.records import Contact, Triage
from mailday.settings import config_folder
from mailday.textfiles import write_private
from mailday.triage.rules import Rules, parse_rules
from mailday.triage.rules.rulebook import Bullet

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


def rules_file(workspace: Workspace) -> Path:
    """Where the user's rules are, or will be."""
    path = workspace.settings.rules or config_folder(workspace.settings.home) / "email-triage-rules" / "SKILL.md"
    if path.is_dir():
        return min((one for one in path.iterdir() if one.name.lower() == "skill.md"), default=path / "SKILL.md")
    return path


def save(workspace: Workspace, rules: Rules) -> Path:
    from mailday.triage.rules import load_rules

    path = rules_file(workspace)
    if path.exists() and load_rules(path).text != workspace.rules.text:
        raise MaildayError(f"{path} was changed meanwhile, and was not overwritten", "Run the command again")
    windows = path.exists() and b"\r" in path.read_bytes()
    write_private(path, (rules.text.replace("\n", "\r\n") if windows else rules.text).encode())
    return path
