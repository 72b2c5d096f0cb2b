"""Rebuilds the sentence model's weights and prints its cross-validated scores."""

import argparse
import json
import math
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold

from mailday.reader.intents.forms import Clause, find_clauses
from mailday.reader.intents.judge import judge
from mailday.reader.intents.lexicon import DATA, read_sections
from mailday.reader.intents.model import BIAS, Head, features, score, term_value
from mailday.reader.intents.tokens import Sentence

FOLDS = 5
INVERSE_PENALTY = 6.0
CUE_SCALE = 0.15  # a smaller scale penalises the cues' weights more than the terms'
FEWEST_SIGHTINGS = 2
SMALLEST_WEIGHT = 0.15
OWN_WEIGHT = 0.5  # the project's sentences are picked to be hard, so they are no fair sample


class Example(NamedTuple):
    sentence: Sentence
    clauses: list[Clause]
    label: bool
    weight: float = 1.0


def example(text: str, label: bool, weight: float = 1.0) -> Example:
    sentence = Sentence(" ".join(text.split()))
    return Example(sentence, find_clauses(sentence), label, weight)


def leaning(positives: int, count: int, odds: float) -> float:
    """Grows with how far a feature's odds of a positive label are from the `odds` of all features."""
    return 0.3 + 0.7 * abs(math.log((positives + 1) / (count - positives + 1) / odds))


def fit(examples: list[Example]) -> dict[str, float]:
    """Logistic regression, less the rare features and the weights that hardly count.

    A feature that leans clearly to one label is scaled up, so that its weight is penalised less.
    """
    found = [features(each.sentence, each.clauses) for each in examples]
    sightings = Counter(feature for terms, cues in found for feature in terms + cues)
    in_positives = Counter(
        feature for each, (terms, cues) in zip(examples, found, strict=True) if each.label for feature in terms + cues
    )
    all_cues = {cue for _, cues in found for cue in cues}
    odds = in_positives.total() / (sightings.total() - in_positives.total())
    scales = {
        feature: leaning(in_positives[feature], count, odds) * (CUE_SCALE if feature in all_cues else 1)
        for feature, count in sightings.items()
        if count >= FEWEST_SIGHTINGS
    }
    rows = [dict.fromkeys(terms, term_value(len(terms))) | dict.fromkeys(cues, 1.0) for terms, cues in found]
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        [{feature: value * scales[feature] for feature, value in row.items() if feature in scales} for row in rows]
    )
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=1000)
    model.fit(matrix, [each.label for each in examples], sample_weight=[each.weight for each in examples])
    weights = {
        feature: weight * scales[feature]
        for feature, weight in zip(vectorizer.feature_names_, model.coef_[0], strict=True)
        if abs(weight) >= SMALLEST_WEIGHT
    }
    weights[BIAS] = weights.get(BIAS, 0) + model.intercept_[0]
    return {feature: round(float(weight), 2) for feature, weight in weights.items()}


def held_out_weights(scored: list[Example], extra: list[Example]) -> list[dict[str, float]]:
    """For each scored example, weights that were fitted without its fold."""
    weights: dict[int, dict[str, float]] = {}
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    for train, test in folds.split(scored, [each.label for each in scored]):
        weights |= dict.fromkeys(test, fit([scored[at] for at in train] + extra))
    return [weights[at] for at in range(len(scored))]


def finds_ask(sentence: Sentence, weights: dict[str, float]) -> bool:
    findings = judge(sentence, among=1, scorer=lambda _, *parsed: score(weights, *parsed))
    return any(finding.kind != "promise" for finding in findings)


def report(name: str, scored: list[Example], extra: list[Example], *, with_rules: bool) -> None:
    pairs = list(zip(scored, held_out_weights(scored, extra), strict=True))
    guesses = {"model alone": [score(weights, each.sentence, each.clauses) >= 0.5 for each, weights in pairs]}
    if with_rules:
        guesses["with rules"] = [finds_ask(each.sentence, weights) for each, weights in pairs]
    for method, guessed in guesses.items():
        labels = [each.label for each in scored]
        precision, recall, f1, _ = precision_recall_fscore_support(labels, guessed, average="binary")
        print(f"{name} ({len(scored)}), {method}: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")


def write(head: Head, weights: dict[str, float]) -> None:
    lines = ["# Weight, then feature. Written by training/train.py: do not edit."]
    lines += [f"{weight}\t{feature}" for feature, weight in sorted(weights.items())]
    (DATA / f"{head}.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def load(parakweet: Path) -> tuple[list[Example], list[Example], list[Example]]:
    """The public examples of asks, the project's own, and the project's examples of promises."""
    rows = map(json.loads, parakweet.read_text(encoding="utf-8").splitlines())
    public = [example(row["text"], row["request"]) for row in rows]
    labelled = list(read_sections(Path(__file__).with_name("sentences.txt")))
    own = [example(text, label == "ask", OWN_WEIGHT) for label, text in labelled]
    promises = [
        Example(each.sentence, [clause], label == "promise")
        for each, (label, _) in zip(own, labelled, strict=True)
        for clause in each.clauses
        if clause.form == "promise" and label != "ask"
    ]
    return public, own, promises


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parakweet", type=Path, help="the Parakweet training sentences, as JSON Lines")
    public, own, promises = load(parser.parse_args().parakweet)
    write("asks", fit(public + own))
    write("promises", fit(promises))
    report("Asks, Parakweet", public, own, with_rules=True)
    report("Asks, own", own, public, with_rules=True)
    report("Promises, own", promises, [], with_rules=False)


if __name__ == "__main__":
    main()
