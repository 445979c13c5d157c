"""One run in the queue: where it stands, and all that it has said."""

import asyncio
import secrets
from collections.abc import AsyncIterator

from quoth.commands.options import Spending
from quoth.events import Event
from quoth.handoffs import Run, Status
from quoth.web.running.messages import Begin, Order, Prompt, Settled

Happening = Event | Prompt | Settled


class QueuedRun:
    def __init__(self, run: Run, spending: Spending):
        self.run = run
        self.spending = spending
        self.crashes = 0
        self.cancelled = False
        self.over = asyncio.Event()
        self._epoch = secrets.token_hex(4)
        self._said: list[Happening] = []
        self._more = asyncio.Event()
        self.rewind()

    def rewind(self) -> None:
        """Stand in line as a run that the worker has not heard of."""
        self.outbox: list[Order] = [Begin(self.run.id, self.spending)]
        """What goes to the worker once the job has a place."""
        self.prompts: dict[str, Prompt] = {}
        self.begun = False
        self.has_place = False

    @property
    def is_question(self) -> bool:
        return self.run.kind == "ask"

    @property
    def status(self) -> Status:
        return "waiting" if self.prompts else "queued" if self.outbox else "running"

    @property
    def attempt(self) -> list[Happening]:
        """What it has said since it last started."""
        starts = (at for at, said in enumerate(self._said) if said.kind == "started")
        return self._said[max(starts, default=0) :]

    def say(self, happening: Happening) -> None:
        self._said.append(happening)
        self._wake()

    def end(self) -> None:
        self.over.set()
        self._wake()

    async def follow(self, after: str, wait: bool) -> AsyncIterator[tuple[str, Happening]]:
        """Yield events with their ids. With `wait`, go on until the job is over."""
        at = next_after(after, self._epoch)
        while at < len(self._said) or (wait and not self.over.is_set()):
            if at < len(self._said):
                yield f"{self._epoch}-{at}", self._said[at]
                at += 1
            else:
                await self._more.wait()

    def _wake(self) -> None:
        self._more.set()
        self._more = asyncio.Event()


def next_after(event_id: str, epoch: str) -> int:
    """Return where to go on. An id from another attempt at the run means: from the top."""
    seen, _, number = event_id.partition("-")
    return int(number[:9]) + 1 if seen == epoch and number.isdecimal() else 0
