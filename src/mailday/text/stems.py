"""One word in its several forms."""

import re
from functools import lru_cache

_KEEPS_ITS_E = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]|ow")
_ENDINGS = ("ication", "ation", "ment", "ion", "ance", "al", "y", "t")
_LEAST_ROOT = 5


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Enough to make one word of "owe", "owes" and "owed", and to keep "time" from "Tim"."""
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and not word.endswith(("ss", "us", "is")):
        word = word.removesuffix("s")
    ending = next((end for end in ("ing", "ed", "e") if word.endswith(end)), "")
    base = word.removesuffix(ending)
    if not ending or word.endswith("eed") or set(base).isdisjoint("aeiouy"):
        return word
    if ending != "e" and len(base) > 3 and base[-1] == base[-2] and base[-1] not in "lsf":
        return base[:-1]
    return base + "e" if _KEEPS_ITS_E.fullmatch(base) else base


@lru_cache(maxsize=20_000)
def root(word: str) -> str:
    """Also makes one of "cancelled" and "cancellation", "injured" and "injury". Not of "customs" and "customer"."""
    base = stem(word[:-1] if word.endswith(("awn", "own")) and len(word) > _LEAST_ROOT else word)
    for ending in _ENDINGS:
        if base.endswith(ending) and (ending != "t" or base.endswith("aint")):
            shorter = base.removesuffix(ending)
            if len(shorter) >= _LEAST_ROOT - (ending == "ication"):
                base = shorter
                break
    return base.removesuffix("l") if base.endswith("ll") and len(base) > _LEAST_ROOT else base
