"""What stands around the chosen passages: the exception, the next step, the rest of the list."""

from collections import defaultdict
from collections.abc import Sequence

from quoth.records.documents import Passage
from quoth.retrieval.pages import Page

_REACH = 6
"""Passages, to either side."""
_FADING = 0.75
_PAST_A_HEADING = 0.5
_BACKWARDS = 0.7


def nearby(chosen: Sequence[Passage], pages: Sequence[Page]) -> list[Passage]:
    """Return what a reader would read on to, best first. A gap between two choices leads."""
    keys = {passage.key for passage in chosen}
    worth: dict[Passage, float] = defaultdict(float)
    for page in pages:
        for at in (at for at, passage in enumerate(page.passages) if passage.key in keys):
            for way, share in (
                (page.passages[at + 1 :], 1.0),
                (page.passages[:at][::-1], _BACKWARDS),
            ):
                for steps, other in enumerate(way[:_REACH]):
                    is_same = other.headings == page.passages[at].headings
                    worth[other] += share * _FADING**steps * (1 if is_same else _PAST_A_HEADING)
    return sorted((it for it in worth if it.key not in keys), key=lambda it: -worth[it])
