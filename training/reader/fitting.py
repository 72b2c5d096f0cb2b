"""The training loop. It saves a checkpoint now and then, and goes on from it."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mailday.reader.acts import heads
from mailday.reader.acts.windows import QUOTED, Marks
from training.reader.examples import UNKNOWN, Example
from training.reader.network import PADDING, Network

_BATCH_PIECES = 1600
_SHUFFLED_TOGETHER = 1000
_DULL_SHARE = 0.25
_QUOTE_DROPPED = 0.1  # many replies quote nothing
_WARM_UP = 0.05
_SAVE_EVERY = 100
_WEIGHTS = {"owner": 2.0, "writer": 1.5, "event_owner": 1.0, "event_writer": 0.5, "reply": 0.7, "genre": 0.4}
_MINOR, _OF_WINDOW, _OF_POINTER = 0.3, 0.4, 0.15
_UNKNOWN_WORD = 100
_DAY = Marks._fields.index("day")


@dataclass(frozen=True)
class Recipe:
    epochs: int
    body_rate: float
    head_rate: float
    words_dropped: float


ENCODER = Recipe(epochs=5, body_rate=1.2e-4, head_rate=1.2e-3, words_dropped=0.04)
BUILT_IN = Recipe(epochs=4, body_rate=5e-3, head_rate=2e-3, words_dropped=0.1)


def batches(examples: list[Example], chance: random.Random) -> list[list[Example]]:
    """Of like length, so that little is padding."""
    examples, found = chance.sample(examples, len(examples)), []
    for start in range(0, len(examples), _SHUFFLED_TOGETHER):
        batch: list[Example] = []
        for example in sorted(examples[start : start + _SHUFFLED_TOGETHER], key=lambda each: len(each.words)):
            if batch and (len(batch) + 1) * len(example.words) > _BATCH_PIECES:
                found.append(batch)
                batch = []
            batch.append(example)
        found.append(batch)
    return chance.sample(found, len(found))


def _padded(batch: list[Example], field: str, filler: int) -> Tensor:
    arrays = [getattr(example, field) for example in batch]
    whole = np.full((len(batch), *np.max([array.shape for array in arrays], 0)), filler, arrays[0].dtype)
    for number, array in enumerate(arrays):
        whole[(number, *map(slice, array.shape))] = array
    return torch.from_numpy(whole)


def predict(network: Network, batch: list[Example], words_dropped: float = 0) -> tuple[Tensor, Tensor, Tensor]:
    words, rows = _padded(batch, "words", 0), _padded(batch, "rows", PADDING)
    if network.training:
        words = words.masked_fill((torch.rand(words.shape) < words_dropped) & (rows >= QUOTED), _UNKNOWN_WORD)
        rows = rows.masked_fill((torch.rand(len(batch), 1) < _QUOTE_DROPPED) & (rows == QUOTED), PADDING)
    return network(network.body.words(words), _padded(batch, "marks", 0), rows)  # type: ignore[no-any-return]


def _choices(scores: Tensor, targets: Tensor, sizes: dict[str, int]) -> Iterator[tuple[str, Tensor]]:
    for number, (name, columns) in enumerate(heads.columns(sizes).items()):
        chosen = scores[..., columns].flatten(0, -2)
        yield name, functional.cross_entropy(chosen, targets[..., number].flatten(), reduction="sum")


def _loss(network: Network, batch: list[Example], recipe: Recipe) -> Tensor:
    of_sentence, of_window, pointers = predict(network, batch, recipe.words_dropped)
    by_sentence = _choices(of_sentence, _padded(batch, "of_sentence", UNKNOWN), heads.OF_SENTENCE)
    loss = sum(_WEIGHTS.get(name, 2 * _MINOR) * part for name, part in by_sentence) / 2
    for name, part in _choices(of_window, _padded(batch, "of_window", UNKNOWN), heads.OF_WINDOW):
        loss += _WEIGHTS[name] * part * (1 if name in ("reply", "genre") else _OF_WINDOW)
    # A day is chosen among the dates that the grammar found.
    is_no_date = _padded(batch, "marks", 0)[..., _DAY] == 0
    is_no_date[:, 0] = False
    of_days = torch.tensor([name.endswith("day") for name in heads.POINTERS])
    pointers = pointers.masked_fill(of_days[None, :, None, None] & is_no_date[:, None, None, :], -1e4)
    right = _padded(batch, "pointers", False)
    known = right.any(3)
    likelihoods = pointers[known].log_softmax(1).masked_fill(~right[known], -1e4).logsumexp(1)
    return (loss - _OF_POINTER * likelihoods.sum()) / 16  # type: ignore[no-any-return]


def fit(network: Network, examples: list[Example], recipe: Recipe, checkpoint: Path) -> None:
    chance, plan = random.Random(0), []
    variants = {each.mail: each.variant + 1 for each in examples}
    for epoch in range(recipe.epochs):
        shown = (each for each in examples if each.variant == (each.mail + epoch) % variants[each.mail])
        plan += batches([each for each in shown if not each.is_dull or chance.random() < _DULL_SHARE], chance)
    trained = {name: weights for name, weights in network.named_parameters() if weights.requires_grad}
    groups = [
        {"params": [w for name, w in trained.items() if name.startswith("body.") == is_body], "lr": rate}
        for is_body, rate in ((True, recipe.body_rate), (False, recipe.head_rate))
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(plan)), (1 - step / len(plan)) / (1 - _WARM_UP))
    )
    parts = (network, optimiser, schedule)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    network.train()
    began, losses = time.monotonic(), []
    for step in range(schedule.last_epoch, len(plan)):
        torch.manual_seed(step)
        loss = _loss(network, plan[step], recipe)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(trained.values(), 2.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == len(plan):
            torch.save([part.state_dict() for part in parts], checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            seconds = time.monotonic() - began
            print(
                f"step {step + 1} of {len(plan)}: loss {np.mean(losses[-_SAVE_EVERY:]):.3f}, {seconds:.0f} s",
                flush=True,
            )
    network.eval()
