"""Airports by their IATA codes."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo


class Airport(NamedTuple):
    city: str
    zone: ZoneInfo


@cache
def _table() -> Mapping[str, Mapping[str, object]]:
    import airportsdata

    return airportsdata.load("IATA")


def airport(code: str) -> Airport | None:
    row = _table().get(code)
    return Airport(str(row["city"] or code), ZoneInfo(str(row["tz"]))) if row else None
