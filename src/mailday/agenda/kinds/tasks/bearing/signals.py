"""What the trees are told of a message and an open record. A change here needs new trees."""

from datetime import timedelta

from mailday.agenda.kinds.tasks import Backdrop, TrackedTask, subject_key
from mailday.agenda.kinds.tasks.bearing.overlap import cosine, share, stems_of, weight
from mailday.agenda.ledger import Ledger
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.mail.attribution import quotes_from
from mailday.mail.message import SILENT_ORIGINS
from mailday.text.cues import words
from mailday.text.names import full_name
from mailday.triage.identity import SMALL_GROUP

Weighed = list[tuple[TrackedTask, dict[str, float]]]

_FOLLOWED = ("ask", "reply", "promise", "followup")
_ASKING = ("ask", "question", "delegate", "proposal")
_REPLIES = ("none", "answered", "delivered", "holding", "handed", "chased", "accepted", "unrelated")
_COMPARED = ("whole", "core", "quote_in_text")  # with the other records', since a mail means few of them
_MOST_RECORDS, _MOST_RECIPIENTS = 20, 20
_OPENING = 300
_HOUR = timedelta(hours=1)


def backdrop_of(mail: ThreadedMail) -> Backdrop:
    own, quoted = (" ".join(sorted(stems_of(text))) for text in (mail.message.text, _quoted(mail)))
    recipients = tuple(one.email for one in mail.reading.recipients[:_MOST_RECIPIENTS])
    return Backdrop(own, quoted, len(mail.message.text), recipients)


def of_settling(ledger: Ledger, mail: ThreadedMail) -> Weighed:
    """The open records that the mail may speak of, each with its signals."""
    if not (records := _near(ledger, mail)):
        return []
    shared = _of_mail(mail) | {"records": len(records)}
    weighed = [(one, shared | _of_record(ledger, mail, one) | _of_words(mail, one)) for one in records]
    for tracked, signals in weighed:
        signals["with_them"] = sum(one.who.email == tracked.who.email for one in records)
        for name in _COMPARED:
            best = max((theirs[name] for one, theirs in weighed if one is not tracked), default=0)
            signals[f"{name}_lead"] = signals[name] - best
    return weighed


def of_repeating(ledger: Ledger, mail: ThreadedMail, new: TrackedTask) -> Weighed:
    """The same for a record that the mail is about to open, and those of its kind that it may repeat."""
    matter, said = stems_of(new.matter), stems_of(new.matter) | stems_of(new.quote)
    weighed = [(one, signals) for one, signals in of_settling(ledger, mail) if one.group == new.group]
    for old, signals in weighed:
        assert old.backdrop
        earlier, days = stems_of(old.matter) | stems_of(old.quote), (old.record.due, new.record.due)
        signals |= {
            "new_matter_in_ask": share(matter, earlier | stems_of(old.topic)),
            "new_matter_in_mail": share(matter, stems_of(old.topic).union(old.backdrop.own.split())),
            "old_matter_in_ask": share(stems_of(old.matter), said),
            "asks": cosine(said, earlier),
            "titles": cosine(stems_of(new.record.title), stems_of(old.record.title)),
            "new_words": len(said),
            "new_is_dated": days[1] is not None,
            "same_day": None not in days and str(days[0])[:10] == str(days[1])[:10],
            "new_is_reply": new.role == "reply",
            "new_is_sure": new.stakes.sure,
            "same_person": new.who.email == old.who.email,
        }
    return weighed


def _near(ledger: Ledger, mail: ThreadedMail) -> list[TrackedTask]:
    """In its thread, under its subject or with its people."""
    if mail.is_unproven or mail.message.origin in SILENT_ORIGINS or mail.reading.skimmed:
        return []
    author = mail.message.author
    people = mail.me.others((author, *mail.reading.recipients[:SMALL_GROUP]))
    keys = [mail.thread, *subject_key(mail.reading.topic), *(("person", one.email) for one in people)]
    has_a_say = mail.sent or mail.me.is_colleague(author)
    return [
        one
        for one in ledger.find(TrackedTask, keys)
        if one.backdrop and one.role in _FOLLOWED and one.opened_by != mail.key and one.is_pending(mail.at)
        if not one.handed_over
        # Anybody can copy a subject, so an outsider must have had a part in the matter, or know a Message-ID.
        if has_a_say
        or (one.thread == mail.thread and mail.message.references)
        or author.email in (*one.people, *one.backdrop.recipients)
    ][-_MOST_RECORDS:]


