"""Gives each of a mail's several invoices its own sum, day and state."""

from itertools import pairwise

from msgspec.structs import replace

from mailday.reader.bills.amounts import OWED, labelled_sum, sum_owed
from mailday.reader.bills.cues import PaymentCues
from mailday.reader.bills.deadlines import day_in, labelled_day
from mailday.reader.bills.kinds import TO_PAY, BillingKind
from mailday.reader.bills.sheet import Sheet
from mailday.reader.bills.stretches import InvoiceStretch, entries_on
from mailday.reader.bills.vocabulary import listing_cues
from mailday.text.dates import find_mentions
from mailday.text.facts import Billing, Context, Mention
from mailday.text.invoice_numbers import bare_number
from mailday.text.money import Money

_MOST_INVOICES = 50
_LONGEST_ENTRY = 600
_SETTLED = ("receipt", "remittance")


def itemised(whole: Billing, sheet: Sheet, context: Context) -> Billing:
    """`whole` is the mail, read as if it spoke of one invoice. `sheet` is its text without the subject."""
    entries = entries_on(sheet)[:_MOST_INVOICES] if whole.kind != "refund" else []
    if not entries:
        return whole
    rows = [sheet.figures_in(entry.span) for entry in entries if entry.is_row]
    is_running = _has_running_balance(rows)
    parts: list[Billing] = []
    for entry in entries:
        for part in _parts(whole, sheet, entry, context, is_running):
            if not any(_repeats(part, earlier) for earlier in parts):
                parts.append(part)
    if len(parts) < 2:
        return _only(whole, sheet, entries, parts)
    due = _shared_day(whole, sheet, entries, parts, context)
    listed = together(whole, [replace(part, due=part.due or due) for part in parts])
    # Beside one invoice and its credit notes, a balance is what is left of that invoice.
    balance = labelled_sum(sheet, "remaining") if all(part.kind == "refund" for part in listed.others) else None
    return replace(listed, amount=balance.amount) if balance and balance.amount > 0 else listed


def _repeats(part: Billing, earlier: Billing) -> bool:
    """A number is often shortened when it is named again."""
    is_short_form = part.amount == earlier.amount and bare_number(earlier.number).endswith(bare_number(part.number))
    return part.number == earlier.number or is_short_form


def together(whole: Billing, parts: list[Billing]) -> Billing:
    """What is to be paid comes first, and so speaks for the mail."""
    first, *others = sorted(parts, key=lambda part: (part.kind not in TO_PAY, part.kind == "refund"))
    is_only_bill = not others or others[0].kind not in TO_PAY
    known_as = whole.key if is_only_bill and first.number != whole.key else None
    return replace(first, others=tuple(others), known_as=known_as)


def _only(whole: Billing, sheet: Sheet, entries: list[InvoiceStretch], parts: list[Billing]) -> Billing:
    """Several numbers, and a sum for one of them at most."""
    if parts:
        part = parts[0]
        is_misnamed = part.amount == whole.amount and part.kind == whole.kind and part.number != whole.number
        return together(whole, [replace(whole, number=part.number)]) if is_misnamed else whole
    kinds = [_kind(whole, sheet.text[entry.span], entry.heading, None) for entry in entries]
    meant = [entry for entry, kind in zip(entries, kinds, strict=True) if kind == whole.kind]
    numbers = tuple(dict.fromkeys(number for entry in meant for number in entry.numbers))
    if len(numbers) < 2:
        return together(whole, [replace(whole, number=numbers[0])]) if numbers else whole
    joint, sums = replace(whole, number=None, covers=numbers, known_as=whole.key), _unpaired(sheet, entries)
    if not any(money.amount == whole.amount for money in sums):
        return joint
    # Sums that stand side by side: none of them is the whole.
    amount = sum(money.amount for money in sums) if len({money.currency for money in sums}) == 1 else None
    return replace(joint, amount=amount or None)


def _unpaired(sheet: Sheet, entries: list[InvoiceStretch]) -> list[Money]:
    """As many sums as there are numbers named together, and no total."""
    for entry in entries:
        sums = sheet.figures_in(entry.span)
        if len(sums) == len(entry.numbers) > 1 and not labelled_sum(Sheet(sheet.text[entry.span]), *OWED, "total"):
            return sums
    return []


