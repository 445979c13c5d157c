"""Which unit of one text has become which of another."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from quoth.publish.edits.units import TextUnit, likeness

_REWORDED = 0.5
_REWORDED_AND_MOVED = 0.7


class Pairing:
    def __init__(self, old: Sequence[TextUnit], new: Sequence[TextUnit]):
        self._old, self._new = old, new
        self.became: dict[int, int] = {}
        self.was: dict[int, int] = {}
        self.moved: set[int] = set()
        """The places in the old text of those that are now out of order."""
        self._replaced: list[tuple[range, range]] = []
        keys = [unit.key for unit in old], [unit.key for unit in new]
        for kind, *ends in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
            before, after = range(*ends[:2]), range(*ends[2:])
            if kind == "equal":
                self.became.update(zip(before, after, strict=True))
                self.was.update(zip(after, before, strict=True))
            elif kind == "replace":
                self._replaced.append((before, after))

    @classmethod
    def of_edit(cls, old: Sequence[TextUnit], new: Sequence[TextUnit]) -> "Pairing":
        """A user moves sentences, and may put wholly other words in one's place."""

        def score(one: TextUnit, other: TextUnit) -> float:
            return likeness(one, other) + _REWORDED * bool(one.cites & other.cites)

        pairing = cls(old, new)
        pairing._find_moved(lambda one, other: one.key == other.key, 1)
        pairing._find_reworded(score)
        pairing._find_moved(likeness, _REWORDED_AND_MOVED)
        for before, after in pairing._replaced:
            if len(before) == len(after) == 1:
                for at, to in pairing._best(before, after, lambda *_: 1, 1):
                    pairing._add(at, to)
        return pairing

    @classmethod
    def of_rewrite(cls, old: Sequence[TextUnit], new: Sequence[TextUnit]) -> "Pairing":
        """Of what Quoth moves, only a footnote, notice or byline is known again."""

        def sameness(one: TextUnit, other: TextUnit) -> float:
            if one.is_reference or one.is_notice:
                return one.key == other.key
            return likeness(one, other) if one.lists_facts and other.lists_facts else 0

        pairing = cls(old, new)
        pairing._find_moved(sameness, _REWORDED)
        pairing._find_reworded(lambda it, to: likeness(it, to) * (it.is_notice == to.is_notice))
        return pairing

    def _find_moved(self, score: Callable[[TextUnit, TextUnit], float], least: float) -> None:
        for at, to in self._best(range(len(self._old)), range(len(self._new)), score, least):
            self._add(at, to)
            if not any(at in before and to in after for before, after in self._replaced):
                self.moved.add(at)

    def _find_reworded(self, score: Callable[[TextUnit, TextUnit], float]) -> None:
        for before, after in self._replaced:
            for at, to in self._best(before, after, score, _REWORDED):
                paired = (it for it in before if it in self.became and it not in self.moved)
                if all((it < at) == (self.became[it] < to) for it in paired):
                    self._add(at, to)

    def _best(
        self,
        before: Iterable[int],
        after: Iterable[int],
        score: Callable[[TextUnit, TextUnit], float],
        least: float,
    ) -> Iterator[tuple[int, int]]:
        """Yield the likeliest pairs first, for as long as both of their units are free."""
        old = [(at, self._old[at]) for at in before if at not in self.became]
        new = [(to, self._new[to]) for to in after if to not in self.was]
        scored = (
            (-score(one, other), at, to)
            for at, one in old
            for to, other in new
            if _kind(one) == _kind(other)
        )
        for _, at, to in sorted(each for each in scored if -each[0] >= least):
            if at not in self.became and to not in self.was:
                yield at, to

    def _add(self, at: int, to: int) -> None:
        self.became[at], self.was[to] = to, at


def _kind(unit: TextUnit) -> tuple[object, ...]:
    """A citation that was left behind is no rewording of the sentence that was cut."""
    return unit.label, unit.is_heading, unit.is_listed, bool(unit.words)
