"""How long to wait before trying again."""

import random


def backoff_seconds(failures: int, first: float, longest: float = 60.0) -> float:
    """Double the pause with each failure, and vary it so that callers do not return together."""
    return min(first * 2.0 ** min(failures - 1, 30) * random.uniform(1, 1.25), longest)
