"""From the network's scores to the places in a letter where something is asked, promised, fixed or settled."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mailday.reader.acts import heads
from mailday.reader.acts.letter import Letter
from mailday.reader.acts.networks import Floats, Network, Scores
from mailday.reader.acts.seat import Seat
from mailday.reader.acts.windows import SUBJECT, Piece, Window, windows_of
from mailday.text.facts import FAINT, Mention
from mailday.text.sentences import strip_bullet

_WHOLLY_READ = 700  # characters after the first window. Of more, the small network picks what the encoder reads
_WORTH_READING = 0.08
_MOST_PICKED, _MOST_WINDOWS = 10, 6
_ENDING = 2  # sentences
_MAY = 0.5  # what "reasonable people differ" counts for, beside a duty
_STRONG = 0.5
_LIKELY_GOES_ON, _SURELY_GOES_ON = 0.7, 0.9
_APART = [heads.ACTS.index(act) for act in ("propose", "promise")]
_TALKING = [heads.DEEDS.index(deed) for deed in ("tell", "send", "call", "review", "check", "confirm", "meet")]
_LONGEST_MATTER = 14  # pieces
_PROMISE = heads.ACTS.index("promise")
_LETTERS = [heads.GENRES.index(genre) for genre in ("person", "chat", "broadcast", "alarm")]
_MAILINGS = [heads.GENRES.index(genre) for genre in ("news", "promo")]
_MAY_BE_A_LETTER, _LIKELY_A_MAILING, _SURELY_A_MAILING = 0.3, 0.5, 0.9


class Words(NamedTuple):
    sentence: int
    start: int
    end: int


class Span(NamedTuple):
    """One duty or event."""

    act: str  # one of `heads.ACTS`, or "event"
    sentences: tuple[int, ...]
    core: int  # the sentence that says it best
    to_reader: float
    to_writer: float
    matter: Words | None
    matter_is_sure: float
    day: tuple[int, Mention] | None  # with its sentence
    clause: Words | None = None  # from the verb of the deed to the end of what it is done to
    deed: str = "other"
    to_anyone: bool = False
    lapses: float = 0  # the chance that it is tied to a moment


class Gist(NamedTuple):
    spans: list[Span]
    genres: dict[str, float]
    replies: dict[str, float]  # what it does to the mail that it answers
    replying: int  # in this sentence


def gist_of(letter: Letter, network: Network, scout: Network, *, opening_only: bool = False) -> Gist:
    """`scout` is the built-in network."""
    first = next(windows_of(letter, network.tokenise))
    scored = [(first, opening := network.score(first))]
    unread = range(first.sentences[-1] + 1, len(letter.sentences))
    if unread and not opening_only and opening.of_window["genre"][_MAILINGS].sum() < _SURELY_A_MAILING:
        is_letter = opening.of_window["genre"][_LETTERS].sum() >= _MAY_BE_A_LETTER
        picked = _worth_reading(letter, unread, scout, is_letter).intersection(unread)
        later = list(windows_of(letter, network.tokenise, picked)) if picked else []
        later[_MOST_WINDOWS - 2 : -1] = []
        scored += [(window, network.score(window)) for window in later]
    spans = (span for window, scores in scored for span in _Finder(window, scores, letter).spans())
    return Gist(
        # The writer of a reply or a forward did not write its subject.
        [span for span in spans if span.core != SUBJECT or letter.relation == "fresh"],
        dict(zip(heads.GENRES, opening.of_window["genre"].tolist(), strict=True)),
        dict(zip(heads.REPLIES, opening.of_window["reply"].tolist(), strict=True)),
        first.sentences[1 + int(opening.of_sentence["replies"][1:, 1].argmax())] if first.sentences[1:] else SUBJECT,
    )


def needs_no_second_look(gist: Gist, seat: Seat) -> bool:
    """Of automatic mail: it has no trace of a duty, and is news, advertising or addressed to others."""
    is_mailing = gist.genres["news"] + gist.genres["promo"] >= _LIKELY_A_MAILING
    return not gist.spans and (is_mailing or (seat.place == "neither" and seat.to > 0 and not seat.among_colleagues))


def _worth_reading(letter: Letter, unread: range, scout: Network, is_letter: bool) -> set[int]:
    """Of a long text: the sentences in which the scout sees anything, with their neighbours, and a letter's end."""
    if is_letter and sum(len(letter.sentences[number]) for number in unread) <= _WHOLLY_READ:
        return set(unread)
    chances: dict[int, float] = {}
    for window in windows_of(letter, scout.tokenise, unread):
        scores = scout.score(window).of_sentence
        chance = 1 - np.minimum.reduce([scores[head][:, 0] for head in ("owner", "writer", "event_owner")])
        chances |= zip(window.sentences, chance.tolist(), strict=True)
    least = _WORTH_READING if is_letter else _STRONG / 2
    picked = sorted((n for n in unread if chances.get(n, 0) >= least), key=chances.__getitem__)[-_MOST_PICKED:]
    return {number + step for number in picked for step in (-1, 0, 1)}.union(unread[-_ENDING:] if is_letter else ())


