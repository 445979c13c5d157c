"""Finding the passages that may bear on a claim, among sources that are not the draft."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from quoth.checking.exact import numbers_of, unmatched
from quoth.checking.spelling import plain
from quoth.commands.cite.copies import Wording
from quoth.commands.cite.drafts import Draft
from quoth.commands.cite.statements import Statement
from quoth.library import Library
from quoth.records.documents import Passage, Skipped, Source
from quoth.retrieval.ranking import judge

_RECALLED = 20
_READ = 8
_WITH_FIGURES = 2
_LONGEST_QUERY = 1_000
_COPY = "It is the draft, or has so much of its wording that it counts as a copy."
_RETRACTED = "It has been retracted."


class Search:
    def __init__(self, library: Library, draft: Draft):
        self.left_out: dict[str, Skipped] = {}
        """By the source's id. It is replaced, not changed, since another thread reads it."""
        self._library = library
        self._url = draft.path.as_uri()
        self._wording = Wording(draft.text)
        self._usable: set[str] = set()

    def passages(
        self, statement: Statement[Any], among: Collection[str] | None, more: Sequence[str] = ()
    ) -> list[Passage]:
        """Return the best first. `more` put the claim in other words. None is among all."""
        claim = statement.claim[:_LONGEST_QUERY]
        under = f"{statement.heading}: {next(iter(more), claim)}".removeprefix(": ")
        queries = dict.fromkeys((*more, claim, under, f"{statement.before} {claim}".strip()))
        lists = [self._recall(query[-_LONGEST_QUERY:], among) for query in queries]
        in_turn = filter(None, chain.from_iterable(zip_longest(*lists)))
        # A page that is stored at two addresses counts once.
        recalled = list({it.text: it for it in in_turn}.values())
        exact = list(islice(_with_its_figures(claim, recalled), _WITH_FIGURES))
        found = list(dict.fromkeys((*exact, *recalled[: _READ * (1 + len(more))])))
        scores = judge(under, found) or [0.0] * len(found)
        read = sorted(found, key=lambda it: -scores[found.index(it)])
        # The model often misses a paraphrase or a table's row, so the search has a vote too.
        return sorted(read, key=lambda it: -1 / (2 + read.index(it)) - 1 / (3 + found.index(it)))

    def _recall(self, query: str, among: Collection[str] | None) -> list[Passage]:
        """Search again while copies of the draft turn up, since they crowd out the rest."""
        while True:
            found = self._library.memory.passages(
                query, _RECALLED, private=True, among=among, without=[*self.left_out]
            )
            for source in {it.source for it in found if it.source.id not in self._usable}:
                self._vet(source)
            if all(it.source.id in self._usable for it in found):
                return found

    def _vet(self, source: Source) -> None:
        page = self._library.snapshots.get(source.id)
        is_copy = source.url == self._url or not page or self._wording.is_copied_in(page.text)
        if is_copy or source.retracted:
            skipped = Skipped(url=source.url, reason=_COPY if is_copy else _RETRACTED)
            self.left_out = {**self.left_out, source.id: skipped}
        else:
            self._usable.add(source.id)


def _with_its_figures(claim: str, passages: Sequence[Passage]) -> Iterator[Passage]:
    """Words do not show that "$2.5 billion" is the "2,512" of a table in millions."""
    claim = plain(claim)
    if any(not figure.is_year for figure in numbers_of(claim).figures):
        yield from (
            it for it in passages if not unmatched(claim, [plain(f"{it.place}\n{it.with_heads()}")])
        )
