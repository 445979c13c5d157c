"""Which excerpts go into the digest: the most worth for the words, and nothing said twice."""

from collections.abc import Mapping, Sequence

from quoth.retrieval.keywords import contained
from quoth.retrieval.selection import repeats
from quoth.team.quotes.excerpts import Excerpt, word_count
from quoth.team.quotes.layout import heading_of, title_of

_CROWDING = 0.9
"""What each excerpt taken leaves of the worth of its passage's others."""
_PADDING = 1 / 7
"""An excerpt is padding if its worth a word is below this share of the mean so far."""
_FEWEST_WORDS = 150
_FOR_A_NEW_SOURCE = 10
"""Words. A report that hops between sources is harder to read."""


def pick(worth: Mapping[Excerpt, float], words: int, said: Sequence[Excerpt]) -> list[Excerpt]:
    """Return the excerpts that best fill `words`, headings included, in the order of choosing."""
    picker = _Picker(worth)
    for each in said:
        picker.hear(each)
    spent, gained = 0, 0.0
    while fitting := [each for each in picker.open if picker.cost(each) <= words - spent]:
        best = max(fitting, key=picker.rate)
        if spent > _FEWEST_WORDS and picker.rate(best) < _PADDING * gained / spent:
            break
        spent, gained = spent + picker.cost(best), gained + picker.gain(best)
        picker.take(best)
    return list(picker.chosen)


class _Picker:
    def __init__(self, worth: Mapping[Excerpt, float]):
        self.open = [each for each in worth if each.whole]
        self.chosen: dict[Excerpt, None] = {}
        self._worth = dict(worth)
        self._sizes = {each: word_count(each.text) for each in worth}
        self._said = dict.fromkeys(worth, 0.0)
        self._headings = {each: _headings(each) for each in worth}
        self._shown: set[tuple[str, str]] = set()

    def cost(self, excerpt: Excerpt) -> int:
        headings = self._headings[excerpt].items()
        return sum(self._sizes[each] for each in self._missing(excerpt)) + sum(
            size for heading, size in headings if heading not in self._shown
        )

    def gain(self, excerpt: Excerpt) -> float:
        return sum(self._worth[each] * (1 - self._said[each]) for each in self._missing(excerpt))

    def rate(self, excerpt: Excerpt) -> float:
        new_source = self._shown.isdisjoint(self._headings[excerpt])
        return self.gain(excerpt) / (self.cost(excerpt) + 1 + _FOR_A_NEW_SOURCE * new_source)

    def take(self, excerpt: Excerpt) -> None:
        self._shown.update(self._headings[excerpt])
        for new in self._missing(excerpt):
            self.chosen[new] = None
            self.hear(new)

    def hear(self, new: Excerpt) -> None:
        """Lower the worth of all that the excerpt has now said, and drop what only repeats it."""
        for each in self._worth:
            self._said[each] = max(self._said[each], contained(each.text, new.text))
            if each.evidence is new.evidence:
                self._worth[each] *= _CROWDING
        self.open = [
            each for each in self.open if each is not new and not repeats(each.text, new.text)
        ]

    def _missing(self, excerpt: Excerpt) -> list[Excerpt]:
        return [each for each in excerpt.chain if each not in self.chosen]


def _headings(excerpt: Excerpt) -> dict[tuple[str, str], int]:
    """Return the title and heading that the excerpt will stand under, with their sizes."""
    source = excerpt.evidence.passage.source
    return {(source.id, text): word_count(text) for text in (title_of(source), heading_of(excerpt))}
