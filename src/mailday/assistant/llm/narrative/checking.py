"""Holds a narrative against the plan. Every word must be the plan's or words.toml's, so the unforeseen is refused."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from itertools import pairwise, takewhile

from mailday.agenda.planned import RankedDay
from mailday.assistant.llm.narrative.claims import is_in_prospect, untruths
from mailday.assistant.llm.narrative.clauses import NarrativeClause, sentences_of
from mailday.assistant.llm.narrative.facts import ItemFacts, facts_of
from mailday.assistant.llm.narrative.reference import fellow_subjects, headed, is_tally, refers, resolve
from mailday.assistant.llm.narrative.required_items import duties
from mailday.assistant.llm.narrative.tallies import adds_up, calls_free, counted, is_free, strays
from mailday.core.phrasing import printable, shorten

_LONGEST = 2000  # characters
_ADDRESS = re.compile(r"@|://|\w\.[^\W\d_]{2}")


def faults(text: str, plan: RankedDay, now: datetime) -> list[str]:
    """Why the text may not be shown as an account of the plan. Empty if it may."""
    if len(text) > _LONGEST:
        return ["it is too long"]
    if not any(letter.isalpha() for letter in text):
        return ["it is empty"]
    if _ADDRESS.search(text):
        return ["it holds a link or an address"]
    known = facts_of(plan, now)
    check = _Check(known, plan.date)
    found = [*check.read(sentences_of(text, known, plan.date)), *check.omissions(plan)]
    return list(dict.fromkeys(shorten(printable(fault), 200) for fault in found))


class _Check:
    def __init__(self, known: list[ItemFacts], today: date) -> None:
        self.known = known
        self.today = today
        self.named: set[ItemFacts] = set()
        self.warned_of: set[ItemFacts] = set()
        self.counted_overdue: set[ItemFacts] = set()

    def read(self, sentences: list[list[NarrativeClause]]) -> Iterator[str]:
        before: list[NarrativeClause] = []
        for sentence in sentences:
            yield from resolve(sentence, before, self.known)
            for at, clause in enumerate(sentence):
                if not is_tally(clause):
                    yield from self._clause(clause, sentence[:at], before)
                    for member in headed(clause, sentence[at + 1 :]):
                        yield from self._holds(NarrativeClause("", clause.all("claim") + clause.all("day")), member)
                elif not clause.all("glue", "other"):
                    yield from self._tally(clause, sentence)
            yield from _relations(sentence)
            before = sentence if any(clause.about for clause in sentence) else before
        # "Nothing else" and "two more" can be judged only when all that is named is known.
        for sentence in sentences:
            for clause in sentence:
                if is_tally(clause) and clause.all("glue", "other"):
                    yield from self._tally(clause, sentence)

    def omissions(self, plan: RankedDay) -> Iterator[str]:
        to_name, to_count = duties(plan)
        for facts in self.known:
            may_be_counted = facts.item in to_count
            if facts in self.named:
                if "flagged" in facts.claims and facts not in self.warned_of:
                    yield f"it does not say to check “{facts.item.title}” first"
            elif facts.item in to_name or (may_be_counted and facts not in self.counted_overdue):
                yield f"it leaves out “{facts.item.title}”"

    def _tally(self, clause: NarrativeClause, sentence: list[NarrativeClause]) -> Iterator[str]:
        if calls_free(clause):
            following = next(iter(sentence[sentence.index(clause) + 1 :]), None)
            if not is_free(clause, following, self.known, self.today):
                yield f"“{clause.text}”: that time is not free"
        elif (items := counted(clause, sentence, self.known, self.named, self.today)) is None:
            yield f"“{clause.text}” is not the plan's count"
        else:
            clause.about = items
            self.named.update(items if clause.all("name") else ())
            if clause.all("claim", "overdue"):
                self.counted_overdue.update(items)
            yield from (f"“{other.text}” is not among “{clause.text}”" for other in strays(clause, sentence))

    def _clause(
        self, clause: NarrativeClause, earlier: list[NarrativeClause], before: list[NarrativeClause]
    ) -> Iterator[str]:
        subject = clause.subject or clause
        clause.about = subject.about
        if not clause.about:
            if not refers(clause) and not self._says_nothing(clause):
                yield f"“{clause.text}” is said of no item of the plan"
            return
        if clause.all("claim", "total"):
            if not adds_up(clause, clause.about):
                yield f"“{clause.text}” is not the total"
            clause.tokens = [
                t for t in clause.tokens if t.role != "money" and not t.means("claim", "total")
            ] or clause.tokens
        yield from self._holds(clause, clause)
        shared = NarrativeClause(clause.link, clause.tokens[_predicate_at(clause) :])
        for fellow in fellow_subjects(clause, earlier or ([] if refers(clause) else before)):
            yield from self._holds(shared, fellow)
        if earlier and _is_second_object(clause, earlier[-1]):
            yield from self._holds(NarrativeClause("", earlier[-1].all("verb")), clause)
        if earlier and _is_likened(clause):
            yield from self._holds(NarrativeClause("", earlier[-1].all("claim") + earlier[-1].all("day")), clause)
        if refers(clause):
            yield from _number_agrees(clause, earlier, self.known)
        if not is_tally(subject):
            subject.about = clause.about
            is_known = len(subject.about) == 1 or (subject.every and subject.all("name"))
            if is_known and (refers(subject) or subject.all("hint")):
                self.named.update(subject.about)
        if clause.all("verb", "check") or clause.all("claim", "flagged", "checked"):
            self.warned_of.update(() if clause.all("negation") else clause.about)

    def _holds(self, said: NarrativeClause, subject: NarrativeClause) -> Iterator[str]:
        """Narrows the subject to the items of which the clause is true."""
        wrong = {facts: untruths(said, facts, self.today) for facts in subject.about}
        true_of = [facts for facts in subject.about if not wrong[facts]]
        if true_of and not (subject.every and len(true_of) < len(wrong)):
            subject.about = true_of
        else:
            facts = next(facts for facts in wrong if wrong[facts])
            yield f"“{wrong[facts][0]}” is not true of “{facts.item.title}”"

    def _says_nothing(self, clause: NarrativeClause) -> bool:
        """Whether a clause about no item is mere prose."""
        return not (
            clause.all("time")
            or clause.all("money")
            or clause.all("negation")
            or any(self.today not in day.days for day in clause.all("day"))
            or any(
                claim.meaning not in ("done", "checked") or not is_in_prospect(clause) for claim in clause.all("claim")
            )
            or any(all(verb.meaning not in facts.verbs for facts in self.known) for verb in clause.all("verb"))
        )


def _predicate_at(clause: NarrativeClause) -> int:
    starts = (at for at, t in enumerate(clause.tokens) if t.role in ("claim", "verb") or t.means("glue", "are", "both"))
    return next(starts, 0)


def _is_likened(clause: NarrativeClause) -> bool:
    """Whether it borrows what was said before: "and so is the rent", "and the rent too"."""
    is_bare = not (clause.all("claim") or clause.is_advice or clause.has_figures)
    return is_bare and (clause.link == "like" or clause.text.endswith((" too", " as well")))


def _is_second_object(clause: NarrativeClause, before: NarrativeClause) -> bool:
    """In "reply to Ana and Ben" the verb is said of Ben too. In "the reply to Ana and Ben's draft" it is a noun."""
    is_bare = all(token.role in ("name", "kind") or token.stem == "the" for token in clause.tokens[:2])
    is_noun = any(one.stem in ("a", "the", "your") and other.role == "verb" for one, other in pairwise(before.tokens))
    is_object = is_bare and not (clause.is_statement or clause.is_advice or clause.has_figures or is_noun)
    return clause.link == "and" and is_object and bool(before.all("verb")) and not before.has_figures


def _number_agrees(clause: NarrativeClause, earlier: list[NarrativeClause], known: list[ItemFacts]) -> Iterator[str]:
    """The words "bills", "both bills", "the only bill" and "a meeting and the dentist" all imply a count."""
    for at, token in enumerate(clause.tokens):
        claims = [t.meaning for t in takewhile(lambda t: t.role == "claim", clause.tokens[at + 1 :])]
        for noun in clause.tokens[at + 1 + len(claims) :][:1]:
            alike = [f for f in known if noun.meaning in ("item", f.item.kind) and f.claims.issuperset(claims)]
            if token.means("glue", "only") and noun.role == "kind" and not noun.is_plural and len(alike) > 1:
                yield f"“{clause.text}” is not the only one"
    pair = [*earlier[-1:], clause]
    is_same = clause.link == "and" and len(pair) == 2 and len(clause.about) == 1 and pair[0].about == clause.about
    if is_same and any(c.all("glue", "a", "other") and c.all("kind") and not c.all("name") for c in pair):
        yield f"“{clause.text}” makes two items of one"
    is_plural = any(token.is_plural for token in clause.all("kind"))
    said_both = any(token.stem == "both" for token in clause.tokens)
    if not clause.all("name") and ((is_plural and len(clause.about) < 2) or (said_both and len(clause.about) != 2)):
        yield f"“{clause.text}” is not the plan's count"


def _relations(sentence: list[NarrativeClause]) -> Iterator[str]:
    """Meetings have an order of their own, and clash only with those that the plan says."""
    named = [clause for clause in sentence if refers(clause) and len(clause.about) == 1]
    for first, second in pairwise(named):
        one, other = first.about[0], second.about[0]
        between = sentence[sentence.index(first) + 1 : sentence.index(second) + 1]
        links = {clause.link for clause in between}
        clash_follows = second.link == "and" and (first.all("claim", "clash") or second.all("claim", "clash"))
        if "clash" in links or clash_follows:
            if other.planned.record not in one.planned.clashes:
                yield f"“{one.item.title}” does not clash with “{other.item.title}”"
        elif one is not other and one.start is not None and other.is_meeting:
            if not (one.is_meeting or first.all("claim", "due")):
                continue
            leads = first is sentence[0] and second.link == "comma"
            is_earlier = second.link in ("then", "before") or (leads and first.link == "after")
            is_later = second.link == "after" or (leads and first.link == "before")
            if (is_earlier and one.start > other.span[0]) or (is_later and one.start < other.span[0]):
                yield f"“{one.item.title}” and “{other.item.title}” are in the wrong order"
