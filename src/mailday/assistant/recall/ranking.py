"""The chance that each excerpt is the answer, and that none is."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from mailday.assistant.recall.signals import Signals
from mailday.reader.sentences.encoder import Floats, softmax

SHIPPED = Path(__file__).with_name("ranker.npz")


@cache
def _weights(path: Path) -> dict[str, Floats]:
    with np.load(path) as saved:
        return dict(saved)


def chances(rows: Sequence[Signals], trained: Path = SHIPPED) -> list[float]:
    """What they lack of 1 is the chance that the mail has no answer."""
    weights = _weights(trained)
    signals = np.array([[row[str(name)] for name in weights["names"]] for row in rows], np.float32)
    hidden = np.maximum(signals @ weights["inner"] + weights["bias"], 0)
    scores = hidden @ weights["outer"] + signals @ weights["direct"]
    return list(map(float, softmax(np.append(scores, weights["nothing"]))[:-1]))
