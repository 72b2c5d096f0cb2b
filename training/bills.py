"""Rebuilds the billing model's weights and prints its cross-validated scores. With --check, only compares them."""

import sys
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parseaddr
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from mailday.core.records import Contact
from mailday.reader.bills.kinds import TO_PAY, BillingEvidence, BillingKind, kind_of
from mailday.reader.bills.model import BIAS, KINDS, WEIGHTS_FILE, Weights, weighed_kind
from mailday.reader.bills.reader import evidence_of
from mailday.reader.bills.signs import signs_of
from mailday.text.facts import Context

HERE = Path(__file__).parent
NOW = datetime(2026, 3, 9, 9, tzinfo=UTC)
FOLDS = 5
INVERSE_PENALTY = 2.0
FEWEST_MAILS = 2
SMALLEST_WEIGHT = 0.04
MOST_DRIFT = 0.06  # rounding, and a weight that falls just short of the smallest
TESTS_WEIGHT = 0.5  # the phrases were written to fit the tests' examples, which therefore flatter them


class Mail(NamedTuple):
    kind: BillingKind | None
    sender: str
    evidence: BillingEvidence
    signs: tuple[dict[str, float], ...]  # as written, and with small print, which must change nothing
    weight: float


def load(path: Path, weight: float = 1.0) -> Iterator[Mail]:
    small_print = (HERE / "bills_small_print.txt").read_text(encoding="utf-8").splitlines()
    for example, footer in zip(path.read_text(encoding="utf-8").split("\n== ")[1:], cycle(small_print)):
        head, expected, text = example.replace("\\t", "\t").split("\n", 2)
        sender, subject = head.split(" | ")
        contact, label = Contact(*parseaddr(sender)), expected.removeprefix("-> ").partition(";")[0]
        country = contact.email.rpartition(".")[2]
        context = Context(NOW, UTC, True, country) if country in ("de", "fr", "es", "nl") else Context(NOW, UTC)
        forms = [evidence_of(subject, body, contact, context) for body in (text, f"{text}\n\n{footer}")]
        signs = tuple(signs_of(form, kind_of(form)) for form in forms)
        yield Mail(None if label == "none" else label, contact.email, forms[0], signs, weight)


def fit(mails: list[Mail]) -> Weights:
    """Logistic regression over all kinds, less the rare signs and the weights that hardly count."""
    seen = Counter(sign for mail in mails for sign in mail.signs[0])
    rows = [(mail, signs) for mail in mails for signs in mail.signs]
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {sign: strength for sign, strength in signs.items() if seen[sign] >= FEWEST_MAILS} for _, signs in rows
    )
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=1000)
    model.fit(matrix, [KINDS.index(mail.kind) for mail, _ in rows], [mail.weight for mail, _ in rows])
    columns = [*zip(vectorizer.feature_names_, model.coef_.T, strict=True), (BIAS, model.intercept_)]
    return {sign: [round(float(one), 2) for one in row] for sign, row in columns if max(abs(row)) >= SMALLEST_WEIGHT}


def held_out_kinds(mails: list[Mail], extra: list[Mail]) -> list[BillingKind | None]:
    """For each mail, the kind by weights that were fitted on no mail of its sender."""
    kinds = {}
    for train, test in GroupKFold(FOLDS).split(mails, groups=[mail.sender for mail in mails]):
        weights = fit([mails[at] for at in train] + extra)
        kinds |= {at: weighed_kind(mails[at].evidence, weights) for at in test}
    return [kinds[at] for at in range(len(mails))]


def report(method: str, mails: list[Mail], guesses: list[BillingKind | None]) -> None:
    pairs = [(mail.kind, guess) for mail, guess in zip(mails, guesses, strict=True)]
    found = sum(kind in TO_PAY and guess in TO_PAY for kind, guess in pairs)
    precision = found / sum(guess in TO_PAY for guess in guesses)
    recall = found / sum(mail.kind in TO_PAY for mail in mails)
    right = sum(kind == guess for kind, guess in pairs) / len(pairs)
    print(f"{method} ({len(mails)}): to pay, precision {precision:.3f}, recall {recall:.3f}; kind right {right:.3f}")


def write(weights: Weights) -> None:
    lines = [f"# Sign, then its weight for {', '.join(map(str, KINDS))}. Written by training/bills.py: do not edit."]
    lines += ["\t".join([sign, *(f"{one + 0:g}" for one in row)]) for sign, row in sorted(weights.items())]
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def drift(weights: Weights) -> float:
    """The largest difference from the shipped weights."""
    rows = (line.split("\t") for line in WEIGHTS_FILE.read_text(encoding="utf-8").splitlines()[1:])
    shipped, absent = {sign: list(map(float, row)) for sign, *row in rows}, [0.0] * len(KINDS)
    pairs = (zip(shipped.get(sign, absent), weights.get(sign, absent), strict=True) for sign in {*shipped, *weights})
    return max(abs(old - new) for row in pairs for old, new in row)


def main() -> None:
    mails = list(load(HERE / "bills.txt"))
    examples = sorted((HERE.parent / "tests/reader/bills").glob("*examples.txt"))
    extra = [mail for path in examples for mail in load(path, TESTS_WEIGHT)]
    if "--check" in sys.argv:
        off = drift(fit(mails + extra))
        sys.exit(f"The billing weights are off by up to {off:.2f}: run training/bills.py" if off > MOST_DRIFT else 0)
    write(fit(mails + extra))
    report("Phrases alone", mails, [kind_of(mail.evidence) for mail in mails])
    report("With the model", mails, held_out_kinds(mails, extra))


if __name__ == "__main__":
    main()
