"""What `cite` costs on a Word draft of 200 sentences, and on one of 2,000, with a scripted judge.

python -m benchmarks.long_draft
"""

import asyncio
import resource
import tempfile
import time
from pathlib import Path

import docx

from quoth import Assistant
from quoth.settings import Settings
from tests.support.chat import ScriptedModel
from tests.support.drafts import script


async def measure(folder: Path, length: int, environment: dict[str, str]) -> None:
    draft, source = docx.Document(), folder / "survey.md"
    for first in range(0, length, 5):
        piers = range(first, first + 5)
        draft.add_paragraph(" ".join(f"Pier {n} stands on {n + 7} oak piles." for n in piers))
    draft.save(str(folder / "draft.docx"))
    facts = (f"# Pier {n}\n\nOn {n + 7} piles of oak stands pier {n}." for n in range(length))
    source.write_text("\n\n".join(facts))
    async with Assistant(settings=Settings.load(folder / str(length), environment)) as assistant:
        began = time.process_time()
        found = await assistant.cite(folder / "draft.docx", sources=source, max_tokens=10**7)
        seconds, usage = time.process_time() - began, (await assistant.run(found.run)).result.usage
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{found.summary}: {seconds:.0f} s, {usage.tokens:,} tokens, {megabytes} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ScriptedModel(*script()) as model:
        for sentences in (200, 2000):
            asyncio.run(measure(Path(scratch), sentences, model.environment))
