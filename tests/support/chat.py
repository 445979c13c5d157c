"""A strict scripted chat model: a loopback server that the real SDK talks to.

    with ScriptedModel(calls("search", query="tides"), says("Done.")) as model:
        ...  # Use model.url, or model.environment.

Each request takes the first unused reply that fits it, since roles run in parallel:
`says("...").when("some text", tool="plan")`. On exit, unexpected requests and unused replies fail.
"""

import contextlib
import json
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Request:
    path: str
    body: dict
    headers: Message

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def text(self):
        """Everything that the model was told, tool results included."""
        return "\n".join(each.get("content") or each.get("output") or "" for each in self.messages)

    @property
    def last(self):
        return self.messages[-1].get("content") or self.messages[-1].get("output")

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", [])]


@dataclass(frozen=True)
class Scripted:
    send: Callable
    fits: Callable = lambda request: True
    reusable: bool = False

    def when(self, *texts, tool=None, test=lambda request: True):
        """Answer only a request that holds all the texts, offers the tool and passes the test."""

        def fits(request):
            offered = tool is None or tool in request.tools
            return offered and all(text in request.text for text in texts) and test(request)

        return replace(self, fits=fits)

    def always(self):
        """Answer any number of requests, or none."""
        return replace(self, reusable=True)


def says(text, **options):
    return replies({"content": text}, **options)


def calls(name, /, **arguments):
    return calls_all((name, arguments))


def calls_all(*pairs):
    """Several calls in one reply, each a name and its arguments."""
    tool_calls = [
        tool_call(name, json.dumps(arguments), f"call_{place}")
        for place, (name, arguments) in enumerate(pairs)
    ]
    return replies({"content": None, "tool_calls": tool_calls}, finish="tool_calls")


def tool_call(name, arguments, id="call_0", **more):
    function = {"name": name, "arguments": arguments}
    return {"id": id, "type": "function", "function": function, **more}


def computed(choose):
    """A reply that `choose(request)` makes up, with `says`, `calls` or any of the others."""
    return Scripted(lambda handler, request: choose(request).send(handler, request))


def replies(message, finish="stop", usage=None):
    """An assistant message, streamed if the request asks for that."""

    def send(handler, request):
        counts = usage or {
            "prompt_tokens": len(json.dumps(request.body, ensure_ascii=False).encode()) // 4,
            "completion_tokens": len(json.dumps(message, ensure_ascii=False).encode()) // 4,
        }
        if request.body.get("stream"):
            ending = {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}
            handler.stream([*chunks(message), ending, {"choices": [], "usage": counts}, "[DONE]"])
        else:
            choice = {"message": {"role": "assistant", **message}, "finish_reason": finish}
            handler.respond(200, {"choices": [choice], "usage": counts})

    return Scripted(send)


def chunks(message):
    text = message.get("content") or ""
    deltas = [{k: v for k, v in message.items() if k not in ("content", "tool_calls")}]
    deltas += [{"content": text[start : start + 7]} for start in range(0, len(text), 7)]
    for index, call in enumerate(message.get("tool_calls", [])):
        name, arguments = call["function"].values()
        first = {**call, "index": index, "function": {"name": name, "arguments": arguments[:3]}}
        rest = {"index": index, "function": {"arguments": arguments[3:]}}
        deltas += [{"tool_calls": [first]}, {"tool_calls": [rest]}]
    return [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]


def fails(status, message="Something broke.", headers=None, **fields):
    return responds(status, {"error": {"message": message, **fields}}, headers)


def responds(status, body, headers=None):
    """Any response at all: JSON, or a string as it is."""
    return Scripted(lambda handler, request: handler.respond(status, body, headers))


def streams(events):
    return Scripted(lambda handler, request: handler.stream(events))


def trickles():
    """A reply that never ends."""

    def events(server):
        while not server.closing.wait(0.02):
            yield from chunks({"content": "and "})

    return Scripted(lambda handler, request: handler.stream(events(handler.server)))


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        if self.path == "/api/ps":
            self.respond(200, {"models": self.server.loaded})
        elif self.path in self.server.pages:
            self.respond(200, self.server.pages[self.path])
        else:
            self.respond(200, {"object": "list", "data": self.server.listing})

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        # A client may give up, or be killed, at any point.
        with contextlib.suppress(ConnectionError):
            if len(body := self.rfile.read(size)) == size:
                request = Request(self.path, json.loads(body), self.headers)
                self.server.take(request).send(self, request)

    def respond(self, status, body, headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        usual = {"Content-Type": "application/json", "Content-Length": len(data)}
        self._begin(status, usual | (headers or {}))
        self.wfile.write(data)

    def stream(self, events):
        self._begin(200, {"Content-Type": "text/event-stream"})
        for event in events:
            data = event if isinstance(event, str) else json.dumps(event)
            self.wfile.write(f"data: {data}\n\n".encode())

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, *script, listing=({"id": "scripted"},)):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = list(script)
        self.listing = listing
        self.loaded = []
        """What Ollama would tell of the models in its memory."""
        self.pages = {}
        """Other JSON that the server has, by its path."""
        self.requests = []
        self.problems = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.environment = {"OPENAI_BASE_URL": self.url, "QUOTH_MODEL": "scripted"}
        self._lock = threading.Lock()

    def add(self, *script):
        self.script.extend(script)

    def take(self, request):
        with self._lock:
            self.requests.append(request)
            for place, reply in enumerate(self.script):
                if reply.fits(request):
                    return reply if reply.reusable else self.script.pop(place)
        self.problems.append(f"Unexpected request with tools {request.tools}:\n{request.text}")
        return fails(422, "The script has no reply to this.")

    def handle_error(self, request, client_address):
        self.problems.append(traceback.format_exc())

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, kind, error, trace):
        self.closing.set()
        self.shutdown()
        self.server_close()
        assert not self.problems, "\n\n".join(self.problems)
        unused = [reply for reply in self.script if not reply.reusable]
        assert error or not unused, f"{len(unused)} scripted replies were never asked for."
