"""Which engines have blocked this machine. Asking again, from any process, prolongs a block."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import ValidationError

from quoth.backoff import backoff_seconds
from quoth.records import Record, digest
from quoth.sources.search.engine import EngineBusyError

_LONGEST_SECONDS = 3 * 3600.0


class SearchBlock(Record):
    reason: str
    until: float
    count: int
    """How many there have been in a row."""

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.until - time.time())

    def error(self) -> EngineBusyError:
        ends = time.strftime("%H:%M", time.localtime(self.until))
        return EngineBusyError(f"{self.reason}, and is left alone until {ends}", self.seconds_left)


class BlockFile:
    """The latest block by one engine. It is of an address, so each proxy has a file of its own."""

    def __init__(self, engine_url: str, proxy: str | None):
        self._path = _folder() / digest(engine_url, proxy or "")

    def read(self) -> SearchBlock | None:
        with suppress(OSError, ValidationError):
            return SearchBlock.model_validate_json(self._path.read_bytes())
        return None

    def add(self, reason: str, first_seconds: float) -> SearchBlock:
        earlier = self.read()
        if earlier and earlier.seconds_left:  # Requests that were in flight together count once.
            return earlier
        count = earlier.count + 1 if earlier else 1
        until = time.time() + backoff_seconds(count, first_seconds, _LONGEST_SECONDS)
        block = SearchBlock(reason=reason, until=until, count=count)
        with suppress(OSError):  # This process still keeps to it.
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(block.model_dump_json(), encoding="utf-8")
        return block

    def clear(self) -> None:
        with suppress(OSError):
            self._path.unlink()


def forget_blocks() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


def _folder() -> Path:
    return user_cache_path("quoth") / "search-blocks"
