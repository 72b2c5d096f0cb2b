"""The two ways of cutting text into numbered pieces."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from zlib import crc32

from mailday.reader.acts.windows import SEPARATOR, Tokenise

HASHED_WORDS = 1 << 15
_STEM = 6
_TOKEN = re.compile(r"[^\W_]+|(\S)\1*")
_DIGIT = re.compile(r"\d")


def word_pieces(vocabulary: Path) -> Tokenise:
    """The base model's own."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a mail is text

    def tokenise(text: str) -> list[tuple[int, int, int]]:
        found = tokenizer.encode(text, add_special_tokens=False)
        return [(word, start, end) for word, (start, end) in zip(found.ids, found.offsets, strict=True)]

    return tokenise


def hashed_words(text: str) -> list[tuple[int, int, int]]:
    """The built-in model's: a word is known by its first letters."""
    return [(_number(token[1] or token[0]), *token.span()) for token in _TOKEN.finditer(text)]


@lru_cache(maxsize=HASHED_WORDS)
def _number(word: str) -> int:
    letters = (letter for letter in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(letter))
    stem = _DIGIT.sub("0", "".join(letters)[:_STEM])
    return SEPARATOR + 1 + crc32(stem.encode(errors="replace")) % (HASHED_WORDS - SEPARATOR - 1)
