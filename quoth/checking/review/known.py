"""All that a draft's sentences may rest on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from quoth.document.report import Calculation
from quoth.records.documents import Evidence
from quoth.retrieval.ledger import Ledger
from quoth.text.terms import coverage

Ids = tuple[str, ...]

MOST_CITED = 6
_RELATED = 0.4
"""The share of a claim's words that a passage needs, to be tried beside the cited ones."""


@dataclass(frozen=True)
class Known:
    ledger: Ledger
    request: str
    """The user's own words and today's date, to which a rule may be applied."""
    calculations: Sequence[Calculation] = ()

    def ids(self, names: Iterable[str]) -> Ids:
        """Return those of the names that stand for a passage or a calculation."""
        worked = {each.id for each in self.calculations}
        found = (item.id if (item := self.ledger.get(name)) else name for name in names)
        return tuple(dict.fromkeys(it for it in found if it in worked or self.ledger.get(it)))

    def evidence(self, ids: Iterable[str]) -> list[Evidence]:
        return list(filter(None, map(self.ledger.get, ids)))

    def texts(self, ids: Iterable[str]) -> list[str]:
        return list(map(placed, self.evidence(ids)))

    def expressions(self, ids: Sequence[str]) -> list[str]:
        """Return the cited calculations, after the earlier ones from which they may start."""
        last = max((at + 1 for at, it in enumerate(self.calculations) if it.id in ids), default=0)
        return [each.expression for each in self.calculations[:last]]

    def nearest(self, text: str) -> dict[str, float]:
        """Return each passage's share of the words of `text`, best first."""
        shares = {item.id: coverage(text, placed(item)) for item in self.ledger}
        return dict(sorted(shares.items(), key=lambda it: -it[1]))

    def related(self, text: str) -> list[str]:
        """Return the ids of the passages that have much in common with `text`, best first."""
        return [cited for cited, share in self.nearest(text).items() if share >= _RELATED]

    def before(self, ids: Iterable[str]) -> list[str]:
        """Return the passage above each, which may hold the number of its clause or section."""
        earlier = (
            [
                it
                for it in self.ledger
                if it.passage.source == own.source and it.passage.end <= own.start
            ]
            for own in (item.passage for item in self.evidence(ids))
        )
        return [max(each, key=lambda it: it.passage.end).id for each in earlier if each]

    @property
    def everything(self) -> Ids:
        return tuple(item.id for item in self.ledger)


def placed(item: Evidence) -> str:
    """Return a passage under its source's name, its headings and its table's heads."""
    return f"{item.passage.place}\n{item.passage.with_heads()}"
