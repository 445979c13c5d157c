"""What goes to a model and what comes back, whichever API carries it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic import BaseModel
from pydantic_core import from_json

from quoth.agent.budget import count_tokens
from quoth.agent.messages import Call, Json, Transcript, compact
from quoth.agent.tools import Tool

Body = dict[str, Any]
"""JSON that is on its way to a server, or has come from one and is yet to be checked."""


@dataclass(frozen=True)
class ChatRequest:
    transcript: Transcript
    tools: Sequence[Tool]
    max_output: int
    must_call: bool = False
    must_be_json: bool = False
    one_call: bool = False
    stream: bool = False


@dataclass(frozen=True)
class TokenCounts:
    input: int
    output: int
    cache_read: int = 0
    cache_written: int = 0


class InputDetails(BaseModel):
    """How both APIs tell what part of the input went through their cache."""

    cached_tokens: int | None = None
    cache_write_tokens: int | None = None

    def counts(self, input: int, output: int) -> TokenCounts:
        read = min(max(0, self.cached_tokens or 0), input)
        written = min(max(0, self.cache_write_tokens or 0), input - read)
        return TokenCounts(input, max(0, output), read, written)


@dataclass
class StreamedReply:
    """A reply as the server gave it, or as much of it as has come."""

    text: str = ""
    arguments: str = ""
    """Those of the first call, as far as they have been streamed."""
    reasoning: str = ""
    """What came apart from the text. It is paid for like any other output."""
    calls: list[Call] = field(default_factory=list)
    echo: Json = field(default_factory=dict)
    finished: bool = False
    cut: bool = False
    filtered: bool = False
    thought: bool = False
    """Whether the server sent or counted reasoning apart from the text."""
    counts: TokenCounts | None = None

    @property
    def spoken(self) -> str:
        called = "".join(call.unreadable or str(call) for call in self.calls)
        return self.text + (called or self.arguments)

    @property
    def written(self) -> str:
        return self.reasoning + self.spoken


class Reader(Protocol):
    def read(self, piece: Body) -> None:
        """Add a whole reply, or one event of a stream, to the reply that this was made with."""


class Dialect(Protocol):
    path: str

    def body(self, prompt: ChatRequest) -> Body:
        """Return the request's fields. One that is None is not sent."""

    def reader(self, received: StreamedReply) -> Reader: ...


def size_of_tools(tools: Sequence[Tool]) -> int:
    wrapping = 8
    return sum(count_tokens(compact(tool.definition)) + wrapping for tool in tools)


def make_call(name: str, arguments: object, id: str = "", echo: Json | None = None) -> Call:
    """Return a call whose arguments came as an object, as JSON text, or as neither."""
    written = arguments if isinstance(arguments, str) else compact(arguments or {})
    parsed = parse_json(written.strip() or "{}")
    if isinstance(parsed, str):  # Some models encode them twice.
        parsed = parse_json(parsed)
    if isinstance(parsed, dict):
        return Call(name, parsed, id, echo=echo or {})
    return Call(name, {}, id, unreadable=written, echo=echo or {})


def parse_json(text: str) -> Any:
    """Return the value in strictly valid JSON of a sane depth, or None."""
    try:
        return from_json(text.encode(errors="replace"), allow_inf_nan=False)
    except ValueError:
        return None
