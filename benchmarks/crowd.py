"""Run eight `quoth` processes at once in one new workspace, beside a loop of `quoth recall`.

Usage: python -m benchmarks.crowd

Two runs share each topic, so that they contend for the same pages, notes and report name.
"""

import asyncio
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

from benchmarks.testbed import load_topics, serving_web
from quoth import Assistant
from tests.support.stopping import on_web, start


def main():
    topics = [each["topic"] for each in load_topics("topics")[:4]] * 2
    with tempfile.TemporaryDirectory() as home, serving_web() as web, ThreadPoolExecutor(8) as pool:

        def quoth(*arguments):
            process = start(home, on_web(web.base), *arguments, "--json")
            printed, told = process.communicate()
            # A report on databases may itself speak of locks.
            own = "\n".join(line for line in told.splitlines() if " wrote: " not in line)
            if process.returncode or "Traceback" in own or "locked" in own:
                sys.exit(f"quoth {' '.join(arguments)} exited with {process.returncode}:\n{told}")
            return json.loads(printed)

        runs, recalls = [pool.submit(quoth, topic) for topic in topics], 0
        while not all(run.done() for run in runs):
            quoth("recall", "concurrent writes")
            recalls += 1
        results = [run.result() for run in runs]
        faults = asyncio.run(faults_of(home, results))
    notes = {note for result in results for note in result["notes"]}
    print(f"{len(results)} runs and {recalls} recalls left {len(notes)} notes.")
    sys.exit("\n".join(faults) or None)


async def faults_of(home, results):
    faults = [f"{each['run']} is unfinished" for each in results if each["status"] != "complete"]
    if len({result["report"] for result in results}) < len(results):
        faults.append("Two runs share a report.")
    async with Assistant(home) as assistant:
        for result in results:
            if not (await assistant.verify(result["report"])).ok:
                faults.append(f"{result['report']} does not verify.")
        notes = await assistant.notes(limit=1000)
        paths = {str(assistant.library.notes.path(note)) for note in notes}
        if paths != {note for result in results for note in result["notes"]}:
            faults.append("The notes are not those that the runs reported.")
        if len({note.title for note in notes}) < len(notes):
            faults.append("Two notes share a title.")
        for note in notes:
            if note.id not in [hit.id for hit in await assistant.recall(note.title, limit=100)]:
                faults.append(f"Recall does not find {note.file}.")
    return faults


if __name__ == "__main__":
    main()
