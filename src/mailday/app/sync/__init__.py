"""Bringing mail and calendars in, and approved writes out."""
