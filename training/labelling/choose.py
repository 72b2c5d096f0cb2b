"""Prints the ids of the messages to label next: python -m training.labelling.choose POOL COUNT.

They are those of which a sparse model, fitted to the labels so far, is least sure whether they hold an item.
"""

import json
import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from training.labelling.pool import PoolMessage, owners, read_pool

LABELS = Path(__file__).parents[1] / "labels" / "pool"


def _text(message: PoolMessage) -> str:
    size = min(len(message.to + message.cc), 9)
    return f"recipients{size} {message.subject} {message.body[: min(message.history_start, 1500)]}"


def least_sure(pool: list[PoolMessage], count: int) -> list[PoolMessage]:
    """In the order of their mailboxes and dates. The mailboxes that are held out take no part."""
    files = {
        path.stem: list(map(json.loads, path.read_text(encoding="utf-8").splitlines())) for path in LABELS.iterdir()
    }
    held_out = {label["mailbox"] for label in files.pop("held-out")}
    has_item = {label["id"]: bool(label["items"]) for labels in files.values() for label in labels}
    known, addresses = [message for message in pool if message.id in has_item], owners(pool)
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, token_pattern=r"\w+|\?"),
        LogisticRegression(C=5, max_iter=1000),
    ).fit(list(map(_text, known)), [has_item[message.id] for message in known])
    seen = set(map(_text, known))
    wanted = (m for m in pool if m.mailbox not in held_out and addresses[m.mailbox] and m.sentences())
    rest = {text: message for message in wanted if (text := _text(message)) not in seen}
    doubts = sorted(zip(abs(model.predict_proba(list(rest))[:, 1] - 0.5), rest, strict=True))
    return sorted((rest[text] for _, text in doubts[:count]), key=lambda message: (message.mailbox, message.date))


if __name__ == "__main__":
    print("\n".join(message.id for message in least_sure(list(read_pool(Path(sys.argv[1]))), int(sys.argv[2]))))
