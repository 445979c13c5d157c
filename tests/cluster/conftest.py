import asyncio
import os
import secrets
import shutil
import socket
import subprocess
import time

import pytest

from quoth import Assistant
from quoth.concurrency import cancel
from quoth.settings import Settings
from tests.support.site import Site


@pytest.fixture(scope="package")
def temporal():
    """The address of a real Temporal server."""
    if not shutil.which("temporal"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The `temporal` program is not on the PATH. See docs/cluster.md.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = f"temporal server start-dev --headless --ip 127.0.0.1 --port {port}".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any(f":{port}" in line for line in server.stdout), "Temporal did not start."
            yield f"127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
async def machine(tmp_path):
    """Return a function that gives an assistant with these settings, and by default no files."""
    made = []

    def make(environment, name=None):
        made.append(
            Assistant(
                settings=Settings.load(tmp_path / (name or secrets.token_hex(4)), environment)
            )
        )
        return made[-1]

    yield make
    for assistant in made:
        assistant.library.close()


@pytest.fixture
def queue(temporal):
    return {"QUOTH_TEMPORAL_ADDRESS": temporal, "QUOTH_TEMPORAL_QUEUE": secrets.token_hex(4)}


@pytest.fixture
def coordinating(queue, site):
    """A coordinator's settings. Whatever it searched for would fail the test, as would a fetch."""
    with Site() as decoy:
        yield queue | decoy.environment
    assert decoy.requests == []


@pytest.fixture
async def start_worker(machine, queue, site):
    """Return a function that starts a worker in this process, and gives a list of its news."""
    tasks = []

    def start(environment=(), concurrency=8):
        news = []
        assistant = machine(queue | site.environment | dict(environment))
        working = assistant.worker(concurrency, on_event=lambda event: news.append(event.text))
        tasks.append(asyncio.create_task(working))
        start.stop_first = tasks[0].cancel
        return news

    yield start
    await cancel(tasks)


@pytest.fixture
def until():
    async def wait(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            await asyncio.sleep(0.02)

    return wait
