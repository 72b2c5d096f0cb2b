"""Running the two trained networks: the encoder, which rests on the base model, and the small built-in one."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from mailday.reader.acts import base_model, heads
from mailday.reader.acts.vocabularies import hashed_words, word_pieces
from mailday.reader.acts.windows import Tokenise, Window

SHIPPED = Path(__file__).with_name("weights")
Floats = NDArray[np.float32]


class Scores(NamedTuple):
    of_sentence: dict[str, Floats]  # probabilities, by head, row and choice
    of_window: dict[str, Floats]
    pointers: dict[str, Floats]  # logarithms of odds, by pointer, row and piece


class Network:
    def __init__(self, graph: Path, tokenise: Tokenise, words: Floats, weights: dict[str, NDArray[np.int8]]) -> None:
        """`weights` are those that the graph leaves out."""
        self.tokenise, self._words = tokenise, words
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # processes share out the cores, and threads do not survive their start
        options.log_severity_level = 3
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(matrix) for matrix in weights.values()]
        if values:
            options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def score(self, window: Window) -> Scores:
        """One at a time: in a batch, the rounding to 8 bits would depend on the other mail."""
        inputs = {
            "vectors": self._words[[piece.word for piece in window.pieces]][None],
            "marks": np.array([window.marks], np.int64),
            "rows": np.array([window.rows], np.int64),
        }
        of_sentence, of_window, pointers = (output[0] for output in self._session.run(None, inputs))
        return Scores(
            _probabilities(of_sentence, heads.OF_SENTENCE),
            _probabilities(of_window, heads.OF_WINDOW),
            dict(zip(heads.POINTERS, pointers, strict=True)),
        )


def _probabilities(scores: Floats, sizes: dict[str, int]) -> dict[str, Floats]:
    odds = np.exp(scores.clip(-30, 30))
    return {name: odds[..., at] / odds[..., at].sum(-1, keepdims=True) for name, at in heads.columns(sizes).items()}


def rounded(matrix: Floats, steps: Floats) -> NDArray[np.int8]:
    """One of the base model's matrices as the graph takes it. Shipped weights are differences from this."""
    whole: NDArray[np.int8] = np.rint(matrix / steps[:, None]).astype(np.int8).T.copy()
    return whole


@cache
def network(base: Path | None, trained: Path = SHIPPED) -> Network:
    """With no folder of the base model, the built-in one."""
    if base is None:
        with np.load(trained / "built-in.npz") as saved:
            return Network(trained / "built-in.onnx", hashed_words, saved["words"] * saved["step"], {})
    from safetensors import safe_open

    with safe_open(base / base_model.WEIGHTS, "numpy") as pretrained, np.load(trained / "encoder.npz") as saved:
        weights = {
            name: rounded(pretrained.get_tensor(name), saved[f"{name}.steps"]) + saved[name]
            for name in saved.files
            if not name.endswith(".steps")
        }
        words = pretrained.get_tensor("embeddings.word_embeddings.weight")
    return Network(trained / "encoder.onnx", word_pieces(base / base_model.VOCABULARY), words, weights)
