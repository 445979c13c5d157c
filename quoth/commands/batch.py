"""Many topics, a few at a time. The same batch, given again, does only what is left."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field

from quoth.concurrency import all_of
from quoth.errors import QuothError, UsageError
from quoth.events import Emit, Event, Finished, Progress, Started
from quoth.handoffs import Brief, Limits, Result, Run
from quoth.library import Library
from quoth.records import Record, digest
from quoth.records.steps import Usage

MAX_JOBS = 200


class Entry(Record):
    topic: str
    result: Result | None = None
    """None if the topic has not been begun."""
    earlier: bool = False
    """Whether it was already settled when this call began."""


class Summary(Record):
    entries: tuple[Entry, ...]
    """In the order of the topics."""
    usage: Usage = Usage()
    """Of the runs that this call carried out."""
    seconds: float = 0.0


@dataclass
class Batch:
    """Each run names its batch in its own input, so no moment of a kill can separate them."""

    name: str
    briefs: list[Brief]
    library: Library
    _runs: dict[str, Run] = field(default_factory=dict)
    """The latest run of each topic, with these options."""

    async def standing(self) -> Summary:
        runs = await asyncio.to_thread(self.library.runs.in_batch, self.name)
        self._runs = {_identity(Brief.model_validate(run.input)): run for run in runs}
        return Summary(entries=tuple(map(self._entry, self.briefs)))

    async def carry_out(
        self, resume: Callable[[Run, Emit], Awaitable[Result]], jobs: int, again: bool, emit: Emit
    ) -> Summary:
        if not 1 <= jobs <= MAX_JOBS:
            raise UsageError(f"--jobs must be from 1 to {MAX_JOBS}.")
        lock, clock = self.library.archive.lock(f"batch-{self.name}"), time.monotonic()
        try:
            held = lock.acquire(timeout=0)
        except TimeoutError:
            raise UsageError("This batch is already going. Wait for it, or stop it.") from None
        with held:
            if again:
                await asyncio.to_thread(self._begin_anew)
            entries = {entry.topic: entry for entry in (await self.standing()).entries}
            left = [brief for brief in self.briefs if not entries[brief.topic].earlier]
            tally = _Tally(entries, len(entries) - len(left), emit)
            waiting = iter(left)
            await all_of(self._work(waiting, resume, tally) for _ in range(jobs))
        return tally.summary(time.monotonic() - clock)

    async def _work(
        self,
        waiting: Iterator[Brief],
        resume: Callable[[Run, Emit], Awaitable[Result]],
        tally: "_Tally",
    ) -> None:
        for brief in waiting:
            run = self._runs.get(_identity(brief)) or await asyncio.to_thread(self._queue, brief)
            tally.emit(Started(run=run.id, topic=run.topic))
            try:
                result = await resume(run, tally.pass_on)
            except Exception as error:
                if not isinstance(error, QuothError | OSError | sqlite3.OperationalError):
                    logging.getLogger(__name__).exception("Run %s met a bug.", run.id)
                stored = await asyncio.to_thread(self.library.runs.get, run.id)
                failure = {"status": "failed", "message": str(error) or type(error).__name__}
                result = stored.result.model_copy(update=failure)
            tally.add(Entry(topic=brief.topic, result=result))

    def _begin_anew(self) -> None:
        """Queue all at once, so that a batch that is stopped halfway is still the new one."""
        with self.library.archive.writing():
            for brief in self.briefs:
                self._queue(brief)

    def _queue(self, brief: Brief) -> Run:
        stored = brief.model_dump(mode="json") | {"batch": self.name}
        return self.library.runs.create("research", brief.topic, stored, "queued")

    def _entry(self, brief: Brief) -> Entry:
        if (run := self._runs.get(_identity(brief))) is None:
            return Entry(topic=brief.topic)
        return Entry(topic=brief.topic, result=run.result, earlier=_is_settled(run.result))


class _Tally:
    def __init__(self, entries: Mapping[str, Entry], done: int, emit: Emit):
        self.emit = emit
        self._entries, self._done = dict(entries), done
        self._usage = Usage()
        self._said: set[str] = set()
        self._show()

    def pass_on(self, event: Event) -> None:
        """Of what the runs say, only notices are for the batch's watcher, and each only once."""
        if event.kind == "notice" and event.text not in self._said:
            self._said.add(event.text)
            self.emit(event)

    def add(self, entry: Entry) -> None:
        assert entry.result
        self._entries[entry.topic] = entry
        self._done += 1
        self._usage += entry.result.usage
        self.emit(Finished(result=entry.result))
        self._show()

    def summary(self, seconds: float) -> Summary:
        entries = tuple(self._entries.values())
        return Summary(entries=entries, usage=self._usage, seconds=round(seconds, 2))

    def _show(self) -> None:
        self.emit(Progress(text="Topics", done=self._done, total=len(self._entries)))


def _is_settled(result: Result) -> bool:
    """To spend a budget again is the user's choice, with `resume`. A dead model is tried again."""
    if result.status == "partial":
        return result.cause == "budget"
    return result.status in ("complete", "no_evidence")


def _identity(brief: Brief) -> str:
    """Other limits make it the same research. Other options, such as a language, do not."""
    return digest(brief.model_dump_json(exclude=set(Limits.model_fields), exclude_defaults=True))
