"""Triage: the user's rules over Mailday's own judgement."""

from collections.abc import Callable

from msgspec import Struct, field
from msgspec.structs import replace

from mailday.core.phrasing import sentence, series
from mailday.core.records import IMPORTANT, LOW, URGENT, Category, Triage
from mailday.reader.reading import Mail, Reading
from mailday.text.facts import Intent
from mailday.triage.asks import Ask, best_doubt, events_of, is_bill, live_outage
from mailday.triage.corrections import Lesson, Lessons, name_of
from mailday.triage.identity import Me
from mailday.triage.learning import History, NoHistory, corrected, drop_signal, habit_signals, shifted
from mailday.triage.opinions import Opinion, is_open_to_opinion, is_unsure, with_opinion
from mailday.triage.own_verdict import Case, judge
from mailday.triage.rules import Rules
from mailday.triage.rules.ruling import Ruling
from mailday.triage.verdict import MailFacts, Signal, Verdict

NOISE = ("spam", "marketing")
_DROPS_THAT_SILENCE = 2
_WORTH_A_GLANCE = 0.15
_SIGN_OFF = 200  # characters


class Assessment(Struct, frozen=True):
    verdict: Verdict
    asks: list[Ask]
    unlearned_priority: int  # dates rest on this one, so that reading old mail never changes today's plan
    uncorrected: Category
    matched: tuple[int, ...] = ()  # lines of the rules file
    applied: tuple[int, ...] = ()
    events: tuple[Intent, ...] = ()
    from_stranger: bool = False  # the user has never written to its author, who is no colleague
    doubt: Intent | None = None  # it may concern the user, though nothing is made of it
    muted: bool = False  # by a rule: it makes nothing but bills
    ruled_priority: int | None = None  # if the user's own rules or corrections had a say in it

    def triage(self, mail: Mail) -> Triage:
        verdict = self.verdict
        return Triage(mail.message.id, verdict.category, verdict.needs_reply, verdict.priority, verdict.reason)


