"""Gives a role the added tools that its card names, and no others."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from quoth.agent.messages import Call, Json
from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.definitions import choices
from quoth.errors import ToolError, UsageError
from quoth.extensions.citing import Returned, keep
from quoth.extensions.plugins.catalog import Catalog
from quoth.extensions.plugins.extension import Extension
from quoth.handoffs import Findings
from quoth.library.snapshots import Snapshots
from quoth.records.documents import Passage
from quoth.settings import Settings
from quoth.team.approvals import Approvals
from quoth.team.cards import RESERVED, TEAM, Card, Cards

Observe = Callable[[Call, Any], str]


def open_catalog(settings: Settings) -> Catalog:
    return Catalog(settings.workspace, settings.variables, RESERVED)


async def added_for(card: Card, catalog: Catalog) -> list[Extension]:
    added: dict[str, Extension] = {}
    for name in card.added_tools:
        if not (found := await catalog.named(name)):
            raise UsageError(f"{card.path}: tools: {await _lacking(name, catalog, card.own_tools)}")
        added |= {each.tool.name: each for each in found}
    return list(added.values())


async def tool_named(name: str, catalog: Catalog) -> Extension:
    for each in await catalog.named(name):
        if each.tool.name == name:
            return each
    raise UsageError(await _lacking(name, catalog, ()))


async def _lacking(name: str, catalog: Catalog, own: Collection[str]) -> str:
    near = await catalog.near(name)
    advice = choices(name, [*own, *(each.tool.name for each in near.tools)])
    return "\n".join([f"there is no tool `{name}`. {advice}", *map(str, near.broken)])


@dataclass(frozen=True)
class PluginTools:
    """What a run needs in order to use added tools."""

    catalog: Catalog
    snapshots: Snapshots
    approvals: Approvals

    async def check(self, cards: Cards) -> None:
        """Find a mistake in the team's cards before anything is spent."""
        for role in TEAM:
            await added_for(await asyncio.to_thread(cards.complete, role), self.catalog)

    async def named(self, name: str) -> Tool:
        return (await tool_named(name, self.catalog)).tool

    async def is_public(self, name: str) -> bool:
        return (await tool_named(name, self.catalog)).public

    async def equip(self, task: Task, card: Card) -> Task:
        assert task.observe
        results = PluginResults(task.observe, task.cite)
        added = (self._citable(each, task.prompt) for each in await added_for(card, self.catalog))
        return replace(
            task,
            tools=[*map(results.aware, task.tools), *added],
            observe=results.observe,
            permit=partial(self.approvals.permit, task.role, task.assignment),
        )

    def _citable(self, added: Extension, task: str) -> Tool:
        """Return the tool such that each result is stored as a source."""

        async def call(arguments: Json) -> Returned:
            value = await added.tool.function(arguments)
            return await asyncio.to_thread(keep, added, arguments, value, task, self.snapshots)

        return replace(added.tool, function=call, returns=TypeAdapter(Returned))


class PluginResults:
    """What one task got from added tools. Once any of it is private, the task may not search."""

    def __init__(self, observe: Observe, cite: Observe | None):
        self._observe = observe
        self._cite = cite
        self.passages: list[Passage] = []

    def observe(self, call: Call, value: Any) -> str:
        if not isinstance(value, Returned):
            return self._observe(call, value)
        self.passages += value.passages
        if not value.passages:
            return "It returned no text that can be used."
        texts = "\n".join(passage.text for passage in value.passages)
        shown = self._cite(call, list(value.passages)) if self._cite else texts
        return (
            f"{shown}\n({value.left_out} more passages were left out.)" if value.left_out else shown
        )

    def aware(self, tool: Tool) -> Tool:
        """Return one of the role's own tools, such that it takes these results into account."""
        if tool.final:
            return self._handing_over(tool)
        return self._guarded(tool) if tool.name == "search" else tool

    def _handing_over(self, final: Tool) -> Tool:
        """A researcher hands over what added tools returned ahead of what it found."""

        async def call(arguments: Json) -> Any:
            handoff = await final.function(arguments)
            if not isinstance(handoff, Findings):
                return handoff
            return handoff.model_copy(update={"passages": (*self.passages, *handoff.passages)})

        return replace(final, function=call)

    def _guarded(self, search: Tool) -> Tool:
        async def call(arguments: Json) -> Any:
            if any(passage.source.private for passage in self.passages):
                raise ToolError("You have read private text, so you may not search. Do without.")
            return await search.function(arguments)

        return replace(search, function=call)
