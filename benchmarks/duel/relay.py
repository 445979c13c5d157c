"""A chat model whose replies are files, written once by a strong model and then replayed.

A request appears as FOLDER/NAME.request, named for its contents. NAME.reply answers it.
"""

import contextlib
import difflib
import hashlib
import json
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PATIENCE_SECONDS = 3000
_PIECE = 24


def readable(request: Json) -> str:
    """Return what a model reads of a request."""
    tools = request.get("tools") or []
    lines = [f"[tool] {json.dumps(tool['function'], ensure_ascii=False)}" for tool in tools]
    for message in request["messages"]:
        calls = (each["function"] for each in message.get("tool_calls") or [])
        called = " ".join(f"{call['name']}({call['arguments']})" for call in calls)
        lines.append(f"[{message['role']}] {message.get('content') or ''}{called}")
    if limit := request.get("max_tokens") or request.get("max_completion_tokens"):
        lines.append(f"[limit] {limit} tokens")
    return "\n".join(lines)


def waiting(root: Path) -> list[Path]:
    """Return the unanswered requests of the recordings that are still going."""
    requests = sorted(root.rglob("*.request"))
    live = (each for each in requests if not (each.parents[1] / "record.json").exists())
    return [each for each in live if not each.with_suffix(".reply").exists()]


def answer(request: Path, text: str) -> None:
    """`text` is the reply's words, or {"tool_calls": [{"name": ..., "arguments": {...}}]}."""
    said = json.loads(text) if text.startswith('{"tool_calls"') else {"content": text}
    request.with_suffix(".reply").write_text(json.dumps(said, ensure_ascii=False), "utf-8")


class Relay(ThreadingHTTPServer):
    """A replay takes the nearest recorded request where none is the same, and counts that."""

    def __init__(self, port: int, folder: Path, *, replaying: bool):
        super().__init__(("127.0.0.1", port), _Handler)
        self.folder = folder
        self.replaying = replaying
        self.inexact = 0

    def reply_to(self, text: str) -> tuple[str, Json]:
        name = hashlib.sha256(text.encode()).hexdigest()[:8]
        reply = self.folder / f"{name}.reply"
        if not self.replaying:
            reply.with_suffix(".request").write_text(text, "utf-8")
        elif not reply.exists():
            self.inexact += 1
            reply = max(self.folder.glob("*.reply"), key=lambda each: _likeness(each, text))
        for _ in range(PATIENCE_SECONDS * 5):
            with contextlib.suppress(FileNotFoundError, ValueError):
                return reply.stem, json.loads(reply.read_bytes())
            time.sleep(0.2)
        raise TimeoutError(f"Nobody answered {reply}.")


class _Handler(BaseHTTPRequestHandler):
    server: Relay

    def log_message(self, format: str, *args: object) -> None:
        """The folder has the record."""

    def do_GET(self) -> None:
        self._send(json.dumps({"object": "list", "data": [{"id": "relay", "object": "model"}]}))

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name, reply = self.server.reply_to(readable(request))
        message = _message(name, reply)
        finish = "tool_calls" if "tool_calls" in message else "stop"

        def body(key: str, part: Json, finish: str | None) -> str:
            choice = {"index": 0, key: part, "finish_reason": finish}
            return json.dumps({"id": name, "created": 0, "model": "relay", "choices": [choice]})

        if request.get("stream"):
            events = [body("delta", piece, None) for piece in _pieces(message)]
            events += [body("delta", {}, finish), "[DONE]"]
            self._send("".join(f"data: {each}\n\n" for each in events), "text/event-stream")
        else:
            self._send(body("message", message, finish))

    def _send(self, body: str, content_type: str = "application/json") -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())


def _message(name: str, reply: Json) -> Json:
    calls = [
        {
            "index": at,
            "id": f"call_{name}_{at}",
            "type": "function",
            "function": {
                "name": call["name"],
                "arguments": json.dumps(call["arguments"], ensure_ascii=False),
            },
        }
        for at, call in enumerate(reply.get("tool_calls", []))
    ]
    message = {"role": "assistant", "content": reply.get("content")}
    return message | {"tool_calls": calls} if calls else message


def _pieces(message: Json) -> Iterator[Json]:
    """Cut a message into a stream's deltas, so that it can be paced."""
    yield from ({"role": "assistant", "content": it} for it in _cut(message["content"] or ""))
    for call in message.get("tool_calls", []):
        opening = call | {"function": call["function"] | {"arguments": ""}}
        yield {"role": "assistant", "tool_calls": [opening]}
        for piece in _cut(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": call["index"], "function": {"arguments": piece}}]}


def _cut(text: str) -> Iterator[str]:
    return (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))


def _likeness(reply: Path, text: str) -> float:
    recorded = reply.with_suffix(".request").read_text("utf-8")
    return difflib.SequenceMatcher(None, recorded.splitlines(), text.splitlines()).ratio()
