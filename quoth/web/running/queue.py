"""Runs wait their turn here, and go on after a restart or a crash."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Unpack

from quoth.assistant import Assistant
from quoth.commands.options import Spending, clean_questions
from quoth.errors import ConflictError, NotFoundError
from quoth.events import Finished, Notice
from quoth.handoffs import Run
from quoth.settings import Settings
from quoth.web.failures import BusyError
from quoth.web.running.messages import Cancel, Ended, Prompt, Settled, Told, UserAnswer
from quoth.web.running.queued_run import QueuedRun
from quoth.web.running.worker_process import WorkerProcess

_REMEMBERED = 50
_MAX_CRASHES = 3
_CANCEL_SECONDS = 10
_CANCELLED = "Cancelled. Nothing is lost: resume it to carry on."
_CRASHED = "The worker process kept dying, perhaps for lack of memory. Resume the run to try again."


class Queue:
    def __init__(self, assistant: Assistant, on_result: Callable[[Run], None]):
        self.jobs: dict[str, QueuedRun] = {}
        """The unfinished ones, oldest first."""
        self.closed = False
        self._past: dict[str, QueuedRun] = {}
        self._settings = assistant.settings.server
        self._backlog = assistant.backlog(on_result)
        self._workshop = WorkerProcess(assistant.settings, self._hear, self._worker_lost)
        self._door = asyncio.Lock()
        self._endings: dict[str, asyncio.Task[None]] = {}

    async def open(self) -> None:
        for run, spending in await asyncio.to_thread(self._backlog.all):
            self.jobs[run.id] = QueuedRun(run, spending)
        self._advance()

    async def close(self) -> None:
        """Stop work. What is unfinished stays in the backlog."""
        self.closed = True
        await self._workshop.close()
        await asyncio.gather(*self._endings.values())
        for job in self.jobs.values():
            job.end()

    async def rest(self) -> None:
        """Free the memory of a worker that has nothing to do. The next run starts another."""
        if not self.jobs:
            await self._workshop.close()

    def reconfigure(self, settings: Settings) -> None:
        """Runs that are under way keep their model."""
        self._workshop.reconfigure(settings)

    def job(self, run: str) -> QueuedRun | None:
        """Return the run's job, even one that ended lately."""
        return self.jobs.get(run) or self._past.get(run)

    async def accept(
        self, submit: Callable[[], Awaitable[Run]], **spending: Unpack[Spending]
    ) -> Run:
        """Take on the run that `submit` gives. Once this returns, no kill can lose it."""
        async with self._door:
            if len(self.jobs) >= self._settings.max_queued:
                raise BusyError(
                    f"{len(self.jobs)} runs are unfinished, which is the limit. "
                    "Wait for one, cancel one, or raise QUOTH_MAX_QUEUED."
                )
            run = await submit()
            if run.id not in self.jobs:
                await asyncio.to_thread(self._backlog.add, run.id, spending)
                self.jobs[run.id] = QueuedRun(run, spending)
                self._advance()
            return run

    def answer(self, run: str, prompt_id: str, allow: bool, questions: list[str] | None) -> None:
        job = self.jobs.get(run)
        prompt = job.prompts.get(prompt_id) if job else None
        if job is None or prompt is None:
            raise NotFoundError(
                "That request no longer waits for an answer. Look at the run again."
            )
        value: bool | tuple[str, ...] = allow
        if prompt.plan and not allow and job.run.kind == "cite":
            value = ()  # A draft's copy is written all the same, with no search.
        elif prompt.plan:
            if not allow:
                raise ConflictError("A plan is approved or edited. To reject it, cancel the run.")
            planned = [each.question for each in prompt.plan.questions]
            value = clean_questions(planned if questions is None else questions)
        del job.prompts[prompt.id]
        job.outbox.append(UserAnswer(run, prompt.id, value))
        self._advance()

    async def cancel(self, run: str) -> None:
        job = self.jobs.get(run)
        if job is None:
            raise ConflictError(f"This server is not working on run {run}, so it cannot stop it.")
        job.cancelled = True
        job.outbox.clear()
        await asyncio.to_thread(self._backlog.drop, run)
        if job.begun and not self.closed:
            self._workshop.order(Cancel(run))
        else:
            self._end(job, "")
        with suppress(TimeoutError):
            await asyncio.wait_for(job.over.wait(), _CANCEL_SECONDS)

    def _advance(self) -> None:
        """Give out the free places. Questions have their own, as someone is watching for them."""
        taken = Counter(job.is_question for job in self.jobs.values() if job.has_place)
        for job in () if self.closed else self.jobs.values():
            if job.outbox and not job.has_place:
                job.has_place = taken[job.is_question] < self._settings.concurrent_runs
                taken[job.is_question] += job.has_place
            while job.outbox and job.has_place:
                job.begun = True
                self._workshop.order(job.outbox.pop(0))

    def _hear(self, message: Told | Ended) -> None:
        job = self.jobs.get(message.run)
        if job is None:
            return
        if isinstance(message, Ended):
            self._end(job, message.error)
            return
        job.say(event := message.event)
        if isinstance(event, Prompt):
            # A run that waits for a person, perhaps for days, must not hold others up.
            job.prompts[event.id], job.has_place = event, False
            self._advance()
        elif isinstance(event, Settled):
            job.prompts.pop(event.id, None)
            job.has_place = job.has_place or not job.prompts

    def _worker_lost(self) -> None:
        for job in [job for job in self.jobs.values() if job.begun]:
            job.crashes += job.has_place
            if job.cancelled or job.crashes >= _MAX_CRASHES:
                self._end(job, _CRASHED)
            else:
                job.say(Notice(text="The worker process stopped. Going on from the last step."))
                job.rewind()
        self._advance()

    def _end(self, job: QueuedRun, error: str) -> None:
        job.outbox.clear()
        job.prompts.clear()
        job.begun = False
        if job.run.id not in self._endings and not job.over.is_set():
            failure = _CANCELLED if job.cancelled else error
            self._endings[job.run.id] = asyncio.create_task(self._retire(job, failure))

    async def _retire(self, job: QueuedRun, failure: str) -> None:
        run = job.run.id
        try:
            job.say(Finished(result=await asyncio.to_thread(self._backlog.close, run, failure)))
        finally:
            del self._endings[run]
            self._past[run] = self.jobs.pop(run)
            if len(self._past) > _REMEMBERED:
                del self._past[next(iter(self._past))]
            job.end()
            self._advance()
