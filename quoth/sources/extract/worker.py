"""A parser process. It reads documents from stdin and answers on stdout, until stdin closes."""

import json
import os
import signal
import struct
import sys
from importlib import import_module
from typing import BinaryIO

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.formats import Raw, parse

REQUEST = struct.Struct("!II")
"""The lengths of what follows: the document's description, then its bytes."""
REPLY = struct.Struct("!?I")
"""Whether it was read, and the length of what follows: the document as JSON, or the reason."""

MAX_MEMORY_BYTES = 1_000_000_000
MAX_SECONDS = 60


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    while header := requests.read(REQUEST.size):
        description, data = (requests.read(length) for length in REQUEST.unpack(header))
        _set_alarm(2 * MAX_SECONDS)
        read, reply = _answer(Raw(data, *json.loads(description)))
        _set_alarm(0)
        replies.write(REPLY.pack(read, len(reply)) + reply)
        replies.flush()


def _answer(raw: Raw) -> tuple[bool, bytes]:
    try:
        return True, parse(raw).model_dump_json().encode()
    except UnreadableError as error:
        return False, str(error).encode()
    except MemoryError:
        return False, b"Reading it takes more than the limit of 1 GB of memory."


def _set_alarm(seconds: int) -> None:
    """End a stuck parser even if the run that would have ended it has been killed."""
    if sys.platform != "win32":
        signal.alarm(seconds)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or ceiling > MAX_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, ceiling))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the run's to handle.
    _limit_memory()
    # Whatever a library prints must not get into the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Trafilatura can tell a page's language, which is not asked of it, and loading that is slow.
    sys.modules["py3langid"] = None  # type: ignore[assignment]
    import_module("quoth.sources.extract.html")  # While the first search is still under way.
    serve(sys.stdin.buffer, replies)


if __name__ == "__main__":
    main()
