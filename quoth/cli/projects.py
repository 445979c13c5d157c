"""`quoth projects`, and the `--project` option that every command takes."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.common import Json, call, print_json, say, tell
from quoth.errors import UsageError
from quoth.workspace import MAIN

if TYPE_CHECKING:
    from quoth.assistant import Assistant
    from quoth.projects import Project

OPTION = "--project"
HELP = "Work in this project, which shares only the settings. Every command takes it."
_VARIABLE = "QUOTH_PROJECT"

app = typer.Typer()
projects_app = typer.Typer()
app.add_typer(projects_app, name="projects")


@projects_app.callback(invoke_without_command=True)
def projects(context: typer.Context, as_json: Json = False) -> None:
    """List the projects. Each is a workspace of its own, chosen with --project."""
    if context.invoked_subcommand:
        return

    async def listed(assistant: "Assistant") -> "tuple[str, list[Project]]":
        return assistant.workspace.name, await assistant.projects()

    current, found = call(listed)
    if as_json:
        print_json(found)
    elif found:
        width = max(len(each.name) for each in found)
        for each in found:
            say(f"{'*' if each.name == current else ' '} {each.name:{width}}  {each.path}")
    else:
        tell("No projects yet. Make one with: quoth projects new NAME")


@projects_app.command()
def new(name: Annotated[str, typer.Argument(metavar="NAME")], as_json: Json = False) -> None:
    """Make a project."""
    with _working_in(MAIN):  # The variable may name this very project already.
        made = call(lambda assistant: assistant.new_project(name))
    if as_json:
        print_json(made)
    else:
        say(f"Made {made.path}. Add {OPTION} {shlex.quote(made.name)} to work in it.")


@contextmanager
def chosen_project(arguments: list[str]) -> Iterator[list[str]]:
    """Work in the project that the arguments name, wherever they do, and yield the others."""
    names, others, words = [], [], iter(arguments)
    for word in words:
        option, equals, value = word.partition("=")
        if option == OPTION:
            names.append(value if equals else next(words, ""))
        else:
            others += [word, *words] if word == "--" else [word]
    # An unset variable in a script must not send a client's work to the main workspace.
    if len(set(names)) > 1 or not all(map(str.strip, names)):
        raise UsageError(f"Give {OPTION} one name. `quoth projects` lists them.")
    with _working_in(names[0] if names else os.environ.get(_VARIABLE, "")):
        yield others


@contextmanager
def _working_in(name: str) -> Iterator[None]:
    """The choice goes into the environment, so that no way of loading settings can miss it."""
    before = os.environ.get(_VARIABLE)
    if name:
        os.environ[_VARIABLE] = name
    try:
        yield
    finally:
        os.environ.pop(_VARIABLE, None)
        if before is not None:
            os.environ[_VARIABLE] = before
