"""Trains and scores how mail bears on open records: uv run --group training -m training.bearing POOL."""

import argparse
from functools import partial
from pathlib import Path
from unittest.mock import patch

from mailday.agenda.kinds.tasks.bearing import overlap
from mailday.agenda.kinds.tasks.bearing.learned import SHIPPED, Learned
from mailday.core.codec import encode
from training.bearing import trees
from training.bearing.mailboxes import boxes, fold
from training.bearing.pairs import pairs_of
from training.bearing.words import word_weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path, help="the Enron messages, as MAILBOX/inbox and MAILBOX/sent")
    parser.add_argument("--homes", type=Path, default=Path(".checkpoints/homes"), help="delete it to read all anew")
    arguments = parser.parse_args()
    weights = word_weights(arguments.pool)
    with patch.object(overlap, "learned", lambda: Learned(weights, [], [])):
        pairs = [
            pair
            for encoder in ("hub", "off")
            for box in boxes()
            for pair in pairs_of(box, partial(fold, box, arguments.pool, arguments.homes, encoder))
        ]
    questions = [[pair for pair in pairs if pair.question == question] for question in ("settles", "repeats")]
    SHIPPED.write_bytes(encode(Learned(weights, *map(trees.fit, questions))) + b"\n")
    for some in questions:
        trees.report(some)


main()
