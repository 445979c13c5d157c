"""Each role's chat model. Nothing heavy is imported, and no server contacted, until one is used."""

import asyncio
import importlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from quoth.agent.budget import USUAL_CONTEXT_TOKENS, Budget
from quoth.agent.messages import Reply, Transcript
from quoth.agent.policy import Policy, PolicyKind, Task
from quoth.settings.chat import ROLES, ChatSettings, Endpoint

if TYPE_CHECKING:
    from quoth.agent.chat.model import ChatModel

_UNNAMED = "the server's model"


class Models:
    """What is learned about a server, such as its limits and dislikes, lasts as long as this."""

    def __init__(self, settings: ChatSettings) -> None:
        self._settings = settings
        self._opened: dict[Endpoint, ChatModel] = {}
        self._opening = asyncio.Lock()

    def name(self, role: str, model: str | None = None) -> str | None:
        """Return the name of the role's model, or None in quote mode."""
        endpoint = self._settings.endpoint(role, model)
        return self.name_at(endpoint) if endpoint else None

    def name_at(self, endpoint: Endpoint) -> str:
        opened = self._opened.get(endpoint)
        return opened.connection.name if opened else endpoint.model or _UNNAMED

    def policy(self, role: str, budget: Budget, model: str | None = None) -> Policy | None:
        """Return the role's model as a policy. `model` is the one that its card asks for."""
        endpoint = self._settings.endpoint(role, model)
        return _ModelPolicy(self, endpoint, budget) if endpoint else None

    async def context_tokens(self, role: str, model: str | None = None) -> int:
        endpoint = self._settings.endpoint(role, model)
        return (
            (await self.open(endpoint)).connection.window.tokens
            if endpoint
            else USUAL_CONTEXT_TOKENS
        )

    async def warm(self) -> None:
        """Import the SDK in a thread and meet the servers, ahead of the first call."""
        for endpoint in filter(None, map(self._settings.endpoint, ROLES)):
            await self.open(endpoint)

    async def open(self, endpoint: Endpoint) -> "ChatModel":
        async with self._opening:
            if endpoint not in self._opened:
                module = await asyncio.to_thread(importlib.import_module, "quoth.agent.chat.model")
                self._opened[endpoint] = await module.ChatModel.open(endpoint, self._settings)
            return self._opened[endpoint]

    async def aclose(self) -> None:
        while self._opened:
            await self._opened.popitem()[1].connection.server.aclose()


@dataclass(frozen=True)
class _ModelPolicy:
    models: Models
    endpoint: Endpoint
    budget: Budget
    kind: PolicyKind = "model"

    @property
    def name(self) -> str:
        return self.models.name_at(self.endpoint)

    async def reply(self, task: Task, transcript: Transcript) -> Reply:
        model = await self.models.open(self.endpoint)
        return await model.reply(task, transcript, self.budget)

    def recall(self, reply: Reply) -> None:
        self.budget.recall(reply.usage)
