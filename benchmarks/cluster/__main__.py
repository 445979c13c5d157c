"""Run a batch of the test bed's topics on a cluster, and print its time and what it used.

Usage: python -m benchmarks.cluster [--workers 1,4] [--topics 24] [--kill] [--writers]

Each worker takes one assignment at a time, and its model is scripted and slow, so that waiting
and not this machine's cores is the limit. Needs the `temporal` program.
"""

import argparse
import contextlib
import json
import os
import resource
import sqlite3
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cluster import rig
from benchmarks.testbed import SUITES, Topic, load_topics, serving_web
from benchmarks.testbed.meter import Meter
from benchmarks.testbed.peer import FIRST_TOKEN, UNITS_PER_SECOND, WEB_LATENCY
from tests.support.chat import ScriptedModel, computed
from tests.support.copyist import copyist, questions_from

_JOBS = 8


@contextlib.contextmanager
def paced_model(topics: list[Topic], first_token: float) -> Iterator[rig.Environment]:
    """Each request goes to a script that plans the queries of the topic that it names."""

    def reply(request):
        topic = next((each for each in topics if each["topic"] in request.text), topics[0])
        return copyist(questions_from(topic["queries"]))

    with (
        ScriptedModel(computed(reply).always()) as script,
        Meter(0, script.url, Path(os.devnull), first_token, UNITS_PER_SECOND) as meter,
    ):
        threading.Thread(target=meter.serve_forever, daemon=True).start()
        yield {"OPENAI_BASE_URL": f"http://127.0.0.1:{meter.server_port}/v1"}
        meter.shutdown()


def measure(topics: list[Topic], count: int, args: argparse.Namespace) -> dict[str, float]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "topics.txt").write_text("\n".join(each["topic"] for each in topics), "utf-8")
        web = stack.enter_context(serving_web(WEB_LATENCY))
        server, address = stack.enter_context(rig.temporal())
        shared = {"QUOTH_TEMPORAL_ADDRESS": address, "QUOTH_SEARXNG_URL": web.base}
        theirs = shared | stack.enter_context(paced_model(topics, args.first_token))
        theirs |= {"QUOTH_ALLOW_HOSTS": web.base.removeprefix("http://")}
        theirs |= {"QUOTH_HOME": str(folder / "workers")}
        ours = shared | {"QUOTH_HOME": str(folder / "coordinator")}
        if args.writers:
            ours |= stack.enter_context(paced_model(topics, FIRST_TOKEN))
        workers = [
            stack.enter_context(
                rig.running(rig.quoth("worker", "--concurrency", 1), theirs, "serves")
            )
            for _ in range(count)
        ]

        def cpu() -> dict[str, float]:
            return {
                "coordinator": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]),
                "workers": sum(rig.cpu_seconds(each.pid) for each in workers),
                "Temporal": rig.cpu_seconds(server.pid),
            }

        before, clock = cpu(), time.monotonic()
        command = rig.quoth("batch", folder / "topics.txt", "--jobs", _JOBS, "--fresh", "--json")
        if args.kill:
            with rig.running(command, ours, f"[{len(topics) // 3}/"):
                pass
        printed = subprocess.run(command, env=rig.environment(ours), stdout=subprocess.PIPE).stdout
        seconds, used = time.monotonic() - clock, {k: v - before[k] for k, v in cpu().items()}
        results = [entry["result"] for entry in json.loads(printed)["entries"]]
        archive = folder / "coordinator/notes/archive.db"
        each_topic = {
            **{f"CPU seconds, {name}": value for name, value in used.items()},
            "assignments": _count(archive, "steps WHERE key LIKE '%/Assignment>%'"),
            "Temporal activities": rig.activities(address),
            "searches": web.counts["searches"],
            "pages fetched": web.counts["fetches"],
            "tokens": sum(
                r["usage"]["input_tokens"] + r["usage"]["output_tokens"] for r in results
            ),
            "archive MB": archive.stat().st_size / 1e6,
        }
        return {
            "seconds": seconds,
            "cores busy": sum(used.values()) / seconds,
            "runs": _count(archive, "runs"),
            "reports": sum(result["status"] == "complete" for result in results),
            "a worker's MB": max(rig.megabytes(each.pid) for each in workers),
            **{f"a topic: {name}": value / len(topics) for name, value in each_topic.items()},
        }


def _count(archive: Path, rows: str) -> int:
    with contextlib.closing(sqlite3.connect(archive)) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", default="1,4", help="default: %(default)s")
    parser.add_argument("--topics", type=int, default=24)
    parser.add_argument("--first-token", type=float, default=8, help="of the workers' model, in s")
    parser.add_argument("--kill", action="store_true", help="kill the coordinator, and resume")
    parser.add_argument("--writers", action="store_true", help="give the coordinator a model too")
    args = parser.parse_args()
    topics = [each for suite in SUITES for each in load_topics(suite) if each["answerable"]]
    counts = [int(count) for count in args.workers.split(",")]
    columns = [measure(topics[: args.topics], count, args) for count in counts]
    for column in columns:
        column["speed-up"] = columns[0]["seconds"] / column["seconds"]
    print(f"| Workers | {' | '.join(map(str, counts))} |\n|{'---|' * (len(counts) + 1)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(f'{round(each[name], 2):,}' for each in columns)} |")


if __name__ == "__main__":
    main()
