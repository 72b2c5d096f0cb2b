"""The productions. They name tags, never words, so one grammar serves every language."""

from functools import cache

from mailday.text.dates.chart import Grammar


@cache
def grammar() -> Grammar:
    from mailday.text.dates.grammar import clock, days, edges, moments, numbers, offsets, ranges, units

    modules = (numbers, days, units, edges, offsets, ranges, clock, moments)
    return Grammar(rule for module in modules for rule in module.rule)
