"""Mailday's own judgement of a message, before any rule. The priority is the sum of its signals."""

from collections.abc import Callable

from msgspec import Struct

from mailday.core.phrasing import sentence, series
from mailday.core.records import Category
from mailday.mail.attribution import quotes_from
from mailday.mail.message import Flag
from mailday.mail.subjects import reply_depth
from mailday.reader.reading import Mail, Passage, Reading
from mailday.text.cues import Cue, cue_names
from mailday.text.facts import LIKELY
from mailday.triage.asks import Ask, asks_of, events_of, is_bill, is_mass_mail, is_notice, live_outage
from mailday.triage.identity import SMALL_GROUP, Me, Place
from mailday.triage.priority_bands import NEEDS_NO_REPLY
from mailday.triage.strangers import is_pitch, is_scam, tally, tells_news
from mailday.triage.verdict import Signal, Verdict

_BARE_CHASE = 100  # characters
_LONG_CHAIN = 4


class Case(Struct, frozen=True):
    """One message as the judgement sees it."""

    mail: Mail
    reading: Reading
    me: Me
    asks: list[Ask]
    known: bool  # the user has written to its author
    from_person: bool
    place: Place  # the user's
    alone: bool  # to the user and nobody else

    @classmethod
    def of(cls, mail: Mail, me: Me, *, known: bool, least: float = LIKELY) -> "Case":
        reading, place = mail.reading, me.place(mail.reading)
        from_person, alone = reading.message.origin in ("person", "list"), place == "to" and me.is_alone(reading)
        return cls(
            mail, reading, me, [] if reading.skimmed else asks_of(reading, me, least), known, from_person, place, alone
        )

    @property
    def is_strange(self) -> bool:
        return not self.known and not self.me.is_colleague(self.reading.message.author)

    @property
    def addressed(self) -> bool:
        return self.place == "to" and len(self.reading.message.to) <= SMALL_GROUP

    @property
    def awaited(self) -> Ask | None:
        """The ask whose author waits for an answer."""
        if not self.asks or not self.from_person or self.reading.own.cue("no_reply"):
            return None
        return next((ask for ask in self.asks if ask.wants_reply), None)


class CategoryFinding(Struct, frozen=True):
    category: Category
    signal: Signal
    needs_reply: bool = False


def _quote(cue: Cue | None) -> str:
    return cue.sentence if cue else ""


def _spam(case: Case) -> CategoryFinding | None:
    if case.reading.message.marked_spam or Flag.JUNK in case.mail.flags:
        return CategoryFinding("spam", Signal("marked as spam"))
    passage = case.reading.own
    stranger = not case.known and not case.me.is_colleague(case.reading.message.sender)
    if stranger and case.reading.message.origin != "list" and is_scam(case.reading):
        return CategoryFinding("spam", Signal("reads like a scam", 0, _quote(passage.cue("junk"))))
    return None


def _automatic_answer(case: Case) -> CategoryFinding | None:
    match case.reading.message.origin:
        case "auto_reply":
            return CategoryFinding("other", Signal("an automatic reply"))
        case "bounce":
            return CategoryFinding("notification", Signal("mail that you sent did not arrive", 30))
        case "read_receipt":
            return CategoryFinding("notification", Signal("a read receipt", 10))
    return None


def _calendar(case: Case) -> CategoryFinding | None:
    entries = case.reading.entries
    if case.reading.confirms_booking:
        return CategoryFinding("meeting", Signal("confirms a booking", 60))
    if case.reading.invitation:
        return CategoryFinding("meeting", Signal("an invitation", 68), needs_reply=True)
    if any(entry.method == "CANCEL" or entry.details.status == "cancelled" for entry in entries):
        return CategoryFinding("meeting", Signal("cancels a meeting", 62))
    if any(entry.method == "COUNTER" for entry in entries):
        return CategoryFinding("meeting", Signal("proposes another time", 66), needs_reply=True)
    if any(entry.method == "REPLY" for entry in entries):
        return CategoryFinding("meeting", Signal("answers your invitation", 35))
    if entries and case.from_person:
        return CategoryFinding("meeting", Signal("carries a calendar event", 60), bool(case.awaited))
    return None


