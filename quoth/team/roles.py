"""The roles at work: what they share, and how each is given a task."""

import json
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

from pydantic import JsonValue, TypeAdapter

from quoth.agent.budget import Budget
from quoth.agent.loop import Outcome, Policy, Rules, Task, run_loop
from quoth.agent.models import Models
from quoth.agent.tools import Tool
from quoth.concurrency import Shared
from quoth.events import Emit, Handed
from quoth.records import Record, digest, now
from quoth.records.steps import Journal, Shortfall, Step
from quoth.team.cards import Card, Cards

T = TypeVar("T")


class AddedTools(Protocol):
    """The tools that the user has added to the workspace."""

    async def equip(self, task: Task, card: Card) -> Task:
        """Return the task with those of the tools that the card names."""

    async def named(self, name: str) -> Tool: ...

    async def is_public(self, name: str) -> bool:
        """Tell whether what the tool returns may shape a web query."""


@dataclass
class Team:
    """All that a role needs in order to work. A cluster's worker has no more than this."""

    cards: Cards
    models: Models
    budget: Budget
    journal: Journal
    emit: Emit
    added_tools: AddedTools | None = field(default=None, kw_only=True)
    shortfall: Shortfall | None = field(default=None, init=False)
    """The first thing that gave out."""
    _settled: Shared[bool] = field(default_factory=Shared, init=False)

    async def once(self, name: str, compute: Callable[[], Coroutine[Any, Any, bool]]) -> bool:
        return await self._settled.get(name, compute)

    def fall_short(self, shortfall: Shortfall | None) -> None:
        """Keep the first. A source that was not read neither hides another nor is hidden."""
        old, new = self.shortfall, shortfall
        if old is None or new is None or new.message in old.message:
            self.shortfall = old or new
        elif old.remedy:
            self.shortfall = new.after(old)
        elif new.remedy or (new.cause == "source" and old.cause != "source"):
            self.shortfall = old.after(new)

    def model(self, role: str) -> Policy | None:
        return self.models.policy(role, self.budget, self.cards[role].model)

    def model_name(self, role: str) -> str | None:
        return self.models.name(role, self.cards[role].model)

    def has_model(self, role: str) -> bool:
        return self.model(role) is not None

    async def context_tokens(self, role: str) -> int:
        return await self.models.context_tokens(role, self.cards[role].model)

    async def work(
        self, task: Task, rules: Rules | None = None, *, use_model: bool = True
    ) -> Outcome:
        """Run the task's tool loop with the role's model, and then with `rules` if need be."""
        policies = [each for each in (use_model and self.model(task.role), rules) if each]
        outcome = await run_loop(await self.prepare(task), policies, self.journal, self.emit)
        self.fall_short(outcome.shortfall)
        return outcome

    async def prepare(self, task: Task) -> Task:
        """Return the task as the role's card has it: its words, its limits and only its tools."""
        card = self.cards[task.role]
        task = replace(
            task,
            instructions=f"{card.instructions(task.part)}\n\n{task.instructions}".strip(),
            tools=[tool for tool in task.tools if tool.final or tool.name in card.tools],
            max_turns=card.max_turns,
        )
        if self.added_tools and card.added_tools and task.observe:
            task = await self.added_tools.equip(task, card)
        return replace(task, tools=[_as_described(tool, card) for tool in task.tools])

    async def step(
        self,
        role: str,
        assignment: str,
        name: str,
        input: JsonValue,
        returns: type[T],
        compute: Callable[[], Awaitable[T]],
    ) -> T:
        """Compute something once for the run: a resumed run reads the result back."""
        key = f"{role}/{assignment}/{name}/{digest(json.dumps(input, sort_keys=True))}"
        adapter = TypeAdapter(returns)
        if done := await self.journal.get(key):
            return adapter.validate_python(done.output)
        started, clock = now(), time.monotonic()
        result = await compute()
        await self.journal.put(
            Step(
                key=key,
                role=role,
                assignment=assignment,
                kind="tool",
                name=name,
                input=input,
                output=adapter.dump_python(result, mode="json"),
                started=started,
                seconds=time.monotonic() - clock,
            )
        )
        return result

    async def hand(
        self, sender: str, receiver: str, assignment: str, message: Record, text: str
    ) -> None:
        """Record that `message` passed from one role to another. `text` tells the user."""
        name = type(message).__name__
        key = f"{sender}/{assignment}/{name}>{receiver}/{digest(message.model_dump_json())}"
        if await self.journal.get(key) is None:
            await self.journal.put(
                Step(
                    key=key,
                    role=sender,
                    assignment=assignment,
                    kind="handoff",
                    name=name,
                    input={"to": receiver, "text": text},
                    output=message.model_dump(mode="json"),
                    started=now(),
                )
            )
        self.emit(
            Handed(sender=sender, receiver=receiver, assignment=assignment, name=name, text=text)
        )


def _as_described(tool: Tool, card: Card) -> Tool:
    return replace(tool, description=card.descriptions.get(tool.name, tool.description))
