"""What memory saves, in quote mode: `python -m benchmarks.reuse`.

Each topic is planned with its `queries`. Its follow-up question is then asked in that workspace
(warm) and in an empty one (cold). A page that its site confirms with 304 is no download.

With `--crowded`, the topics themselves are asked one after another in a single workspace instead,
to show whether a memory full of other subjects misleads.
"""

import asyncio
from collections.abc import Sequence

from benchmarks.quoting import Outcome, chosen_topics, empty_workspace, outcome, suite_parser
from benchmarks.testbed import Topic, serving_web
from benchmarks.testbed.miniweb import MiniWeb


class Tally:
    def __init__(self) -> None:
        self._rows: dict[str, list[tuple[int, int, int]]] = {"cold": [], "warm": []}

    def add(self, name: str, wanted: Sequence[int], **runs: Outcome) -> None:
        for kind, run in runs.items():
            found = (len(facts.intersection(wanted)) for facts in (run.in_evidence, run.in_report))
            self._rows[kind].append((run.fetches, next(found), next(found)))
        self.show(name, -1)

    def show(self, name: str, since: int = 0) -> None:
        cells = (
            "{} {} downloads, {} facts in evidence, {} in reports".format(
                kind, *map(sum, zip(*rows[since:], strict=True))
            )
            for kind, rows in self._rows.items()
            if rows
        )
        print(f"{name:28} {'; '.join(cells)}", flush=True)


async def follow_ups(web: MiniWeb, topics: Sequence[Topic], tally: Tally) -> None:
    for topic in topics:
        if not (follow_up := topic.get("follow_up")):
            continue
        async with empty_workspace(web) as assistant:
            cold = await outcome(assistant, web, topic, follow_up["question"])
        async with empty_workspace(web) as assistant:
            await assistant.research(topic["topic"], plan=topic["queries"])
            warm = await outcome(assistant, web, topic, follow_up["question"])
        tally.add(topic["id"], follow_up["facts"], cold=cold, warm=warm)


async def crowded(web: MiniWeb, topics: Sequence[Topic], tally: Tally) -> None:
    async with empty_workspace(web) as full:
        for topic in topics:
            async with empty_workspace(web) as assistant:
                cold = await outcome(assistant, web, topic, topic["topic"])
            warm = await outcome(full, web, topic, topic["topic"])
            tally.add(topic["id"], range(len(topic["facts"])), cold=cold, warm=warm)


async def main() -> None:
    parser = suite_parser(__doc__)
    parser.add_argument("--crowded", action="store_true")
    arguments = parser.parse_args()
    measure = crowded if arguments.crowded else follow_ups
    with serving_web(pages=arguments.pages) as web:
        for suite, topics in chosen_topics(arguments.suite, arguments.ids).items():
            tally = Tally()
            await measure(web, [topic for topic in topics if topic["answerable"]], tally)
            tally.show(f"All of {suite}")


if __name__ == "__main__":
    asyncio.run(main())
