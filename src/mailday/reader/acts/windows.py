"""A letter as the network's input. Training and reading both come through here, so a change needs new weights."""

import re
from collections.abc import Callable, Container, Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, get_args

from mailday.reader.acts.letter import LONGEST_SENTENCE, Letter, Mentions, Relation
from mailday.reader.acts.seat import Place, Seat, is_called
from mailday.text.facts import Mention

# Cuts a text into pieces: each one's number in the vocabulary, its start and its end.
Tokenise = Callable[[str], list[tuple[int, int, int]]]

OPENING, SEPARATOR = 101, 102  # as in BERT's vocabulary
SUBJECT, QUOTED, BETWEEN = 0, -1, -2  # in place of the number of a sentence
LONGEST_WINDOW = 256
MARK_VALUES = 6
_SUBJECT_PIECES, _OWN_PIECES, _QUOTED_PIECES = 24, 176, 44
_SENTENCE_HEAD, _SENTENCE_TAIL = 64, 24
_CALLING_WORDS = 4  # a name among a sentence's first words says whom the text speaks to from there on
_WORD = re.compile(r"[^\W\d_]+")
_WEEK = 7


class Marks(NamedTuple):
    """What is known of a piece beside its text. Each is a number under `MARK_VALUES`."""

    part: int = 0  # subject, own text, quoted text
    name: int = 0  # the reader's, another recipient's, the writer's
    spoken_to: int = 0  # the reader, another recipient, both
    capital: int = 0
    opens: int = 0  # a sentence, a paragraph
    day: int = 0  # past, today, this week, later, a bare time
    deadline: int = 0


class Piece(NamedTuple):
    word: int
    sentence: int
    start: int = 0
    end: int = 0
    marks: Marks = Marks()


class Window(NamedTuple):
    pieces: list[Piece]
    facts: tuple[int, ...]  # of the whole message; each under `MARK_VALUES`
    mentions: Mentions

    @property
    def sentences(self) -> list[int]:
        """Their numbers in the letter, in the order of the network's rows. The subject has a row even if empty."""
        return sorted({SUBJECT, *(piece.sentence for piece in self.pieces if piece.sentence > 0)})

    @property
    def rows(self) -> list[int]:
        """Each piece's row, or `QUOTED` or `BETWEEN`."""
        row_of = {sentence: row for row, sentence in enumerate(self.sentences)}
        return [row_of.get(piece.sentence, piece.sentence) for piece in self.pieces]

    @property
    def marks(self) -> list[tuple[int, ...]]:
        return [(*piece.marks, *self.facts) for piece in self.pieces]


def windows_of(letter: Letter, tokenise: Tokenise, only: Container[int] | None = None) -> Iterator[Window]:
    """Every sentence stands in one window, after the subject. The first window also has the quoted mail.

    With `only`, the numbers of some sentences beyond the first window, there are later windows of these alone.
    """
    seat, mentions = letter.seat, letter.mentions
    facts = (get_args(Place).index(seat.place), seat.to, seat.cc, int(seat.among_colleagues))
    facts += (get_args(Relation).index(letter.relation),)  # type: ignore[assignment]
    quoted = _marked(letter.quoted, QUOTED, tokenise, letter, [], Marks(part=3))[:_QUOTED_PIECES]
    subject = _marked(letter.sentences[SUBJECT], SUBJECT, tokenise, letter, mentions[SUBJECT], Marks(part=1))
    opening, separator = [Piece(OPENING, BETWEEN), *subject[:_SUBJECT_PIECES]], Piece(SEPARATOR, BETWEEN)
    own: list[Piece] = []
    spoken_to, later = 0, int(only is not None)
    quoted = [] if later else quoted
    for number, whole in enumerate(letter.sentences[1:], 1):
        text = whole[:LONGEST_SENTENCE]
        spoken_to = _called(text, seat) or spoken_to
        if only is not None and number not in only:
            continue
        opens = 1 + (letter.paragraphs[number] != letter.paragraphs[number - 1])
        pieces = _marked(text, number, tokenise, letter, mentions[number], Marks(2, spoken_to=spoken_to, opens=opens))
        del pieces[_SENTENCE_HEAD:-_SENTENCE_TAIL]
        if len(own) + len(pieces) > _OWN_PIECES:
            yield Window([*opening, separator, *own, separator, *quoted], (*facts, later), mentions)
            own, quoted, later = [], [], 1
        own += pieces
    yield Window([*opening, separator, *own, separator, *quoted], (*facts, later), mentions)


def _called(sentence: str, seat: Seat) -> int:
    whose = set(map(_callers(seat).__getitem__, _WORD.findall(sentence[:80])[:_CALLING_WORDS]))
    return (1 in whose) + 2 * (2 in whose)


class _Whose(dict[str, int]):
    """Whose name each word is, as `Marks.name` counts."""

    def __init__(self, seat: Seat) -> None:
        self._groups = (seat.mine, seat.theirs, seat.writers)
        self._starts = {name[:2].lower() for names in self._groups for name in names}

    def __missing__(self, word: str) -> int:
        if word.lower()[:2] not in self._starts:
            return 0
        called = (number for number, names in enumerate(self._groups, 1) if is_called(word, names))
        return self.setdefault(word, next(called, 0))


_callers = lru_cache(maxsize=16)(_Whose)


def _marked(
    text: str, sentence: int, tokenise: Tokenise, letter: Letter, mentions: list[Mention], shared: Marks
) -> list[Piece]:
    whose = _callers(letter.seat)
    names = {at: name for word in _WORD.finditer(text) if (name := whose[word[0]]) for at in range(*word.span())}
    days = {at: mention for mention in mentions for at in range(mention.at, mention.at + len(mention.text))}
    pieces: list[Piece] = []
    for word, start, end in tokenise(text):
        mention = days.get(start)
        marks = Marks(
            shared.part,
            names.get(start, 0),
            shared.spoken_to,
            int(text[start].isupper()),
            0 if pieces else shared.opens,
            _distance(mention, letter.context.now) if mention else 0,
            int(mention is not None and mention.role == "deadline"),
        )
        pieces.append(Piece(word, sentence, start, end, marks))
    return pieces


def _distance(mention: Mention, now: datetime) -> int:
    if not mention.has_day:
        return 5
    last = mention.end or mention.start
    days = ((last.astimezone(now.tzinfo).date() if isinstance(last, datetime) else last) - now.date()).days
    return 1 if days < 0 or mention.role == "past" else 2 if days == 0 else 3 if days <= _WEEK else 4