def _billing(case: Case) -> CategoryFinding | None:
    if not (billing := case.reading.billing):
        return None
    name, points = {
        "bill": ("a bill to pay", 60),
        "reminder": ("a reminder to pay", 70),
        "failed": ("a payment failed", 72),
        "autopay": ("will be paid automatically", 22),
        "receipt": ("a receipt", 12),
        "refund": ("a refund or credit", 15),
        "remittance": ("you have been paid", 22),
    }[billing.kind]
    return CategoryFinding("billing", Signal(name, points, billing.sentence), bool(case.awaited))


def _mass_or_robot(case: Case) -> CategoryFinding | None:
    passage = case.reading.main
    if case.from_person and not _is_machine_in_disguise(case):
        return None
    promotion = tally(passage, "promotion")
    notifies = case.me.is_colleague(case.reading.message.sender) or tells_news(case.reading)
    if (alert := passage.cue("subject security") or passage.cue("security")) and not promotion and notifies:
        return CategoryFinding("notification", Signal("a security or incident alert", 55, alert.sentence))
    if case.asks and not case.from_person:
        return CategoryFinding("notification", Signal("an automatic request", 30, case.asks[0].intent.sentence))
    if booking := next((one for one in events_of(case.reading, case.me) if one.booked), None):
        return CategoryFinding("notification", Signal("confirms a booking", 30, booking.sentence))
    if promotion >= 2 or not notifies:
        return CategoryFinding("marketing", Signal("a promotion or newsletter", 5, _quote(passage.cue("promotion"))))
    return CategoryFinding("notification", Signal("an automatic notice", 18, _quote(passage.cue("transactional"))))


def _is_machine_in_disguise(case: Case) -> bool:
    """Mass mail and notices whose headers do not say so."""
    message = case.reading.message
    if case.known or message.references or message.origin == "list" or message.through_form:
        return False
    if message.forward:
        return is_mass_mail(case.reading.main) and not case.awaited
    return not case.me.is_colleague(message.sender) and (is_mass_mail(case.reading.own) or is_notice(case.reading))


def _cold_sales(case: Case) -> CategoryFinding | None:
    message, passage = case.reading.message, case.reading.own
    if case.known or message.origin == "list" or case.me.is_colleague(message.sender):
        return None
    if is_pitch(case.reading):
        return CategoryFinding("marketing", Signal("a sales pitch from a stranger", 5, _quote(passage.cue("sales"))))
    return None


def _outage(case: Case) -> CategoryFinding | None:
    if not (report := live_outage(case.reading)):
        return None
    to_user = case.addressed and not case.reading.own.cue("no_reply")
    return CategoryFinding("urgent_customer", Signal("reports an outage", 88, report), to_user or bool(case.awaited))


def _tells_of_own_work(own: Passage) -> bool:
    return bool(own.cue("deliver") or own.of_kind("promise"))


def _chase(case: Case) -> CategoryFinding | None:
    own, own_text = case.reading.own, case.reading.message.text
    chase = own.cue("chase", "subject chase")
    # Someone who replies to their own mail has had no answer.
    quotes_self = quotes_from(case.reading.message, case.reading.message.author)
    if not chase and case.awaited and case.awaited.intent.kind != "proposal" and quotes_self:
        return CategoryFinding("followup", Signal("asks again", 62, case.awaited.intent.sentence), needs_reply=True)
    if not chase:
        return None
    for_others = bool(own.of_kind("ask", "question")) and not case.asks
    if for_others or own.cue("no_reply", "withdraw") or not (case.addressed or case.awaited):
        return None
    # "We haven't heard back from them" has a chase's words, but the encoder sees none in it.
    is_denied = case.reading.read_by == "encoder" and not own.chance_that("chased") and len(own_text) > _BARE_CHASE
    if not (case.asks or (chase.name == "chase" and not _tells_of_own_work(own) and not is_denied)):
        return None
    return CategoryFinding("followup", Signal("chases you", 66, chase.sentence), needs_reply=True)


