"""How many key facts quote mode finds, and whether it says no: `python -m benchmarks.facts`.

Each topic runs in an empty workspace, once with its `queries` as the plan and once alone.
"""

import asyncio
from collections.abc import Sequence
from statistics import mean

from benchmarks.quoting import Outcome, chosen_topics, empty_workspace, outcome, suite_parser
from benchmarks.testbed import Topic, serving_web
from benchmarks.testbed.miniweb import MiniWeb
from quoth.handoffs import Depth

MODES = ("planned", "alone")


async def measure(web: MiniWeb, topic: Topic, mode: str, depth: Depth) -> Outcome:
    plan = topic["queries"] if mode == "planned" else None
    async with empty_workspace(web) as assistant:
        found = await outcome(assistant, web, topic, topic["topic"], plan=plan, depth=depth)
    scores = (
        f"{len(found.in_evidence)}/{len(topic['facts'])} in {found.units} units of evidence, "
        f"{len(found.in_report)} in {found.words} words of report"
    )
    print(f"  {topic['id']:28} {'no evidence' if found.refused else scores}", flush=True)
    return found


def summary(topics: Sequence[Topic], outcomes: Sequence[Outcome]) -> str:
    pairs = list(zip(topics, outcomes, strict=True))
    answerable = [found for topic, found in pairs if topic["answerable"]]
    others = [found for topic, found in pairs if not topic["answerable"]]
    lines = [
        f"refused: {sum(each.refused for each in others)} of {len(others)} unanswerable, "
        f"{sum(each.refused for each in answerable)} of {len(answerable)} answerable"
    ]
    if answerable:
        facts = sum(len(topic["facts"]) for topic in topics)
        reported = sum(len(each.in_report) for each in answerable)
        lines += [
            f"evidence: {sum(len(each.in_evidence) for each in answerable)} of {facts} facts, "
            f"in at most {max(each.units for each in answerable)} units",
            f"report: {reported} of {facts} facts ({reported / facts:.0%}), "
            f"in at most {max(each.words for each in answerable)} words",
            f"fetches: a mean of {mean(each.fetches for each in answerable):.0f}",
        ]
        for domain in sorted({topic["domain"] for topic in topics if "domain" in topic}):
            own = [(topic, found) for topic, found in pairs if topic.get("domain") == domain]
            lines.append(
                f"  {domain}: {sum(len(found.in_evidence) for _, found in own)} in evidence and "
                f"{sum(len(found.in_report) for _, found in own)} in reports, "
                f"of {sum(len(topic['facts']) for topic, _ in own)}"
            )
    return "\n".join(lines)


async def main() -> None:
    parser = suite_parser(__doc__)
    parser.add_argument("--mode", choices=MODES, help="the default is both")
    parser.add_argument("--depth", choices=("quick", "standard", "deep"), default="standard")
    arguments = parser.parse_args()
    with serving_web(pages=arguments.pages) as web:
        for suite, topics in chosen_topics(arguments.suite, arguments.ids).items():
            for mode in [arguments.mode] if arguments.mode else MODES:
                print(f"{suite}, {mode}")
                outcomes = [await measure(web, topic, mode, arguments.depth) for topic in topics]
                print(summary(topics, outcomes), end="\n\n")


if __name__ == "__main__":
    asyncio.run(main())
