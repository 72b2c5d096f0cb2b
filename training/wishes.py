"""Trains the two models that take a typed rule apart: `uv run --with torch -m training.wishes [--built-in]`.

Every twelfth sentence is left out and scored. It takes about twenty minutes.
"""

import argparse
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mailday.reader.acts import base_model
from mailday.reader.sentences import wish_tagger as tagging
from mailday.reader.sentences.encoder import WIDTH, SentenceEncoder
from mailday.reader.sentences.wish_tagger import HEADS, SHIPPED, TAGS, WORD, WishTagger
from training.reader.network import BASE_NAMES, Encoder

LABELS = Path(__file__).with_name("labels") / "wishes"
_MARK = re.compile(r"\[([a-z-]+) ([^\]]+)\]")
_SIZES = [len(choices) for choices in HEADS.values()]
_RANK, _BATCH, _UNKNOWN = 16, 32, -100


class Example(NamedTuple):
    effects: tuple[str, ...]
    marked: str

    @property
    def text(self) -> str:
        return _MARK.sub(r"\2", self.marked)

    def words_and_tags(self) -> tuple[list[str], list[int]]:
        words, tags, pieces = [], [], _MARK.split(self.marked)
        for plain, mark, inside in zip(pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""], strict=True):
            words += (before := WORD.findall(plain)) + (marked := WORD.findall(inside))
            tags += [0] * len(before) + [TAGS.index(f"{'next' if n else 'first'} {mark}") for n in range(len(marked))]
        return words, tags if self.effects else [_UNKNOWN] * len(tags)

    def answers(self) -> list[int]:
        if not self.effects:
            return [0, *[_UNKNOWN] * (len(HEADS) - 1)]
        named = ("rule", *self.effects)
        return [next((choices.index(one) for one in named if one in choices), 0) for choices in HEADS.values()]


def examples() -> list[Example]:
    lines = (line for path in sorted(LABELS.glob("train-*.tsv")) for line in path.read_text("utf-8").splitlines())
    pairs = (line.split("\t") for line in lines)
    return [Example(() if effect == "none" else tuple(effect.split("+")), marked) for effect, marked in pairs]


def varied(some: Sequence[Example], dice: random.Random) -> Iterator[Example]:
    """With other names and topics, in other case, and with slips, so that it learns the frame of a sentence."""
    pools: dict[str, list[str]] = {}
    for mark, words in (found for one in some for found in _MARK.findall(one.marked)):
        pools.setdefault(mark.removeprefix("not-"), []).append(words)

    def swap(found: re.Match[str]) -> str:
        return f"[{found[1]} {dice.choice(pools[found[1].removeprefix('not-')]) if dice.random() < 0.45 else found[2]}]"

    def slip(found: re.Match[str]) -> str:
        word, at = found[0], dice.randrange(1, len(found[0]) - 1)
        slips = [word[:at] + word[at + 1 :], word[:at] + word[at + 1] + word[at] + word[at + 2 :]]
        return dice.choice(slips) if dice.random() < 0.04 else word

    for one in some:
        marked = re.sub(r"(?<![\[-])\b[a-z]{5,}", slip, _MARK.sub(swap, one.marked))
        if (luck := dice.random()) < 0.25:
            marked = marked.lower().rstrip(".")
        elif luck < 0.28:
            marked = re.sub(r"\[[A-Z-]+", lambda found: found[0].lower(), marked.upper())
        yield one._replace(marked=marked)


def _padded(rows: Sequence[Sequence[int]], value: int = 0) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, value)


class Adapted(nn.Module):
    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(_RANK, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, _RANK))

    def forward(self, states: Tensor) -> Tensor:
        return self.base(states) + states @ self.down.T @ self.up.T


