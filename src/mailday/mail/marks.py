"""What servers and senders note in the headers: spam verdicts, authentication, importance."""

import re

from mailday.mail.headers import Headers

_SPAM_FIELDS = {"x-spam-flag", "x-spam-status", "x-spam", "x-spam-verdict", "x-bogosity", "x-dspam-result"}
_SPAM_SUBJECT = re.compile(r"\*{2,6} ?spam ?\*{2}|[\[{(]spam\??[\]})]", re.IGNORECASE)
_MICROSOFT_SPAM_LEVEL = re.compile(r"(?:^|\bSCL:)[5-9]\b")
_COMMENT = re.compile(r"\([^()]*+\)")
_DMARC = re.compile(r"(?:^|[;\s])dmarc\s?=\s?(\w+)")


def marked_spam(headers: Headers, subject: str) -> bool:
    for field in headers.names & _SPAM_FIELDS:
        if headers.raw(field).lower().startswith(("yes", "true", "spam")):
            return True
    level = headers.raw("x-ms-exchange-organization-scl") or headers.raw("x-forefront-antispam-report")
    return bool(_MICROSOFT_SPAM_LEVEL.search(level) or _SPAM_SUBJECT.match(subject))


def failed_dmarc(headers: Headers) -> bool:
    """Anyone can write `Authentication-Results`: only the topmost counts, and those under it from the same server."""
    if "authentication-results" not in headers.names:
        return False
    results = [_COMMENT.sub("", value).lower() for value in headers.every("authentication-results")]
    for result in results:
        if result.partition(";")[0].strip() != results[0].partition(";")[0].strip():
            break
        if verdict := _DMARC.search(result):
            return verdict[1] == "fail"
    return False


def is_important(headers: Headers) -> bool:
    named = headers.raw("importance") or headers.raw("priority") or headers.raw("x-msmail-priority")
    return named.lower() in ("high", "urgent") or headers.raw("x-priority").startswith(("1", "2"))
