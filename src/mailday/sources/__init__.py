"""Where mail and calendars come from.

Each kind in `core.accounts.KINDS` names one module here, which is imported on first use. That module is a
`MailSource` or a `CalendarSource`, and also a `writes.WritingSource` if its kind lists any writes.
"""
