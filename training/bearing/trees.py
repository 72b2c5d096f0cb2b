"""Fitting the trees, and scoring them on mailboxes left out."""

from typing import Any
from zlib import crc32

import lightgbm
import numpy as np
from sklearn.metrics import average_precision_score

from mailday.agenda.kinds.tasks.bearing.learned import Fork, chance
from training.bearing.pairs import Pair

PARTS = 5
_ROUNDS = 260
_SETTINGS = {
    "objective": "binary", "num_leaves": 16, "learning_rate": 0.045, "min_data_in_leaf": 20, "feature_fraction": 0.4,
    "bagging_fraction": 0.8, "bagging_freq": 1, "lambda_l2": 5, "max_bin": 31, "seed": 0, "deterministic": True,
    "force_col_wise": True, "verbose": -1,
}  # fmt: skip
# With so few labels, the trees are told which way these point.
_LIKENESS = (
    "whole whole_with_history shared core texts subjects subject_in_first first_subject_in_text matter_in_text"
    " matter_in_subject quote_in_text ask_in_the_rest whole_lead core_lead quote_in_text_lead"
)
_RISING = {
    "settles": f"{_LIKENESS} is_answered is_delivered delivers thanks past_verbs",
    "repeats": f"{_LIKENESS} ask_in_asks new_matter_in_ask new_matter_in_mail old_matter_in_ask asks titles same_day"
    " same_person is_chased",
}
_FALLING = {"settles": "is_holding is_chased is_unrelated puts_off asks_user", "repeats": ""}


def part_of(box: str) -> int:
    return crc32(box.encode()) % PARTS


def _fork(node: dict[str, Any], names: list[str]) -> Fork | float:
    if "leaf_value" in node:
        return round(float(node["leaf_value"]), 4)
    sides = (_fork(node[side], names) for side in ("left_child", "right_child"))
    return Fork(names[node["split_feature"]], round(node["threshold"], 4), *sides)


def fit(pairs: list[Pair]) -> list[Fork]:
    """All are of one question."""
    question, names = pairs[0].question, list(pairs[0].signals)
    table = np.array([[pair.signals[name] for name in names] for pair in pairs], float)
    ways = [(name in _RISING[question].split()) - (name in _FALLING[question].split()) for name in names]
    data = lightgbm.Dataset(table, np.array([pair.is_so for pair in pairs]), weight=[pair.weight for pair in pairs])
    model = lightgbm.train(_SETTINGS | {"monotone_constraints": ways}, data, _ROUNDS)
    trees = (_fork(tree["tree_structure"], names) for tree in model.dump_model()["tree_info"])
    return [tree for tree in trees if isinstance(tree, Fork)]


def report(pairs: list[Pair]) -> None:
    """Each pair is scored by trees that never saw its mailbox."""
    without = [fit([pair for pair in pairs if part_of(pair.box) != part]) for part in range(PARTS)]
    for name, is_real in (("real", True), ("invented", False)):
        some = [pair for pair in pairs if pair.is_real == is_real and pair.signals["by_encoder"]]
        chances = [chance(without[part_of(pair.box)], pair.signals) for pair in some]
        right = [pair.is_so for pair in some]
        precision = average_precision_score(right, chances)
        print(f"{pairs[0].question}, {name} mail: {sum(right)} of {len(some)} pairs; average precision {precision:.3f}")
