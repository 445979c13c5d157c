"""What routes work with."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Unpack

from fastapi import Depends, Request
from pydantic import JsonValue

from quoth.assistant import Assistant
from quoth.commands.options import Spending
from quoth.commands.reports.folder import ReportFolder
from quoth.confinement import confine
from quoth.errors import NotFoundError, UsageError
from quoth.files import path_of
from quoth.handoffs import Run
from quoth.records.documents import Source
from quoth.text.markup import safe_url
from quoth.watching import Watch
from quoth.web.credentials import Credentials
from quoth.web.running.queue import Queue
from quoth.web.running.standing import RunState, state_of, states_of

_FLOW_SUFFIXES = (".yaml", ".yml")


class Services:
    def __init__(self, assistant: Assistant, address: str, credentials: Credentials):
        self.assistant = assistant
        self.address = address
        """Where users reach the server, with no closing slash."""
        self.credentials = credentials
        self.reports = ReportFolder(assistant.library)
        self._deleted = ReportFolder(assistant.library, deleted=True)
        self.watches = assistant.watches()
        self.queue = Queue(assistant, self.watches.take_result)

    async def state(self, run: str) -> RunState:
        return await state_of(run, self.assistant, self.queue)

    async def states(self, limit: int, offset: int) -> list[RunState]:
        return await states_of(limit, offset, self.assistant, self.queue)

    async def start(
        self, submit: Callable[[], Awaitable[Run]], **spending: Unpack[Spending]
    ) -> RunState:
        return await self.state((await self.queue.accept(submit, **spending)).id)

    async def submit_update(self, name: str) -> Run:
        """A second update of a report joins the first, since it would only wait for it."""
        path = await asyncio.to_thread(self.reports.path, name)
        for job in self.queue.jobs.values():
            given = job.run.input if isinstance(job.run.input, dict) else {}
            stored = self.assistant.workspace.root / str(given.get("path"))
            if job.run.kind in ("update", "table") and stored.resolve() == path:
                return job.run
        return await self.assistant.submit_update(path)

    def is_paused(self, watch: Watch) -> bool:
        """A deleted report may be restored, so its watch waits."""
        name = watch.report
        return name is not None and self._deleted.has(name) and not self.reports.has(name)

    async def submit_flow(self, file: str, inputs: Mapping[str, JsonValue]) -> Run:
        path = await asyncio.to_thread(self.flow_path, file)
        return await self.assistant.submit_flow(path, inputs, confined=True)

    def flow_path(self, file: str) -> Path:
        path = self.inside(file)
        # Callers can write notes and upload documents, which must never run as workflows.
        if path.suffix.lower() not in _FLOW_SUFFIXES:
            raise UsageError(f"{file!r} is not a workflow. Name a .yaml file in the workspace.")
        return path

    def flows(self) -> list[str]:
        root = self.assistant.workspace.root
        files = (path for path in root.glob("flows/[!.]*") if path.suffix.lower() in _FLOW_SUFFIXES)
        return sorted(path.relative_to(root).as_posix() for path in files)

    def sources(self, named: Sequence[str]) -> list[str]:
        """Return web addresses as they are, and paths only if they lie in the workspace."""
        names = list(filter(None, map(str.strip, named)))
        if named and not names:
            # With no source, a topic meant for private documents would go to a search engine.
            raise UsageError("Every source is blank. Give a URL or a path, or leave `sources` out.")
        web = ("http://", "https://")
        return [name if name.lower().startswith(web) else str(self.inside(name)) for name in names]

    def name_for(self, url: str) -> str | None:
        """Return what stands for a stored source in `sources`, if a caller may name it."""
        if not url.startswith("file:"):
            return safe_url(url) and url
        with suppress(UsageError):
            path = self.inside(str(path_of(url)))
            return path.relative_to(self.assistant.workspace.root).as_posix()
        return None

    async def file_of(self, source: Source) -> Path | None:
        """Return the file that a source was read from, if it is still in the workspace."""
        name = await asyncio.to_thread(self.name_for, source.url)
        return path_of(source.url) if name and source.url.startswith("file:") else None

    def inside(self, name: str) -> Path:
        path = confine(name, self.assistant.workspace.root)
        if not os.path.exists(path):  # noqa: PTH110  Path.exists raises on a name that is too long.
            raise NotFoundError(
                f"The workspace has no {name!r}. Upload it first, or begin a URL with https://."
            )
        return path


async def _services(request: Request) -> Services:
    services: Services = request.state.services
    return services


Served = Annotated[Services, Depends(_services)]
