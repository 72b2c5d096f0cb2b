"""What speaks for an excerpt as the answer, as numbers. `training/answers.py` learns what each is worth."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from math import log1p

from mailday.agenda.agenda import Agenda
from mailday.agenda.tracked import PENDING
from mailday.assistant.recall.asked import Asked, patterns
from mailday.assistant.recall.excerpts import LONGEST, Excerpt
from mailday.assistant.recall.finding import (
    Found,
    MailIndex,
    coverage,
    has_later_mail,
    has_term,
    parts_of,
    roots_of,
)
from mailday.core.times import day_of
from mailday.mail.subjects import reply_depth
from mailday.text.money import find_money

Signals = dict[str, float]

# Each wish of a question, with what meets it.
_MEETS = {
    "time": "day clock deadline record event task bill change",
    "sum": "sum figure bill",
    "reference": "reference figure subject",
    "place": "place signature event name subject",
    "count": "figure number_word sum",
    "person": "name latest sent reply",
    "reason": "reason ask long",
    "yes_or_no": "latest reply verdict record open short auto_reply",
    "own_words": "sent promise to_named reply short",
    "their_words": "from_named sent verdict reply record",
    "promise": "promise sent task open",
    "their_wish": "ask from_named sent rests_open task",
    "awaited": "followup ask sent rests_open to_named",
    "answer": "followup from_named latest reply sent auto_reply open overtaken",
    "finished": "latest record open verdict age",
    "latest": "latest change age event",
    "return": "return",
}


def signals_of(
    asked: Asked, found: Found, excerpts: Sequence[Excerpt], index: MailIndex, agenda: Agenda
) -> list[Signals]:
    of_sources = _of_sources(asked, found, index, agenda)
    likeness = index.likeness(asked.text, [one.text for one in excerpts])
    best: dict[int, float] = defaultdict(float)
    for excerpt, one in zip(excerpts, likeness, strict=True):
        best[id(excerpt.source)] = max(best[id(excerpt.source)], one)
    most, rows = max(likeness, default=0), []
    for excerpt, one in zip(excerpts, likeness, strict=True):
        row = of_sources[id(excerpt.source)] | _of_excerpt(asked, found, excerpt, agenda)
        row |= {
            "likeness": 2 * one,
            "likeness behind": 3 * (one - most),
            "source's likeness": 2 * best[id(excerpt.source)],
        }
        row |= {"likeness behind in source": 3 * (one - best[id(excerpt.source)]), "has meanings": bool(most)}
        row |= {"unknown words": found.unknown, "terms": len(asked.terms) / 4}
        for wish, meets in _MEETS.items():
            row[f"wants {wish}"] = is_wished = wish in asked.wants
            row |= {f"{name} for {wish}": is_wished * row[name] for name in meets.split()}
        rows.append(row)
    return rows


def _of_sources(asked: Asked, found: Found, index: MailIndex, agenda: Agenda) -> dict[int, Signals]:
    parts = {id(source): parts_of(source) for source in found.sources}
    of_thread: dict[int, set[str]] = defaultdict(set)
    last: dict[int, datetime] = {}
    for source in found.sources:
        of_thread[source.thread or id(source)].update(*parts[id(source)].values())
        if source.mail:
            last[source.thread] = max(source.mail.reading.at, last.get(source.thread, source.mail.reading.at))
    rows = {}
    for source in found.sources:
        own, mail = parts[id(source)], source.mail
        everything, thread = set[str]().union(*own.values()), of_thread[source.thread or id(source)]
        is_sent = mail is not None and index.me.wrote(mail)
        names = [term for term in asked.terms if term.word[0].isupper() and not asked.text.startswith(term.word)]
        rows[id(source)] = {
            "words": coverage(everything, found.weights),
            "thread's words": coverage(thread, found.weights),
            "subject's words": coverage(own["subject"], found.weights),
            "words missed": sum(not has_term(thread, term) for term in asked.terms) / 2,
            "source's words missed": sum(not has_term(everything, term) for term in asked.terms) / 2,
            "rarest word missed": not has_term(thread, max(found.weights, key=found.weights.__getitem__)),
            "last word missed": not has_term(thread, asked.terms[-1]),
            "only names met": all(
                has_term(own["sender"] | own["recipients"], term) or not has_term(everything, term)
                for term in asked.terms
            )
            and not all(has_term(everything, term) for term in asked.terms),
            "names missed": any(not has_term(thread, term) for term in names),
            "from_named": not is_sent and any(has_term(own["sender"], term) for term in asked.terms),
            "to_named": is_sent and any(has_term(own["recipients"], term) for term in asked.terms),
            "nearness": 2 * source.nearness,
            "sent": is_sent,
            "latest": mail is not None and mail.reading.at == last[source.thread],
            "reply": mail is not None and reply_depth(mail.message.subject) > 0,
            "auto_reply": mail is not None and mail.message.origin == "auto_reply",
            "bulk": mail is not None and mail.message.origin == "bulk",
            "advertising": mail.reading.own.chance_of("promo", "news", "pitch") if mail else 0,
            "age": min(log1p((agenda.now - mail.reading.at).days), 3) / 2 if mail else 0,
            "written on the day": mail is not None and day_of(mail.reading.at, agenda.settings.tz) in asked.days,
            "alone": mail is None,
        }
    for name in ("words", "thread's words", "nearness"):
        most = max(row[name] for row in rows.values())
        for row in rows.values():
            row[f"{name} behind"] = 1.5 * (row[name] - most)
    return rows


def _has_what_is_wanted(asked: Asked, text: str, has_day: bool) -> float:
    holds = patterns("holds")
    found = {name: holds[name].search(text) is not None for name in ("reference", "place")}
    found |= {"time": has_day or holds["clock"].search(text) is not None, "sum": bool(find_money(text))}
    wanted = [has for name, has in found.items() if name in asked.wants]
    return float(any(wanted)) if wanted else 0.5


def _of_excerpt(asked: Asked, found: Found, excerpt: Excerpt, agenda: Agenda) -> Signals:
    text, source, tracked = excerpt.text, excerpt.source, excerpt.record
    intents = [one for one in source.mail.reading.own.intents if text[:40] in one.sentence] if source.mail else []
    days = {day_of(when, agenda.settings.tz) for when in excerpt.times}
    roots, around = roots_of(text), parts_of(source)
    rest = {term: w for term, w in found.weights.items() if not has_term(around["sender"] | around["subject"], term)}
    return {
        **{name: pattern.search(text) is not None for name, pattern in patterns("holds").items()},
        **{kind: excerpt.kind == kind for kind in ("subject", "signature", "record")},
        **{group: tracked is not None and tracked.group == group for group in ("event", "task", "followup", "bill")},
        "open": tracked is not None and tracked.record.status in PENDING,
        "overtaken": tracked is not None and tracked.record.status in PENDING and has_later_mail(tracked, found),
        "rests_open": any(one.record.status in PENDING and text[:40] in one.quote for one in source.records),
        "own words": coverage(roots, found.weights),
        "what is wanted": _has_what_is_wanted(asked, text, bool(days)),
        "own further words": coverage(roots, rest) / (sum(rest.values()) or 1),
        "words above": coverage(roots_of(excerpt.before), found.weights),
        "new words": min(len(roots - {term.root for term in asked.terms}), 12) / 12,
        "sum": bool(find_money(text)),
        "day": bool(days),
        "day ahead": any(day >= agenda.now.date() for day in days),
        "the day": not asked.days.isdisjoint({*days, excerpt.under}),
        "another day": bool(asked.days and days) and asked.days.isdisjoint(days),
        "ask": any(one.kind not in ("promise", "event") for one in intents),
        "promise": any(one.kind == "promise" for one in intents),
        "states an event": any(one.kind == "event" for one in intents),
        "long": len(text) / LONGEST,
        "short": source.mail is not None and len(source.mail.message.text) < LONGEST,
        "depth": min(max(excerpt.place, 0), 12) / 12,
    }
