"""The workspace's `mcp.json`, in the `mcpServers` form that other programs use."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from quoth.definitions import Definition, read_json, validated
from quoth.errors import UsageError
from quoth.records import Names

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")


class ServerEntry(Definition):
    # Another program's list of calls to allow is not the user's word to this one.
    ignored = ("description", "autoApprove", "alwaysAllow", "trust")

    type: Literal["stdio", "http", "streamable-http", "streamableHttp", "sse"] | None = None
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict)
    cwd: str = "."
    url: str | None = None
    headers: dict[str, str] = Field(default_factory=dict)
    disabled: bool = False
    read_only: Names = ()
    """Tools that need no approval, besides those that the server says are read-only."""
    public: bool = False
    timeout: float = Field(60, gt=0)

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        return self


class _File(Definition):
    ignored = ("$schema",)

    mcp_servers: dict[str, Any]


def read_server_list(path: Path) -> dict[str, Any]:
    """Return each server's entry unchecked, so that one's mistake does not cost the others."""
    return validated(_File, read_json(path), path).mcp_servers if path.exists() else {}


def read_server(entry: Any, path: Path, variables: Mapping[str, str]) -> ServerEntry:
    def value_of(found: re.Match[str]) -> str:
        value = variables.get(found[1], found[2])
        if value is None:
            raise UsageError(f"{path} needs {found[1]}. Set it in the environment or in .env.")
        return value

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: filled(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(filled, value))
        return _VARIABLE.sub(value_of, value) if isinstance(value, str) else value

    server = validated(ServerEntry, entry, path)
    return server if server.disabled else validated(ServerEntry, filled(entry), path)
