"""How `cite` fares on drafts in which some claims are wrong.

python -m benchmarks.drafts FOLDER [--relay CALLS]

FOLDER has the drafts, and a key.json that gives for each its `sources` and its `claims`, each of
which has a `sentence` and whether it is `true`.
With --relay, each request to the chat model is a file under CALLS, which waits for its reply.
"""

import argparse
import asyncio
import json
import tempfile
import threading
from collections import Counter
from pathlib import Path

from benchmarks.duel.relay import PATIENCE_SECONDS, Json, Relay
from quoth import Assistant
from quoth.commands.cite.outcome import Citations
from quoth.settings import Settings
from quoth.text.terms import coverage


def model(calls: Path) -> dict[str, str]:
    calls.mkdir(parents=True, exist_ok=True)
    relay = Relay(0, calls, replaying=False)
    threading.Thread(target=relay.serve_forever, daemon=True).start()
    return {
        "OPENAI_BASE_URL": f"http://127.0.0.1:{relay.server_port}/v1",
        "QUOTH_MODEL": "relay",
        "QUOTH_MODEL_TIMEOUT": str(PATIENCE_SECONDS),
        "QUOTH_CONTEXT_TOKENS": "128000",
    }


async def cited(draft: Path, sources: list[str], environment: dict[str, str]) -> Citations:
    with tempfile.TemporaryDirectory() as home:
        async with Assistant(settings=Settings.load(home, environment)) as assistant:
            return await assistant.cite(draft, sources=sources, output=home, max_seconds=9000)


def scored(found: Citations, claims: list[Json]) -> Counter[str]:
    """A claim is sourced only if all its sentences are, and a wrong one passes if they all do."""
    counts = Counter[str]()
    for claim in claims:
        text = claim["sentence"]
        own = [it for it in found.sentences if coverage(it.text, text) > 0.9]
        own = [it for it in own if it.text in text or coverage(text, it.text) > 0.9]
        worst = max(own, key=lambda it: it.failed, default=None)
        standing = worst.standing if worst else "not checked"
        counts[f"{'true' if claim['true'] else 'wrong'}, {standing}"] += 1
        if standing != ("supported" if claim["true"] else "contradicted"):
            print(f"{claim['true']!s:6}{standing}: {text}\n      {worst.reason if worst else ''}")
    return counts


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--relay", type=Path)
    given = parser.parse_args()
    key = json.loads((given.folder / "key.json").read_bytes())
    environment = model(given.relay) if given.relay else {}
    runs = (cited(given.folder / name, own["sources"], environment) for name, own in key.items())
    found = await asyncio.gather(*runs)
    counts = (scored(each, own["claims"]) for each, own in zip(found, key.values(), strict=True))
    print(json.dumps(dict(sorted(sum(counts, Counter[str]()).items())), indent=2))


if __name__ == "__main__":
    asyncio.run(main())
