"""Accounts, the demo, checks, backups and service files."""
