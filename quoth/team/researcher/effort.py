"""How far a researcher goes, by the depth asked for and by what memory already holds."""

from dataclasses import dataclass

from quoth.handoffs import Depth


@dataclass(frozen=True)
class Effort:
    results: int
    """Pages read for a question's first query."""
    further_results: int
    """Pages read for each other query."""
    aside_results: int
    """Pages read for the topic as a whole, and for each query that the rules make up."""
    rounds: int = 0
    links: int = 0
    """Followed in each round."""


EFFORTS: dict[Depth, Effort] = {
    "quick": Effort(5, 3, 2),
    "standard": Effort(10, 5, 4, rounds=2, links=3),
    "deep": Effort(15, 10, 6, rounds=3, links=5),
}
TOPPING_UP = Effort(4, 1, 0)
"""If memory seems to hold the answer, only see that the first results have nothing better."""
