"""Stopping a real `quoth` process in mid-run, and judging what `resume` makes of the remains."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from quoth.commands.versions import versions
from quoth.library import Library
from quoth.settings import Settings


def kill(process):
    process.kill()


def interrupt(process):
    process.send_signal(signal.SIGINT)


def fill_disk(process):
    """From now on, the system refuses the process every write to a file."""
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, 0))


EXIT_STATUS = {kill: -signal.SIGKILL, interrupt: 130, fill_disk: 1}


def on_web(url):
    return {"QUOTH_SEARXNG_URL": url, "QUOTH_ALLOW_HOSTS": urlsplit(url).netloc}


def start(home, environment, *arguments):
    own = {name: value for name, value in os.environ.items() if not _is_setting(name)}
    return subprocess.Popen(
        [sys.executable, "-m", "tests.support.patient", *arguments],
        env=own | environment | {"QUOTH_HOME": str(home)},
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A shell's background job would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def _is_setting(name):
    return name.startswith(("QUOTH_", "OPENAI_", "OTEL_"))


@dataclass
class Stopped:
    status: int
    told: str
    """What the process printed after it was stopped."""
    finished_calls: int
    faults: list[str]


@dataclass(frozen=True)
class AfterLine:
    """A moment: some seconds after a line of progress."""

    line: int
    delay: float = 0.0

    def wait(self, process, home):
        for _ in range(self.line + 1):
            process.stderr.readline()
        time.sleep(self.delay)

    def __str__(self):
        return f"{self.delay:.2f} s after line {self.line}"


@dataclass(frozen=True)
class AfterFile:
    """A moment: as soon as a file is written. Chance alone would seldom fall between two files."""

    name: str

    def wait(self, process, home):
        before = _stamp(home / self.name)
        while process.poll() is None and _stamp(home / self.name) == before:
            time.sleep(0.0005)

    def __str__(self):
        return f"on writing {Path(self.name).parent}/*{Path(self.name).suffix}"


def _stamp(path):
    return path.stat().st_ino if path.exists() else None


class Trial:
    """One undisturbed run of a command, and any number of the same that are stopped and resumed.

    Each starts in a copy of the workspace `base`, if there is one. A Path in the command is in it.
    """

    def __init__(self, home, command, web_url, fetched, model, base=None):
        self._environment = on_web(web_url) | model.environment
        self._command, self._fetched, self._model, self._base = command, fetched, model, base
        earlier, began = len(model.requests), time.time()
        with self._start(home) as process:
            lines = [(line, time.monotonic()) for line in process.stderr]
        self.lines = [line for line, _ in lines]
        assert process.returncode == 0, "".join(self.lines)
        times = [*(at for _, at in lines), time.monotonic()]
        self._gaps = [later - earlier for earlier, later in pairwise(times)]
        self.calls = len(model.requests) - earlier
        self.files = [name for name in _files(home) if (home / name).stat().st_mtime > began]
        self._outcome = outcome_of(self._settings(home))

    def line_with(self, words):
        return AfterLine(next(at for at, line in enumerate(self.lines) if words in line))

    def random_moment(self, random):
        """Busy and quiet spells both get some, and the writing of the files gets a third."""
        if random.random() < 1 / 3:
            return AfterFile(random.choice(self.files))
        (line,) = random.choices(range(len(self._gaps)), [gap**0.5 for gap in self._gaps])
        return AfterLine(line, random.random() * self._gaps[line])

    def stop_and_resume(self, home, stop, moment):
        """Return what came of it, or None if the run was over before it could be stopped."""
        with self._start(home) as process:
            moment.wait(process, home)
            stop(process)
            told = process.stderr.read()
        settings = self._settings(home)
        run, calls, pages = _finished(settings)
        if run.result.status == "complete":
            return None
        fetched = self._fetched.copy()
        # The key tells this attempt's calls from any that the stopped process left on the way.
        key = f"resuming-{run.id}"
        resuming = start(home, self._environment | {"OPENAI_API_KEY": key}, "resume")
        resumed = resuming.communicate()[1]
        asked = sum(key in each.headers["Authorization"] for each in self._model.requests)
        again = pages & set(self._fetched - fetched)
        outcome = outcome_of(settings)
        faults = {
            f"it exited with {process.returncode}": process.returncode != EXIT_STATUS[stop],
            f"resume said: {resumed}": resuming.returncode,
            "it printed a traceback": "Traceback" in told + resumed,
            f"{calls} + {asked} calls, not {self.calls}": calls + asked != self.calls,
            f"it fetched {sorted(again)} again": again,
            **{f"other {part}": outcome[part] != self._outcome[part] for part in outcome},
        }
        return Stopped(process.returncode, told, calls, [each for each in faults if faults[each]])

    def _start(self, home):
        if self._base:
            shutil.copytree(self._base, home)
        command = (home / each if isinstance(each, Path) else each for each in self._command)
        return start(home, self._environment, *command)

    def _settings(self, home):
        return Settings.load(home, self._environment)


def _finished(settings):
    """Return the run, how many model calls it has stored, and the paths of its stored pages."""
    with closing(Library(settings.workspace, settings.memory)) as library:
        run = library.runs.list()[0]
        steps = library.runs.steps(run.id)
        urls = library.archive.column(
            "SELECT url FROM sources WHERE retrieved >= (SELECT max(created) FROM runs)"
        )
    calls = sum(step.usage.calls for step in steps if step.error is None)
    return run, calls, {unquote(urlsplit(url).path) for url in urls}


def outcome_of(settings):
    """Return all that a run leaves for its user, but for what differs from one run to the next."""
    with closing(Library(settings.workspace, settings.memory)) as library:
        run = library.runs.list()[0]
        notes = {note.file: re.sub("\nid: .*", "", note.text) for note in library.notes.list()}
        report = run.result.report
        kept = versions(library, report) if report else []
    record = json.loads(report.with_suffix(".json").read_bytes()) if report else {}
    texts = [(it.cause, _timeless(it.path.read_text(encoding="utf-8"), run)) for it in kept]
    return {
        "status": run.result.status,
        "report": texts[-1:],
        "earlier versions": texts[:-1],
        "changes": run.result.changes,
        "cells": run.result.table,
        "evidence": [(each["id"], each["quote"]) for each in record.get("evidence", ())],
        "notes": {file: _timeless(text, run) for file, text in notes.items()},
        "files": [re.sub(r"-\d{8}", "", name) for name in _files(settings.workspace.root)],
    }


def _files(home):
    found = (*home.glob("reports/**/[!.]*.*"), *home.glob("notes/*.md"))
    return sorted(path.relative_to(home).as_posix() for path in found)


def _timeless(text, run):
    return re.sub(r"\d{4}-\d\d-\d\d", "", text.replace(run.id, ""))
