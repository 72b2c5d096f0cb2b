"""Prints the ids of unlabelled mail that the reader is least sure of: python -m training.labelling.choose POOL N."""

import sys
from collections.abc import Iterator
from datetime import UTC
from pathlib import Path

from mailday.mail.parse import parse
from mailday.reader.acts import base_model
from mailday.reader.reader import Reader
from training.labelling.originals import originals
from training.labelling.pool import read_pool
from training.reader.corpus import LABELS, read_labels

# Their mail is scored elsewhere.
_NEVER = frozenset({"crandell-s", "phanis-s"})


def _doubts(pool: Path, base: Path | None) -> Iterator[tuple[float, str]]:
    labelled = {label["id"] for path in LABELS.glob("pool/*.jsonl") for label in read_labels(path)}
    barred = _NEVER | {label["mailbox"] for label in read_labels(LABELS / "pool/held-out.jsonl")}
    messages = read_pool(pool)
    for known in (*messages, *originals(messages)):
        if known.id not in labelled and known.mailbox not in barred:
            own = Reader(UTC, False, known.owner, base).read(parse(known.raw), known.date).own
            chances = [chance for one in own.candidates for chance in (one.confidence, one.to_writer)]
            yield max((min(chance, 1 - chance) for chance in chances), default=0), known.id


if __name__ == "__main__":
    folder = base_model.cached_folder()
    ranked = sorted(_doubts(Path(sys.argv[1]), None if base_model.faulty_files(folder) else folder), reverse=True)
    print("\n".join(name for doubt, name in ranked[: int(sys.argv[2])] if doubt))
