"""The spellings under which a word may stand in the search index."""

from itertools import islice, product

from mailday.text.names import plain_words
from mailday.text.stems import stem

# The index folds the accents that Unicode can take apart. These it cannot, or people write them out.
_SPELLINGS = {"ss": "ss ß", "ae": "ae æ a", "oe": "oe œ ø o", "ue": "ue u", "th": "th þ", "o": "o ø", "l": "l ł"}
_SPELLINGS |= {"d": "d đ ð", "i": "i ı"}
_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_MOST_SPELLINGS = 48
_LEAST_START = 3  # letters


def spellings(word: str) -> list[str]:
    """Of one word, as it was typed. Those with the fewest odd letters come first."""
    plain = "".join(plain_words(word.lower().translate(_WRITTEN_OUT)))
    pieces, at = [], 0
    while at < len(plain):
        piece = plain[at : at + 2] if plain[at : at + 2] in _SPELLINGS else plain[at]
        pieces.append(_SPELLINGS.get(piece, piece).split())
        at += len(piece)
    ways = sorted(islice(product(*(range(len(one)) for one in pieces)), 2000), key=lambda way: sum(map(bool, way)))
    found = ("".join(one[choice] for one, choice in zip(pieces, way, strict=True)) for way in ways[:_MOST_SPELLINGS])
    return list(dict.fromkeys(["".join(plain_words(word)), *found, word.lower()]))


def forms(word: str, *, starts: bool) -> list[str]:
    """With its inflections. With `starts`, a form that ends in `*` stands for all words that begin so."""
    spelled = spellings(word)
    base = stem(spelled[0])
    bare = base.removesuffix("e")
    inflected = [base, f"{base}s", f"{bare}e", f"{bare}es", f"{bare}ed", f"{bare}ing", f"{bare}ings"]
    inflected += [f"{base}{base[-1:]}ed", f"{base}{base[-1:]}ing"]
    inflected += [f"{base[:-1]}ies", f"{base[:-1]}ied"] * base.endswith("y")
    own = [one + "*" * (starts and len(one) >= _LEAST_START) for one in spelled]
    return list(dict.fromkeys(own + [one for one in inflected if len(base) > 2 and stem(one) == base]))
