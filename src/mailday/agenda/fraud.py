"""Reasons to check a bill before paying it."""

import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher

from mailday.agenda.ledger import Ledger, Turn
from mailday.agenda.payees import payee_keys, same_payee
from mailday.mail.addresses import organisation
from mailday.text.facts import Billing

_LOOK_ALIKES = str.maketrans("01i5аеорсху", "ollsaeopcxy")
_NEARLY_SAME = 0.85


def _shape(domain: str) -> str:
    """A domain's name as the eye reads it."""
    name = domain.partition(".")[0]
    if name.startswith("xn--"):
        try:
            name = name.encode("ascii").decode("idna")
        except UnicodeError:
            return name
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return plain.translate(_LOOK_ALIKES).replace("rn", "m").replace("vv", "w").replace("-", "")


def _imitates(domain: str, known: str, *, same_name: bool) -> bool:
    ours, theirs = _shape(domain), _shape(known)
    if ours == theirs:
        return True
    # Unrelated firms have near names too, so a near miss counts only under the known payee's name.
    return same_name and (theirs in ours or SequenceMatcher(None, ours, theirs).ratio() >= _NEARLY_SAME)


def warnings_for(ledger: Ledger, turn: Turn, notice: Billing) -> Iterator[str]:
    if turn.message.failed_dmarc:
        yield "its sender failed authentication"
    domain = organisation(turn.reading.original_sender.email)
    alike = ledger.payees.under_any([("shape", _shape(domain)), *payee_keys(notice.payee)])
    if domain and not ledger.payees.under(("domain", domain)):
        for known, earlier in alike:
            if known and _imitates(domain, known, same_name=same_payee(earlier.payee, notice.payee)):
                yield f"{domain} imitates {known}"
                break
    accounts = {a for _, earlier in alike if same_payee(earlier.payee, notice.payee) for a in earlier.accounts}
    if accounts and notice.accounts and accounts.isdisjoint(notice.accounts):
        yield f"the bank details differ from those that {notice.payee} gave before"


def remember_payee(ledger: Ledger, turn: Turn) -> None:
    """Doubtful notices are not remembered, or a forger's second mail would pass."""
    notice = turn.reading.billing
    if notice and not any(warnings_for(ledger, turn, notice)):
        domain = organisation(turn.reading.original_sender.email)
        known = domain, Billing("bill", "", notice.payee, accounts=notice.accounts)
        if not ledger.payees.under(known):
            ledger.payees.file(known, [known, ("domain", domain), ("shape", _shape(domain)), *payee_keys(notice.payee)])
