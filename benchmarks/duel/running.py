"""One system on one topic, with loopback as its only network."""

import json
import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.duel.relay import PATIENCE_SECONDS, Json, Relay, readable
from benchmarks.testbed import Topic, meter, process, score
from benchmarks.testbed.index import Index
from benchmarks.testbed.miniweb import MiniWeb
from quoth.text.language import language_name

WEB, METER, MODEL = 8801, 8802, 8803
WEB_LATENCY, FIRST_TOKEN, READS_A_SECOND, WRITES_A_SECOND = 0.3, 0.6, 10_000, 60
_LEAST_CACHED_UNITS = 1024

_CHECKOUT = Path(__file__).parents[2]
_PEER = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "peer-gpt-researcher"
_PEER_DRIVER = """
import asyncio, sys
from gpt_researcher import GPTResearcher
async def main():
    researcher = GPTResearcher(query=sys.argv[1])
    await researcher.conduct_research()
    open("report.md", "w").write(await researcher.write_report())
asyncio.run(main())
"""


class _Pacer(meter.Meter):
    """Also charges for reading the prompt."""

    def pace(self, call: meter.Call) -> None:
        if call.is_chat and self.tps:
            due = self.ttft + call.prompt_units / READS_A_SECOND + call.completion_units / self.tps
            time.sleep(max(0.0, call.start + due - time.time()))


def run(
    system: str, pages: Path, topic: Topic, folder: Path, options: Sequence[str], *, paced: bool
) -> Json:
    """Record the system's calls and its report in `folder`, or replay them at a hosted pace."""
    mode = "replay" if paced else "record"
    (folder / "calls").mkdir(parents=True, exist_ok=True)
    meter.UPSTREAM_TIMEOUT = PATIENCE_SECONDS
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        web = MiniWeb(Index(pages, pages.parent / "index.sqlite"), WEB, WEB_LATENCY)
        pace = (FIRST_TOKEN, WRITES_A_SECOND) if paced else (0, 0)
        pacer = _Pacer(METER, f"http://127.0.0.1:{MODEL}", home / "calls.jsonl", *pace)
        relay = Relay(MODEL, folder / "calls", replaying=paced)
        for server in (web, pacer, relay):
            threading.Thread(target=server.serve_forever, daemon=True).start()
        launch = _peer(topic) if system == "peer" else _quoth(topic["topic"], options, home)
        ended = process.run(*launch, home)
        records = (each.with_suffix(".md") for each in home.glob("reports/*.json"))
        text = "".join(each.read_text("utf-8") for each in (*home.glob("report.md"), *records))
        lines = (f"{seconds:6.2f} {line}" for seconds, line in ended.lines)
        (folder / f"{mode}.log").write_text("".join(lines), "utf-8")
        calls = list(map(json.loads, pacer.log.read_text("utf-8").splitlines()))
        shutil.copy(pacer.log, folder / f"{mode}.calls.jsonl")
        if not paced:
            (folder / "report.md").write_text(text, "utf-8")
            shutil.copytree(home, folder / "workspace", dirs_exist_ok=True)
    figures = {"id": topic["id"], "system": system, "exit": ended.status, **pacer.stats()}
    figures |= {name: web.counts[name] for name in ("searches", "fetches")}
    figures["facts"] = f"{len(score.coverage(topic, text))}/{len(topic['facts'])}"
    if paced:
        # The report is the longest reply, and what follows its last word is checking and filing.
        written = max(calls, key=lambda call: len(call["text"]))
        first = (seconds for seconds, line in ended.lines if " wrote: " in line)
        streamed = written["start"] + FIRST_TOKEN - ended.began
        figures |= ended.cost | {
            "first_text": round(next(first, streamed), 1),
            "after_writing": round(ended.began + ended.wall_seconds - written["end"], 1),
            "inexact": relay.inexact,
            "cacheable_units": _cacheable_units(calls),
        }
    (folder / f"{mode}.json").write_text(json.dumps(figures))
    return figures


def _cacheable_units(calls: Sequence[Json]) -> int:
    """A provider caches a long beginning that it has read already."""
    prompts = [(call["start"], readable(call["request"])) for call in calls if call["prompt_units"]]
    total = 0.0
    for start, prompt in prompts:
        read = (earlier for then, earlier in prompts if then + FIRST_TOKEN < start)
        same = (os.path.commonprefix([prompt, it]) for it in read)  # noqa: RUF071 (Not paths.)
        shared = max(map(meter.units, same), default=0)
        total += shared if shared >= _LEAST_CACHED_UNITS else 0
    return round(total)


def _model() -> dict[str, str]:
    return {"OPENAI_API_KEY": "none", "OPENAI_BASE_URL": f"http://127.0.0.1:{METER}/v1"}


def _peer(topic: Topic) -> tuple[list[str], dict[str, str]]:
    tokenizers = next(_PEER.glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers"))
    return [str(_PEER / "bin/python"), "-c", _PEER_DRIVER, topic["topic"]], _model() | {
        "RETRIEVER": "searx",
        "SEARX_URL": f"http://127.0.0.1:{WEB}",
        "LANGUAGE": language_name(topic["language"]).lower(),
        "ALLOW_PRIVATE_URLS": "true",
        "TIKTOKEN_CACHE_DIR": str(tokenizers),
        "LANGCHAIN_OPENAI_STREAM_CHUNK_TIMEOUT_S": "0",
    }


def _quoth(topic: str, options: Sequence[str], home: Path) -> tuple[list[str], dict[str, str]]:
    command = [sys.executable, "-m", "quoth", topic, "--max-seconds", "9000", *options]
    return command, _model() | {
        "QUOTH_HOME": str(home),
        "QUOTH_MODEL": "relay",
        "QUOTH_MODEL_TIMEOUT": str(PATIENCE_SECONDS),
        "QUOTH_CONTEXT_TOKENS": "128000",
        "QUOTH_SEARXNG_URL": f"http://127.0.0.1:{WEB}",
        "QUOTH_ALLOW_HOSTS": f"127.0.0.1:{WEB}",
        "HOME": str(Path.home()),
        "PATH": os.environ["PATH"],
        "PYTHONPATH": str(_CHECKOUT),
    }
