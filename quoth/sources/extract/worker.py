"""A parser process. It reads documents from stdin and answers on stdout, until stdin closes."""

import json
import os
import signal
import struct
import sys
from importlib import import_module
from typing import BinaryIO

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import ScansError
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.parsing import parse

REQUEST = struct.Struct("!III")
"""The seconds allowed, and the lengths of what follows: the document's description and bytes."""
REPLY = struct.Struct("!?II")
"""Whether it was read, how many scans await OCR, and the length of its JSON or of the reason."""

MAX_MEMORY_BYTES = 1_000_000_000
MAX_MEMORY_BYTES_WITH_OCR = 4 * MAX_MEMORY_BYTES


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    while header := requests.read(REQUEST.size):
        seconds, *lengths = REQUEST.unpack(header)
        description, data = map(requests.read, lengths)
        raw = Raw(data, *json.loads(description))
        _limit_memory(MAX_MEMORY_BYTES_WITH_OCR if raw.ocr else MAX_MEMORY_BYTES)
        _set_alarm(2 * seconds + 1)
        read, scans, reply = _answer(raw)
        _set_alarm(0)
        replies.write(REPLY.pack(read, scans, len(reply)) + reply)
        replies.flush()


def _answer(raw: Raw) -> tuple[bool, int, bytes]:
    try:
        document = parse(raw)
        return True, document.scans, document.model_dump_json().encode()
    except UnreadableError as error:
        scans = error.pages if isinstance(error, ScansError) else 0
        return False, scans, str(error).encode(errors="replace")
    except MemoryError:
        return False, 0, b"Reading it takes more than the limit of 1 GB of memory."


def _set_alarm(seconds: int) -> None:
    """End a stuck parser even if the run that would have ended it has been killed."""
    if sys.platform != "win32":
        signal.alarm(seconds)


def _limit_memory(limit: int) -> None:
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or ceiling > limit:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, ceiling))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the run's to handle.
    # Whatever a library prints must not get into the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Trafilatura can tell a page's language, which is not asked of it, and loading that is slow.
    sys.modules["py3langid"] = None  # type: ignore[assignment]
    import_module("quoth.sources.extract.html")  # While the first search is still under way.
    serve(sys.stdin.buffer, replies)


if __name__ == "__main__":
    main()
