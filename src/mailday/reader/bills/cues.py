"""What the sentences of a text say about paying, once negations and conditions are heeded."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from mailday.reader.bills.deadlines import days_in
from mailday.reader.bills.phrases import SUM, PhraseHit
from mailday.reader.bills.sheet import mask_sums
from mailday.reader.bills.vocabulary import vocabulary
from mailday.text.money import find_figures

# These tell of something as a fact, which a condition or a question takes back.
_FACTS = frozenset({"overdue", "failed", "autopay", "paid", "refund", "remittance", "voided"})
_CLAIMS = _FACTS | {"presents", "statement", "demands", "owing", "charge", "elsewhere"}
_QUALIFIERS = frozenset({"negation", "supposition", "condition", "earlier", "future", "invitation"})
_NEGATION_REACH = 3
_BEFORE_SUM, _AFTER_SUM = 3, 4  # sentences
_LONGEST_SENTENCE = 600


class PaymentCue(Struct, frozen=True):
    sentence: str
    at: int
    end: int
    place: int  # of the sentence in the text

    @property
    def words(self) -> str:
        return self.sentence[self.at : self.end]


class PaymentCues:
    """The cues of each group, in text order."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._groups: dict[str, list[PaymentCue]] = defaultdict(list)
        self.sentences: list[str] = []
        self._masked: list[str] = []
        for place, whole in enumerate(sentences):
            sentence = whole[:_LONGEST_SENTENCE]
            masked = mask_sums(sentence, find_figures(sentence))
            self.sentences.append(sentence)
            self._masked.append(masked)
            for hit in _standing(vocabulary().cues.find(masked), masked):
                self._groups[hit.group].append(PaymentCue(sentence, hit.at, hit.end, place))

    @cached_property
    def words(self) -> list[list[str]]:
        """Those of each sentence."""
        return [vocabulary().cues.words(sentence) for sentence in self._masked]

    @cached_property
    def around_sum(self) -> slice:
        """The sentences that hold the point of a mail: the rest is greeting and small print."""
        first = next((place for place, sentence in enumerate(self._masked) if SUM in sentence), 0)
        return slice(max(0, first - _BEFORE_SUM), first + 1 + _AFTER_SUM)

    @property
    def with_sum(self) -> list[str]:
        return [sentence for sentence, masked in zip(self.sentences, self._masked, strict=True) if SUM in masked]

    @property
    def groups(self) -> set[str]:
        return set(self._groups)

    def of(self, *groups: str) -> list[PaymentCue]:
        return [cue for group in groups for cue in self._groups.get(group, ())]

    def terms(self) -> int | None:
        """The longest time allowed: a shorter one is the term of a discount."""
        days = [count for cue in self.of("terms") if (count := days_in(cue.words))]
        return max(days, default=0 if self.of("terms_now") else None)


def _standing(hits: list[PhraseHit], sentence: str) -> list[PhraseHit]:
    neutral = {place for hit in hits if hit.group == "neutral" for place in hit.places}
    hits = [hit for hit in hits if hit.group not in _CLAIMS | {"negation"} or neutral.isdisjoint(hit.places)]
    qualifiers = [hit for hit in hits if hit.group in _QUALIFIERS]
    is_question = sentence.endswith("?")
    return [
        hit
        for hit in hits
        if hit.group not in _CLAIMS
        or not (
            (is_question and hit.group in _FACTS - {"overdue"})
            or any(_takes_back(qualifier, hit, sentence) for qualifier in qualifiers)
        )
    ]


def _takes_back(qualifier: PhraseHit, claim: PhraseHit, sentence: str) -> bool:
    place = qualifier.places[0]
    if qualifier.group == "invitation":
        return claim.group == "autopay" and place < claim.places[0]
    if qualifier.group == "future":
        return claim.group in ("paid", "voided") and claim.places[0] - _NEGATION_REACH <= place <= claim.places[-1]
    if qualifier.group == "earlier":
        return (
            claim.group == "paid" and claim.places[0] - _NEGATION_REACH <= place <= claim.places[-1] + _NEGATION_REACH
        )
    if place in claim.places or place > claim.places[-1]:
        return False
    same_clause = "," not in sentence[qualifier.end : claim.at]
    if qualifier.group == "negation":
        return claim.group != "elsewhere" and same_clause and place >= claim.places[0] - _NEGATION_REACH
    if claim.group in ("presents", "elsewhere") and qualifier.group == "supposition":
        return same_clause and place < claim.places[0]
    if claim.group not in _FACTS or place > claim.places[0]:
        return False
    # "If you have autopay, it will be taken": a supposition that opens the sentence governs all of it.
    return same_clause or (place == 0 and qualifier.group == "supposition")
