"""Servers: mail, calendars, sign-in. Only `writes` changes anything on one."""
