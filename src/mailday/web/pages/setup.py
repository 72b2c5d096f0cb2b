"""The pages for set-up, accounts and settings."""

from typing import Literal, get_args, get_origin, get_type_hints

from markupsafe import Markup
from msgspec.structs import replace

from mailday.app.decisions.switches import SWITCHES
from mailday.app.queries import connected
from mailday.app.setup.signing_in import checked_address
from mailday.core.errors import MaildayError
from mailday.core.settings import CONFIG_FILE, OPTIONS, config_folder, written_form
from mailday.sources import providers
from mailday.sources.providers import Provider
from mailday.sources.signin import secrets
from mailday.web.keys import PAIRING_MINUTES, PHONE
from mailday.web.visit import Values, Visit

# No setting that runs a command, reads a file or sends mail to a model can be changed from a browser.
EDITABLE = {
    "You": {"me": "Your addresses", "tz": "Time zone", "areas": "Areas", "date_order": "Order of dates"},
    "Your day": {
        "work_days": "Working days",
        "work_hours": "Working hours",
        "bill_horizon_days": "Days' notice of a bill",
        "task_window_days": "Days' notice of a task",
        "meeting_prep": "Preparing for meetings",
        "nudge_after_days": "Days before a nudge",
    },
    "Letting go": {
        "overdue_expiry_days": "Overdue tasks",
        "undated_expiry_days": "Undated tasks",
        "followup_expiry_days": "Follow-ups",
    },
    "Syncing": {
        "sync_minutes": "Minutes between syncs",
        "brief_at": "Time of the brief",
        "stars": "Stars in your mail app",
        "calendar": "Calendar for approved events",
        "web_address": "Address for your phone",
    },
}


def provider_of(visit: Visit) -> Provider:
    """The one that is named or found, with what was typed over it."""
    address, key = checked_address(visit.text("address")), visit.text("provider")
    if key in providers.PRESETS:
        found = providers.preset(key, address)
    else:
        found = (None if key == "other" else providers.find(address)) or Provider("", "", "", address)
    typed = {name: visit.text(name) for name in ("imap", "user", "caldav") if name in visit.fields}
    return replace(found, **typed)


def setup(visit: Visit) -> Values:
    provider, fault = None, ""
    if visit.is_posted:
        try:
            provider = provider_of(visit)
        except MaildayError as error:
            fault = str(error)
    return {
        "address": visit.text("address"),
        "provider": provider,
        "presets": providers.PRESETS,
        "fault": fault,
        "has_keyring": secrets.has_keyring(),
    }


def accounts(visit: Visit) -> Values:
    listed = connected.listed(visit.workspace)
    stored = {one.account.name: one.account for one in connected.chosen(visit.workspace)} if listed else {}
    return {"accounts": [(one, stored[one.name]) for one in listed], "switches": SWITCHES}


def _pairing(visit: Visit) -> Values:
    import segno

    visit.require_computer("pair another")
    link = f"{visit.workspace.settings.web_address}/{visit.keys.once(PHONE)}/"
    code = segno.make(link, error="m").svg_inline(scale=6, light="#fff", title="The code to scan")
    return {"link": link, "code": Markup(code), "minutes": PAIRING_MINUTES}


def settings(visit: Visit) -> Values:
    current = visit.workspace.settings

    def field(name: str, label: str) -> Values:
        value, origin = written_form(name, getattr(current, name)), visit.origins.get(name, CONFIG_FILE)
        held_by = {CONFIG_FILE: "", "option": f"--{name}"}.get(origin, origin)
        text = "" if value is None else str(value)
        choices = get_args(hint) if get_origin(hint := get_type_hints(type(current))[name]) is Literal else ()
        return {
            "choices": choices,
            "name": name,
            "label": label,
            "value": text,
            "about": OPTIONS[name].about,
            "held_by": held_by,
        }

    return {
        "groups": {title: [field(*pair) for pair in names.items()] for title, names in EDITABLE.items()},
        "path": config_folder(current.home) / CONFIG_FILE,
        "tunnel": current.web_address,
        "pairing": _pairing(visit) if visit.is_posted and "pair" in visit.fields and current.web_address else None,
    }
