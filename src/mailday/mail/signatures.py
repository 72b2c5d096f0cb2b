"""Takes the signature, disclaimers and footers off the end of a text. In doubt, words stay in the text."""

import re
from functools import lru_cache
from itertools import compress, count

from mailday.mail.wordlists import Phrases, any_of, words

_SIGN_OFFS = frozenset(words("footers", "sign-off"))
_DEVICES = words("footers", "device")
_DISCLAIMER = Phrases("footers", "disclaimer")
_DISCLAIMER_OPENING = Phrases("footers", "disclaimer opening")
_LIST_FOOTER = Phrases("footers", "list footer")
_PERSON_FOOTER = Phrases("footers", "disclaimer", "unsubscribe", "list footer")
_ROBOT_FOOTER = Phrases("footers", "disclaimer", "unsubscribe", "list footer", "mass mailing", "robot footer")

_POSTSCRIPT = re.compile(r"\n[ \t(]*+(?i:p\.? ?(?:p\.? ?)?s|p\.?d|n\.?b|btw)\b")
_FIGURES = (
    r"[$€£¥₹] ?\d|\d ?(?:[€£]|usd|eur|gbp|chf)|\W(?:(?:usd|eur|gbp|chf|cad|aud) ?\d|(?:iban|due|invoice|overdue)\b)"
)
_ASK = rf"\W(?:{any_of(words('footers', 'asks'))}\b|please,? (?!{any_of(words('footers', 'courtesy verbs'))}\b))"
# These look for the character before a word: the text must not start with the word itself.
_HAS_FIGURES = re.compile(_FIGURES)
_HAS_ASK = re.compile(_ASK)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+\b"
_HAS_TIME = re.compile(rf"\d(?::\d\d| ?[ap]m\b| {_MONTH})|\W(?:{any_of(words('footers', 'times'))}\b|{_MONTH} \d\d?\b)")
_CONDITION = re.compile(r"\b(?:if you|to unsubscribe|to be removed|to opt|to stop|in error)[^.?!]*+")
_RULE = re.compile(r"[ \t]*+[-_=*~+#]{10,}+")
_NO_WORDS = re.compile(r"(?:<?https?://\S*+|www\.\S*+|[\W_])*+")
_SENTENCE_END = re.compile(r"[.!?][\"')]?\s+")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-zà-ÿ']{2,}+(?=[\s,.!?]|$)")

_TAIL_LINES = 60
_LONGEST_FOOTER = 2_500
_SIGNATURE_LINES = 12
_LONGEST_SIGN_OFF = 45


def split_signature(text: str, from_person: bool, name: str) -> tuple[str, str]:
    """The text without its ending, and that ending. Automatic mail has footers, but no signature.

    `name` is the author's: with no sign-off, it is how a signature starts.
    """
    lines = text.rsplit("\n", _TAIL_LINES)
    above, lines = lines[:-_TAIL_LINES], lines[-_TAIL_LINES:]
    lines, footer = _split_footers(lines, from_person)
    signature: list[str] = []
    postscript: list[str] = []
    if from_person:
        tail = "\n".join(lines)
        found = _POSTSCRIPT.search(tail)
        ending = tail.count("\n", 0, found.end()) if found else len(lines)
        start = _signature_start(lines[:ending], name)
        if found and start == ending:  # a postscript may also stand above the signature
            ending, start = len(lines), _signature_start(lines, name)
        lines, signature, postscript = lines[:start], lines[start:ending], lines[ending:]
    own = "\n".join(above + lines).rstrip()
    if postscript:
        own = "\n".join([own, "", *postscript]).strip()
    return own, "\n".join(signature + footer).strip()


def _split_footers(lines: list[str], from_person: bool) -> tuple[list[str], list[str]]:
    """Peel off blocks from the end for as long as they are boilerplate."""
    kept, footer = lines, []
    end = len(lines)
    while end > 0:
        start = end - 1
        while start > 0 and lines[start] and lines[start - 1] and not _RULE.match(lines[start]):
            start -= 1
        block = "\n".join(lines[start:end])
        cut = _footer_start(block, from_person) if 0 < len(block) <= _LONGEST_FOOTER else None
        if cut is not None and (cut or _is_more_than_a_greeting(lines[:start])):
            kept, footer = lines[:start] + block[:cut].splitlines(), [block[cut:], *lines[end:]]
            if cut:
                break
        elif not _is_filler(block, from_person or bool(footer)):
            break
        end = start
    return kept, footer


