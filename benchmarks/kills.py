"""Stop runs of research, table and revise at seeded random moments, and resume each.

Usage: python -m benchmarks.kills [--runs 50] [--seed 1] [--by kill|interrupt|fill_disk]
                                  [--only KIND]

A resumed run must leave the report, versions, evidence and notes of an undisturbed one, make only
the model calls that were not yet stored, and fetch no stored page.
The workspace of a failure is kept.
"""

import argparse
import random
import shutil
import sys
import tempfile
from collections import Counter
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.testbed import load_topics, serving_web
from tests.support.chat import ScriptedModel
from tests.support.copyist import copyist, questions_from
from tests.support.stopping import EXIT_STATUS, Trial

STOPS = {stop.__name__: stop for stop in EXIT_STATUS}
KINDS = ("research", "revise", "table", "web-table")
OWN = "I must ask a colleague about this."


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--by", choices=STOPS, default="kill")
    parser.add_argument("--only", choices=KINDS, action="append")
    options = parser.parse_args()
    chance, folder = random.Random(options.seed), Path(tempfile.mkdtemp(prefix="quoth-kills-"))
    topic = chance.choice([each for each in load_topics("topics")[:10] if each["language"] == "en"])
    wanted, sound = Counter(islice(cycle(options.only or KINDS), options.runs)), Counter()
    with serving_web() as web, ScriptedModel(copyist(questions_from(topic["queries"]))) as model:
        for kind, runs in wanted.items():
            trial = trial_of(kind, topic, folder / kind, web, model)
            print(f"{kind} on {topic['id']}: {trial.calls} model calls", flush=True)
            stops = stopped_runs(trial, folder / kind, STOPS[options.by], chance)
            sound[kind] = sum(not stopped.faults for stopped in islice(stops, runs))
    each = ", ".join(f"{kind} {sound[kind]} of {runs}" for kind, runs in wanted.items())
    print(f"{sound.total()} of {options.runs} resumed to the undisturbed run: {each}.")
    if sound != wanted:
        sys.exit(f"The workspaces are in {folder}.")
    shutil.rmtree(folder)


def trial_of(kind, topic, folder, web, model):
    def trial(name, command, base=None):
        return Trial(folder / name, command, web.base, web.paths, model, base)

    if kind == "research":
        return trial("undisturbed", [topic["topic"]])
    if kind == "revise":
        trial("base", [topic["topic"]])
        report = edited_report(folder / "base")
        instruction = f"add a section on {topic['facts'][-1]['fact']}"
        return trial("undisturbed", ["revise", report, instruction], folder / "base")
    pages = dict.fromkeys(fact["page"] for fact in topic["facts"])
    rows = {
        "table": [f"--sources={web.base}/{page}" for page in pages],
        "web-table": [f"--row={query}" for query in topic["queries"]],
    }
    columns = ["--column=Purpose", "--column=Limits"]
    return trial("undisturbed", ["table", topic["id"], *rows[kind], *columns])


def edited_report(home):
    """Add a sentence by hand, which a revision must keep."""
    (report,) = home.glob("reports/*.md")
    text = report.read_text(encoding="utf-8")
    report.write_text(text.replace("\n## ", f"\n{OWN}\n\n## ", 1), encoding="utf-8")
    return report.relative_to(home)


def stopped_runs(trial, folder, stop, chance):
    for number in count():
        home, moment = folder / str(number), trial.random_moment(chance)
        stopped = trial.stop_and_resume(home, stop, moment)
        if not (stopped and stopped.faults):
            shutil.rmtree(home)
        if stopped:
            when = f"{moment}, {stopped.finished_calls} calls done"
            verdict = f"{'; '.join(stopped.faults)}\n{stopped.told}" if stopped.faults else "ok"
            print(f"{number:3}  {when:52}{verdict}", flush=True)
            yield stopped


if __name__ == "__main__":
    main()
