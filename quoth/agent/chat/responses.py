"""OpenAI's Responses API, which its reasoning models need in order to call tools."""

from typing import Any

from pydantic import BaseModel

from quoth.agent.chat.wire import Body, ChatRequest, InputDetails, StreamedReply, make_call
from quoth.agent.messages import Reply, Turn, compact

_ECHO = "responses"


class Responses:
    path = "/responses"

    def body(self, prompt: ChatRequest) -> Body:
        transcript = prompt.transcript
        items = [
            {"role": "developer", "content": transcript.instructions},
            {"role": "user", "content": transcript.opening},
            *(item for turn in transcript.turns for item in _items(turn)),
        ]
        # A strict schema could have no optional parameter, and we validate every call anyway.
        tools = [{"type": "function", "strict": False, **t.definition} for t in prompt.tools]
        return {
            "input": items,
            "max_output_tokens": max(16, prompt.max_output),
            "tools": tools or None,
            "tool_choice": "required" if prompt.must_call else None,
            # Nothing is kept on the server, so reasoning has to travel with the transcript.
            "store": False,
            "include": ["reasoning.encrypted_content"],
            "stream": prompt.stream or None,
        }

    def reader(self, received: StreamedReply) -> "_Reader":
        return _Reader(received)


def _items(turn: Turn) -> list[Body]:
    results = [
        {"type": "function_call_output", "call_id": call.id, "output": result}
        for call, result in turn.exchanges
    ]
    remarks = [{"role": "user", "content": turn.remark}] if turn.remark else []
    return [*_output(turn.reply), *results, *remarks]


def _output(reply: Reply) -> list[Body]:
    """Return the reply as it came if it was sound, and otherwise what we made of it."""
    echo: Any = reply.echo.get(_ECHO)
    if echo and not (reply.raw or reply.cut or any(c.unreadable is not None for c in reply.calls)):
        return list(echo)
    texts = [{"role": "assistant", "content": reply.text}] if reply.text else []
    return texts + [
        {
            "type": "function_call",
            "call_id": call.id,
            "name": call.name,
            "arguments": compact(call.arguments),
        }
        for call in reply.calls
    ]


class _Part(BaseModel):
    type: str
    text: str = ""


class _Item(BaseModel):
    type: str
    content: list[_Part] | None = None
    call_id: str = ""
    name: str = ""
    arguments: Any = None


class _Usage(BaseModel):
    input_tokens: int
    output_tokens: int
    input_tokens_details: InputDetails | None = None


class _Response(BaseModel):
    status: str = "completed"
    incomplete_details: Body | None = None
    output: list[_Item]
    usage: _Usage | None = None


class _Reader:
    def __init__(self, received: StreamedReply) -> None:
        self._received = received
        self._first_call: object = None

    def read(self, piece: Body) -> None:
        match piece:
            case {"type": "response.output_text.delta", "delta": str(text)}:
                self._received.text += text
            case {"type": "response.function_call_arguments.delta", "delta": str(text)}:
                if not self._received.arguments:
                    self._first_call = piece.get("output_index")
                if piece.get("output_index") == self._first_call:
                    self._received.arguments += text
            case {"type": "response.completed" | "response.incomplete", "response": dict(whole)}:
                self._finish(whole)
            case {"output": _}:
                self._finish(piece)

    def _finish(self, whole: Body) -> None:
        response, received = _Response.model_validate(whole), self._received
        parts = (part for item in response.output for part in item.content or [])
        calls = (item for item in response.output if item.type == "function_call")
        received.text = "\n\n".join(part.text for part in parts if part.type == "output_text")
        received.calls = [make_call(item.name, item.arguments, item.call_id) for item in calls]
        received.echo = {_ECHO: whole["output"]}
        received.cut = response.status == "incomplete"
        received.filtered = (response.incomplete_details or {}).get("reason") == "content_filter"
        received.finished = response.status in ("completed", "incomplete")
        received.thought = any(item.type == "reasoning" for item in response.output)
        if usage := response.usage:
            details = usage.input_tokens_details or InputDetails()
            received.counts = details.counts(usage.input_tokens, usage.output_tokens)
