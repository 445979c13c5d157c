"""What every command shares: the assistant, the two output streams and `--json`."""

import os
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, closing, redirect_stdout
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from quoth.errors import NotFoundError
from quoth.text import markup

if TYPE_CHECKING:
    from rich.console import Console

    from quoth.assistant import Assistant
    from quoth.events import Event

EXIT_INTERRUPTED = 130

T = TypeVar("T")
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]

afterwards = ExitStack()
"""Closed when the command has printed its result, which must not wait for memory's index."""


def call(command: "Callable[[Assistant], Awaitable[T]]") -> T:
    """Run one of the assistant's methods to its end."""
    import asyncio

    from quoth.assistant import Assistant
    from quoth.concurrency import AbandonedThreads

    async def run() -> T:
        asyncio.get_running_loop().set_default_executor(AbandonedThreads())
        for path in _named_paths():
            assistant.workspace.refuse_foreign(path)
        try:
            return await command(assistant)
        except NotFoundError as error:
            if await assistant.projects():
                where = assistant.workspace.name
                error.add_note(f"Quoth looked in “{where}”. --project NAME looks in another.")
            raise

    afterwards.close()
    assistant = afterwards.enter_context(closing(Assistant()))
    return asyncio.run(run())


def _named_paths() -> Iterator[Path]:
    """Yield the arguments that are paths, whatever the command, so that none goes unchecked."""
    for word in sys.argv[1:]:
        path = word.partition("=")[2] if word.startswith("--") else word
        # `Path`'s own tests raise on a topic that is too long for a name.
        if os.path.isfile(path) or os.path.isdir(os.path.dirname(path)):  # noqa: PTH112, PTH113, PTH120
            yield Path(path)


def call_quietly(command: "Callable[[Assistant], Awaitable[T]]") -> T:
    """Call a method that loads plugins. What they print must not end up among the results."""
    with redirect_stdout(sys.stderr):
        return call(command)


def printable(text: object) -> str:
    """Text from pages and models must not steer the terminal."""
    return markup.printable(str(text))


def say(text: object = "") -> None:
    """Print a result."""
    print(printable(text), flush=True)


def tell(text: object = "") -> None:
    """Print progress or a complaint."""
    print(printable(text), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    import json

    from pydantic_core import to_jsonable_python

    # Escaped JSON is right whatever the console can encode.
    is_utf8 = sys.stdout.encoding.lower() == "utf-8"
    print(json.dumps(to_jsonable_python(value), indent=2, ensure_ascii=not is_utf8), flush=True)


@cache
def err() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, emoji=False, highlight=False)


def show_events(event: "Event") -> None:
    """Print a plain line for each event that has something to say."""
    from quoth.events import describe

    if line := describe(event):
        tell(line)
