"""Cuts mail text into sentences."""

import re
from collections.abc import Iterator
from functools import lru_cache

# A full stop after one of these never ends a sentence.
_TITLES = frozenset(
    {"mr", "mrs", "ms", "dr", "prof", "st", "mt", "sr", "sra", "mme", "mlle", "dhr", "mevr", "hr"}
    | {"vs", "e.g", "i.e", "cf", "attn", "approx", "incl", "excl", "z.b", "bzw", "ca", "ggf", "inkl", "bijv"}
)
# After one of these it does only when a capital follows.
_ABBREVIATIONS = frozenset(
    {"jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "okt", "nov", "dec", "dez"}
    | {"mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun", "min", "mins", "hrs", "est"}
    | {"no", "nr", "inv", "ref", "acct", "ext", "tel", "fig", "vol", "art", "sec", "pp", "max", "rev", "ver"}
    | {"inc", "ltd", "co", "corp", "dept", "jr", "ave", "blvd", "rd", "etc", "usw", "pls", "mtg", "info", "appt"}
)
_MONTHS = ("jan", "feb", "mär", "maer", "apr", "mai", "jun", "jul", "aug", "sep", "okt", "nov", "dez")
_CLOCK_ZONES = ("ET", "PT", "CT", "ES", "ED", "PS", "PD", "CS", "CD", "MS", "MD", "CE", "GM", "UT", "BS")
_CLOCK_WORDS = ("Eastern", "Central", "Mountain", "Pacific", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
# No sentence ends with one of these, so the next line goes on with it.
_JOINING_WORDS = frozenset(
    {"a", "an", "the", "and", "or", "of", "to", "for", "with", "by", "at", "from", "your", "our", "my", "is", "are"}
)

# A shorter line was ended by its writer, not by a mail program.
_NARROWEST_WRAP = 55
_WIDEST_WRAP = 100
_LONGEST_GREETING = 4

_BULLET = re.compile(r"[-*+–—>o] |[•·▪●◦‣]|\(?(?:\d{1,2}|[a-z])[.)] |\[[ xX]?\] ")
_LABEL = re.compile(r"[^\W\d_][\w#.'/()-]{0,20}(?: [\w#.'/()-]{1,20}){0,3} ?:(?: |$)")
_STOP = re.compile(r"[.!?…][\"'”’)\]]{0,2} ")


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, with white space folded. A list item or a label line counts as one."""
    return [sentence for paragraph in split_paragraphs(text) for sentence in paragraph]


def split_paragraphs(text: str) -> list[list[str]]:
    """The sentences of each run of lines that blank lines set apart."""
    paragraphs: list[list[str]] = []
    lines: list[str] = []
    for line in [*text.splitlines(), ""]:
        if line and not line.isspace():
            lines.append(line)
        elif lines:
            paragraphs.append(list(_sentences_of(tuple(lines))))
            lines = []
    return paragraphs


@lru_cache(maxsize=2048)  # cues, asks and bills each cut the same batch of texts, at a length of their own
def _sentences_of(paragraph: tuple[str, ...]) -> tuple[str, ...]:
    lines = [" ".join(line.split()) for line in paragraph]
    return tuple([sentence for run in _unwrap(lines) for sentence in _cut(run)])


def strip_bullet(sentence: str) -> str:
    """The sentence without its list mark, if it has one."""
    bullet = _BULLET.match(sentence)
    return sentence[bullet.end() :].lstrip() if bullet else sentence


def _unwrap(lines: list[str]) -> Iterator[str]:
    run = [lines[0]]
    for line in lines[1:]:
        if not _continues(run[-1], line):
            yield " ".join(run)
            run = []
        run.append(line)
    yield " ".join(run)


def _continues(above: str, line: str) -> bool:
    if _BULLET.match(line) or above[-1] == ":":
        return False
    if above.rpartition(" ")[2] in _JOINING_WORDS:
        return True
    filled = len(above) + 1 + len(line.partition(" ")[0]) >= _NARROWEST_WRAP and len(above) <= _WIDEST_WRAP
    if line[0].islower() and not (_LABEL.match(line) and not filled):
        is_greeting = above[-1] == "," and above.count(" ") < _LONGEST_GREETING and not above[0].islower()
        return not is_greeting and (filled or not _LABEL.match(above))
    return filled and not _LABEL.match(line)


def _cut(run: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(run):
        at, end = stop.span()
        if run[at] != "." or _ends_sentence(run[max(start, at - 24) : at], run[end : end + 12], at - start):
            yield run[start : end - 1]
            start = end
    yield run[start:]


def _ends_sentence(before: str, after: str, length: int) -> bool:
    """Whether a full stop between these two texts, `length` characters into its sentence, ends it."""
    written = before.rpartition(" ")[2].lstrip("(\"'")
    word = written.lower()
    if word in _TITLES:
        return False
    if word.endswith("."):  # an ellipsis
        return after[0].isupper()
    if word[-1:].isdigit():  # a list number, or a German day of the month
        return (
            length > 2
            and not (len(word) <= 2 and after.lower().startswith(_MONTHS))
            and not ("." in word and not after[0].isupper())
        )
    if word.endswith(("a.m", "p.m")):
        return after[0].isupper() and not after.startswith(_CLOCK_ZONES + _CLOCK_WORDS)
    if len(word) == 1 and word.isalpha():  # an initial, or a list letter
        return length > 1 and (written.islower() or after.startswith(("I ", "Please", "The ", "We ", "Can ", "Could")))
    if word[-2:-1] == "." and len(word) <= 5:  # U.S., P.S.
        return False
    if word in _ABBREVIATIONS:
        return after[0].isupper() and not after[:3].isupper() and not after.lower().startswith(_MONTHS)
    return True
