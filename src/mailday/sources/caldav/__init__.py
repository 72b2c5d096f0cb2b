"""Calendars through CalDAV."""
