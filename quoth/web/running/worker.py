"""The process that carries out the server's runs, so that pages never wait for their CPU work.

It ends when its pipe from the server closes, however the server ended.
"""

import asyncio
import logging
import os
import pickle
import secrets
import signal
import sys
from collections.abc import Sequence
from typing import IO, Any

from quoth.assistant import Assistant
from quoth.errors import QuothError
from quoth.events import Event
from quoth.handoffs import Plan
from quoth.settings import Settings
from quoth.team.user import Permission, User
from quoth.web.running.messages import (
    Begin,
    Cancel,
    Ended,
    Order,
    Prompt,
    Settled,
    Told,
    UserAnswer,
    listen,
    send,
)

_NICENESS = 5
_GRACE_SECONDS = 2


class Worker:
    def __init__(self, assistant: Assistant, replies: IO[bytes]):
        self._assistant = assistant
        self._replies = replies
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._answers: dict[str, asyncio.Future[Any]] = {}

    async def obey(self, orders: IO[bytes]) -> None:
        dismissed = asyncio.Event()
        listen(orders, self._hear, dismissed.set)
        await dismissed.wait()
        if tasks := list(self._tasks.values()):
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=_GRACE_SECONDS)
        closing = asyncio.create_task(asyncio.to_thread(self._assistant.close))
        await asyncio.wait([closing], timeout=_GRACE_SECONDS)
        # A thread may be deep in a model. The journal makes it safe not to wait.
        os._exit(0)

    def _hear(self, order: Order) -> None:
        match order:
            case Begin(run):
                self._tasks[run] = asyncio.create_task(self._carry_out(order), name=run)
                self._tasks[run].add_done_callback(self._ended)
            case UserAnswer(_, prompt, value) if prompt in self._answers:
                if not self._answers[prompt].done():
                    self._answers[prompt].set_result(value)
            case Settings():
                self._assistant.reconfigure(order)
            case Cancel(run) if run in self._tasks:
                self._tasks[run].cancel()

    async def _carry_out(self, order: Begin) -> None:
        run = order.run

        def emit(event: Event) -> None:
            # The server says this itself, once the run has left its backlog.
            if event.kind != "finished":
                send(self._replies, Told(run, event))

        async def review(plan: Plan) -> Sequence[str]:
            return tuple(await self._ask(run, Prompt(id=secrets.token_hex(5), plan=plan)))

        async def approve(permission: Permission) -> bool:
            prompt = Prompt(id=secrets.token_hex(5), permission=permission)
            return await self._ask(run, prompt) is True

        # A terminal may have taken it up, or the last server's worker may still be leaving.
        while await self._assistant.is_live(run):  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        user = User(review, approve)
        await self._assistant.resume(run, on_event=emit, user=user, **order.spending)

    async def _ask(self, run: str, prompt: Prompt) -> Any:
        self._answers[prompt.id] = asyncio.get_running_loop().create_future()
        send(self._replies, Told(run, prompt))
        try:
            return await self._answers[prompt.id]
        finally:
            del self._answers[prompt.id]
            send(self._replies, Told(run, Settled(id=prompt.id)))

    def _ended(self, task: asyncio.Task[None]) -> None:
        run, error = task.get_name(), None if task.cancelled() else task.exception()
        del self._tasks[run]
        if error and not isinstance(error, QuothError):
            logging.getLogger(__name__).error("Run %s failed.", run, exc_info=error)
        send(self._replies, Ended(run, (str(error) or type(error).__name__) if error else ""))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    # The pipes are moved aside, so that a plugin's print or input cannot garble them.
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    asyncio.run(Worker(Assistant(settings=pickle.load(orders)), replies).obey(orders))


if __name__ == "__main__":
    main()
