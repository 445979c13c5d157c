"""Finding plugins, in the workspace and among installed packages, and importing their tools."""

import importlib
import inspect
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from quoth.agent.messages import Json
from quoth.agent.tools import Tool
from quoth.errors import UsageError
from quoth.extensions.plugins.declaring import traits_of
from quoth.extensions.plugins.extension import Broken, Extension, FoundTools, cause_of, extension
from quoth.extensions.plugins.manifest import FILE, Declared, read_manifest
from quoth.extensions.plugins.running import detached
from quoth.records import digest

ENTRY_POINTS = "quoth.plugins"


def load_plugins(root: Path, reserved: Collection[str]) -> FoundTools:
    """Import every plugin. One that is broken, or repeats a name, gives no tool at all."""
    found, owners = FoundTools(), dict.fromkeys(reserved, "Quoth")
    for loose in sorted(root.glob("[!._]*.py")):
        reason = f"Move it into a folder of its own, with a {FILE}."
        found.broken.append(Broken(origin=f"plugin {loose.name}", reason=reason))
    for origin, load in _plugins(root):
        try:
            tools = load(origin)
            owners |= _claimed(tools, owners)
        except (Exception, SystemExit) as error:  # noqa: BLE001  It is someone else's code.
            found.broken.append(Broken(origin=origin, reason=cause_of(error)))
        else:
            found.tools += tools
    return found


def _plugins(root: Path) -> Iterator[tuple[str, Callable[[str], list[Extension]]]]:
    names: dict[str, str] = {}
    for folder in sorted(root.glob("[!._]*/")):
        yield f"plugin {folder.name}", partial(_from_folder, folder, names)
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        yield f"package {point.name}", partial(_from_package, point)


def _claimed(tools: list[Extension], owners: dict[str, str]) -> dict[str, str]:
    if not tools:
        raise UsageError("It has no tools. Mark a function with @tool, or list it under `tools`.")
    claimed: dict[str, str] = {}
    for each in tools:
        name = each.tool.name
        if owner := owners.get(name) or claimed.get(name):
            raise UsageError(f"The name `{name}` is taken by {owner}. Rename the tool.")
        if "__" in name:
            raise UsageError(f"`{name}` has two underscores, which mark MCP tools. Rename it.")
        claimed[name] = each.origin
    return claimed


def _from_folder(folder: Path, names: dict[str, str], origin: str) -> list[Extension]:
    manifest, entry = read_manifest(folder)
    if (owner := names.setdefault(manifest.name.strip().lower(), origin)) != origin:
        raise UsageError(f"The name `{manifest.name}` is taken by {owner}. Rename the plugin.")
    module = _import(entry)
    listed = {each.name for each in manifest.tools}
    return [
        *(_declared(each, module, origin) for each in manifest.tools),
        *_decorated((value for name, value in vars(module).items() if name not in listed), origin),
    ]


def _from_package(point: EntryPoint, origin: str) -> list[Extension]:
    loaded = point.load()
    return _decorated(vars(loaded).values() if inspect.ismodule(loaded) else [loaded], origin)


def _import(entry: Path) -> ModuleType:
    """Import it in a package of its own, so that `from . import helpers` works.

    The package is named for its files' state, so a running server picks up edits.
    """
    files = sorted(entry.parent.glob("*.py"))
    name = "quoth_plugin_" + digest(*(f"{each}{each.stat().st_mtime_ns}" for each in files))
    package = sys.modules.setdefault(name, ModuleType(name))
    package.__path__ = [str(entry.parent)]
    importlib.invalidate_caches()
    return importlib.import_module(f"{name}.{entry.stem}")


def _decorated(values: Iterable[Any], origin: str) -> list[Extension]:
    tools = []
    for function in {id(value): value for value in values}.values():
        if traits := traits_of(function):
            tool = Tool.of(
                detached(function), side_effects=traits.side_effects, timeout=traits.timeout
            )
            if not tool.description:
                raise UsageError(f"`{tool.name}` has no docstring. Add one: models choose by it.")
            tools.append(extension(tool, origin, public=traits.public))
    return tools


def _declared(declared: Declared, module: ModuleType, origin: str) -> Extension:
    function = getattr(module, declared.name, None)
    if not callable(function):
        raise UsageError(f"The entry file has no function `{declared.name}`. Add it.")
    properties: Any = declared.parameters["properties"]
    try:
        inspect.signature(function).bind(**dict.fromkeys(properties))
    except TypeError as error:
        raise UsageError(f"`{declared.name}` does not fit its `parameters`: {error}.") from None

    async def call(arguments: Json) -> Any:
        return await detached(function)(**arguments)

    marked = traits_of(function) or declared
    traits = marked.model_copy(update=declared.model_dump(include=declared.model_fields_set))
    tool = Tool.from_schema(
        declared.name,
        declared.description,
        declared.parameters,
        call,
        side_effects=declared.side_effects or marked.side_effects,
        timeout=traits.timeout,
    )
    return extension(tool, origin, public=traits.public)
