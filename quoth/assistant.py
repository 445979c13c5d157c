"""The Python API, and the one place where Quoth's parts are wired together.

Each method imports its own machinery, so that a quick command loads only what it uses.
"""

import asyncio
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Self, Unpack

from pydantic import JsonValue

from quoth.commands.options import (
    ResearchOptions,
    Spending,
    clean_topic,
    limits_of,
    locate,
    make_brief,
    read_date,
)
from quoth.errors import NotFoundError
from quoth.events import Emit, Notice, from_threads, ignore
from quoth.handoffs import Enquiry, Refresh, Result
from quoth.library import Library
from quoth.library.runs import Run
from quoth.records import Record
from quoth.records.notes import Forgotten, Graph, Hit, Note, Restored, Revision
from quoth.records.steps import Step
from quoth.settings import Settings
from quoth.team.user import NOBODY, User

if TYPE_CHECKING:
    from quoth.commands.add import Added
    from quoth.commands.batch import Summary
    from quoth.commands.doctor import Checkup
    from quoth.commands.verify.outcome import Verification
    from quoth.evals.grading import Scorecard
    from quoth.extensions.listing import RoleInfo, ToolInfo
    from quoth.runner import Runner
    from quoth.team.web import OpenWeb

# What carries out each kind of run.
_WORK = {
    "research": "quoth.team.coordinator:coordinate",
    "ask": "quoth.commands.ask:answer",
    "update": "quoth.commands.update.updater:update",
    "flow": "quoth.flows.engine:run_flow",
    "role": "quoth.extensions.role:run_role",
    "eval": "quoth.evals.trial:run_trial",
}


