"""The part of a run's journal and budget that belongs to one assignment."""

import asyncio
from contextlib import AsyncExitStack

from pydantic import validate_call

from quoth.agent.policy import GaveOutError
from quoth.cluster.errands import Research, WorkerBudget
from quoth.events import Event
from quoth.handoffs import Assignment
from quoth.library.runs import Runs
from quoth.records.steps import Step, Usage
from quoth.team.roles import Team

_ROLE = "researcher"


class Account:
    """Lasts through every attempt at the assignment, so that nothing is counted twice."""

    def __init__(self, assignment: Assignment, team: Team, runs: Runs, run: str):
        self._assignment = assignment
        self._team = team
        self._runs, self._run = runs, run
        self._counted: set[str] = set()
        self._held = AsyncExitStack()

    async def task(self) -> Research:
        card, budget = self._team.cards[_ROLE], self._team.budget
        steps = await asyncio.to_thread(self._runs.steps, self._run)
        return Research(
            assignment=self._assignment,
            instructions=card.text,
            tools=card.tools,
            descriptions=card.descriptions,
            max_turns=card.max_turns,
            allowance=WorkerBudget(
                seconds=budget.seconds_for(writing=False),
                seconds_to_read=budget.seconds_to_read,
                out_of_time=str(budget.out_of_time()),
            ),
            journalled=tuple(filter(self._owns, steps)),
        )

    @validate_call
    async def put_step(self, step: Step) -> None:
        if not self._owns(step):
            raise ValueError("a step of another assignment")
        self._counted.add(step.key)
        await self._team.journal.put(step)

    @validate_call
    async def reuse_step(self, key: str) -> None:
        """Count a call that was paid for before the run was resumed."""
        step = await self._team.journal.get(key)
        if step and step.error is None and self._owns(step) and key not in self._counted:
            self._counted.add(key)
            self._team.budget.recall(step.usage)

    @validate_call
    async def hold(self, most: Usage) -> str | None:
        """Set aside the most that a call can use, or return why it may not be made."""
        budget = self._team.budget
        try:
            async with asyncio.timeout(budget.seconds_for(writing=False)):
                await self._held.enter_async_context(budget.hold(most, writing=False))
        except TimeoutError:
            return str(budget.out_of_time())
        except GaveOutError as error:
            return str(error)
        return None

    async def release(self) -> None:
        await self._held.aclose()

    @validate_call
    async def charge(self, usage: Usage) -> None:
        if min(usage.input_tokens, usage.output_tokens, usage.counted_cost) < 0:
            raise ValueError("a negative charge")
        self._team.budget.charge(usage, writing=False)

    @validate_call
    async def tell(self, event: Event) -> None:
        if event.kind in ("activity", "notice"):
            self._team.emit(event)

    def _owns(self, step: Step) -> bool:
        name = step.assignment
        own = (self._assignment.id, f"{self._assignment.id}-memory")
        in_place = step.role == _ROLE and name in own
        return in_place and step.key.startswith(f"{_ROLE}/{name}/")
