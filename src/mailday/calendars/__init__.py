"""iCalendar to occurrences: zones, series and invitations."""
