"""Follow-ups that depend on a report and on each other, in an archive of mixed subjects.

    python -m benchmarks.follow_ups CONVERSATIONS.json FOLDER --web NAME=PAGES [--relay]

The file is a list of {web, topic, follow_ups: [{question, answer}]}. Every topic is researched in
quote mode into one workspace. Each conversation is then held in order, and written to FOLDER for a
judge. With --relay, a strong model answers the requests that appear there, as in a duel.
"""

import argparse
import asyncio
import json
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from benchmarks.duel.relay import PATIENCE_SECONDS, Json, Relay
from benchmarks.testbed import serving_web
from quoth import Assistant
from quoth.settings import Settings


async def research(home: str, conversations: list[Json], webs: dict[str, Path]) -> list[Path]:
    reports = []
    for each in conversations:
        with serving_web(pages=webs.get(each["web"])) as web:
            host = web.base.removeprefix("http://")
            settings = Settings.load(
                home, {"QUOTH_SEARXNG_URL": web.base, "QUOTH_ALLOW_HOSTS": host}
            )
            async with Assistant(settings=settings) as assistant:
                result = await assistant.research(each["topic"])
        if result.report is None:
            raise SystemExit(f"{each['topic']}: {result.message}")
        reports.append(result.report)
    return reports


async def converse(home: str, report: Path, given: Json, folder: Path, *, relayed: bool) -> None:
    (folder / "calls").mkdir(parents=True, exist_ok=True)
    environment, turns = {}, []
    with ExitStack() as stack:
        if relayed:
            relay = stack.enter_context(Relay(0, folder / "calls", replaying=False))
            threading.Thread(target=relay.serve_forever, daemon=True).start()
            stack.callback(relay.shutdown)
            environment = {
                "OPENAI_BASE_URL": f"http://127.0.0.1:{relay.server_port}/v1",
                "QUOTH_MODEL": "relay",
                "QUOTH_MODEL_TIMEOUT": str(PATIENCE_SECONDS),
                "QUOTH_CONTEXT_TOKENS": "128000",
            }
        async with Assistant(settings=Settings.load(home, environment)) as assistant:
            for each in given["follow_ups"]:
                run = await assistant.submit_ask(each["question"], about=report)
                result = await assistant.resume(run.id, max_seconds=PATIENCE_SECONDS)
                said = {"meant": result.meant, "said": result.answer or result.message}
                turns.append({"question": each["question"], "expected": each["answer"], **said})
    record = {"topic": given["topic"], "turns": turns}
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
    with tempfile.TemporaryDirectory() as home:
        reports = await research(home, conversations, webs)
        await asyncio.gather(
            *(
                converse(home, report, given, options.folder / str(at), relayed=options.relay)
                for at, (report, given) in enumerate(zip(reports, conversations, strict=True), 1)
            )
        )


if __name__ == "__main__":
    asyncio.run(main())
