"""Text as tokens, each with what the lexicon says that it can mean."""

import re
from itertools import accumulate, pairwise

from mailday.text.dates.chart import Item, WordMeaning
from mailday.text.dates.lexicon import UNKNOWN, Lexicon
from mailday.text.dates.numerals import read_numeral

_FULL_DATE = "|".join(rf"[0-9]{{1,4}}{mark}[0-9]{{1,2}}{mark}[0-9]{{1,4}}" for mark in ("/", "-", r"\.", r"\\"))
_SPACED_DATE = "|".join(rf"[0-9]{{1,2}}{mark}[0-9]{{1,2}}{mark}[0-9]{{4}}" for mark in (" ?/ ?", " - ", r"\. ?"))
_PAIR = "(?<![a-z]/)[0-9]{1,2}/[0-9]{1,2}"
_THOUSANDS = "[0-9]{1,3},[0-9]{3}"
_NUMERAL = rf"(?=[0-9])(?:(?:{_FULL_DATE}|{_SPACED_DATE}|{_PAIR}|{_THOUSANDS})(?![0-9])|[0-9]+(?:[.:][0-9]+)*)"
_BLANK_LINE = r"\n[ \t\r]*\n"
_TOKEN = re.compile(rf"([^\W0-9_]+|{_NUMERAL}|\S|{_BLANK_LINE})")

_BREAK = WordMeaning((), frozenset({"stop", "follower"}))
_MERE_NUMBER = WordMeaning((), frozenset({"digits"}))
_JOINT: Item = ("joint", 1, True)
_ABBREVIATED = frozenset({"month", "weekday", "meridiem", "abbreviation"})
_NOTHING: frozenset[str] = frozenset()


class DateTokens:
    """Parallel lists, by token: its lower-case `words`, its `items` for the grammar, and its `tags` for the rest."""

    def __init__(self, text: str, lexicon: Lexicon, day_first: bool) -> None:
        self.text = text
        # The dotted capital I is the one letter that grows in lower case, which would shift every offset.
        self._pieces = _TOKEN.split(text.replace("İ", "I").replace("’", "'").lower())
        self._offsets = list(accumulate(map(len, self._pieces)))
        self.words = self._pieces[1::2]
        known = lexicon.words.get
        entries = [known(word, UNKNOWN) for word in self.words]
        self.items = [entry.items for entry in entries]
        self.tags = [entry.tags for entry in entries]
        self._mark_phrases(lexicon)
        for index, word in enumerate(self.words):
            if word < ":":  # digits and the marks that matter all sort before the colon
                self._mark_numeral_or_mark(index, lexicon, day_first)
        if not lexicon.move_words.isdisjoint(self.words):
            self._mark_moves()

    def __len__(self) -> int:
        return len(self.words)

    def tags_at(self, index: int) -> frozenset[str]:
        """The token's tags. Beyond either end of the text there is a break."""
        return self.tags[index] if 0 <= index < len(self.tags) else _BREAK.tags

    def gap_before(self, index: int) -> str:
        return self._pieces[2 * index] if 0 < index < len(self.words) else "\n"

    def glued(self, index: int) -> bool:
        """Whether the token touches the one before it."""
        return not self.gap_before(index)

    def offset(self, index: int) -> int:
        return self._offsets[2 * index]

    def written(self, start: int, end: int) -> str:
        return self.text[self._offsets[2 * start] : self._offsets[2 * end - 1]]

    def capitalised(self, index: int) -> bool:
        return index < len(self.words) and self.text[self.offset(index)].isupper()

    def ends_sentence(self, index: int) -> bool:
        tags = self.tags_at(index)
        return "stop" in tags and tags.isdisjoint(_ABBREVIATED)

    def _set(self, index: int, entry: WordMeaning) -> None:
        self.items[index], self.tags[index] = entry

    def _mark_phrases(self, lexicon: Lexicon) -> None:
        for start, phrases in enumerate(map(lexicon.phrases.get, pairwise(self.words))):
            for words, item in phrases or ():
                if self.words[start : start + len(words)] == words:
                    self.items[start] += (item,)
                    for index in range(start, start + len(words)):
                        self.tags[index] |= {item[0]}

    def _mark_numeral_or_mark(self, index: int, lexicon: Lexicon, day_first: bool) -> None:
        word, after = self.words[index], index + 1
        if word[0] == "\n":
            self._set(index, _BREAK)
        elif word in "-/." and self.glued(index) and self.glued(after):
            if "spelled" not in self.tags_at(index - 1):  # the dash of "ninety-nine" joins no parts of a date
                self.items[index] += (_JOINT,)
        elif word[0].isdigit():
            entry = UNKNOWN if "idiom" in self.tags[index] else read_numeral(word, day_first)
            self._set(index, _MERE_NUMBER if self._names_something(index, entry) else entry)
            if self.glued(after) and (suffix := lexicon.suffixes.get(self.words[after])):
                self.items[after] += suffix.items
                self.tags[after] |= suffix.tags

    def _names_something(self, index: int, entry: WordMeaning) -> bool:
        """Whether the numeral is an amount or follows a label: "$5", "room 4", "ref: 10/26/03"."""
        before = self.tags_at(index - 1)
        if "colon" in before or ("dot" in before and "reference" in self.tags_at(index - 2)):
            before = self.tags_at(index - 2)
        if "currency" in before and self.glued(index):
            return True
        if "\n" in self.gap_before(index) or self.tags_at(index + 1) & {"month", "meridiem", "oclock"}:
            return False
        has_full_year = "period" in entry.tags and len(self.words[index]) > 8
        return "reference" in before or "currency" in before or ("label" in before and not has_full_year)

    def _mark_moves(self) -> None:
        """In "move it from Tuesday to Thursday" the first "to" leads to the new date, and makes no range."""
        verb = _NOTHING
        for index, tags in enumerate(self.tags):
            if "move" in tags or "change" in tags:
                verb = tags
            elif verb and "from" in tags:
                self.tags[index] |= {"replaced"}
            elif verb and "towards" in tags:
                self.items[index] = (("at", 1, True),) if "move" in verb else ()
                self.tags[index] = frozenset({"at", "day_lead", "follower", "tense_break"})
                verb = _NOTHING
            elif verb and self.ends_sentence(index):
                verb = _NOTHING
