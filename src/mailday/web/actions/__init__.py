"""What each form does."""

from collections.abc import Callable

from mailday.web.actions import mail, records, setup
from mailday.web.visit import Notice, Visit

ACTIONS: dict[str, Callable[[Visit], Notice]] = {
    **dict.fromkeys(("done", "drop", "start", "reopen"), records.set_status),
    "snooze": records.snooze,
    **dict.fromkeys(("pin", "unpin"), records.pin),
    "push": records.push,
    "edit": records.edit,
    "add": records.add,
    "autopay": records.autopay,
    "approve": records.approve,
    "undo": records.undo,
    "redo": records.redo,
    "correct": mail.correct,
    "make": mail.make,
    "clear": mail.clear,
    **dict.fromkeys(("mute", "favour"), mail.rule_for_sender),
    "add-rule": mail.add_rule,
    "save-rules": mail.save_rules,
    "connect": setup.connect,
    "add-calendar": setup.add_calendar,
    "login": setup.login,
    "import": setup.import_files,
    "sync": setup.sync,
    "switch": setup.switch,
    "remove-account": setup.remove_account,
    "save-settings": setup.save_settings,
}
