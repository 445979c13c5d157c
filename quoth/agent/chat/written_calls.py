"""Tool calls written as text: by a model whose server missed them, or has no tools at all."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from quoth.agent.chat.wire import make_call, parse_json
from quoth.agent.messages import Call, Reply, Transcript, Turn, compact, result_as_text
from quoth.agent.tools import Tool

_TAGGED = re.compile(r"(?<!`)<tool_call>(.*?)(?:</tool_call>|(?=<tool_call>)|\Z)", re.DOTALL)
_JSON_START = re.compile(r'(?:^|\[TOOL_CALLS\]|<\|python_tag\|>)[ \t]*(?=\[\s*\{|\{\s*")', re.M)
_NAME = re.compile(r'"name"\s*:\s*"([\w.-]{1,64})"')
_FUNCTION = re.compile(r"\s*<function=([\w.-]{1,64})>")
_PARAMETER = re.compile(r"<parameter=(\w{1,64})>(.*?)(?:</parameter>|\Z)", re.DOTALL)
_MAX_PLACES_TRIED = 50
_HOW = (
    "To call a tool, reply with one JSON object and nothing else: "
    '{"name": "TOOL", "arguments": {...}}. The tools:'
)


def with_tools_as_text(transcript: Transcript, tools: Sequence[Tool]) -> Transcript:
    """Return the same conversation for a server that knows nothing of tools."""
    listed = [_HOW, *(compact(tool.definition) for tool in tools)] if tools else []
    instructions = "\n".join((transcript.instructions, "", *listed)).strip()
    return replace(
        transcript, instructions=instructions, turns=tuple(map(_turn_as_text, transcript.turns))
    )


def _turn_as_text(turn: Turn) -> Turn:
    calls = (compact({"name": call.name, "arguments": call.arguments}) for call in turn.reply.calls)
    results = (result_as_text(call, result) for call, result in turn.exchanges)
    reply = Reply(text="\n".join(calls) or turn.reply.text)
    return Turn(reply, remark="\n\n".join((*results, turn.remark)).strip())


def calls_in(text: str, tools: Sequence[Tool], shown: str) -> list[Call]:
    """Return the calls in a model's own text. One copied from what it was `shown` is not."""
    if tagged := [match[1].strip() for match in _TAGGED.finditer(text)]:
        own = (source for source in tagged[:_MAX_PLACES_TRIED] if source not in shown)
        return [call for source in own for call in _tagged_calls(source)]
    known = {tool.name for tool in tools}
    own = (source for source in _json_texts(text) if source not in shown)
    return [call for source in own for call in _json_calls(source, tools) if call.name in known]


def _tagged_calls(source: str) -> list[Call]:
    if function := _FUNCTION.match(source):
        values = {name: value.strip() for name, value in _PARAMETER.findall(source)}
        return [make_call(function[1], {name: _typed(value) for name, value in values.items()})]
    return _json_calls(source, ())


def _typed(value: str) -> Any:
    parsed = parse_json(value)
    return parsed if isinstance(parsed, list | dict) else value


def _json_texts(text: str) -> Iterator[str]:
    """Yield each JSON value that starts a line, and then the rest if one is broken."""
    end = 0
    for start in islice((match.end() for match in _JSON_START.finditer(text)), _MAX_PLACES_TRIED):
        if start >= end:
            try:
                end = json.JSONDecoder().raw_decode(text, start)[1]
            except (ValueError, RecursionError):
                end = len(text)
            yield text[start:end]


def _json_calls(source: str, tools: Sequence[Tool]) -> list[Call]:
    value = parse_json(source)
    if value is None:
        name = _NAME.search(source)
        return [Call(name[1], {}, unreadable=source)] if name else []
    return list(_calls_of(value, tools))


def _calls_of(value: Any, tools: Sequence[Tool]) -> Iterator[Call]:
    match value:
        case list(items) | {"tool_calls": list(items)}:
            for item in items:
                yield from _calls_of(item, tools)
        case {"function": dict(function)}:
            yield from _calls_of(function, tools)
        case {"name": str(name), "arguments": given} | {"name": str(name), "parameters": given}:
            yield make_call(name, given)
        case dict() if len(tools) == 1 and value and _are_parameters(value, tools[0]):
            yield make_call(tools[0].name, value)
        case {"name": str(name)}:
            yield make_call(name, {key: item for key, item in value.items() if key != "name"})


def _are_parameters(value: dict[str, Any], tool: Tool) -> bool:
    parameters = tool.parameters.get("properties")
    return isinstance(parameters, dict) and value.keys() <= parameters.keys()
