"""Memory says where to look. What a page says is taken from the page as it is now."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from quoth.concurrency import all_of
from quoth.errors import PassingToolError
from quoth.handoffs import Assignment
from quoth.records.documents import Passage, Skipped
from quoth.retrieval.pages import Page, page_of
from quoth.retrieval.queries import short_query
from quoth.retrieval.relevance import relevance
from quoth.team.reading import Collection
from quoth.team.researcher.effort import TOPPING_UP

_JUDGED = 12
_PAGES = 8


class Remembered(NamedTuple):
    pages: Sequence[Page] = ()
    skipped: Sequence[Skipped] = ()
    suffices: bool = False
    """Whether they answer the question, and a search still leads to one of them."""


async def remember(assignment: Assignment, collection: Collection) -> Remembered:
    scores = await asyncio.to_thread(answering, assignment, assignment.recalled)
    if scores:
        # The pages that came with the answer cost little, and may hold the rest of it.
        passages = (*(passage for passage, _ in scores), *assignment.recalled)
        urls = list(dict.fromkeys(passage.source.url for passage in passages))[:_PAGES]
        query = short_query(assignment.question.queries[0])
        with suppress(PassingToolError):  # Time is up.
            first, *read = await all_of(
                [collection.search(query, TOPPING_UP.results), *map(collection.read, urls)]
            )
            snapshots = [snapshot for each in read for snapshot in each.snapshots]
            # A page that has changed may no longer answer.
            unchanged = {s.source.id for s in snapshots} & {p.source.id for p, _ in scores}
            borne_out = any(snapshot.source.id in unchanged for snapshot in first.snapshots)
            return Remembered(
                pages=await asyncio.to_thread(lambda: list(map(page_of, snapshots))),
                skipped=[skipped for each in read for skipped in each.skipped],
                suffices=borne_out and assignment.depth != "deep",
            )
    return Remembered()


def answering(assignment: Assignment, passages: Sequence[Passage]) -> list[tuple[Passage, float]]:
    """Return those of the first passages that answer the question, best first, with scores."""
    texts = [f"{passage.place}\n{passage.text}" for passage in passages[:_JUDGED]]
    scored = zip(passages, relevance(assignment.question.question, texts) or (), strict=False)
    return sorted((each for each in scored if each[1] > 0), key=lambda each: -each[1])
