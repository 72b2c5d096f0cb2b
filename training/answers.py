"""Trains the ranker of `ask`'s answers: `uv run --with torch -m training.answers [--leave-out BOX...]`.

It scores the mailboxes that were left out, or else those that it was trained on. It takes about five minutes.
"""

import argparse
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from mailday.app.queries.asking import ask
from mailday.app.queries.mail_index import StoredIndex
from mailday.app.sync.importing import Import
from mailday.app.workspace import Workspace
from mailday.assistant.recall.asked import Asked, read_asked
from mailday.assistant.recall.excerpts import Excerpt
from mailday.assistant.recall.ranking import SHIPPED
from mailday.assistant.recall.recalling import candidates
from mailday.assistant.recall.wording import facts_in
from mailday.core.settings import Settings, load_settings
from mailday.reader.sentences.encoder import Floats
from mailday.text.names import full_name

LABELS = Path(__file__).with_name("labels")
_HIDDEN, _STEPS, _RUNS = 16, 200, 3
_OPENING = 400
Row = dict[str, Any]


class Example(NamedTuple):
    names: list[str]
    signals: Floats
    holders: list[list[bool]]  # for each fact, the excerpts that hold it. None at all if the mail has no answer


class _TrainingIndex(StoredIndex):
    """It remembers every vector, and can hide messages."""

    known: ClassVar[dict[str, Floats]] = {}
    hidden: set[int]

    def holders(self, word: str) -> set[int]:
        return super().holders(word) - self.hidden

    def times(self, keys: Iterable[int]) -> dict[int, float]:
        return super().times(set(keys) - self.hidden)

    def vectors(self, texts: Sequence[str]) -> Floats:
        fresh = [text for text in dict.fromkeys(texts) if text not in self.known]
        self.known.update(zip(fresh, super().vectors(fresh), strict=True))
        return np.array([self.known[text] for text in texts])


def questions() -> list[Row]:
    files = sorted((LABELS / "questions").glob("*.jsonl"))
    return [json.loads(line) for path in files for line in path.read_text("utf-8").splitlines()]


def _settings(scratch: Path, name: str, now: str, encoder: str) -> Settings:
    box = json.loads((LABELS / "mornings" / f"{name}.jsonl").read_text("utf-8"))
    given = {"home": scratch / name, "tz": box["zone"], "me": box["me"], "encoder": encoder}
    if not (scratch / name).exists():
        with closing(Workspace(load_settings(given | {"now": box["first"], "encoder": "hub"})[0])) as workspace:
            Import(workspace).paths([LABELS / "mornings" / f"{name}.mbox"])
    return load_settings(given | {"now": now})[0]


@cache
def _workspace(scratch: Path, name: str, now: str, encoder: str) -> Workspace:
    return Workspace(_settings(scratch, name, now, encoder))


def _holds(fact: list[str], asked: Asked, excerpt: Excerpt, settings: Settings) -> bool:
    mail = excerpt.source.mail
    sender = full_name(mail.message.author) if mail and "person" in asked.wants else ""
    is_awaited = excerpt.record and excerpt.record.group == "followup" and excerpt.record.record.status == "open"
    said = " ".join(
        [excerpt.text, sender, "not yet" if is_awaited else "", *facts_in(asked, excerpt, settings).values()]
    ).casefold()
    return any(spelling.casefold() in said for spelling in fact)


def _example(row: Row, workspace: Workspace, hidden: set[int]) -> tuple[Example | None, set[int]]:
    """With the threads that hold its answer. A question whose answer is not among the excerpts teaches nothing."""
    settings, index = workspace.settings, _TrainingIndex(workspace)
    index.hidden, asked = hidden, read_asked(row["question"], settings)
    agenda = workspace.agenda(closed_since=date.min).narrowed(
        lambda one: hidden.isdisjoint(getattr(one, "messages", ()))
    )
    excerpts, signals = candidates(asked, index, agenda)[1:] if asked.terms else ([], [])
    holders = [[_holds(fact, asked, one, settings) for one in excerpts] for fact in row["facts"]]
    holders = [one for one in holders if any(one)]
    if not signals or bool(holders) != bool(row["facts"] and not hidden):
        return None, set()
    holding = (one for fact in holders for one, holds in zip(excerpts, fact, strict=True) if holds)
    keys = {key for one in holding for key in ([one.source.mail.key] if one.source.mail else one.record.messages)}
    table = np.array([list(one.values()) for one in signals], np.float32)
    return Example(list(signals[0]), table, holders), set().union(*map(index.thread, keys))


