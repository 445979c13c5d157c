"""Workflows, custom roles, tools and evals, and testing the set-up."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from pydantic import JsonValue

from quoth.assistant.runs import RunMethods
from quoth.commands.options import (
    Spending,
    clean_topic,
    limits_of,
)
from quoth.events import Emit, ignore
from quoth.handoffs import Result, Run
from quoth.team.user import NOBODY, User

if TYPE_CHECKING:
    from quoth.commands.doctor import Checkup
    from quoth.evals.grading import Scorecard
    from quoth.extensions.listing import RoleInfo, ToolInfo
    from quoth.settings.providers import ModelSetup, Provider


class ExtensionMethods(RunMethods):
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
        stored = request.model_copy(update={"path": self.workspace.relative(request.path)})
        return await self._queue("flow", request.flow.name or request.path.stem, stored)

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
        my_files: bool = False,
        on_event: Emit = ignore,
        user: User = NOBODY,
        **spending: Unpack[Spending],
    ) -> Result:
        """Give a custom role a task. With `my_files`, its `recall` finds private text too."""
        from quoth.extensions.role import role_request

        errand = await asyncio.to_thread(
            role_request, role, task, self.settings, my_files, **spending
        )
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

    async def doctor(self, on_event: Emit = ignore) -> "list[Checkup]":
        """Try each thing that a run depends on, and give the remedy for each fault."""
        from quoth.commands.doctor import examine

        return await examine(self.settings, self.library, self.tools, on_event)

    async def local_models(self) -> "list[Provider]":
        """Return the chat models that Ollama, LM Studio or llama.cpp offer on this machine."""
        from quoth.commands.setup import local_models

        return await local_models()

    async def setup(self, url: str, model: str = "", key: str = "") -> "ModelSetup":
        """Try a chat model. If it answers, save it in `.env` and use it for later runs."""
        from quoth.commands.setup import set_up

        settings, done = await set_up(self.settings, url, model, key)
        self.reconfigure(settings)
        return done
