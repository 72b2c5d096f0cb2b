"""The base model on short texts, as it was pretrained or with a low-rank adapter."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from mailday.reader.acts import base_model

Floats = NDArray[np.float32]

LAYERS, WIDTH = 6, 384
_HEADS = 12
_START, _END = 101, 102
_PIECES_AT_ONCE = 1024
_MOST_PIECES = 64


class SentenceEncoder:
    def __init__(self, folder: Path, adapter: Mapping[str, Floats] = {}) -> None:
        """An adapter has `NAME.up` and `NAME.down` for each matrix that it changes."""
        self.tokenizer = Tokenizer.from_file(str(folder / base_model.VOCABULARY))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a mail is text
        self._weights = load_file(folder / base_model.WEIGHTS)
        for name in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
            self._weights[name] = self._weights[name] + adapter[f"{name}.up"] @ adapter[f"{name}.down"]

    def _dense(self, name: str, states: Floats) -> Floats:
        changed: Floats = states @ self._weights[f"{name}.weight"].T
        changed += self._weights[f"{name}.bias"]
        return changed

    def _normed(self, name: str, states: Floats) -> Floats:
        states = states - states.mean(-1, keepdims=True)
        states /= np.sqrt((states * states).mean(-1, keepdims=True) + 1e-12)
        normed: Floats = states * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        return normed

    def states(self, texts: Sequence[Sequence[int]], added: Floats | None = None) -> list[Floats]:
        """A vector for each piece of each text. `added` goes on top of the pieces' own vectors."""
        ends = np.cumsum([len(text) for text in texts])[:-1]
        states = (
            self._weights["embeddings.word_embeddings.weight"][np.concatenate(texts)]
            + self._weights["embeddings.position_embeddings.weight"][np.concatenate([range(len(t)) for t in texts])]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normed("embeddings", states if added is None else states + added)
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            parts = (self._dense(f"{layer}.attention.self.{part}", states) for part in ("query", "key", "value"))
            mixed = np.concatenate(list(map(_attended, *(np.split(part, ends) for part in parts))))
            states = self._normed(
                f"{layer}.attention.output", states + self._dense(f"{layer}.attention.output.dense", mixed)
            )
            wide = self._dense(f"{layer}.intermediate.dense", states)
            wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))  # GELU
            states = self._normed(f"{layer}.output", states + self._dense(f"{layer}.output.dense", wide))
        return np.split(states, ends)

    def vectors(self, texts: Sequence[str]) -> Floats:
        """One of length 1 for each text's opening. Texts that mean alike have a product near 1."""
        cut = [text[: 8 * _MOST_PIECES].encode(errors="replace").decode() for text in texts]
        found = [self.tokenizer.encode(text, add_special_tokens=False).ids[: _MOST_PIECES - 2] for text in cut]
        pieces, step = [[_START, *ids, _END] for ids in found], _PIECES_AT_ONCE // _MOST_PIECES
        means = [one.mean(0) for at in range(0, len(pieces), step) for one in self.states(pieces[at : at + step])]
        stacked = np.array(means, np.float32).reshape(-1, WIDTH)
        normed: Floats = stacked / np.linalg.norm(stacked, axis=1, keepdims=True)
        return normed


def _attended(query: Floats, key: Floats, value: Floats) -> Floats:
    query, key, value = (part.reshape(len(part), _HEADS, -1).transpose(1, 0, 2) for part in (query, key, value))
    odds = softmax(query @ key.transpose(0, 2, 1) / (WIDTH // _HEADS) ** 0.5)
    mixed: Floats = (odds @ value).transpose(1, 0, 2).reshape(-1, WIDTH)
    return mixed


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    chances: Floats = odds / odds.sum(-1, keepdims=True)
    return chances


@cache
def pretrained(folder: Path) -> SentenceEncoder:
    return SentenceEncoder(folder)
