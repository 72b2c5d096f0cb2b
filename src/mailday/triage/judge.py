"""Triage: the user's rules over Mailday's own judgement."""

from collections.abc import Callable
from datetime import datetime

from msgspec import Struct

from mailday.reading.reading import Mail
from mailday.records import Triage
from mailday.triage.asks import Ask, asks_of, is_bill
from mailday.triage.identity import Me
from mailday.triage.judgement import Case, judge, live_outage
from mailday.triage.rules import Rules
from mailday.triage.verdict import Facts, Verdict

NOISE = ("spam", "marketing")


class Assessment(Struct, frozen=True):
    verdict: Verdict
    asks: list[Ask]
    unlearned_priority: int  # dates rest on this one, so that reading old mail never changes today's plan
    matched: tuple[int, ...] = ()  # lines of the rules file
    applied: tuple[int, ...] = ()

    def triage(self, mail: Mail) -> Triage:
        verdict = self.verdict
        return Triage(mail.message.id, verdict.category, verdict.needs_reply, verdict.priority, verdict.reason)


class Judge(Struct, frozen=True):
    me: Me
    rules: Rules
    has_written_to: Callable[[str, datetime], bool] = lambda _address, _before: False

    def assess(self, mail: Mail) -> Assessment:
        reading = mail.reading
        known = reading.message.origin == "person" and self.has_written_to(reading.message.author.email, reading.at)
        case = Case(mail, self.me, asks_of(reading, self.me), known)
        own = judge(case)
        ruling = self.rules.apply(_facts(case), own)
        verdict = ruling.verdict
        # A bullet about promotions or robots describes spam too, but is not meant to let it in.
        if own.category == "spam" and verdict.category in ("marketing", "notification", "billing", "meeting"):
            verdict = own
        asks = [] if verdict.category in NOISE else case.asks
        return Assessment(verdict, asks, verdict.priority, ruling.matched, ruling.applied)


def _facts(case: Case) -> Facts:
    reading, me = case.reading, case.me
    message, forward, sender = reading.message, reading.message.forward, reading.original_sender
    return Facts(
        sender=sender.email,
        sender_name=sender.name,
        subject=(forward.subject or reading.topic) if forward else message.subject,
        text=forward.text if forward else message.text,
        outer_subject=message.subject if forward else "",
        recipients=tuple(contact.email for contact in reading.recipients),
        user_in=me.place(reading),
        user_alone=me.is_alone(reading),
        internal=me.is_colleague(sender),
        failed_dmarc=message.failed_dmarc,
        invitation=reading.invitation is not None,
        auto_reply=message.origin == "auto_reply",
        automatic=not case.from_person,
        forward=forward is not None,
        has_attachment=any(attachment.name for attachment in message.attachments),
        action_required=any(ask.intent.firm for ask in case.asks),
        bill=is_bill(reading),
        outage=live_outage(reading) is not None,
    )
