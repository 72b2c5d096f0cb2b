"""The intent router. Each clause of a question goes to the intent with the best evidence, or to none."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import dropwhile

from msgspec import Struct
from msgspec.structs import replace

from mailday.agenda.agenda import Agenda
from mailday.assistant.agents.periods import AskedPeriod, periods_in
from mailday.assistant.agents.question import BREAK, OTHER, PEOPLE_APART, PERSON, THINGS, QuestionToken, read_question
from mailday.assistant.agents.vocabulary import Match, matches, vocabulary
from mailday.core.settings import Settings

_ENOUGH = 3
_MOST_OF_A_KIND = 3
_STRANGE_WORD = -2
_GENERAL = -4


class RoutingEvidence(Struct, frozen=True):
    words: str
    points: int


class Request(Struct, frozen=True):
    intent: str
    words: str
    evidence: tuple[RoutingEvidence, ...] = ()
    period: AskedPeriod | None = None
    person: str = ""
    about: str = ""
    minutes: int = 0
    facets: frozenset[str] = frozenset()  # for a change, the command


class Route(Struct, frozen=True):
    requests: tuple[Request, ...]
    unrouted: tuple[str, ...]  # clauses that were not understood


def route(question: str, agenda: Agenda, settings: Settings) -> Route:
    clauses = _clauses(read_question(question, agenda, settings))
    requests, unrouted, person = list[Request](), [], ""
    for place, clause in enumerate(clauses):
        if (request := _request(clause)) is None:
            unrouted.append(_text(clause))
            continue
        if not request.person and any(token.text.lower() in ("he", "she", "him", "her") for token in clause):
            request = replace(request, person=person)
        person, mentions = request.person, [token.mention for token in clause if token.mention]
        # In "meetings and bills this week", the date is said once for both.
        if not mentions and (following := clauses[place + 1 :]) and following[0][0].key not in vocabulary().fillers:
            mentions = [token.mention for token in following[0] if token.mention]
        past = request.intent in ("mail", "finished") or not request.facets.isdisjoint(("paid", "past"))
        bounds = request.intent not in ("change", "prepare")
        periods: Sequence[AskedPeriod | None] = periods_in(question, mentions, settings, past=past, bounds=bounds) or [
            None
        ]
        people = person.split(PEOPLE_APART)[:_MOST_OF_A_KIND]
        requests += [
            replace(request, person=one, period=period) for one in people for period in periods[:_MOST_OF_A_KIND]
        ]
    return Route(tuple(requests), tuple(unrouted))


def _text(tokens: Sequence[QuestionToken]) -> str:
    return " ".join(token.text for token in tokens)


def _name(typed: str) -> str:
    return typed.title() if typed.islower() and "@" not in typed else typed


def _opens_question(clause: Sequence[QuestionToken]) -> bool:
    return clause[0].key in vocabulary().openers


def _clauses(tokens: Sequence[QuestionToken]) -> list[list[QuestionToken]]:
    """A piece that asks nothing by itself belongs to its neighbour: "today and tomorrow"."""
    pieces: list[list[QuestionToken]] = [[]]
    for token in tokens:
        if token.key == BREAK or token.key in vocabulary().joiners:
            pieces.append([])
        else:
            pieces[-1].append(token)
    clauses: list[list[QuestionToken]] = []
    for piece in filter(None, pieces):
        if clauses and not (_stands_alone(piece) and _stands_alone(clauses[-1])):
            clauses[-1] += piece
        else:
            clauses.append(piece)
    return clauses


def _stands_alone(piece: Sequence[QuestionToken]) -> bool:
    """A mere date or name would do as a whole question, but not as a clause."""
    if request := _request(piece):
        return request.evidence[0].points >= _ENOUGH or _opens_question(piece)
    return _opens_question(piece) and any(token.key == OTHER for token in piece)


def _request(clause: Sequence[QuestionToken]) -> Request | None:
    words, keys = vocabulary(), [token.key for token in clause]
    facets = {match.cue.name: match for match in matches(words.facets, keys)}
    cues = matches(words.intents, keys)
    intent, evidence = _best(clause, cues)
    if general := facets.get("general"):
        evidence.append(RoutingEvidence(f"{_text(clause[general.start : general.end])}: a general question", _GENERAL))
    about_the_world = general and OTHER in keys
    if command := "" if about_the_world else _command(clause, facets.get("order"), intent):
        intent, evidence, facets = "change", [RoutingEvidence("an order", _ENOUGH)], {}
    if not intent or sum(one.points for one in evidence) < _ENOUGH:
        return None
    people, about = _subjects(clause, cues, searching=intent == "mail")
    return Request(
        intent,
        _text(clause),
        tuple(evidence),
        person=PEOPLE_APART.join(_name(token.text) for token in people),
        about=_text(about),
        minutes=max(token.minutes for token in clause),
        facets=frozenset([command] if command else facets),
    )


def _subjects(
    clause: Sequence[QuestionToken], cues: Sequence[Match], *, searching: bool
) -> tuple[list[QuestionToken], list[QuestionToken]]:
    """Whom and what the clause is about. In "mail from Dana about Sam", Sam is a word to look for."""
    words, people, about = vocabulary(), [], []
    previous, any_word, is_topic = "", False, False
    for place, token in enumerate(clause):
        is_sender = searching and previous == "from" and token.key in (PERSON, *THINGS)
        is_plain = token.key in words.fillers | words.searches | words.subjects or token.mention is not None
        is_sought = is_topic or (any_word and token.key not in words.letters)
        if is_sender or (token.key == PERSON and not is_topic):
            people.append(token)
        elif _is_subject(clause, place, cues) or (is_sought and not is_plain):
            about.append(token)
        previous = token.key
        is_topic |= searching and token.key in words.subjects
        any_word |= searching and token.key in words.searches
    return people, about


def _is_subject(clause: Sequence[QuestionToken], place: int, cues: Sequence[Match]) -> bool:
    """One of the router's own words is, if it is in a title and asks nothing here: "the review"."""
    token = clause[place]
    if token.key in THINGS or token.key in vocabulary().topics:
        return True
    is_noun = place > 0 and clause[place - 1].key in ("the", "my") and token.key not in vocabulary().fillers
    asks = any(cue.start <= place < cue.end and cue.cue.points >= _ENOUGH for cue in cues)
    return token.known and is_noun and not asks


