"""From a file and inputs to all that a workflow's run needs, with every mistake found first."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from quoth.commands.options import make_brief
from quoth.confinement import confine
from quoth.definitions import MAX_BYTES, choices
from quoth.errors import UsageError
from quoth.extensions.plugin_tools import added_for, open_catalog, tool_named
from quoth.files import read_text
from quoth.flows.checking import check_variables
from quoth.flows.definition import Flow, FlowStep, actions_in, parse_flow
from quoth.flows.inputs import inputs_for
from quoth.flows.templates import filled, references
from quoth.handoffs import Brief, Limits
from quoth.settings import Settings
from quoth.team.cards import Cards


class FlowRequest(Limits):
    path: Path
    text: str
    """The file as it was, so that editing it does not change a run that is resumed."""
    inputs: dict[str, JsonValue]
    confined_to: Path | None = None

    @property
    def flow(self) -> Flow:
        return parse_flow(self.text, self.path)

    def within(self, root: Path) -> "FlowRequest":
        """Return it for the workspace as it stands now, which may have been moved or copied."""
        confined_to = root if self.confined_to else None
        return self.model_copy(update={"path": root / self.path, "confined_to": confined_to})

    def brief(self, topic: str, options: Mapping[str, Any]) -> Brief:
        """Return a research step's brief. Its paths start at the workflow's folder."""
        named = {key: options[key] for key in ("sources", "plan") if key in options}
        if "sources" in named:
            sources = named["sources"] if isinstance(named["sources"], list) else [named["sources"]]
            if not sources:
                raise UsageError("`sources` is empty. Name some, or leave it out to use the web.")
            named["sources"] = [each if "://" in str(each) else self._at(each) for each in sources]
        if "plan" in named:
            plan = named["plan"]
            named["plan"] = list(map(str, plan)) if isinstance(plan, list) else self._at(plan)
        texts = {key: str(options[key]) for key in ("since", "language") if key in options}
        if "depth" in options:
            texts["depth"] = str(options["depth"]).strip().lower()
        return make_brief(topic, **{**options, **named, **texts})

    def _at(self, name: object) -> Path:
        if not (isinstance(name, str) and name.strip()):
            raise UsageError(f"{name!r} is not a path. Name a file or a folder.")
        path = self.path.parent / Path(name).expanduser()
        return confine(path, self.confined_to) if self.confined_to else path


def read_flow(path: Path) -> tuple[Flow, str]:
    text = read_text(path, MAX_BYTES)
    flow = parse_flow(text, path)
    check_variables(flow, path)
    return flow, text


async def checked_request(
    file: Path, inputs: Mapping[str, JsonValue], settings: Settings, confined: bool, limits: Limits
) -> FlowRequest:
    root = settings.workspace.root if confined else None
    request = await asyncio.to_thread(_request, file, inputs, root, limits)
    await _check_names(request, settings)
    return request


def _request(
    file: Path, inputs: Mapping[str, JsonValue], confined_to: Path | None, limits: Limits
) -> FlowRequest:
    path = confine(file, confined_to) if confined_to else file.expanduser().resolve()
    flow, text = read_flow(path)
    given = inputs_for(flow, inputs, path)
    return FlowRequest(path=path, text=text, inputs=given, confined_to=confined_to, **dict(limits))


async def _check_names(request: FlowRequest, settings: Settings) -> None:
    """See that the roles, tools and options that the steps name are there."""
    faults, kinds, cards = [], set(), Cards(settings.workspace)
    async with open_catalog(settings) as catalog:
        for step in actions_in(request.flow.steps):
            kinds.add(step.kind)
            try:
                if step.kind == "role":
                    await added_for(cards.custom(step.subject, settings.chat), catalog)
                elif step.kind == "tool":
                    _check_arguments(
                        step, (await tool_named(step.subject, catalog)).tool.parameters
                    )
                elif step.kind == "research":
                    _check_options(step, request, follows_a_tool=bool(kinds & {"tool", "role"}))
            except UsageError as error:
                faults.append(f"{request.path}: step {step.id}: {error}")
    if faults:
        raise UsageError("\n".join(faults))


def _check_arguments(step: FlowStep, schema: Any) -> None:
    known = schema.get("properties", {})
    if not schema.get("additionalProperties"):
        for name in step.with_.keys() - known.keys():
            raise UsageError(f"{step.tool} has no parameter `{name}`. {choices(name, known)}")
    for name in set(schema.get("required", ())) - step.with_.keys():
        raise UsageError(f"{step.tool} needs `{name}`. Give it under `with`.")


def _check_options(step: FlowStep, request: FlowRequest, *, follows_a_tool: bool) -> None:
    """Try the options that depend on no step. A tool may yet make a file, though."""
    options = {
        key: filled(value, {"inputs": request.inputs})
        for key, value in step.with_.items()
        if all(chain[0] == "inputs" for chain in references(value))
    }
    if follows_a_tool:
        options = {key: value for key, value in options.items() if key not in ("sources", "plan")}
    request.brief(step.id, options)
