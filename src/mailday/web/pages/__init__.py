"""What each page shows."""

from collections.abc import Callable

from mailday.web.pages import days, lists, mail, setup
from mailday.web.visit import Values, Visit

# These rest on the store, the settings and the minute alone, so they are worked out once for each version.
OF_RECORDS: dict[str, Callable[[Visit], Values]] = {
    "today": days.today,
    "week": days.week,
    "day": days.day,
    "inbox": mail.inbox,
    "suggestions": lists.suggestions,
    "waiting": lists.waiting,
    "bills": lists.bills,
    "left-out": lists.left_out,
    "history": lists.history,
    "why": mail.why,
}
PAGES = OF_RECORDS | {
    "ask": mail.ask,
    "rules": mail.rules,
    "accounts": setup.accounts,
    "setup": setup.setup,
    "settings": setup.settings,
}
# These change no record, but what they are given is too long or too costly for an address.
POSTED = ("ask", "rules", "setup", "settings")
