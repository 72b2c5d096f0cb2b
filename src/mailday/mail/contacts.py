"""Names and addresses from address headers, well-formed or not."""

import re
from functools import lru_cache

from mailday.core.records import Contact
from mailday.mail.headers import Headers, decode_words

ADDRESS = re.compile(r"(?<![\w.+'=%&#~-])[\w.+'=%&#~-]{1,200}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){0,10}+")
_TOKEN = re.compile(
    r"""(?P<quoted>"(?:[^"\\]|\\.){0,300}+")
      | (?P<angle><[^<>]{0,400}+>)
      | (?P<comment>\((?:\\.|[^()]|\([^()]{0,100}+\)){0,200}+\))
      | (?P<separator>[,;:])
      | (?P<word>=\?[^?\s]{1,60}+\?\w\?[^?]{0,400}+\?=|[^\s"<(,;:]++)""",
    re.VERBOSE,
)
_PLAIN_NAME_AND_ADDRESS = re.compile(r'(?:"([^"\\]*+)" ?|([^"<>(),;:@]*+))<([^<>\s,:"()]++)>')
_ESCAPE = re.compile(r"\\(.)")
_VIA_LIST = re.compile(r"(.{1,100}?)['\"]? \(?via .+", re.IGNORECASE)
_SURNAME_FIRST = re.compile(r"([^\W\d][\w'’ -]{0,40}), ([^\W\d][\w'’. -]{0,40})")
_EXCHANGE_ENTRY = re.compile(r"([^<>]{1,100}+)<[^<>]*+>(?:@\w++)?(?:, |$)")
_CACHED_LENGTH = 200


def contacts(value: str) -> tuple[Contact, ...]:
    """Everyone in an address header. Groups are flattened; a name with no address counts only if it is alone."""
    return _remembered(value) if len(value) < _CACHED_LENGTH else _read(value)


def sender_of(headers: Headers) -> Contact:
    found = contacts(headers.raw("from")) or contacts(headers.raw("sender")) or (Contact(),)
    sender = found[0]
    if not sender.name and "x-from" in headers.names:
        return Contact(_exported_name(headers.text("x-from").partition("<")[0]), sender.email)
    return sender


def recipients(headers: Headers, field: str) -> tuple[Contact, ...]:
    """The people in `to` or `cc`. Exchange and Notes exports keep their names in `X-To` and `X-cc`."""
    if field not in headers.names:
        return ()
    found = tuple([contact for contact in contacts(", ".join(headers.every(field))) if contact.email])
    if f"x-{field}" not in headers.names:
        return found
    exported = headers.text(f"x-{field}")
    names = _EXCHANGE_ENTRY.findall(exported) if "<" in exported else exported.split(",")
    if len(names) != len(found):
        return found
    return tuple(_named(contact, _exported_name(name)) for contact, name in zip(found, names, strict=True))


def delivered_to(headers: Headers) -> str:
    for field in ("delivered-to", "x-original-to", "envelope-to", "x-envelope-to"):
        if address := ADDRESS.search(headers.raw(field)):
            return address[0].lower()
    return ""


def author_of(headers: Headers, sender: Contact) -> Contact:
    """The person behind a list that put its own address in From; otherwise the sender."""
    via = _VIA_LIST.fullmatch(sender.name) if "via " in sender.name.lower() else None
    if not via and f"<mailto:{sender.email}>" not in headers.raw("list-post").lower():
        return sender
    name = via[1].strip("'\" ") if via else sender.name
    for field in ("x-original-from", "x-original-sender", "reply-to", "x-mailfrom", "cc"):
        for contact in contacts(headers.raw(field)):
            if contact.email not in ("", sender.email) and (field != "cc" or contact.name == name):
                return Contact(contact.name or name, contact.email)
    return Contact(name, sender.email)


def contact_in(text: str) -> Contact:
    """The person in a quoted header or an attribution: `Kim [mailto:kim@x.example]`, `Kim Lee/HOU/ACME@ACME`."""
    text = text[:400]
    addresses = [found for found in ADDRESS.finditer(text) if "." in found[0].partition("@")[2]]
    # An address in brackets is the real one: the name before it may look like an address too.
    bracketed = [found for found in addresses if text[: found.start()].rstrip().endswith(("<", "[", "(", "mailto:"))]
    address = next(iter(bracketed or addresses), None)
    name = re.split(r"[<\[(/@]|mailto:", text[: address.start()] if address else text)[0]
    return Contact(name.strip(" \t\"'*,«»„“”"), address[0].strip("'").lower() if address else "")


def _read(value: str) -> tuple[Contact, ...]:
    if plain := _PLAIN_NAME_AND_ADDRESS.fullmatch(value):
        return (_contact(plain[1] or plain[2] or "", plain[3]),)
    found: list[Contact] = []
    phrase: list[str] = []
    address = comment = ""
    bracketed = False
    for token in _TOKEN.finditer(value + ","):
        kind, text = token.lastgroup, token[0]
        if address and (kind == "separator" or (kind == "angle" and bracketed)):
            found.append(_contact(" ".join(phrase) or comment, address))
            phrase, address, comment, bracketed = [], "", "", False
        if kind == "angle":
            address, bracketed = text[1:-1].rpartition(":")[2], True
        elif kind == "comment":
            comment = text[1:-1]
        elif kind == "word" and "@" in text and not text.startswith("=?") and not bracketed:
            if address:
                found.append(_contact("", address))
            address = f'"{phrase.pop()}"{text}' if text.startswith("@") and phrase else text
        elif text in ":;":
            phrase = []
        elif kind != "separator" and not bracketed:
            phrase.append(_ESCAPE.sub(r"\1", text[1:-1]) if kind == "quoted" else text)
        elif text == "," and phrase:
            phrase[-1] += ","  # an unquoted `Doe, Jane <jane@x.example>`
    if not found and phrase:  # the whole header may be one encoded word
        found.append(contact_in(decode_words(" ".join(phrase))))
    return tuple(found)


_remembered = lru_cache(maxsize=4096)(_read)


def _contact(name: str, address: str) -> Contact:
    if "(" in address:
        address = re.sub(r"\([^()]*+\)", "", address)
    email = address.replace(" ", "").strip("'<>.").lower()
    name = decode_words(name).strip("\"', ")
    return Contact("" if name.lower() == email else name, email)


def _exported_name(name: str) -> str:
    name = name.strip("\"', ")
    if "@" in name:
        return ""
    turned = _SURNAME_FIRST.fullmatch(name)
    return f"{turned[2]} {turned[1]}" if turned else name


def _named(contact: Contact, name: str) -> Contact:
    """The two lists can differ in order, so a name must show in the address."""
    fits = any(len(word) > 1 and word in contact.email for word in name.lower().split())
    return Contact(name, contact.email) if fits and not contact.name else contact
