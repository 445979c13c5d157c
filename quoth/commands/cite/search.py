"""Finding the passages that may bear on a claim, among sources that are not the draft."""

from collections.abc import Collection, Sequence
from itertools import chain, zip_longest
from typing import Any

from quoth.commands.cite.copies import Wording
from quoth.commands.cite.drafts import Draft
from quoth.commands.cite.statements import Statement
from quoth.library import Library
from quoth.records.documents import Passage, Skipped, Source
from quoth.retrieval.ranking import judge

_RECALLED = 8
_READ = 10
_LONGEST_QUERY = 1_000
_UNRELATED = -4.0
"""The log odds of relevance below which a passage is not worth checking."""
_COPY = "It is the draft, or has so much of its wording that it counts as a copy."
_RETRACTED = "It has been retracted."


class Search:
    def __init__(self, library: Library, draft: Draft):
        self.left_out: dict[str, Skipped] = {}
        """By the source's id."""
        self._library = library
        self._url = draft.path.as_uri()
        self._wording = Wording(draft.text)
        self._vetted: set[str] = set()

    def passages(
        self, statement: Statement[Any], among: Collection[str] | None, more: Sequence[str] = ()
    ) -> list[Passage]:
        """Return the best first. `more` put the claim in other words. None is among all."""
        claim = statement.claim[:_LONGEST_QUERY]
        placed = f"{statement.heading} {statement.before} {claim}"[-_LONGEST_QUERY:].strip()
        lists = [self._recall(it, among) for it in dict.fromkeys((*more, claim, placed))]
        in_turn = filter(None, chain.from_iterable(zip_longest(*lists)))
        # A page that is stored at two addresses counts once.
        found = list({it.text: it for it in in_turn}.values())[: _READ * (1 + len(more))]
        scores = judge(next(iter(more), claim), found) or [0.0] * len(found)
        order = sorted(range(len(found)), key=lambda at: -scores[at])
        # The best match of words is kept near the top, whatever the model makes of it.
        order = list(dict.fromkeys((*order[:2], 0, *order))) if found else []
        return [found[at] for at in order if scores[at] > _UNRELATED or not at]

    def _recall(self, query: str, among: Collection[str] | None) -> list[Passage]:
        """Search again while copies of the draft turn up, since they crowd out the rest."""
        while True:
            found = self._library.memory.passages(
                query, _RECALLED, private=True, among=among, without=[*self.left_out]
            )
            for source in {it.source for it in found if it.source.id not in self._vetted}:
                self._vet(source)
            if not any(it.source.id in self.left_out for it in found):
                return found

    def _vet(self, source: Source) -> None:
        self._vetted.add(source.id)
        page = self._library.snapshots.get(source.id)
        is_copy = source.url == self._url or not page or self._wording.is_copied_in(page.text)
        if is_copy or source.retracted:
            self.left_out[source.id] = Skipped(
                url=source.url, reason=_COPY if is_copy else _RETRACTED
            )
