"""Readings to records, and records to the plan. Pure: no I/O, and the clock is an argument."""
