"""What a review needs of the team, which is built on top of it."""

from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from quoth.agent.loop import Outcome, Task


class Roles(Protocol):
    def has_model(self, role: str) -> bool: ...

    async def context_tokens(self, role: str) -> int: ...

    async def work(self, task: Task) -> Outcome: ...

    async def once(self, name: str, compute: Callable[[], Coroutine[Any, Any, bool]]) -> bool:
        """Settle a question for the whole run, however many ask it at once."""
