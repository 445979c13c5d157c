"""The command line. Commands parse their arguments, call `Assistant` and render what it gives."""

import atexit
import gc
import io
import sqlite3
import sys
from typing import Annotated, NoReturn

import typer

from quoth.cli import (
    ask,
    backup,
    batch,
    cite,
    doctor,
    evaluate,
    export,
    extend,
    flow,
    history,
    notes,
    projects,
    recall,
    reports,
    research,
    revise,
    serve,
    setup,
    sources,
    table,
    verify,
    worker,
)
from quoth.cli.common import EXIT_INTERRUPTED, afterwards, say, tell
from quoth.cli.slips import with_command
from quoth.errors import QuothError

# Looking for garbage among newly imported modules would take a third of a quick command's time.
GC_THRESHOLD = 50_000

app = typer.Typer(
    help='Research a topic, and check every sentence against its source: quoth "topic"',
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (
    research,
    table,
    batch,
    ask,
    revise,
    recall,
    reports,
    notes,
    sources,
    verify,
    cite,
    export,
    backup,
    projects,
    history,
    setup,
    doctor,
    flow,
    evaluate,
    extend,
    serve,
    worker,
):
    app.add_typer(module.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"quoth {version('quoth')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
    project: Annotated[str | None, typer.Option(metavar="NAME", help=projects.HELP)] = None,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    command = typer.main.get_group(app)
    for each in command.commands.values():
        each.epilog = f"{projects.OPTION} NAME: {projects.HELP}"
    try:
        with afterwards, projects.chosen_project(sys.argv[1:]) as arguments:
            command(with_command(arguments, command.commands), prog_name="quoth")
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except QuothError as error:
        _fail(error, "", error.exit_status)
    except (OSError, sqlite3.OperationalError) as error:
        _fail(error, ". Check the disk's free space and the workspace's permissions.", 1)


def _fail(error: Exception, remedy: str, status: int) -> NoReturn:
    tell("\n".join([f"Error: {error}{remedy}", *getattr(error, "__notes__", ())]))
    sys.exit(status)
