"""The values of a workflow's inputs, from their defaults and what the user gave."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import JsonValue

from quoth.definitions import choices
from quoth.errors import UsageError
from quoth.flows.definition import Flow, steps_in
from quoth.flows.templates import tested

_WORDS_FOR_NO = ("no", "n", "off", "false", "0")


def inputs_for(flow: Flow, given: Mapping[str, JsonValue], path: Path) -> dict[str, JsonValue]:
    for name in given.keys() - flow.inputs.keys():
        raise UsageError(f"{path} has no input `{name}`. {choices(name, flow.inputs)}")
    inputs = {name: _input(name, given.get(name), usual) for name, usual in flow.inputs.items()}
    conditions = (each for step in steps_in(flow.steps) for each in (step.if_, step.until) if each)
    switches = {chain for condition in conditions for chain in tested(condition)}
    for name, value in inputs.items():
        says_no = isinstance(value, str) and value.strip().lower() in _WORDS_FOR_NO
        if says_no and ("inputs", name) in switches:
            raise UsageError(
                f"{path}: the input `{name}` is the text {value!r}, and any text passes a "
                "condition. Write true or false, without quotes, for its default and its value."
            )
    return inputs


def _input(name: str, value: JsonValue, usual: JsonValue) -> JsonValue:
    """A command line has only text, so an input takes the type of its default."""
    if value is None and usual is None:
        raise UsageError(f"The workflow needs the input `{name}`. Give it: --input {name}=VALUE")
    if value is None:
        return usual
    if usual is None:
        return _untyped(value)
    if isinstance(usual, str):
        return str(value) if isinstance(value, int | float) else value
    if isinstance(usual, list) and isinstance(value, str) and not value.startswith("["):
        return [value]
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value.lower() if isinstance(usual, bool) else value)
    if type(value) is not type(usual) and {type(value), type(usual)} != {int, float}:
        raise UsageError(f"The input `{name}` must be like its default, {json.dumps(usual)}.")
    return value


def _untyped(value: JsonValue) -> JsonValue:
    """Text stays text, unless it plainly is not: `false` must not pass a condition."""
    if isinstance(value, str) and value.strip().lower() in ("true", "false"):
        return value.strip().lower() == "true"
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, RecursionError):
            return list(json.loads(value))
    return value
