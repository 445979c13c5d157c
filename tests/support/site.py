"""A small web on loopback, with a SearXNG-compatible search, counters and sample pages.

    with Site() as site:                  # the sample pages; or Site({"/a": page("Title", "Text")})
        Settings.load(home, site.environment)
        site.queries, site.fetched        # what was searched for, and a Counter of paths

The sample pages are model-written, and their subjects are made up.
"""

import json
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from quoth.text.terms import terms


def page(title, *paragraphs, head=""):
    """Return a page with the usual furniture. A paragraph that starts with a tag is markup."""
    body = "".join(text if text[0] == "<" else f"<p>{escape(text)}</p>" for text in paragraphs)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{escape(title)}</title>{head}'
        '</head><body><nav><a href="/">Home</a> <a href="/about">About us</a></nav>'
        f"<main><h1>{escape(title)}</h1>{body}</main><footer>All rights reserved</footer></body>"
    )


TOPIC = "How does the Marrow Bay tidal barrage work, and what has it done to wildlife?"
CHINESE_TOPIC = "青岚茶是怎样种植和加工的？"
UNANSWERABLE_TOPIC = "Which opera did Zygmunt Quillfeather compose?"
PAGES = {
    "/barrage": page(
        "The Marrow Bay tidal barrage",
        "The Marrow Bay tidal barrage opened in 2011 after six years of construction. It closes "
        "the mouth of the bay with a concrete wall that is 1,340 metres long.",
        "<h2>How the barrage works</h2>",
        "Sluice gates let the rising tide fill the basin, and they close at high water. When the "
        "sea outside has fallen by three metres, the stored water is released through the "
        "turbines. The barrage generates power only on the ebb tide.",
        "<h2>Turbines and output</h2>",
        "The barrage has 16 bulb turbines with a combined capacity of 192 megawatts. In an "
        "average year it delivers 410 gigawatt-hours, which is enough for about 95,000 homes.",
        '<p>Its effect on birds and fish is described in the <a href="/wildlife">wildlife '
        "survey</a>, which the harbour trust repeats every winter.</p>",
    ),
    "/wildlife": page(
        "Wildlife in Marrow Bay since the barrage",
        "The harbour trust has counted the wildlife of Marrow Bay every winter since 2005. The "
        "tidal barrage reduced the area of exposed mudflats by 28 percent.",
        "<h2>Birds</h2>",
        "Wading birds lost much of their feeding ground, and the number of dunlin fell from "
        "12,400 to 7,900. Diving ducks became more common, because the water in the basin is "
        "now clearer and calmer.",
        "<h2>Fish</h2>",
        "A fish pass was added to the barrage in 2014. Tagging shows that 94 percent of young "
        "salmon survive the journey to the sea. Eels do not use the pass, so the turbines are "
        "stopped on dark autumn nights while they migrate.",
    ),
    "/costs": page(
        "What the Marrow Bay barrage costs",
        "Building the Marrow Bay tidal barrage cost 870 million crowns, a fifth more than was "
        "planned. The regional government lent most of the money, to be repaid over forty years.",
        "<h2>Maintenance</h2>",
        "Silt collects behind the wall and has to be dredged every second summer. Each turbine "
        "is lifted out for an overhaul once in eight years, and salt corrosion is the commonest "
        "cause of failure.",
        "<table><tr><th>Item</th><th>Yearly cost</th></tr>"
        "<tr><td>Dredging</td><td>4 million crowns</td></tr>"
        "<tr><td>Turbine overhauls</td><td>9 million crowns</td></tr></table>",
        "The operator expects the structure to last 120 years, although its machinery will need "
        "replacing much sooner.",
    ),
    "/cheese": page(
        "Making Orlen cheese",
        "Orlen is a hard cheese made from the milk of mountain goats. The curd is heated to 52 "
        "degrees, pressed overnight in beech moulds, and then soaked in brine for two days.",
        "<h2>Ripening</h2>",
        "The wheels ripen in slate caves for at least fourteen months. Workers turn them weekly "
        "and rub the rind with juniper ash, which keeps mould away and gives a smoky taste. Only "
        "eleven dairies are licensed to use the name, and most sell directly to visitors.",
    ),
    "/zh/tea": page(
        "青岚茶的种植",
        "青岚茶产于云屏山北坡，茶园海拔在900米到1400米之间。当地终年多雾，昼夜温差大，茶树生长缓慢。",
        "<h2>种植与采摘</h2>",
        "青岚茶的茶树种植四年后才能采摘。茶农每年只在清明前后采摘一次，标准是一芽两叶。"
        "茶园不使用除草剂，而是放养山鹅来控制杂草。",
    ),
    "/zh/processing": page(
        "青岚茶的加工",
        "青岚茶的加工分为萎凋、杀青、揉捻和烘焙四道工序。鲜叶先在竹席上摊放12小时，使水分慢慢散失。",
        "<h2>烘焙与保存</h2>",
        "青岚茶用松木炭烘焙三次，每次温度不超过80度。成品装入陶罐密封，可以保存五年，香气会逐渐转为蜜香。",
    ),
}

