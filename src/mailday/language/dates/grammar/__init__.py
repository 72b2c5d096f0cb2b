"""The productions. They name tags, never words, so one grammar serves every language."""

from functools import cache

from mailday.language.dates.chart import Grammar


@cache
def grammar() -> Grammar:
    from mailday.language.dates.grammar import clock, days, moments, numbers, offsets, ranges, units

    return Grammar(rule for module in (numbers, days, units, offsets, ranges, clock, moments) for rule in module.rule)