def examples(rows: Sequence[Row], scratch: Path) -> Iterator[Example]:
    """Each with and without the encoder, and every third also with its answer taken out of the mailbox."""
    for (number, row), encoder in product(enumerate(rows), ("hub", "off")):
        workspace = _workspace(scratch, row["box"], row["now"], encoder)
        whole, holding = _example(row, workspace, set())
        without = _example(row, workspace, holding)[0] if holding and number % 3 == 0 else None
        yield from filter(None, (whole, without))


def fit(some: Sequence[Example], seed: int) -> dict[str, Tensor]:
    """Each fact should get the most chance on any excerpt that holds it; a question with none, on no excerpt."""
    torch.manual_seed(seed)
    signals = torch.tensor(np.concatenate([one.signals for one in some]))
    lengths = torch.tensor([len(one.signals) for one in some])
    present = torch.arange(int(lengths.max())) < lengths[:, None]
    targets = [(number, holders) for number, one in enumerate(some) for holders in one.holders or [[]]]
    wanted = torch.zeros(len(targets), present.shape[1] + 1, dtype=torch.bool)
    for place, (_, holders) in enumerate(targets):
        wanted[place, : len(holders)], wanted[place, -1] = torch.tensor(holders, dtype=torch.bool), not holders
    width, asked = signals.shape[1], [number for number, _ in targets]
    shapes = {"inner": (width, _HIDDEN), "bias": (_HIDDEN,), "outer": (_HIDDEN,), "direct": (width,), "nothing": (1,)}
    weights = {name: nn.Parameter(0.1 * torch.randn(shape)) for name, shape in shapes.items()}
    optimiser = torch.optim.Adam(weights.values(), 0.04)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, _STEPS)
    for _ in range(_STEPS):
        own = (signals @ weights["inner"] + weights["bias"]).relu() @ weights["outer"] + signals @ weights["direct"]
        scores = torch.full(present.shape, -1e4).masked_scatter(present, own)
        scores = torch.cat([scores, weights["nothing"].expand(len(some), 1)], 1).log_softmax(1)[asked]
        loss = -scores.masked_fill(~wanted, -1e4).logsumexp(1).mean()
        decay = 0.001 * weights["direct"].square().sum() + 0.006 * (
            weights["inner"].square().sum() + weights["outer"].square().sum()
        )
        optimiser.zero_grad()
        (loss + decay).backward()
        optimiser.step()
        schedule.step()
    return {name: one.detach() for name, one in weights.items()}


def save(some: Sequence[Example], path: Path) -> None:
    """The mean of several runs, as one wider network."""
    runs = [fit(some, seed) for seed in range(_RUNS)]
    joined = {name: torch.cat([run[name] for run in runs], -1) for name in ("inner", "bias", "outer")}
    joined |= {name: torch.stack([run[name] for run in runs]).mean(0) for name in ("direct", "nothing")}
    joined["outer"] /= _RUNS
    np.savez_compressed(path, names=some[0].names, **{name: one.numpy() for name, one in joined.items()})


def score(rows: Sequence[Row], scratch: Path) -> str:
    right = {True: [], False: []}
    for row in rows:
        answer = ask(_workspace(scratch, row["box"], row["now"], "hub"), row["question"])
        opening = " ".join(answer.answer.split()).casefold()[:_OPENING]
        holds = all(any(spelling.casefold() in opening for spelling in fact) for fact in row["facts"])
        right[bool(row["facts"])].append(holds if row["facts"] else not answer.ids)
    answered, absent = (f"{sum(right[kind])} of {len(right[kind])}" for kind in (True, False))
    return f"Answered rightly: {answered}. Found nothing where there is nothing: {absent}."


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leave-out", nargs="*", default=[], metavar="BOX")
    left_out, rows = parser.parse_args().leave_out, questions()
    save(list(examples([row for row in rows if row["box"] not in left_out], scratch)), SHIPPED)
    print(score([row for row in rows if row["box"] in left_out] or rows, scratch))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
