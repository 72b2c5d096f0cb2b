"""How long to leave a failing server alone."""

FIRST_DELAY_SECONDS = 5.0
_LONGEST_DELAY_SECONDS = 900.0


def delay(failures: int) -> float:
    return float(min(FIRST_DELAY_SECONDS * 2 ** min(failures - 1, 20), _LONGEST_DELAY_SECONDS))
