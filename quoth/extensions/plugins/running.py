"""What a plugin's code runs in: a thread that cannot hold up the exit, and the settings."""

import asyncio
import inspect
import os
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextvars import ContextVar, copy_context
from functools import wraps
from typing import Any

from quoth.errors import ToolError

VARIABLES: ContextVar[Mapping[str, str]] = ContextVar("variables", default=os.environ)


def setting(name: str, default: str | None = None) -> str:
    """Return a variable from the environment or the workspace's `.env`, such as an API key."""
    value = VARIABLES.get().get(name, default)
    if value is None:
        raise ToolError(f"{name} is not set. The user must set it in the environment or in .env.")
    return value


def detached(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return it as an async function. A pool's thread that never ends would block the exit."""
    if inspect.iscoroutinefunction(function):
        return function

    @wraps(function)
    async def call(**arguments: Any) -> Any:
        outcome: Future[Any] = Future()
        outcome.set_running_or_notify_cancel()

        def run() -> None:
            try:
                outcome.set_result(function(**arguments))
            except BaseException as error:  # noqa: BLE001  The caller gets it.
                outcome.set_exception(error)

        threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
        return await asyncio.wrap_future(outcome)

    return call
