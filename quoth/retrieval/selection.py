"""Choosing for coverage: the most worth in the room, with nothing said twice."""

from collections import Counter
from collections.abc import Iterator, Mapping

from quoth.records.documents import Passage
from quoth.retrieval.keywords import bag, contained
from quoth.retrieval.passages import size

_REPEAT = 0.9
_SIZE_BIAS = 0.8
"""A long passage holds more, though not in proportion."""
_CROWDING = 0.97
"""What each passage taken leaves of the worth of its source's others."""


def select(worth: Mapping[Passage, float], room: int) -> Iterator[Passage]:
    """Yield the passages to keep, best first, in at most `room` bytes."""
    candidates = list(worth)
    values: list[float] = [worth[each] / size(each.text) ** _SIZE_BIAS for each in candidates]
    said = [0.0] * len(candidates)
    taken: Counter[str] = Counter()

    def gain(at: int) -> float:
        return values[at] * (1 - said[at] ** 2) * _CROWDING ** taken[candidates[at].source.id]

    open_ = list(range(len(candidates)))
    while open_ := [at for at in open_ if size(candidates[at].text) <= room]:
        best = max(open_, key=gain)
        chosen = candidates[best]
        yield chosen
        room -= size(chosen.text)
        taken[chosen.source.id] += 1
        for at in open_:
            said[at] = max(said[at], contained(candidates[at].text, chosen.text))
        open_ = [at for at in open_ if at != best and not repeats(candidates[at].text, chosen.text)]


def repeats(text: str, other: str) -> bool:
    """Say whether the text adds nothing to the other. A different figure is a disagreement."""
    return contained(text, other) >= _REPEAT and _figures(text) <= _figures(other)


def _figures(text: str) -> set[str]:
    return {term for term in bag(text) if term in ("no", "not") or any(map(str.isdigit, term))}