def _best(clause: Sequence[QuestionToken], found: Sequence[Match]) -> tuple[str, list[RoutingEvidence]]:
    """An intent's strongest cue counts in full, and each further one, elsewhere in the clause, a point."""
    cues: dict[str, list[Match]] = defaultdict(list)
    for match in sorted(found, key=lambda match: (-match.cue.points, match.start - match.end)):
        # "waiting on" says nothing more once "waiting on me" has been counted.
        if not any(
            other.start <= match.start and match.end <= other.end and other.cue.points > match.cue.points
            for other in found
        ) and all(match.end <= other.start or other.end <= match.start for other in cues[match.cue.name]):
            cues[match.cue.name].append(match)
    if not cues:
        return "", []

    def strength(name: str) -> tuple[int, int, bool]:
        """In a tie, a word says more than a mere date or name."""
        best = cues[name][0]
        return best.cue.points + len(cues[name]), best.cue.points, not clause[best.start].key.startswith("<")

    intent = max(cues, key=strength)
    first, *more = cues[intent]
    evidence = [RoutingEvidence(_text(clause[first.start : first.end]), first.cue.points)]
    evidence += [RoutingEvidence(_text(clause[match.start : match.end]), 1) for match in more]
    return intent, evidence + _belonging(clause, searching=intent == "mail" and first.cue.points > _ENOUGH)


def _belonging(clause: Sequence[QuestionToken], *, searching: bool) -> list[RoutingEvidence]:
    """Whether the clause is about the user's own affairs, or about the world."""
    words = vocabulary()
    own = [t for t in clause if t.key in words.personal or t.mention or (t.known and t.key in (PERSON, *THINGS))]
    strange = [] if searching else [token.text for token in clause if token.key == OTHER]
    evidence = [RoutingEvidence(f"{own[0].text}: your own affairs", 1)] if own else []
    if strange:
        points = -len(strange) if own else _STRANGE_WORD * len(" ".join(strange).split())
        evidence.append(RoutingEvidence(f"{' '.join(strange)}: not in your records", points))
    elif not own and (strangers := [token.text for token in clause if token.key == PERSON]):
        evidence.append(RoutingEvidence(f"{strangers[0]}: not in your records", -1))
    elif not own:
        evidence.append(RoutingEvidence("no word of another subject", 1))
    return evidence


def _command(clause: Sequence[QuestionToken], order: Match | None, intent: str) -> str:
    """The kind of change that an order asks for."""
    words = vocabulary()
    if order and not _opens_question(clause[order.start - 1 :] if order.start else clause):
        return {"remind": "add", "get": "drop"}.get(clause[order.start].key, "done")
    verb, *rest = list(dropwhile(lambda token: token.key in words.courtesies, clause)) or clause
    command = next((name for name, verbs in words.commands.items() if verb.text.lower() in verbs), "")
    following = rest[0].key if rest else ""
    # "email from Dana" and "schedule for Friday" start with nouns, and "update me" asks for news.
    if intent and following in ("from", "for", "about", "me", "<when>", ""):
        return ""
    is_ours = any(t.key in (PERSON, *words.objects) or t.mention or (t.known and t.key in THINGS) for t in rest)
    return command if is_ours or not rest else ""