class WithEncoder(nn.Module):
    file, epochs, rate = "encoder.npz", 8, 2e-3

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.pieces, self.body = SentenceEncoder(folder), Encoder(folder / base_model.WEIGHTS).requires_grad_(False)
        for layer in self.body.layers:
            for name in (name for name in BASE_NAMES if "norm" not in name):
                setattr(layer, name, Adapted(getattr(layer, name)))
        self.shapes = nn.Parameter(torch.zeros(tagging.SHAPES, WIDTH))
        self.heads, self.tags = nn.Linear(2 * WIDTH, sum(_SIZES)), nn.Linear(WIDTH, len(TAGS))

    def forward(self, sentences: Sequence[list[str]]) -> tuple[Tensor, Tensor]:
        pieces, shapes, firsts = map(
            _padded, zip(*(tagging.word_pieces(self.pieces, s) for s in sentences), strict=True)
        )
        present = (pieces > 0)[..., None]
        states = self.body(self.body.words(pieces) + 0.1 * self.shapes[shapes], pieces > 0)
        whole = torch.cat([(states * present).sum(1) / present.sum(1), states.masked_fill(~present, -1e4).amax(1)], 1)
        of_words = states.gather(1, firsts[..., None].expand(-1, -1, WIDTH))
        return self.heads(functional.dropout(whole, 0.1, self.training)), self.tags(of_words)

    def shipped(self) -> dict[str, Tensor]:
        found = {"shapes": 0.1 * self.shapes}
        for name in ("heads", "tags"):
            found |= {name: getattr(self, name).weight.T, f"{name}.bias": getattr(self, name).bias}
        for number, layer in enumerate(self.body.layers):
            for name, part in (pair for pair in layer.named_children() if isinstance(pair[1], Adapted)):
                matrix = f"encoder.layer.{number}.{BASE_NAMES[name]}.weight"
                found |= {f"{matrix}.up": part.up, f"{matrix}.down": part.down}
        return found


class BuiltIn(nn.Module):
    file, epochs, rate = "built-in.npz", 14, 2e-2

    def __init__(self) -> None:
        super().__init__()
        self.heads, self.tags = (nn.Parameter(torch.zeros(tagging.FEATURES, n)) for n in (sum(_SIZES), len(TAGS)))

    def _summed(self, table: Tensor, rows: Sequence[list[int]]) -> Tensor:
        features = _padded(rows, -1)
        kept = functional.dropout((features >= 0).float(), 0.3, self.training)
        return functional.embedding_bag(features.clamp(min=0), table, mode="sum", per_sample_weights=kept)

    def forward(self, sentences: Sequence[list[str]]) -> tuple[Tensor, Tensor]:
        tags = self._summed(self.tags, [row for words in sentences for row in tagging.word_features(words)])
        by_sentence = nn.utils.rnn.pad_sequence(list(tags.split([len(words) for words in sentences])), True)
        return self._summed(self.heads, list(map(tagging.sentence_features, sentences))), by_sentence

    def shipped(self) -> dict[str, Tensor]:
        """Rounded, so that it compresses."""
        return {"heads": (16 * self.heads).round() / 16, "tags": (16 * self.tags).round() / 16}


def fit(model: WithEncoder | BuiltIn, some: Sequence[Example]) -> None:
    dice, steps = random.Random(0), model.epochs * -(-len(some) // _BATCH)
    optimiser = torch.optim.AdamW([one for one in model.parameters() if one.requires_grad], model.rate)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, model.rate, steps, pct_start=0.1, anneal_strategy="linear"
    )
    for epoch in range(model.epochs):
        rows = sorted(varied(some, dice), key=lambda one: len(one.text) + dice.uniform(0, 12))
        batches, total = [rows[at : at + _BATCH] for at in range(0, len(rows), _BATCH)], 0.0
        for batch in dice.sample(batches, len(batches)):
            words, tags = zip(*(one.words_and_tags() for one in batch), strict=True)
            of_sentence, of_words = model(words)
            answers = torch.tensor([one.answers() for one in batch]).T
            pairs = [*zip(of_sentence.split(_SIZES, 1), answers, strict=True)]
            pairs.append((of_words.flatten(0, 1), _padded(tags, _UNKNOWN).flatten()))
            loss = sum(functional.cross_entropy(*pair, reduction="sum") for pair in pairs) / len(batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 2)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(batches):.3f}", flush=True)


def score(tagger: WishTagger, some: Sequence[Example]) -> str:
    right = passed = wrong_effect = 0
    for one in some:
        wish = tagger.read(one.text)
        parts = [(part.mark, one.text[part.start : part.end]) for part in wish.parts]
        right += set(wish.effects) == set(one.effects) and parts == _MARK.findall(one.marked) * bool(wish.effects)
        passed += bool(one.effects) and not wish.effects
        wrong_effect += bool(wish.effects) and set(wish.effects) != set(one.effects)
    return f"Of {len(some)}: {right} exactly right, {passed} rules not taken, {wrong_effect} with a wrong effect."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--built-in", action="store_true")
    base = None if parser.parse_args().built_in else base_model.cached_folder()
    torch.manual_seed(0)
    if base:
        base_model.download()
    model, everything = WithEncoder(base) if base else BuiltIn(), examples()
    fit(model, [one for number, one in enumerate(everything) if number % 12])
    weights = {name: one.detach().numpy().astype(np.float16) for name, one in model.shipped().items()}
    np.savez_compressed(SHIPPED / model.file, **weights)
    print(score(WishTagger(base), everything[::12]))


if __name__ == "__main__":
    main()
