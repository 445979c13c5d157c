"""Tools from typed functions: one signature gives the schema, the validation and the journal."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypedDict, Unpack, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from quoth.agent.messages import Json
from quoth.errors import ToolError

_MAX_FAULTS_TOLD = 5

_MAX_NESTING = 40


class ToolOptions(TypedDict, total=False):
    final: bool
    timeout: float
    replay: bool
    side_effects: bool
    offered: bool


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json
    """A JSON Schema."""
    function: Callable[[Json], Awaitable[Any]]
    returns: TypeAdapter[Any]
    final: bool = False
    """Whether its result is the role's handoff, which ends the loop."""
    timeout: float = 60.0
    replay: bool = True
    """Whether a resumed run reads its result back. If not, it runs again."""
    side_effects: bool = False
    """Whether a call that was interrupted must not be made again unasked."""
    offered: bool = True
    """Whether a chat model may see and call it. Rules always may."""

    @classmethod
    def of(cls, function: Callable[..., Any], **options: Unpack[ToolOptions]) -> "Tool":
        """Make a tool of a typed function, sync or async. Its docstring tells the model of it."""
        hints = get_type_hints(function, include_extras=True)
        signature = _model_of(function, hints)

        async def call(arguments: Json) -> Any:
            return await _invoke(function, **_validate(signature, arguments))

        description = " ".join((inspect.getdoc(function) or "").split())
        returns: TypeAdapter[Any] = TypeAdapter(hints.get("return", Any))
        return cls(function.__name__, description, _schema_of(signature), call, returns, **options)

    @classmethod
    def from_schema(
        cls,
        name: str,
        description: str,
        parameters: Json,
        function: Callable[[Json], Any],
        **options: Unpack[ToolOptions],
    ) -> "Tool":
        """Make a tool of a function that takes its arguments as one object and returns JSON."""

        async def call(arguments: Json) -> Any:
            _check_against(parameters, arguments)
            return await _invoke(function, arguments)

        return cls(name, description, parameters, call, TypeAdapter(Any), **options)

    @property
    def definition(self) -> Json:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}

    async def run(self, arguments: Json) -> Any:
        """Return the tool's result, or raise ToolError with something that the model can do."""
        try:
            async with asyncio.timeout(self.timeout):
                return await self.function(arguments)
        except TimeoutError:
            raise ToolError(
                f"{self.name} took over {self.timeout:g} s. Try something else, or do without it."
            ) from None


def _model_of(function: Callable[..., Any], hints: dict[str, Any]) -> type[BaseModel]:
    # Each name is only an alias, since a field cannot be called `json` or `_draft`.
    fields: dict[str, Any] = {
        f"given_{name}": (
            hints.get(name, Any),
            Field(... if each.default is each.empty else each.default, alias=name),
        )
        for name, each in inspect.signature(function).parameters.items()
    }
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    return create_model(function.__name__, __config__=config, **fields)


def _validate(signature: type[BaseModel], arguments: Json) -> dict[str, Any]:
    # Models often write null for a parameter that they mean to leave out.
    fields = signature.model_fields
    optional = {each.alias for each in fields.values() if not each.is_required()}
    given = {k: v for k, v in arguments.items() if v is not None or k not in optional}
    try:
        return {str(fields[name].alias): v for name, v in signature.model_validate(given)}
    except ValidationError as error:
        faults = ((fault["loc"], fault["msg"]) for fault in error.errors())
        raise _wrong_arguments(faults) from None


def _check_against(schema: Json, arguments: Json) -> None:
    from jsonschema import Draft202012Validator
    from jsonschema.validators import validator_for
    from referencing import Registry

    # With an empty registry, a reference in someone else's schema is never fetched.
    validator = validator_for(schema, Draft202012Validator)(schema, registry=Registry())
    if faults := [(fault.path, fault.message) for fault in validator.iter_errors(arguments)]:
        raise _wrong_arguments(faults)


def _wrong_arguments(faults: Iterable[tuple[Iterable[object], str]]) -> ToolError:
    listed = "; ".join(
        f"{'.'.join(map(str, place)) or 'arguments'}: {message}"
        for place, message in islice(faults, _MAX_FAULTS_TOLD)
    )
    return ToolError(f"Wrong arguments ({listed}). Correct them and call again.")


async def _invoke(function: Callable[..., Any], /, *given: Any, **named: Any) -> Any:
    if inspect.iscoroutinefunction(function):
        return await function(*given, **named)
    result = await asyncio.to_thread(function, *given, **named)
    return await result if inspect.isawaitable(result) else result


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _schema_of(model: type[BaseModel]) -> Json:
    """Return a schema with no references, since many servers cannot follow them."""
    schema = model.model_json_schema(schema_generator=_Untitled)
    plain: Json = _simplify(schema, schema.pop("$defs", {}), 0)
    return plain


def _simplify(node: Any, definitions: dict[str, Any], depth: int) -> Any:
    if depth > _MAX_NESTING:
        raise TypeError("A tool's parameters cannot be of a recursive type.")
    if isinstance(node, list):
        return [_simplify(item, definitions, depth + 1) for item in node]
    if not isinstance(node, dict):
        return node
    if meant := _meant_by(node, definitions):
        rest = {key: value for key, value in node.items() if key not in ("$ref", "anyOf")}
        return _simplify(meant | rest, definitions, depth + 1)
    return {
        key: _simplify(value, definitions, depth + 1)
        for key, value in node.items()
        if not _is_noise(key, value)
    }


def _meant_by(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any] | None:
    """Return the schema behind a reference, or behind "this or null"."""
    if "$ref" in node:
        return dict(definitions[node["$ref"].rpartition("/")[2]])
    match node.get("anyOf"):
        case [dict(only), null] if null == {"type": "null"}:
            return only
    return None


def _is_noise(key: str, value: object) -> bool:
    # A parameter may itself be called "title" or "default", but then its value is a schema.
    return (
        (key == "title" and isinstance(value, str))
        or (key == "default" and value in (None, "", []))
        or (key == "additionalProperties" and isinstance(value, bool))
    )
