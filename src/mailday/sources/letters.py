"""Telling whether a message on a server is still the one that Mailday put there."""

from email import message_from_bytes, policy


def as_seen(data: bytes) -> list[object]:
    """What a person would see: some servers rebuild a message's bytes."""
    message = message_from_bytes(data, policy=policy.default)
    parts = [part.get_content().split() if part.get_content_type() == "text/plain" else None for part in message.walk()]
    return [*(str(message[name]) for name in ("Subject", "To", "Cc", "Bcc")), parts]
