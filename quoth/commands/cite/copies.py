"""Telling a copy or a version of the draft from a source that the draft only quotes."""

from collections.abc import Iterator

from quoth.text.terms import words

_RUN = 5
"""So many words in a row are seldom the same by chance, and survive a light edit."""
_MOST_OF_A_SOURCE = 0.5
_MUCH_OF_THE_DRAFT = 0.4
_SHORT_QUOTATION, _LONGEST_QUOTATION = 40, 400


class Wording:
    """It goes by words alone, so a new name, format or address does not hide a copy."""

    def __init__(self, draft: str):
        own = words(draft)
        self._length = len(own)
        self._runs = set(_runs(own))

    def is_copied_in(self, text: str) -> bool:
        """Whether the text is mostly the draft, or holds much of it in one stretch."""
        theirs = words(text)
        shared = bytearray(len(theirs))
        for at, run in enumerate(_runs(theirs)):
            if run in self._runs:
                shared[at : at + _RUN] = b"\1" * len(run)
        needed = min(max(_SHORT_QUOTATION, _MUCH_OF_THE_DRAFT * self._length), _LONGEST_QUOTATION)
        return sum(shared) > _MOST_OF_A_SOURCE * len(theirs) or _densest(shared) >= needed


def _runs(sequence: list[str]) -> Iterator[tuple[str, ...]]:
    return (tuple(sequence[at : at + _RUN]) for at in range(max(1, len(sequence) - _RUN + 1)))


def _densest(shared: bytearray) -> int:
    """Return by how much shared words outnumber the others, in the stretch where that is most."""
    best = lead = 0
    for is_shared in shared:
        lead = max(0, lead + (1 if is_shared else -1))
        best = max(best, lead)
    return best
