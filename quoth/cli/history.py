"""`quoth runs` and `quoth trace`: what has been run, and every step of it."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.common import Json, call, print_json, say, tell
from quoth.errors import NotFoundError, UsageError

if TYPE_CHECKING:
    from quoth.assistant import Assistant
    from quoth.handoffs import Run
    from quoth.records.steps import Step

app = typer.Typer()


@app.command()
def runs(
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to list.")] = 20,
    as_json: Json = False,
) -> None:
    """List runs, the newest first."""
    from quoth.cli.tree import clip

    async def listed(assistant: "Assistant") -> "list[tuple[Run, str]]":
        return [(run, await assistant.standing(run)) for run in await assistant.runs(limit)]

    found = call(listed)
    if as_json:
        print_json([_described(run, standing) for run, standing in found])
        return
    for run, standing in found:
        began = f"{run.created.astimezone():%Y-%m-%d %H:%M}"
        tokens = f"{run.result.usage.tokens:>7,} tokens"
        say(f"{run.id}  {began}  {run.kind:8}  {standing:11}  {tokens}  {clip(run.topic, 60)}")
    if not found:
        tell('No runs yet. Start with: quoth "a topic"')


@app.command()
def trace(
    run: Annotated[
        str | None, typer.Argument(help="A run's id, or its start. Default: the latest.")
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Show prompts, and cut nothing.")] = False,
    as_json: Json = False,
    as_lines: Annotated[bool, typer.Option("--jsonl", help="Print a JSON line a step.")] = False,
) -> None:
    """Show a run's handoffs, model replies and tool calls."""
    from quoth.cli.tree import tree

    if as_json and as_lines:
        raise UsageError("--json and --jsonl are different shapes. Choose one.")

    async def traced(assistant: "Assistant") -> "tuple[Run, str, list[Step]]":
        found = await (assistant.run(run) if run is not None else _latest(assistant))
        return found, await assistant.standing(found), await assistant.trace(found.id)

    found, standing, steps = call(traced)
    if as_json:
        print_json(steps)
    elif as_lines:
        for step in steps:
            print(json.dumps({"run": found.id, **step.model_dump(mode="json")}))
    else:
        say("\n".join(tree(found, standing, steps, full=full)))


async def _latest(assistant: "Assistant") -> "Run":
    for run in await assistant.runs(1):
        return run
    raise NotFoundError('There is no run to trace yet. Start with: quoth "a topic"')


def _described(run: "Run", standing: str) -> dict[str, object]:
    facts = {"kind": run.kind, "topic": run.topic, "created": run.created, "status": standing}
    return run.result.model_dump(include={"run", "report", "notes", "usage", "message"}) | facts
