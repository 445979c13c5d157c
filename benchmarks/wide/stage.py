"""A workspace to time things in, and the stopwatch."""

import random
import secrets
import shutil
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import psutil

from benchmarks.scale import fill_with_notes
from quoth.assistant import Assistant
from quoth.files import write_atomically
from quoth.settings import Settings
from tests.files.samples import FERRY, typeset
from tests.support.site import PAGES, TOPIC

RUNS = 1000
QUESTION = "How many turbines does the Marrow Bay barrage have?"
FLOW = "flows/ask.yaml"


class Stage:
    """Even the new workspace has one run, with its report and notes, or nothing could be read."""

    def __init__(self, home, site, scratch):
        self.home, self._scratch = home.resolve(), scratch
        self.environment = {**site.environment, "QUOTH_MODEL": "none"}
        self.flow = self.home / FLOW
        self.filed = []
        """The documents that have been added, and are yet to be forgotten."""
        self.times = defaultdict(list)
        """For each name, the CPU seconds and the wall seconds of each call."""

    def assistant(self, home=None):
        return Assistant(settings=Settings.load(home or self.home, self.environment))

    async def prepare(self, *, large):
        write_atomically(self.flow, f"steps: [{{id: a, ask: {QUESTION!r}}}]")
        async with self.assistant() as assistant:
            if large:
                fill_with_notes(assistant.library, _paragraphs())
            result = await assistant.research(TOPIC, depth="quick", fresh=True)
            self.run, self.report = result.run, result.report
            self.note = (await assistant.notes(limit=1))[0].id
            write_atomically(pdf := self.home / "uploads/ferry.pdf", typeset(FERRY))
            self.source = (await assistant.add(pdf)).sources[0]
            if large:
                _copy_run(assistant.library, result)
            await assistant.reports()  # Reads the copies in, as it would each new report.

    def folder(self):
        return Path(mkdtemp(dir=self._scratch))

    def document(self):
        """Return a file that the archive has not seen, for the caller to add."""
        path = self.home / "uploads" / f"{secrets.token_hex(4)}.txt"
        write_atomically(path, f"The lamp of the lighthouse {path.stem} burns green all night.")
        self.filed.append(path)
        return path

    def draft(self):
        write_atomically(path := self.home / "draft.md", "The barrage has 16 bulb turbines.")
        return path

    @contextmanager
    def timing(self, name):
        others, own, began = _children_seconds(), time.process_time(), time.perf_counter()
        yield
        wall, own = time.perf_counter() - began, time.process_time() - own
        self.times[name].append((own + _children_seconds() - others, wall))


def _children_seconds():
    """Commands are child processes, and so is the worker that carries out the server's runs."""
    process = psutil.Process()
    ended = process.cpu_times()
    living = (sum(child.cpu_times()[:4]) for child in process.children())
    return ended.children_user + ended.children_system + sum(living)


def _paragraphs():
    chance = random.Random(0)
    words = [word for page in PAGES.values() for word in str(page).split() if word.isalpha()]
    while True:
        yield " ".join(chance.choices(words, k=70)) + "."


def _copy_run(library, result):
    """Repeat the run, with its journal and its report's files, until there are enough."""
    archive, report = library.archive, result.report
    record = library.runs.report(report.stem)
    with archive.writing():
        for _ in range(RUNS - archive.value("SELECT count(*) FROM runs")):
            run = library.runs.create("research", TOPIC, library.runs.get(result.run).input).id
            name = library.runs.claim_name(run, f"copy-{run}")
            for suffix in (".md", ".json"):
                shutil.copy2(report.with_suffix(suffix), report.with_name(name + suffix))
            library.runs.save_report(record, name)
            library.runs.update(
                result.model_copy(update={"run": run, "report": report.with_stem(name)})
            )
            archive.change(
                "INSERT INTO steps SELECT ?, key, started, step FROM steps WHERE run = ?",
                *(run, result.run),
            )
