"""What to call a person, from a display name or an address."""

import re
import unicodedata

from mailday.core.records import Contact

_HONORIFICS = frozenset({"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "sir", "herr", "frau", "mme", "dhr", "mevr"})
_SUFFIXES = frozenset(
    {
        "jr",
        "sr",
        "ii",
        "iii",
        "phd",
        "md",
        "esq",
        "cpa",
        "cfp",
        "cfa",
        "pmp",
        "rn",
        "dds",
        "mba",
        "inc",
        "ltd",
        "llc",
        "llp",
        "gmbh",
    }
)
# A name with one of these words is a team's or a firm's: it has no first name.
_GROUP_WORDS = frozenset(
    {"the", "team", "support", "billing", "accounts", "accounting", "office", "services", "service", "desk", "hr", "it"}
    | {"department", "dept", "group", "sales", "payroll", "admin", "info", "bank", "school", "clinic", "dental", "&"}
    | {"inc", "ltd", "llc", "llp", "gmbh", "corp", "company", "ops", "operations", "security", "legal", "finance"}
)
_NAMELESS_BOXES = frozenset(
    {"info", "hello", "contact", "mail", "office", "admin", "noreply", "donotreply", "noaddress", "me"}
)
_NO_NAMES = frozenset({"no address", "no reply", "noreply", "no-reply", "do not reply", "unknown"})
_LONGEST_NAME = 80
# Letters that Unicode does not take apart.
_UNJOINED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_REMARK = re.compile(r" ?[(\[<|]| (?:-|–|via|from|at|@) ")
_LETTERS = re.compile(r"[^\W\d_]+")


def full_name(contact: Contact) -> str:
    """The name as it is spoken: "Whitfield, Dana (Sales)" is "Dana Whitfield". Empty if the contact is."""
    name = _REMARK.split(contact.name[:_LONGEST_NAME], maxsplit=1)[0].strip(" '\"")
    if not name or "@" in name or name.lower() in _NO_NAMES:
        return _name_in_address(contact.email or name)
    last, _, rest = name.partition(",")
    given = rest.partition(",")[0].strip()
    if given and _bare(given) not in _SUFFIXES:
        name = f"{given} {last}" if " " not in last or " " not in given else last
    elif given:
        name = last
    name = " ".join(name.split())
    return name.title() if name.islower() or (name.isupper() and " " in name) else name


def first_name(contact: Contact) -> str:
    """The given name; the whole name of a team or a firm, or when only an initial is known."""
    name = full_name(contact)
    words = [word for word in name.split() if _bare(word) not in _HONORIFICS]
    if len(words) < 2 or len(_bare(words[0])) < 2 or any(_bare(word) in _GROUP_WORDS for word in words):
        return name
    return words[0]


def plain_words(text: str) -> list[str]:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_UNJOINED))
    return re.findall(r"[^\W_]+", "".join(letter for letter in letters if not unicodedata.combining(letter)))


def calls(typed: str, contact: Contact) -> bool:
    """Whether each word is one of the person's name or mailbox."""
    known = {*plain_words(full_name(contact)), *plain_words(contact.email.partition("@")[0])}
    wanted = set(plain_words(typed)) - _HONORIFICS
    return bool(wanted) and wanted <= known


def _bare(word: str) -> str:
    return word.replace(".", "").lower()


def _name_in_address(address: str) -> str:
    box, _, domain = address[:_LONGEST_NAME].partition("@")
    words = _LETTERS.findall(box.partition("+")[0])
    if domain and (not words or "".join(words).lower() in _NAMELESS_BOXES):
        words = domain.split(".")[-2:-1] or [domain]
    return " ".join(word.upper() if len(word) == 1 or word in ("hr", "it") else word.capitalize() for word in words)
