"""Reading the JSON and YAML in which users define plugins, roles, workflows and cases.

Whatever could be read in two ways is refused, with the file and the key.
"""

import difflib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import yaml
from pydantic import BeforeValidator, ConfigDict, ValidationError, model_validator

from quoth.errors import UsageError
from quoth.files import read_text
from quoth.records import Record

MAX_BYTES = 2_000_000
_MAX_VALUES = 200_000
_MAX_NESTING = 50
_MAX_FAULTS_TOLD = 8
_PASTED_SPACE = re.compile(r"^[ \xa0-]+|:\xa0", re.MULTILINE)
"""Where YAML would take a no-break space from a web page for part of a key or a value."""

D = TypeVar("D", bound="Definition")


class Definition(Record):
    """A key may be in any letter case, and a key with no value is one that was left out."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    ignored: ClassVar[tuple[str, ...]] = ()
    """Keys that other programs write into such a file."""
    nulls: ClassVar[dict[str, Any]] = {}
    """What a key with no value means, where that is not the same as leaving it out."""

    @model_validator(mode="before")
    @classmethod
    def _by_known_keys(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        if not isinstance(given, dict):
            raise ValueError("expected keys and their values")
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        known = {_squashed(key): key for key in (*keys, *cls.ignored)}
        for key in given:
            if _squashed(key) not in known:
                raise ValueError(f"there is no key `{key}`. {choices(key, keys)}")
        read = _unique((known[_squashed(key)], value) for key, value in given.items())
        meant = {key: cls.nulls.get(key) if value is None else value for key, value in read.items()}
        return {key: value for key, value in meant.items() if key in keys and value is not None}


def _squashed(key: object) -> str:
    return re.sub(r"[\s_-]", "", str(key)).lower()


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Texts = Annotated[tuple[str, ...], BeforeValidator(_listed)]
"""A list, or one text."""


def choices(wrong: object, right: Iterable[str]) -> str:
    """Return what to write in place of an unknown name."""
    names = {name.lower(): name for name in right}
    if near := difflib.get_close_matches(str(wrong).lower(), names, n=1, cutoff=0.7):
        return f"Did you mean `{names[near[0]]}`?"
    return f"Choose from: {', '.join(names.values())}." if names else "There are none."


def validated(kind: type[D], data: object, path: Path | str) -> D:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        faults = (_told(fault["loc"], fault["msg"]) for fault in error.errors()[:_MAX_FAULTS_TOLD])
        raise UsageError("\n".join(f"{path}: {fault}" for fault in faults)) from None


def _told(place: tuple[int | str, ...], message: str) -> str:
    """People count a list's entries from one."""
    keys = ".".join(str(key + 1 if isinstance(key, int) else key) for key in place)
    message = message.removeprefix("Value error, ").replace("Field required", "this key is missing")
    return f"{keys}: {message}".removeprefix(": ")


def read_json(path: Path) -> Any:
    try:
        return _bounded(json.loads(read_text(path, MAX_BYTES), object_pairs_hook=_unique))
    except (ValueError, RecursionError) as error:
        remedy = "JSON takes straight double quotes, and no comments or trailing commas."
        raise UsageError(f"{path} is not valid JSON: {error}. {remedy}") from None


def parse_yaml(text: str, path: Path | str) -> Any:
    try:
        plain = _PASTED_SPACE.sub(lambda found: found[0].replace("\xa0", " "), text)
        return _bounded(yaml.load(plain, _Loader))
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        why = f"{line}{error.problem}. Indent with spaces, and quote text that has punctuation"
    except (yaml.YAMLError, ValueError, LookupError, RecursionError) as error:
        why = str(error)
    raise UsageError(f"{path} is not valid YAML: {why}.")


def _unique(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    read = {}
    for key, value in pairs:
        if key in read:
            raise ValueError(f"`{key}` is given twice")
        read[key] = value
    return read


def _bounded(data: Any) -> Any:
    """Count what YAML's aliases expand to, which a file's size does not show."""
    waiting, seen = [(data, 0)], 0
    while waiting:
        value, depth = waiting.pop()
        seen += 1
        if seen > _MAX_VALUES or depth > _MAX_NESTING:
            raise ValueError(f"it is over {_MAX_VALUES:,} values or {_MAX_NESTING} levels deep")
        if not isinstance(value, dict | list | str | int | float | None):
            raise ValueError("a `!!` tag makes something other than text, a number or a list")
        if isinstance(value, dict | list):
            inner = value.values() if isinstance(value, dict) else value
            waiting += ((each, depth + 1) for each in inner)
    return data


class _Loader(yaml.SafeLoader):
    """Keeps as text what YAML 1.1 would turn into something else: `no`, `3.10`, `007`, `12:30`."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in keys:
                why = f"`{key.value}` is given twice" if key.id == "scalar" else "a key is no name"
                raise yaml.MarkedYAMLError(problem=why, problem_mark=key.start_mark)
            keys.add(key.value)
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


for _tag, _pattern in {
    "bool": "(?i:true|false)",
    "null": "(?i:null|~|)",
    "int": "-?(?:0|[1-9][0-9]*)",
    "float": r"-?(?:0|[1-9][0-9]*)\.(?:0|[0-9]*[1-9])",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"{_pattern}$"), None)


def stands_for(written: str, tool: str) -> bool:
    """Return whether a name in a card is the tool's own, or `SERVER__*` for its server."""
    server, is_served, _ = tool.partition("__")
    return written == tool or (bool(is_served) and written == f"{server}__*")
