"""A tool that is not Quoth's own, and a plugin or server that could not give any."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from quoth.agent.messages import Json, compact
from quoth.agent.tools import Tool
from quoth.errors import ToolError, UsageError
from quoth.records import Record

MAX_RESULT_CHARACTERS = 1_000_000
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
"""What every provider accepts as a tool's name."""


@dataclass(frozen=True)
class Extension:
    tool: Tool
    origin: str
    public: bool = False


class Broken(Record):
    origin: str
    reason: str

    def __str__(self) -> str:
        return f"Skipped {self.origin}: {self.reason}"


@dataclass
class FoundTools:
    tools: list[Extension] = field(default_factory=list)
    broken: list[Broken] = field(default_factory=list)


def extension(tool: Tool, origin: str, *, public: bool) -> Extension:
    """Return the tool made safe to call: it gives JSON or a ToolError, whatever its code does."""
    if not NAME.fullmatch(tool.name):
        raise UsageError(
            f"`{tool.name}` cannot be a tool's name. Use up to 64 ASCII letters, digits, _ and -."
        )
    guarded = replace(tool, function=_guarded(tool), returns=TypeAdapter(Any))
    return Extension(guarded, origin, public)


def cause_of(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"


def _guarded(tool: Tool) -> Callable[[Json], Awaitable[Any]]:
    async def call(arguments: Json) -> Any:
        try:
            value = to_jsonable_python(await tool.function(arguments), inf_nan_mode="null")
        except ToolError:
            raise
        except (Exception, SystemExit) as error:
            raise ToolError(f"{tool.name} failed with {cause_of(error)[:500]}") from error
        if len(compact(value)) > MAX_RESULT_CHARACTERS:
            raise ToolError(
                f"{tool.name} returned over {MAX_RESULT_CHARACTERS:,} characters. Ask for less."
            )
        return value

    return call
