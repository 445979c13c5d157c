"""Follow-ups that depend on a report and on each other, in an archive of mixed subjects.

    python -m benchmarks.follow_ups CONVERSATIONS.json FOLDER --web NAME=PAGES [--relay]

The file is a list of {web, topic, follow_ups: [{question, answer}]}. All topics are researched
into one workspace. Each conversation is then held in order, and written to FOLDER for a judge.
With --relay, a strong model answers the requests that appear there, as in a duel.
"""

import argparse
import asyncio
import json
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.duel.relay import PATIENCE_SECONDS, Json, Relay
from benchmarks.testbed import serving_web
from quoth import Assistant
from quoth.settings import Settings


@contextmanager
def relaying(folder: Path) -> Iterator[dict[str, str]]:
    with Relay(0, folder, replaying=False) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{relay.server_port}/v1",
            "QUOTH_MODEL": "relay",
            "QUOTH_MODEL_TIMEOUT": str(PATIENCE_SECONDS),
            "QUOTH_CONTEXT_TOKENS": "128000",
        }
        relay.shutdown()


async def converse(
    settings: Settings, given: Json, folder: Path, researched: asyncio.Barrier
) -> None:
    async with Assistant(settings=settings) as assistant:
        result = await assistant.research(given["topic"], max_seconds=PATIENCE_SECONDS)
        turns: list[Json] = []
        record = {"topic": given["topic"], "report": result.status, "turns": turns}
        await researched.wait()
        for each in given["follow_ups"]:
            run = await assistant.submit_ask(each["question"], after=result.run)
            result = await assistant.resume(run.id, max_seconds=PATIENCE_SECONDS)
            said = {"meant": result.meant, "said": result.answer or result.message}
            turns.append({"question": each["question"], "expected": each["answer"], **said})
    (folder / "record.json").write_text(json.dumps(record, ensure_ascii=False, indent=1), "utf-8")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--web", action="append", default=[], help="Default: the manuals")
    parser.add_argument("--relay", action="store_true")
    options = parser.parse_args()
    conversations = json.loads(options.conversations.read_bytes())
    webs = {name: Path(pages) for name, pages in (each.split("=", 1) for each in options.web)}
    researched, held = asyncio.Barrier(len(conversations)), []
    with tempfile.TemporaryDirectory() as home, ExitStack() as stack:
        for at, given in enumerate(conversations, start=1):
            (calls := options.folder / str(at) / "calls").mkdir(parents=True, exist_ok=True)
            web = stack.enter_context(serving_web(pages=webs.get(given["web"])))
            host = web.base.removeprefix("http://")
            environment = {"QUOTH_SEARXNG_URL": web.base, "QUOTH_ALLOW_HOSTS": host}
            environment |= stack.enter_context(relaying(calls)) if options.relay else {}
            held.append(converse(Settings.load(home, environment), given, calls.parent, researched))
        await asyncio.gather(*held)


if __name__ == "__main__":
    asyncio.run(main())
