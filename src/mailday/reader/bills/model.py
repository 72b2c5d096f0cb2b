"""Weighs the signs of a mail that names a sum, with the weights that training/bills.py fits."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import exp
from typing import get_args

from mailday.reader.bills.amounts import sum_owed
from mailday.reader.bills.kinds import TO_PAY, BillingEvidence, BillingKind, kind_of
from mailday.reader.bills.signs import has_large_sum, signs_of
from mailday.text.datafiles import DATA

Weights = Mapping[str, Sequence[float]]  # for each sign, one weight for each of KINDS
KINDS: tuple[BillingKind | None, ...] = (*get_args(BillingKind), None)
BIAS = "bias"
WEIGHTS_FILE = DATA / "billing/weights.tsv"

# The chance that a kind must reach. A missed bill is worse than a false one, but a false one never expires.
_DATED_BILL = 0.4
_UNDATED_BILL = 0.55
_DOUBTED_BILL = 0.9
_OTHER_KIND = 0.5
_TO_OVERRULE = 0.6
_TO_KEEP_BILL = 0.25


@cache
def _shipped_rows() -> dict[str, str]:
    return dict(line.split("\t", 1) for line in WEIGHTS_FILE.read_text(encoding="utf-8").splitlines()[1:])


def _shipped(signs: Iterable[str]) -> Weights:
    """Most rows are never needed, so their numbers are read only on use."""
    rows = _shipped_rows()
    return {sign: list(map(float, rows[sign].split("\t"))) for sign in signs if sign in rows}


def weighed_kind(evidence: BillingEvidence, weights: Weights | None = None) -> BillingKind | None:
    """The phrases' verdict stands unless the signs clearly say otherwise; where they give none, the signs decide."""
    by_phrases = kind_of(evidence)
    signs = signs_of(evidence, by_phrases) | {BIAS: 1.0}
    chances = _chances(signs, weights or _shipped(signs))
    to_pay = sum(chances[kind] for kind in TO_PAY)
    likeliest = max(KINDS, key=chances.__getitem__)
    how_to_pay = max(TO_PAY, key=chances.__getitem__)
    if by_phrases in TO_PAY:
        if to_pay < _TO_KEEP_BILL and (likeliest or not evidence.is_formal):
            return likeliest
        return how_to_pay if chances[how_to_pay] >= _TO_OVERRULE else by_phrases
    if to_pay >= _bar_for_bill(evidence, by_phrases) and _could_be_bill(evidence):
        return how_to_pay
    # A false receipt could close a real bill, so the sum must stand in the mail's own words.
    if not evidence.body.with_sum:
        return by_phrases
    is_clear = chances[likeliest] >= (_TO_OVERRULE if by_phrases else _OTHER_KIND)
    return likeliest if is_clear and likeliest not in TO_PAY else by_phrases


def _bar_for_bill(evidence: BillingEvidence, by_phrases: BillingKind | None) -> float:
    if evidence.says("elsewhere", "handling", "deal") or has_large_sum(evidence):
        return _DOUBTED_BILL
    if by_phrases:
        return _TO_OVERRULE
    return _DATED_BILL if evidence.deadline or evidence.last_day else _UNDATED_BILL


def _could_be_bill(evidence: BillingEvidence) -> bool:
    """A rate or a late fee alone is no sum to pay."""
    money = sum_owed(evidence.sheet, "")
    return bool(money and money.amount > 0) and not evidence.says("denial")


def _chances(signs: Mapping[str, float], weights: Weights) -> dict[BillingKind | None, float]:
    known = [(strength, weights[sign]) for sign, strength in signs.items() if sign in weights]
    odds = [exp(sum(strength * row[column] for strength, row in known)) for column in range(len(KINDS))]
    return {kind: one / sum(odds) for kind, one in zip(KINDS, odds, strict=True)}
