"""The answer: the fact, then the words that it rests on, then where they are."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mailday.assistant.agents.findings import AgentFinding, AnswerLine
from mailday.assistant.recall.asked import Asked, patterns
from mailday.assistant.recall.excerpts import Excerpt
from mailday.assistant.recall.finding import Found, MailIndex, Source, has_later_mail, missed_by
from mailday.core.phrasing import series
from mailday.core.settings import Settings
from mailday.core.times import MONTHS, day_of, full_words, local, localised
from mailday.reader.bookings.particulars import reference_in
from mailday.text.money import find_money
from mailday.text.names import first_name, full_name

UNSURE = "I found no sure answer. The closest:"

_MUCH_MISSED = 0.4  # of the question's words, by weight
_ROOM = 400  # characters: about five lines
_ATTRIBUTION = 24
_LEAST_SHARE = 0.04  # of the best chance
_CLEAR = 0.12  # of all chances, for a further fact to be put first
_RIVAL = 0.3  # of the best chance: another value that likely keeps a fact from being put first
_MOST_SOURCES = 3
_OWNED = re.compile(r"\b(?:my|our) (\w+)", re.IGNORECASE)
_DID_IT = re.compile(r"(?:did|has|have|was|were) (?!.*\b(?:not|still|n't|who|when|what)\b)", re.IGNORECASE)


def answer_from(
    opening: str, ranked: Sequence[tuple[Excerpt, float]], index: MailIndex, settings: Settings
) -> AgentFinding:
    """`ranked` has the likeliest first."""
    chosen = _chosen(ranked, _ROOM - len(opening))
    said = [opening] * bool(opening)
    for group in _grouped(chosen):
        said.append(group[0].text if group[0].record else _quoted(group, index, settings))
    lines = {line.id: line for excerpt in chosen for line in _citations(excerpt, index, settings)}
    return AgentFinding(" ".join(said), tuple(lines.values()))


def _chosen(ranked: Sequence[tuple[Excerpt, float]], room: int) -> list[Excerpt]:
    """The likeliest, then those that add the most chance for their length."""
    (best, most), *others = ranked
    rest = [(one, chance) for one, chance in others if chance >= _LEAST_SHARE * most]
    chosen = [best]

    def cost(excerpt: Excerpt, among: list[Excerpt]) -> int:
        is_new = not excerpt.record and all(one.record or one.source is not excerpt.source for one in among)
        return len(excerpt.text) + 2 + _ATTRIBUTION * is_new

    room -= cost(best, [])
    while True:
        sources = {id(one.source) for one in chosen}
        fitting = [
            (chance / (cost(one, chosen) + _ATTRIBUTION), place)
            for place, (one, chance) in enumerate(rest)
            if cost(one, chosen) <= room
            and (id(one.source) in sources or len(sources) < _MOST_SOURCES)
            and not any(one.text in other.text for other in chosen)
        ]
        if not fitting:
            return chosen
        excerpt = rest.pop(max(fitting)[1])[0]
        room -= cost(excerpt, chosen)
        chosen.append(excerpt)


def _grouped(chosen: Sequence[Excerpt]) -> list[list[Excerpt]]:
    """A message's sentences stand together, in their own order."""
    groups: dict[int, list[Excerpt]] = {}
    for excerpt in chosen:
        groups.setdefault(id(excerpt.record or excerpt.source), []).append(excerpt)
    return [sorted(group, key=lambda one: one.place) for group in groups.values()]


def _writer(source: Source, index: MailIndex) -> str:
    assert source.mail
    message = source.mail.message
    if index.me.wrote(source.mail):
        return "You"
    name = first_name(message.author) if message.origin == "person" else full_name(message.author)
    return name + "'s auto-reply" * (message.origin == "auto_reply")


def _quoted(group: Sequence[Excerpt], index: MailIndex, settings: Settings) -> str:
    text, mail = group[0].text, group[0].source.mail
    assert mail
    for above, excerpt in pairwise(group):
        text += (" " if excerpt.place == above.place + 1 and above.text[-1] in ".?!:,;" else " … ") + excerpt.text
    day = day_of(mail.reading.at, settings.tz)
    year = f" {day.year}" * ((settings.clock().date() - day).days > 180)
    return f"{_writer(group[0].source, index)}, {day.day} {MONTHS[day.month - 1]}{year}: “{text}”"


def _citations(excerpt: Excerpt, index: MailIndex, settings: Settings) -> Iterator[AnswerLine]:
    if tracked := excerpt.record:
        yield AnswerLine(tracked.record.id, next(iter(excerpt.times), None), tracked.title_of(tracked.record))
    if mail := excerpt.source.mail:
        title = f"{full_name(mail.message.author)}: {mail.message.subject or '(no subject)'}"
        yield AnswerLine(index.mail_id(mail.key), local(mail.reading.at, settings.tz), title)


def facts_in(asked: Asked, excerpt: Excerpt, settings: Settings) -> dict[str, str]:
    """Of each sort that is wanted, the one that it states. With several, it says nothing by itself."""
    text, zone, found = excerpt.text, settings.tz, dict[str, set[str]]()
    if "reference" in asked.wants and not excerpt.record:
        codes = {one[0] for one in patterns("holds")["reference"].finditer(text)}
        found["reference"] = {code} if (code := reference_in(text)) in codes else codes
    if "sum" in asked.wants:
        found["sum"] = {text[one.at : one.end] for one in find_money(text)}
    if "time" in asked.wants:
        ahead = [when for when in excerpt.times if day_of(when, zone) >= settings.clock().date()] or excerpt.times
        timed = [when for when in ahead if hasattr(when, "hour")]
        days = {day_of(when, zone) for when in ahead}
        found["time"] = {full_words(localised(when, zone)) for when in (timed if timed and len(days) == 1 else ahead)}
    return {sort: values.pop() for sort, values in found.items() if len(values) == 1}


def lead(asked: Asked, found: Found, ranked: Sequence[tuple[Excerpt, float]], settings: Settings) -> str:
    """The facts that the best source states, unless it says them as plainly itself, and what it does not mention."""
    best, total = ranked[0][0], sum(chance for _, chance in ranked)
    # A word with many stand-ins is seldom missed, unless it names the thing that is asked about.
    owned = _OWNED.findall(asked.text)
    missed = [term for term in missed_by(best.source, found) if not term.alike or term.word in owned]
    missed = missed if sum(found.weights[term] for term in missed) >= _MUCH_MISSED else []
    if (tracked := best.record) and not missed:
        if tracked.record.status in ("done", "paid") and _DID_IT.match(asked.text):
            return "Yes."
        is_awaited = tracked.group == "followup" and tracked.record.status == "open" and "answer" in asked.wants
        if is_awaited and not has_later_mail(tracked, found):
            return "Not yet."
    facts: dict[str, set[str]] = defaultdict(set)
    for excerpt, chance in (pair for pair in ranked[:4] if pair[0].source is best.source):
        for sort, fact in facts_in(asked, excerpt, settings).items():
            if excerpt is best or chance >= (_RIVAL * ranked[0][1] if facts[sort] else _CLEAR * total):
                facts[sort].add(fact)
    # "Tuesday 10 March" is no rival of "Tuesday 10 March at 09:00".
    clear = (max(some) for some in facts.values() if some and all(max(some).startswith(one) for one in some))
    stated = series([fact for fact in clear if not (best.record and fact in best.text)])
    if not missed:
        return f"{stated}." * bool(stated)
    words = series([f"“{term.word}”" for term in missed[:3]], "or")
    return f"Perhaps {stated}, but this does not say {words}." if stated else f"This does not say {words}, but:"
