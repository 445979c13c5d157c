"""Choosing for coverage: the most worth in the room, with nothing said twice."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

from quoth.records.documents import Passage
from quoth.text.terms import coverage, terms

Item = TypeVar("Item")

_LEVELLING = 5
"""The higher, the less a question's first choice outweighs its later ones."""
_REPEAT = 0.9
_SIZE_BIAS = 0.7
"""A long passage holds more, though not in proportion."""


def votes(rankings: Iterable[Sequence[Passage]]) -> dict[Passage, float]:
    """Return what each passage is worth, if every ranking has an equal say."""
    worth: dict[Passage, float] = {}
    for ranking in rankings:
        for place, passage in enumerate(ranking):
            worth[passage] = worth.get(passage, 0) + 1 / (place + _LEVELLING)
    return worth


def in_turn(*rankings: Iterable[Item]) -> list[Item]:
    """Return every ranking's first, then every ranking's second, and so on."""
    return [it for row in zip_longest(*rankings) for it in row if it is not None]


def select(
    worth: Mapping[Passage, float], asked: str, room: int, size: Callable[[Passage], int]
) -> Iterator[Passage]:
    """Yield the passages to keep, best first, until their sizes fill the room."""
    sizes = {passage: max(size(passage), 1) for passage in worth}
    kept: list[Passage] = []
    for passage in sorted(worth, key=lambda each: -worth[each] / sizes[each] ** _SIZE_BIAS):
        if sizes[passage] <= room and not any(_is_copy(passage, each, asked) for each in kept):
            room -= sizes[passage]
            kept.append(passage)
            yield passage


def _is_copy(passage: Passage, other: Passage, asked: str) -> bool:
    """A different figure is a disagreement, and the same words about another thing are news."""
    if coverage(passage.text, other.text) < _REPEAT:
        return False
    own, others = (set(terms(each.place)) for each in (passage, other))
    telling = own - others if passage.source.private else (own - others) & set(terms(asked))
    return not telling and _figures(passage.text) <= _figures(other.text)


def _figures(text: str) -> set[str]:
    return {term for term in terms(text) if term in ("no", "not") or any(map(str.isdigit, term))}
