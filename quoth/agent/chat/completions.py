"""The Chat Completions API, as servers really speak it."""

import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict

from quoth.agent.chat.wire import (
    Body,
    ChatRequest,
    InputDetails,
    StreamedReply,
    TokenCounts,
    make_call,
)
from quoth.agent.messages import Call, Turn, compact

_ECHO = "chat"
_REASONING = ("reasoning_content", "reasoning", "reasoning_details")
_CUT = re.compile(r"length|max_tokens", re.IGNORECASE)
_FILTERED = re.compile(r"filter|safety|recitation", re.IGNORECASE)
_ABANDONED = re.compile(r"error|abort|cancel|insufficient|malformed", re.IGNORECASE)


class Completions:
    path = "/chat/completions"

    def body(self, prompt: ChatRequest) -> Body:
        transcript = prompt.transcript
        messages = [
            {"role": "system", "content": transcript.instructions},
            {"role": "user", "content": transcript.opening},
            *(message for turn in transcript.turns for message in _messages(turn)),
        ]
        tools = [{"type": "function", "function": tool.definition} for tool in prompt.tools]
        return {
            "messages": messages,
            "max_tokens": prompt.max_output,
            "tools": tools or None,
            "tool_choice": "required" if prompt.must_call else None,
            "parallel_tool_calls": False if prompt.one_call and prompt.tools else None,
            "response_format": {"type": "json_object"} if prompt.must_be_json else None,
            "stream": prompt.stream or None,
            "stream_options": {"include_usage": True} if prompt.stream else None,
        }

    def reader(self, received: StreamedReply) -> "_Reader":
        return _Reader(received)


def _messages(turn: Turn) -> list[Body]:
    reply = turn.reply
    echo: Any = reply.echo.get(_ECHO, {})
    message = {**echo, "role": "assistant", "content": reply.text}
    if not reply.calls:
        return [message, {"role": "user", "content": turn.remark}]
    results = [
        {"role": "tool", "tool_call_id": call.id, "content": result}
        for call, result in turn.exchanges
    ]
    # Some templates refuse a user's message straight after a tool's.
    results[-1]["content"] += turn.remark and f"\n\n{turn.remark}"
    return [message | {"tool_calls": list(map(_tool_call, reply.calls))}, *results]


def _tool_call(call: Call) -> Body:
    function = {"name": call.name, "arguments": compact(call.arguments)}
    return {**call.echo, "id": call.id, "type": "function", "function": function}


class _Open(BaseModel):
    """Fields that we do not know are kept, because the server may want them back."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _ToolCall(_Open):
    index: int | None = None
    id: str | None = None
    type: str | None = None
    function: _Function = _Function()


class _Message(_Open):
    role: str | None = None
    content: str | list[Body] | None = None
    tool_calls: list[_ToolCall] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(p.get("text", "")) for p in self.content if p.get("type") == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message | None = None
    delta: _Message | None = None
    finish_reason: str | None = None


class _OutputDetails(BaseModel):
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: InputDetails | None = None
    completion_tokens_details: _OutputDetails | None = None

    @property
    def output(self) -> int:
        """Gemini counts its thinking in the total alone."""
        return max(
            self.completion_tokens or 0, (self.total_tokens or 0) - (self.prompt_tokens or 0)
        )

    @property
    def shows_thinking(self) -> bool:
        counted = (self.completion_tokens_details or _OutputDetails()).reasoning_tokens
        return bool(counted) or self.output > (self.completion_tokens or 0)

    def counts(self) -> TokenCounts | None:
        if not self.prompt_tokens or self.prompt_tokens < 0:
            return None
        details = self.prompt_tokens_details or InputDetails()
        return details.counts(self.prompt_tokens, self.output)


class _Piece(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None


@dataclass
class _GrowingCall:
    index: int | None
    id: str
    name: str = ""
    arguments: str = ""
    echo: Body = field(default_factory=dict)

    def goes_on_with(self, part: _ToolCall) -> bool:
        # Some servers give every call of a reply the same index, or none.
        another = part.function.name and self.name and (part.id != self.id or not part.id)
        return part.index == self.index and not another

    def add(self, part: _ToolCall) -> None:
        arguments = part.function.arguments or ""
        self.name = part.function.name or self.name
        self.arguments += arguments if isinstance(arguments, str) else compact(arguments)
        _merge(self.echo, part)


class _Reader:
    def __init__(self, received: StreamedReply) -> None:
        self._received = received
        self._calls: list[_GrowingCall] = []
        self._echo: Body = {}

    def read(self, piece: Body) -> None:
        checked = _Piece.model_validate(piece)
        if usage := checked.usage:
            self._received.counts = usage.counts() or self._received.counts
            self._received.thought |= usage.shows_thinking
        for choice in (checked.choices or [])[:1]:
            if choice.delta:
                self._add(choice.delta, whole=False)
            # Some servers send the whole message beside its pieces, or after them.
            if choice.message and not (self._received.text or self._calls):
                self._add(choice.message, whole=True)
            if choice.finish_reason or (choice.message and not choice.delta):
                self._finish(choice.finish_reason)

    def _add(self, message: _Message, *, whole: bool) -> None:
        self._received.text += message.text
        _merge(self._echo, message)
        extra = message.model_extra or {}
        self._received.reasoning += next(
            (r for r in map(extra.get, _REASONING) if type(r) is str), ""
        )
        for part in message.tool_calls or []:
            call = next((c for c in reversed(self._calls) if c.index == part.index), None)
            if whole or not (call and call.goes_on_with(part)):
                self._calls.append(call := _GrowingCall(part.index, part.id or ""))
            call.add(part)
            self._received.arguments = self._calls[0].arguments

    def _finish(self, reason: str | None) -> None:
        received = self._received
        received.finished = not _ABANDONED.search(reason or "")
        received.cut = bool(_CUT.search(reason or ""))
        received.filtered = received.finished and bool(_FILTERED.search(reason or ""))
        received.thought |= any(name in self._echo for name in _REASONING)
        received.calls = [make_call(c.name, c.arguments, c.id, c.echo) for c in self._calls]
        received.echo = {_ECHO: self._echo} if self._echo else {}


def _merge(echo: Body, part: _Open) -> None:
    """Add a piece's unknown fields to those that have come so far."""
    for name, value in (part.model_extra or {}).items():
        if name == "reasoning_details" and isinstance(value, list) and value:
            _join_blocks(echo.setdefault(name, []), value)
        elif isinstance(value, str | list) and type(echo.get(name)) is type(value):
            echo[name] += value
        elif value not in (None, []):
            echo[name] = value


def _join_blocks(blocks: list[Any], fragments: list[Any]) -> None:
    """OpenRouter streams a block of reasoning in fragments, and its signature is for the whole."""
    for fragment in fragments:
        match fragment, blocks[-1:]:
            case {"type": "reasoning.text" | "reasoning.summary" as kind}, [dict(last)] if last.get(
                "type"
            ) == kind and last.get("index") == fragment.get("index"):
                words = kind.removeprefix("reasoning.")
                whole = f"{last.get(words) or ''}{fragment.get(words) or ''}"
                last |= {name: value for name, value in fragment.items() if value} | {words: whole}
            case _:
                blocks.append(fragment)