class Assistant:
    """Quoth's commands as async methods, on one workspace."""

    def __init__(self, home: str | Path | None = None, *, settings: Settings | None = None):
        self.settings = settings or Settings.load(home)
        self.workspace = self.settings.workspace
        self.library = Library(self.workspace, self.settings.memory)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *failure: object) -> None:
        self.library.close()

    # Research

    async def research(
        self,
        topic: str,
        *,
        on_event: Emit = ignore,
        user: User = NOBODY,
        **options: Unpack[ResearchOptions],
    ) -> Result:
        """Write a checked report on `topic`, and notes."""
        run = await self.submit(topic, **options)
        return await self.resume(run.id, on_event=on_event, user=user)

    async def submit(self, topic: str, **options: Unpack[ResearchOptions]) -> Run:
        """Queue research without starting it. `resume` carries it out."""
        brief = await asyncio.to_thread(make_brief, topic, **options)
        return await self._queue("research", brief.topic, brief)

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

    async def trace(self, run: str) -> list[Step]:
        """Return every model call, tool call and handoff of a run, in order."""
        return await asyncio.to_thread(self.library.runs.steps, (await self.run(run)).id)

    async def batch(
        self,
        topics: str | Path | Iterable[str],
        *,
        jobs: int = 4,
        again: bool = False,
        dry_run: bool = False,
        on_event: Emit = ignore,
        **options: Unpack[ResearchOptions],
    ) -> "Summary":
        """Research the topics in a file or list, `jobs` at a time, but for those already done."""
        from quoth.commands.batch import Batch
        from quoth.commands.batch_topics import read_batch

        name, briefs = await asyncio.to_thread(read_batch, topics, **options)
        batch = Batch(name, briefs, self.library)
        if dry_run:
            return await batch.standing()
        limits = briefs[0].model_dump(include=set(Spending.__annotations__))
        return await batch.carry_out(
            lambda run, emit: self.resume(run.id, on_event=emit, **limits), jobs, again, on_event
        )

    async def worker(self, concurrency: int = 8, *, on_event: Emit = ignore) -> None:
        """Do research for a cluster's coordinators, until cancelled."""
        from quoth.cluster import serve

        await serve(self.settings, concurrency, on_event)

    # Reports

    async def verify(
        self, report: str | Path, *, live: bool = False, on_event: Emit = ignore
    ) -> "Verification":
        """Check a Markdown report, ours or another tool's. `live` fetches its sources again."""
        from quoth.commands.verify import verify

        return await verify(Path(report), self.library, self._web(on_event), on_event, live=live)

    async def update(
        self, report: str | Path, *, on_event: Emit = ignore, **spending: Unpack[Spending]
    ) -> Result:
        """Read a report's sources again, look for new ones, and rewrite what that affects."""
        run = await self.submit_update(report, **spending)
        return await self.resume(run.id, on_event=on_event)

    async def submit_update(self, report: str | Path, **spending: Unpack[Spending]) -> Run:
        from quoth.publish.versions import current_version

        path = (await asyncio.to_thread(Path(report).resolve)).with_suffix(".md")
        record = await asyncio.to_thread(current_version, path)
        # Relative, so that a run resumed in a copy of the workspace updates the copy.
        if path.is_relative_to(self.workspace.root):
            path = path.relative_to(self.workspace.root)
        refresh = Refresh(path=path, **dict(limits_of({}, **spending)))
        return await self._queue("update", record.topic, refresh)

    async def export(self, report: str | Path, format: str, output: Path | None = None) -> Path:
        """Convert a Markdown report to `html`, `pdf`, `docx` or `bibtex`."""
        from quoth.publish import export

        return await asyncio.to_thread(export, Path(report), format, output)

    # Workflows, roles and tools

    async def flow(
        self,
        file: str | Path,
        inputs: Mapping[str, JsonValue] | None = None,
        *,
        on_event: Emit = ignore,
        user: User = NOBODY,
        **spending: Unpack[Spending],
    ) -> Result:
        """Run a workflow. `user` is asked for its approvals."""
        run = await self.submit_flow(file, inputs, **spending)
        return await self.resume(run.id, on_event=on_event, user=user)

    async def submit_flow(
        self,
        file: str | Path,
        inputs: Mapping[str, JsonValue] | None = None,
        *,
        confined: bool = False,
        **spending: Unpack[Spending],
    ) -> Run:
        """Check and queue a workflow. If `confined`, all its paths must lie in the workspace."""
        from quoth.flows.request import checked_request

        limits = limits_of({}, **spending)
        request = await checked_request(Path(file), inputs or {}, self.settings, confined, limits)
        return await self._queue("flow", request.flow.name or request.path.stem, request)

    async def check_flow(
        self,
        file: str | Path,
        inputs: Mapping[str, JsonValue] | None = None,
        *,
        confined: bool = False,
    ) -> None:
        """Raise a UsageError that names a workflow's mistakes, if it has any."""
        from quoth.flows.request import checked_request

        await checked_request(Path(file), inputs or {}, self.settings, confined, limits_of({}))

    async def draw_flow(self, file: str | Path) -> str:
        """Return a workflow as a Mermaid flowchart."""
        from quoth.flows.drawing import mermaid
        from quoth.flows.request import read_flow

        flow, _ = await asyncio.to_thread(read_flow, Path(file))
        return mermaid(flow)

    async def run_role(
        self,
        role: str,
        task: str,
        *,
        on_event: Emit = ignore,
        user: User = NOBODY,
        **spending: Unpack[Spending],
    ) -> Result:
        """Give a custom role a task."""
        from quoth.extensions.role import role_request

        errand = await asyncio.to_thread(role_request, role, task, self.settings, **spending)
        run = await self._queue("role", f"{errand.role}: {clean_topic(task[:200])}", errand)
        return await self.resume(run.id, on_event=on_event, user=user)

    async def eval(
        self,
        file: str | Path,
        *,
        threshold: float = 1.0,
        with_cards: Path | None = None,
        with_descriptions: Path | None = None,
        with_model: str | None = None,
        on_event: Emit = ignore,
        **spending: Unpack[Spending],
    ) -> "Scorecard":
        """Run regression cases. Any `with_` option runs them a second time, with that change."""
        from quoth.evals.grading import Scorecard
        from quoth.evals.trial import checked_trial, other_setup

        others = await asyncio.to_thread(other_setup, with_cards, with_descriptions, with_model)
        limits = limits_of({}, **spending)
        trial = await checked_trial(Path(file), others, threshold, self.settings, limits)
        run = await self._queue("eval", Path(file).name, trial)
        return Scorecard.model_validate((await self.resume(run.id, on_event=on_event)).outputs)

    async def roles(self) -> list["RoleInfo"]:
        """Return every role, with the mistake in its card if there is one."""
        from quoth.extensions.listing import list_roles

        return await list_roles(self.settings)

    async def copy_role(self, role: str) -> Path:
        """Copy a bundled card into the workspace, for editing."""
        from quoth.team.cards import Cards

        return await asyncio.to_thread(lambda: Cards(self.workspace).copy(role))

    async def tools(self, on_event: Emit = ignore) -> list["ToolInfo"]:
        """Return every tool. Each plugin or MCP server that is broken gets a notice."""
        from quoth.extensions.listing import list_tools

        return await list_tools(self.settings, on_event)

    # The archive

    async def ask(
        self,
        question: str,
        *,
        after: str | None = None,
        about: str | None = None,
        on_event: Emit = ignore,
    ) -> Result:
        """Answer from past research alone. `after` is the run of the answer that this follows."""
        run = await self.submit_ask(question, after=after, about=about)
        return await self.resume(run.id, on_event=on_event)

    async def submit_ask(
        self, question: str, *, after: str | None = None, about: str | None = None
    ) -> Run:
        previous = (await self.run(after)).id if after else None
        enquiry = Enquiry(question=clean_topic(question), after=previous, about=about)
        return await self._queue("ask", enquiry.question, enquiry)

    async def recall(
        self,
        query: str,
        limit: int = 10,
        tag: str | None = None,
        since: date | str | None = None,
        source: str | None = None,
        on_event: Emit = ignore,
    ) -> list[Hit]:
        """Return notes and evidence from past research, best first, with no chat model or web."""
        memory, day = self.library.memory, read_date(since) if since else None
        emit = from_threads(on_event)
        hits = await asyncio.to_thread(memory.recall, query, limit, tag, day, source, emit)
        if notice := await asyncio.to_thread(lambda: memory.notice):
            on_event(Notice(text=notice))
        return hits

    async def notes(
        self, tag: str | None = None, limit: int = 50, offset: int = 0, *, deleted: bool = False
    ) -> list[Note]:
        """Return notes, the most recently changed first."""
        return await asyncio.to_thread(self.library.notes.list, tag, limit, offset, deleted=deleted)

    async def note(self, name: str) -> Note:
        """Return the note with this id, title or file name."""
        return await asyncio.to_thread(self.library.notes.get, name)

    async def save_note(
        self, title: str, text: str, id: str | None = None, base_revision: int | None = None
    ) -> Note:
        """Create a note, or replace the text of the one that has `id`."""
        return await asyncio.to_thread(self.library.notes.save, title, text, id, base_revision)

    async def note_history(self, name: str) -> list[Revision]:
        return await asyncio.to_thread(self.library.notes.history, name)

    async def restore_note(self, name: str, revision: int | None = None) -> Note:
        """Make an old revision the newest, or bring back a deleted note."""
        return await asyncio.to_thread(self.library.notes.restore, name, revision)

    async def backlinks(self, name: str) -> list[Note]:
        return await asyncio.to_thread(self.library.notes.backlinks, name)

    async def graph(self) -> Graph:
        return await asyncio.to_thread(self.library.notes.graph)

    async def tags(self) -> dict[str, int]:
        return await asyncio.to_thread(self.library.notes.tags)

    async def add(
        self, sources: str | Path | Iterable[str | Path], on_event: Emit = ignore
    ) -> "Added":
        """File documents, folders and URLs, so that `recall` and `ask` find them."""
        from quoth.commands.add import add

        return await add(locate(sources), self.library, self._web(on_event), on_event)

    async def index(self, on_event: Emit = ignore) -> None:
        """Make every stored passage findable by meaning. Otherwise that happens as it is used."""
        emit = from_threads(on_event)
        await asyncio.to_thread(self.library.memory.catch_up, emit=emit, everything=True)

    async def forget(self, name: str) -> Forgotten:
        """Purge a note or a source for good."""
        from quoth.team.reading.pages import stored_address

        name = await asyncio.to_thread(stored_address, self.library.snapshots, name)
        return await asyncio.to_thread(self.library.forget, name)

    async def backup(self, path: str | Path | None = None) -> Path:
        return await asyncio.to_thread(self.library.backup, Path(path) if path else None)

    async def restore(self, path: str | Path) -> Restored:
        return await asyncio.to_thread(self.library.restore, Path(path))

    async def doctor(self, on_event: Emit = ignore) -> "list[Checkup]":
        """Try each thing that a run depends on, and give the remedy for each fault."""
        from quoth.commands.doctor import examine

        return await examine(self.settings, self.library, self.tools, on_event)

    @cached_property
    def _runner(self) -> "Runner":
        from quoth.runner import Runner

        return Runner(self.settings, self.library)

    def _web(self, emit: Emit) -> "OpenWeb":
        return lambda view: self._runner.open_web(view, emit)

    async def _queue(self, kind: str, topic: str, request: Record) -> Run:
        stored = request.model_dump(mode="json")
        return await asyncio.to_thread(self.library.runs.create, kind, topic, stored, "queued")

    def _latest_unfinished(self) -> Run:
        run = self.library.runs.latest_unfinished()
        if run is None:
            raise NotFoundError("No run is waiting to be finished. `quoth runs` lists them all.")
        return run
