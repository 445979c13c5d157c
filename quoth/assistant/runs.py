"""What every command needs: the workspace, and queuing, resuming and looking up runs."""

import asyncio
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Self, Unpack

from quoth.commands.options import (
    Spending,
    limits_of,
)
from quoth.document.report import Report
from quoth.errors import NotFoundError
from quoth.events import Emit, ignore
from quoth.handoffs import Result, Run
from quoth.library import Library
from quoth.projects import find_project
from quoth.records import Record
from quoth.records.steps import Step
from quoth.settings import Settings
from quoth.team.user import NOBODY, User

if TYPE_CHECKING:
    from quoth.runner import Runner
    from quoth.team.web import OpenWeb

# What carries out each kind of run.
_WORK = {
    "research": "quoth.team.coordinator:coordinate",
    "ask": "quoth.commands.ask.answering:answer",
    "update": "quoth.commands.update.updater:update",
    "table": "quoth.commands.table:make_table",
    "cite": "quoth.commands.cite.work:cite",
    "revise": "quoth.commands.revise.reviser:revise",
    "flow": "quoth.flows.engine:run_flow",
    "role": "quoth.extensions.role:run_role",
    "eval": "quoth.evals.trial:run_trial",
}


class RunMethods:
    def __init__(
        self,
        home: str | Path | None = None,
        *,
        project: str | None = None,
        settings: Settings | None = None,
    ):
        self.settings = settings or Settings.load(home, project=project)
        if settings and project is not None:
            self.settings = replace(
                settings, workspace=find_project(settings.workspace.home, project)
            )
        self.workspace = self.settings.workspace
        self.library = Library(self.workspace, self.settings.memory)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *failure: object) -> None:
        await asyncio.to_thread(self.close)

    def close(self) -> None:
        """Wait until the last run is in `memory/`, and close the workspace's files."""
        self.library.close()

    def reconfigure(self, settings: Settings) -> None:
        """Use other chat settings for the runs that start from now on."""
        self.settings = replace(self.settings, chat=settings.chat, variables=settings.variables)
        vars(self).pop("_runner", None)

    async def resume(
        self,
        run: str | None = None,
        *,
        on_event: Emit = ignore,
        user: User = NOBODY,
        **spending: Unpack[Spending],
    ) -> Result:
        """Finish a run, by default the latest unfinished one. No finished step is done again."""
        found = await (self.run(run) if run else asyncio.to_thread(self._latest_unfinished))
        if found.result.status in ("complete", "no_evidence"):
            return found.result
        work = await asyncio.to_thread(resolve_name, _WORK[found.kind])
        limits = limits_of(found.input, **spending)
        return await self._runner.execute(found, work, limits, on_event, user)

    async def runs(self, limit: int = 20, offset: int = 0) -> list[Run]:
        """Return past and present runs, newest first."""
        return await asyncio.to_thread(self.library.runs.list, limit, offset)

    async def run(self, run: str) -> Run:
        return await asyncio.to_thread(self.library.runs.get, run)

    async def standing(self, run: Run) -> str:
        """Return the run's status, or `interrupted` if it was stopped or killed."""
        return await asyncio.to_thread(self.library.runs.standing, run)

    async def is_live(self, run: str) -> bool:
        """Return whether some process is at work on the run."""
        return await asyncio.to_thread(self.library.runs.is_live, run)

    async def trace(self, run: str) -> list[Step]:
        """Return every model call, tool call and handoff of a run, in order."""
        return await asyncio.to_thread(self.library.runs.steps, (await self.run(run)).id)

    @cached_property
    def _runner(self) -> "Runner":
        from quoth.runner import Runner

        return Runner(self.settings, self.library)

    def _web(self, emit: Emit) -> "OpenWeb":
        return lambda view: self._runner.open_web(view, emit)

    async def _report_at(self, report: str | Path) -> Path:
        path = (await asyncio.to_thread(Path(report).resolve)).with_suffix(".md")
        self.workspace.refuse_foreign(path)
        return path

    async def _to_rewrite(self, report: str | Path) -> tuple[Path, Report]:
        """The path is relative, so that a run resumed in a copied workspace changes the copy."""
        from quoth.publish.versions import current_version

        path = await self._report_at(report)
        record = await asyncio.to_thread(current_version, path)
        return self.workspace.relative(path), record

    async def _queue(self, kind: str, topic: str, request: Record) -> Run:
        stored = request.model_dump(mode="json")
        return await asyncio.to_thread(self.library.runs.create, kind, topic, stored, "queued")

    def _latest_unfinished(self) -> Run:
        run = self.library.runs.latest_unfinished()
        if run is None:
            raise NotFoundError("No run is waiting to be finished. `quoth runs` lists them all.")
        return run
