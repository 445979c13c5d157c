"""A chat model that either gives a usable reply or says, soon and plainly, why it cannot."""

import asyncio
import random
from collections import Counter

from quoth.agent.budget import Budget
from quoth.agent.chat.attempt import Attempt
from quoth.agent.chat.faults import SETTINGS_AT_FAULT, CallError, Kind
from quoth.agent.chat.link import ModelLink
from quoth.agent.messages import Reply, Transcript
from quoth.agent.policy import GaveOutError, Task
from quoth.errors import UsageError
from quoth.records.steps import Usage
from quoth.settings.chat import ChatSettings, Endpoint

FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 65.0
# Seven pauses outlast a limit that is counted by the minute.
_RETRIES = {Kind.ADAPTED: 8, Kind.BUSY: 7, Kind.OVERFLOW: 5, Kind.DOWN: 2, Kind.GARBLED: 2}
_MODELS_NAMED = 8


class ChatModel:
    def __init__(self, link: ModelLink) -> None:
        self.link = link
        self._replies = 0
        self._failures_in_a_row = 0

    @classmethod
    async def open(cls, endpoint: Endpoint, settings: ChatSettings) -> "ChatModel":
        return cls(await ModelLink.open(endpoint, settings))

    async def reply(self, task: Task, transcript: Transcript, budget: Budget) -> Reply:
        if budget.needs_prices and not self.link.prices.known:
            raise UsageError(
                f"The price of {self.link.name} is unknown, so --max-cost cannot be kept. Use "
                "--max-tokens, or set QUOTH_MODEL_PRICE to the dollars for a million tokens in,out."
            )
        if not (seconds := budget.seconds_for(writing=task.writing)):
            raise budget.out_of_time()
        try:
            async with asyncio.timeout(seconds):
                return await self._persist(task, transcript, budget)
        except TimeoutError:
            raise budget.out_of_time() from None

    async def _persist(self, task: Task, transcript: Transcript, budget: Budget) -> Reply:
        failures: Counter[Kind] = Counter()
        usage = Usage()
        while True:
            attempt = Attempt(self.link, task, transcript, budget)
            async with self.link.slots.take():
                if outage := budget.outages.get(self.link.endpoint):
                    raise GaveOutError(outage, usage)
                replies_before = self._replies
                try:
                    return self._accept(await attempt.make(), usage + attempt.usage)
                except CallError as error:
                    usage += attempt.usage
                    failures[error.kind] += 1
                    pause = self._pause(error, failures[error.kind], self._replies > replies_before)
                    if pause is None:
                        raise self._give_up(error, task, budget, usage) from None
            await asyncio.sleep(pause)

    def _accept(self, reply: Reply, usage: Usage) -> Reply:
        self._replies += 1
        self._failures_in_a_row = 0
        self.link.slots.succeeded()
        return reply.model_copy(update={"usage": usage})

    def _pause(self, error: CallError, count: int, others_were_served: bool) -> float | None:
        """Return how long to wait before another attempt, or None if there is to be none."""
        if error.kind is Kind.SLOW and others_were_served and count == 1:
            # The time went on waiting in the server's own queue.
            self.link.slots.keep_to_one()
            return 0.0
        pause = error.wait or FIRST_PAUSE_SECONDS * 2 ** (count - 1) * random.uniform(1, 1.25)
        if count > _RETRIES.get(error.kind, 0) or pause > _LONGEST_PAUSE_SECONDS:
            return None
        if error.kind is Kind.BUSY:
            self.link.slots.back_off(pause)
        return pause if error.kind is Kind.DOWN else 0.0

    def _give_up(self, error: CallError, task: Task, budget: Budget, usage: Usage) -> Exception:
        endpoint = self.link.endpoint
        why = f"The model {self.link.name} at {endpoint.url} {error}. {self._remedy(error.kind)}"
        self._failures_in_a_row += error.kind is Kind.DOWN
        if error.kind in (*SETTINGS_AT_FAULT, Kind.SLOW, Kind.BUSY) or self._failures_in_a_row > 1:
            budget.outages[endpoint] = why
        if error.kind in SETTINGS_AT_FAULT and (task.vital or not budget.spent.calls):
            return UsageError(why)
        return GaveOutError(why, usage)

    def _remedy(self, kind: Kind) -> str:
        endpoint, others = self.link.endpoint, self.link.listing.others[:_MODELS_NAMED]
        choices = f"one of: {', '.join(others)}" if others else "a model that the server has"
        return {
            Kind.KEY: f"Set {endpoint.key_setting} to a key that may use it.",
            Kind.QUOTA: f"Add credit to the account, or change {endpoint.key_setting}.",
            Kind.MODEL: f"Set {endpoint.model_setting} to {choices}.",
            Kind.ADDRESS: f"Check {endpoint.model_setting}, and {endpoint.url_setting}, "
            "which usually ends in /v1.",
            Kind.OVERFLOW: "Set QUOTH_CONTEXT_TOKENS to the size of its context window.",
            Kind.BUSY: "Wait a while, or lower QUOTH_MODEL_CONCURRENCY.",
            Kind.SLOW: "If it is just slow, raise QUOTH_MODEL_TIMEOUT.",
            Kind.DOWN: f"Check that the server is up, and that {endpoint.url_setting} is right.",
        }.get(kind, f"Try again, or set {endpoint.model_setting} to another model.")
