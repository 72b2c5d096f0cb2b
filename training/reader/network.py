"""The two networks. They differ in their body; both answer with the heads of `mailday.reader.acts.heads`."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from mailday.reader.acts import heads
from mailday.reader.acts.vocabularies import HASHED_WORDS
from mailday.reader.acts.windows import BETWEEN, LONGEST_WINDOW, MARK_VALUES, QUOTED, SUBJECT

PADDING = -3  # in place of a row
MARKS = 13
_DROPOUT = 0.1
_FAR = -1e4
_POINTER_WIDTH = 24
_REACH = 3  # sentences, beyond which all distances are alike


class MarkVectors(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(MARKS * MARK_VALUES, width))

    def forward(self, marks: Tensor) -> Tensor:
        chosen = (marks[..., None] == torch.arange(MARK_VALUES)).flatten(2).float()
        return chosen @ self.table


class BertLayer(nn.Module):
    """Its parts are named after the base model's, so that `weights.py` can find what each began as."""

    def __init__(self, width: int, attention_heads: int) -> None:
        super().__init__()
        self.split = (attention_heads, width // attention_heads)
        self.query, self.key, self.value, self.mixed = (nn.Linear(width, width) for _ in range(4))
        self.wide, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width, 1e-12), nn.LayerNorm(width, 1e-12)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        shape = (states.shape[0], -1, *self.split)
        parts = (part(states).reshape(shape).transpose(1, 2) for part in (self.query, self.key, self.value))
        attended = functional.scaled_dot_product_attention(*parts, attn_mask=mask).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self._thinned(self.mixed(attended)))
        return self.second_norm(states + self._thinned(self.narrow(functional.gelu(self.wide(states)))))  # type: ignore[no-any-return]

    def _thinned(self, change: Tensor) -> Tensor:
        """Dropout, with one draw for all the messages of a batch: drawing is slow on a processor."""
        return change * functional.dropout(torch.ones_like(change[:1]), _DROPOUT) if self.training else change


BASE_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mixed": "attention.output.dense",
    "wide": "intermediate.dense",
    "narrow": "output.dense",
    "first_norm": "attention.output.LayerNorm",
    "second_norm": "output.LayerNorm",
}


class Encoder(nn.Module):
    """The base model. Its word vectors are not trained, so they need not be shipped."""

    def __init__(self, weights: Path) -> None:
        super().__init__()
        base = load_file(weights)
        self.words = nn.Embedding.from_pretrained(base["embeddings.word_embeddings.weight"])
        self.width = self.word_width = self.words.embedding_dim
        places = base["embeddings.position_embeddings.weight"][:LONGEST_WINDOW]
        self.places = nn.Parameter(places + base["embeddings.token_type_embeddings.weight"][0])
        self.norm = nn.LayerNorm(self.width, 1e-12)
        self.norm.load_state_dict({name: base[f"embeddings.LayerNorm.{name}"] for name in ("weight", "bias")})
        depth = len({name.split(".")[2] for name in base if name.startswith("encoder.layer.")})
        self.layers = nn.ModuleList(BertLayer(self.width, 12) for _ in range(depth))
        for number, layer in enumerate(self.layers):
            parts = (name.split(".") for name in layer.state_dict())
            layer.load_state_dict({f"{a}.{b}": base[f"encoder.layer.{number}.{BASE_NAMES[a]}.{b}"] for a, b in parts})

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        states = functional.dropout(self.norm(vectors + self.places[: vectors.shape[1]]), 0.1, self.training)
        mask = None if torch.jit.is_tracing() else present[:, None, None, :]  # type: ignore[attr-defined]
        for layer in self.layers:
            states = layer(states, mask)
        return states


