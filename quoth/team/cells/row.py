"""One row of a table, with the only text that its cells may rest on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from pydantic import JsonValue

from quoth.records.documents import Passage, Snapshot
from quoth.retrieval.pages import Page, pages_of
from quoth.retrieval.ranking import Query, rank, shortlist
from quoth.retrieval.usable import usable
from quoth.text.terms import STOP_WORDS, coverage, terms, words

_FEW_PASSAGES = 15


@dataclass(frozen=True)
class Row:
    name: str
    """What its work is called in the journal."""
    subject: str
    """What the whole table is about."""
    label: str
    snapshots: Sequence[Snapshot]
    is_document: bool = False
    """Whether it stands for its one document, and not for a thing that its sources may mention."""

    @cached_property
    def passages(self) -> list[Passage]:
        return [passage for snapshot in self.snapshots for passage in usable(snapshot)]

    @property
    def is_short(self) -> bool:
        """Whether all of its text can be read, so that none need be searched for."""
        return len(self.passages) <= _FEW_PASSAGES

    def owns(self, passage: Passage) -> bool:
        """Whether the passage's source or heading is named after the row."""
        return self.is_document or is_named(self.label, passage.place)

    def question(self, column: str) -> str:
        return column if self.is_document else f"{self.label}: {column}"

    def describe(self, columns: Sequence[str]) -> JsonValue:
        """Return all that its cells depend on, for the journal."""
        sources = (each.source.id for each in self.snapshots)
        return {"row": self.label, "columns": [*columns], "sources": [*sources]}

    def best(self, column: str) -> list[Passage]:
        """Return the passages that bear on the column, best first."""
        question = self.question(column)
        queries = [Query(question, stress=column)]
        return [item.passage for item in rank(self._pages, queries, question)]

    def holding(self, keywords: str) -> list[Passage]:
        """As `best`, by keywords alone."""
        question = self.question(keywords)
        ranked = shortlist(self._pages, [Query(question, stress=keywords)], question)
        return [it.passage for it in ranked if coverage(keywords, _placed(it.passage))]

    @cached_property
    def _pages(self) -> list[Page]:
        """They are the row's own, so that a long table holds only a few documents at a time."""
        return pages_of(self.passages)


def is_named(label: str, text: str) -> bool:
    """Whether the text has all its words. A small word counts in its place, as in "Plan A"."""
    own, said = words(label), words(text)
    pairs = {pair for pair in pairwise(own) if pair[1] in STOP_WORDS}
    has_its_words = coverage(label, text) == 1 if terms(label) else bool(own) and own == said
    return has_its_words and pairs <= set(pairwise(said))


def _placed(passage: Passage) -> str:
    return " ".join((*passage.headings[-1:], passage.with_heads()))
