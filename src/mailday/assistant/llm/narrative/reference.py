"""Decides which item each clause speaks of."""

from mailday.assistant.llm.narrative.clauses import NarrativeClause
from mailday.assistant.llm.narrative.facts import ItemFacts
from mailday.assistant.llm.narrative.tokens import NarrativeToken


def is_tally(clause: NarrativeClause) -> bool:
    """Whether it speaks of a number of items, or of free time, and of no item in particular."""
    return bool(clause.all("count") or (clause.all("claim", "free") and not clause.all("name")))


def refers(clause: NarrativeClause) -> bool:
    return bool(clause.all("name") or clause.all("kind") or clause.all("claim", "first", "next", "last"))


def matching(clause: NarrativeClause, known: list[ItemFacts]) -> list[ItemFacts]:
    """The items that have every name, kind and verb of the clause."""
    names = {token.stem for token in clause.all("name")}
    verbs = {token.meaning for token in clause.all("verb")}

    def is_kind(kind: NarrativeToken, facts: ItemFacts) -> bool:
        return kind.meaning in ("item", facts.item.kind) or (bool(names) and kind.stem in facts.words)

    fitting = (facts for facts in known if names <= facts.words and verbs <= facts.verbs)
    return [facts for facts in fitting if all(is_kind(kind, facts) for kind in clause.all("kind"))]


def resolve(sentence: list[NarrativeClause], before: list[NarrativeClause], known: list[ItemFacts]) -> list[str]:
    """Fills in what each clause is about. `before` is the last sentence that spoke of an item."""
    faults = []
    for at, clause in enumerate(sentence):
        if not is_tally(clause) and (refers(clause) or _is_hinted(clause, known)):
            _identify(clause, next((c for c in reversed(sentence[:at]) if c.about), None), known)
            if not clause.about:
                faults.append(f"“{clause.text}” fits no item of the plan")
        elif is_tally(clause):
            clause.every = True
        elif clause.all("claim", "total") and at:
            bills = [facts for other in sentence[:at] for facts in other.about if facts.item.kind == "bill"]
            clause.about = list(dict.fromkeys(bills))
            clause.subject = None if bills else sentence[at - 1]
        elif clause.all("claim", "clash") and clause.all("glue", "a") and clause.link != "which":
            clause.about = [facts for facts in known if "clash" in facts.claims]
        else:
            _inherit(clause, sentence[:at], before, known)
    for at, clause in enumerate(sentence):
        if clause.all("prose", "label") and not refers(clause) and not clause.all("money"):
            faults.append(f"“{clause.text}” names no item of the plan")
        elif not clause.about and not clause.every and not refers(clause):
            clause.subject = next((later for later in sentence[at + 1 :] if later.about), None)
    return faults


def _is_hinted(clause: NarrativeClause, known: list[ItemFacts]) -> bool:
    """A title of ordinary words alone ("Quick catch up") has no name to be known by."""
    hints = {token.stem for token in clause.all("hint")}
    return any(facts.title and facts.title <= hints for facts in known)


def _identify(clause: NarrativeClause, last: NarrativeClause | None, known: list[ItemFacts]) -> None:
    found = matching(clause, known)
    said = {token.stem for token in clause.all("name") + clause.all("hint")}
    continues = clause.link == "which" or (clause.link == "comma" and clause.tokens[0].stem in ("from", "for", "in"))
    if last and (same := [facts for facts in found if facts in last.about]) and not clause.all("glue", "other"):
        found = same if continues or not said else found
    elif last and continues and not last.every:
        found = []
    if said:
        best = max((len(said & facts.title) for facts in found), default=0)
        found = [facts for facts in found if len(said & facts.title) == best]
        # "The review" is the meeting, not the task to prepare for it.
        found = [facts for facts in found if "prepare" not in facts.verbs] or found
    elif clause.all("glue", "other") and last:
        found = [facts for facts in found if facts not in last.about]
    clause.about = found
    clause.every = bool(said) and len(found) > 1 and any(token.is_plural for token in clause.all("kind"))


def _inherit(
    clause: NarrativeClause, earlier: list[NarrativeClause], before: list[NarrativeClause], known: list[ItemFacts]
) -> None:
    """A clause that names nothing speaks of the item before it, unless it leads up to the next."""
    has_pronoun = clause.all("glue", "it", "they", "both")
    leads = clause.link in ("and", "comma and", "then", "but") and clause.tokens[0].means("glue", "at")
    if (leads or clause.all("verb", "prepare")) and not has_pronoun:
        return
    spoken = [c for c in earlier if c.about or c.every] or (before if has_pronoun else [])
    if last := next((c for c in reversed(spoken) if c.about or c.every), None):
        clause.about, clause.every, clause.subject = last.about, last.every, last.subject or last
        if last.link in ("before", "after") and len(spoken) > 1 and clause.link in ("", "but") and not last.every:
            # After "do A before B", "it" may be either.
            clause.about, clause.subject = spoken[-2].about + last.about, None
        elif last.all("verb", "prepare") and last.all("name"):
            # After "prepare for the review", so may "which".
            prepared = {task.planned.origin.prepares_for for task in last.about}
            meetings = [f for f in known if f.is_meeting and f.item.id in prepared]
            clause.about, clause.subject = last.about + meetings, None


def headed(clause: NarrativeClause, later: list[NarrativeClause]) -> list[NarrativeClause]:
    """The list that a clause stands at the head of: "Overdue: A and B", "also overdue are A and B"."""
    roles = [token.meaning if token.role == "glue" else token.role for token in clause.tokens]
    is_inverted = "are" in roles and "claim" in roles[: roles.index("are")]
    is_heading = not refers(clause) and clause.link == "" and later and later[0].link == "listing"
    members: list[NarrativeClause] = []
    for other in filter(refers, later if is_inverted or is_heading else ()):
        if other.is_statement or is_tally(other) or other.link not in ("listing", "comma", "and", "comma and"):
            break
        members.append(other)
    return [member for member in members if member.about]


def fellow_subjects(clause: NarrativeClause, earlier: list[NarrativeClause]) -> list[NarrativeClause]:
    """The other members of a list that the clause speaks of as a whole: "A, B and C are overdue"."""
    named = [c for c in [*earlier, clause] if refers(c) and c.about]
    if not named:
        return []
    is_mutual = clause.all("claim", "clash") and not clause.all("glue", "between")
    is_plural = bool(is_mutual or clause.all("glue", "are", "they") or "were" in clause.text.split())
    points_back = not refers(clause) and (clause.link == "which" or clause.all("glue", "they", "both"))
    if points_back and named[-1].tokens[-1].is_plural:
        is_plural = False
    if not (is_plural or clause.all("glue", "both")) or named[-1].link not in ("and", "comma and"):
        return []
    fellows: list[NarrativeClause] = []
    for other in reversed(named[:-1]):
        if not points_back and (other.is_statement or other.is_advice):
            break
        fellows.append(other)
        if other.link not in ("comma", "and") or other.is_advice:
            break
    return fellows
