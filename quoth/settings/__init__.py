"""Settings, read once from the environment and the workspace's `.env`."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from quoth.errors import UsageError
from quoth.files import read_text
from quoth.projects import find_project
from quoth.settings.chat import ChatSettings, paired
from quoth.settings.cluster import ClusterSettings
from quoth.settings.memory import MemorySettings
from quoth.settings.server import ServerSettings
from quoth.settings.sources import SourceSettings
from quoth.workspace import MAIN, Workspace


@dataclass(frozen=True)
class Settings:
    workspace: Workspace
    chat: ChatSettings
    sources: SourceSettings
    memory: MemorySettings
    server: ServerSettings
    cluster: ClusterSettings
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Everything that was read, for plugins and MCP servers."""

    @classmethod
    def load(
        cls,
        home: str | Path | None = None,
        environment: Mapping[str, str] | None = None,
        project: str | None = None,
    ) -> "Settings":
        """Read the settings. The environment wins over `.env`, and an empty value is unset."""
        environment = os.environ if environment is None else environment
        root = Path(home or environment.get("QUOTH_HOME") or "~/quoth").expanduser().resolve()
        if root.is_file():
            raise UsageError(f"The workspace {root} is a file. Set QUOTH_HOME to a folder.")
        merged = paired(read_dotenv(Workspace(root).dotenv), environment)
        values = {name: value.strip() for name, value in merged.items() if value.strip()}
        try:
            return cls(
                find_project(
                    root, values.get("QUOTH_PROJECT", MAIN) if project is None else project
                ),
                ChatSettings.model_validate(values),
                SourceSettings.model_validate(values),
                MemorySettings.model_validate(values),
                ServerSettings.model_validate(values),
                ClusterSettings.model_validate(values),
                values,
            )
        except ValidationError as error:
            remedy = "Correct it in the environment or in .env."
            raise UsageError.from_faults(error, remedy) from None


def read_dotenv(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    from dotenv.parser import parse_stream

    values = {}
    for binding in parse_stream(io.StringIO(read_text(path))):
        if binding.error or (binding.key and binding.value is None):
            written, first = binding.original  # It begins with any blank lines above it.
            line = first + written.removesuffix(written.lstrip()).count("\n")
            raise UsageError(f"{path}, line {line}, is not a setting. Write it as NAME=value.")
        if binding.key and binding.value is not None:
            values[binding.key.upper()] = binding.value
    return values
