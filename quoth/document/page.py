"""A report as every format shows it: its blocks, its fixed words and its footnotes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from quoth.document.blocks import Aside, Blocks, Listing, Paragraph
from quoth.document.sentence import Sentence, Span, from_spans, plain
from quoth.labels import Labels, labels
from quoth.records.documents import Evidence, Source
from quoth.text.markup import one_line

QUOTE_GAP = "” … “"
QUOTE_END = "” — "
CODE_CITATION = "↳"
"""Opens the line under a code block that holds its citations, which cannot stand inside it."""
_LINE = re.compile(r".+")
_LABEL_CHARACTERS = 60
"""A line as short as this, among rows, is the label that they stand under."""


@dataclass(frozen=True)
class Quotation:
    evidence: Evidence
    quoted: tuple[tuple[int, int], ...]
    """The parts of the passage that bear on the sentences citing it."""

    @property
    def source(self) -> Source:
        return self.evidence.passage.source

    @property
    def quotes(self) -> tuple[str, ...]:
        return tuple(self.evidence.passage.text[start:end] for start, end in self.quoted)

    @property
    def rows(self) -> dict[int, list[str]]:
        """The cells of each row that it quotes, by where the row starts, if it quotes only rows."""
        passage = self.evidence.passage
        lines = [it for span in self.quoted for it in _LINE.finditer(passage.text, *span)]
        heads = passage.table.columns if passage.table else ()
        rows = {it.start(): it[0].split("\t") for it in lines if "\t" in it[0]}
        rows = {at: cells for at, cells in rows.items() if tuple(cells) != heads}
        is_all = all(len(it[0]) <= _LABEL_CHARACTERS for it in lines if "\t" not in it[0])
        is_whole = all(len(cells) == len(heads) for cells in rows.values())
        return rows if is_all and is_whole else {}


@dataclass(frozen=True)
class Footnote:
    number: int
    spans: tuple[Span, ...]
    """All that it says. Formats that show more, such as a quote's context, use what follows."""
    ids: tuple[str, ...] = ()
    """The evidence or calculation of the record that it stands for."""
    quotations: tuple[Quotation, ...] = ()
    of_source: bool = False
    """Whether it stands for a whole source, and quotes nothing itself."""
    listed: tuple[tuple[Span, ...], ...] = ()
    """Its quotes with their places, as the end of the report lists them."""

    @property
    def source(self) -> Source | None:
        return latest(self.quotations) if self.quotations else None


@dataclass(frozen=True)
class Document:
    title: str
    language: str
    created: datetime | None
    blocks: Blocks
    footnotes: tuple[Footnote, ...]
    about: Blocks = ()
    """How the report was researched and checked. It comes last."""

    @property
    def words(self) -> Labels:
        return labels(self.language)

    @property
    def is_grid(self) -> bool:
        """Whether it is one table, which may then have all the page's width."""
        kinds = [block.kind for block in self.blocks if block.kind != "aside"]
        return kinds == ["table"]

    @property
    def closing(self) -> Blocks:
        """All that stands under the last heading: `about`, and the quotes that no footnote has."""
        lines = (
            from_spans([Span(f"({note.number}) "), *spans], kind="wording")
            for note in self.footnotes
            for spans in note.listed
        )
        items = tuple((Paragraph((line,), "small"),) for line in lines)
        return (*self.about, Listing(items)) if items else self.about

    @cached_property
    def sources(self) -> dict[Source, list[int]]:
        """The cited sources, in order, each with the numbers of its footnotes."""
        cited: dict[Source, list[int]] = {}
        for note in self.footnotes:
            if note.source:
                cited.setdefault(note.source, []).append(note.number)
        return cited


def latest(quotations: Iterable[Quotation]) -> Source:
    """After an update, a report may quote several versions of one page."""
    return max((it.source for it in quotations), key=lambda it: (it.retracted, it.retrieved))


def label(text: str, words: Labels) -> Sentence:
    return from_spans([Span(text[0].upper() + text[1:] + words.colon, strong=True)], kind="wording")


def notice(name: str, text: str, words: Labels) -> Aside:
    return Aside((Paragraph((label(name, words), *plain(one_line(text)))),), "notice")
