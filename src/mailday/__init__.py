"""Mailday: what to act on today, in what order."""
