"""Trying an action until it works or may not be tried again, with each outcome in the journal."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from quoth.agent.messages import Json
from quoth.backoff import backoff_seconds
from quoth.errors import QuothError, ToolError, UsageError
from quoth.events import Activity, Handed
from quoth.flows.actions import ROLE, Actions
from quoth.flows.definition import FlowStep, blank_outputs
from quoth.records import now
from quoth.records.steps import Step, Usage
from quoth.team.approvals import RefusedError
from quoth.team.context import RunContext

FIRST_PAUSE_SECONDS = 1.0


class Attempts:
    def __init__(self, context: RunContext, actions: Actions, earlier: Mapping[str, Usage]):
        self._context = context
        self._clock = context.approvals.clock
        self._actions = actions
        self._earlier = earlier
        """What each assignment had used before the run was resumed."""

    async def outcome(
        self, step: FlowStep, scope: Mapping[str, Any], place: str, width: int
    ) -> Json:
        """On resuming, a failure is tried afresh, unless the workflow carried on from it."""
        tried = number = 0
        while True:
            number += 1
            name = place if number == 1 else f"{place}#{number}"
            stored = await self._context.journal.get(_key(name))
            if stored:
                self._context.budget.recall(self._earlier.get(name, Usage()))
            else:
                last = tried >= step.retries
                stored = await self._try(step, scope, place, name, width, last)
                tried += 1
            assert isinstance(stored.output, dict) and isinstance(stored.input, dict)
            if stored.error is None or (stored.input["last"] and (tried or step.carry_on)):
                return stored.output
            if tried:
                await asyncio.sleep(backoff_seconds(tried, FIRST_PAUSE_SECONDS))

    async def _try(
        self,
        step: FlowStep,
        scope: Mapping[str, Any],
        place: str,
        name: str,
        width: int,
        last: bool,
    ) -> Step:
        self._context.emit(Activity(role=ROLE, assignment=name, text=step.kind))
        outputs = blank_outputs(step.kind)
        why = None
        try:
            work = self._actions.attempt(step, scope, place, name, width)
            outputs |= await _within(step.timeout, self._clock, work)
        except (QuothError, ToolError) as error:
            why, last = str(error), last or isinstance(error, RefusedError | UsageError)
        ended = Step(
            key=_key(name),
            role=ROLE,
            assignment=name,
            kind="handoff",
            name="outcome",
            input={"to": "user", "text": why or "done", "last": last},
            output=outputs | {"ok": why is None, "error": why or ""},
            error=why,
            started=now(),
        )
        await self._context.journal.put(ended)
        text = f"{name}: {why or 'done'}"
        self._context.emit(
            Handed(sender=ROLE, receiver="user", assignment=name, name=ended.name, text=text)
        )
        return ended


def _key(name: str) -> str:
    return f"{ROLE}/{name}/outcome"


async def _within(
    seconds: float | None, clock: Callable[[], float], work: Coroutine[Any, Any, Json]
) -> Json:
    """Like `asyncio.timeout`, on a clock that may stand still."""
    if seconds is None:
        return await work
    task, deadline = asyncio.create_task(work), clock() + seconds
    try:
        while not task.done():
            if clock() >= deadline:
                raise QuothError(f"It took over its timeout of {seconds:g} s.")
            await asyncio.wait([task], timeout=max(0.05, deadline - clock()))
        return task.result()
    finally:
        task.cancel()
        await asyncio.wait([task])
