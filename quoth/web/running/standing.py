"""Where a run stands, whether this server has it or another process does."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime

from pydantic import Field

from quoth.assistant import Assistant
from quoth.events import Finished, Handed
from quoth.handoffs import INTERRUPTED, UNFINISHED, Result, Run
from quoth.records.steps import Step
from quoth.web.running.messages import Prompt
from quoth.web.running.queue import Queue
from quoth.web.running.queued_run import Happening, QueuedRun, next_after

_POLL_SECONDS = 1


class RunState(Result):
    """A run's result so far. `report` and `notes` are paths on the server."""

    kind: str
    topic: str
    created: datetime
    report_name: str | None = Field(description="The report's name in `/api/reports`.")
    prompts: tuple[Prompt, ...] = Field(description="What the run waits for.")
    can_cancel: bool
    can_resume: bool


async def state_of(run: str, assistant: Assistant, queue: Queue) -> RunState:
    # The job comes first: once it has left the queue, its result is in the archive.
    job = queue.jobs.get(run)
    found = await assistant.run(run)
    return await _state(found, job or queue.jobs.get(found.id), assistant)


async def states_of(limit: int, offset: int, assistant: Assistant, queue: Queue) -> list[RunState]:
    jobs = dict(queue.jobs)
    runs = await assistant.runs(limit, offset)
    jobs |= queue.jobs
    return [await _state(run, jobs.get(run.id), assistant) for run in runs]


async def _state(found: Run, job: QueuedRun | None, assistant: Assistant) -> RunState:
    result, elsewhere = found.result, False
    if job:
        result = Result(run=found.id, status=job.status)
    elif result.status in UNFINISHED:
        result, elsewhere = await _unowned(found, assistant)
    in_reports = result.report and result.report.parent == assistant.workspace.reports
    return RunState(
        **dict(result),
        kind=found.kind,
        topic=found.topic,
        created=found.created,
        report_name=result.report.stem if result.report and in_reports else None,
        prompts=tuple(job.prompts.values()) if job else (),
        can_cancel=job is not None,
        can_resume=not (job or elsewhere or result.status in ("complete", "no_evidence")),
    )


async def _unowned(run: Run, assistant: Assistant) -> tuple[Result, bool]:
    """Return the result, and whether another process is at work. A killed one could not say."""
    live, run = await assistant.is_live(run.id), await assistant.run(run.id)
    killed = Result(run=run.id, status="failed", message=INTERRUPTED)
    return killed if await assistant.standing(run) == "interrupted" else run.result, live


async def follow(
    run: str, after: str, wait: bool, assistant: Assistant, queue: Queue
) -> AsyncIterator[tuple[str, Happening]]:
    """Yield the run's events after the one with the id `after`. With `wait`, until it ends."""
    job, result = queue.job(run), (await assistant.run(run)).result
    # The queue remembers a run's events, which `forget` cannot reach.
    if job and not result.forgotten and (not job.over.is_set() or result.status not in UNFINISHED):
        async for told in job.follow(after, wait):
            yield told
        return
    # Of a run that this server did not see, the journal still has the handoffs.
    sent = next_after(after, "journal")
    while not queue.closed and run not in queue.jobs:
        state = await state_of(run, assistant, queue)
        events: list[Happening] = list(filter(None, map(handed, await assistant.trace(run))))
        if over := state.status not in UNFINISHED:
            events.append(Finished(result=Result.model_validate(dict(state))))
        for at in range(sent, len(events)):
            yield f"journal-{at}", events[at]
        if over or not wait:
            return
        sent = len(events)
        await asyncio.sleep(_POLL_SECONDS)


def handed(step: Step) -> Handed | None:
    match step:
        case Step(kind="handoff", input={"to": str(receiver), "text": str(text)}):
            place = {"sender": step.role, "receiver": receiver, "assignment": step.assignment}
            return Handed.model_validate({**place, "name": step.name, "text": text})
    return None
