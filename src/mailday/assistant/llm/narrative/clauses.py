"""Cuts a narrative into clauses, each of which speaks of one item at most."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise, takewhile

from mailday.assistant.llm.narrative.days_and_times import with_moments
from mailday.assistant.llm.narrative.facts import ItemFacts
from mailday.assistant.llm.narrative.tokens import NarrativeToken, pieces, with_roles

_RANKS = ("first", "second", "last", "next", "important")  # "the first is" needs no noun


@dataclass(eq=False)
class NarrativeClause:
    link: str  # what joins it to the clause before; "" at the start of a sentence
    tokens: list[NarrativeToken] = field(default_factory=list)
    about: list[ItemFacts] = field(default_factory=list)  # the items that it may mean
    every: bool = False  # whether it means all of them
    subject: "NarrativeClause | None" = None  # the clause that names them, if this one does not

    def all(self, role: str, *meanings: str) -> list[NarrativeToken]:
        return [token for token in self.tokens if token.means(role, *meanings)]

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)

    @property
    def has_figures(self) -> bool:
        return any(token.role in ("time", "day", "money") for token in self.tokens)

    @property
    def is_statement(self) -> bool:
        return bool(self.all("claim") or self.all("glue", "is", "are"))

    @property
    def is_advice(self) -> bool:
        return bool(self.all("do") or self.all("verb"))


def sentences_of(text: str, known: list[ItemFacts], today: date) -> list[list[NarrativeClause]]:
    tokens = list(_without_false_parts(with_moments(with_roles(pieces(text)), today)))
    _mark_names(tokens, known)
    _mark_counts(tokens)
    _mark_other_sending(tokens)
    _mark_things(tokens)
    sentences: list[list[NarrativeClause]] = [[NarrativeClause("")]]
    for token, after in pairwise([*tokens, NarrativeToken("", "", "stop")]):
        clause = sentences[-1][-1]
        if token.role == "stop":
            sentences.append([NarrativeClause("")])
        elif (link := _link(token, after, clause)) is None:
            clause.tokens.append(token)
        elif token.stem == "nor":
            sentences[-1].append(NarrativeClause(link, with_roles(pieces("neither not"))))
        elif token.stem == "or" and clause.all("count", "0"):
            sentences[-1].append(NarrativeClause(link, clause.all("count") + clause.all("glue", "other")))
        elif clause.tokens:
            sentences[-1].append(NarrativeClause(link, [] if token.role == "link" else [token]))
        else:
            clause.link = "comma and" if (clause.link, link) == ("comma", "and") else link
            clause.tokens += [] if token.role == "link" else [token]
    return [kept for sentence in sentences if (kept := [clause for clause in sentence if clause.tokens])]


def _without_false_parts(tokens: list[NarrativeToken]) -> Iterator[NarrativeToken]:
    """In "before lunch with Ana", lunch is an event and no time of day."""
    for token, after in pairwise([*tokens, NarrativeToken("", "")]):
        if token.role == "part" and token.stem.endswith(" lunch") and after.stem == "with":
            yield from (role for word in pieces(token.text) for role in with_roles([word]))
        else:
            yield token


def _mark_other_sending(tokens: list[NarrativeToken]) -> None:
    """Neither "send him a reminder" nor "waiting for Ana to send it" is a task to send something."""
    for at, token in enumerate(tokens):
        if token.means("verb", "send"):
            sent = takewhile(lambda t: t.role not in ("link", "stop") and t.stem != "to", tokens[at + 1 : at + 5])
            before = tokens[max(0, at - 4) : at]
            is_awaited = any(t.means("claim", "awaited") or t.means("verb", "chase") for t in before)
            if (is_awaited and before[-1].stem == "to") or any(t.role == "verb" or t.stem == "a reply" for t in sent):
                token.role, token.meaning = "prose", "plain"


def _link(token: NarrativeToken, after: NarrativeToken, clause: NarrativeClause) -> str | None:
    """How the token opens a new clause, if it does."""
    if token.role == "link":
        is_preposition = token.meaning in ("before", "after") and after.role in ("time", "day")
        is_range = token.meaning == "and" and after.role == "time" and clause.all("glue", "between")
        return None if is_preposition or is_range else token.meaning
    if token.means("glue", "since", "until") and after.role not in ("time", "day", "part"):
        return "until" if token.meaning == "until" else "but"
    has_subject = bool(clause.all("name") or clause.all("kind"))
    if has_subject and token.means("glue", "to") and after.role in ("verb", "do") and not clause.all("count"):
        return "but"
    if has_subject and token.role == "count" and after.role == "kind":
        return "but"
    if has_subject and clause.link in ("before", "after", "once") and (token.stem == "you" or token.role == "do"):
        return "comma"
    return None


def _mark_names(tokens: list[NarrativeToken], known: list[ItemFacts]) -> None:
    """A word with a role of its own is a name where it quotes a title, or where it has a name's capital."""
    titles = {stem for facts in known for stem in facts.title}
    pairs = {pair for facts in known for pair in facts.pairs}
    for one, other in pairwise(tokens):
        if (one.stem, other.stem) in pairs and not {one.role, other.role} & {"glue", "time"}:
            one.role = other.role = "name"
        elif other.text.istitle() and one.role not in ("stop", "link") and _could_be_name(other):
            other.role = "name"
    for before, token in pairwise([NarrativeToken("", ""), *tokens]):
        if token.role in ("prose", "do") and token.stem in titles:
            token.role = "name" if before.stem in ("the", "your") or before.role == "time" else "hint"


def _mark_things(tokens: list[NarrativeToken]) -> None:
    """Prose that is used as a thing ("a quick catch up") or a rank ("second meeting") must be an item's name."""
    for at, token in enumerate(tokens):
        if token.stem in ("a", "an", "the", "your"):
            run = list(takewhile(lambda t: t.role in ("prose", "do", "hint"), tokens[at + 1 :]))
            head = next(iter(tokens[at + 1 + len(run) :]), token)
            has_head = head.role not in ("glue", "link", "stop") or head.means("glue", "other")
            if run and not has_head and not any(t.means("prose", "noun", "label") or t.stem in _RANKS for t in run):
                run[-1].role = "name"
        elif token.role == "kind" and at and tokens[at - 1].stem in ("second", "third"):
            tokens[at - 1].role = "name"


def _could_be_name(token: NarrativeToken) -> bool:
    return token.role in ("prose", "do", "glue", "kind", "verb") and " " not in token.text and len(token.text) > 2


def _mark_counts(tokens: list[NarrativeToken]) -> None:
    """A number counts items, or it is part of a name. "One" may also stand for an item."""
    for at, token in enumerate(tokens):
        if token.role != "number":
            continue
        after = next(_past_adjectives(tokens[at + 1 : at + 5]), None)
        before = tokens[at - 1] if at else token
        if after and after.role == "kind":
            token.role = "count"
        elif token.stem == "one" and before.role in ("name", "claim", "prose"):
            token.role = "glue"
        elif token.text.isdecimal() and len(token.text) > 2:
            token.role = "name"
        else:
            token.role = "count"


def _past_adjectives(tokens: list[NarrativeToken]) -> Iterator[NarrativeToken]:
    return (token for token in tokens if token.role not in ("claim", "prose") and not token.means("glue", "other"))