def _quoted(mail: ThreadedMail) -> str:
    return mail.message.forward.text if mail.message.forward else mail.message.history


def _of_mail(mail: ThreadedMail) -> dict[str, float]:
    own, message, recipients = mail.own, mail.message, mail.reading.recipients
    asks = [one for one in own.candidates if one.kind in _ASKING]
    return {f"is_{does}": own.chance_that(does) for does in _REPLIES} | {
        "by_encoder": mail.reading.read_by == "encoder",
        "sent": mail.sent,
        "from_colleague": mail.me.is_colleague(message.author),
        "from_tool": mail.is_notice,
        "recipients": len(recipients),
        "place": ("to", "cc", "neither").index(mail.me.place(mail.reading)),
        "length": len(message.text),
        "subject_words": len(stems_of(mail.reading.topic)),
        "quotes_user": any(quotes_from(message, one) for one in recipients if one in mail.me),
        "asks_user": max((one.confidence for one in asks), default=0),
        "asks_anybody": max((one.to_writer for one in asks), default=0),
        "promises": max((one.to_writer for one in own.candidates if one.kind == "promise"), default=0),
        "delivers": mail.delivers,
        "puts_off": own.cue("holding", "later", "unfinished") is not None,
        "thanks": own.cue("thanks", "thanked") is not None,
        "past_verbs": sum(word.endswith("ed") for word in words(message.text[:_OPENING])),
    }


def _of_record(ledger: Ledger, mail: ThreadedMail, tracked: TrackedTask) -> dict[str, float]:
    assert tracked.backdrop and tracked.opened_at
    message, due = mail.message, tracked.record.due
    return {
        "is_followup": tracked.group == "followup",
        "wants_work": getattr(tracked, "wants_work", False),
        "wants_reply": tracked.role == "reply",
        "was_promised": tracked.role == "promise",
        "was_a_question": tracked.quote.endswith("?"),
        "was_to_group": tracked.to_group,
        "was_sure": tracked.stakes.sure,
        "lapses": tracked.ends is not None,
        "days_left": max((ledger.day(due) - ledger.day(mail.at)).days, 0) if due else -1,
        "age": (mail.at - tracked.opened_at) / _HOUR,
        "silence": (mail.at - (tracked.heard or tracked.opened_at)) / _HOUR,
        "first_length": tracked.backdrop.length,
        "first_subject_words": len(stems_of(tracked.topic)),
        "in_thread": tracked.thread == mail.thread,
        "from_them": message.author.email == tracked.who.email,
        "from_a_recipient": message.author.email in tracked.backdrop.recipients,
        "to_them": any(one.email == tracked.who.email for one in message.to[:1]),
        "quotes_them": quotes_from(message, tracked.who),
    }


def _of_words(mail: ThreadedMail, tracked: TrackedTask) -> dict[str, float]:
    assert tracked.backdrop
    people = (tracked.who, mail.message.author, *mail.reading.recipients[:3])
    names = stems_of(" ".join([*map(full_name, people), mail.mine.partition("@")[0]]))
    asks = " ".join(f"{one.sentence} {one.matter}" for one in mail.own.intents if one.kind != "event")
    texts = (mail.message.text, _quoted(mail), asks, tracked.matter, tracked.quote)
    text, quoted, asked, matter, quote = (stems_of(one) - names for one in texts)
    first, behind = (frozenset(one.split()) - names for one in (tracked.backdrop.own, tracked.backdrop.quoted))
    subject, topic = stems_of(mail.reading.topic), stems_of(tracked.topic)
    ask, said = matter | quote, text | subject
    return {
        "whole": cosine(ask | topic | first, said),
        "whole_with_history": cosine(ask | topic | first | behind, said | quoted),
        "shared": weight((ask | topic | first) & said),
        "core": weight((ask | topic) & said),
        "texts": cosine(first, text),
        "subjects": cosine(topic, subject),
        "subject_in_first": share(subject, first | topic),
        "first_subject_in_text": share(topic, text),
        "first_is_quoted": share(first, quoted),
        "matter_in_text": share(matter, text),
        "matter_in_subject": share(matter, subject),
        "quote_in_text": share(quote, text),
        "ask_in_asks": cosine(ask, asked),
        "ask_in_the_rest": share(ask, text - asked),
    }
