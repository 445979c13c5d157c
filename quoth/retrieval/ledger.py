"""Short ids for passages, so that a model cites and never retypes."""

from collections.abc import Iterable, Iterator

from quoth.records.documents import Evidence, Passage


class Ledger:
    """Numbers passages in the order in which they are added, each once."""

    def __init__(self, known: Iterable[Evidence] = (), *, prefix: str = "E", first: int = 1):
        self._by_id = {item.id: item for item in known}
        self._by_key = {item.passage.key: item for item in self._by_id.values()}
        self._prefix = prefix
        self._next = first

    def add(self, passage: Passage) -> Evidence:
        if passage.key not in self._by_key:
            item = Evidence(id=f"{self._prefix}{self._next}", passage=passage)
            self._by_id[item.id] = self._by_key[passage.key] = item
            self._next += 1
        return self._by_key[passage.key]

    def get(self, evidence_id: str) -> Evidence | None:
        return self._by_id.get(evidence_id.strip(" []").upper())

    def __contains__(self, passage: Passage) -> bool:
        return passage.key in self._by_key

    def __iter__(self) -> Iterator[Evidence]:
        return iter(list(self._by_id.values()))

    def __len__(self) -> int:
        return len(self._by_id)
