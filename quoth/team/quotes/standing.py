"""How the evidence stands to the request as a whole, which no one part of it can tell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

from quoth.records.documents import Passage, Source
from quoth.retrieval.queries import (
    opening,
    paired,
    questions,
    request,
    sure_names,
    without_remarks,
    years,
)
from quoth.retrieval.ranking import judge
from quoth.text.terms import terms

# In the judge's log odds.
_OF_ITSELF = 0.15
_OF_ITS_SOURCE = 0.6
_FAR_BEHIND = 4.0
_WITHOUT_ITS_NAME = 1.0
_WITH_ITS_NAME = 0.4
"""A source is less far behind if its title says as much of the topic as the best one's does."""
_JUDGED = 48
_A_SOURCE = 2


@dataclass(frozen=True)
class Standing:
    topic: str
    passages: Sequence[Passage]
    """Best first."""

    def of(self, passage: Passage) -> float:
        """Return what to take from a passage's odds of answering a part. At best it is nothing."""
        own = self._odds.get(passage, self._least)
        return _OF_ITSELF * own + _OF_ITS_SOURCE * self._of_source(passage.source)

    def is_central(self, source: Source) -> bool:
        return self._of_source(source) > -_FAR_BEHIND

    def sides_of(self, source: Source) -> set[str]:
        """Return those of the compared things that the source goes by."""
        return {side for side in self.sides if _goes_by(source, side)}

    @cached_property
    def sides(self) -> list[str]:
        """The things that the topic compares, if each has sources of its own."""
        return self._apart(combinations(self._names, 2)) or self._apart(paired(opening(self.topic)))

    def _apart(self, pairs: Iterable[tuple[str, str]]) -> list[str]:
        found: list[str] = []
        for pair in pairs:
            one, other = ({it for it in self._best if _goes_by(it, word)} for word in pair)
            is_apart = min(len(one - other), len(other - one)) > len(one & other)
            found += pair if is_apart and not years(" ".join(pair)) else ()
        return list(dict.fromkeys(found))

    @cached_property
    def _names(self) -> list[str]:
        """A source may spell an abbreviation out."""
        return [name for name in sure_names(self.topic) if not name.isupper()]

    def _of_source(self, source: Source) -> float:
        """Return how far it is behind the best source. Each side of a comparison has its own."""
        sides = self.sides_of(source)
        rivals = (other for other in self._best if sides <= self.sides_of(other))
        leader = max(rivals, key=self._best.__getitem__, default=source)
        least = min(self._best.values(), default=0)
        behind = self._best.get(source, least) - self._best.get(leader, least)
        if leader in self._naming and source not in self._naming:
            return behind - _FAR_BEHIND
        named = {*terms(leader.title)} & {*terms(self.topic)}
        if named <= {*terms(source.title)}:
            return behind * (_WITH_ITS_NAME if named else 1)
        return behind - _WITHOUT_ITS_NAME

    @cached_property
    def _naming(self) -> set[Source]:
        """The sources that have any of the topic's names, be it only in the background."""
        return {
            it.source
            for it in self.passages
            if any(_goes_by(it.source, name) or name in it.text for name in self._names)
        }

    @cached_property
    def _best(self) -> dict[Source, float]:
        """A story that leads up to the request may mention other things, so both must fit."""
        ranked = sorted(self._odds, key=lambda it: -self._odds[it])
        found = {it.source: self._odds[it] for it in reversed(ranked)}
        if self.topic.startswith("".join(questions(self.topic)[:1])):
            return found
        bare = {
            source: max(judge(request(self.topic), own[:_A_SOURCE]) or [0])
            for source in found
            for own in [[it for it in ranked if it.source == source]]
        }
        best = bare[ranked[0].source] if ranked else 0
        return {it: (odds + min(odds, bare[it] - best)) / 2 for it, odds in found.items()}

    @cached_property
    def _least(self) -> float:
        return min(self._odds.values(), default=0)

    @cached_property
    def _odds(self) -> dict[Passage, float]:
        read = self.passages[:_JUDGED]
        scores = judge(without_remarks(self.topic), read) or ()
        return {each: score - max(scores) for each, score in zip(read, scores, strict=False)}


@lru_cache(maxsize=4096)
def _goes_by(source: Source, word: str) -> bool:
    name = source.identity if source.private else f"{source.identity} {source.url}"
    wanted, own = terms(word), terms(name)
    return bool(wanted) and all(any(_begins(it, each) for it in own) for each in wanted)


def _begins(term: str, start: str) -> bool:
    return term == start or (len(start) > 4 and term.startswith(start))
