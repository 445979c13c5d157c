"""Finds the passages of a whole page that a sentence may rest on."""

from collections.abc import Sequence
from functools import cached_property

from quoth.checking.premise import TRANSLATING_MODEL
from quoth.records.documents import Passage, Snapshot
from quoth.retrieval.keywords import KeywordIndex, bag, best, scaled, sought
from quoth.retrieval.models.embedder import load_embedder
from quoth.retrieval.usable import usable
from quoth.text.language import language_of

_MOST_EMBEDDED = 300
_KEYWORDS_IN_TRANSLATION = 0.25


class Lookup:
    def __init__(self, page: Snapshot):
        self._page = page
        self._passages = usable(page)
        self._texts = [" ".join((*each.headings[-1:], each.text)) for each in self._passages]
        self._index = KeywordIndex([*map(bag, self._texts)])

    def best(self, statement: str, quotes: Sequence[str], count: int) -> list[Passage]:
        """Where the citation quotes the page, the quotes show the place."""
        asked = " ".join(quotes) or statement
        scores = scaled(self._index.scores(self._index.weighed(sought(asked))))
        order = best(scores, _MOST_EMBEDDED)
        if len(order) > 1 and language_of(asked) != self._language:
            vectors = load_embedder(TRANSLATING_MODEL).embed(
                [asked, *(self._texts[at] for at in order)]
            )
            likeness = vectors[1:] @ vectors[0] + _KEYWORDS_IN_TRANSLATION * scores[order]
            order = order[best(likeness, count)]
        return [self._passages[at] for at in order[:count]]

    @cached_property
    def _language(self) -> str:
        return language_of(" ".join(self._texts[:: len(self._texts) // 4 + 1]))
