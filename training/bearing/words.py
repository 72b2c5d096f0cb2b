"""How much each common word says about a mail's matter."""

import math
from collections import Counter, defaultdict
from pathlib import Path

from mailday.agenda.kinds.tasks.bearing.overlap import stems_of
from training.labelling.pool import read_pool
from training.reader.corpus import LABELS, read_labels

_RARE, _EVERYWHERE = 0.0015, 0.2  # shares of all messages
_LEAST_MAILBOXES = 25  # one firm's names and deals are rare elsewhere
_LIGHTEST = 0.1


def word_weights(pool: Path) -> dict[str, float]:
    """By its share of the real mail, or of the invented mail of one language, whichever is greater."""
    texts, mailboxes = defaultdict(list), defaultdict(set)
    for message in read_pool(pool):
        texts["real"].append(stems := stems_of(f"{message.subject} {message.body[: message.history_start]}"))
        for stem in stems:
            mailboxes[stem].add(message.mailbox)
    for label in (label for path in LABELS.glob("written/*.jsonl") for label in read_labels(path)):
        texts[label["language"]].append(stems_of(f"{label['subject']} {label['body']}"))
    shares: dict[str, float] = {}
    for source, some in texts.items():
        for stem, count in Counter(stem for stems in some for stem in stems).items():
            if count > 5 and (source != "real" or len(mailboxes[stem]) >= _LEAST_MAILBOXES):
                shares[stem] = max(shares.get(stem, 0), count / len(some))
    scale = math.log(_EVERYWHERE / _RARE)
    weights = {stem: max(_LIGHTEST, round(math.log(_EVERYWHERE / share) / scale, 1)) for stem, share in shares.items()}
    return {stem: weights[stem] for stem in sorted(weights) if weights[stem] < 1}