LASTING = {"Cache-Control": "max-age=3600"}
"""Sent with any page that is not a `Reply`."""


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    """Content-Type is text/html unless it is given."""


def as_json(value, status=200, **headers):
    return Reply(json.dumps(value), status, {"Content-Type": "application/json", **headers})


def redirect(location):
    return Reply("", 302, {"Location": location})


def in_turn(*replies):
    """Return a page that gives these replies, and then the last for good."""
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


def hang(request):
    request.server.site.closing.wait()


def without_end(block, pause=0.0):
    def answer(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
        while not request.server.site.closing.wait(pause):
            request.wfile.write(block)

    return answer


def closed_url():
    """Return the address of a server that has just been stopped."""
    with Site() as site:
        return site.url


class Request(BaseHTTPRequestHandler):
    """What a page that is a function receives. It returns a page, or writes its own answer."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        self.route, self.args = url.path, dict(parse_qsl(url.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.site.answer(self)
        if answer is None:
            self.close_connection = True
        else:
            self.reply(answer if isinstance(answer, Reply) else Reply(answer, headers=LASTING))

    do_POST = do_GET

    def reply(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        usual = {"Content-Type": "text/html", "Content-Length": len(body)}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class Site:
    """`pages` maps a path to HTML, bytes, a `Reply` or a function, and may change at any time.

    Search ranks the HTML pages by the query's words, unless `results` lists paths or URLs.
    """

    def __init__(self, pages=None, results=None):
        self.pages = dict(PAGES if pages is None else pages)
        self.results = results
        self.requests = []
        self.queries = []
        self.fetched = Counter()
        self._server = _Server(("127.0.0.1", 0), Request)
        self._server.site = self
        self.closing = threading.Event()
        """What a page that never answers waits for."""
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        self.environment = {"QUOTH_SEARXNG_URL": self.url, "QUOTH_ALLOW_HOSTS": self.host}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        self.requests.append(request.path)
        if request.route == "/search":
            self.queries.append(request.args.get("q", ""))
        elif request.route != "/robots.txt":
            self.fetched[request.route] += 1
        default = self.search if request.route == "/search" else Reply("Not found", 404)
        found = self.pages.get(request.route, default)
        return found(request) if callable(found) else found

    def search(self, request):
        paths = self._ranked(request.args["q"]) if self.results is None else self.results
        results = [{"url": self.url + path if path[0] == "/" else path} for path in paths]
        return as_json({"results": results})

    def _ranked(self, query):
        wanted = set(terms(query))
        texts = {path: text for path, text in self.pages.items() if isinstance(text, str)}
        scores = Counter({path: len(wanted & set(terms(text))) for path, text in texts.items()})
        return [path for path, score in scores.most_common(10) if score]
