"""The projects that a server has open, each with its own archive, queue and clock."""

import asyncio
import logging
from contextlib import AsyncExitStack
from typing import Annotated, Self
from urllib.parse import quote

from fastapi import Depends, Request

from quoth.assistant import Assistant
from quoth.errors import NotFoundError, QuothError, UsageError
from quoth.projects import Project
from quoth.settings import Settings
from quoth.web.credentials import Credentials
from quoth.web.services import Services
from quoth.web.watching.schedule import keep_time

PREFIX = "/projects/"
_TICK_SECONDS = 2


class OpenProjects:
    """A server that was started in a project serves that one alone."""

    def __init__(self, assistant: Assistant, address: str):
        self.first = Services(assistant, address, Credentials(assistant.settings))
        """Those of the workspace in which the server was started."""
        self._workspace = assistant.workspace
        self._open: dict[str, Services] = {}
        self._door = asyncio.Lock()
        self._cleanup = AsyncExitStack()

    async def __aenter__(self) -> Self:
        await self._start(self.first)
        self._cleanup.callback(asyncio.create_task(self._look_after()).cancel)
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self._cleanup.aclose()

    @property
    def can_switch(self) -> bool:
        return not self._workspace.is_project

    def listed(self) -> list[Project]:
        served = self._workspace.all_projects() if self.can_switch else [self._workspace]
        return list(map(Project.of, served))

    def path_of(self, name: str) -> str:
        """Return what stands before the path of each of the project's pages and routes."""
        return "" if name == self._workspace.name else PREFIX + quote(name, safe="")

    def credentials_of(self, name: str | None) -> Credentials:
        credentials = self.first.credentials
        return credentials if name in (None, self._workspace.name) else credentials.within(name)

    async def create(self, name: str) -> Project:
        if not self.can_switch:
            raise UsageError("This server keeps to one project. Use `quoth projects new`.")
        return await self.first.assistant.new_project(name)

    async def services_of(self, name: str | None) -> Services:
        if name in (None, self._workspace.name):
            return self.first
        if not self.can_switch:
            raise NotFoundError("This server keeps to one project. Start one without --project.")
        assistant = Assistant(settings=self.first.assistant.settings, project=name)
        name = assistant.workspace.name
        if name not in self._open:
            async with self._door:
                if name not in self._open:
                    await self._enter(assistant)
        return self._open[name]

    def reconfigure(self, settings: Settings) -> None:
        for each in self._open.values():
            each.assistant.reconfigure(settings)
            each.queue.reconfigure(each.assistant.settings)

    async def stop_work(self) -> None:
        await asyncio.gather(*(each.queue.close() for each in self._open.values()))

    async def _enter(self, assistant: Assistant) -> None:
        name = assistant.workspace.name
        await asyncio.to_thread(self._cleanup.enter_context, assistant.sole_server())
        await self._cleanup.enter_async_context(assistant)
        address = self.first.address + self.path_of(name)
        await self._start(Services(assistant, address, self.credentials_of(name)))

    async def _start(self, services: Services) -> None:
        await services.queue.open()
        self._cleanup.push_async_callback(services.queue.close)
        self._cleanup.callback(asyncio.create_task(keep_time(services)).cancel)
        self._open[services.assistant.workspace.name] = services

    async def _look_after(self) -> None:
        for project in self.listed() if self.can_switch else ():
            try:
                if await asyncio.to_thread(self._has_duties, project.name):
                    await self.services_of(project.name)
            except QuothError as error:
                logging.getLogger(__name__).warning("%s is not served. %s", project.name, error)
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            # Each project's worker holds the on-device models, so idle ones make room.
            if any(each.queue.jobs for each in self._open.values()):
                await asyncio.gather(*(each.queue.rest() for each in self._open.values()))

    def _has_duties(self, name: str) -> bool:
        """Watches and unfinished runs go on, whether or not anybody visits their project."""
        assistant = Assistant(settings=self.first.assistant.settings, project=name)
        try:
            return bool(assistant.watches().all() or assistant.backlog(lambda run: None).all())
        finally:
            assistant.library.close()


async def _opened(request: Request) -> OpenProjects:
    projects: OpenProjects = request.state.projects
    return projects


Opened = Annotated[OpenProjects, Depends(_opened)]
