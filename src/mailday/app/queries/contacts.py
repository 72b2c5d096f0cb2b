"""The people in the stored mail, found by the names that the user types."""

import re
from collections import Counter
from collections.abc import Iterator

from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError
from mailday.core.phrasing import series
from mailday.core.records import Contact
from mailday.store import messages
from mailday.text.names import calls, full_name
from mailday.text.word_forms import spellings

_ADDRESS = re.compile(r"(?:(?P<name>[^<>@]*)<)?(?P<email>[\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z0-9.-]+\w)>?", re.ASCII)
_MESSAGES_LOOKED_AT = 200
_MOST_NAMED = 5


def _seen(workspace: Workspace, name: str) -> Iterator[Contact]:
    database, words = workspace.database(), re.findall(r"[^\W_]+", name)
    for column in ("sender", "recipients") if words else ():
        keys = messages.search(
            database, [(column, spellings(word)) for word in words], -1e18, 1e18, _MESSAGES_LOOKED_AT
        )
        for mail in workspace.messages().as_stored(keys):
            if column == "recipients":
                yield from mail.reading.recipients
            elif mail.message.origin in ("person", "list") and not mail.message.failed_dmarc:
                yield mail.message.author


def named(workspace: Workspace, name: str) -> list[Contact]:
    """Those whom these words call, the most frequent first. The user is never among them."""
    mine = workspace.addresses()
    found = [one for one in _seen(workspace, name) if one.email not in ("", *mine) and calls(name, one)]
    best = {one.email: one for one in sorted(found, key=lambda one: bool(one.name))}
    return [best[address] for address, _ in Counter(one.email for one in found).most_common()]


def one_named(workspace: Workspace, name: str) -> Contact:
    """An address stands for itself. A name must call exactly one."""
    if typed := _ADDRESS.fullmatch(name.strip()):
        known = (one for one in _seen(workspace, typed["email"]) if one.email == typed["email"].lower() and one.name)
        return next(known, Contact((typed["name"] or "").strip(), typed["email"].lower()))
    if not (found := named(workspace, name)):
        raise MaildayError(f"Nobody in your mail is called `{name}`", "Give their address")
    if found[1:]:
        choices = series([f"{full_name(one)} <{one.email}>" for one in found[:_MOST_NAMED]], "or")
        raise MaildayError(f"`{name}` could be {choices}", "Give the whole name or the address")
    return found[0]