class Convolutions(nn.Module):
    """The built-in model's body, trained from nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.width = self.word_width = 64
        self.words = nn.Embedding(HASHED_WORDS, self.width)
        nn.init.zeros_(self.words.weight)  # a word that was never seen says nothing
        steps = (1, 2, 4, 1)
        self.layers = nn.ModuleList(nn.Conv1d(self.width, 2 * self.width, 3, padding=s, dilation=s) for s in steps)
        self.norms = nn.ModuleList(nn.LayerNorm(self.width) for _ in steps)

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        states = functional.dropout(vectors, 0.3, self.training)
        for layer, norm in zip(self.layers, self.norms, strict=True):
            gated = functional.glu(layer((states * present[..., None]).transpose(1, 2)), 1)
            states = norm(states + gated.transpose(1, 2))
        return states


class Network(nn.Module):
    def __init__(self, body: Encoder | Convolutions) -> None:
        super().__init__()
        width, hidden, pointers = body.width, 192, len(heads.POINTERS)
        self.body = body
        self.marks_below, self.marks_above = MarkVectors(width), MarkVectors(width)
        self.weigh = nn.Linear(width, 1)
        self.sentence = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * width, hidden), nn.GELU())
        self.in_context = nn.Sequential(nn.Linear(3 * hidden, hidden), nn.GELU())
        self.of_sentence = nn.Linear(hidden, sum(heads.OF_SENTENCE.values()))
        self.of_window = nn.Linear(width + hidden, sum(heads.OF_WINDOW.values()))
        self.asking = nn.Linear(hidden, pointers * _POINTER_WIDTH)
        self.found = nn.Linear(width, pointers * (_POINTER_WIDTH + 1))
        self.nearness = nn.Embedding(2 * _REACH + 4, pointers)
        nn.init.zeros_(self.nearness.weight)

    def forward(self, vectors: Tensor, marks: Tensor, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Scores by sentence, for the window, and by pointer, sentence and piece."""
        present = rows != PADDING
        # The factors set how fast each learns: marks must not drown the word vectors.
        states = self.body(vectors + 0.1 * self.marks_below(marks), present) + 2 * self.marks_above(marks)
        numbers = torch.arange(rows.max().clamp(min=0) + 1)[None, :, None]  # type: ignore[call-overload]
        inside = rows[:, None, :] == numbers
        share = inside / inside.sum(2, keepdim=True).clamp(min=1)
        stress = (self.weigh(states).transpose(1, 2) + ~inside * _FAR).softmax(2) * inside
        alone = self.sentence(torch.cat([share @ states, stress @ states], 2)) * (share.sum(2, keepdim=True) > 0)
        before = functional.pad(alone, (0, 0, 1, 0))[:, :-1]
        strongest = alone.amax(1, keepdim=True).clamp(min=0)
        sentences = alone + self.in_context(torch.cat([alone, before, strongest.expand_as(alone)], 2))
        whole = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        of_window = self.of_window(torch.cat([whole, strongest[:, 0]], 1))
        return self.of_sentence(sentences), of_window, self._pointers(sentences, states, rows, numbers)

    def _pointers(self, sentences: Tensor, states: Tensor, rows: Tensor, numbers: Tensor) -> Tensor:
        shape = (states.shape[0], -1, len(heads.POINTERS))
        asking = self.asking(sentences).reshape(*shape, _POINTER_WIDTH).transpose(1, 2) / _POINTER_WIDTH**0.5
        found = self.found(states).reshape(*shape, _POINTER_WIDTH + 1).permute(0, 2, 3, 1)
        rows = rows[:, None, :]
        distance = (rows - numbers).clamp(-_REACH, _REACH) + _REACH
        for step, row in enumerate((SUBJECT, QUOTED, BETWEEN), 2 * _REACH + 1):
            distance = torch.where(rows == row, step, distance)
        nearness = 8 * self.nearness(distance).permute(0, 3, 1, 2)
        return asking @ found[:, :, 1:] + found[:, :, :1] + nearness + (rows == PADDING)[:, None] * _FAR  # type: ignore[no-any-return]
