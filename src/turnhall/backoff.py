"""How long a client waits before it tries again."""

import random

LONGEST_SECONDS = 3.0


def pause(failures: int, first: float) -> float:
    """Seconds that double with each failure, from about `first`."""
    longest = min(first * 2.0 ** min(failures, 10), LONGEST_SECONDS)
    # Spread out, so that a restarted server does not meet everyone at once.
    return longest * random.uniform(0.5, 1)