class _Finder:
    def __init__(self, window: Window, scores: Scores, letter: Letter) -> None:
        self._is_listed = [strip_bullet(text := letter.sentences[number]) != text for number in window.sentences]
        self._window, self._scores, self._numbers = window, scores, window.sentences

    def spans(self) -> Iterator[Span]:
        of_sentence = self._scores.of_sentence
        reader, writer = self._need("owner"), self._need("writer")
        runs = self._runs(np.maximum(reader, writer), of_sentence["goes_on"][:, 1])
        jobs = {
            self._numbers[row]
            for rows in runs
            for row in rows
            if max(reader[row], writer[row]) >= _STRONG and self._is_whole(row)
        }
        for rows in runs:
            # Another job's matter and day are not this one's.
            own = {self._numbers[row] for row in rows}
            others = jobs - own if jobs & own else set()
            weights = np.maximum(reader, writer)[rows] ** 2
            core, weights = rows[int(weights.argmax())], weights / weights.sum()
            act, deed, anyone, lapses = (weights @ of_sentence[n][rows] for n in ("act", "deed", "anyone", "lapses"))
            act[_PROMISE] *= reader[rows].max() < 0.5  # the writer's promise does not bind the reader
            yield Span(
                heads.ACTS[act.argmax()],
                tuple(self._numbers[row] for row in rows),
                self._numbers[core],
                float(reader[rows].max()),
                float(writer[rows].max()),
                *self._matter("matter", rows, weights, others),
                self._day("day", rows, weights, others, may_be_none=True),
                self._clause(core),
                heads.DEEDS[deed.argmax()],
                bool(anyone[1] > 0.5),
                float(lapses[1]),
            )
        reader, writer = self._need("event_owner"), self._need("event_writer")
        for row in np.flatnonzero(np.maximum(reader, writer) >= FAINT).tolist():
            rows, weights, number = [row], np.ones(1, np.float32), self._numbers[row]
            matter, day = self._matter("event", rows, weights), self._day("event_day", rows, weights)
            yield Span("event", (number,), number, float(reader[row]), float(writer[row]), *matter, day)

    def _need(self, head: str) -> Floats:
        """Where it is plain that the mail wants something but not in which sentence, the best one gets the benefit."""
        worth = np.array([0, _MAY, 1], np.float32)
        each: Floats = self._scores.of_sentence[head] @ worth
        if self._window.facts[-1]:
            each[0] = 0  # the subject counts in the first window only
        best = max(float(each.max()), 1e-6)
        return each * float(self._scores.of_window[head] @ worth / best + 1) / 2

    def _runs(self, need: Floats, goes_on: Floats) -> list[list[int]]:
        """The rows of each duty."""
        rows = np.flatnonzero(need >= FAINT).tolist()
        runs = [rows[:1]] if rows else []
        for before, row in pairwise(rows):
            is_next_job = self._is_listed[row] and self._is_listed[runs[-1][0]]
            acts = [int(self._scores.of_sentence["act"][each].argmax()) for each in (before, row)]
            is_next_job |= acts[0] != acts[1] and min(need[before], need[row]) >= _STRONG and acts[0] in _APART
            is_next_job |= self._is_whole(row) and any(map(self._is_whole, runs[-1]))
            if goes_on[row] > 0.5 and row - before <= 2 and not is_next_job:
                runs[-1].append(row)
            else:
                runs.append([row])
        return runs

    def _is_whole(self, row: int) -> bool:
        """It has a deed, and a matter, a deadline or a kind of work of its own. Two such sentences are two jobs."""
        if self._clause(row) is None:
            return self._is_listed[row] and self._scores.of_sentence["goes_on"][row, 1] < _SURELY_GOES_ON
        matter, _ = self._matter("matter", [row], np.ones(1, np.float32))
        is_dated = any(one.role == "deadline" for one in self._window.mentions[self._numbers[row]])
        is_work = self._scores.of_sentence["deed"][row, _TALKING].sum() < 0.5
        is_apart = _STRONG < self._scores.of_sentence["goes_on"][row, 1] < _LIKELY_GOES_ON
        return is_dated or is_work or is_apart or (matter is not None and matter.sentence == self._numbers[row])

    def _pointed(self, name: str, rows: list[int], weights: Floats) -> Floats:
        scores = self._scores.pointers[name][rows]
        odds = np.exp(scores - scores.max(1, keepdims=True))
        pointed: Floats = weights @ (odds / odds.sum(1, keepdims=True))
        return pointed

    def _matter(
        self, name: str, rows: list[int], weights: Floats, barred: Collection[int] = ()
    ) -> tuple[Words | None, float]:
        starts, ends = (self._pointed(f"{name}_{edge}", rows, weights) for edge in ("start", "end"))
        pieces = self._window.pieces
        sentences, places = np.array([piece.sentence for piece in pieces]), np.arange(len(pieces))
        length = places[None] - places[:, None]
        possible = (
            (sentences[None] == sentences[:, None]) & (sentences >= 0) & (length >= 0) & (length < _LONGEST_MATTER)
        )
        pairs = np.outer(starts, ends) * possible * ~np.isin(sentences, list(barred))
        if not pairs.any():
            return None, 0
        first, last = np.unravel_index(pairs.argmax(), pairs.shape)
        return _between(pieces[first], pieces[last]), float(pairs[: last + 1, first:].sum())

    def _clause(self, row: int) -> Words | None:
        pieces, verbs = self._window.pieces, self._scores.pointers["verb"][row]
        own = [at for at, piece in enumerate(pieces) if piece.sentence == self._numbers[row]]
        if not (verb := max([0, *own], key=verbs.__getitem__)):
            return None
        last = max((at for at in own if at >= verb), key=self._scores.pointers["clause_end"][row].__getitem__)
        return _between(pieces[verb], pieces[last])

    def _day(
        self, name: str, rows: list[int], weights: Floats, barred: Collection[int] = (), *, may_be_none: bool = False
    ) -> tuple[int, Mention] | None:
        """Among the dates that the grammar found."""
        window = self._window
        dated = [0] * may_be_none + [
            at for at, piece in enumerate(window.pieces) if piece.marks.day and piece.sentence not in barred
        ]
        if not dated:
            return None
        scores = self._scores.pointers[name][rows][:, dated]
        odds = np.exp(scores - scores.max(1, keepdims=True))
        shares: dict[tuple[int, Mention] | None, float] = {}
        for at, share in zip(dated, weights @ (odds / odds.sum(1, keepdims=True)), strict=True):
            piece = window.pieces[at]
            found = [each for each in window.mentions[piece.sentence] if each.at <= piece.start]
            key = (piece.sentence, max(found, key=lambda each: each.at)) if found else None
            shares[key] = shares.get(key, 0) + share
        if shares.pop(None, 0) > 0.5:
            return None
        return max(shares, key=shares.__getitem__, default=None)


def _between(first: Piece, last: Piece) -> Words:
    return Words(first.sentence, first.start, last.end)
