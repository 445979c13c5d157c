"""Running topics through the real `Assistant` in quote mode, on the offline web."""

import argparse
import json
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from benchmarks.testbed import SUITES, Topic, load_topics
from benchmarks.testbed.miniweb import MiniWeb
from benchmarks.testbed.score import coverage, words
from quoth import Assistant
from quoth.commands.options import ResearchOptions
from quoth.settings import Settings

_BYTES_A_UNIT = 4


@dataclass(frozen=True)
class Outcome:
    refused: bool
    fetches: int
    in_evidence: frozenset[int]
    """The topic's facts that reached the editor."""
    units: int
    in_report: frozenset[int]
    words: int


@asynccontextmanager
async def empty_workspace(web: MiniWeb, **more: str) -> AsyncIterator[Assistant]:
    environment = {
        "QUOTH_SEARXNG_URL": web.base,
        "QUOTH_ALLOW_HOSTS": web.base.removeprefix("http://"),
        **more,
    }
    with tempfile.TemporaryDirectory() as home:
        async with Assistant(settings=Settings.load(home, environment)) as assistant:
            yield assistant


async def outcome(
    assistant: Assistant, web: MiniWeb, topic: Topic, asked: str, **options: Unpack[ResearchOptions]
) -> Outcome:
    """Research `asked`, and score the result against the topic's facts."""
    web.reset()
    result = await assistant.research(asked, **options)
    if result.status not in ("complete", "no_evidence"):
        raise SystemExit(f"{topic['id']}: {result.message}")
    report, quotes = "", []
    if result.report:
        report = result.report.read_text("utf-8")
        record = json.loads(result.report.with_suffix(".json").read_bytes())
        quotes = [item["quote"] for item in record["evidence"]]
    return Outcome(
        refused=result.status == "no_evidence",
        fetches=web.counts["fetches"],
        # One passage at a time, or two unrelated ones could pass for a fact between them.
        in_evidence=frozenset(fact for quote in quotes for fact in coverage(topic, quote)),
        units=sum(len(quote.encode()) for quote in quotes) // _BYTES_A_UNIT,
        in_report=frozenset(coverage(topic, report)),
        words=words(report),
    )


def suite_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("ids", nargs="*", help="topics to run; the default is all")
    parser.add_argument(
        "--suite", help=f"a file of topics, or one of {SUITES}; the default is both"
    )
    parser.add_argument("--pages", type=Path, help="a folder of pages; the default is the manuals")
    return parser


def chosen_topics(suite: str | None, ids: Sequence[str]) -> dict[str, list[Topic]]:
    suites = {
        name: [topic for topic in load_topics(name) if not ids or topic["id"] in ids]
        for name in ([suite] if suite else SUITES)
    }
    return {name: topics for name, topics in suites.items() if topics}
