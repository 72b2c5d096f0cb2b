"""What the fold asks the trees about in a mailbox, with the answers that its labels give."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple
from unittest.mock import patch

from mailday.agenda.kinds.tasks import TrackedTask
from mailday.agenda.kinds.tasks.bearing import signals, verdicts
from mailday.agenda.kinds.tasks.bearing.overlap import share, stems_of
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from training.bearing.mailboxes import Box

_UNDECIDED = 0.25  # a chance that neither holds a rule back nor settles anything
_MAY = 0.5  # what it costs to lose a record that reasonable people would differ on


class Pair(NamedTuple):
    question: str  # "settles" or "repeats"
    box: str
    is_real: bool
    signals: dict[str, float]
    is_so: bool
    weight: float


def _label_of(tracked: TrackedTask, box: Box) -> Box | None:
    """Of the lines on its mail and its side, the one that is worded most like it."""
    words = stems_of(f"{tracked.record.title} {tracked.matter} {tracked.quote}")
    on_its_mail = [one for one in box["labels"] if tracked.record.email_id in one["email_ids"]]
    for sides in [("wait",)] if tracked.group == "followup" else [("owe", "bill"), ("event",)]:
        if lines := [one for one in on_its_mail if one["side"] in sides]:
            return max(lines, key=lambda one: share(stems_of(" ".join([one["title"], *one["about"]])), words))  # type: ignore[no-any-return]
    return None


def _is_over(line: Box, at: datetime) -> bool:
    is_closed = line["closes"] and datetime.fromisoformat(line["closes"]) < at
    return bool(is_closed or (line["until"] and line["until"] < f"{at:%Y-%m-%d}"))


def pairs_of(box: Box, fold: Callable[[], None]) -> list[Pair]:
    """The rules alone make the records, so that the old trees leave no mark on the new."""
    pairs: list[Pair] = []

    def note(question: str, its: dict[str, float], is_so: bool, line: Box | None) -> None:
        is_harmless = not is_so and (line is None or line["need"] == "may")
        pairs.append(Pair(question, box["name"], box["is_real"], its, is_so, _MAY if is_harmless else 1))

    def weigh(ledger: Ledger, mail: ThreadedMail) -> None:
        for tracked, its in signals.of_settling(ledger, mail):
            ledger.settling.append((tracked, _UNDECIDED))
            line = _label_of(tracked, box)
            if line and not _is_over(line, mail.at):
                note("settles", its, line["closed_by"] == mail.message.id, line)

    def repeating(ledger: Ledger, mail: ThreadedMail, new: TrackedTask) -> signals.Weighed:
        for old, its in of_repeating(ledger, mail, new):
            if any(lines := [_label_of(one, box) for one in (old, new)]):
                note("repeats", its, lines[0] is lines[1], lines[0])
        return []

    of_repeating = signals.of_repeating
    with patch.object(verdicts, "weigh", weigh), patch.object(signals, "of_repeating", repeating):
        fold()
    return pairs