def _meeting(case: Case) -> CategoryFinding | None:
    own = case.reading.own
    if proposal := next((ask for ask in case.asks if ask.intent.kind == "proposal"), None):
        return CategoryFinding(
            "meeting", Signal("proposes a meeting", 62, proposal.intent.sentence), bool(case.awaited)
        )
    if case.reading.message.origin == "list":
        return None
    if not case.asks and (stated := next((one for one in own.of_kind("event") if one.confidence >= LIKELY), None)):
        return CategoryFinding("meeting", Signal("fixes the time of a meeting", 60, stated.sentence))
    change = _meeting_change(own)
    if change and (own.cue("meeting", "accept", "decline") or "meeting" in cue_names(case.reading.topic)):
        return CategoryFinding("meeting", change, bool(case.awaited))
    return None


def _meeting_change(own: Passage) -> Signal | None:
    if cancel := own.cue("cancel", "subject cancel") or _regrets(own):
        return Signal("cancels a meeting", 60, cancel.sentence)
    for cue in own.cues:
        if cue.name in ("move", "confirm", "accept") and any(date.exact for date in cue.dates):
            return Signal("fixes the time of a meeting", 60, cue.sentence)
    return None


def _regrets(passage: Passage) -> Cue | None:
    """ "I can't make our lunch": a refusal that names the meeting, or says that the writer will miss it."""
    about_meetings = {cue.sentence for cue in passage.said("meeting") + passage.said("attending")}
    return next((cue for cue in passage.said("decline") if cue.sentence in about_meetings), None)


def _long_chain(case: Case) -> CategoryFinding | None:
    message = case.reading.message
    if reply_depth(message.subject) >= 2 or (len(message.references) >= _LONG_CHAIN and case.awaited):
        return CategoryFinding("followup", Signal("a long reply chain", 60), bool(case.awaited))
    return None


def _personal(case: Case) -> CategoryFinding:
    # A forward is the original sender's mail, unless the forwarder asks for something.
    sender = case.reading.message.sender if case.reading.own.intents and case.asks else case.reading.original_sender
    colleague = case.me.is_colleague(sender) and not case.reading.message.failed_dmarc
    signal = Signal("from a colleague" if colleague else "from a person", 26)
    return CategoryFinding("internal" if colleague else "other", signal, bool(case.awaited))


_FINDERS: tuple[Callable[[Case], CategoryFinding | None], ...] = (
    _spam,
    _automatic_answer,
    _calendar,
    _billing,
    _mass_or_robot,
    _cold_sales,
    _outage,
    _chase,
    _meeting,
    _long_chain,
)
_FINDERS_WITHOUT_WORDS = (_spam, _long_chain)  # all that can apply to mail that was only skimmed


def _modifiers(case: Case, finding: CategoryFinding) -> list[Signal]:
    """What moves a person's mail up or down within its category."""
    if not case.from_person or finding.category in NEEDS_NO_REPLY:
        return []
    reading, signals = case.reading, []
    ask = case.awaited or next(iter(case.asks), None)
    if ask and finding.category in ("internal", "other"):
        name = "asks you a question" if ask.intent.kind == "question" else "asks you for something"
        signals.append(Signal(name, 20, ask.intent.sentence))
    if case.alone:
        signals.append(Signal("written to you alone", 4))
    elif case.place == "cc":
        signals.append(Signal("you are only copied", -4))
    elif not case.addressed:
        signals.append(Signal("written to many", -6))
    if ask and (urgent := reading.own.cue("high_priority", "subject high_priority")):
        signals.append(Signal("called urgent", 6, urgent.sentence))
    elif ask and ask.intent.dates and ask.intent.kind != "proposal":
        signals.append(Signal("has a deadline", 3, ask.intent.dates[0].text))
    return signals


def _first_finding(case: Case) -> CategoryFinding:
    for finder in _FINDERS_WITHOUT_WORDS if case.reading.skimmed else _FINDERS:
        if found := finder(case):
            return found
    return _personal(case)


def judge(case: Case) -> Verdict:
    finding = _first_finding(case)
    signals = [finding.signal, *_modifiers(case, finding)]
    if case.reading.message.failed_dmarc and is_bill(case.reading):
        signals.append(Signal("its sender failed authentication"))
    reason = sentence(f"{signals[0].name}; {series([s.name for s in signals[1:]])}".removesuffix("; "))
    priority = max(0, min(100, sum([signal.points for signal in signals])))
    return Verdict(finding.category, finding.needs_reply, priority, reason, tuple(signals))
