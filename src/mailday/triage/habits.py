"""Signals from how the user has treated a sender before. Only mail older than the message counts."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from statistics import median
from typing import NamedTuple

from mailday.triage.verdict import Signal

_HOUR = 3600
_DAY = 24 * _HOUR
_ANSWER_WINDOW = 14 * _DAY
_RECENT_EXCHANGE = 7 * _DAY
REMEMBERED = 50  # of a sender's latest messages
OFTEN = 5  # letters to one address
_USUAL_RATE, _USUAL_WEIGHT = 0.15, 2  # a sender with little history counts as an ordinary one


class PastMessage(NamedTuple):
    at: float
    topic: int


class Correspondence:
    """The mail between the user and one address."""

    def __init__(self, received: Collection[PastMessage], sent: Collection[PastMessage]) -> None:
        self._received = sorted(received)
        self._sent = sorted(letter.at for letter in sent)
        by_topic: dict[int, list[float]] = defaultdict(list)
        for letter in sorted(sent):
            by_topic[letter.topic].append(letter.at)
        self._answers = [_answer(letter, by_topic.get(letter.topic, [])) for letter in self._received]

    def has_written(self, before: float) -> bool:
        return bool(self._sent) and self._sent[0] < before

    def signals(self, name: str, at: float) -> list[Signal]:
        return [*self._answering(name, at), *self._writing(name, at)]

    def _answering(self, name: str, at: float) -> list[Signal]:
        last = bisect_left(self._received, (at, 0))
        past = range(max(0, last - REMEMBERED), last)
        delays = [answer - self._received[n].at for n in past if (answer := self._answers[n]) and answer < at]
        rate = (len(delays) + _USUAL_RATE * _USUAL_WEIGHT) / (len(past) + _USUAL_WEIGHT)
        if delays and rate > _USUAL_RATE:
            points = min(14, round(40 * (rate - _USUAL_RATE)) + 2)
            signals = [Signal(f"you answered {len(delays)} of the last {len(past)} from {name}", points)]
            return signals + [Signal(f"you answer {name} within hours", 2)] * (median(delays) <= 4 * _HOUR)
        if len(past) >= 3 and rate < _USUAL_RATE / 2:
            points = -round(16 * (1 - rate / _USUAL_RATE))
            return [Signal(f"you answered {len(delays) or 'none'} of the last {len(past)} from {name}", points)]
        return []

    def _writing(self, name: str, at: float) -> list[Signal]:
        written = bisect_left(self._sent, at)
        if not written:
            return []
        signals = [
            Signal(f"you often write to {name}", 9) if written >= OFTEN else Signal(f"you have written to {name}", 6)
        ]
        return signals + [Signal(f"you wrote to {name} this week", 3)] * (
            at - self._sent[written - 1] < _RECENT_EXCHANGE
        )


def _answer(letter: PastMessage, replies: list[float]) -> float | None:
    following = bisect_left(replies, letter.at)
    return replies[following] if following < len(replies) and replies[following] - letter.at < _ANSWER_WINDOW else None
