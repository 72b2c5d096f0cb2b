"""Giving triage what the store knows."""

from datetime import datetime

from mailday.store import people
from mailday.store.database import Database
from mailday.triage.identity import Me
from mailday.triage.judge import Judge
from mailday.triage.rules import Rules


def judge_for(database: Database, addresses: tuple[str, ...], rules: Rules) -> Judge:
    def has_written_to(address: str, before: datetime) -> bool:
        return people.has_written(database, addresses, address, before)

    return Judge(Me(addresses), rules, has_written_to)
