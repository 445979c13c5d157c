"""An offline web of real manuals, topics with known key facts, and ways to score a run.

The package needs only the standard library, because the peer runs it in its own environment.
"""

import contextlib
import json
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.testbed.index import Index
from benchmarks.testbed.miniweb import MiniWeb

Topic = dict[str, Any]

SUITES = ("topics", "more-topics")
"""Files of topics. Their key facts are model-labelled, and were checked against the pages."""

_HERE = Path(__file__).parent


def load_topics(suite: str) -> list[Topic]:
    """Read one of `SUITES`, or any file of topics."""
    return json.loads((_HERE / f"{suite}.json" if suite in SUITES else Path(suite)).read_bytes())


def page_index(pages: Path | None = None) -> Index:
    """Return the index of the pages, or of the manuals, which the first call unpacks."""
    pages = pages or Path(
        subprocess.check_output([_HERE / "web.sh", "--folder"], text=True).strip()
    )
    return Index(pages, pages.parent / "index.sqlite")


@contextlib.contextmanager
def serving_web(latency: float = 0.0, pages: Path | None = None) -> Iterator[MiniWeb]:
    """Serve the pages on a free loopback port."""
    with MiniWeb(page_index(pages), 0, latency) as web:
        threading.Thread(target=web.serve_forever, daemon=True).start()
        try:
            yield web
        finally:
            web.shutdown()
