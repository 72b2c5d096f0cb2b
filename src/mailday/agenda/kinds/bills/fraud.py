"""Reasons to check a bill before paying it."""

import re
import unicodedata
from collections.abc import Hashable, Iterator
from difflib import SequenceMatcher
from typing import ClassVar

from mailday.agenda.impostors import new_address
from mailday.agenda.ledger import Ledger
from mailday.agenda.payees import payee_keys, same_payee
from mailday.agenda.threaded_mail import ThreadedMail
from mailday.agenda.worksheet import State
from mailday.core.settings import Settings
from mailday.mail.addresses import organisation
from mailday.text.facts import Billing

_LOOK_ALIKES = str.maketrans("01i5аеорсху", "ollsaeopcxy")
_NEARLY_SAME = 0.85
_NEW_ACCOUNT = re.compile(
    r"\b(?:our (?:new|updated) (?:bank|account\b(?! manager))|our bank(?:ing)? (?:details|account) ha(?:s|ve) changed"
    r"|unsere neue bankverbindung|nos nouvelles coordonnées bancaires|ons nieuwe rekeningnummer|nuestra nueva cuenta)",
    re.IGNORECASE,
)


class KnownPayee(State):
    """A domain, with what it has said of itself."""

    kind: ClassVar[str] = "payee"

    domain: str
    payee: str
    accounts: tuple[str, ...]

    def keys(self, settings: Settings) -> list[Hashable]:
        return [("domain", self.domain), ("shape", _shape(self.domain)), *payee_keys(self.payee)]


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


def warnings_for(ledger: Ledger, mail: ThreadedMail, notice: Billing) -> Iterator[str]:
    if mail.message.failed_dmarc:
        yield "its sender failed authentication"
    domain = organisation(mail.reading.original_sender.email)
    alike = ledger.find(KnownPayee, [("shape", _shape(domain)), *payee_keys(notice.payee)])
    is_new = domain and not ledger.find(KnownPayee, [("domain", domain)])
    imitated = (
        f"{domain} imitates {known.domain}"
        for known in (alike if is_new else ())
        if known.domain and _imitates(domain, known.domain, same_name=same_payee(known.payee, notice.payee))
    )
    if warning := next(imitated, "") or new_address(ledger, mail):
        yield warning
    accounts = {a for earlier in alike if same_payee(earlier.payee, notice.payee) for a in earlier.accounts}
    if accounts and notice.accounts and accounts.isdisjoint(notice.accounts):
        yield f"the bank details differ from those that {notice.payee} gave before"
    elif _NEW_ACCOUNT.search(mail.message.text):
        yield "it says that the bank details have changed"


def has_billed_before(ledger: Ledger, mail: ThreadedMail) -> bool:
    """Whether its sender's firm has sent a bill or a receipt that nothing spoke against."""
    domain = organisation(mail.reading.original_sender.email)
    return bool(domain and ledger.find(KnownPayee, [("domain", domain)]))


def remember_payee(ledger: Ledger, mail: ThreadedMail) -> None:
    """Doubtful notices are not remembered, or a forger's second mail would pass."""
    notice = mail.reading.billing
    if notice and not any(warnings_for(ledger, mail, notice)):
        domain = organisation(mail.reading.original_sender.email)
        known = domain, notice.payee, notice.accounts
        if not ledger.get(KnownPayee, known):
            ledger.put(known, KnownPayee(*known))
