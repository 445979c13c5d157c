"""The server's handle on its worker process, which starts when it is first needed."""

import asyncio
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from quoth.settings import Settings
from quoth.web.running.messages import Ended, Order, Told, listen, send

_PATIENCE_SECONDS = 5


class WorkerProcess:
    def __init__(
        self, settings: Settings, hear: Callable[[Told | Ended], None], lost: Callable[[], None]
    ):
        self._settings = settings
        self._hear = hear
        self._lost = lost
        self._process: subprocess.Popen[bytes] | None = None

    def order(self, order: Order) -> None:
        self._process = self._process or self._start()
        assert self._process.stdin
        send(self._process.stdin, order)

    def reconfigure(self, settings: Settings) -> None:
        self._settings = settings
        if self._process:
            self.order(settings)

    async def close(self) -> None:
        if process := self._process:
            self._process = None
            await asyncio.to_thread(_dismiss, process)

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps the current folder, which may hold anything, off the import path.
        command = [sys.executable, "-P", "-m", f"{__package__}.worker"]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        send(process.stdin, self._settings)

        def hear(message: Told | Ended) -> None:
            if self._process is process:
                self._hear(message)

        def hang_up() -> None:
            if self._process is process:
                self._process = None
                _dismiss(process)
                self._lost()

        listen(process.stdout, hear, hang_up)
        return process


def _dismiss(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(_PATIENCE_SECONDS)
    process.kill()
    process.wait()
