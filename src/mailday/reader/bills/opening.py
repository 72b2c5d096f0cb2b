"""A bill says what it is in its subject or opening; its totals may come much later."""

import re

LONGEST_SUBJECT = 300
OPENING = 1_200  # characters
_REPLY = re.compile(r"(?:re|aw|antw|sv) ?:", re.IGNORECASE)


def is_reply(subject: str) -> bool:
    """Then the subject tells of the earlier mail, not of this one."""
    return bool(_REPLY.match(subject))
