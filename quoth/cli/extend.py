"""`tools` and `roles`."""

from typing import Annotated

import typer

from quoth.cli import options
from quoth.cli.common import Json, call, call_quietly, print_json, say, show_events, tell
from quoth.cli.running import carry_out

app = typer.Typer()
roles_app = typer.Typer(rich_markup_mode=None)
app.add_typer(roles_app, name="roles")


@app.command()
def tools(as_json: Json = False) -> None:
    """List Quoth's tools and those of plugins and MCP servers, and name any that are broken."""
    found = call_quietly(lambda assistant: assistant.tools(show_events))
    if as_json:
        print_json(found)
        return
    for origin in dict.fromkeys(tool.origin for tool in found):
        say(origin)
        for tool in (each for each in found if each.origin == origin):
            remarks = [
                ", ".join(tool.roles) or "in no card",
                *["asks first"][: tool.needs_approval],
            ]
            say(f"  {tool.name:18} {tool.description[:200]} ({'; '.join(remarks)})")


@roles_app.callback(invoke_without_command=True)
def roles(context: typer.Context, as_json: Json = False) -> None:
    """List the roles and check their cards, copy a card, or run a custom role."""
    if context.invoked_subcommand:
        return
    found = call_quietly(lambda assistant: assistant.roles())
    if as_json:
        print_json(found)
    else:
        for role in found:
            say(f"{role.name:18} {role.description}\n{'':18} {role.path}")
    if faults := [role.fault for role in found if role.fault]:
        tell("\n".join(faults))
        raise typer.Exit(2)


@roles_app.command()
def copy(name: Annotated[str, typer.Argument(help="A bundled role, such as editor.")]) -> None:
    """Copy a bundled card into the workspace, where it takes the bundled one's place."""
    say(call(lambda assistant: assistant.copy_role(name)))


@roles_app.command()
def run(
    name: Annotated[str, typer.Argument(help="A custom role.")],
    task: Annotated[list[str], typer.Argument(metavar="TASK")],
    my_files: options.MyFiles = False,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_seconds: options.MaxSeconds = None,
    as_json: Json = False,
) -> None:
    """Give a custom role a task."""
    carry_out(
        lambda assistant, on_event, user: assistant.run_role(
            name,
            " ".join(task),
            my_files=my_files,
            on_event=on_event,
            user=user,
            max_tokens=max_tokens,
            max_cost=max_cost,
            max_seconds=max_seconds,
        ),
        as_json,
    )
