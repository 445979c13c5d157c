"""What the server and its worker say to each other, and the pipes that carry it."""

import asyncio
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, Literal

from quoth.commands.options import Spending
from quoth.events import Event
from quoth.handoffs import Plan
from quoth.records import Record
from quoth.settings import Settings
from quoth.team.user import Permission


class Prompt(Record):
    """The run waits for the user: to approve a plan, or to allow an action."""

    kind: Literal["waiting"] = "waiting"
    id: str
    plan: Plan | None = None
    permission: Permission | None = None


class Settled(Record):
    """A prompt no longer waits."""

    kind: Literal["settled"] = "settled"
    id: str


@dataclass(frozen=True)
class Begin:
    run: str
    spending: Spending


@dataclass(frozen=True)
class UserAnswer:
    run: str
    prompt: str
    value: bool | tuple[str, ...]


@dataclass(frozen=True)
class Cancel:
    run: str


@dataclass(frozen=True)
class Told:
    run: str
    event: Event | Prompt | Settled


@dataclass(frozen=True)
class Ended:
    run: str
    error: str = ""


Order = Begin | UserAnswer | Cancel | Settings


def send(pipe: IO[bytes], message: object) -> None:
    # If the other side has gone, `listen` says so.
    with suppress(OSError):
        pipe.write(pickle.dumps(message))
        pipe.flush()


def listen(pipe: IO[bytes], hear: Callable[[Any], None], hang_up: Callable[[], None]) -> None:
    """Call `hear` on the running loop for each message, and `hang_up` after the last."""
    loop = asyncio.get_running_loop()

    def read() -> None:
        with suppress(RuntimeError):  # The loop has closed.
            with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    loop.call_soon_threadsafe(hear, pickle.load(pipe))
            loop.call_soon_threadsafe(hang_up)

    threading.Thread(target=read, daemon=True).start()
