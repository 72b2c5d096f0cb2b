"""How often a process of our own searches for cycles. A program that uses the library keeps its own setting."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def collect_seldom() -> None:
    """Mailday builds large tables and few cycles, so a search finds little. The one at exit finds nothing of use."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
