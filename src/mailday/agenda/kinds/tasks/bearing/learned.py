"""What training made: how much each common word says, and two sets of decision trees."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from msgspec import Struct

from mailday.core.codec import decode

SHIPPED = Path(__file__).with_name("learned.json")

Signals = Mapping[str, float]


class Fork(Struct, frozen=True, array_like=True):
    signal: str
    limit: float
    up_to: "Fork | float"
    above: "Fork | float"


class Learned(Struct, frozen=True):
    word_weights: dict[str, float]  # any other word weighs 1
    settles: list[Fork]
    repeats: list[Fork]


@cache
def learned() -> Learned:
    return decode(SHIPPED.read_bytes(), Learned)


def chance(trees: list[Fork], signals: Signals) -> float:
    """The leaves are logarithms of odds, and add up."""
    total = 0.0
    node: Fork | float
    for node in trees:
        while isinstance(node, Fork):
            node = node.up_to if signals[node.signal] <= node.limit else node.above
        total += node
    return 1 / (1 + math.exp(-total))
