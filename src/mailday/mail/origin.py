"""Who wrote a message: a person, a person through a list, or one of several kinds of machine."""

import re

from mailday.core.records import Contact
from mailday.mail import subjects
from mailday.mail.cleaning import squeezed
from mailday.mail.headers import Headers
from mailday.mail.message import Origin
from mailday.mail.wordlists import Phrases, fold, words

_NO_REPLY = Phrases("origin", "no reply")
_ROBOTS = frozenset(words("origin", "robot"))
_SERVICES = frozenset(words("origin", "service"))
_ROBOT_TEXT = Phrases("origin", "robot text")
_WORKFLOWS = words("origin", "workflow")
_APPROVAL_TEXT = Phrases("origin", "approval text")
_MASS_SENDERS = frozenset(words("origin", "mass sender"))
_CAMPAIGN_WORDS = frozenset(words("origin", "campaign address"))
_MASS_HEADERS = frozenset(words("origin", "mass headers"))
_LIST_HEADERS = frozenset(words("origin", "list headers"))
_AUTO_REPLY_HEADERS = frozenset(words("origin", "auto-reply headers"))
_AUTO_REPLY_PREFIXES = frozenset(words("origin", "auto-reply prefix"))
_AUTO_REPLY_TEXT = Phrases("origin", "auto-reply text")
_ABSENCE_SUBJECTS = words("origin", "absence subject")
_ABSENCE_TEXT = Phrases("origin", "absence text")
_UNSUBSCRIBE = Phrases("footers", "unsubscribe")
_MASS_MAILING = Phrases("footers", "mass mailing")

_WORD = re.compile(r"[a-z]+")
_SERIAL = re.compile(r"[a-z.+_#-]\d{5}")
_TAG = re.compile(r"\s*+\[([^\[\]]{1,40})\]")
_REQUEST = re.compile(r"\b(?:can|could|would|will) you\b|\?")
_PERSONAL = re.compile(r"\b(?:i|me|my|(?:can|could|would) you|we (?:can.?t|cannot)|for us|please (?:send|confirm))\b")
_EDGE_CHARS = 1_500
_MANY_LINKS = 5
_PAGE_OF_LINKS = 15
_LONG_LETTER = 2_500


def origin_of(headers: Headers, sender: Contact, subject: str, text: str) -> Origin:
    """For a message that is no delivery report. `text` is its own words with their footers."""
    submitted = headers.raw("auto-submitted").lower()
    precedence = (headers.raw("precedence") or headers.raw("x-precedence")).lower()
    prefix = _prefix(subject)
    if (
        submitted.startswith("auto-replied")
        or precedence == "auto_reply"
        or _is_auto_reply(headers, prefix, subject, text)
    ):
        return "auto_reply"
    local_words = _WORD.findall(sender.email.partition("@")[0].partition("+")[0])
    if submitted.startswith("auto") or not _ROBOTS.isdisjoint(local_words) or "x-cron-env" in headers.names:
        return "robot"
    no_reply = _NO_REPLY.search("".join(local_words))
    if not no_reply and _is_discussion(headers, precedence):
        is_reply = "in-reply-to" in headers.names or subjects.reply_depth(subject)
        # Members post from addresses such as ann-lists@.
        is_one_way = not is_reply and not _CAMPAIGN_WORDS.isdisjoint(set(local_words) - {"lists"})
        return "bulk" if is_one_way else "list"
    if _has_mass_headers(headers, precedence) or not _MASS_SENDERS.isdisjoint(local_words):
        return "bulk"
    if no_reply or headers.raw("return-path") == "<>":
        return "robot"
    if "in-reply-to" in headers.names or subjects.reply_depth(subject):
        return "person"
    edges = text if len(text) < 2 * _EDGE_CHARS else f"{text[:_EDGE_CHARS]} {text[-_EDGE_CHARS:]}"
    edges = squeezed(edges.lower())
    if _reads_as_mass_mailing(sender.email, text, edges):
        return "bulk"
    is_notice = _ROBOT_TEXT.search(edges) or _speaks_for_service(sender, local_words, edges)
    is_notice = is_notice or _is_workflow(local_words, f"{fold(subject)} {edges}")
    return "robot" if is_notice and not subjects.is_forward(subject) else "person"


