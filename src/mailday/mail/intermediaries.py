"""Mail that a person wrote through something else: a form on a web site, or a relay that hides the user's address."""

import re

from mailday.core.records import Contact
from mailday.mail.addresses import domain, organisation
from mailday.mail.contacts import contacts
from mailday.mail.headers import Headers
from mailday.mail.wordlists import Phrases, fold, words

_RELAY_HEADERS = frozenset(words("origin", "relay headers"))
_SITE_MAILBOXES = words("origin", "site mailbox")
_DESKS = frozenset(words("origin", "help desk"))
_FORM_SUBJECT = Phrases("origin", "form subject")
_MESSAGE_FIELD = re.compile(
    r"^[ *]*+(?:(?:your|ihre|votre|su|tu|uw|je) )?(?:message|comments?|enquiry|inquiry|question|nachricht\w*|mensaje"
    r"|comentarios?|bericht|vraag)(?: body)?[ *]*+(?::|\t|$)\s*+",
    re.IGNORECASE | re.MULTILINE,
)
_FORM = 2000  # characters
_ENOUGH_SIGNS = 2
_OF_LISTS = ("list-id", "list-post")
# "Dana 'dana at harbor.example'", "Dana - dana(a)harbor.example", "dana@harbor.example [via Relay]"
_SPELLED_ADDRESS = re.compile(r"""[\s'"(<-]*+([\w.+-]{1,64}+)(?: at |\(a\)|@)[\w-]++\.[\w.-]++.*""")


def is_relayed(headers: Headers) -> bool:
    return not _RELAY_HEADERS.isdisjoint(headers.names) or headers.raw("from").endswith("@relay.firefox.com>")


def person_behind(
    headers: Headers, sender: Contact, to: tuple[Contact, ...], subject: str, text: str
) -> Contact | None:
    """Behind a relay, they keep the relay's address for them: a reply to their own would give the user's away."""
    reply_to = next((one for one in contacts(headers.raw("reply-to")) if one.email), None)
    if not headers.names.isdisjoint(_OF_LISTS):
        return None
    if is_relayed(headers):
        spelled = _SPELLED_ADDRESS.search(sender.name[:200])
        name = (sender.name[: spelled.start()] or spelled[1]) if spelled else sender.name
        is_the_relays = reply_to is not None and domain(reply_to.email) == domain(sender.email)
        return Contact(name, reply_to.email if reply_to and is_the_relays else sender.email)
    if not reply_to or reply_to.email == sender.email or "list-unsubscribe" in headers.names:
        return None
    if organisation(reply_to.email) in {organisation(one.email) for one in (sender, *to)} - {""}:
        return None
    mailbox = re.sub(r"\W", "", sender.email.partition("@")[0])
    signs = (
        any(organisation(sender.email) == organisation(one.email) != "" for one in to),
        any(word in mailbox for word in _SITE_MAILBOXES)
        or "php" in f"{headers.raw('x-mailer')} {[*headers.names]}".lower(),
        _FORM_SUBJECT.search(fold(subject)) is not None,
        reply_to.email in text[:_FORM].lower() and _MESSAGE_FIELD.search(text, 0, _FORM) is not None,
        # People also write to themselves with an address for replies, but not with another person's.
        any(one.email == sender.email for one in to) and reply_to.name not in ("", sender.name),
    )
    # A shop's "We have your enquiry" has a site's mailbox and a form's subject too, and names its help desk.
    is_a_desk = not _DESKS.isdisjoint(re.findall("[a-z]+", reply_to.email.partition("@")[0]))
    is_for_user = signs[0] or signs[-1] or signs[-2] or not is_a_desk
    return reply_to if is_for_user and sum(signs) >= _ENOUGH_SIGNS else None


def split_form(text: str) -> tuple[str, str]:
    """The fields above what the visitor typed as their message, and the rest."""
    field = _MESSAGE_FIELD.search(text, 0, _FORM)
    return (text[: field.end()].strip(), text[field.end() :]) if field and text[field.end() :].strip() else ("", text)