def _has_running_balance(rows: list[list[Money]]) -> bool:
    full = [sums for sums in rows if len(sums) > 1]
    steps = [abs(after[-1].amount - before[-1].amount) == abs(after[0].amount) for before, after in pairwise(full)]
    return bool(steps) and all(steps) and all(sums[-1].amount for sums in full)


def _parts(whole: Billing, sheet: Sheet, entry: InvoiceStretch, context: Context, is_running: bool) -> list[Billing]:
    text, sums = sheet.text[entry.span][:_LONGEST_ENTRY], sheet.figures_in(entry.span)
    if not sums:
        return []
    own = Sheet(text)
    if entry.numbers[1:]:
        is_in_order = "in_order" in listing_cues(text) and len(sums) >= len(entry.numbers)
        priced = list(zip(entry.numbers, sums, strict=False)) if is_in_order else []
    elif entry.is_row:
        shows_rest = "rest" in listing_cues(entry.heading) and not is_running
        priced = [(entry.numbers[0], sums[-1] if shows_rest else sums[0] if is_running else _largest(sums))]
    else:
        chosen = sum_owed(own, "")
        priced = [(entry.numbers[0], next((s for s in sums if chosen and s.amount == chosen.amount), _largest(sums)))]
    due, terms = _own_day(own, entry, context), PaymentCues([text]).terms()
    return [
        replace(
            whole,
            kind=_kind(whole, text, "" if entry.is_row else entry.heading, money),
            sentence=" ".join(text.split()).strip(",; "),
            number=number,
            amount=abs(money.amount) or None,
            currency=money.currency or whole.currency,
            due=due,
            terms_days=whole.terms_days if terms is None else terms,
        )
        for number, money in priced
    ]


def _largest(sums: list[Money]) -> Money:
    return max(sums, key=lambda money: abs(money.amount))


def _kind(whole: Billing, text: str, heading: str, money: Money | None) -> BillingKind:
    settled: BillingKind = whole.kind if whole.kind in _SETTLED else "receipt"
    if money and money.amount <= 0:
        return "refund" if money.amount else settled
    for said in map(listing_cues, (text, heading)):
        if "open" in said:
            return "reminder" if whole.kind == "receipt" else whole.kind
        if "void" in said:
            return "refund"
        if "paid" in said and "unpaid" not in said:
            return settled
        if "unpaid" in said:
            return "bill" if whole.kind == "receipt" else whole.kind
    return whole.kind


def _own_day(own: Sheet, entry: InvoiceStretch, context: Context) -> Mention | None:
    if day := labelled_day(own, context, "new_due", "due"):
        return day
    if not entry.is_row:
        return day_in([own.masked], context, ("deadline",))
    if not any(Sheet(entry.heading).labelled("due")):
        return None
    cells = own.masked.replace(entry.numbers[0], "", 1).replace("|", "\t").replace("  ", "\t").split("\t")
    days = [day for cell in cells if cell.strip() for day in find_mentions(cell, context) if day.has_day]
    last = max(days, key=lambda day: day.start.toordinal(), default=None)
    return replace(last, role="deadline", at=0) if last else None


def _shared_day(
    whole: Billing, sheet: Sheet, entries: list[InvoiceStretch], parts: list[Billing], context: Context
) -> Mention | None:
    """The day for those that have none: never one that is stated for another alone."""
    dated = [part for part in parts if part.due]
    if not dated:
        return whole.due
    lead = sheet.text[entries[0].span.start : entries[-1].span.start]
    is_one_demand = "demand" in listing_cues(lead) and "\n" not in lead and ". " not in lead
    if dated == parts[-1:] and (is_one_demand or "all" in listing_cues(dated[0].sentence)):
        return dated[0].due
    rest = f"{sheet.text[: entries[0].span.start]}\n\n{sheet.text[entries[-1].span.stop :]}"
    return labelled_day(Sheet(rest), context, "new_due", "due")
