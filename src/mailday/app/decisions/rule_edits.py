"""Trying rules on stored mail, and adding one to the user's file."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from mailday.agenda.decisions import Decision, Target
from mailday.app.mail.inspecting import stored_mails
from mailday.app.queries.lookup import find_mail, mail_id
from mailday.app.queries.senders import Named, matched_by
from mailday.app.workspace import Workspace
from mailday.core.codec import digest
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series
from mailday.core.records import Contact, Triage
from mailday.core.textfiles import write_private
from mailday.mail.addresses import organisation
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


def parsed(workspace: Workspace, text: str) -> Rules:
    return parse_rules(text, workspace.wishes().read)


def named_in(workspace: Workspace, rules: Rules, bullet: Bullet) -> list[Named]:
    names = rules.names_in(bullet.line)
    mails = list(_received(workspace)) if names else []
    return [matched_by(name, mails) for name in names]


def with_bullet(workspace: Workspace, sentence: str) -> tuple[Rules, Bullet]:
    """The new bullet goes first, because the earlier of two equals wins."""
    rules, line = workspace.rules, "- " + " ".join(sentence.split()).removeprefix("- ")
    if not any(letter.isalnum() for letter in line):
        raise MaildayError("The rule is empty", 'Try: mailday rules add "newsletters can wait"')
    if any(bullet.text == line[2:] for bullet in rules.bullets):
        raise MaildayError("That rule is already in your file", "`mailday rules check` shows it")
    text = rules.text.rstrip("\n") + "\n\n"
    if f"{_HEADING}\n\n" in text:
        head, heading, tail = text.partition(f"{_HEADING}\n\n")
        head += heading
    else:
        place = found.start() if (found := _SECTION.search(text)) else len(text)
        head, tail = f"{text[:place]}{_HEADING}\n\n", "\n" + text[place:]
    edited = parsed(workspace, f"{head}{line}\n{tail}".rstrip("\n") + "\n")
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


def save(workspace: Workspace, rules: Rules, base: str, summary: str = "changed the rules") -> Decision:
    """The journal keeps the old text, so that this too can be undone."""
    database = workspace.database(create=True)
    with database.writing():
        had_file = workspace.rules_file().exists()
        before = _write(workspace, rules.text, base)
        values = {"before": before, "after": version_of(rules), "had_file": had_file, "text": rules.text}
        target = Target("rules", (), values)
        now = workspace.settings.fixed_clock()
        wishes = workspace.wishes()
        parse_rules(rules.text, wishes.read)
        wishes.keep()
        return journal.append(database, Decision(now, "rules", summary, (target,)))


def save_added(workspace: Workspace, rules: Rules, bullet: Bullet, base: str) -> Decision:
    return save(workspace, rules, base, f"added the rule “{bullet.text.rstrip('.')}”")


def for_sender(workspace: Workspace, who: str, *, mute: bool) -> str:
    """The sentence that mutes or favours an address, a domain, a message's sender, or the one who has this name."""
    if not (address := _address_of(workspace, who.strip())) or not is_plain(address):
        raise MaildayError(f"`{who}` has no address that a rule can name", "Give an address or a domain")
    if address in workspace.addresses():
        raise MaildayError(f"{address} is your own address", "Name somebody else")
    return f"Mute `{address}`." if mute else f"Mail from `{address}` is important."


def is_plain(address: str) -> bool:
    """An address comes from mail, and goes into a rule and a shell command."""
    return "." in address and all(letter.isalnum() or letter in "@.+-_" for letter in address)


def _address_of(workspace: Workspace, who: str) -> str:
    if is_plain(who):
        return who.lower().lstrip("@")
    found = matched_by(who, _received(workspace))
    firms = {organisation(one.email) for one in found.at_firm}
    if len(choices := [*sorted(firms), *(one.email for one in found.people)]) > 1:
        raise MaildayError(f"`{who}` could be {series(choices[:6], 'or')}", "Give one of these")
    if not choices and not re.fullmatch(r"[mtbe][2-9b-df-hj-np-tv-z]{3,}", who):
        raise MaildayError(f"Nobody in your mail is called `{who}`", "Give their address or domain")
    return (
        choices[0]
        if choices
        else workspace.messages().mails([find_mail(workspace, who)])[0].reading.original_sender.email
    )


def with_sender_rule(workspace: Workspace, who: str, *, mute: bool) -> tuple[Rules, Bullet]:
    """It takes the place of the opposite rule, if that is there."""
    sentence, opposite = (for_sender(workspace, who, mute=way) for way in (mute, not mute))
    rules, _ = with_bullet(workspace, sentence)
    rules = parsed(workspace, rules.text.replace(f"- {opposite}\n", ""))
    return rules, next(bullet for bullet in rules.bullets if bullet.text == sentence)


def put_back(workspace: Workspace, decision: Decision) -> None:
    values = decision.targets[0].values
    if "text" not in values or workspace.rules.text != values["before"]:
        raise MaildayError("The rules have changed since, so that cannot be made again", "Add the rule anew")
    _write(workspace, values["text"], version_of(workspace.rules))


def take_back(workspace: Workspace, decision: Decision) -> None:
    values = decision.targets[0].values
    if version_of(workspace.rules) != values["after"]:
        remedy = "Edit it by hand. To take back an earlier decision, give its number from `mailday history`"
        raise MaildayError("The rules file has been edited since, so that change cannot be undone", remedy)
    if values["had_file"]:
        _write(workspace, values["before"], values["after"])
    else:
        workspace.rules_file().unlink(missing_ok=True)
