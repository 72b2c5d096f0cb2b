"""The part of an invoice number by which it is compared."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def bare_number(number: str | None) -> str:
    return re.sub(r"^[a-z]*0*", "", re.sub(r"[\W_]", "", (number or "").lower()))
