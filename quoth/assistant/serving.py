"""What a server keeps in the workspace."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from quoth.assistant.runs import RunMethods
from quoth.errors import UsageError
from quoth.handoffs import Run
from quoth.library.backlog import Backlog
from quoth.library.watches import Watches


class ServerMethods(RunMethods):
    @contextmanager
    def sole_server(self) -> Iterator[None]:
        """Two servers would each take up the same backlog and start the same watches."""
        archive = self.library.archive
        archive.fact("contents")  # An unusable workspace is explained here.
        try:
            held = archive.lock("server").acquire(timeout=1)
        except TimeoutError:
            raise UsageError(
                f"A server is already running on {self.workspace.root}. Use it, or stop it."
            ) from None
        with held:
            yield

    def backlog(self, on_result: Callable[[Run], None]) -> Backlog:
        """`on_result` is called in the transaction that takes a run off the backlog."""
        return Backlog(self.library.archive, self.library.runs, on_result)

    def watches(self) -> Watches:
        """Return the schedules that the server keeps, and their news."""
        has_webhook = bool(self.settings.server.webhook_url)
        return Watches(self.library.archive, self.library.runs, has_webhook)