class Judge(Struct, frozen=True):
    """Own judgement or a model's, then the rules, then what was learned, then the user's word on this very message."""

    me: Me
    rules: Rules
    history: History = field(default_factory=NoHistory)
    lessons: Lessons = field(default_factory=Lessons)
    stock_lines: frozenset[int] = frozenset()  # bullets that came with Mailday: corrections of like mail beat them
    opinion_on: Callable[[Reading], Opinion | None] | None = None

    def _case(self, mail: Mail) -> Case:
        message, at = mail.message, mail.reading.at.timestamp()
        known = message.origin == "person" and self.history.with_address(message.author.email, at).has_written(at)
        return Case.of(mail, self.me, known=known, least=self.lessons.least_confidence(mail.reading))

    def wants_opinion(self, mail: Mail, *, everything: bool) -> bool:
        case = self._case(mail)
        own = judge(case)
        return is_open_to_opinion(case, own) and (everything or is_unsure(case, own))

    def assess(self, mail: Mail) -> Assessment:
        reading, case = mail.reading, self._case(mail)
        own = judge(case)
        if self.opinion_on and is_open_to_opinion(case, own) and (opinion := self.opinion_on(reading)):
            own, asks = with_opinion(case, own, opinion)
            case = replace(case, asks=asks)
        ruling = self.rules.apply(_facts(case), own)
        # A bullet about promotions or robots describes spam too, but is not meant to let it in.
        if own.category == "spam" and ruling.verdict.category in ("marketing", "notification", "billing", "meeting"):
            ruling = replace(ruling, verdict=own)
        elif ruling.verdict.category == own.category and ruling.verdict.reason != own.reason:
            # Where the rule only agrees, Mailday's own words say more about the message.
            lines = series([str(line) for line in ruling.applied])
            reason = (
                f"{own.reason.rstrip('.')} (your {'rules on lines' if ruling.applied[1:] else 'rule on line'} {lines})."
            )
            ruling = replace(ruling, verdict=replace(ruling.verdict, reason=reason))
        verdict, asks, signals = self._taught(case, ruling)
        unlearned = verdict.priority
        if signals := signals + habit_signals(reading, verdict, self.history):
            fixed = any(one.priority is not None for one in self._corrections(reading, ruling))
            verdict = verdict if fixed else shifted(verdict, signals, ruling.floor, ruling.ceiling)
        assessment = Assessment(verdict, [], unlearned, ruling.verdict.category, ruling.matched, ruling.applied)
        if ruling.muted and verdict.priority <= ruling.ceiling and not verdict.needs_reply:
            return replace(assessment, muted=True, from_stranger=case.is_strange)
        if verdict.category in NOISE:
            return assessment
        events = tuple(events_of(reading, self.me, self.lessons.least_confidence(reading)))
        doubt = None if case.asks or events or self.lessons.own(reading) else best_doubt(reading, self.me)
        doubt = doubt if doubt and doubt.confidence >= _WORTH_A_GLANCE else None
        is_ruled = not self.stock_lines.issuperset(ruling.applied) and (
            ruling.floor >= IMPORTANT or ruling.ceiling <= LOW or ruling.verdict.priority != own.priority
        )
        is_ruled = is_ruled or any(one.priority is not None for one in self._corrections(reading, ruling))
        ruled = unlearned if is_ruled else None
        return replace(
            assessment, asks=asks, events=events, doubt=doubt, from_stranger=case.is_strange, ruled_priority=ruled
        )

    def _corrections(self, reading: Reading, ruling: Ruling) -> list[Lesson]:
        return self.lessons.carried(reading, ruling.verdict.category) + self.lessons.own(reading)

    def _taught(self, case: Case, ruling: Ruling) -> tuple[Verdict, list[Ask], list[Signal]]:
        reading, verdict, asks = case.reading, ruling.verdict, case.asks
        if not self.lessons.of_sender(reading):
            return verdict, asks, []
        ruled = not self.stock_lines.issuperset(ruling.applied)
        dropped, alike = self.lessons.drops(reading, verdict.category)
        if alike >= _DROPS_THAT_SILENCE and verdict.priority < URGENT and not (ruled and ruling.decided_reply):
            name = f"you dropped {alike} tasks like this one"
            signals = (*verdict.signals, Signal(name))
            verdict, asks = replace(verdict, needs_reply=False, reason=sentence(name), signals=signals), []
        for lesson in self._corrections(reading, ruling):
            direct = lesson.message == name_of(reading)
            if not direct and case.mail.key and reading.at < lesson.at and _silences(lesson) and _asks_directly(case):
                continue  # its task may have been shown already, and was not what the user corrected
            lesson = _within(lesson, ruling) if ruled and not direct else lesson
            if (lesson.category, lesson.priority, lesson.needs_reply) != (None, None, None):
                name = "you corrected this message" if direct else "you corrected mail like this"
                verdict = corrected(verdict, lesson, reading, asks, name)
                if not verdict.needs_reply and (lesson.needs_reply is False or lesson.category == "notification"):
                    asks = [ask for ask in asks if ask.intent.kind in ("ask", "delegate")]
        return verdict, asks, [drop_signal(dropped)] * bool(dropped)


def _silences(lesson: Lesson) -> bool:
    return lesson.needs_reply is False or lesson.category in (*NOISE, "notification")


def _asks_directly(case: Case) -> bool:
    return case.from_person and any(ask.audience == "user" for ask in case.asks)


def _within(lesson: Lesson, ruling: Ruling) -> Lesson:
    """The part of a lesson that the user's rules leave open."""
    bounded = (ruling.floor, ruling.ceiling) != (0, 100)
    return replace(
        lesson,
        category=None if ruling.decided_category or bounded else lesson.category,
        priority=None if lesson.priority is None else min(max(lesson.priority, ruling.floor), ruling.ceiling),
        needs_reply=None if ruling.decided_reply else lesson.needs_reply,
    )


def _facts(case: Case) -> MailFacts:
    reading, me = case.reading, case.me
    message, forward, sender = reading.message, reading.message.forward, reading.original_sender
    return MailFacts(
        sender=sender.email,
        sender_name=sender.name,
        subject=(forward.subject or reading.topic) if forward else message.subject,
        text=forward.text if forward else message.text,
        outer_subject=message.subject if forward else "",
        recipients=tuple([contact.email for contact in reading.recipients]),
        user_in=case.place,
        user_alone=case.alone,
        internal=me.is_colleague(sender),
        failed_dmarc=message.failed_dmarc,
        invitation=reading.invitation is not None and not reading.confirms_booking,
        auto_reply=message.origin == "auto_reply",
        automatic=not case.from_person,
        forward=forward is not None,
        has_attachment=bool(message.attachments) and any(attachment.name for attachment in message.attachments),
        action_required=bool(case.asks),
        bill=is_bill(reading),
        receipt=reading.billing is not None and reading.billing.kind == "receipt",
        stranger=case.is_strange,
        signature="" if forward else f"{message.text[-_SIGN_OFF:]}\n{message.signature[:_SIGN_OFF]}",
        outage=bool(live_outage(reading)),
    )
