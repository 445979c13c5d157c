"""A chat model that either gives a usable reply or says, soon and plainly, why it cannot."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from quoth.agent.budget import Budget
from quoth.agent.chat.attempt import Attempt
from quoth.agent.chat.connection import ModelConnection
from quoth.agent.chat.faults import SETTINGS_AT_FAULT, CallError, Failure
from quoth.agent.messages import Reply, Transcript
from quoth.agent.policy import GaveOutError, Task
from quoth.backoff import backoff_seconds
from quoth.errors import UsageError
from quoth.records.steps import Usage
from quoth.settings.chat import ChatSettings, Endpoint

FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 65.0
# Seven pauses outlast a limit that is counted by the minute.
_RETRIES = {
    Failure.ADAPTED: 8,
    Failure.BUSY: 7,
    Failure.OVERFLOW: 5,
    Failure.DOWN: 2,
    Failure.GARBLED: 2,
}
_MODELS_NAMED = 8
_SUCCESSES_TO_WIDEN = 8


class ChatModel:
    def __init__(self, connection: ModelConnection) -> None:
        self.connection = connection
        self._slots = _Slots(connection.concurrency)
        self._replies = 0
        self._failures_in_a_row = 0

    @classmethod
    async def open(cls, endpoint: Endpoint, settings: ChatSettings) -> "ChatModel":
        return cls(await ModelConnection.open(endpoint, settings))

    async def reply(self, task: Task, transcript: Transcript, budget: Budget) -> Reply:
        if not (seconds := budget.seconds_for(writing=task.writing)):
            raise budget.out_of_time()
        try:
            async with asyncio.timeout(seconds):
                return await self._persist(task, transcript, budget)
        except TimeoutError:
            raise budget.out_of_time() from None

    async def _persist(self, task: Task, transcript: Transcript, budget: Budget) -> Reply:
        failures: Counter[Failure] = Counter()
        usage, failed_before = Usage(), self._failures_in_a_row
        while True:
            async with self._slots.take():
                if outage := budget.outages.get(self.connection.endpoint):
                    raise GaveOutError(outage, usage)
                attempt = Attempt(self.connection, task, transcript, budget)
                replies_before = self._replies
                try:
                    return self._accept(await attempt.make(), usage + attempt.usage)
                except CallError as error:
                    usage += attempt.usage
                    failures[error.kind] += 1
                    pause = self._pause(error, failures[error.kind], self._replies > replies_before)
                    if pause is None:
                        if error.kind is Failure.DOWN:  # Calls that fail together count as one.
                            self._failures_in_a_row = max(
                                self._failures_in_a_row, failed_before + 1
                            )
                        raise self._give_up(error, task, budget, usage) from None
            await asyncio.sleep(pause)

    def _accept(self, reply: Reply, usage: Usage) -> Reply:
        self._replies += 1
        self._failures_in_a_row = 0
        self._slots.succeeded()
        return reply.model_copy(update={"usage": usage})

    def _pause(self, error: CallError, count: int, others_were_served: bool) -> float | None:
        """Return how long to wait before another attempt, or None if there is to be none."""
        if error.kind is Failure.SLOW and others_were_served and count == 1:
            # The time went on waiting in the server's own queue.
            self._slots.keep_to_one()
            return 0.0
        pause = max(error.wait or 0, backoff_seconds(count, FIRST_PAUSE_SECONDS))
        if count > _RETRIES.get(error.kind, 0) or pause > _LONGEST_PAUSE_SECONDS:
            return None
        if error.kind is Failure.BUSY:
            self._slots.back_off(pause)
        return pause if error.kind is Failure.DOWN else 0.0

    def _give_up(self, error: CallError, task: Task, budget: Budget, usage: Usage) -> Exception:
        name, endpoint = self.connection.name, self.connection.endpoint
        why = f"The model {name} at {endpoint.url} {error}. {self._remedy(error)}"
        if (
            error.kind in (*SETTINGS_AT_FAULT, Failure.SLOW, Failure.BUSY)
            or self._failures_in_a_row > 1
        ):
            budget.outages[endpoint] = why
        if error.kind in SETTINGS_AT_FAULT and (task.vital or not budget.spent.calls):
            return UsageError(why)
        return GaveOutError(why, usage)

    def _remedy(self, error: CallError) -> str:
        endpoint, others = self.connection.endpoint, self.connection.listing.others[:_MODELS_NAMED]
        choices = f"one of: {', '.join(others)}" if others else "a model that the server has"
        if error.names("deploymentnotfound"):  # Azure lists the models on offer, and not these.
            choices = "the name of your deployment"
        return {
            Failure.KEY: f"Set {endpoint.key_setting} to a key that may use it.",
            Failure.QUOTA: f"Add credit to the account, or change {endpoint.key_setting}.",
            Failure.MODEL: f"Set {endpoint.model_setting} to {choices}.",
            Failure.ADDRESS: f"Check {endpoint.model_setting}, and {endpoint.url_setting}, "
            "which usually ends in /v1.",
            Failure.OVERFLOW: "Set QUOTH_CONTEXT_TOKENS to the size of its context window.",
            Failure.FILTERED: "Loosen the provider's content filter, or use another model.",
            Failure.BUSY: "Wait a while, or lower QUOTH_MODEL_CONCURRENCY.",
            Failure.SLOW: "If it is just slow, raise QUOTH_MODEL_TIMEOUT.",
            Failure.DOWN: f"Check that the server is up, and that {endpoint.url_setting} is right.",
        }.get(error.kind, f"Try again, or set {endpoint.model_setting} to another model.")


class _Slots:
    """How many calls a model gets at once: fewer when it objects, and slowly more again."""

    def __init__(self, most: int) -> None:
        self.width = self._most = most
        self._taken = 0
        self._successes = 0
        self._closed_until = 0.0
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        while self._taken >= self.width or time.monotonic() < self._closed_until:
            if self._taken >= self.width:
                self._freed.clear()
                await self._freed.wait()
            else:
                await asyncio.sleep(self._closed_until - time.monotonic())
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1
            self._freed.set()

    def back_off(self, seconds: float) -> None:
        """Halve the calls at once, and hold every one of them back for a while."""
        self.width, self._successes = max(1, self.width // 2), 0
        self._closed_until = max(self._closed_until, time.monotonic() + seconds)

    def keep_to_one(self) -> None:
        self.width = self._most = 1

    def succeeded(self) -> None:
        self._successes += 1
        if self._successes >= _SUCCESSES_TO_WIDEN:
            self.width, self._successes = min(self._most, self.width + 1), 0
