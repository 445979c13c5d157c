"""A run's time with the keyless engines, one of them blocked, against SearXNG's, in quote mode:
`python -m benchmarks.keyless`.

Their clients, pacing and parsers are the real ones. Only their requests go to the offline web.
"""

import asyncio
import json
import tempfile
import time
from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

from benchmarks.quoting import chosen_topics, empty_workspace, outcome, suite_parser
from benchmarks.testbed import Topic, serving_web
from benchmarks.testbed.miniweb import MiniWeb
from quoth.sources.search.keyless import Keyless

_LATENCY = 0.3
_ENGINES = {"QUOTH_SEARXNG_URL": "", "QUOTH_SEARCH": "duckduckgo,startpage,yahoo"}
_RESULT = {
    "duckduckgo": '<div class="result__body"><h2>{title}</h2><a href="{url}">{content}</a></div>',
    "startpage": '<div class="result css-1"><a href="{url}"><h2>{title}</h2></a><p>{content}</p>'
    "</div>",
    "yahoo": '<div><div class="compTitle"><a href="{url}"><h3>{title}</h3></a></div>'
    "<div>{content}</div></div>",
}
_NOTHING = " ".join(engine.nothing_found for engine in Keyless.__subclasses__())


def answer(web: MiniWeb, blocked: str, method: str, url: str, **sent: Any) -> SimpleNamespace:
    """Give the offline web's results as the engine at `url` lays them out."""
    engine, fields = urlsplit(url).netloc.split(".")[-2], sent.get("params") or sent.get("data")
    if engine == blocked or not fields:  # Startpage's form is fetched before each search.
        time.sleep(_LATENCY)
        return SimpleNamespace(status_code=429 if engine == blocked else 200, text="<html></html>")
    query = fields.get("q") or fields.get("p") or fields["query"]
    with urlopen(f"{web.base}/search?{urlencode({'q': query})}") as reply:
        results = json.load(reply)["results"]
    escaped = ({name: escape(str(text)) for name, text in each.items()} for each in results)
    page = "".join(_RESULT[engine].format(**each) for each in escaped) or _NOTHING
    return SimpleNamespace(status_code=200, text=f"<html><body>{page}</body></html>")


async def seconds(web: MiniWeb, topic: Topic, **environment: str) -> float:
    """Each run has to find the block out for itself."""
    await asyncio.sleep(Keyless.interval)
    with (
        tempfile.TemporaryDirectory() as cache,
        patch("quoth.sources.search.blocks.user_cache_path", lambda _: Path(cache)),
    ):
        async with empty_workspace(web, **environment) as assistant:
            began = time.monotonic()
            await outcome(assistant, web, topic, topic["topic"])
            return time.monotonic() - began


async def main() -> None:
    parser = suite_parser(__doc__)
    parser.add_argument("--blocked", choices=_RESULT, default="duckduckgo")
    arguments = parser.parse_args()
    suites = chosen_topics(arguments.suite, arguments.ids).values()
    topics = [topic for suite in suites for topic in suite if topic["answerable"]]
    totals = [0.0, 0.0]
    with (
        serving_web(_LATENCY, arguments.pages) as web,
        patch(
            "ddgs.http_client.HttpClient.request",
            lambda _, *given, **sent: answer(web, arguments.blocked, *given, **sent),
        ),
    ):
        for topic in topics:
            await seconds(web, topic)  # So that neither side pays for the caches of both.
            pair = await seconds(web, topic), await seconds(web, topic, **_ENGINES)
            totals = [total + own for total, own in zip(totals, pair, strict=True)]
            searches = web.counts["searches"]
            print(
                f"{topic['id']:28} {pair[0]:5.1f} s, keyless {pair[1]:5.1f} s, {searches} queries"
            )
    print(f"Keyless against SearXNG: {totals[1] / totals[0]:.2f}")


if __name__ == "__main__":
    asyncio.run(main())