def _is_more_than_a_greeting(lines: list[str]) -> bool:
    return any(line and not line.endswith((",", ":")) for line in lines)


def _is_filler(block: str, strict: bool) -> bool:
    """What may stand between or under footers: rules, links, and under automatic mail a postal address."""
    if _NO_WORDS.fullmatch(block):
        return True
    return not strict and len(block) < 120 and any(mark in block for mark in ",|·") and _is_card(block.split("\n"))


@lru_cache(maxsize=512)  # a list or a firm puts the same footer under every message
def _footer_start(block: str, from_person: bool) -> int | None:
    """Where in a block the boilerplate starts, if it runs to the block's end."""
    text = block.lower().replace("\n", " ")
    found = (_PERSON_FOOTER if from_person else _ROBOT_FOOTER).search(text)
    if not found or len(text) != len(block) or _POSTSCRIPT.search(f"\n{block}"):
        return None
    is_ruled = _RULE.match(block) or block.startswith("--\n")
    if is_ruled and _LIST_FOOTER.search(text):
        return 0
    first = found.start()
    if _DISCLAIMER.search(text) and (opening := _DISCLAIMER_OPENING.search(text, 0, first)):
        first = opening.start()
    start = 0 if is_ruled else _sentence_start(block, first)
    rest = text[start:]
    if _HAS_FIGURES.search(f" {rest}") or _HAS_ASK.search(_CONDITION.sub("", f" {rest}")):
        return None
    if not from_person and _HAS_TIME.search(rest):  # "You are receiving this because your key expires today."
        return None
    # People also write about unsubscribing; a footer says how to do it.
    is_talk = from_person and not is_ruled and not _DISCLAIMER.search(rest) and not _tells_how(rest)
    return None if is_talk else start


def _tells_how(footer: str) -> bool:
    return any(sign in footer for sign in ("http", "@", "click", "reply", "here")) and not footer.endswith("?")


def _sentence_start(block: str, position: int) -> int:
    """A line break ends a sentence too, unless the line was full and so was wrapped."""
    start = max((end.end() for end in _SENTENCE_END.finditer(block, 0, position)), default=0)
    lines = block[start:position].split("\n")
    wrapped = len(lines) - 1
    while wrapped and 55 < len(lines[wrapped - 1]) < 82 and not _matters(lines[wrapped - 1]):
        wrapped -= 1
    return start + sum(len(line) + 1 for line in lines[:wrapped])


def _signature_start(lines: list[str], name: str) -> int:
    """The first line of the sign-off and signature; the number of lines if there is none."""
    start = len(lines)
    names = {name.lower(), name.lower().partition(" ")[0]} - {""}
    filled = list(compress(count(), lines))[1:][-_SIGNATURE_LINES - 6 :]
    for at in reversed(filled):
        if len(lines[at]) >= _LONGEST_SIGN_OFF:
            continue
        line = lines[at].strip().lower()
        if line == "--":
            if _matters("\n".join(lines[at:start])):
                break
            start = at
        elif (
            line.rstrip(",.!- ") in _SIGN_OFFS
            or line.startswith(_DEVICES)
            or (line.strip("-–— .") in names and not lines[at - 1])
        ):
            if not _is_card(lines[at + 1 : start]):
                break
            start = at
    return start


def _is_card(lines: list[str]) -> bool:
    """Whether the lines are a name, a title and ways to get in touch, with no sentence among them."""
    filled = [line for line in lines if line]
    text = "\n".join(["", *filled]).lower()
    if len(filled) > _SIGNATURE_LINES or _matters(text) or _HAS_TIME.search(text):
        return False
    return all(
        len(line) < 120 and not line.endswith("?") and len(_LOWER_CASE_WORD.findall(line)) < 3 for line in filled
    )


@lru_cache(maxsize=512)  # signatures repeat too
def _matters(text: str) -> bool:
    """Whether there is a postscript, a sum of money or a request in it."""
    text = f"\n{text.lower()}"
    return bool(_POSTSCRIPT.search(text) or _HAS_FIGURES.search(text) or _HAS_ASK.search(text))