def _speaks_for_service(sender: Contact, local_words: list[str], text: str) -> bool:
    """A sender named after a service or a brand, and a text in which nobody says "I" or asks for anything."""
    name = "".join(_WORD.findall(sender.name.lower())).removeprefix("the").removesuffix("team")
    is_brand = name in sender.email.partition("@")[2].replace("-", "").split(".")[:-1]
    is_brand = is_brand and not any(word in name for word in local_words) and "?" not in text
    return (is_brand or not _SERVICES.isdisjoint(local_words)) and not _PERSONAL.search(text)


def _is_workflow(local_words: list[str], text: str) -> bool:
    """A system's mailbox says that something waits for approval, and nobody speaks in person."""
    is_system = any(word.endswith(_WORKFLOWS) for word in local_words)
    return is_system and bool(_APPROVAL_TEXT.search(text)) and not _PERSONAL.search(text)


def _prefix(subject: str) -> str:
    tag = _TAG.match(subject)
    if tag and fold(tag[1]) in _AUTO_REPLY_PREFIXES:
        return fold(tag[1])
    return fold(subject[tag.end() if tag else 0 :].replace("：", ":").partition(":")[0].strip())


def _is_auto_reply(headers: Headers, prefix: str, subject: str, text: str) -> bool:
    if not headers.names.isdisjoint(_AUTO_REPLY_HEADERS) or headers.raw("x-apple-action").upper() == "VACATION":
        return True
    if prefix in _AUTO_REPLY_PREFIXES and (prefix != "auto" or subject.startswith("AUTO:")):
        return True
    opening = fold(text[:300])
    if "auto" in opening and _AUTO_REPLY_TEXT.search(opening):
        return True
    if not prefix.startswith(_ABSENCE_SUBJECTS) and " is out of the office" not in prefix:
        return False
    if "in-reply-to" in headers.names or headers.raw("return-path") == "<>" or "auto-submitted" in headers.names:
        return not headers.raw("auto-submitted").lower().startswith("no")
    note = fold(" ".join(text[:_EDGE_CHARS].split()))
    return bool(_ABSENCE_TEXT.search(note)) and not _REQUEST.search(note)


def _is_discussion(headers: Headers, precedence: str) -> bool:
    if "list-post" in headers.names:
        return not headers.raw("list-post").upper().startswith("NO")
    if not headers.names.isdisjoint(_LIST_HEADERS):
        return True
    if "list-id" in headers.names or precedence == "list":
        return "in-reply-to" in headers.names or ("list-unsubscribe" not in headers.names and precedence != "bulk")
    return False


def _has_mass_headers(headers: Headers, precedence: str) -> bool:
    if "list-unsubscribe" in headers.names or "list-post" in headers.names or precedence in ("bulk", "junk"):
        return True
    return not headers.names.isdisjoint(_MASS_HEADERS)


def _reads_as_mass_mailing(address: str, text: str, edges: str) -> bool:
    """A way to unsubscribe is not enough: people have that in their signatures."""
    if edges.startswith("[image]") and edges.count("[image]") > 1:  # a laid-out page, flattened to text
        return True
    has_way_out = "unsubscribe" in edges or _UNSUBSCRIBE.search(edges)
    local_part, _, host = address.partition("@")
    is_campaign = not _CAMPAIGN_WORDS.isdisjoint(_WORD.findall(address)) or _SERIAL.search(local_part)
    if len(text) > _LONG_LETTER and text.count("http") >= _PAGE_OF_LINKS:
        return True
    if not has_way_out and not is_campaign:
        return False
    is_long = text.count("http") >= _MANY_LINKS or len(text) > _LONG_LETTER
    if has_way_out:
        return bool(is_campaign or is_long or _MASS_MAILING.search(edges))
    return "subscri" in edges and (is_long or host.count(".") > 1)
