"""How far two labellings of the same mail agree: python -m training.labelling.agreement."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

from training.reader.corpus import LABELS, read_labels

Label = dict[str, Any]

# One reading labelled both this part and the second opinion, so they are not independent.
_NOT_INDEPENDENT = "11.jsonl"


def _has(side: str, *needs: str, event: bool = False) -> Callable[[Label], bool]:
    return lambda label: any(item[side] in needs and (item["act"] == "event") == event for item in label["items"])


_QUESTIONS: dict[str, Callable[[Label], Hashable]] = {
    "a duty for the owner": _has("owner", "must", "may"),
    "one that the owner must do": _has("owner", "must"),
    "a duty for the writer": _has("writer", "must", "may"),
    "an event for the owner": _has("owner", "must", "may", event=True),
    "the genre": lambda label: label["genre"],
    "what a reply does": lambda label: label.get("reply", {}).get("does"),
}


def main() -> None:
    paths = [path for path in LABELS.glob("pool/[0-9]*.jsonl") if path.name != _NOT_INDEPENDENT]
    first = {label["id"]: label for path in paths for label in read_labels(path)}
    pairs = [(first[one["id"]], one) for one in read_labels(LABELS / "pool/second-opinion.jsonl") if one["id"] in first]
    for name, ask in _QUESTIONS.items():
        answers = [(ask(one), ask(other)) for one, other in pairs if ask(one) is not None]
        same = sum(one == other for one, other in answers) / len(answers)
        ones, others = (Counter(side) for side in zip(*answers, strict=True))
        by_chance = sum(ones[answer] * others[answer] for answer in ones) / len(answers) ** 2
        print(f"{name}: {same:.1%} of {len(answers)} agree, kappa {(same - by_chance) / (1 - by_chance):.2f}")


if __name__ == "__main__":
    main()
