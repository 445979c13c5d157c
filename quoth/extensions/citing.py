"""What an added tool returned, as a stored source that can be cited and checked like a page."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from pydantic import JsonValue

from quoth.agent.messages import Json, compact
from quoth.extensions.plugins.extension import Extension
from quoth.library.snapshots import Snapshots
from quoth.records import Record, digest
from quoth.records.documents import Passage
from quoth.retrieval.usable import usable
from quoth.sources.extract.document import Piece, compose, tidy
from quoth.text.terms import coverage

_PASSAGES_A_CALL = 8
_MAX_ADDRESS = 300


class Returned(Record):
    value: JsonValue
    passages: tuple[Passage, ...]
    """Those that bear most on the task, in order."""
    left_out: int = 0


def keep(added: Extension, arguments: Json, value: Any, task: str, store: Snapshots) -> Returned:
    pieces = [Piece("paragraph", text) for line in lines_of(value) if (text := tidy(line))]
    if not pieces:
        return Returned(value=value, passages=())
    given = {name: _plain(each) for name, each in sorted(arguments.items())}
    title = f"{added.tool.name}: {', '.join(given.values())}".removesuffix(": ")
    address = _address(added.tool.name, given)
    snapshot = store.put(compose(pieces).snapshot(address, title, {}, private=not added.public))
    passages = usable(snapshot)
    best = sorted(passages, key=lambda each: -coverage(task[:1000], each.text))[:_PASSAGES_A_CALL]
    best.sort(key=lambda each: each.start)
    return Returned(value=value, passages=tuple(best), left_out=len(passages) - len(best))


def lines_of(value: Any, under: str = "") -> Iterator[str]:
    """Yield text as its lines, and data as a line for each record, which names its fields."""
    if isinstance(value, list):
        for each in value:
            yield from lines_of(each, under)
    elif isinstance(value, dict):
        nested = {key: each for key, each in value.items() if _has_records(each)}
        facts = (f"{key}: {_plain(each)}" for key, each in value.items() if key not in nested)
        if line := "; ".join(facts):
            yield f"{under}{line}"
        for key, each in nested.items():
            yield from lines_of(each, f"{under}{key} › ")
    elif value is not None:
        yield from (f"{under}{line}" for line in _plain(value).splitlines())


def _has_records(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_has_records, value)))


def _plain(value: object) -> str:
    return value if isinstance(value, str) else compact(value)


def _address(name: str, given: dict[str, str]) -> str:
    query = urlencode(given)
    return f"tool:{name}?{query if len(query) <= _MAX_ADDRESS else digest(query)}".rstrip("?")
