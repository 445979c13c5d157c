"""Taking a draft's claims through search and check, a few at a time."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from quoth.checking import Fault, warm
from quoth.checking.finding import unconfirmed
from quoth.checking.review.exam import has_judge
from quoth.commands.cite import verdicts
from quoth.commands.cite.drafts import Draft
from quoth.commands.cite.outcome import Sourced
from quoth.commands.cite.queries import keyword_query, written_queries
from quoth.commands.cite.search import Search
from quoth.commands.cite.statements import Statement
from quoth.concurrency import all_of
from quoth.events import Progress, as_notices, from_threads
from quoth.records import digest
from quoth.records.documents import Passage, Skipped
from quoth.team.context import RunContext

T = TypeVar("T")

_AT_ONCE = 8
_EMBEDDING_SECONDS = 20.0
_MOST_IN_A_BATCH = 12
_TOKENS_A_CLAIM = 2_500
"""The most that a claim's passages take of the judge's window."""
_SHOWN, _SHOWN_AGAIN = 4, 7
_NO_TIME = unconfirmed(Fault.CITATION, "It was not checked, since the time ran out.")


class _Checked(NamedTuple):
    """What the journal keeps of a batch."""

    found: list[Sourced]
    left_out: dict[str, Skipped]


class _NoTimeError(Exception):
    """Keeps a batch out of the journal, so that a resumed run does it."""


class _NoJudgeError(Exception):
    """Likewise."""


class Sourcing:
    """Claims are known by their numbers among the draft's statements."""

    def __init__(self, context: RunContext, draft: Draft):
        self.found: dict[int, Sourced] = {}
        self.search = Search(context.library, draft)
        self._context = context
        self._draft = draft
        self._queries: dict[int, str] = {}
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._device = asyncio.Lock()

    @property
    def unfound(self) -> list[int]:
        return [at for at, each in sorted(self.found.items()) if each.standing == "unfound"]

    def query(self, number: int) -> str:
        return self._queries.get(number) or keyword_query(self._draft.statements[number])

    async def look(self, among: Collection[str] | None) -> None:
        """Check every claim. What is not found is sought again, in the chat model's words."""
        claims = [at for at, each in enumerate(self._draft.statements) if each.is_claim]
        await self._embed(among or ())
        await self._check(claims, among, "Claims checked")
        if self._context.has_model("editor") and await has_judge(self._context):
            await all_of(map(self._reword, _batches(self.unfound, 2 * _MOST_IN_A_BATCH)))
            reworded = [at for at in self.unfound if self._queries.get(at)]
            await self._check(reworded, among, "Claims sought in other words")

    async def look_again(self, pages: Collection[str]) -> None:
        if pages:
            await self._embed(pages)
            await self._check(self.unfound, pages, "Claims checked against the web")

    async def _embed(self, sources: Collection[str]) -> None:
        context = self._context
        seconds, emit = (
            min(_EMBEDDING_SECONDS, context.budget.seconds_left / 4),
            from_threads(context.emit),
        )
        await asyncio.to_thread(context.library.memory.embed_sources, sources, seconds, emit)

    async def _check(self, claims: Sequence[int], among: Collection[str] | None, name: str) -> None:
        context, done = self._context, list[int]()
        with_judge = await has_judge(context)
        room = await context.context_tokens("checker") if with_judge else 0
        size = min(_MOST_IN_A_BATCH, max(1, room // _TOKENS_A_CLAIM)) if room else _MOST_IN_A_BATCH
        scope = digest(name, *sorted(among or ()))

        async def settle(batch: list[int]) -> None:
            async with self._places:
                found = await self._batch(batch, among, scope, with_judge=with_judge)
            for at, new in zip(batch, found, strict=True):
                # What came near the first time stays, unless something is found now.
                if at not in self.found or (new.passages and new.judged >= self.found[at].judged):
                    self.found[at] = new
            done.extend(batch)
            context.emit(Progress(text=name, done=len(done), total=len(claims)))

        await all_of(map(settle, _batches(claims, size)))

    async def _batch(
        self, batch: list[int], among: Collection[str] | None, scope: str, *, with_judge: bool
    ) -> list[Sourced]:
        context, statements = self._context, [self._draft.statements[at] for at in batch]

        async def compute() -> _Checked:
            passages = [await self._passages(at, among) for at in batch]
            candidates, left_out = (
                list(zip(statements, passages, strict=True)),
                self.search.left_out,
            )
            if not with_judge:
                return _Checked([await self._on_device(*each) for each in candidates], left_out)
            if (found := await verdicts.judged(context, candidates)) is None:
                raise _NoJudgeError
            return _Checked(found, left_out)

        key = digest(scope, str(with_judge), *(f"{it.before} {it.claim}" for it in statements))
        try:
            checked = await context.step("checker", "draft", "cite", key, _Checked, compute)
        except _NoJudgeError:
            return await self._batch(batch, among, scope, with_judge=False)
        except _NoTimeError:
            context.fall_short(context.budget.out_of_time().shortfall)
            return [verdicts.unsourced(each, _NO_TIME) for each in statements]
        self.search.left_out = checked.left_out | self.search.left_out
        return checked.found

    async def _passages(self, number: int, among: Collection[str] | None) -> list[Passage]:
        more = [query] if (query := self._queries.get(number)) else []
        found = await self._in_turn(
            self.search.passages, self._draft.statements[number], among, more
        )
        return found[: _SHOWN_AGAIN if more else _SHOWN]

    async def _on_device(self, statement: Statement[Any], passages: list[Passage]) -> Sourced:
        if passages:
            notify = as_notices(from_threads(self._context.emit))
            await self._in_turn(warm, self._draft.language, notify)
        return await self._in_turn(verdicts.examined, statement, passages)

    async def _in_turn(self, work: Callable[..., T], *arguments: object) -> T:
        """The models on this device use every core, so they take one claim at a time."""
        async with self._device:
            if not self._context.budget.seconds_for(writing=True):
                raise _NoTimeError
            return await asyncio.to_thread(work, *arguments)

    async def _reword(self, batch: list[int]) -> None:
        async with self._places:
            written = await written_queries(
                self._context, [self._draft.statements[it] for it in batch]
            )
        self._queries |= zip(batch, written, strict=True)


def _batches(claims: Sequence[int], size: int) -> Iterator[list[int]]:
    return (list(claims[at : at + size]) for at in range(0, len(claims), size))
