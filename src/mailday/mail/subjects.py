"""The prefixes that replies and forwards put before a subject."""

import re
from functools import lru_cache

from mailday.mail.wordlists import fold, words

_FORWARD = frozenset(words("subjects", "forward"))
_KNOWN = _FORWARD | frozenset(words("subjects", "reply"))
_TAGS = r"(?:\[[^\[\]]{1,60}\]\s*+){0,4}"
_COUNT = r"(?:[\[(^](?P<count>\d{1,3})[\])]?)?"  # Re[2]:
_PREFIX = re.compile(rf"\s*+{_TAGS}(?P<bracket>\[)?(?P<word>[^\W\d_]{{1,12}})\.?{_COUNT}\s?[:：]")
_LEADING_TAGS = re.compile(f"^{_TAGS}")
_FORWARD_SUFFIX = "(fwd)"


def topic(subject: str) -> str:
    """The subject without `Re:`, `Fwd:`, their translations and the list tags among them."""
    prefixes = _prefixes(subject)
    rest = subject[prefixes[-1].end() if prefixes else 0 :].strip()
    if any(prefix["bracket"] for prefix in prefixes):
        rest = rest.removesuffix("]")
    return _LEADING_TAGS.sub("", rest).removesuffix(_FORWARD_SUFFIX).strip() or rest


@lru_cache(maxsize=256)
def reply_depth(subject: str) -> int:
    """How many replies the prefixes tell of."""
    return sum(int(prefix["count"] or 1) for prefix in _prefixes(subject) if fold(prefix["word"]) not in _FORWARD)


def is_forward(subject: str) -> bool:
    """Whether the last thing done was to forward: a reply to a forward is none."""
    prefixes = _prefixes(subject)
    return fold(prefixes[0]["word"]) in _FORWARD if prefixes else subject.rstrip().endswith(_FORWARD_SUFFIX)


@lru_cache(maxsize=256)
def _prefixes(subject: str) -> tuple[re.Match[str], ...]:
    found = []
    position = 0
    while (prefix := _PREFIX.match(subject, position)) and fold(prefix["word"]) in _KNOWN:
        found.append(prefix)
        position = prefix.end()
    return tuple(found)
