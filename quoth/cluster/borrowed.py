"""The coordinator's stored pages, journal, budget and card, as a worker's researcher sees them."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from datetime import datetime
from time import monotonic

from quoth.agent.budget import Budget
from quoth.agent.policy import GaveOutError
from quoth.cluster.channel import Channel
from quoth.cluster.errands import Research, WorkerBudget
from quoth.records.documents import Snapshot
from quoth.records.steps import Step, Usage
from quoth.team.cards import Card, Cards
from quoth.workspace import Workspace


class BorrowedStore:
    """Like the library's store, this is called from threads."""

    def __init__(self, line: Channel):
        self._line = line
        self._searches: dict[tuple[str, datetime], str | None] = {}

    def put(self, snapshot: Snapshot) -> Snapshot:
        self._line.post_from_thread("put_page", snapshot)
        return snapshot

    def latest(self, url: str) -> Snapshot | None:
        page: Snapshot | None = self._line.ask_from_thread(Snapshot | None, "get_page", url)
        return page

    def is_forgotten(self, url: str) -> bool:
        return bool(self._line.ask_from_thread(bool, "is_forgotten", url))

    def put_search(self, key: str, results: str) -> None:
        self._searches |= {asked: results for asked in list(self._searches) if asked[0] == key}
        self._line.post_from_thread("put_search", key, results)

    def get_search(self, key: str, after: datetime) -> str | None:
        if (key, after) not in self._searches:
            found = self._line.ask_from_thread(str | None, "get_search", key, after)
            self._searches[key, after] = found
        return self._searches[key, after]


class BorrowedJournal:
    def __init__(self, line: Channel, steps: Iterable[Step]):
        self._line = line
        self._steps = {step.key: step for step in steps}

    async def get(self, key: str) -> Step | None:
        step = self._steps.get(key)
        if step and step.usage.calls:
            self._line.post("reuse_step", key)
        return step

    async def put(self, step: Step) -> None:
        """Wait for a step that was paid for. Any other is soon on its way, and can be redone."""
        self._steps[step.key] = step
        if step.usage.calls:
            await self._line.ask(None, "put_step", step)
        else:
            self._line.post("put_step", step)


class BorrowedBudget(Budget):
    """Every call is cleared with the run's one budget, so workers together cannot overspend."""

    def __init__(self, line: Channel, allowance: WorkerBudget):
        super().__init__()
        self._line = line
        self._allowance = allowance
        self._given = monotonic()

    @property
    def seconds_to_read(self) -> float:
        return self._left_of(self._allowance.seconds_to_read)

    def seconds_for(self, *, writing: bool) -> float:
        return self._left_of(self._allowance.seconds)

    def _left_of(self, seconds: float) -> float:
        return max(0.0, self._given + seconds - monotonic())

    def out_of_time(self) -> GaveOutError:
        return GaveOutError(self._allowance.out_of_time)

    def charge(self, usage: Usage, *, writing: bool) -> None:
        super().charge(usage, writing=writing)
        self._line.post("charge", usage)

    @asynccontextmanager
    async def hold(self, most: Usage, *, writing: bool) -> AsyncIterator[None]:
        try:
            if refusal := await self._line.ask(str | None, "hold", most):
                raise GaveOutError(refusal)
            yield
        finally:
            self._line.post("release")


class BorrowedCards(Cards):
    """The coordinator words the card. The model is the worker's, and the tools are built in."""

    def __init__(self, workspace: Workspace, task: Research):
        super().__init__(workspace)
        self._task = task

    def __getitem__(self, name: str) -> Card:
        own, task = super().__getitem__(name), self._task
        return own.model_copy(
            update={
                "text": task.instructions,
                "tools": tuple(tool for tool in task.tools if tool in own.own_tools),
                "descriptions": task.descriptions,
                "max_turns": task.max_turns,
            }
        )
