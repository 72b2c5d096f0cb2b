"""The Finance agent: what is to pay, and what was paid."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from mailday.agenda.plan import warning_of
from mailday.assistant.agents.findings import (
    AgentFinding,
    AnswerLine,
    details,
    due_words,
    falls_in,
    is_late,
    narrowed,
    overdue_words,
)
from mailday.assistant.agents.periods import AskedPeriod
from mailday.assistant.agents.sources import AgentSources
from mailday.core.phrasing import count, money, series
from mailday.core.records import Bill
from mailday.core.settings import Settings
from mailday.core.times import day_of, instant, localised, when_words


def totals(sums: Sequence[tuple[Decimal | None, str | None]]) -> str:
    """Currencies are never added together."""
    by_currency: dict[str, Decimal] = defaultdict(Decimal)
    for amount, currency in sums:
        if amount is not None:
            by_currency[currency or ""] += amount
    unread = sum(amount is None for amount, _ in sums)
    parts = [money(total, currency) for currency, total in sorted(by_currency.items())]
    return series(parts + [count(unread, "amount that was not read", "amounts that were not read")] * bool(unread))


def _total(found: Sequence[Bill]) -> str:
    return totals([(bill.amount, bill.currency) for bill in found])


def _line(bill: Bill, settings: Settings) -> AnswerLine:
    due, is_open = localised(bill.due, settings.tz), bill.status == "open"
    state = {
        "open": due_words(due, settings) + " (inferred)" * bill.due_inferred,
        "autopay": f"paid automatically {when_words(due, settings.clock().date())}",
    }.get(bill.status, bill.status)
    detail = details(warning_of(bill), state, bill.number and f"invoice {bill.number}")
    title = f"{bill.payee}: {money(bill.amount, bill.currency)}"
    return AnswerLine(bill.id, due, title, detail, is_open and is_late(due, settings), "bill")


def bills(
    sources: AgentSources,
    *,
    period: AskedPeriod | None = None,
    person: str = "",
    about: str = "",
    overdue: bool = False,
) -> AgentFinding:
    """The bills that the user has to pay, with totals per currency, and automatic payments to come."""
    settings = sources.settings
    chosen, choice = narrowed(sources.agenda().bills, person, about)
    named = sorted((tracked.record for tracked in chosen), key=lambda bill: (instant(bill.due, settings.tz), bill.id))
    due = [bill for bill in named if not period or falls_in(bill.due, period, settings)]
    asked = [bill for bill in due if not overdue or is_late(bill.due, settings)]
    unpaid = [bill for bill in asked if bill.status == "open"]
    automatic = [bill for bill in asked if bill.status == "autopay" and not is_late(bill.due, settings)]
    lines = [_line(bill, settings) for bill in unpaid]
    whose = f"{f' from {person}' if person else ''}{choice.about}"
    scope = whose + (f", {period.due_words}" if period else "")
    if unpaid:
        text = f"You owe {_total(unpaid)}: {count(len(unpaid), 'bill')}{scope}{overdue_words(lines)}."
    else:
        text = f"No bill{whose} is {'overdue' if overdue else period.due_words if period else 'open'}."
    if automatic:
        text += f" {_total(automatic)} will be paid automatically."
    others = [bill for bill in named if bill.status == "open"]
    if others and not unpaid:
        text += f" The next, to {others[0].payee}, {'' if is_late(others[0].due, settings) else 'is '}"
        text += f"{due_words(others[0].due, settings)}."
    settled = [bill for bill in named if bill.status == "paid"][-1:] if (person or choice.about) and not unpaid else []
    lines += [_line(bill, settings) for bill in (*automatic, *settled)]
    return choice.finding(text + " The last one is paid." * bool(settled), lines)


def payments(
    sources: AgentSources, *, period: AskedPeriod | None = None, person: str = "", about: str = ""
) -> AgentFinding:
    """The bills that are known to be paid, chosen by their due dates."""
    settings = sources.settings
    chosen, choice = narrowed(sources.agenda().bills, person, about)
    if choice.missed:
        return AgentFinding(f"No bill matches “{about}”.")
    paid = [
        bill
        for bill in sorted((t.record for t in chosen), key=lambda bill: instant(bill.due, settings.tz), reverse=True)
        if (bill.status == "paid" or (bill.status == "autopay" and is_late(bill.due, settings)))
        and (not period or day_of(bill.due, settings.tz) in period.days)
    ]
    scope = f"{f' from {person}' if person else ''}{choice.about}{f', {period.due_words}' if period else ''}"
    text = f"Paid: {_total(paid)}, {count(len(paid), 'bill')}{scope}." if paid else f"No paid bill is known{scope}."
    return AgentFinding(text, tuple(_line(bill, settings) for bill in paid))
